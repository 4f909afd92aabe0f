//! Predictive dead reckoning. For each entity a [`Reckoner`] publishes a *contract*, a prediction
//! that every receiver can evaluate, and replaces it when the truth leaves its tolerance. A
//! [`Feed`] repeats contracts to one connection until they are acknowledged, and a [`Scene`] turns
//! them back into poses. These are for vehicles; [`crowd`] does the same for people on foot.
//!
//! ```
//! use std::time::Duration;
//!
//! use bastide_protocol::Tick;
//! use bastide_protocol::motion::reckoning::{Feed, Policy, Reckoner, Scene};
//! use bastide_protocol::motion::{EntityId, Pose, Sample, Spectacle};
//!
//! let period = Duration::from_millis(10);
//! let mut reckoner = Reckoner::new(Policy::default(), None, period);
//! let pose = Pose { velocity: [2.0, 0.0, 0.0], ..Pose::default() };
//! reckoner.handle_samples(Tick(3), &[Sample::new(EntityId(7), pose)]);
//!
//! let mut section = Vec::new();
//! Feed::new(None).write(&reckoner, Tick(3), 20, 1000, &mut section);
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
mod feed;
mod forecast;
mod geometry;
mod mark;
mod neighbours;
mod policy;
mod reckoner;
mod recogniser;
mod ride;
mod roster;
mod scene;
mod section;
mod trace;
mod trails;
mod watch;

pub use feed::Feed;
pub use policy::{Contracts, Policy};
pub use reckoner::{Reckoner, Updates};
pub use scene::Scene;
pub use section::SectionError;
pub use trace::{TraceError, TraceReport, TraceRow, trace, trace_baseline};
