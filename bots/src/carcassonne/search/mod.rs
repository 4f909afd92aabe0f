//! The strongest bot: expectimax and short rollouts over the tiles that are left, on a value learned in self-play.
//!
//! ```
//! use std::time::Duration;
//!
//! use bastide_bots::{Bot, Turn, carcassonne::search::{Budget, Search, Value}};
//! use bastide_carcassonne::{Options, Position, Tile};
//! use bastide_protocol::Seat;
//!
//! let mut position = Position::new(2, Options::default())?;
//! position.draw(Tile::E)?;
//! let legal = position.legal();
//!
//! let mut bot = Search::new(Value::default(), Budget::Nodes(2000));
//! let decision = bot.decide(&Turn::new(Seat(0), &position, &legal, Duration::from_secs(1)))?;
//! assert!(decision.command.follower.is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod encoding;
mod evaluation;
mod expectimax;
mod grid;
mod network;
mod replies;
mod review;
mod rollouts;
mod survey;
mod terms;
#[cfg(test)]
mod tests;
mod threats;
mod training;
mod value;

use std::time::{Duration, Instant};

use bastide_carcassonne::{Carcassonne, Move};
use expectimax::Expectimax;
pub use review::review;
pub use training::{Training, train};
pub use value::Value;

use crate::{Bot, BotError, Decision, Turn};

/// How much a [`Search`] may think about one move. It never takes over half of the turn's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// So long.
    Time(Duration),
    /// So many positions, which gives the same move on any machine that has the time.
    Nodes(u64),
}

impl Budget {
    /// Reads one such as `50ms` or `5000nodes`.
    pub fn parse(word: &str) -> Option<Self> {
        let count = |unit| word.strip_suffix(unit)?.parse::<u32>().ok().map(u64::from);
        let time = count("ms").map(|ms| Self::Time(Duration::from_millis(ms)));
        time.or(count("nodes").map(Self::Nodes))
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::Time(Duration::from_millis(200))
    }
}

/// Looks as many turns ahead as its budget allows, for 2 to 6 players.
#[derive(Clone, Debug, Default)]
pub struct Search {
    value: Value,
    budget: Budget,
}

impl Search {
    /// A bot that judges positions by `value`.
    pub fn new(value: Value, budget: Budget) -> Self {
        Self { value, budget }
    }
}

impl Bot<Carcassonne> for Search {
    fn decide(&mut self, turn: &Turn<'_, Carcassonne>) -> Result<Decision<Move>, BotError> {
        let (time, nodes) = match self.budget {
            Budget::Time(time) => (time, u64::MAX),
            Budget::Nodes(nodes) => (Duration::MAX, nodes),
        };
        let deadline = Instant::now().checked_add(time.min(turn.time / 2));
        let mut search = Expectimax::new(&self.value, turn.view, nodes, deadline);
        let (candidates, turns) = search.deepen(turn.view);
        let best = candidates.first().ok_or_else(|| BotError::new("there is no legal move"))?;
        let (seat, ahead) = (turn.seat.index(), if turns == 1 { "turn" } else { "turns" });
        Ok(Decision::new(best.step).because(format!(
            "looks {turns} {ahead} ahead, and expects to end at {:+.1} with {:.0}% to win",
            best.evaluation.lead(seat),
            100.0 * best.evaluation.odds[seat].clamp(0.0, 1.0),
        )))
    }
}
