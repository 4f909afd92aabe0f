//! The little vector arithmetic that reckoning needs.

use std::{array::from_fn, f32::consts::TAU};

use crate::{Pose, Terrain};

pub(super) const GRAVITY_MPS2: f32 = 9.81;
/// Slope is measured from this far behind to this far ahead, as a vehicle's wheels would.
const SLOPE_REACH_M: f32 = 1.0;

/// The same angle within half a turn of zero.
pub(super) fn wrap(angle: f32) -> f32 {
    angle - TAU * (angle / TAU).round()
}

pub(super) fn length([x, y, z]: [f32; 3]) -> f32 {
    (x * x + y * y + z * z).sqrt()
}

pub(super) fn minus<const N: usize>(a: [f32; N], b: [f32; N]) -> [f32; N] {
    from_fn(|axis| a[axis] - b[axis])
}

/// `a + b * scale`.
pub(super) fn plus<const N: usize>(a: [f32; N], b: [f32; N], scale: f32) -> [f32; N] {
    from_fn(|axis| a[axis] + b[axis] * scale)
}

/// From `a` at share 0 to `b` at share 1.
pub(super) fn mix<const N: usize>(a: [f32; N], b: [f32; N], share: f32) -> [f32; N] {
    plus(a, minus(b, a), share)
}

pub(super) fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    length(minus(a, b))
}

pub(super) fn angles(pose: &Pose) -> [f32; 3] {
    [pose.yaw, pose.pitch, pose.roll]
}

/// How far a rate of one carries in `time_s`, if it dies away with the time constant `fade_s`.
pub(super) fn faded(time_s: f32, fade_s: f32) -> f32 {
    fade_s * (1.0 - (-time_s / fade_s).exp())
}

/// The pitch of something that stands on the ground, heading `yaw`.
pub(super) fn slope(terrain: &Terrain, point: [f32; 2], yaw: f32) -> f32 {
    let (north, east) = yaw.sin_cos();
    let height = |ahead_m| terrain.height(plus(point, [east, north], ahead_m));
    ((height(SLOPE_REACH_M) - height(-SLOPE_REACH_M)) / (2.0 * SLOPE_REACH_M)).atan()
}

/// Lifts a position that is under the ground on to it.
pub(super) fn surface([x, y, z]: [f32; 3], terrain: Option<&Terrain>) -> [f32; 3] {
    [x, y, terrain.map_or(z, |terrain| z.max(terrain.height([x, y])))]
}
