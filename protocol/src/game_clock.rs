//! The clock for a whole game, and what is kept of each seat's time.

use std::{str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::limits::{MAX_CLOCK_MINUTES, MAX_INCREMENT_SECONDS};

/// The time that each seat has for all its moves. It is the match option `clock`, written as minutes
/// and the seconds that each move adds.
///
/// ```
/// let clock: bastide_protocol::GameClock = "10+5".parse()?;
/// assert_eq!((clock.total.as_secs(), clock.increment.as_secs()), (600, 5));
/// # Ok::<(), bastide_protocol::ParseClockError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameClock {
    /// What each seat starts with.
    pub total: Duration,
    /// What each of its own moves adds.
    pub increment: Duration,
}

impl GameClock {
    /// The name of its option.
    pub const OPTION: &str = "clock";
}

/// Why a text is no [`GameClock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseClockError {
    /// It is not two numbers with a plus between them.
    #[error("a clock is minutes for the game and seconds added by each move, such as 10+5 or 3+0")]
    Malformed,
    /// One of them is too small or too large.
    #[error(
        "a clock has from a second to {MAX_CLOCK_MINUTES} minutes, and adds {MAX_INCREMENT_SECONDS} seconds at most"
    )]
    OutOfRange,
}

impl FromStr for GameClock {
    type Err = ParseClockError;

    fn from_str(text: &str) -> Result<Self, ParseClockError> {
        let number = |text: &str| text.trim().parse::<f64>().or(Err(ParseClockError::Malformed));
        let (minutes, seconds) = text.split_once('+').ok_or(ParseClockError::Malformed)?;
        let (total_s, increment_s) = (60.0 * number(minutes)?, number(seconds)?);
        if !(1.0..=60.0 * f64::from(MAX_CLOCK_MINUTES)).contains(&total_s)
            || !(0.0..=MAX_INCREMENT_SECONDS.into()).contains(&increment_s)
        {
            return Err(ParseClockError::OutOfRange);
        }
        let [total, increment] =
            [total_s, increment_s].map(|it| Duration::from_millis((1000.0 * it).round() as u64));
        Ok(Self { total, increment })
    }
}

/// How a seat stands with its time. It is kept for matches that have a person or a [`GameClock`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SeatClock {
    /// Whether its player has yet to see that the match has started. No clock runs until they have.
    pub awaited: bool,
    /// When its running turn ends, or when the match is called off if it is still awaited then. In
    /// milliseconds since 1970.
    pub due_at_ms: Option<u64>,
    /// What its game clock had before its running turn.
    pub time_left_ms: Option<u32>,
    /// The turns in a row on which its time ran out.
    pub missed_turns: u32,
}

impl SeatClock {
    /// Itself, unless it has nothing to say.
    pub fn if_any(self) -> Option<Self> {
        (self != Self::default()).then_some(self)
    }
}
