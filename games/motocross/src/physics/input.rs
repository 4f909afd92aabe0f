//! A rider's controls, and their quantised form on the wire.

use bastide_netcode::Controls;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const SCALE: f32 = 127.0;

/// A rider's controls. A missing field is 0, as is one that is not a number, and one that is out
/// of range is clamped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    /// From -1, left, to 1, right: how far to lean the bike, which makes it turn.
    pub steer: f32,
    /// From 0 to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// The rider's weight, from -1, back, to 1, forward. In the air it pitches the bike.
    pub lean: f32,
}

impl From<Input> for Controls {
    fn from(Input { steer, throttle, brake, lean }: Input) -> Self {
        // A cast turns NaN into 0.
        let axis = |value: f32, least: f32| (value.clamp(least, 1.0) * SCALE).round() as i8;
        Self([axis(steer, -1.0), axis(throttle, 0.0), axis(brake, 0.0), axis(lean, -1.0)])
    }
}

impl From<Controls> for Input {
    fn from(Controls([steer, throttle, brake, lean]): Controls) -> Self {
        let axis = |value: i8, least: f32| (f32::from(value) / SCALE).max(least);
        Self {
            steer: axis(steer, -1.0),
            throttle: axis(throttle, 0.0),
            brake: axis(brake, 0.0),
            lean: axis(lean, -1.0),
        }
    }
}
