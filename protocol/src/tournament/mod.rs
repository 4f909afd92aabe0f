//! Tournaments and ladders. These types travel as JSON in both encodings, so they may gain fields.

mod results;
mod rules;

pub use results::{
    EntrantState, Estimate, GameOutcome, GameSeat, TestState, TournamentGame, TournamentStanding,
};
pub use rules::{OpenTo, OwnBots, Sprt, TournamentRules, TournamentSpec, TournamentSystem};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{MatchInfo, Player, Seat};

/// The id of a game's ladder.
pub fn ladder_id(game: &str) -> String {
    format!("ladder-{game}")
}

/// Where a tournament is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum TournamentStatus {
    /// It takes entries, and has not begun.
    Coming,
    /// It is being played.
    Running,
    /// It has begun, and pairs nobody until it is started again.
    Paused,
    /// Its table is final.
    Finished,
    /// It was called off. The games that had ended keep their results.
    Cancelled,
}

impl TournamentStatus {
    /// Whether nothing more will happen.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Finished | Self::Cancelled)
    }
}

/// A tournament, apart from its table and its games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentInfo {
    /// Ten letters and digits, or `ladder-GAME`.
    pub id: String,
    /// What its organiser calls it.
    pub title: String,
    /// Who made it. A ladder has nobody.
    pub organiser: Option<Player>,
    /// How it is played.
    pub rules: TournamentRules,
    /// The code of a private one. Only those who may know the code see such a tournament.
    pub code: Option<String>,
    /// Where it is in its life.
    pub status: TournamentStatus,
    /// The status that it has been told to take. It pauses or finishes once its open games have ended.
    pub next_status: Option<TournamentStatus>,
    /// Why it has paused, ended or is waiting, if that is not the usual reason.
    pub note: Option<String>,
    /// When it is to start, in milliseconds since 1970. Without a time it starts when its organiser says.
    pub starts_at_ms: Option<u64>,
    /// When it started.
    pub started_at_ms: Option<u64>,
    /// When a running arena stops pairing.
    pub ends_at_ms: Option<u64>,
    /// When it ended.
    pub ended_at_ms: Option<u64>,
    /// The rounds that have begun.
    pub rounds_begun: u32,
    /// Its entrants, without those who have withdrawn or been removed.
    pub entrants: u32,
    /// The games that have a result, forfeits and byes too.
    pub games: u64,
    /// Where a gauntlet's test stands.
    pub test: Option<TestState>,
    /// The asker's line in the table, if they have entered.
    pub own: Option<TournamentStanding>,
    /// Whether the asker may give an organiser's orders.
    pub may_organise: bool,
}

/// `GET /api/tournaments`. Each list has the public ones, and those that the asker has made or entered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentList {
    /// Those that have not begun, soonest first.
    pub coming: Vec<TournamentInfo>,
    /// Those that are running or paused, newest first.
    pub running: Vec<TournamentInfo>,
    /// A page of those that are over, newest first.
    pub past: Vec<TournamentInfo>,
    /// The `before` that gives the next page of those, or `None` on the last.
    pub next: Option<String>,
    /// The ladders that a bot has ever entered, or `None` if the host has turned ladders off.
    pub ladders: Option<Vec<TournamentInfo>>,
}

/// `GET /api/tournaments/ID`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentPage {
    /// The server's time, in milliseconds since 1970, by which to read the others.
    pub now_ms: u64,
    /// The tournament.
    pub tournament: TournamentInfo,
    /// Its table, best first.
    pub standings: Vec<TournamentStanding>,
    /// The games that are paired and have no result, oldest first.
    pub open_games: Vec<TournamentGame>,
}

/// What an entrant or an organiser asks of a tournament. Giving an order twice is the same as giving it once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TournamentOrder {
    /// Enters, or comes back after a break, an absence or a withdrawal.
    Enter,
    /// Stays in the table, and is not paired until the next `enter`.
    TakeBreak,
    /// Leaves. The sender's results stay in the table.
    Withdraw,
    /// For the organiser: starts it now, or goes on after a pause.
    Start,
    /// For the organiser: pairs nobody more until the next `start`.
    Pause,
    /// For the organiser: ends it once the games that are paired have ended.
    Finish,
    /// For the organiser: ends it now, and aborts the games in play.
    Cancel,
    /// For the organiser: withdraws an entrant, who cannot enter again.
    Remove {
        /// Its number.
        entrant: u32,
    },
    /// For the organiser: lets one who was removed enter again.
    Readmit {
        /// Its number.
        entrant: u32,
    },
    /// For the organiser: gives it another title.
    Rename {
        /// The title.
        title: String,
    },
    /// For the organiser: changes when it starts.
    Reschedule {
        /// In milliseconds since 1970, or `None` to start when the organiser says.
        starts_at_ms: Option<u64>,
    },
    /// In a tournament of [one command's bots](OwnBots): enters as the bot at this place in its list.
    EnterAs {
        /// From 0.
        entrant: u32,
    },
    /// In such a tournament: counts games that it has played on another server.
    AddGames(Vec<TournamentGame>),
}

/// What a connection is told of a tournament that it has entered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TournamentNews {
    /// The player has a seat, and is to follow its match. It is repeated until they do.
    Call(Box<Call>),
    /// Its status has changed, or the player's state in it.
    Changed,
}

/// A seat that waits for an entrant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Call {
    /// The match. No clock runs until all its players follow it.
    pub info: MatchInfo,
    /// The seat.
    pub seat: Seat,
    /// The match's seed, in a tournament of [one command's bots](OwnBots).
    pub seed: Option<u64>,
}
