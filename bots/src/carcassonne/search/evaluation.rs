//! Evaluates and ranks moves by the learned value, without search.

use bastide_carcassonne::{MAX_PLAYERS, Move, Position, Tile};

use super::{
    encoding::{Encoded, Encoder},
    value::{self, Points},
};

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
    value::centred(position.projected().map(|it| it as f32), position.players() as usize)
}

pub(super) fn after(position: &Position, step: &Move) -> Position {
    let mut after = position.clone();
    after.play(step).expect("only legal moves are tried");
    after
}

/// Every legal move as the value alone sees it, the best first.
pub(super) fn rank_moves(weights: &[f32], position: &Position) -> Vec<Candidate> {
    ranked(valued(weights, position, position.legal().into_iter()), position)
}

pub(super) fn valued(
    weights: &[f32],
    position: &Position,
    steps: impl Iterator<Item = Move>,
) -> Vec<Candidate> {
    let (mut encoder, mut encoded) = (Encoder::new(position), Encoded::default());
    let candidate = |step| {
        let after = after(position, &step);
        let points = if after.tiles_left() == 0 {
            ending(&after)
        } else {
            encoder.encode(&after, &mut encoded);
            value::predict(weights, &encoded)
        };
        Candidate { step, evaluation: Evaluation::new(points, &after) }
    };
    steps.map(candidate).collect()
}

pub(super) fn ranked(mut candidates: Vec<Candidate>, position: &Position) -> Vec<Candidate> {
    let seat = position.turn().index();
    candidates.sort_by(|a, b| b.evaluation.worth(seat).total_cmp(&a.evaluation.worth(seat)));
    candidates
}

/// The tiles that are left, in the order of their letters.
pub(super) fn deck(position: &Position) -> Vec<Tile> {
    Tile::ALL.iter().flat_map(|&tile| vec![tile; position.left(tile) as usize]).collect()
}
