//! Traders & Builders: goods for whoever completes a city, the builder's extra turn, and the pig.

use std::fmt;

use arrayvec::ArrayVec;
use bastide_protocol::Seat;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Kind, MAX_PLAYERS, Piece, Position, Scoring,
    board::{Laid, Opening, spread},
    scoring::leaders,
    segments::SegmentSet,
    shape::{Shape, bits},
};

/// What a pig adds for each city that its field is paid for.
pub(crate) const PIG_POINTS: u32 = 1;

/// A kind of goods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Goods {
    /// Wine.
    Wine,
    /// Grain.
    Grain,
    /// Cloth.
    Cloth,
}

impl Goods {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Wine, Self::Grain, Self::Cloth];

    /// What the most tokens of one kind pay at the end.
    pub const POINTS: u32 = 10;

    /// How many tokens of it there are, one for each mark on a tile.
    pub const fn tokens(self) -> u8 {
        [9, 6, 5][self as usize]
    }
}

impl fmt::Display for Goods {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["wine", "grain", "cloth"][*self as usize])
    }
}

impl Position {
    /// The tokens of `goods` that each seat has taken.
    #[inline]
    pub fn tokens(&self, goods: Goods) -> &[u8] {
        &self.state.tokens[goods as usize][..self.players() as usize]
    }

    /// Whether this turn is a builder's extra one.
    #[inline]
    pub fn is_extra_turn(&self) -> bool {
        self.state.extra
    }

    /// Of the segments on whose features the mover would vote, which are `own`, those that take the builder:
    /// the cities and roads that the tile leaves unfinished.
    pub(crate) fn builder_spots(&self, opening: &Opening, shape: &Shape, own: u8) -> u8 {
        let candidates = own & (shape.all(Kind::City) | shape.all(Kind::Road));
        if candidates == 0 {
            return 0;
        }
        let mut links = ArrayVec::<_, 12>::new();
        self.board.each_link(opening, shape, |bit, root| links.push((bit, root)));
        let stays_open = |&segment: &u8| {
            let (parts, mut seen) = (spread(&links, 1 << segment), SegmentSet::default());
            let mut open: usize =
                bits(parts).map(|it| shape.segments[usize::from(it)].points.len()).sum();
            let joined = || links.iter().filter(|link| link.0 & parts != 0);
            for &(_, root) in joined().filter(|link| seen.insert(link.1)) {
                open += usize::from(self.board.segments[root].open);
            }
            open > 2 * joined().count()
        };
        bits(candidates).filter(stays_open).fold(0, |all, segment| all | 1 << segment)
    }

    /// Whether the tile just `laid` has added to the feature on which its player's builder stands.
    #[inline]
    pub(crate) fn extends_builder(&self, laid: &Laid) -> bool {
        let segments = &self.board.segments;
        self.standing(Piece::Builder, laid.seat.into()).is_some_and(|builder| {
            (laid.first..segments.len()).any(|id| segments[id].root == segments[builder].root)
        })
    }

    /// Gives the player of the tile just `laid` the goods of the cities that it has completed.
    pub(crate) fn take_goods(&mut self, laid: &Laid) {
        let mut seen = SegmentSet::default();
        for segment in bits(laid.shape().all(Kind::City)) {
            let city = self.board.segments.feature(laid.id(segment));
            if city.open == 0 && seen.insert(city.root) {
                for (tokens, marks) in self.state.tokens.iter_mut().zip(city.goods) {
                    tokens[usize::from(laid.seat)] += marks;
                }
            }
        }
    }

    pub(crate) fn pay_for_goods(&self, scores: &mut [u32; MAX_PLAYERS]) {
        for seat in self.state.tokens.into_iter().flat_map(leaders) {
            scores[seat] += Goods::POINTS;
        }
    }

    /// The final scoring of each kind of goods of which a token was taken.
    pub(crate) fn goods_scoring(&self) -> impl Iterator<Item = Scoring> {
        Goods::ALL.into_iter().zip(self.state.tokens).filter_map(|(goods, tokens)| {
            Some(Scoring {
                goods: Some(goods),
                tokens: tokens[leaders(tokens).next()?].into(),
                seats: leaders(tokens).map(|seat| Seat(seat as u32)).collect(),
                ..Scoring::new(Kind::Goods, Goods::POINTS)
            })
        })
    }
}
