//! The chances of drawing a tile, from the size of the deck and the order of play.

use bastide_carcassonne::{MAX_PLAYERS, Position};

/// The odds that hold once the tile in hand is placed, wherever that is.
pub(super) struct Odds {
    /// The tiles in the deck.
    pub deck: u32,
    /// The seat that draws next.
    pub next: usize,
    draws: [u32; MAX_PLAYERS],
    /// By seat, then by the number of tiles that would do.
    ever: Vec<Vec<f64>>,
}

impl Odds {
    pub fn after_this_turn(position: &Position) -> Self {
        let (deck, players) = (position.tiles_left(), position.players() as usize);
        let next = (position.turn().index() + 1) % players;
        let mut draws = [0; MAX_PLAYERS];
        (0..deck as usize).for_each(|turn| draws[(next + turn) % players] += 1);
        let ever = draws[..players].iter().map(|&draws| at_least_one(deck, draws)).collect();
        Self { deck, next, draws, ever }
    }

    /// The turns that `seat` has left.
    pub fn turns(&self, seat: usize) -> f64 {
        self.draws[seat].into()
    }

    /// The chance that `seat` draws at least one of `wanted` tiles before the end.
    pub fn ever(&self, seat: usize, wanted: u32) -> f64 {
        // Before the move, a gap also counts the tile in hand.
        self.ever[seat][wanted.min(self.deck) as usize]
    }

    /// The chance that the very next tile is one of `wanted`.
    pub fn at_once(&self, wanted: u32) -> f64 {
        f64::from(wanted.min(self.deck)) / f64::from(self.deck.max(1))
    }

    /// The draws that it takes on average to meet one of `wanted` tiles.
    pub fn wait(&self, wanted: u32) -> f64 {
        f64::from(self.deck + 1) / f64::from(wanted + 1)
    }
}

/// For each number of wanted tiles up to `deck`, the chance that `draws` tiles include one.
fn at_least_one(deck: u32, draws: u32) -> Vec<f64> {
    let mut none = 1.0;
    let one_more = |wanted| {
        none *= f64::from((deck - draws).saturating_sub(wanted)) / f64::from(deck - wanted);
        1.0 - none
    };
    std::iter::once(0.0).chain((0..deck).map(one_more)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_are_hypergeometric() {
        // Of the ten pairs among five tiles, 4 hold a given tile, 7 one of two, 9 one of three.
        let tenths: Vec<_> = at_least_one(5, 2).iter().map(|p| (p * 10.0).round() as u32).collect();
        assert_eq!(tenths, [0, 4, 7, 9, 10, 10]);
    }
}
