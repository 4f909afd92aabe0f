//! An empty cell beside the board, and the odds of filling it.

use std::fmt;

use crate::{
    Cell, Feature, Kind, Point, Position, Tile,
    board::Opening,
    shape::{Shape, bits},
};

/// An empty cell that shares an edge with a tile, borrowed from its position.
///
/// Its counts are of tiles still to be played: those in the deck, and the one in hand.
#[derive(Clone, Copy)]
pub struct Gap<'a> {
    pub(crate) position: &'a Position,
    pub(crate) opening: &'a Opening,
}

impl<'a> Gap<'a> {
    /// Where it is.
    #[inline]
    pub fn cell(self) -> Cell {
        self.opening.site.cell()
    }

    /// The feature that a tile laid here would meet at `point`, if it has a neighbour there.
    pub fn facing(self, point: Point) -> Option<Feature<'a>> {
        let board = &self.position.board;
        let has_neighbour = self.opening.need.has(point.side());
        has_neighbour.then(|| Feature::of(board, board.facing(self.opening, point)))
    }

    /// Visits each segment that a tile laid here would meet, by one of its points and its feature.
    #[inline]
    pub fn each_facing(self, mut visit: impl FnMut(Point, Feature<'a>)) {
        let board = &self.position.board;
        for side in (0..4).filter(|&side| self.opening.need.has(side)) {
            for &point in board.beside(self.opening, side).shape().crossings(side ^ 2) {
                visit(
                    point.facing(),
                    Feature::of(board, board.facing(self.opening, point.facing())),
                );
            }
        }
    }

    /// The edges that its neighbours ask for, clockwise from the north.
    #[inline]
    pub fn edges(self) -> [Option<Kind>; 4] {
        [0, 1, 2, 3].map(|side| self.opening.need.edge(side))
    }

    /// A number that two gaps share exactly if they have the same edges around them.
    #[inline]
    pub fn pattern(self) -> u8 {
        self.opening.need.0
    }

    /// Whether `tile` fits here in some rotation.
    pub fn takes(self, tile: Tile) -> bool {
        self.opening.need.rotations(tile) != 0
    }

    /// How many tiles fit here. With none, the cell is dead.
    pub fn fillers(self) -> u32 {
        self.count(|_| true)
    }

    /// How many tiles can lie here so that the city or road at `edge` gets no new open edge.
    pub fn closers(self, edge: Point) -> u32 {
        self.count(|shape| {
            let leaks = |other: Point| {
                !self.opening.need.has(other.side())
                    && shape.segment_at(other) == shape.segment_at(edge)
            };
            !Point::EDGES.into_iter().any(leaks)
        })
    }

    /// How many tiles can lie here with one segment running from `a` to `b`.
    pub fn joiners(self, a: Point, b: Point) -> u32 {
        self.count(|shape| shape.segment_at(a) == shape.segment_at(b))
    }

    fn count(self, serves: impl Fn(&Shape) -> bool) -> u32 {
        let copies = |tile: Tile| {
            let in_hand = self.position.hand() == Some(tile);
            let copies = self.position.left(tile) + u32::from(in_hand);
            let mut rotations = bits(self.opening.need.rotations(tile));
            if copies > 0 && rotations.any(|rot| serves(Shape::of(tile, rot))) { copies } else { 0 }
        };
        Tile::ALL.iter().copied().map(copies).sum()
    }
}

impl fmt::Debug for Gap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Gap{}", self.cell())
    }
}
