//! The answers of the insights API.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Digest, Options, Player, Usage};

/// `GET /api/insights/GAME`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Insights {
    /// The model in force, if the game has one.
    pub model: Option<TypeModel>,
    /// Evenly spaced moments from the first typing, or 30 days ago, to now. In ms since 1970.
    pub times_ms: Vec<u64>,
    /// Each type, `unknown` too, with the number of players who had it at each of those moments.
    pub mix: Vec<(String, Vec<u32>)>,
    /// The players who were typed last, the latest first: bots, and the asker. Admins see everyone.
    pub players: Vec<(Player, TypeSpell)>,
    /// The maps or tracks of the latest public matches, each with the options of one.
    pub sceneries: Vec<(Digest, Options)>,
    /// How well the model fits those who have played lately.
    pub fit: Fit,
}

/// How many of the players of the last week fit none of a model's types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fit {
    /// Those who have done enough to be judged.
    pub players: u32,
    /// Those of them who fit no type.
    pub fit_no_type: u32,
    /// Whether they are so many that the host should train the model again.
    pub train_again: bool,
}

/// A model of player types.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TypeModel {
    /// Its number among the game's models.
    pub version: u32,
    /// What it was trained on.
    pub note: String,
    /// The actions that it knows.
    pub alphabet: Vec<String>,
    /// Its types.
    pub types: Vec<TypeDiagram>,
}

/// One type's hidden Markov model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TypeDiagram {
    /// Its label.
    pub name: String,
    /// The runs of actions that set it apart.
    pub telling: Vec<String>,
    /// The share of its time in each state.
    pub occupancy: Vec<f64>,
    /// By state, the odds of each next state.
    pub transition: Vec<Vec<f64>>,
    /// By state, the odds of each action of the alphabet.
    pub emission: Vec<Vec<f64>>,
}

/// A time in which one model gave a player one type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TypeSpell {
    /// The type, or `unknown`.
    pub name: String,
    /// The odds of that type, when it was last checked. `unknown` has none.
    pub confidence: Option<f64>,
    /// Why it is `unknown`: `too_few_actions`, `fits_no_type` or `ambiguous`.
    pub doubt: Option<String>,
    /// The model.
    pub model_version: u32,
    /// When it began, in milliseconds since 1970.
    pub since_ms: u64,
}

/// `GET /api/insights/GAME/players/ID`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerInsights {
    /// Who.
    pub player: Player,
    /// Their latest spells, the latest first.
    pub history: Vec<TypeSpell>,
    /// The odds of each type of the model in force, the likeliest first.
    pub odds: Vec<(String, f64)>,
    /// Their latest actions, with a list for each match, the oldest first. Each has its state on
    /// the likeliest path through the likeliest type, unless the model does not know the action.
    pub sequences: Vec<Vec<(String, Option<u32>)>>,
}

/// `GET /api/insights/GAME/places/SCENERY`: where the latest actions of public matches were done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Places {
    /// The side of a cell.
    pub cell_m: f64,
    /// An action, the east and north of a cell's middle in cells, and how often it was done there.
    pub cells: Vec<(String, i32, i32, u32)>,
    /// The services that were used most in those matches, with the visits of all and the mean appeal.
    pub services: Vec<Usage>,
}
