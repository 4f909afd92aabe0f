//! The tiles that seats hold in secret, under the options `hand` and `next_tile`.
//!
//! How many a seat holds follows from the moves, so everyone knows it. Which they are is known only to a
//! position that has [received](Position::receive) them.

use bastide_protocol::Seat;

use crate::{Hand, Illegal, MAX_PLAYERS, Position, Tile};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Hands {
    held: [u8; MAX_PLAYERS],
    /// Each seat's tiles as far as they are known, the oldest first.
    known: [[Option<Tile>; 3]; MAX_PLAYERS],
}

impl Position {
    /// How many secret tiles `seat` holds.
    #[inline]
    pub fn held(&self, seat: Seat) -> u32 {
        self.state.hands.held.get(seat.index()).map_or(0, |&held| held.into())
    }

    /// Those of them that this position knows, the oldest first. A seat's view has its own alone.
    #[inline]
    pub fn secret_tiles(&self, seat: Seat) -> impl Iterator<Item = Tile> + use<> {
        self.state.hands.known.get(seat.index()).copied().unwrap_or_default().into_iter().flatten()
    }

    /// Whether the seat to move names one of its secret tiles in its move, and draws none first.
    #[inline]
    pub fn chooses_tile(&self) -> bool {
        self.options().hand == Hand::Three && self.hand().is_none() && self.held(self.turn()) > 0
    }

    /// The copies of `tile` that are neither shown nor known to be in a hand.
    pub fn unseen(&self, tile: Tile) -> u32 {
        self.left(tile) - self.known().filter(|&known| known == tile).count() as u32
    }

    pub(crate) fn known(&self) -> impl Iterator<Item = Tile> {
        self.state.hands.known.as_flattened().iter().flatten().copied()
    }

    /// The position as `viewer` knows it, or a spectator if that is `None`.
    pub fn seen_by(&self, viewer: Option<Seat>) -> Self {
        let mut seen = self.clone();
        for (seat, known) in (0..).map(Seat).zip(&mut seen.state.hands.known) {
            if Some(seat) != viewer {
                *known = Default::default();
            }
        }
        seen
    }

    /// The same table in a game without secret tiles: those in hands go back among the tiles to be drawn.
    /// A search that does not know the hands can go on from there.
    pub fn without_hands(&self) -> Self {
        let mut open = self.clone();
        open.state.options = self.options().with_hand(Hand::One).with_next_tile(false);
        open.state.hands = Hands::default();
        open
    }

    /// The first seat that holds a tile which this position does not know.
    pub(crate) fn seat_to_deal(&self) -> Option<Seat> {
        (0..self.players()).map(Seat).find(|&seat| self.unknown(seat) > 0)
    }

    fn unknown(&self, seat: Seat) -> usize {
        self.held(seat) as usize - self.secret_tiles(seat).count()
    }

    /// Learns the oldest of the tiles of `seat` that it does not know.
    pub fn receive(&mut self, seat: Seat, tile: Tile) -> Result<(), Illegal> {
        if self.unknown(seat) == 0 {
            return Err(Illegal::NothingToDeal);
        } else if self.unseen(tile) == 0 {
            return Err(Illegal::NoneLeft(tile));
        }
        let place = self.secret_tiles(seat).count();
        self.state.hands.known[seat.index()][place] = Some(tile);
        Ok(())
    }

    /// Refuses a tile that the seat to move, which holds some, cannot have.
    pub(crate) fn check_held(&self, tile: Tile) -> Result<(), Illegal> {
        let seat = self.turn();
        let may_be_unknown = self.unknown(seat) > 0 && self.unseen(tile) > 0;
        let is_held = may_be_unknown || self.secret_tiles(seat).any(|it| it == tile);
        if is_held { Ok(()) } else { Err(Illegal::NotInHand(tile)) }
    }

    /// Takes `tile` out of the secret hand of the seat to move.
    pub(crate) fn give_up(&mut self, tile: Tile) {
        let seat = self.turn().index();
        let Hands { held, known } = &mut self.state.hands;
        held[seat] -= 1;
        if let Some(place) = known[seat].iter().position(|&it| it == Some(tile)) {
            known[seat][place] = None;
            known[seat][place..].rotate_left(1);
        }
    }

    /// Fills the hands as far as the deck goes. The river's tiles are drawn openly, so none is filled before
    /// its end.
    #[inline]
    pub(crate) fn refill(&mut self) {
        let size = self.options().secret_tiles();
        if size > 0 && !self.is_laying_river() {
            let (players, left) = (self.players() as usize, self.tiles_left() as u8);
            let mut deck = left - self.state.hands.held.iter().sum::<u8>();
            for held in &mut self.state.hands.held[..players] {
                let taken = (size - *held).min(deck);
                (*held, deck) = (*held + taken, deck - taken);
            }
        }
    }

    /// Whether `seat` has played its last tile, while others still hold some.
    #[inline]
    pub(crate) fn is_out_of_tiles(&self, seat: Seat) -> bool {
        self.state.hands.held != [0; MAX_PLAYERS] && self.held(seat) == 0
    }
}
