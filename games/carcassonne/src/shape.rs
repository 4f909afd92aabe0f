//! What is printed on each tile, and the look-up tables that the compiler derives from it.

use crate::{Follower, Kind, Point, Tile};

/// One connected piece of a tile, as the tile lies unturned.
#[derive(Debug)]
pub(crate) struct Segment {
    pub kind: Kind,
    pub points: &'static [Point],
    pub pennant: bool,
    /// The segments of the same tile that are cities beside this field.
    pub cities: &'static [u8],
}

const CLOISTER: Segment =
    Segment { kind: Kind::Cloister, points: &[], pennant: false, cities: &[] };

const fn city(points: &'static [Point]) -> Segment {
    Segment { kind: Kind::City, points, ..CLOISTER }
}

const fn pennant_city(points: &'static [Point]) -> Segment {
    Segment { pennant: true, ..city(points) }
}

const fn road(points: &'static [Point]) -> Segment {
    Segment { kind: Kind::Road, points, ..CLOISTER }
}

const fn field(points: &'static [Point], cities: &'static [u8]) -> Segment {
    Segment { kind: Kind::Field, points, cities, ..CLOISTER }
}

pub(crate) const TYPES: usize = Tile::ALL.len();

/// Copies and segments of each type. Cities come first, so that a city's number among the cities
/// is its number among the segments, and a cloister comes last.
#[rustfmt::skip]
const DESIGNS: [(u8, &[Segment]); TYPES] = {
    use Point::*;
    const AROUND: &[Point] = &[NNW, NNE, ENE, ESE, SSE, SSW, WSW, WNW];
    const NORTH: &[Point] = &[NNW, NNE, ENE, WNW];
    const SOUTH: &[Point] = &[ESE, SSE, SSW, WSW];
    const SOUTH_EAST: Segment = field(&[ESE, SSE], &[]);
    const SOUTH_WEST: Segment = field(&[SSW, WSW], &[]);
    [
        /* A */ (2, &[road(&[S]), field(AROUND, &[]), CLOISTER]),
        /* B */ (4, &[field(AROUND, &[]), CLOISTER]),
        /* C */ (1, &[pennant_city(&[N, E, S, W])]),
        /* D */ (4, &[city(&[N]), road(&[E, W]), field(&[ENE, WNW], &[0]), field(SOUTH, &[])]),
        /* E */ (5, &[city(&[N]), field(&[ENE, ESE, SSE, SSW, WSW, WNW], &[0])]),
        /* F */ (2, &[pennant_city(&[E, W]), field(&[NNW, NNE], &[0]), field(&[SSE, SSW], &[0])]),
        /* G */ (1, &[city(&[E, W]), field(&[NNW, NNE], &[0]), field(&[SSE, SSW], &[0])]),
        /* H */ (3, &[city(&[N]), city(&[S]), field(&[ENE, ESE, WSW, WNW], &[0, 1])]),
        /* I */ (2, &[city(&[N]), city(&[W]), field(&[ENE, ESE, SSE, SSW], &[0, 1])]),
        /* J */ (3, &[city(&[N]), road(&[E, S]), field(&[ENE, SSW, WSW, WNW], &[0]), SOUTH_EAST]),
        /* K */ (3, &[city(&[N]), road(&[S, W]), field(&[ENE, ESE, SSE, WNW], &[0]), SOUTH_WEST]),
        /* L */ (3, &[city(&[N]), road(&[E]), road(&[S]), road(&[W]),
                      field(&[ENE, WNW], &[0]), SOUTH_EAST, SOUTH_WEST]),
        /* M */ (2, &[pennant_city(&[N, W]), field(&[ENE, ESE, SSE, SSW], &[0])]),
        /* N */ (3, &[city(&[N, W]), field(&[ENE, ESE, SSE, SSW], &[0])]),
        /* O */ (2, &[pennant_city(&[N, W]), road(&[E, S]), field(&[ENE, SSW], &[0]), SOUTH_EAST]),
        /* P */ (3, &[city(&[N, W]), road(&[E, S]), field(&[ENE, SSW], &[0]), SOUTH_EAST]),
        /* Q */ (1, &[pennant_city(&[N, E, W]), field(&[SSE, SSW], &[0])]),
        /* R */ (3, &[city(&[N, E, W]), field(&[SSE, SSW], &[0])]),
        /* S */ (2, &[pennant_city(&[N, E, W]), road(&[S]),
                      field(&[SSE], &[0]), field(&[SSW], &[0])]),
        /* T */ (1, &[city(&[N, E, W]), road(&[S]), field(&[SSE], &[0]), field(&[SSW], &[0])]),
        /* U */ (8, &[road(&[E, W]), field(NORTH, &[]), field(SOUTH, &[])]),
        /* V */ (9, &[road(&[S, W]), field(&[NNW, NNE, ENE, ESE, SSE, WNW], &[]), SOUTH_WEST]),
        /* W */ (4, &[road(&[E]), road(&[S]), road(&[W]),
                      field(NORTH, &[]), SOUTH_EAST, SOUTH_WEST]),
        /* X */ (1, &[road(&[N]), road(&[E]), road(&[S]), road(&[W]),
                      field(&[NNW, WNW], &[]), field(&[NNE, ENE], &[]), SOUTH_EAST, SOUTH_WEST]),
    ]
};

