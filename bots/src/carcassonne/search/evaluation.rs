//! Evaluates and ranks moves by the learned value, without search.

use bastide_carcassonne::{MAX_PLAYERS, Move, Piece, Position};

use super::{
    encoding::{Encoded, Encoder},
    network::{self, Network, Points},
};
use crate::carcassonne::odds::Odds;

/// The big follower and recalling the abbot are tried only in place of so many of the best moves like them.
const VARIED: usize = 3;

/// What a point of lead is worth beside a sure win, so that it plays on when all is decided.
const POINT: f32 = 0.01;

/// How a game is likely to end.
#[derive(Clone, Copy, Default)]
pub(super) struct Evaluation {
    players: usize,
    /// Each seat's points, over their mean.
    pub points: Points,
    /// Its odds of winning.
    pub odds: Points,
}

impl Evaluation {
    pub fn new(points: Points, position: &Position) -> Self {
        let players = position.players() as usize;
        // The logistic scale of what is still to come.
        let doubt = 0.05 + 1.45 * (position.tiles_left() as f32).sqrt();
        let most = points[..players].iter().copied().fold(f32::MIN, f32::max);
        let mut odds = [0.0; MAX_PLAYERS];
        (0..players).for_each(|seat| odds[seat] = ((points[seat] - most) / doubt).exp());
        let all: f32 = odds.iter().sum();
        Self { players, points, odds: odds.map(|it| it / all) }
    }

    /// A seat's points over the mean of its rivals'.
    pub fn lead(&self, seat: usize) -> f32 {
        self.points[seat] * self.players as f32 / (self.players - 1) as f32
    }

    pub fn worth(&self, seat: usize) -> f32 {
        self.odds[seat] + POINT * self.lead(seat)
    }

    pub fn add(&mut self, other: &Self, share: f32) {
        self.players = other.players;
        for seat in 0..MAX_PLAYERS {
            self.points[seat] += share * other.points[seat];
            self.odds[seat] += share * other.odds[seat];
        }
    }
}

/// A move, and what comes of it.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub step: Move,
    pub evaluation: Evaluation,
}

/// The final points over their mean, once the last tile is laid.
pub(super) fn ending(position: &Position) -> Points {
    network::centred(position.projected().map(|it| it as f32), position.players() as usize)
}

pub(super) fn after(position: &Position, step: &Move) -> Position {
    let mut after = position.clone();
    after.play(step).expect("only legal moves are tried");
    after
}

/// Values moves by the network alone.
pub(super) struct Judge<'a> {
    network: Network<'a>,
    encoder: Encoder,
    encoded: Encoded,
    /// The position that is being valued.
    after: Box<Position>,
    /// The positions that it has valued.
    pub nodes: u64,
}

impl<'a> Judge<'a> {
    pub fn new(weights: &'a [f32], position: &Position) -> Self {
        let (network, encoder, after) =
            (Network::new(weights), Encoder::new(), Box::new(position.clone()));
        Self { network, encoder, encoded: Encoded::default(), after, nodes: 0 }
    }

    /// The legal moves that may be the best, the best first.
    pub fn rank_moves(&mut self, position: &Position) -> Vec<Candidate> {
        let (odds, mut steps) = (&mut Odds::after_this_turn(position), position.legal());
        let has_follower = position.supply()[position.turn().index()] > 0;
        let plain = |step: &Move| match step.follower {
            Some(mut follower) if follower.piece == Piece::Big && has_follower => {
                follower.piece = Piece::Follower;
                Some(Move { follower: Some(follower), ..*step })
            }
            _ => step.recall.then_some(Move { recall: false, ..*step }),
        };
        let varied: Vec<_> = steps.extract_if(.., |step| plain(step).is_some()).collect();
        let mut candidates = ranked(self.values(position, odds, steps), position);
        for recall in [false, true] {
            let like = |it: &Candidate| {
                varied
                    .iter()
                    .find(|step| step.recall == recall && plain(step) == Some(it.step))
                    .copied()
            };
            let steps: Vec<_> = candidates.iter().filter_map(like).take(VARIED).collect();
            candidates.extend(self.values(position, odds, steps));
        }
        if varied.is_empty() { candidates } else { ranked(candidates, position) }
    }

    fn values(&mut self, position: &Position, odds: &mut Odds, steps: Vec<Move>) -> Vec<Candidate> {
        steps.into_iter().filter_map(|step| self.value(position, odds, step)).collect()
    }

    /// What comes of `step`, if it is legal.
    pub fn value(&mut self, position: &Position, odds: &mut Odds, step: Move) -> Option<Candidate> {
        (*self.after).clone_from(position);
        self.after.play(&step).ok()?;
        Some(Candidate { step, evaluation: self.evaluate(self.after.turn().index(), odds) })
    }

    /// What would come of not laying the drawn tile.
    pub fn pass(&mut self, position: &Position, odds: &mut Odds) -> Evaluation {
        (*self.after).clone_from(position);
        self.evaluate((position.turn().index() + 1) % position.players() as usize, odds)
    }

    fn evaluate(&mut self, next: usize, odds: &mut Odds) -> Evaluation {
        self.nodes += 1;
        let points = if self.after.tiles_left() == 0 {
            ending(&self.after)
        } else {
            self.encoder.encode(&self.after, next, odds, &mut self.encoded);
            self.network.predict(&self.encoded)
        };
        Evaluation::new(points, &self.after)
    }
}

pub(super) fn ranked(mut candidates: Vec<Candidate>, position: &Position) -> Vec<Candidate> {
    let seat = position.turn().index();
    candidates.sort_by(|a, b| b.evaluation.worth(seat).total_cmp(&a.evaluation.worth(seat)));
    candidates
}
