//! Who plays whom in a tournament, and how its entrants stand. It has no clock, database or chance of
//! its own: the caller tells a [`Tournament`] of entrants, games and results, and asks what comes next.
//!
//! ```
//! use bastide_tournament::{Attendance, Format, Next, Outcome, System, Tournament};
//!
//! let mut tournament = Tournament::new(Format {
//!     system: System::RoundRobin { cycles: 1 },
//!     roles: vec![0, 1],
//!     min_seats: 2,
//!     both_seats: false,
//!     is_simultaneous: false,
//! });
//! for entrant in 0..4 {
//!     tournament.set_entrant(entrant, Attendance::Active, 1500.0);
//! }
//! let mut number = 0;
//! while let Next::Meetings(meetings) = tournament.next(&|_| false, 8) {
//!     for meeting in meetings {
//!         for game in meeting.games {
//!             number += 1;
//!             tournament.add_game(number, meeting.round, &game);
//!             // The entrant with the lower number wins.
//!             let outcomes = [0, 1].map(|seat| Outcome::Played { rank: game[seat], side: None });
//!             tournament.settle(number, &outcomes);
//!         }
//!     }
//! }
//! let points: Vec<_> = tournament.standings().iter().map(|line| line.points).collect();
//! assert_eq!(points, [3.0, 2.0, 1.0, 0.0]);
//! ```

mod arena;
mod bit_set;
mod bradley_terry;
mod circle;
mod format;
mod gauntlet;
mod heats;
mod matching;
mod pairing;
mod posterior;
mod ratings;
mod results;
mod roster;
mod round_robin;
mod round_robin_heats;
mod sampler;
mod scoring;
mod seats;
mod sprt;
mod standings;
mod swiss;
mod swiss_pairs;
mod tie_breaks;
mod tournament;

pub use format::{Format, System};
pub use pairing::{Meeting, Next};
pub use ratings::Rating;
pub use results::Results;
pub use roster::Attendance;
pub use scoring::{Outcome, points};
pub use sprt::{Evidence, Sprt};
pub use standings::Standing;
pub use tournament::Tournament;

/// An entrant's number. Numbers rise in the order of entry, and may have gaps.
pub type Entrant = u32;
