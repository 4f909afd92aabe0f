//! Estimates who will end with the most tokens of each kind of goods.

use bastide_carcassonne::{Expansion, Goods, MAX_PLAYERS, Position};

/// The share of the tokens that get taken in a long game, and the tiles that it takes for most of that.
const TAKEN: f32 = 0.75;
const TILES: f32 = 25.0;
/// The lead in tokens that counts for little: at the end, and for the root of each token still to be taken.
const DOUBT: [f32; 2] = [0.2, 0.6];

/// All zero in a game without goods.
#[derive(Default)]
pub(super) struct Trade {
    /// The points that each seat can expect for goods.
    pub points: [f32; MAX_PLAYERS],
    /// By seat and kind of goods, what one more token would add to that.
    stakes: [[f32; 3]; MAX_PLAYERS],
}

impl Trade {
    #[inline]
    pub fn of(position: &Position) -> Self {
        let mut trade = Self::default();
        if position.options().expansions.has(Expansion::Traders) {
            let tiles = position.tiles_left() as f32;
            Goods::ALL.into_iter().for_each(|it| trade.add(it, position.tokens(it), tiles));
        }
        trade
    }

    fn add(&mut self, goods: Goods, tokens: &[u8], tiles: f32) {
        let left = f32::from(goods.tokens() - tokens.iter().sum::<u8>());
        let coming = left * TAKEN * tiles / (tiles + TILES);
        let factor = (1.0 / (DOUBT[0] + DOUBT[1] * coming.sqrt())).exp();
        let weight = |held: u8| (0..held).fold(1.0, |weight, _| weight * factor);
        let all: f32 = tokens.iter().copied().map(weight).sum();
        for (seat, own) in tokens.iter().copied().map(weight).enumerate() {
            let (now, with_one_more) = (own / all, own * factor / (all - own + own * factor));
            self.points[seat] += Goods::POINTS as f32 * now;
            self.stakes[seat][goods as usize] = Goods::POINTS as f32 * (with_one_more - now);
        }
    }

    /// What `seat` would gain by completing a city with these `marks`.
    #[inline]
    pub fn stake(&self, seat: usize, marks: [u8; 3]) -> f32 {
        self.stakes[seat].iter().zip(marks).map(|(stake, marks)| stake * f32::from(marks)).sum()
    }
}
