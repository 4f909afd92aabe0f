//! What can be asked of a type of tile, and the kinds of things on it.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Expansion, Tile, design::Design, designs::DESIGNS, shape::Shape};

pub(crate) const TYPES: usize = Tile::ALL.len();

/// The most tiles in one game, the start tile included.
pub const MAX_TILES: usize = {
    let (mut tiles, mut index) = (0, 0);
    while index < TYPES {
        let design = &DESIGNS[index];
        tiles += if design.replaces.is_some() { 0 } else { design.copies as usize };
        index += 1;
    }
    // A set of tiles, or of their types, is the bits of one number.
    assert!(tiles <= u128::BITS as usize && TYPES <= u128::BITS as usize);
    tiles
};

impl Tile {
    /// The tile that lies at (0, 0), unturned, before the first move of a game without the river.
    pub const START: Self = Self::D;

    #[inline]
    pub(crate) const fn design(self) -> &'static Design {
        &DESIGNS[self as usize]
    }

    /// Copies in the box of its set. The start tile counts as one of its type.
    pub const fn count(self) -> u8 {
        self.design().copies
    }

    /// The expansion that brings it, or `None` for the base game.
    pub const fn set(self) -> Option<Expansion> {
        self.design().set
    }

    /// Its edges, clockwise from the north, after so many quarter turns.
    #[inline]
    pub fn edges(self, rot: u8) -> [Kind; 4] {
        Shape::of(self, rot % 4).edges
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What a segment, a feature, an edge or a score is. An edge is a city, a road, a field or the river.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// A city.
    City,
    /// A road.
    Road,
    /// A field. A follower on it is a farmer, and stays to the end.
    Field,
    /// A cloister.
    Cloister,
    /// A garden. It scores as a cloister does, and takes only an abbot.
    Garden,
    /// The river. It is only ever an edge.
    River,
    /// The most tokens of one kind of goods. It is only ever a score.
    Goods,
}

impl Kind {
    /// Whether it scores by the tiles around it, as a cloister and a garden do.
    #[inline]
    pub const fn is_surrounded(self) -> bool {
        matches!(self, Self::Cloister | Self::Garden)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::City => "city",
            Self::Road => "road",
            Self::Field => "field",
            Self::Cloister => "cloister",
            Self::Garden => "garden",
            Self::River => "river",
            Self::Goods => "goods",
        })
    }
}
