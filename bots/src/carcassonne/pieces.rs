//! What the utility bot expects of the pieces: in hand, and as builders on the board.

use bastide_carcassonne::{Feature, Piece, Position};
use bastide_protocol::Seat;

use super::{estimate::End, odds::Odds};

/// The points that one more turn is worth.
pub(super) const TURN: f64 = 4.0;
/// The points a turn that a full hand of followers earns over an empty one.
const FOLLOWER_RATE: f64 = 3.0;
/// The number of followers in hand beyond which more begin to matter little.
const ENOUGH_FOLLOWERS: f64 = 2.5;
/// What a big follower, an abbot and a pig are worth for a later use, while most of the deck is left.
const KEPT: [(Piece, f64); 3] = [(Piece::Big, 2.0), (Piece::Abbot, 4.0), (Piece::Pig, 3.0)];
/// The extra turns that a builder earns for each turn of its owner: from the hand, and at most.
const BUILDER_RATE: [f64; 2] = [0.12, 0.3];

/// How many of each kind of piece a seat has in hand or can expect back.
#[derive(Clone, Copy, Default)]
pub(super) struct Stock(pub [f64; Piece::ALL.len()]);

impl Stock {
    /// The worth of all but the builder. Each further follower adds less, and none adds anything once the
    /// `turns` run out.
    pub fn worth(mut self, position: &Position, seat: usize, turns: f64) -> f64 {
        for piece in Piece::ALL {
            self.0[piece as usize] += f64::from(position.stock(piece)[seat]);
        }
        let followers = self.0[Piece::Follower as usize] + self.0[Piece::Big as usize];
        let enough = (turns / 2.0).clamp(0.5, ENOUGH_FOLLOWERS);
        let kept: f64 = KEPT.iter().map(|&(piece, worth)| worth * self.0[piece as usize]).sum();
        FOLLOWER_RATE
            * (turns * (turns + 8.0) / (turns + 2.0))
            * (1.0 - (-followers / enough).exp())
            + kept * turns / (turns + 8.0)
    }
}

/// The points of the extra turns that the builder of `seat` can still earn.
pub(super) fn builder_worth(position: &Position, seat: usize, ends: &[End], odds: &Odds) -> f64 {
    let ([idle, busiest], turns) = (BUILDER_RATE, odds.turns(seat));
    let working = |feature: Feature<'_>| {
        let own = ends.iter().filter(|end| end.feature.id() == feature.id());
        let missed: f64 = own.map(|end| 1.0 - odds.at_once(end.gap.fillers())).product();
        // It stays for about so many turns, and longer where few tiles fit.
        let stay = (2.0 / (1.0 - missed).max(0.01)).min(turns);
        (1.0 - missed).min(busiest) * stay + idle * (turns - stay)
    };
    let in_hand = idle * turns * f64::from(position.stock(Piece::Builder)[seat]);
    TURN * position.feature_of(Piece::Builder, Seat(seat as u32)).map_or(in_hand, working)
}
