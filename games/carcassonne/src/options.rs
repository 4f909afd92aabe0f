//! The options of a match.

use bastide_protocol::json_only;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Expansion, Expansions, Tile, river::SPRING, tile::TYPES, wire::is_default};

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
    /// The expansions in play. None by default.
    #[serde(skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<Vec<Expansion>>", optional)]
    pub expansions: Expansions,
    /// How many tiles a player chooses from. One by default.
    #[serde(skip_serializing_if = "is_default", with = "json_only")]
    #[ts(type = "1 | 3", optional)]
    pub hand: Hand,
    /// Whether a player sees their next tile while they wait. A hand of three always shows it.
    #[serde(skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<bool>", optional)]
    pub next_tile: bool,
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

    /// The same options with these expansions.
    pub fn with_expansions(self, expansions: Expansions) -> Self {
        Self { expansions, ..self }
    }

    /// The same options with another size of hand.
    pub fn with_hand(self, hand: Hand) -> Self {
        Self { hand, ..self }
    }

    /// The same options with the next tile seen early or not.
    pub fn with_next_tile(self, next_tile: bool) -> Self {
        Self { next_tile, ..self }
    }

    /// How many tiles each seat holds in secret between its turns.
    #[inline]
    pub fn secret_tiles(self) -> u8 {
        if self.hand == Hand::Three { 3 } else { self.next_tile.into() }
    }

    /// Whether there is neither an expansion nor a secret tile.
    #[inline]
    pub fn is_base_game(self) -> bool {
        self.expansions.is_empty() && self.secret_tiles() == 0
    }

    /// The tile that lies at (0, 0), unturned, before the first move.
    pub fn start_tile(self) -> Tile {
        if self.expansions.has(Expansion::River) { SPRING } else { Tile::START }
    }

    /// The types of tile of the sets in play.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        Tile::ALL.iter().copied().filter(move |tile| self.expansions.brings(tile.set()))
    }

    /// The tiles in the deck before the first draw.
    pub fn deck_size(self) -> u32 {
        self.deck().into_iter().map(u32::from).sum()
    }

    /// The copies of each type in the deck before the first draw.
    pub(crate) fn deck(self) -> [u8; TYPES] {
        let mut copies = [0; TYPES];
        for tile in self.tiles() {
            copies[tile as usize] = tile.count();
            if let Some(replaced) = tile.design().replaces {
                copies[replaced as usize] -= tile.count();
            }
        }
        copies[self.start_tile() as usize] -= 1;
        copies
    }
}

impl Default for Options {
    fn default() -> Self {
        let (farms, expansions, hand) = Default::default();
        Self { farms, aids: true, expansions, hand, next_tile: false }
    }
}

/// How many tiles a player chooses from. It is written as that number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value", into = "u8")]
#[non_exhaustive]
pub enum Hand {
    /// The tile that is drawn must be placed.
    #[default]
    One = 1,
    /// Any of three, which the others do not see.
    Three = 3,
}

impl From<Hand> for u8 {
    fn from(hand: Hand) -> Self {
        hand as Self
    }
}

impl TryFrom<serde_json::Value> for Hand {
    type Error = &'static str;

    fn try_from(size: serde_json::Value) -> Result<Self, Self::Error> {
        let sizes = [Self::One, Self::Three];
        sizes.into_iter().find(|&hand| size == u8::from(hand)).ok_or("`hand` must be 1 or 3")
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
