//! A city, road, field or cloister as it lies on the board.

use std::fmt;

use bastide_protocol::Seat;

use crate::{
    Cell, Kind, MAX_PLAYERS, PlacedFollower,
    board::{Board, Laid},
    segments::{SegmentId, SegmentSet},
};

/// What a field earns for each finished city under [`Farms::Modern`](crate::Farms::Modern).
const POINTS_PER_CITY: u32 = 3;

/// A connected set of segments of one kind, or a cloister, borrowed from its position.
#[derive(Clone, Copy)]
pub struct Feature<'a> {
    board: &'a Board,
    pub(crate) root: SegmentId,
}

impl<'a> Feature<'a> {
    /// The feature that the segment `id` belongs to.
    pub(crate) fn of(board: &'a Board, id: SegmentId) -> Self {
        Self { board, root: board.segments[id].root }
    }

    /// A number below 256 that tells it from the other features of the same position.
    #[inline]
    pub fn id(self) -> usize {
        self.root.into()
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> Kind {
        self.board.segment(self.root).kind
    }

    /// What it lacks: edges of a city or road that face an empty cell, or empty cells around a
    /// cloister. 0 for a field.
    #[inline]
    pub fn open(self) -> u32 {
        self.board.segments[self.root].open.into()
    }

    /// Whether it is finished. A field never is.
    pub fn is_complete(self) -> bool {
        self.open() == 0 && self.kind() != Kind::Field
    }

    /// Whether a follower stands on it.
    #[inline]
    pub fn is_claimed(self) -> bool {
        self.board.segments[self.root].followers > 0
    }

    /// The pennants in it.
    #[inline]
    pub fn pennants(self) -> u32 {
        self.board.segments[self.root].pennants.into()
    }

    /// The tiles that count for it, each once. For a cloister: its own and those around it.
    #[inline]
    pub fn tiles(self) -> u32 {
        match self.kind() {
            Kind::Cloister => 9 - self.open(),
            _ => self.tile_mask().count_ones(),
        }
    }

    /// The cells of those tiles, in the order in which they were laid.
    pub fn cells(self) -> Vec<Cell> {
        let (mask, home) = (self.tile_mask(), self.board.tile_of(self.root).site);
        let cloister = self.kind() == Kind::Cloister;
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

    /// The followers on it.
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
            })
        })
    }

    /// How many followers each seat has on it.
    #[inline]
    pub fn strength(self) -> [u8; MAX_PLAYERS] {
        let mut strength = [0; MAX_PLAYERS];
        self.manned().for_each(|laid| strength[usize::from(laid.seat)] += 1);
        strength
    }

    /// The tiles whose follower stands on this feature.
    fn manned(self) -> impl Iterator<Item = &'a Laid> {
        let board = self.board;
        let manned = move |id| Some(board.tile_of(id)).filter(|laid| laid.standing == Some(id));
        let count = board.segments[self.root].followers.into();
        board.segments.members(self.root).filter_map(manned).take(count)
    }

    /// The cities, finished or not, that a field touches, each once. None for other kinds.
    pub fn cities(self) -> impl Iterator<Item = Feature<'a>> {
        let board = self.board;
        let beside = move |id| {
            let first = board.tile_of(id).first;
            board.segment(id).cities.iter().map(move |city| Self::of(board, first + city))
        };
        let mut seen = SegmentSet::default();
        let members = board.segments.members(self.root);
        members.flat_map(beside).filter(move |city| seen.insert(city.root))
    }

    /// What it pays as it lies: in full if it is complete, else as at the end of the game. A field
    /// is valued by the modern rule.
    #[inline]
    pub fn points(self) -> u32 {
        match self.kind() {
            Kind::City => (self.tiles() + self.pennants()) * if self.is_complete() { 2 } else { 1 },
            Kind::Road | Kind::Cloister => self.tiles(),
            Kind::Field => POINTS_PER_CITY * self.finished_cities(),
        }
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
