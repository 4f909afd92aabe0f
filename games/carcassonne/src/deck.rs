//! The shuffled deck, and what it does to a position between two moves.

use std::fmt;

use arrayvec::ArrayVec;
use bastide_protocol::{Dice, Seat, Seed};

use crate::{Illegal, MAX_TILES, Position, Tile};

/// Tiles in drawing order. It has no serde implementation, so no message can hold it.
#[derive(Clone)]
pub(crate) struct Deck(ArrayVec<Tile, MAX_TILES>);

/// What happens next without any seat acting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Chance {
    /// A seat takes a tile into its secret hand.
    Deal(Seat, Tile),
    /// The seat to move shows a tile, from the deck or from its hand, to place it or to discard it.
    Draw(Tile),
    /// The final scoring.
    End,
}

impl Deck {
    /// The deck of a match that starts in `position`. Outside checkers repeat this, so it never
    /// changes.
    pub fn of(position: &Position, seed: &Seed) -> Self {
        Self::shuffled(position, &mut seed.dice(0))
    }

    /// The tiles that `position` has not seen. Each pile is shuffled from the order of [`Tile::ALL`].
    pub fn shuffled(position: &Position, dice: &mut Dice) -> Self {
        let (mut tiles, is_secret) = (ArrayVec::new(), position.known().next().is_some());
        for tile in position.kinds_left() {
            let copies = if is_secret { position.unseen(tile) } else { position.left(tile) };
            tiles.extend(std::iter::repeat_n(tile, copies as usize));
        }
        if position.is_laying_river() {
            tiles.sort_by_key(|tile: &Tile| tile.pile());
            tiles.chunk_by_mut(|a, b| a.pile() == b.pile()).for_each(|pile| dice.shuffle(pile));
        } else {
            dice.shuffle(&mut tiles);
        }
        Self(tiles)
    }

    /// Moves one copy of each of `first` to the top, in their order.
    pub fn stack(&mut self, first: &[Tile]) -> Result<(), Illegal> {
        for (place, &tile) in first.iter().enumerate() {
            let found = self.0[place..].iter().position(|&it| it == tile);
            self.0[place..=place + found.ok_or(Illegal::NoneLeft(tile))?].rotate_right(1);
        }
        let is_early =
            |&place: &usize| self.0[place..].iter().any(|it| it.pile() < self.0[place].pile());
        match (0..first.len()).find(is_early).map(|place| self.0[place]) {
            Some(early) if early.is_river() => Err(Illegal::LakeLast),
            Some(early) => Err(Illegal::RiverFirst(early)),
            None => Ok(()),
        }
    }

    /// The tiles that are still to be drawn or dealt in `position`, in order.
    pub fn left(&self, position: &Position) -> &[Tile] {
        &self.0[self.0.len() + position.known().count() - position.tiles_left() as usize..]
    }

    /// What comes next in `position`, or `None` if a seat must move or the game is over.
    pub fn next(&self, position: &Position) -> Option<Chance> {
        if position.is_over() || position.hand().is_some() {
            return None;
        }
        let top = self.left(position).first().copied();
        if let Some((seat, tile)) = position.seat_to_deal().zip(top) {
            return Some(Chance::Deal(seat, tile));
        }
        let held = || position.secret_tiles(position.turn());
        if position.chooses_tile() && held().any(|tile| position.fits(tile)) {
            return None;
        }
        Some(held().next().or(top).map_or(Chance::End, Chance::Draw))
    }

    /// Deals, draws and discards until a seat must move, or does the final scoring.
    pub fn advance(&self, position: &mut Position) -> Result<(), Illegal> {
        while let Some(chance) = self.next(position) {
            match chance {
                Chance::Deal(seat, tile) => position.receive(seat, tile)?,
                Chance::Draw(tile) => drop(position.draw(tile)?),
                Chance::End => position.finish()?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Deck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Deck(..)")
    }
}
