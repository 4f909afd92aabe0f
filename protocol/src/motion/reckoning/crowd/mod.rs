//! Reckoning for thousands on foot among walls. A [`Herald`] keeps *layers* of figures, each with
//! contracts of its own, and tells each listener of the two layers in its [`Outlook`]. A contract
//! is made from what its layer was shown and from nothing else, so a game keeps a secret by leaving
//! it out of the layer.
//!
//! ```
//! use std::{sync::Arc, time::Duration};
//!
//! use bastide_protocol::Tick;
//! use bastide_protocol::motion::reckoning::{Policy, crowd::*};
//! use bastide_protocol::motion::{EntityId, Listener, Narrator, Spectacle};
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
//! let mut herald = Herald::new(Policy::default(), Arc::new(Field), period, &[Pace::Prompt]);
//! let (from, through) = ([0.0, 0.0], &[[4.0, 0.0], [4.0, 9.0]]);
//! let purpose = Purpose::Walks { from, through, speed_mps: 2.0 };
//! herald.handle_figures(0, Tick(0), [Figure::new(EntityId(7), from).with_purpose(purpose)]);
//! herald.set_outlooks([(Listener::Spectator, Outlook::of(Horizon::whole(0)))]);
//!
//! let mut section = Vec::new();
//! herald.write(&mut herald.feed(Listener::Spectator), Tick(0), 4, 1000, &mut section);
//!
//! let mut scene = Scene::new(Arc::new(Field), period);
//! scene.handle_section(Tick(0), &section)?;
//! assert_eq!(scene.poses(60.0)[0].1.position, [4.0, 2.0, 0.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bulletin;
mod contract;
mod draft;
mod feed;
mod figure;
mod herald;
mod layer;
mod record;
mod scene;

pub use feed::Feed;
pub use figure::{Figure, Point, Purpose, Walls};
pub use herald::{Herald, Horizon, Outlook};
pub use layer::Pace;
pub use scene::Scene;
