//! How movement travels in real-time games: in datagrams, which never wait for the store. A game
//! implements [`RealTime`]. The server runs it in a [`TickServer`], and a client predicts it in a
//! [`PredictionClient`]. Nothing here has a socket or a clock.
//!
//! Lengths are metres and angles radians; x is east, y north and z up.

mod course;
mod cursor;
mod datagram;
mod downlink;
mod link;
mod pose;
mod prediction;
mod real_time;
pub mod reckoning;
mod reel;
pub mod region;
pub mod relay;
mod replication;
mod steering;
mod terrain;
mod tick_rate;
mod tick_server;
mod uplink;

pub use course::{Course, Station};
pub use datagram::DatagramError;
pub use link::{Conditions, Link};
pub use pose::{EntityId, Pose, Sample};
pub use prediction::{PredictionClient, PredictionStats};
pub use real_time::RealTime;
pub use reel::{Decision, Reel, ReelError, ReplayPlayer};
pub use replication::{
    InterestCircle, Listener, Mirrored, RegionUpdate, ReplicationReceiver, ReplicationSender,
    SectionError,
};
pub use steering::{Controls, Orders, Steering};
pub use terrain::Terrain;
pub use tick_server::{Mirror, MirrorAddress, TickCounts, TickServer};

// The test kit links another copy of this crate, so unit tests compile its game into this one.
#[cfg(test)]
extern crate self as bastide_netcode;
#[cfg(test)]
#[allow(dead_code)]
#[path = "../../testkit/src/rink.rs"]
mod rink;
