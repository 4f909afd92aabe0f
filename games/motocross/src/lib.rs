//! Motocross: the bike, the tracks and the race.
//!
//! A [`Track`] is built in, made from a seed or imported. A [`World`] moves bikes over it.
//! [`Motocross`] adds the rules of a race, and is what a server hosts. Nothing here reads a clock,
//! a file or a random source of its own.
//!
//! ```
//! use bastide_motocross::{Input, Motocross, Options, Track};
//! use bastide_netcode::RealTime;
//! use bastide_protocol::{Game, Seat, Seed, Tick};
//!
//! let options = Options::on(Track::generate(7)).with_laps(1);
//! let mut race = Motocross::new(&options, 1, &Seed::from_number(1))?;
//! let ready = race.decide(Seat(0), &bastide_motocross::Command::Ready)?;
//! race.apply(&ready)?;
//! race.apply(&race.chance().expect("the countdown"))?;
//!
//! // The gate holds the bike for three seconds. Then it has one more at full throttle.
//! race.steer(Seat(0), Input { throttle: 1.0, ..Input::default() }.into());
//! for tick in 1..=400 {
//!     assert_eq!(race.tick(Tick(tick)), []);
//! }
//! let [east, north, _] = race.samples()[0].pose.velocity;
//! assert!(east.hypot(north) > 3.0);
//! # Ok::<(), bastide_protocol::RuleError>(())
//! ```

mod observation;
mod physics;
mod race;
pub mod track;

pub use observation::{Landmark, Neighbour, Observation};
pub use physics::{Input, Spot, World};
pub use race::{Cause, Command, Event, Motocross, Options, Predictor, Rider, Unfinished, View};
pub use track::{Details, Track};

/// The most riders in a race.
pub const MAX_RIDERS: u32 = 16;
