//! The options of a match.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The options of a match. Any that are left out take their defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// How fields score.
    pub farms: Farms,
    /// Whether the serialized view lists the dead cells, the tiles left by letter and the scores if
    /// the game ended now. On by default. All follow from the board, so this hides no secret.
    pub aids: bool,
}

impl Options {
    /// The same options with another rule for fields.
    pub fn with_farms(self, farms: Farms) -> Self {
        Self { farms, ..self }
    }

    /// The same options with the aids on or off.
    pub fn with_aids(self, aids: bool) -> Self {
        Self { aids, ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { farms: Farms::default(), aids: true }
    }
}

/// How fields score at the end of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Farms {
    /// Each field pays its majority 3 for every finished city that it touches.
    #[default]
    Modern,
    /// Each finished city pays 4, once, to the majority of all the fields around it together.
    FirstEdition,
    /// No follower may go on a field.
    Off,
}
