//! The kinds of item.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What an agent picks up by walking over it. An item's first look is its number here, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Item {
    /// Heals at once. In a mission only a hurt agent takes it.
    Food = 1,
    /// Heals when it is drunk.
    Potion,
    /// Opens one locked door.
    Key,
    /// Points.
    Coin,
    /// Many points, behind a locked door.
    Treasure,
}

impl Item {
    pub(crate) const ALL: [Self; 5] =
        [Self::Food, Self::Potion, Self::Key, Self::Coin, Self::Treasure];
}
