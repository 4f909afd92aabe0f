//! The public state of a game, and drawing and playing tiles.

use std::fmt;

use bastide_protocol::{Dice, Seat};
use serde::Deserialize;

use crate::{
    Cell, Feature, Follower, Gap, Illegal, LaidTile, Move, Options, Scoring, Tile, View,
    board::{Board, Laid},
    deck::Deck,
    moves::Checked,
    scoring::Award,
    segments::{SegmentId, SegmentSet},
    shape::TYPES,
    tile::TILES,
};

/// The fewest players.
pub const MIN_PLAYERS: usize = 2;
/// The most players.
pub const MAX_PLAYERS: usize = 6;
const FOLLOWERS: u8 = 7;

/// The public state of a game: everything but the order of the deck.
///
/// A turn is [`draw`](Self::draw) and then [`play`](Self::play); [`finish`](Self::finish) follows
/// the last. A position is about 4 KB and owns no heap, so a search copies it instead of undoing
/// moves. It is serialized as a [`View`]. Two positions are equal if the same moves led to them.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "View")]
pub struct Position {
    pub(crate) board: Board,
    options: Options,
    players: u8,
    turn: u8,
    hand: Option<Tile>,
    left: [u8; TYPES],
    left_total: u8,
    discarded: [Tile; TILES],
    discarded_len: u8,
    scores: [u32; MAX_PLAYERS],
    supply: [u8; MAX_PLAYERS],
    over: bool,
}

/// What became of a tile that was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    /// It is in the player's hand.
    Held,
    /// It fits nowhere and has left the game. The same player draws again.
    Discarded,
}

impl Position {
    /// The start tile alone, with seat 0 about to draw.
    pub fn new(players: u32, options: Options) -> Result<Self, Illegal> {
        if !(MIN_PLAYERS..=MAX_PLAYERS).contains(&(players as usize)) {
            return Err(Illegal::Players(players));
        }
        Ok(Self {
            board: Board::new(),
            options,
            players: players as u8,
            turn: 0,
            hand: None,
            left: std::array::from_fn(|index| Tile::ALL[index].in_deck()),
            left_total: TILES as u8 - 1,
            discarded: [Tile::START; TILES],
            discarded_len: 0,
            scores: [0; MAX_PLAYERS],
            supply: [FOLLOWERS; MAX_PLAYERS],
            over: false,
        })
    }

    /// The options of the match.
    pub fn options(&self) -> Options {
        self.options
    }

    /// The number of seats.
    pub fn players(&self) -> u32 {
        self.players.into()
    }

    /// The seat that holds the tile in hand, or draws next.
    pub fn turn(&self) -> Seat {
        Seat(self.turn.into())
    }

    /// The tile that has been drawn and not yet placed. It always fits somewhere.
    pub fn hand(&self) -> Option<Tile> {
        self.hand
    }

    /// The score of each seat. It includes the final scoring once the game is over.
    pub fn scores(&self) -> &[u32] {
        &self.scores[..self.players.into()]
    }

    /// The followers that each seat has in hand.
    pub fn supply(&self) -> &[u8] {
        &self.supply[..self.players.into()]
    }

    /// The size of the deck. The tile in hand is not in it.
    pub fn tiles_left(&self) -> u32 {
        self.left_total.into()
    }

    /// The copies of `tile` in the deck.
    pub fn left(&self, tile: Tile) -> u32 {
        self.left[tile as usize].into()
    }

    /// The tiles that fitted nowhere, in the order of drawing.
    pub fn discarded(&self) -> &[Tile] {
        &self.discarded[..self.discarded_len.into()]
    }

    /// Whether the final scoring has been done.
    pub fn is_over(&self) -> bool {
        self.over
    }

    /// The tiles in the order in which they were laid, each with whether its follower still stands.
    #[inline]
    pub fn tiles(&self) -> impl Iterator<Item = (LaidTile, bool)> {
        self.board.laid().iter().enumerate().map(|(index, laid)| {
            let (Cell { x, y }, Laid { tile, rot, follower, .. }) = (laid.site.cell(), *laid);
            let seat = (index > 0).then_some(Seat(laid.seat.into()));
            (LaidTile { tile, x, y, rot, seat, follower }, laid.standing.is_some())
        })
    }

    /// The tiles in the deck, in an order that `dice` chooses. With the dice 0 of a match's seed, and
    /// before its first draw, that is the match's deck.
    pub fn deal(&self, dice: &mut Dice) -> Vec<Tile> {
        Deck::shuffled(self, dice).left(self).into()
    }

