//! Movement in real-time games: what travels in datagrams and never waits for the store.
//!
//! Lengths are metres and angles radians; x is east, y north and z up.

mod cockpit;
mod course;
mod cursor;
mod datagram;
mod downlink;
mod link;
mod narrator;
mod pose;
mod real_time;
pub mod reckoning;
mod reel;
pub mod relay;
mod rhythm;
mod stage;
mod steering;
mod terrain;
mod uplink;

pub use cockpit::{Cockpit, CockpitStats};
pub use course::{Course, Station};
pub use datagram::{DatagramError, Detail};
pub use link::{Conditions, Link};
pub use narrator::{Listener, Narrator, Spectacle};
pub use pose::{EntityId, Pose, Sample};
pub use real_time::RealTime;
pub use reel::{Decision, Projector, Reel, ReelError};
pub use stage::{Stage, StageCounts};
pub use steering::{Controls, Orders, Steering};
pub use terrain::Terrain;
