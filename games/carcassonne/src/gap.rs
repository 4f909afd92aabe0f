//! An empty cell beside the board, and the odds of filling it.

use std::fmt;

use crate::{Cell, Copies, Feature, Fit, Kind, Move, Point, Position, Tile, board::Opening};

/// An empty cell that shares an edge with a tile, borrowed from its position.
///
/// Its counts are of tiles still to be played: those not yet shown, and the one that has been drawn.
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

    /// The feature that a tile laid here would meet at `point`, if it has a neighbour there. The river is none.
    #[inline]
    pub fn facing(self, point: Point) -> Option<Feature<'a>> {
        let (board, edge) = (&self.position.board, self.opening.need.edge(point.side()));
        let meets = edge.is_some_and(|edge| !(edge == Kind::River && point.is_edge()));
        meets.then(|| Feature::of(board, board.facing(self.opening, point)))
    }

    /// Visits each segment that a tile laid here would meet, by one of its points and its feature.
    #[inline(always)]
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

    /// A number that two gaps share exactly if they ask the same of a tile. It is below 256 except at the river's end.
    #[inline]
    pub fn pattern(self) -> u16 {
        self.opening.need.0
    }

    /// Whether `tile` fits here in some rotation.
    #[inline]
    pub fn takes(self, tile: Tile) -> bool {
        self.opening.need.rotations(tile) != 0
    }

    /// Visits the [legal](Position::legal) moves that lay a tile here.
    pub fn each_legal(self, mut visit: impl FnMut(Move)) {
        for tile in self.position.playable() {
            self.position.each_legal_at(self.opening, tile, &mut visit);
        }
    }

    /// The tiles that would suit it, whether or not they are still to be played.
    #[inline]
    pub fn fit(self) -> &'static Fit {
        Fit::of(self.opening.need)
    }

    /// How many tiles fit here. With none, the cell is dead.
    pub fn fillers(self) -> u32 {
        self.count(self.fit().fillers())
    }

    /// How many tiles can lie here so that the city or road at `edge` gets no new open edge.
    pub fn closers(self, edge: Point) -> u32 {
        self.count(self.fit().closers(edge))
    }

    /// How many tiles can lie here with one segment running from `a` to `b`.
    pub fn joiners(self, a: Point, b: Point) -> u32 {
        self.count(self.fit().joiners(a, b))
    }

    fn count(self, tiles: Copies) -> u32 {
        (tiles & self.position.to_come()).count()
    }
}

impl fmt::Debug for Gap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Gap{}", self.cell())
    }
}
