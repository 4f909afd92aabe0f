//! Sets of single tiles, for counting those of a deck that would suit a gap.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use crate::{Position, Tile, designs::DESIGNS, tile::TYPES};

/// A set of the tiles in the boxes, in which each copy of a type is a member of its own. A tile with a garden
/// is the same member as the copy that it replaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Copies(u128);

/// The bit of each type's first copy.
static FIRST: [u8; TYPES] = {
    let (mut first, mut next, mut index) = ([0; TYPES], 0, 0);
    while index < TYPES {
        if let Some(replaced) = DESIGNS[index].replaces {
            first[index] = first[replaced as usize] + replaced.count() - DESIGNS[index].copies;
        } else {
            (first[index], next) = (next, next + DESIGNS[index].copies);
        }
        index += 1;
    }
    first
};

impl Copies {
    /// Every copy of `tile`.
    pub fn of(tile: Tile) -> Self {
        Self::first(tile, tile.count())
    }

    /// So many copies of `tile`.
    #[inline]
    pub(crate) fn first(tile: Tile, copies: u8) -> Self {
        Self(((1 << copies) - 1) << FIRST[tile as usize])
    }

    /// Takes out the copy of `tile` that has this number.
    #[inline]
    pub(crate) fn remove(&mut self, tile: Tile, copy: u8) {
        self.0 &= !(1 << (FIRST[tile as usize] + copy));
    }

    /// How many tiles it has.
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }
}

impl BitAnd for Copies {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Copies {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Copies {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Position {
    /// The tiles that are still to be played: those not yet shown, and the one that has been drawn.
    #[inline]
    pub fn to_come(&self) -> Copies {
        let drawn = self.hand().map(|tile| Copies::first(tile, self.left(tile) as u8 + 1));
        self.state.copies_left | drawn.unwrap_or_default()
    }
}
