//! The state of a game as a viewer knows it, and what can be read from it.

use std::fmt;

use bastide_protocol::{Dice, Seat};
use serde::Deserialize;

use crate::{
    Cell, Copies, Feature, Follower, Gap, Illegal, LaidTile, MAX_TILES, Options, Piece, Tile, View,
    board::{Board, Laid},
    deck::Deck,
    hands::Hands,
    segments::{SegmentId, SegmentSet},
    shape::bits,
    tile::TYPES,
};

/// The fewest players.
pub const MIN_PLAYERS: usize = 2;
/// The most players.
pub const MAX_PLAYERS: usize = 6;

/// The state of a game without the order of the deck, and with only those secret tiles that it has been told.
///
/// A turn is [`draw`](Self::draw) and then [`play`](Self::play); [`finish`](Self::finish) follows
/// the last. A position owns no heap, so a search copies it instead of undoing moves, and `clone_from`
/// copies only the part of its 13 KB that is in use. It is serialized as a [`View`]. Two positions are
/// equal if the same moves led to them.
#[derive(PartialEq, Eq, Deserialize)]
#[serde(try_from = "View")]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) state: State,
}

/// All of a position but its board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct State {
    pub options: Options,
    pub players: u8,
    pub turn: u8,
    pub extra: bool,
    pub hand: Option<Tile>,
    pub hands: Hands,
    /// The copies of each type that have not been shown, a bit for each type that has any, and their sum.
    pub left: [u8; TYPES],
    pub kinds_left: [u64; 2],
    pub left_total: u8,
    pub copies_left: Copies,
    pub discarded: [Tile; MAX_TILES],
    /// The tiles on the board at each discard. It is not kept in the base game, where it makes no difference.
    pub discarded_at: [u8; MAX_TILES],
    pub discarded_len: u8,
    pub scores: [u32; MAX_PLAYERS],
    /// By kind of piece and seat: how many are in hand, and where the one stands that was placed last.
    pub stock: [[u8; MAX_PLAYERS]; Piece::ALL.len()],
    pub standing: [[Option<SegmentId>; MAX_PLAYERS]; Piece::ALL.len()],
    /// By kind of goods and seat.
    pub tokens: [[u8; MAX_PLAYERS]; 3],
    pub over: bool,
}

impl Clone for Position {
    fn clone(&self) -> Self {
        Self { board: self.board.clone(), state: self.state }
    }

    fn clone_from(&mut self, source: &Self) {
        self.board.clone_from(&source.board);
        self.state = source.state;
    }
}

impl Position {
    /// The start tile alone, with seat 0 about to draw.
    pub fn new(players: u32, options: Options) -> Result<Self, Illegal> {
        if !(MIN_PLAYERS..=MAX_PLAYERS).contains(&(players as usize)) {
            return Err(Illegal::Players(players));
        }
        let (left, mut kinds_left, mut copies_left) = (options.deck(), [0; 2], Copies::default());
        for (index, &copies) in left.iter().enumerate() {
            kinds_left[index / 64] |= u64::from(copies > 0) << (index % 64);
            copies_left |= Copies::first(Tile::ALL[index], copies);
        }
        let stock =
            |piece: Piece| if options.expansions.brings(piece.set()) { piece.count() } else { 0 };
        let state = State {
            options,
            players: players as u8,
            turn: 0,
            extra: false,
            hand: None,
            hands: Hands::default(),
            left,
            kinds_left,
            left_total: left.iter().sum(),
            copies_left,
            discarded: [Tile::START; MAX_TILES],
            discarded_at: [0; MAX_TILES],
            discarded_len: 0,
            scores: [0; MAX_PLAYERS],
            stock: Piece::ALL.map(|piece| [stock(piece); MAX_PLAYERS]),
            standing: Default::default(),
            tokens: Default::default(),
            over: false,
        };
        let mut position = Self { board: Board::new(options.start_tile()), state };
        position.refill();
        Ok(position)
    }

    /// The options of the match.
    #[inline]
    pub fn options(&self) -> Options {
        self.state.options
    }

    /// The number of seats.
    #[inline]
    pub fn players(&self) -> u32 {
        self.state.players.into()
    }

    /// The seat that must move, or draws next.
    #[inline]
    pub fn turn(&self) -> Seat {
        Seat(self.state.turn.into())
    }

    /// The tile that has been drawn for all to see, and not yet placed. It always fits somewhere.
    #[inline]
    pub fn hand(&self) -> Option<Tile> {
        self.state.hand
    }