    /// Every empty cell that shares an edge with a tile.
    pub fn gaps(&self) -> impl Iterator<Item = Gap<'_>> {
        self.board.openings().iter().map(|opening| Gap { position: self, opening })
    }

    /// The gaps that neither a tile in the deck nor the tile in hand can fill, by `x`, then `y`.
    pub fn dead_cells(&self) -> Vec<Cell> {
        let mut cells: Vec<_> =
            self.gaps().filter(|gap| gap.fillers() == 0).map(Gap::cell).collect();
        cells.sort_unstable();
        cells
    }

    /// Every feature that holds a follower, in the order of their oldest followers.
    pub fn claimed(&self) -> impl Iterator<Item = Feature<'_>> {
        let mut seen = SegmentSet::default();
        let standing = self.board.laid().iter().filter_map(|laid| laid.standing);
        standing.map(|id| Feature::of(&self.board, id)).filter(move |f| seen.insert(f.root))
    }

    /// The feature that the tile on `cell` has where `spot` says, if there is such a segment.
    pub fn feature(&self, cell: Cell, spot: Follower) -> Option<Feature<'_>> {
        let laid = self.board.laid_at(cell)?;
        Some(Feature::of(&self.board, laid.first + laid.shape().find(spot)?))
    }

    /// Whether `tile` could be laid anywhere.
    pub fn fits(&self, tile: Tile) -> bool {
        self.gaps().any(|gap| gap.takes(tile))
    }

    /// Takes `tile` from the deck, into the hand or, if it fits nowhere, out of the game.
    pub fn draw(&mut self, tile: Tile) -> Result<Draw, Illegal> {
        if self.over {
            return Err(Illegal::Over);
        } else if self.hand.is_some() {
            return Err(Illegal::HandFull);
        } else if self.left(tile) == 0 {
            return Err(Illegal::NoneLeft(tile));
        }
        self.left[tile as usize] -= 1;
        self.left_total -= 1;
        if self.fits(tile) {
            self.hand = Some(tile);
            return Ok(Draw::Held);
        }
        self.discarded[usize::from(self.discarded_len)] = tile;
        self.discarded_len += 1;
        Ok(Draw::Discarded)
    }

    /// Lays the tile in hand, scores what it completes, and passes the turn.
    pub fn play(&mut self, step: &Move) -> Result<(), Illegal> {
        self.check(step).map(|checked| self.commit(checked, None))
    }

    /// What `step` would score, feature by feature. Features without a follower are left out.
    pub fn preview(&self, step: &Move) -> Result<Vec<Scoring>, Illegal> {
        self.after(step).map(|(_, scored)| scored)
    }

    /// The position that `step` leads to, and what it scores.
    pub(crate) fn after(&self, step: &Move) -> Result<(Self, Vec<Scoring>), Illegal> {
        let checked = self.check(step)?;
        let (mut next, mut scored) = (self.clone(), Vec::new());
        next.commit(checked, Some(&mut scored));
        Ok((next, scored))
    }

    pub(crate) fn commit(&mut self, step: Checked, mut scored: Option<&mut Vec<Scoring>>) {
        let (follower, segment) = step.claim.unzip();
        let laid = Laid::new(step.tile, step.rot, self.turn, follower);
        let laid = self.board.lay(step.opening, laid, segment);
        self.supply[usize::from(self.turn)] -= u8::from(follower.is_some());
        for id in laid.first..self.board.segments.len() {
            self.settle(id, &mut scored);
        }
        for index in 0..self.board.cloisters().len() {
            self.settle(self.board.cloisters()[index].1, &mut scored);
        }
        self.hand = None;
        self.turn = if self.turn + 1 == self.players { 0 } else { self.turn + 1 };
    }

    /// Pays for the feature of `id` and sends its followers home, if it is claimed and complete.
    fn settle(&mut self, id: SegmentId, scored: &mut Option<&mut Vec<Scoring>>) {
        let feature = Feature::of(&self.board, id);
        if !(feature.is_claimed() && feature.is_complete()) {
            return;
        }
        let (award, root) = (Award::of(feature), feature.root);
        award.pay(&mut self.scores);
        self.supply.iter_mut().zip(award.strength).for_each(|(supply, back)| *supply += back);
        if let Some(scored) = scored {
            scored.push(award.explain(feature));
        }
        self.board.vacate(root);
    }

    /// Does the final scoring, once no tile is left. The followers stay where they stand.
    pub fn finish(&mut self) -> Result<(), Illegal> {
        if self.over {
            return Err(Illegal::Over);
        } else if self.hand.is_some() || self.left_total > 0 {
            return Err(Illegal::NotOver);
        }
        self.scores = self.projected();
        self.over = true;
        Ok(())
    }

    /// The score of each seat if the game ended now, and 0 beyond the last seat.
    pub fn projected(&self) -> [u32; MAX_PLAYERS] {
        let mut scores = self.scores;
        if !self.over {
            self.final_awards(|award, _| award.pay(&mut scores));
        }
        scores
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        View::from(self).fmt(f)
    }
}
