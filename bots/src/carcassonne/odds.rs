//! The chances of drawing a tile, from the size of the deck and the order of play.

use bastide_carcassonne::{MAX_PLAYERS, MAX_TILES, Position};

/// The odds that hold once the tile of this turn is placed, wherever that is.
pub(super) struct Odds {
    /// The tiles that are left.
    pub deck: u32,
    /// The seat that draws next.
    pub next: usize,
    players: usize,
    /// The turns that every seat has left, and by seat whether it has one more.
    rounds: u32,
    one_more: [bool; MAX_PLAYERS],
    /// For those two numbers of turns, by the number of tiles that would do.
    ever: [[f64; MAX_TILES + 1]; 2],
}

impl Odds {
    pub fn after_this_turn(position: &Position) -> Self {
        let deck = position.tiles_left() - u32::from(position.chooses_tile());
        let (players, rounds) = (position.players() as usize, deck / position.players());
        let ever = [rounds, rounds + 1].map(|draws| at_least_one(deck, draws));
        let mut odds = Self { deck, next: 0, players, rounds, one_more: [false; _], ever };
        odds.pass_to((position.turn().index() + 1) % players);
        odds
    }

    /// Lets `next` draw first, as after a builder's turn.
    #[inline]
    pub fn pass_to(&mut self, next: usize) {
        let odd = self.deck as usize - self.players * self.rounds as usize;
        let place = |seat| if seat < next { seat + self.players - next } else { seat - next };
        (self.next, self.one_more) = (next, std::array::from_fn(|seat| place(seat) < odd));
    }

    /// The turns that `seat` has left.
    #[inline]
    pub fn turns(&self, seat: usize) -> f64 {
        (self.rounds + u32::from(self.one_more[seat])).into()
    }

    /// The chance that `seat` draws at least one of `wanted` tiles before the end.
    #[inline]
    pub fn ever(&self, seat: usize, wanted: u32) -> f64 {
        // Before the move, a gap also counts the tile in hand.
        self.ever[usize::from(self.one_more[seat])][wanted.min(self.deck) as usize]
    }

    /// The chance that the very next tile is one of `wanted`.
    #[inline]
    pub fn at_once(&self, wanted: u32) -> f64 {
        f64::from(wanted.min(self.deck)) / f64::from(self.deck.max(1))
    }

    /// The draws that it takes on average to meet one of `wanted` tiles.
    #[inline]
    pub fn wait(&self, wanted: u32) -> f64 {
        f64::from(self.deck + 1) / f64::from(wanted + 1)
    }
}

/// For each number of wanted tiles up to `deck`, the chance that `draws` tiles include one.
fn at_least_one(deck: u32, draws: u32) -> [f64; MAX_TILES + 1] {
    let (mut chances, mut none) = ([0.0; _], 1.0);
    for wanted in 0..deck {
        none *= f64::from(deck.saturating_sub(draws + wanted)) / f64::from(deck - wanted);
        chances[wanted as usize + 1] = 1.0 - none;
    }
    chances
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_are_hypergeometric() {
        // Of the ten pairs among five tiles, 4 hold a given tile, 7 one of two, 9 one of three.
        let tenths = at_least_one(5, 2).map(|p| (p * 10.0).round() as u32);
        assert_eq!(tenths[..6], [0, 4, 7, 9, 10, 10]);
    }
}
