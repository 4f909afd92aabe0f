//! The shuffled deck, which is the game's only hidden state.

use std::fmt;

use bastide_protocol::{Dice, Seed};

use crate::{Position, Tile, tile::TILES};

/// The 71 tiles in drawing order. It has no serde implementation, so no message can hold it.
#[derive(Clone)]
pub(crate) struct Deck([Tile; TILES - 1]);

impl Deck {
    /// The deck of a match that starts in `position`. Outside checkers repeat this, so it never
    /// changes.
    pub fn of(position: &Position, seed: &Seed) -> Self {
        Self::shuffled(position, &mut seed.dice(0))
    }

    /// The tiles left in `position`, shuffled from letter order.
    pub fn shuffled(position: &Position, dice: &mut Dice) -> Self {
        let mut tiles = [Tile::START; TILES - 1];
        let drawn = tiles.len() - position.tiles_left() as usize;
        let mut next = drawn;
        for &tile in Tile::ALL {
            let copies = position.left(tile) as usize;
            tiles[next..next + copies].fill(tile);
            next += copies;
        }
        dice.shuffle(&mut tiles[drawn..]);
        Self(tiles)
    }

    /// The tile that is drawn next in `position`.
    pub fn top(&self, position: &Position) -> Option<Tile> {
        self.left(position).first().copied()
    }

    /// The tiles that are still to be drawn in `position`, in order.
    pub fn left(&self, position: &Position) -> &[Tile] {
        &self.0[self.0.len() - position.tiles_left() as usize..]
    }
}

impl fmt::Debug for Deck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Deck(..)")
    }
}
