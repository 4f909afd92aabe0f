//! A tile in one rotation, as a look-up table that the compiler derives from its design.

use crate::{Follower, Kind, Piece, Point, Tile, design::Segment, tile::TYPES};

/// A tile in one rotation. Its cities, roads, fields, cloister and garden are its segments, numbered from 0 to at most 7.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub(crate) segments: &'static [Segment],
    /// What each side shows, clockwise from the north.
    pub edges: [Kind; 4],
    /// The quarter turns after which the tile is the same again.
    pub(crate) period: u8,
    /// For each kind up to the garden, a bit for each segment that is of it.
    kinds: [u8; 5],
    /// The segment at each point. A city or a field that fills a side has all three of its points. The
    /// river is no segment, and its point has one of the fields beside it.
    owner: [u8; 12],
    rot: u8,
}

impl Shape {
    /// `tile` after `rot` quarter turns clockwise.
    #[inline]
    pub const fn of(tile: Tile, rot: u8) -> &'static Self {
        &SHAPES[tile as usize][rot as usize % 4]
    }

    const fn new(tile: Tile, rot: usize) -> Self {
        let (segments, river) = (tile.design().segments, tile.design().river);
        let (edges, kinds, owner) = ([Kind::Field; 4], [0; 5], [0; 12]);
        let mut shape = Self { segments, edges, period: 1, kinds, owner, rot: rot as u8 };
        let mut index = 0;
        while index < segments.len() {
            let (kind, points) = (segments[index].kind, segments[index].points);
            shape.kinds[kind as usize] |= 1 << index;
            let mut i = 0;
            while i < points.len() {
                let point = (points[i] as usize + 3 * rot) % 12;
                let (side, middle) = (point / 3, point / 3 * 3 + 1);
                shape.owner[point] = index as u8;
                if !matches!(kind, Kind::Field) {
                    shape.edges[side] = kind;
                    shape.owner[middle - 1] = index as u8;
                    shape.owner[middle + 1] = index as u8;
                } else if matches!(shape.edges[side], Kind::Field) {
                    shape.owner[middle] = index as u8;
                }
                i += 1;
            }
            index += 1;
        }
        let mut i = 0;
        while i < river.len() {
            let side = (river[i].side() + rot) % 4;
            (shape.edges[side], shape.owner[3 * side + 1]) = (Kind::River, shape.owner[3 * side]);
            i += 1;
        }
        while shape.period < 4 && !shape.repeats_after(shape.period as usize) {
            shape.period *= 2;
        }
        shape
    }

    /// Whether so many quarter turns take each segment to another that is just like it.
    const fn repeats_after(&self, turns: usize) -> bool {
        let (mut image, mut point) = ([u8::MAX; 8], 0);
        while point < 12 {
            let turned = (point + 3 * turns) % 12;
            let (from, to) = (self.owner[point] as usize, self.owner[turned]);
            if self.edges[point / 3] as u8 != self.edges[turned / 3] as u8
                || self.segments[from].marks() != self.segments[to as usize].marks()
                || image[from] != u8::MAX && image[from] != to
            {
                return false;
            }
            image[from] = to;
            point += 1;
        }
        true
    }

    /// The kind of each segment, and a number that two share exactly if they are of one kind, bear the same marks
    /// and touch as many cities.
    #[inline]
    pub fn segments(&self) -> impl Iterator<Item = (Kind, u16)> {
        self.segments
            .iter()
            .map(|it| (it.kind, u16::from(it.marks()) | (it.cities.len() as u16) << 8))
    }

    /// The number of the segment at `point`.
    #[inline]
    pub fn segment_at(&self, point: Point) -> u8 {
        self.owner[point as usize]
    }

    /// A bit for each segment of `kind`, which is one that a segment can be.
    #[inline]
    pub(crate) fn all(&self, kind: Kind) -> u8 {
        self.kinds[kind as usize]
    }

    /// One point for each segment that crosses `side`.
    #[inline]
    pub fn crossings(&self, side: usize) -> &'static [Point] {
        let (points, count) = match self.edges[side] {
            Kind::Road => (0, 3),
            Kind::River => (2, 2),
            _ => (1, 1),
        };
        &CROSSINGS[side][points..points + count]
    }

    /// The segment that `follower` names, if the tile has it.
    #[inline]
    pub fn find(&self, follower: Follower) -> Option<u8> {
        let index = match (follower.kind, follower.at) {
            (kind, None) => {
                self.segments.iter().position(|it| it.kind == kind && it.points.is_empty())? as u8
            }
            (kind, Some(at)) if at.is_edge() != (kind == Kind::Field) => self.segment_at(at),
            _ => return None,
        };
        (self.segments[usize::from(index)].kind == follower.kind).then_some(index)
    }

    /// The usual name of `piece` on `segment`.
    #[inline]
    pub(crate) fn name(&self, segment: u8, piece: Piece) -> Follower {
        let segment = &self.segments[usize::from(segment)];
        let turned = |&point| POINTS[(point as usize + 3 * usize::from(self.rot)) % 12];
        Follower { kind: segment.kind, at: segment.points.first().map(turned), piece }
    }
}

static POINTS: [Point; 12] = Point::ALL;

/// Each side's three points, and its first again, so that its two halves are adjacent too.
static CROSSINGS: [[Point; 4]; 4] = {
    use Point::*;
    [[NNW, N, NNE, NNW], [ENE, E, ESE, ENE], [SSE, S, SSW, SSE], [WSW, W, WNW, WSW]]
};

static SHAPES: [[Shape; 4]; TYPES] = {
    let mut shapes = [[Shape::new(Tile::A, 0); 4]; TYPES];
    let mut i = 0;
    while i < 4 * TYPES {
        shapes[i / 4][i % 4] = Shape::new(Tile::ALL[i / 4], i % 4);
        i += 1;
    }
    shapes
};

/// The numbers of the bits that are set in `mask`, lowest first.
#[inline]
pub(crate) fn bits(mask: impl Into<u64>) -> impl Iterator<Item = u8> {
    let mut mask: u64 = mask.into();
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as u8)?;
        mask &= mask - 1;
        Some(bit)
    })
}
