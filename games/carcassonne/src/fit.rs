//! Which tiles suit an empty cell. That depends only on the edges around it, so it is worked out once for each
//! pattern of edges.

use std::sync::OnceLock;

use crate::{
    Copies, Kind, Point, Tile,
    need::Need,
    shape::{Shape, bits},
};

/// The tiles of all sets that can be laid on a [`Gap`](crate::Gap), by what they would do there. Intersect them
/// with [`Position::to_come`](crate::Position::to_come).
#[derive(Debug)]
pub struct Fit {
    need: Need,
    fillers: Copies,
    closers: [Copies; 4],
    /// By side, and by city, road or field.
    showing: [[Copies; 3]; 4],
    joiners: [[Copies; 12]; 12],
}

static FITS: [OnceLock<Box<Fit>>; Need::COUNT] = [const { OnceLock::new() }; Need::COUNT];

impl Fit {
    /// The kinds of edge that [`showing`](Self::showing) and [`with`](Self::with) take.
    pub const EDGES: [Kind; 3] = [Kind::City, Kind::Road, Kind::Field];

    #[inline]
    pub(crate) fn of(need: Need) -> &'static Self {
        FITS[need.index()].get_or_init(|| Box::new(Self::new(need)))
    }

    fn new(need: Need) -> Self {
        let (fillers, closers, showing, joiners) = Default::default();
        let mut fit = Self { need, fillers, closers, showing, joiners };
        for tile in Tile::ALL.iter().copied() {
            bits(need.rotations(tile))
                .for_each(|rot| fit.add(Copies::of(tile), Shape::of(tile, rot)));
        }
        fit
    }

    fn add(&mut self, copies: Copies, shape: &Shape) {
        let joins = |a, b| shape.segment_at(a) == shape.segment_at(b);
        self.fillers |= copies;
        for (side, edge) in Point::EDGES.into_iter().enumerate() {
            let leaks = |other: Point| !self.need.has(other.side()) && joins(edge, other);
            if !Point::EDGES.into_iter().any(leaks) {
                self.closers[side] |= copies;
            }
            if let Some(showing) = self.showing[side].get_mut(shape.edges[side] as usize) {
                *showing |= copies;
            }
        }
        for a in Point::ALL {
            for b in Point::ALL.into_iter().filter(|&b| joins(a, b)) {
                self.joiners[a as usize][b as usize] |= copies;
            }
        }
    }

    /// Those that fit.
    #[inline]
    pub fn fillers(&self) -> Copies {
        self.fillers
    }

    /// Those that can lie so that the city or road at `edge` gets no new open edge.
    #[inline]
    pub fn closers(&self, edge: Point) -> Copies {
        self.closers[edge.side()]
    }

    /// Those that can lie with one segment running from `a` to `b`.
    #[inline]
    pub fn joiners(&self, a: Point, b: Point) -> Copies {
        self.joiners[a as usize][b as usize]
    }

    /// Those that can lie with a `kind` of edge on `side`, which counts clockwise from the north.
    #[inline]
    pub fn showing(&self, side: usize, kind: Kind) -> Copies {
        self.showing[side][kind as usize]
    }

    /// Whether the cell has no neighbour on `side`.
    #[inline]
    pub fn is_free(&self, side: usize) -> bool {
        !self.need.has(side)
    }

    /// The same cell, once a neighbour on its free `side` shows it a `kind` of edge.
    #[inline]
    pub fn with(&self, side: usize, kind: Kind) -> &'static Self {
        Self::of(self.need.with(side, kind))
    }
}
