//! Looking ahead. Every tile that can be drawn counts by its odds, and each seat plays for itself.

use std::time::Instant;

use bastide_carcassonne::{Draw, MAX_PLAYERS, Move, Position, Tile};

use super::{
    survey::{Survey, Surveyor},
    value::{self, Points, Value},
};

/// The most moves that are looked into at two turns ahead, at three, and beyond.
const WIDTHS: [usize; 3] = [16, 4, 3];
/// Nor is one that seems so many points worse than the best, at two turns ahead and beyond.
const HOPELESS: [f32; 2] = [4.0, 1.5];
/// With so few tiles left, so many replies are looked into. Before that it is the likeliest alone.
const ENDGAME: (u32, usize) = (4, 3);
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
    fn new(points: Points, position: &Position) -> Self {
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

    fn worth(&self, seat: usize) -> f32 {
        self.odds[seat] + POINT * self.lead(seat)
    }

    fn add(&mut self, other: &Self, share: f32) {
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
    ranked(position.legal().into_iter().map(line).collect(), position)
}

pub(super) fn ranked(mut lines: Vec<Line>, position: &Position) -> Vec<Line> {
    let seat = position.turn().index();
    lines.sort_by(|a, b| b.outlook.worth(seat).total_cmp(&a.outlook.worth(seat)));
    lines
}

pub(super) struct Expectimax<'a> {
    value: &'a Value,
    nodes: u64,
    most_nodes: u64,
    deadline: Option<Instant>,
}

impl<'a> Expectimax<'a> {
    pub fn new(value: &'a Value, most_nodes: u64, deadline: Option<Instant>) -> Self {
        Self { value, nodes: 0, most_nodes, deadline }
    }

    /// The best moves, the best first, and how many turns ahead that looks. The first turn is always
    /// looked at in full.
    pub fn deepen(&mut self, position: &Position) -> (Vec<Line>, u32) {
        let (began, seat) = (Instant::now(), position.turn().index());
        let (mut lines, mut turns) = (self.glance(position), 1);
        let kinds = Tile::ALL.iter().filter(|&&tile| position.left(tile) > 0).count() as u32;
        let mut last = (1, 0, began);
        while turns <= position.tiles_left() {
            let depth = turns as usize - 1;
            let least = lines[0].outlook.lead(seat) - HOPELESS[depth.min(1)];
            let hopeful = lines.iter().take(WIDTHS[depth.min(2)]);
            let hopeful: Vec<_> = hopeful.filter(|it| it.outlook.lead(seat) > least).collect();
            // Each further turn costs once more for every kind of tile, and it takes two to compare.
            let (count, nodes, now) = (last.0 as u32, self.nodes - last.1, Instant::now());
            let is_in_reach = self.nodes + nodes * u64::from(2 * kinds / count) <= self.most_nodes
                && self.deadline.is_none_or(|it| now + (now - last.2) * 2 * kinds / count < it);
            if hopeful.len() < 2 || !is_in_reach {
                break;
            }
            last = (hopeful.len(), self.nodes, now);
            let deeper = hopeful.into_iter().map_while(|it| self.follow(position, it.step, turns));
            let deeper: Vec<_> = deeper.collect();
            if deeper.len() < 2 {
                break;
            }
            (lines, turns) = (ranked(deeper, position), turns + 1);
        }
        (lines, turns)
    }

    fn glance(&mut self, position: &Position) -> Vec<Line> {
        let lines = glance(&self.value.0, position);
        self.nodes += lines.len() as u64;
        lines
    }

    /// What comes of a move in so many more turns. `None` once the budget is spent.
    pub fn follow(&mut self, position: &Position, step: Move, turns: u32) -> Option<Line> {
        Some(Line { step, outlook: self.draw(&after(position, &step), turns)? })
    }

    fn draw(&mut self, position: &Position, turns: u32) -> Option<Outlook> {
        if position.tiles_left() == 0 {
            return Some(Outlook::new(ending(position), position));
        }
        let mut mean = Outlook::default();
        for &tile in Tile::ALL.iter().filter(|&&tile| position.left(tile) > 0) {
            let mut drawn = position.clone();
            let outlook = match drawn.draw(tile).ok()? {
                Draw::Held => self.reply(&drawn, turns)?,
                Draw::Discarded => self.draw(&drawn, turns)?,
            };
            mean.add(&outlook, position.left(tile) as f32 / position.tiles_left() as f32);
        }
        Some(mean)
    }

    fn reply(&mut self, position: &Position, turns: u32) -> Option<Outlook> {
        if self.nodes >= self.most_nodes || self.deadline.is_some_and(|it| Instant::now() >= it) {
            return None;
        }
        let mut lines = self.glance(position);
        if turns > 1 {
            lines.truncate(if position.tiles_left() <= ENDGAME.0 { ENDGAME.1 } else { 1 });
            let deeper = lines.iter().map(|it| self.follow(position, it.step, turns - 1));
            lines = ranked(deeper.collect::<Option<_>>()?, position);
        }
        Some(lines.first()?.outlook)
    }
}
