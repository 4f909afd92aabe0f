//! A tournament's table and its games.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{MatchId, Player};

/// Whether an entrant is being paired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum EntrantState {
    /// It is.
    Active,
    /// It takes a break, or it is a bot that has gone offline in an arena or on a ladder.
    Paused,
    /// It has missed a game, and is not paired until it enters again.
    Absent,
    /// It has left.
    Withdrawn,
    /// The organiser has taken it out.
    Removed,
}

/// A strength on Elo's scale, from one tournament's games alone. The mean of its entrants is 1500.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Estimate {
    /// The likeliest.
    pub points: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// An entrant's line in the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentStanding {
    /// Its number, from 0 in the order of entry. On a ladder each version of a bot has its own.
    pub entrant: u32,
    /// Its account.
    pub player: Player,
    /// A bot's version.
    pub version: Option<String>,
    /// Whether it is being paired.
    pub state: EntrantState,
    /// From 1, once the tournament has results. Those whom nothing tells apart share one.
    pub place: Option<u32>,
    /// From all its games, forfeits and byes. Each is worth up to 1.
    pub points: f64,
    /// The games that it played, and in which no opponent did as well.
    pub wins: u32,
    /// Those in which an opponent did as well, and none better.
    pub draws: u32,
    /// The others that it played.
    pub losses: u32,
    /// Its byes and its wins by forfeit.
    pub unopposed: u32,
    /// The games that it has forfeited.
    pub missed: u32,
    /// The turns on which the server moved for it.
    pub lost_turns: u32,
    /// In a Swiss: Buchholz without its least part.
    pub buchholz_cut1: Option<f64>,
    /// In a Swiss: the sum of its opponents' points.
    pub buchholz: Option<f64>,
    /// In a Swiss or a round robin: the sum of its opponents' points, each times what it scored against them.
    pub sonneborn_berger: Option<f64>,
    /// Once it has played.
    pub rating: Option<Estimate>,
}

/// A game that has been paired.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentGame {
    /// From 0, in the order of pairing.
    pub number: u64,
    /// From 0. In an arena and on a ladder each meeting has its own.
    pub round: u32,
    /// Its match, once it has one. A bye has none, nor has a game that was forfeited before it was made.
    pub match_id: Option<MatchId>,
    /// Its entrants in the order of their seats. A bye has one.
    pub seats: Vec<GameSeat>,
    /// When it got its result, in milliseconds since 1970.
    pub ended_at_ms: Option<u64>,
}

/// An entrant's part in a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameSeat {
    /// Its number.
    pub entrant: u32,
    /// How it came out. In a heat that is still open, those who have missed it are `absent` already.
    pub outcome: Option<GameOutcome>,
    /// Its rank in the match, from 1, if it played.
    pub rank: Option<u32>,
    /// What it has in common with its allies, if the match has sides.
    pub side: Option<u32>,
    /// The share of its opponents that it has beaten, with a half for each tie.
    pub points: Option<f64>,
    /// The turns on which the server moved for it.
    pub lost_turns: u32,
}

/// How a game came out for one entrant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum GameOutcome {
    /// It played.
    Played,
    /// It did not come, or the game could not be played. It gets no points.
    Absent,
    /// It had nobody to play, and gets the point: a win by forfeit, or a bye.
    Unopposed,
}

/// Where a gauntlet's test stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TestState {
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The ratio at which the bot fails.
    pub lower: f64,
    /// The ratio at which it passes.
    pub upper: f64,
    /// The meetings that have been counted.
    pub meetings: u32,
    /// Whether it has passed, once that is clear.
    pub passed: Option<bool>,
}
