//! Contracts that extrapolate from one moment: standing still, a straight line, a curve or a jump.

use super::{
    contract::Kind,
    geometry::{GRAVITY_MPS2, angles, faded, plus, slope, wrap},
};
use crate::{Pose, Terrain};

/// Turning and acceleration last this long. Then the entity goes straight on.
const BEND_S: f32 = 1.5;
/// The time constant with which pitching and rolling die away, on the ground and in the air.
const TILT_FADE_S: f32 = 0.25;
const AIR_TILT_FADE_S: f32 = 0.6;
/// The time constant with which pitch takes on the slope after a landing.
const SETTLE_S: f32 = 0.08;
/// The step of the search for a landing.
const LANDING_STEP_S: f32 = 0.05;

/// A pose and how it changes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Coast {
    pub position: [f32; 3],
    /// Yaw, pitch and roll.
    pub angles: [f32; 3],
    pub velocity: [f32; 3],
    /// The rates of the angles.
    pub spin: [f32; 3],
    /// How fast the velocity turns left, then the acceleration forwards and upwards.
    pub bend: [f32; 3],
}

impl Coast {
    pub fn still(pose: &Pose) -> Self {
        Self { position: pose.position, angles: angles(pose), ..Self::default() }
    }

    /// The rows of a contract of `kind`. Height is told from the ground, which takes fewer bits.
    pub fn to_rows(self, kind: Kind, terrain: Option<&Terrain>) -> Vec<[i32; 3]> {
        let Self { position: [x, y, z], velocity: [vx, vy, vz], spin, bend, .. } = self;
        let [yaw, pitch, roll] = self.angles.map(wrap);
        let [east, north, _] = kind.values(0, kind.quantise(0, [x, y, yaw]));
        let lift = z - terrain.map_or(0.0, |terrain| terrain.height([east, north]));
        [[x, y, yaw], [lift, pitch, roll], [vx, vy, spin[0]], [vz, spin[1], spin[2]], bend]
            .into_iter()
            .take(kind.rows().unwrap_or(0))
            .enumerate()
            .map(|(index, row)| kind.quantise(index, row))
            .collect()
    }

    pub fn from_rows(kind: Kind, rows: &[[i32; 3]], terrain: Option<&Terrain>) -> Self {
        let row = |index| rows.get(index).map_or([0.0; 3], |row| kind.values(index, *row));
        let ([x, y, yaw], [lift, pitch, roll]) = (row(0), row(1));
        let ([vx, vy, yawing], [vz, pitching, rolling]) = (row(2), row(3));
        Self {
            position: [x, y, lift + terrain.map_or(0.0, |terrain| terrain.height([x, y]))],
            angles: [yaw, pitch, roll],
            velocity: [vx, vy, vz],
            spin: [yawing, pitching, rolling],
            bend: row(4),
        }
    }

    /// The position and the angles after `age_s`.
    pub fn at(&self, age_s: f32) -> ([f32; 3], [f32; 3]) {
        let bent_s = age_s.min(BEND_S);
        let tilted_s = faded(age_s, TILT_FADE_S);
        let angles = plus(self.angles, self.spun(bent_s, tilted_s), 1.0);
        if self.bend == [0.0; 3] {
            return (plus(self.position, self.velocity, age_s), angles);
        }
        // Simpson's rule over the bend, and straight on from its end.
        let mut position = plus(self.position, self.velocity_at(bent_s), age_s - bent_s);
        for (index, weight) in [1.0, 4.0, 2.0, 4.0, 1.0].into_iter().enumerate() {
            let velocity = self.velocity_at(bent_s * index as f32 / 4.0);
            position = plus(position, velocity, bent_s * weight / 12.0);
        }
        (position, angles)
    }

    fn spun(&self, turned_s: f32, tilted_s: f32) -> [f32; 3] {
        [self.spin[0] * turned_s, self.spin[1] * tilted_s, self.spin[2] * tilted_s]
    }

    fn velocity_at(&self, age_s: f32) -> [f32; 3] {
        let ([vx, vy, vz], [turn, forwards, upwards]) = (self.velocity, self.bend);
        let gain = (1.0 + forwards * age_s / vx.hypot(vy).max(0.1)).max(0.0);
        let (sin, cos) = (turn * age_s).sin_cos();
        [(vx * cos - vy * sin) * gain, (vx * sin + vy * cos) * gain, vz + upwards * age_s]
    }

    fn thrown(&self, age_s: f32) -> [f32; 3] {
        let [x, y, z] = plus(self.position, self.velocity, age_s);
        [x, y, z - GRAVITY_MPS2 * age_s * age_s / 2.0]
    }

    /// When it meets the ground if it flies, or `within_s` if that is sooner.
    pub fn landing_s(&self, terrain: &Terrain, within_s: f32) -> f32 {
        let clearance = |age_s| {
            let [x, y, z] = self.thrown(age_s);
            z - terrain.height([x, y])
        };
        let mut before = clearance(LANDING_STEP_S).max(0.0);
        for step in 2..=(within_s / LANDING_STEP_S).round() as u32 {
            let age_s = step as f32 * LANDING_STEP_S;
            let after = clearance(age_s);
            if after < 0.0 {
                return age_s - LANDING_STEP_S * after / (after - before);
            }
            before = after;
        }
        within_s
    }

    /// Like [`at`](Self::at), for something that flies until `landing_s` and then rolls on.
    pub fn flown(
        &self,
        age_s: f32,
        landing_s: f32,
        terrain: Option<&Terrain>,
    ) -> ([f32; 3], [f32; 3]) {
        let spun_s = faded(age_s.min(landing_s), AIR_TILT_FADE_S);
        let [yaw, mut pitch, roll] = plus(self.angles, self.spun(spun_s, spun_s), 1.0);
        let [x, y, mut z] = self.thrown(age_s);
        if let Some(terrain) = terrain.filter(|_| age_s > landing_s) {
            z = terrain.height([x, y]);
            let settled = 1.0 - ((landing_s - age_s) / SETTLE_S).exp();
            pitch += (slope(terrain, [x, y], yaw) - pitch) * settled;
        }
        ([x, y, z], [yaw, pitch, roll])
    }
}
