//! Motocross: the bike, the tracks and the race.

mod physics;
mod senses;

pub use physics::{Input, Spot, World};
pub use senses::{Landmark, Neighbour, Observation};
