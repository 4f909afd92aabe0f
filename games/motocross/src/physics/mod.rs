//! The bike, after Chaperot and Fyfe's "Issues in the Physics of a Motocross Simulation".
//!
//! A bike and its rider are one rapier body, placed at their common centre of mass. The two wheels
//! and the rider are masses that slide on springs along its upright axis, and the tyres feel the
//! terrain directly. Rapier moves the body, and collides it with other bikes and, once it has
//! crashed, with the ground. The body's own axes are x forward, y left and z up.

mod balance;
mod bike;
mod frame;
mod ground;
mod input;
mod saved;
#[cfg(test)]
mod tests;
mod tuning;
mod wheel;
mod world;

pub(crate) use ground::width_m;
pub use input::Input;
pub use world::{Spot, World};

/// The length of a step.
pub(crate) const STEP_S: f32 = 0.01;
const GRAVITY_MPS2: f32 = 9.81;

/// 0 up to `from`, 1 beyond `to`, and straight in between.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// `value`, kept within `most` of zero.
fn within(value: f32, most: f32) -> f32 {
    value.min(most).max(-most)
}
