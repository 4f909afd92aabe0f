//! Moves as the value alone sees them.

use bastide_carcassonne::{MAX_PLAYERS, Move, Position, Tile};

use super::{
    survey::{Survey, Surveyor},
    value::{self, Points},
};

/// What a point of lead is worth beside a sure win, so that it plays on when all is decided.
const POINT: f32 = 0.01;

/// How a game is likely to end.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    players: usize,
    /// Each seat's points, over their mean.
    pub points: Points,
    /// Its odds of winning.
    pub odds: Points,
}

impl Outlook {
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
pub(super) struct Line {
    pub step: Move,
    pub outlook: Outlook,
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
pub(super) fn glance(weights: &[f32], position: &Position) -> Vec<Line> {
    ranked(valued(weights, position, position.legal().into_iter()), position)
}

pub(super) fn valued(
    weights: &[f32],
    position: &Position,
    steps: impl Iterator<Item = Move>,
) -> Vec<Line> {
    let (mut surveyor, mut survey) = (Surveyor::new(position), Survey::default());
    let line = |step| {
        let after = after(position, &step);
        let points = if after.tiles_left() == 0 {
            ending(&after)
        } else {
            surveyor.survey(&after, &mut survey);
            value::judge(weights, &survey)
        };
        Line { step, outlook: Outlook::new(points, &after) }
    };
    steps.map(line).collect()
}

pub(super) fn ranked(mut lines: Vec<Line>, position: &Position) -> Vec<Line> {
    let seat = position.turn().index();
    lines.sort_by(|a, b| b.outlook.worth(seat).total_cmp(&a.outlook.worth(seat)));
    lines
}

/// The tiles that are left, in the order of their letters.
pub(super) fn deck(position: &Position) -> Vec<Tile> {
    Tile::ALL.iter().flat_map(|&tile| vec![tile; position.left(tile) as usize]).collect()
}
