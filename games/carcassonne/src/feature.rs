//! A city, road, field, cloister or garden as it lies on the board.

use std::fmt;

use bastide_protocol::Seat;

use crate::{
    Cell, Kind, MAX_PLAYERS, PlacedFollower,
    board::{Board, Laid},
    inns,
    segments::{SegmentId, SegmentSet},
};

/// What a field earns for each finished city under [`Farms::Modern`](crate::Farms::Modern).
const POINTS_PER_CITY: u32 = 3;

/// A connected set of segments of one kind, or a cloister or garden, borrowed from its position.
#[derive(Clone, Copy)]
pub struct Feature<'a> {
    board: &'a Board,
    pub(crate) root: SegmentId,
}

impl<'a> Feature<'a> {
    /// The feature that the segment `id` belongs to.
    #[inline]
    pub(crate) fn of(board: &'a Board, id: SegmentId) -> Self {
        Self { board, root: board.segments[id].root }
    }

    /// A number below [`MAX_FEATURES`](crate::MAX_FEATURES) that tells it from the other features of the same position.
    #[inline]
    pub fn id(self) -> usize {
        self.root.into()
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> Kind {
        self.board.segments[self.root].kind
    }

    /// What it lacks: edges of a city or road that face an empty cell, or empty cells around a
    /// cloister or garden. 0 for a field.
    #[inline]
    pub fn open(self) -> u32 {
        self.board.segments[self.root].open.into()
    }

    /// Whether it is finished. A field never is.
    #[inline]
    pub fn is_complete(self) -> bool {
        self.open() == 0 && self.kind() != Kind::Field
    }

    /// Whether a follower stands on it.
    #[inline]
    pub fn is_claimed(self) -> bool {
        self.board.segments[self.root].pieces > 0
    }

    /// The pennants in it.
    #[inline]
    pub fn pennants(self) -> u32 {
        self.board.segments[self.root].pennants.into()
    }

    /// Whether it is a road with an inn, or a city with a cathedral.
    #[inline]
    pub fn has_landmark(self) -> bool {
        self.board.segments[self.root].landmark
    }

    /// The marks in it of each of [`Goods::ALL`](crate::Goods::ALL).
    #[inline]
    pub fn goods(self) -> [u8; 3] {
        self.board.segments[self.root].goods
    }

    /// Whether the pig of `seat` stands on it.
    #[inline]
    pub fn has_pig(self, seat: usize) -> bool {
        self.pigs() >> seat & 1 == 1
    }

    /// A bit for each seat whose pig stands on it.
    #[inline]
    pub(crate) fn pigs(self) -> u8 {
        self.board.segments[self.root].pigs
    }

    /// The tiles that count for it, each once. For a cloister or garden: its own and those around it.
    #[inline]
    pub fn tiles(self) -> u32 {
        match self.kind() {
            Kind::Cloister | Kind::Garden => 9 - self.open(),
            _ => self.tile_mask().count_ones(),
        }
    }

    /// The cells of those tiles, in the order in which they were laid.
    pub fn cells(self) -> Vec<Cell> {
        let (mask, home) = (self.tile_mask(), self.board.tile_of(self.root).site);
        let cloister = self.kind().is_surrounded();
        let counts = |(index, laid): &(usize, &Laid)| {
            if cloister { laid.site.is_near(home) } else { mask >> index & 1 == 1 }
        };
        let tiles = self.board.laid().iter().enumerate();
        tiles.filter(counts).map(|(_, laid)| laid.site.cell()).collect()
    }

    fn tile_mask(self) -> u128 {
        let segments = &self.board.segments;
        segments.members(self.root).fold(0, |mask, id| mask | 1 << segments[id].tile)
    }

    /// The pieces on it.
    pub fn followers(self) -> impl Iterator<Item = PlacedFollower> + 'a {
        self.manned().filter_map(|laid| {
            let (cell, follower) = (laid.site.cell(), laid.follower?);
            let seat = Seat(laid.seat.into());
            Some(PlacedFollower {
                seat,
                x: cell.x,
                y: cell.y,
                kind: follower.kind,
                at: follower.at,
                piece: follower.piece,
            })
        })
    }

    /// How many votes each seat has on it: one for a follower or an abbot, and two for a big follower.
    #[inline]
    pub fn strength(self) -> [u8; MAX_PLAYERS] {
        let mut strength = [0; MAX_PLAYERS];
        if !self.is_claimed() {
            return strength;
        }
        for laid in self.manned() {
            strength[usize::from(laid.seat)] += laid.follower.map_or(0, |it| it.piece.votes());
        }
        strength
    }

    /// The tiles whose piece stands on this feature.
    #[inline]
    fn manned(self) -> impl Iterator<Item = &'a Laid> {
        let board = self.board;
        let manned = move |id| Some(board.tile_of(id)).filter(|laid| laid.manned() == Some(id));
        let count = board.segments[self.root].pieces.into();
        board.segments.members(self.root).filter_map(manned).take(count)
    }

    /// The cities, finished or not, that a field touches, each once. None for other kinds.
    pub fn cities(self) -> impl Iterator<Item = Feature<'a>> {
        let board = self.board;
        let beside = move |id| {
            let laid = board.tile_of(id);
            board.segment(id).cities.iter().map(move |&city| Self::of(board, laid.id(city)))
        };
        let mut seen = SegmentSet::default();
        let members = board.segments.members(self.root);
        members.flat_map(beside).filter(move |city| seen.insert(city.root))
    }

    /// Visits the same [`cities`](Self::cities), more quickly.
    #[inline(always)]
    pub fn each_city(self, mut visit: impl FnMut(Feature<'a>)) {
        let (board, mut seen) = (self.board, SegmentSet::default());
        for id in board.segments.members(self.root) {
            for &city in board.segment(id).cities {
                let city = Self::of(board, board.tile_of(id).id(city));
                if seen.insert(city.root) {
                    visit(city);
                }
            }
        }
    }

    /// What it pays as it lies: in full if it is complete, else as at the end of the game. A field
    /// is valued by the modern rule, without a pig.
    #[inline]
    pub fn points(self) -> u32 {
        match self.kind() {
            Kind::Field => POINTS_PER_CITY * self.finished_cities(),
            _ => (self.tiles() + self.pennants()) * self.rate(self.is_complete()),
        }
    }

    /// What each of its tiles and pennants pays if it is `complete`, or else at the end. Not for a field.
    #[inline]
    pub fn rate(self, complete: bool) -> u32 {
        let plain = if complete && self.kind() == Kind::City { 2 } else { 1 };
        if self.has_landmark() { inns::rate(plain, complete) } else { plain }
    }

    pub(crate) fn finished_cities(self) -> u32 {
        self.cities().filter(|city| city.open() == 0).count() as u32
    }
}

impl fmt::Debug for Feature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {:?}", self.kind(), self.cells())
    }
}
