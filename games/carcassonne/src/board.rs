//! The tiles that have been laid, the pieces on them, and the empty cells around them.
//!
//! There is no grid. Each empty cell that touches a tile remembers its neighbours, which is all
//! that laying a tile there needs, and keeps a copy of the board small.

use arrayvec::ArrayVec;

use crate::{
    Cell, Follower, Kind, MAX_TILES, Piece, Point, Tile,
    compass::Site,
    design::Segment,
    need::Need,
    river::Bend,
    segments::{SegmentId, Segments},
    shape::Shape,
};

/// Four around the start tile, and at most two more for each tile after it.
pub(crate) const MAX_GAPS: usize = 2 * MAX_TILES + 2;

/// A tile on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Laid {
    pub tile: Tile,
    pub site: Site,
    pub rot: u8,
    /// The seat that laid it.
    pub seat: u8,
    /// The piece that came with it, as the move named it.
    pub follower: Option<Follower>,
    /// Whether its move recalled the abbot.
    pub recall: bool,
    /// The number, on this tile, of the segment on which that piece still stands.
    pub standing: Option<u8>,
    /// Its first segment.
    pub first: SegmentId,
}

impl Laid {
    pub fn new(tile: Tile, rot: u8, seat: u8) -> Self {
        let site = Site::default();
        Self { tile, site, rot, seat, follower: None, recall: false, standing: None, first: 0 }
    }

