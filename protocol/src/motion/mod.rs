//! Movement in real-time games: what travels in datagrams and never waits for the store.
//!
//! Lengths are metres and angles radians; x is east, y north and z up.

mod course;
mod pose;
mod real_time;
pub mod reckoning;
mod terrain;

pub use course::{Course, Station};
pub use pose::{Controls, EntityId, Pose, Sample};
pub use real_time::RealTime;
pub use terrain::Terrain;
