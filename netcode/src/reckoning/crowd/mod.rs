//! Reckoning for thousands on foot among walls. A [`CrowdReplicator`] keeps *layers* of figures, each with
//! contracts of its own, and tells each listener of the two layers in its [`Interest`]. A contract
//! is made from what its layer was shown and from nothing else, so a game keeps a secret by leaving
//! it out of the layer.
//!
//! ```
//! use std::{sync::Arc, time::Duration};
//!
//! use bastide_protocol::Tick;
//! use bastide_netcode::{reckoning::{Policy, crowd::{*}}};
//! use bastide_netcode::{EntityId, Listener, ReplicationSender, ReplicationReceiver};
//!
//! struct Field;
//!
//! impl Walls for Field {
//!     fn reach(&self, _from: Point, to: Point) -> Point {
//!         to
//!     }
//! }
//!
//! let period = Duration::from_millis(50);
//! let mut replicator = CrowdReplicator::new(Policy::default(), Arc::new(Field), period, &[Pace::Prompt]);
//! let (from, through) = ([0.0, 0.0], &[[4.0, 0.0], [4.0, 9.0]]);
//! let purpose = Purpose::Walks { from, through, speed_mps: 2.0 };
//! replicator.handle_figures(0, Tick(0), [Figure::new(EntityId(7), from).with_purpose(purpose)]);
//! replicator.set_interests([(Listener::Spectator, Interest::of(InterestArea::whole(0)))]);
//!
//! let mut section = Vec::new();
//! replicator.write(&mut replicator.feed(Listener::Spectator), Tick(0), 4, 1000, &mut section);
//!
//! let mut scene = Scene::new(Arc::new(Field), period);
//! scene.handle_section(Tick(0), &section)?;
//! assert_eq!(scene.poses(60.0)[0].1.position, [4.0, 2.0, 0.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contract;
mod deliveries;
mod draft;
mod export;
mod feed;
mod figure;
mod grid;
mod layer;
mod layer_feed;
mod record;
mod record_cache;
mod region_update;
mod replicator;
mod scene;
mod slots;

pub use feed::Feed;
pub use figure::{Figure, Point, Purpose, Walls};
pub use layer::Pace;
pub use replicator::{CrowdReplicator, Interest, InterestArea};
pub use scene::Scene;
