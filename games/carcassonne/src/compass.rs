//! Cells of the board, and points on the rim of a tile.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A square of the board. The start tile lies at (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Cell {
    /// Grows to the east.
    pub x: i32,
    /// Grows to the north.
    pub y: i32,
}

impl Cell {
    /// Whether `other` is this cell or one of the eight around it.
    #[inline]
    pub fn is_near(self, other: Self) -> bool {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y)) <= 1
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A cell in two bytes. No game's tiles reach further than 126 cells from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Site(u16);

impl Site {
    fn new(x: i8, y: i8) -> Self {
        Self(u16::from_le_bytes([x.cast_unsigned(), y.cast_unsigned()]))
    }

    #[inline]
    fn xy(self) -> [i8; 2] {
        self.0.to_le_bytes().map(u8::cast_signed)
    }

    /// `None` for a cell that no game can reach.
    pub fn of(cell: Cell) -> Option<Self> {
        Some(Self::new(cell.x.try_into().ok()?, cell.y.try_into().ok()?))
    }

    #[inline]
    pub fn cell(self) -> Cell {
        let [x, y] = self.xy().map(i32::from);
        Cell { x, y }
    }

    /// The neighbour across `side`, counted clockwise from the north.
    pub fn step(self, side: usize) -> Self {
        let [x, y] = self.xy();
        let (dx, dy) = [(0, 1), (1, 0), (0, -1), (-1, 0)][side];
        Self::new(x + dx, y + dy)
    }

    /// Whether `other` is this cell or one of the eight around it.
    pub fn is_near(self, other: Self) -> bool {
        let ([x, y], [u, v]) = (self.xy(), other.xy());
        x.abs_diff(u) <= 1 && y.abs_diff(v) <= 1
    }
}

/// An edge or a half-edge of a tile, named by its direction from the tile's centre.
///
/// Cities and roads are found at edges, fields at half-edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub enum Point {
    /// The western half of the northern edge.
    NNW,
    /// The northern edge.
    N,
    /// The eastern half of the northern edge.
    NNE,
    /// The northern half of the eastern edge.
    ENE,
    /// The eastern edge.
    E,
    /// The southern half of the eastern edge.
    ESE,
    /// The eastern half of the southern edge.
    SSE,
    /// The southern edge.
    S,
    /// The western half of the southern edge.
    SSW,
    /// The southern half of the western edge.
    WSW,
    /// The western edge.
    W,
    /// The northern half of the western edge.
    WNW,
}

impl Point {
    /// All twelve, clockwise: three to a side, the edge between its halves.
    pub const ALL: [Self; 12] = {
        use Point::*;
        [NNW, N, NNE, ENE, E, ESE, SSE, S, SSW, WSW, W, WNW]
    };

    /// The four edges, clockwise from the north.
    pub const EDGES: [Self; 4] = [Self::N, Self::E, Self::S, Self::W];

    /// Whether this is a whole edge rather than half of one.
    pub const fn is_edge(self) -> bool {
        self as usize % 3 == 1
    }

    /// The side that it lies on, counted clockwise from the north.
    pub(crate) const fn side(self) -> usize {
        self as usize / 3
    }

    /// The point of the neighbouring tile that it touches.
    pub(crate) fn facing(self) -> Self {
        use Point::*;
        [SSW, S, SSE, WNW, W, WSW, NNE, N, NNW, ESE, E, ENE][self as usize]
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
