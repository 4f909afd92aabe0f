//! The tiles that have been laid, the followers on them, and the empty cells around them.
//!
//! There is no grid. Each empty cell that touches a tile remembers its neighbours, which is all
//! that laying a tile there needs, and keeps a copy of the board small.

use crate::{
    Cell, Follower, Kind, Point, Tile,
    compass::Site,
    segments::{SegmentId, Segments},
    shape::{Need, Segment, Shape},
    tile::TILES,
};

/// Four around the start tile, and at most two more for each tile after it.
pub(crate) const MAX_GAPS: usize = 2 * TILES + 2;
const CLOISTERS: usize = (Tile::A.count() + Tile::B.count()) as usize;

/// A tile on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Laid {
    pub tile: Tile,
    pub site: Site,
    pub rot: u8,
    /// The seat that laid it.
    pub seat: u8,
    /// The follower that came with it, as the move named it.
    pub follower: Option<Follower>,
    /// The segment on which that follower still stands.
    pub standing: Option<SegmentId>,
    /// The number of its first segment.
    pub first: SegmentId,
}

impl Laid {
    pub fn new(tile: Tile, rot: u8, seat: u8, follower: Option<Follower>) -> Self {
        Self { tile, site: Site::default(), rot, seat, follower, standing: None, first: 0 }
    }

    pub fn shape(&self) -> &'static Shape {
        Shape::of(self.tile, self.rot)
    }
}

/// An empty cell beside a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Opening {
    pub site: Site,
    pub need: Need,
    /// The index of the tile across each side that has a need.
    beside: [u8; 4],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    laid: [Laid; TILES],
    laid_len: u8,
    openings: [Opening; MAX_GAPS],
    openings_len: u8,
    cloisters: [(Site, SegmentId); CLOISTERS],
    cloisters_len: u8,
    pub segments: Segments,
}

impl Board {
    /// The start tile alone.
    pub fn new() -> Self {
        let start = Laid::new(Tile::START, 0, 0, None);
        let mut board = Self {
            laid: [start; TILES],
            laid_len: 0,
            openings: [Opening::default(); MAX_GAPS],
            openings_len: 1,
            cloisters: Default::default(),
            cloisters_len: 0,
            segments: Segments::new(),
        };
        board.lay(0, start, None);
        board
    }

    pub fn laid(&self) -> &[Laid] {
        &self.laid[..usize::from(self.laid_len)]
    }

    pub fn openings(&self) -> &[Opening] {
        &self.openings[..usize::from(self.openings_len)]
    }

    pub fn cloisters(&self) -> &[(Site, SegmentId)] {
        &self.cloisters[..usize::from(self.cloisters_len)]
    }

    /// The index of the opening at `cell`.
    pub fn opening_at(&self, cell: Cell) -> Option<usize> {
        let site = Site::of(cell)?;
        self.openings().iter().position(|opening| opening.site == site)
    }

    pub fn laid_at(&self, cell: Cell) -> Option<&Laid> {
        let site = Site::of(cell)?;
        self.laid().iter().find(|laid| laid.site == site)
    }

    pub fn tile_of(&self, id: SegmentId) -> &Laid {
        &self.laid[usize::from(self.segments[id].tile)]
    }

