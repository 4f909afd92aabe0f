//! Predictive dead reckoning. For each entity a [`VehicleReplicator`] publishes a *contract*, a prediction
//! that every receiver can evaluate, and replaces it when the truth leaves its tolerance. A
//! [`Feed`] repeats contracts to one connection until they are acknowledged, and a [`Scene`] turns
//! them back into poses. These are for vehicles; [`crowd`] does the same for people on foot.
//!
//! ```
//! use std::time::Duration;
//!
//! use bastide_protocol::Tick;
//! use bastide_netcode::{reckoning::{Feed, Policy, VehicleReplicator, Scene}};
//! use bastide_netcode::{EntityId, Pose, Sample, ReplicationReceiver};
//!
//! let period = Duration::from_millis(10);
//! let mut replicator = VehicleReplicator::new(Policy::default(), None, period);
//! let pose = Pose { velocity: [2.0, 0.0, 0.0], ..Pose::default() };
//! replicator.handle_samples(Tick(3), &[Sample::new(EntityId(7), pose)]);
//!
//! let mut section = Vec::new();
//! Feed::new(None).write(&replicator, Tick(3), 20, 1000, &mut section);
//!
//! let mut scene = Scene::new(None, period);
//! scene.handle_section(Tick(3), &section)?;
//! assert_eq!(scene.poses(103.0)[0].1.position, [2.0, 0.0, 0.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bits;
mod coast;
mod contract;
pub mod crowd;
mod deliveries;
mod extrapolation;
mod feed;
mod geometry;
mod known_entities;
mod mark;
mod neighbours;
mod past_rides;
mod policy;
mod recogniser;
mod replicator;
mod ride;
mod scene;
mod section;
mod trace;
mod watch;

pub use feed::Feed;
pub use policy::{Contracts, Policy};
pub use replicator::{Updates, VehicleReplicator};
pub use scene::Scene;
pub use trace::{TraceError, TraceReport, TraceRow, trace, trace_baseline};