    /// The score of each seat. It includes the final scoring once the game is over.
    #[inline]
    pub fn scores(&self) -> &[u32] {
        &self.state.scores[..self.state.players.into()]
    }

    /// The ordinary followers that each seat has in hand.
    #[inline]
    pub fn supply(&self) -> &[u8] {
        self.stock(Piece::Follower)
    }

    /// How many of `piece` each seat has in hand. None if its set is not in play.
    #[inline]
    pub fn stock(&self, piece: Piece) -> &[u8] {
        &self.state.stock[piece as usize][..self.state.players.into()]
    }

    #[inline]
    pub(crate) fn standing(&self, piece: Piece, seat: usize) -> Option<SegmentId> {
        self.state.standing[piece as usize][seat]
    }

    /// The feature on which the big follower, abbot, builder or pig of `seat` stands.
    #[inline]
    pub fn feature_of(&self, piece: Piece, seat: Seat) -> Option<Feature<'_>> {
        let id = (*self.state.standing[piece as usize].get(seat.index())?)?;
        (piece != Piece::Follower).then(|| Feature::of(&self.board, id))
    }

    /// The tiles that have not been shown: those in the deck, and the secret ones in hands.
    #[inline]
    pub fn tiles_left(&self) -> u32 {
        self.state.left_total.into()
    }

    /// The copies of `tile` among them.
    #[inline]
    pub fn left(&self, tile: Tile) -> u32 {
        self.state.left[tile as usize].into()
    }

    /// The types of which a copy is left.
    #[inline]
    pub fn kinds_left(&self) -> impl Iterator<Item = Tile> + use<> {
        let [low, high] = self.state.kinds_left;
        bits(low).chain(bits(high).map(|bit| bit + 64)).map(|index| Tile::ALL[usize::from(index)])
    }

    /// The tiles that fitted nowhere, in the order of drawing.
    pub fn discarded(&self) -> &[Tile] {
        &self.state.discarded[..self.state.discarded_len.into()]
    }

    /// Whether the final scoring has been done.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.state.over
    }

    /// The tiles in the order in which they were laid, each with whether its piece still stands.
    #[inline]
    pub fn tiles(&self) -> impl Iterator<Item = (LaidTile, bool)> {
        self.board.laid().iter().enumerate().map(|(index, laid)| {
            let (Cell { x, y }, Laid { tile, rot, follower, recall, .. }) =
                (laid.site.cell(), *laid);
            let seat = (index > 0).then_some(Seat(laid.seat.into()));
            (LaidTile { tile, x, y, rot, seat, follower, recall }, laid.standing.is_some())
        })
    }

    /// The [unseen](Self::unseen) tiles, in an order that `dice` chooses and the rules allow. With the dice 0
    /// of a match's seed, and before its first draw, that is the match's deck.
    pub fn deal(&self, dice: &mut Dice) -> Vec<Tile> {
        Deck::shuffled(self, dice).left(self).into()
    }

    /// Every empty cell that shares an edge with a tile.
    #[inline]
    pub fn gaps(&self) -> impl Iterator<Item = Gap<'_>> {
        self.board.openings().iter().map(|opening| Gap { position: self, opening })
    }

    /// The gaps that no tile which is still to be played can fill, by `x`, then `y`.
    pub fn dead_cells(&self) -> Vec<Cell> {
        let mut cells: Vec<_> =
            self.gaps().filter(|gap| gap.fillers() == 0).map(Gap::cell).collect();
        cells.sort_unstable();
        cells
    }

    /// Every feature that holds a follower, in the order of their oldest pieces.
    #[inline]
    pub fn claimed(&self) -> impl Iterator<Item = Feature<'_>> {
        let mut seen = SegmentSet::default();
        let standing = self.board.laid().iter().filter_map(Laid::manned);
        standing.map(|id| Feature::of(&self.board, id)).filter(move |f| seen.insert(f.root))
    }

    /// The feature that the tile on `cell` has where `spot` says, if there is such a segment.
    pub fn feature(&self, cell: Cell, spot: Follower) -> Option<Feature<'_>> {
        let laid = self.board.laid_at(cell)?;
        Some(Feature::of(&self.board, laid.id(laid.shape().find(spot)?)))
    }

    /// Whether `tile` could be laid anywhere.
    #[inline]
    pub fn fits(&self, tile: Tile) -> bool {
        self.gaps().any(|gap| gap.takes(tile))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        View::from(self).fmt(f)
    }
}
