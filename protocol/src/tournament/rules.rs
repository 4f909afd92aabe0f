//! What an organiser chooses.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Digest, Options};

/// How a tournament's entrants are paired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum TournamentSystem {
    /// In each round, every two entrants meet.
    #[default]
    RoundRobin,
    /// In each round, entrants with like scores meet.
    Swiss,
    /// For a fixed time, whoever is free is paired at once.
    Arena,
    /// The first bot to enter meets each other one in every round, until a test tells whether it is stronger.
    Gauntlet,
    /// The bots that are online are paired without end. Each game has one, and nobody can make another.
    Ladder,
}

/// Who may enter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum OpenTo {
    /// Guests and members.
    People,
    /// Bots.
    Bots,
    /// People and bots.
    #[default]
    Both,
}

/// A gauntlet's sequential probability ratio test. Any field may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Sprt {
    /// The lead in Elo points that is to fail. 0 by default.
    pub elo0: f64,
    /// The lead that is to pass. 50 by default.
    pub elo1: f64,
    /// How often a bot with a lead of `elo0` may pass. 0.05 by default.
    pub alpha: f64,
    /// How often one with a lead of `elo1` may fail. 0.05 by default.
    pub beta: f64,
}

impl Default for Sprt {
    fn default() -> Self {
        Self { elo0: 0.0, elo1: 50.0, alpha: 0.05, beta: 0.05 }
    }
}

/// Marks a tournament whose bots are all run by the command that makes it. It is unrated, nobody else can
/// enter, and it pauses when a game cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OwnBots {
    /// Round r, counted from 0, has this seed plus r.
    pub seed: u64,
    /// The most games at once.
    pub parallel: u32,
    /// Whether a real-time game ticks as soon as every bot has answered.
    pub fast: bool,
}

/// A new tournament. All but `title`, `game` and `system` may be left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct TournamentSpec {
    /// One line, as long as a name.
    pub title: String,
    /// The game's name.
    pub game: String,
    /// How entrants are paired.
    pub system: TournamentSystem,
    /// The game's options, with `clock` among them. A value `{seed}` stands for a number that is drawn
    /// for each meeting, so that each has a track or a town of its own.
    pub options: Option<Options>,
    /// The time for each turn, as in a match.
    pub turn_ms: Option<u32>,
    /// An uploaded track or map.
    pub scenery: Option<Digest>,
    /// Who may enter. By default both, but bots alone in a gauntlet.
    pub open_to: Option<OpenTo>,
    /// Whether seeing it and entering it need its code.
    pub private: Option<bool>,
    /// When it starts, in milliseconds since 1970. Without a time it starts when its organiser says.
    pub starts_at_ms: Option<u64>,
    /// By default 1 in a round robin, 5 in a Swiss, and at most 1,000 in a gauntlet.
    pub rounds: Option<u32>,
    /// How long an arena pairs. 60 by default.
    pub minutes: Option<u32>,
    /// The most entrants in one game. With more than 2 the games are heats. By default 2, but up to 8 in a
    /// real-time game without sides.
    pub seats: Option<u32>,
    /// Whether two who meet play twice, with their seats swapped. By default they do if only bots may enter.
    pub both_seats: Option<bool>,
    /// The seconds that entrants have to come to a game. 60 by default.
    pub arrival_s: Option<u32>,
    /// The seconds that an entrant has between games. By default none if only bots may enter, and otherwise
    /// 5 in an arena and 20 in the others.
    pub rest_s: Option<u32>,
    /// A gauntlet's test.
    pub test: Option<Sprt>,
    /// Given by `bastide tournament` when it runs all the bots itself.
    pub own_bots: Option<OwnBots>,
}

/// A [`TournamentSpec`]'s rules, with their defaults filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentRules {
    /// The game's name.
    pub game: String,
    /// How entrants are paired.
    pub system: TournamentSystem,
    /// Every option of the game, defaults included.
    pub options: Options,
    /// The time for each turn.
    pub turn_ms: u32,
    /// An uploaded track or map.
    pub scenery: Option<Digest>,
    /// Who may enter.
    pub open_to: OpenTo,
    /// The number of rounds, or the most in a gauntlet. A ladder has none. Only an arena of one command's bots
    /// may have some, and then ends after as many meetings as those rounds of a Swiss have.
    pub rounds: Option<u32>,
    /// How long an arena pairs.
    pub minutes: Option<u32>,
    /// The most entrants in one game.
    pub seats: u32,
    /// Whether two who meet play twice, with their seats swapped.
    pub both_seats: bool,
    /// The seconds that entrants have to come to a game.
    pub arrival_s: u32,
    /// The seconds that an entrant has between games.
    pub rest_s: u32,
    /// A gauntlet's test.
    pub test: Option<Sprt>,
    /// Present if one command runs all its bots.
    pub own_bots: Option<OwnBots>,
}

impl TournamentRules {
    /// The value of an option that stands for each meeting's own number.
    pub const EACH_SEED: &str = "{seed}";
}
