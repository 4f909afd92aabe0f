//! Expectimax search with iterative deepening. Every tile that can be drawn counts by its odds, and
//! each seat plays for itself. Two turns are searched in full, and so is the endgame. Further turns
//! are left to [rollouts](super::rollouts).

use std::time::Instant;

use bastide_carcassonne::{Hand, Move, Position, Tile};

use super::{
    evaluation::{Candidate, Evaluation, Judge, after, ending, ranked},
    replies::Replies,
    value::Value,
};

/// The most moves that are looked into at two turns ahead, at three, and beyond.
const WIDTHS: [usize; 3] = [14, 5, 3];
/// Nor is one that seems so many points worse than the best, at two turns ahead and beyond.
const HOPELESS: [f32; 2] = [3.5, 1.8];
/// With so few tiles left, so many replies are looked into. Before that it is the likeliest alone.
const ENDGAME: (u32, usize) = (4, 3);
/// A reply is valued if it is within so many standard deviations of being the best.
pub(super) const CAREFUL: f32 = 2.5;

pub(super) struct Expectimax<'a> {
    pub judge: Judge<'a>,
    replies: Replies,
    most_nodes: u64,
    deadline: Option<Instant>,
}

impl<'a> Expectimax<'a> {
    pub fn new(
        value: &'a Value,
        position: &Position,
        most_nodes: u64,
        deadline: Option<Instant>,
    ) -> Self {
        Self {
            judge: Judge::new(&value.0, position),
            replies: Replies::new(),
            most_nodes,
            deadline,
        }
    }

    /// The best moves, the best first, and how many turns ahead that looks. The first turn is always
    /// looked at in full.
    pub fn deepen(&mut self, position: &Position) -> (Vec<Candidate>, u32) {
        let (seat, mut candidates, mut turns) =
            (position.turn().index(), self.judge.rank_moves(position), 1);
        while turns <= position.tiles_left() && candidates.len() > 1 {
            let depth = turns as usize - 1;
            let least = candidates[0].evaluation.lead(seat) - HOPELESS[depth.min(1)];
            let hopeful = candidates.iter().take(WIDTHS[depth.min(2)]);
            let hopeful: Vec<_> =
                hopeful.filter(|it| it.evaluation.lead(seat) > least).copied().collect();
            if hopeful.len() < 2 {
                break;
            }
            // Only rollouts know of hands.
            if position.options().hand != Hand::One
                || turns == 2 && position.tiles_left() > ENDGAME.0
            {
                return self.race(position, hopeful, turns);
            }
            let deeper = hopeful.into_iter().map_while(|it| self.follow(position, it.step, turns));
            let deeper: Vec<_> = deeper.collect();
            if deeper.len() < 2 {
                break;
            }
            (candidates, turns) = (ranked(deeper, position), turns + 1);
        }
        (candidates, turns)
    }

    /// The likeliest moves with the drawn tile, the best first. `None` once the budget is spent.
    pub fn replies(&mut self, position: &Position, deviations: f32) -> Option<Vec<Candidate>> {
        let is_late = self.deadline.is_some_and(|it| Instant::now() >= it);
        let may_go_on = self.judge.nodes < self.most_nodes && !is_late;
        may_go_on.then(|| self.replies.rank_moves(&mut self.judge, position, deviations))
    }

    /// What comes of a move in so many more turns, if nobody held a tile. `None` once the budget is spent.
    pub fn follow(&mut self, position: &Position, step: Move, turns: u32) -> Option<Candidate> {
        Some(Candidate {
            step,
            evaluation: self.draw(after(position, &step).without_hands(), turns)?,
        })
    }

    /// A tile that fits nowhere changes nothing on the board, so the tile that is played is one of
    /// those that fit, by their odds among themselves. Trying each order of discards would never end.
    fn draw(&mut self, mut position: Position, turns: u32) -> Option<Evaluation> {
        let fitting = loop {
            let mut tiles: Vec<Tile> =
                position.kinds_left().filter(|&it| position.check_draw(it).is_ok()).collect();
            let Some(&first) = tiles.first() else {
                return Some(Evaluation::new(ending(&position), &position));
            };
            tiles.retain(|&tile| position.fits(tile));
            if !tiles.is_empty() {
                break tiles;
            }
            position.draw(first).ok()?;
        };
        let all: u32 = fitting.iter().map(|&tile| position.left(tile)).sum();
        let (mut mean, mut drawn) = (Evaluation::default(), position.clone());
        for tile in fitting {
            drawn.clone_from(&position);
            drawn.draw(tile).ok()?;
            mean.add(&self.reply(&drawn, turns)?, position.left(tile) as f32 / all as f32);
        }
        Some(mean)
    }

    fn reply(&mut self, position: &Position, turns: u32) -> Option<Evaluation> {
        let mut candidates = self.replies(position, CAREFUL)?;
        if turns > 1 {
            candidates.truncate(ENDGAME.1);
            let deeper = candidates.iter().map(|it| self.follow(position, it.step, turns - 1));
            candidates = ranked(deeper.collect::<Option<_>>()?, position);
        }
        Some(candidates.first()?.evaluation)
    }
}
