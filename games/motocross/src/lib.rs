//! Motocross: the bike, the tracks and the race.

mod physics;
mod race;
mod senses;
pub mod track;

pub use physics::{Input, Spot, World};
pub use race::{Cause, Command, Event, Options, Rider, Unfinished, View};
pub use senses::{Landmark, Neighbour, Observation};
pub use track::{Details, Track};

/// The most riders in a race.
pub const MAX_RIDERS: u32 = 16;
