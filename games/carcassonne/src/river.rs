//! The River: the game starts from the spring, the river's tiles are drawn before all others with the lake
//! last, and each must continue the river without turning it back on itself.

use crate::{Illegal, Kind, Position, Tile, need::Need, shape::Shape};

pub(crate) const SPRING: Tile = Tile::RV01;
pub(crate) const LAKE: Tile = Tile::RV11;

/// Which way the river turns on a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bend {
    Straight,
    Left,
    Right,
}

impl Bend {
    pub const ALL: [Self; 3] = [Self::Straight, Self::Left, Self::Right];

    /// Of a tile that meets `need`, and which the river leaves on the side `outflow`.
    pub fn of(need: Need, outflow: usize) -> Self {
        match need.river().map(|(inflow, _)| (outflow + 4 - inflow) % 4) {
            Some(1) => Self::Left,
            Some(3) => Self::Right,
            _ => Self::Straight,
        }
    }
}

/// Refuses a river tile that does not go on from the river's end, or that bends as the tile before it did.
pub(crate) fn check(need: Need, shape: &Shape) -> Result<(), Illegal> {
    let is_river = |side: usize| shape.edges[side] == Kind::River;
    let (inflow, last) = need.river().filter(|end| is_river(end.0)).ok_or(Illegal::RiverBroken)?;
    let outflow = (0..4).find(|&side| side != inflow && is_river(side));
    if last != Bend::Straight && outflow.is_some_and(|side| Bend::of(need, side) == last) {
        return Err(Illegal::RiverTurnsBack);
    }
    Ok(())
}

/// [`Need::rotations`] at the river's end.
#[cold]
pub(crate) fn rotations(need: Need, tile: Tile) -> u8 {
    let fits = |shape| check(need, shape).is_ok() && need.mismatch(shape).is_none();
    let rotations = (0..Shape::of(tile, 0).period).filter(|&rot| fits(Shape::of(tile, rot)));
    rotations.fold(0, |all, rot| all | 1 << rot)
}

impl Tile {
    /// Whether the river runs on it.
    #[inline]
    pub const fn is_river(self) -> bool {
        !self.design().river.is_empty()
    }

    /// The part of the deck in which it lies: the river's course, the lake, or the rest. Each part is
    /// shuffled by itself.
    #[inline]
    pub(crate) fn pile(self) -> u8 {
        if self.is_river() { (self == LAKE).into() } else { 2 }
    }
}

impl Position {
    /// Whether a river tile is still to be drawn.
    #[inline]
    pub fn is_laying_river(&self) -> bool {
        self.left(LAKE) > 0
    }

    /// Refuses a tile from a part of the deck that has not been reached.
    #[inline]
    pub(crate) fn check_pile(&self, tile: Tile) -> Result<(), Illegal> {
        if self.is_laying_river() && self.kinds_left().any(|other| other.pile() < tile.pile()) {
            return Err(if tile == LAKE { Illegal::LakeLast } else { Illegal::RiverFirst(tile) });
        }
        Ok(())
    }
}
