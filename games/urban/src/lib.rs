//! Urban agents: players and bots in a city full of citizens. A [`Scenario`] makes it a mission
//! under fog, an open city or a protest, and a [`Map`] is grown from a seed or imported.
//!
//! ```
//! use bastide_netcode::RealTime;
//! use bastide_protocol::{Game, Seat, Seed, Tick};
//! use bastide_urban::{Input, Map, Options, Order, Scenario, Task, Urban};
//!
//! let options = Options::on(Map::named("millbrook")?, Scenario::named("roam")?);
//! let mut city = Urban::new(&options, 1, &Seed::from_number(1))?;
//! let start = city.agents().next().unwrap().at;
//!
//! let goal = options.furnished()?.details().districts[0].at;
//! let input = Input::of([Order::new(Task::Go(goal))]);
//! for tick in 1..=200 {
//!     city.steer(Seat(0), Urban::controls(&input));
//!     for event in city.tick(Tick(tick)) {
//!         city.apply(&event)?;
//!     }
//! }
//! assert!(city.agents().next().unwrap().at.distance(start) > 10.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod estimate;
mod game;
mod headcount;
mod ids;
mod input;
mod item;
mod limits;
pub mod map;
pub mod moods;
mod observation;
mod options;
mod points;
mod replication;
pub mod scenario;
mod script;
mod view;
mod world;

pub use game::{Command, Urban, Whereabouts};
pub use glam::Vec2;
pub use headcount::Headcount;
pub use ids::{FIRST_AGENT, FIRST_ITEM, SQUAD};
pub use input::{Input, Order, Task};
pub use item::Item;
pub use map::Map;
pub use observation::{Find, Observation, Senses, Sighting};
pub use options::Options;
pub use points::{PointSource, Tally};
pub use scenario::Scenario;
pub use script::{Blow, Script};
pub use view::{Event, Layout, Progress, Sheet, Squad, View};

/// The time from one step to the next.
pub const TICK: std::time::Duration = std::time::Duration::from_millis(50);