    #[inline]
    pub fn shape(&self) -> &'static Shape {
        Shape::of(self.tile, self.rot)
    }

    /// Its segment of this number.
    #[inline]
    pub fn id(&self, segment: u8) -> SegmentId {
        self.first + SegmentId::from(segment)
    }

    /// The segment on which its piece still stands.
    #[inline]
    pub fn manned(&self) -> Option<SegmentId> {
        self.standing.map(|segment| self.id(segment))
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

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Board {
    laid: ArrayVec<Laid, MAX_TILES>,
    openings: ArrayVec<Opening, MAX_GAPS>,
    /// The cloisters and the gardens.
    surrounded: ArrayVec<(Site, SegmentId), 32>,
    pub segments: Segments,
}

impl Clone for Board {
    fn clone(&self) -> Self {
        let Self { laid, openings, surrounded, segments } = self;
        let (laid, openings, surrounded) = (laid.clone(), openings.clone(), surrounded.clone());
        Self { laid, openings, surrounded, segments: segments.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.laid.clone_from(&source.laid);
        self.openings.clone_from(&source.openings);
        self.surrounded.clone_from(&source.surrounded);
        self.segments.clone_from(&source.segments);
    }
}

impl Board {
    /// The start tile alone.
    pub fn new(start: Tile) -> Self {
        let mut board = Self {
            laid: ArrayVec::new(),
            openings: ArrayVec::from_iter([Opening::default()]),
            surrounded: ArrayVec::new(),
            segments: Segments::new(),
        };
        board.lay(0, Laid::new(start, 0, 0));
        board
    }

    #[inline]
    pub fn laid(&self) -> &[Laid] {
        &self.laid
    }

    #[inline]
    pub fn openings(&self) -> &[Opening] {
        &self.openings
    }

    /// The cloisters and the gardens.
    #[inline]
    pub fn surrounded(&self) -> &[(Site, SegmentId)] {
        &self.surrounded
    }

    /// The index of the opening at `cell`.
    pub fn opening_at(&self, cell: Cell) -> Option<usize> {
        let site = Site::of(cell)?;
        self.openings.iter().position(|opening| opening.site == site)
    }

    pub fn laid_at(&self, cell: Cell) -> Option<&Laid> {
        let site = Site::of(cell)?;
        self.laid.iter().find(|laid| laid.site == site)
    }

    #[inline]
    pub fn tile_of(&self, id: SegmentId) -> &Laid {
        &self.laid[usize::from(self.segments[id].tile)]
    }

    #[inline]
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
        neighbour.id(neighbour.shape().segment_at(point.facing()))
    }

    /// A bit for each seat that votes on a feature beside `opening`. Most cells touch no claim, and seeing
    /// that takes few branches.
    #[inline]
    pub fn voters_beside(&self, opening: &Opening) -> u8 {
        let mut voters = 0;
        for side in (0..4).filter(|&side| opening.need.has(side)) {
            for &point in &Point::ALL[3 * side..3 * side + 3] {
                voters |= self.segments.feature(self.facing(opening, point)).voters;
            }
        }
        voters
    }

    /// Visits each place where `shape` would join the board: a bit for its own segment, and the feature's root.
    #[inline]
    pub fn each_link(
        &self,
        opening: &Opening,
        shape: &Shape,
        mut visit: impl FnMut(u8, SegmentId),
    ) {
        for side in (0..4).filter(|&side| opening.need.has(side)) {
            for &point in shape.crossings(side) {
                visit(
                    1 << shape.segment_at(point),
                    self.segments[self.facing(opening, point)].root,
                );
            }
        }
    }

    /// A bit for each segment of `shape` on whose feature one of `seats` would vote once it is laid.
    pub fn taken(&self, opening: &Opening, shape: &Shape, seats: u8) -> u8 {
        let (mut links, mut taken) = (ArrayVec::<_, 12>::new(), 0);
        self.each_link(opening, shape, |bit, root| match self.segments[root].voters & seats {
            0 => links.push((bit, root)),
            _ => taken |= bit,
        });
        spread(&links, taken)
    }

    /// Lays a tile that fits the opening `index`.
    pub fn lay(&mut self, index: usize, mut laid: Laid) -> Laid {
        let opening = self.openings.swap_remove(index);
        let (tile, shape) = (self.laid.len() as u8, laid.shape());
        laid.site = opening.site;
        laid.first = self.segments.len();
        for segment in shape.segments {
            self.segments.push(tile, segment);
        }
        if let Some((id, Follower { piece, .. })) = laid.manned().zip(laid.follower) {
            let node = &mut self.segments[id];
            node.pieces = 1;
            node.voters = u8::from(piece.votes() > 0) << laid.seat;
            node.pigs = u8::from(piece == Piece::Pig) << laid.seat;
        }
        for side in 0..4 {
            if !opening.need.has(side) {
                let next = self.open(laid.site.step(side));
                next.beside[side ^ 2] = tile;
                next.need = match shape.edges[side] {
                    Kind::River => next.need.with_river(side ^ 2, Bend::of(opening.need, side)),
                    edge => next.need.with(side ^ 2, edge),
                };
                continue;
            }
            for &point in shape.crossings(side) {
                let closes = point.is_edge() && shape.edges[side] != Kind::Field;
                let (own, other) = (shape.segment_at(point), self.facing(&opening, point));
                self.segments.join(other, laid.id(own), if closes { 2 } else { 0 });
            }
        }
        self.surround(&laid);
        self.laid.push(laid);
        laid
    }

    /// The opening at the empty `site`, which may be a new one.
    #[inline]
    fn open(&mut self, site: Site) -> &mut Opening {
        let known = self.openings.iter().position(|opening| opening.site == site);
        let index = known.unwrap_or(self.openings.len());
        if known.is_none() {
            self.openings.push(Opening { site, ..Opening::default() });
        }
        &mut self.openings[index]
    }

    fn surround(&mut self, new: &Laid) {
        for &(site, id) in &self.surrounded {
            self.segments[id].open -= u8::from(site.is_near(new.site));
        }
        let id = self.segments.len() - 1;
        if self.segments[id].kind.is_surrounded() {
            let around = self.laid.iter().filter(|laid| laid.site.is_near(new.site)).count();
            self.segments[id].open = 8 - around as u8;
            self.surrounded.push((new.site, id));
        }
    }

    /// Takes every piece off the feature with this root, and tells `returned` of each, with its seat.
    pub fn vacate(&mut self, root: SegmentId, mut returned: impl FnMut(Piece, usize)) {
        for id in self.segments.members(root) {
            let laid = &mut self.laid[usize::from(self.segments[id].tile)];
            if let Some(follower) = laid.follower.filter(|_| laid.manned() == Some(id)) {
                laid.standing = None;
                returned(follower.piece, laid.seat.into());
            }
        }
        (self.segments[root].pieces, self.segments[root].voters) = (0, 0);
    }
}

/// The `segments` of a new tile, and all others that its `links` would make part of the same features.
pub(crate) fn spread(links: &[(u8, SegmentId)], mut segments: u8) -> u8 {
    loop {
        let before = segments;
        for &(_, root) in links.iter().filter(|(bit, _)| before & bit != 0) {
            segments = links.iter().filter(|it| it.1 == root).fold(segments, |all, it| all | it.0);
        }
        if segments == before {
            return segments;
        }
    }
}