    pub fn segment(&self, id: SegmentId) -> &'static Segment {
        let laid = self.tile_of(id);
        &laid.shape().segments[usize::from(id - laid.first)]
    }

    /// The tile across a side of `opening` that has a need.
    #[inline]
    pub fn beside(&self, opening: &Opening, side: usize) -> &Laid {
        &self.laid[usize::from(opening.beside[side])]
    }

    /// The segment that faces `point` of `opening`, which has a neighbour on that side.
    #[inline]
    pub fn facing(&self, opening: &Opening, point: Point) -> SegmentId {
        let neighbour = self.beside(opening, point.side());
        neighbour.first + neighbour.shape().segment_at(point.facing())
    }

    /// A bit for each segment of `shape` whose feature would hold a follower once it is laid.
    pub fn taken(&self, opening: &Opening, shape: &Shape) -> u8 {
        // Most cells touch no claim, and seeing that takes few branches.
        let mut followers = 0;
        for side in (0..4).filter(|&side| opening.need.has(side)) {
            for &point in &Point::ALL[3 * side..3 * side + 3] {
                followers |= self.segments.feature(self.facing(opening, point)).followers;
            }
        }
        if followers == 0 {
            return 0;
        }
        let mut links = [(0u8, 0); 12];
        let (mut len, mut taken) = (0, 0);
        for side in (0..4).filter(|&side| opening.need.has(side)) {
            for &point in shape.crossings(side) {
                let feature = self.segments.feature(self.facing(opening, point));
                let bit = 1 << shape.segment_at(point);
                if feature.followers > 0 {
                    taken |= bit;
                } else {
                    links[len] = (bit, feature.root);
                    len += 1;
                }
            }
        }
        // A free feature that meets two segments of the tile carries a claim from one to the other.
        let links = &links[..len];
        loop {
            let before = taken;
            for &(_, root) in links.iter().filter(|(bit, _)| before & bit != 0) {
                taken = links.iter().filter(|link| link.1 == root).fold(taken, |t, l| t | l.0);
            }
            if taken == before {
                return taken;
            }
        }
    }

    /// Lays a tile that fits the opening `index`, with a follower on its segment `claim`.
    pub fn lay(&mut self, index: usize, mut laid: Laid, claim: Option<u8>) -> Laid {
        let opening = self.openings[index];
        self.openings_len -= 1;
        self.openings[index] = self.openings[usize::from(self.openings_len)];

        let (tile, shape) = (self.laid_len, laid.shape());
        laid.site = opening.site;
        laid.first = self.segments.len();
        laid.standing = claim.map(|segment| laid.first + segment);
        for segment in shape.segments {
            self.segments.push(tile, segment);
        }
        if let Some(id) = laid.standing {
            self.segments[id].followers = 1;
        }
        for side in 0..4 {
            if !opening.need.has(side) {
                self.open(laid.site.step(side), side ^ 2, shape.edges[side], tile);
                continue;
            }
            for &point in shape.crossings(side) {
                let closes = point.is_edge() && shape.edges[side] != Kind::Field;
                let (own, other) = (shape.segment_at(point), self.facing(&opening, point));
                self.segments.join(other, laid.first + own, if closes { 2 } else { 0 });
            }
        }
        self.surround_cloisters(&laid);
        self.laid[usize::from(tile)] = laid;
        self.laid_len += 1;
        laid
    }

    /// Notes that the empty `site` now has `tile` across its `side`, showing `edge`.
    fn open(&mut self, site: Site, side: usize, edge: Kind, tile: u8) {
        let known = self.openings().iter().position(|opening| opening.site == site);
        let index = known.unwrap_or(usize::from(self.openings_len));
        if known.is_none() {
            self.openings[index] = Opening { site, ..Opening::default() };
            self.openings_len += 1;
        }
        let opening = &mut self.openings[index];
        opening.need = opening.need.with(side, edge);
        opening.beside[side] = tile;
    }

    fn surround_cloisters(&mut self, new: &Laid) {
        for &(site, id) in &self.cloisters[..usize::from(self.cloisters_len)] {
            self.segments[id].open -= u8::from(site.is_near(new.site));
        }
        if new.shape().segments.last().is_some_and(|last| last.kind == Kind::Cloister) {
            let id = self.segments.len() - 1;
            let around = self.laid().iter().filter(|laid| laid.site.is_near(new.site)).count();
            self.segments[id].open = 8 - around as u8;
            self.cloisters[usize::from(self.cloisters_len)] = (new.site, id);
            self.cloisters_len += 1;
        }
    }

    /// Takes every follower off the feature with this root.
    pub fn vacate(&mut self, root: SegmentId) {
        for id in self.segments.members(root) {
            let laid = &mut self.laid[usize::from(self.segments[id].tile)];
            laid.standing.take_if(|standing| *standing == id);
        }
        self.segments.feature_mut(root).followers = 0;
    }
}