pub(crate) const fn design(tile: Tile) -> (u8, &'static [Segment]) {
    DESIGNS[tile as usize]
}

/// The edges that a cell's neighbours ask for: two bits a side, 0 where there is no neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Need(pub u8);

impl Need {
    pub const fn with(self, side: usize, edge: Kind) -> Self {
        Self(self.0 | (edge as u8 + 1) << (2 * side))
    }

    pub const fn has(self, side: usize) -> bool {
        self.0 >> (2 * side) & 3 != 0
    }

    /// The edge that `side` asks for.
    #[inline]
    pub fn edge(self, side: usize) -> Option<Kind> {
        [None, Some(Kind::City), Some(Kind::Road), Some(Kind::Field)]
            [usize::from(self.0 >> (2 * side) & 3)]
    }

    /// Whether `edge` may lie on `side`.
    pub const fn allows(self, side: usize, edge: Kind) -> bool {
        !self.has(side) || self.0 >> (2 * side) & 3 == edge as u8 + 1
    }

    /// A bit for each rotation in which `tile` fits, leaving out those that repeat a lower one.
    #[inline]
    pub fn rotations(self, tile: Tile) -> u8 {
        ROTATIONS[tile as usize][usize::from(self.0)]
    }
}

/// A tile in one rotation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub segments: &'static [Segment],
    pub edges: [Kind; 4],
    /// The segment at each point. A city or a field that fills a side has all three of its points.
    owner: [u8; 12],
    rot: u8,
}

impl Shape {
    /// `rot` is at most 3.
    #[inline]
    pub fn of(tile: Tile, rot: u8) -> &'static Self {
        &SHAPES[tile as usize][usize::from(rot)]
    }

    const fn new(tile: usize, rot: usize) -> Self {
        let segments = DESIGNS[tile].1;
        let mut shape = Self { segments, edges: [Kind::Field; 4], owner: [0; 12], rot: rot as u8 };
        let mut index = 0;
        while index < segments.len() {
            let (kind, points) = (segments[index].kind, segments[index].points);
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
        shape
    }

    pub fn segment_at(&self, point: Point) -> u8 {
        self.owner[point as usize]
    }

    /// One point for each segment that crosses `side`.
    #[inline]
    pub fn crossings(&self, side: usize) -> &'static [Point] {
        let points = &POINTS[3 * side..3 * side + 3];
        if self.edges[side] == Kind::Road { points } else { &points[1..2] }
    }

    /// The segment that `follower` names, if the tile has it.
    pub fn find(&self, follower: Follower) -> Option<u8> {
        let index = match (follower.kind, follower.at) {
            (Kind::Cloister, None) => self.segments.len() as u8 - 1,
            (kind, Some(at)) if at.is_edge() != (kind == Kind::Field) => self.segment_at(at),
            _ => return None,
        };
        (self.segments[usize::from(index)].kind == follower.kind).then_some(index)
    }

    /// The usual name of a follower on `segment`.
    #[inline]
    pub fn name(&self, segment: u8) -> Follower {
        let segment = &self.segments[usize::from(segment)];
        let turned = |&point| POINTS[(point as usize + 3 * usize::from(self.rot)) % 12];
        Follower { kind: segment.kind, at: segment.points.first().map(turned) }
    }

    const fn fits(&self, need: Need) -> bool {
        let [n, e, s, w] = self.edges;
        need.allows(0, n) && need.allows(1, e) && need.allows(2, s) && need.allows(3, w)
    }

    /// The need that only these very edges meet.
    const fn outline(&self) -> Need {
        let [n, e, s, w] = self.edges;
        Need(0).with(0, n).with(1, e).with(2, s).with(3, w)
    }
}

static POINTS: [Point; 12] = Point::ALL;

static SHAPES: [[Shape; 4]; TYPES] = {
    let mut shapes = [[Shape::new(0, 0); 4]; TYPES];
    let mut i = 0;
    while i < 4 * TYPES {
        shapes[i / 4][i % 4] = Shape::new(i / 4, i % 4);
        i += 1;
    }
    shapes
};

static ROTATIONS: [[u8; 256]; TYPES] = {
    let mut table = [[0; 256]; TYPES];
    let mut tile = 0;
    while tile < TYPES {
        let shapes = &SHAPES[tile];
        let mut rot = 0;
        // In this box, a turn that leaves the edges as they were leaves the whole tile so.
        while rot < 4 && (rot == 0 || !shapes[rot].fits(shapes[0].outline())) {
            let mut need = 0;
            while need < 256 {
                table[tile][need] |= (shapes[rot].fits(Need(need as u8)) as u8) << rot;
                need += 1;
            }
            rot += 1;
        }
        tile += 1;
    }
    table
};

/// The numbers of the bits that are set in `mask`, lowest first.
pub(crate) fn bits(mut mask: u8) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as u8)?;
        mask &= mask - 1;
        Some(bit)
    })
}
