//! Bots for Carcassonne. They see the public position, and never the order of the deck.
//!
//! ```
//! use std::time::Duration;
//!
//! use bastide_bots::{Bot, Turn, carcassonne::{Utility, Weights}};
//! use bastide_carcassonne::{Options, Position, Tile};
//! use bastide_protocol::{Seat, Seed};
//!
//! let mut position = Position::new(2, Options::default())?;
//! position.draw(Tile::E)?;
//! let legal = position.legal();
//!
//! let mut bot = Utility::new(Weights::from_toml("risk = 1.5")?, &Seed::from_number(1));
//! let decision = bot.decide(&Turn::new(Seat(0), &position, &legal, Duration::from_secs(1)))?;
//! assert!(decision.reasons.is_some_and(|why| why.contains("finishes a city for 4")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod estimate;
mod evaluation;
mod greedy;
mod names;
mod odds;
mod persona;
mod pieces;
mod reason;
pub mod search;
mod trade;
mod utility;
mod weights;

pub use greedy::Greedy;
pub use names::named;
pub use persona::Persona;
pub use utility::Utility;
pub use weights::{Weights, WeightsError};

/// The purpose for which these bots take dice from their seed. A deck is shuffled with 0, so a bot
/// that is given the seed of its match still does not repeat the shuffle's numbers.
const DICE: u64 = 1;
