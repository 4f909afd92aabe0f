//! The pieces that a player puts on tiles.

use std::fmt;

use bastide_protocol::{Seat, json_only};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Cell, Expansion, Kind, Point, wire::is_default};

/// A kind of piece.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Piece {
    /// An ordinary follower.
    #[default]
    Follower,
    /// The big follower, which counts as two.
    Big,
    /// The abbot, for a cloister or a garden.
    Abbot,
    /// The builder, which earns extra turns.
    Builder,
    /// The pig, which makes a field pay more.
    Pig,
}

impl Piece {
    /// Every kind, the ordinary follower first.
    pub const ALL: [Self; 5] = [Self::Follower, Self::Big, Self::Abbot, Self::Builder, Self::Pig];

    /// How many each player has, if its set is in play.
    pub const fn count(self) -> u8 {
        if matches!(self, Self::Follower) { 7 } else { 1 }
    }

    /// The expansion that brings it, or `None` for the base game.
    pub const fn set(self) -> Option<Expansion> {
        match self {
            Self::Follower => None,
            Self::Big => Some(Expansion::Inns),
            Self::Abbot => Some(Expansion::Abbot),
            Self::Builder | Self::Pig => Some(Expansion::Traders),
        }
    }

    /// What it counts towards the majority on a feature.
    #[inline]
    pub const fn votes(self) -> u8 {
        [1, 2, 1, 0, 0][self as usize]
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["follower", "big follower", "abbot", "builder", "pig"][*self as usize])
    }
}

/// A piece, and the segment of the new tile on which it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Follower {
    /// What the segment is.
    pub kind: Kind,
    /// Any edge of the city or road, or any half-edge of the field, after the tile is turned.
    /// A cloister, a garden and a field that is enclosed on its tile have none.
    pub at: Option<Point>,
    /// Which piece. Left out for an ordinary follower.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<Piece>", optional)]
    pub piece: Piece,
}

impl Follower {
    /// An ordinary follower.
    pub const fn new(kind: Kind, at: Option<Point>) -> Self {
        Self { kind, at, piece: Piece::Follower }
    }
}

/// A piece on the board. No two stand on one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct PlacedFollower {
    /// Whose it is.
    pub seat: Seat,
    /// Its cell, to the east.
    pub x: i32,
    /// Its cell, to the north.
    pub y: i32,
    /// What it stands on.
    pub kind: Kind,
    /// Where on the tile, as its move said.
    pub at: Option<Point>,
    /// Which piece. Left out for an ordinary follower.
    #[serde(default, skip_serializing_if = "is_default", with = "json_only")]
    #[ts(as = "Option<Piece>", optional)]
    pub piece: Piece,
}

impl PlacedFollower {
    /// The cell that it stands on.
    #[inline]
    pub fn cell(&self) -> Cell {
        Cell { x: self.x, y: self.y }
    }
}
