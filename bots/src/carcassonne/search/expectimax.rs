//! Expectimax search with iterative deepening. Every tile that can be drawn counts by its odds, and
//! each seat plays for itself. Two turns are searched in full, and so is the endgame. Further turns
//! are sampled.

use std::time::Instant;

use bastide_carcassonne::{Draw, MAX_PLAYERS, Move, Position, Tile};
use bastide_protocol::Seed;

use super::{
    evaluation::{Candidate, Evaluation, after, deck, ending, ranked},
    reply_cache::ReplyCache,
    value::Value,
};

/// The most moves that are looked into at two turns ahead, at three, and beyond.
const WIDTHS: [usize; 3] = [16, 4, 3];
/// Nor is one that seems so many points worse than the best, at two turns ahead and beyond.
const HOPELESS: [f32; 2] = [4.0, 1.5];
/// With so few tiles left, so many replies are looked into. Before that it is the likeliest alone.
const ENDGAME: (u32, usize) = (4, 3);
/// So many moves are played on, for so many turns or until its own comes, in so many rounds at most.
const RACERS: usize = 6;
const ROLLED: usize = 4;
const ROUNDS: u16 = 256;
/// One that is so many points behind, over the root of the rounds, is dropped.
const BEHIND: f32 = 2.0;

pub(super) struct Expectimax<'a> {
    value: &'a Value,
    reply_cache: ReplyCache,
    /// The positions that it has valued.
    pub nodes: u64,
    most_nodes: u64,
    deadline: Option<Instant>,
}

impl<'a> Expectimax<'a> {
    pub fn new(value: &'a Value, most_nodes: u64, deadline: Option<Instant>) -> Self {
        Self { value, reply_cache: ReplyCache::default(), nodes: 0, most_nodes, deadline }
    }

    /// The best moves, the best first, and how many turns ahead that looks. The first turn is always
    /// looked at in full.
    pub fn deepen(&mut self, position: &Position) -> (Vec<Candidate>, u32) {
        let (began, seat) = (Instant::now(), position.turn().index());
        let (mut candidates, mut turns) = (self.rank_moves(position), 1);
        let kinds = Tile::ALL.iter().filter(|&&tile| position.left(tile) > 0).count() as u32;
        let mut last = (1, 0, began);
        while turns <= position.tiles_left() {
            let depth = turns as usize - 1;
            let least = candidates[0].evaluation.lead(seat) - HOPELESS[depth.min(1)];
            let hopeful = candidates.iter().take(WIDTHS[depth.min(2)]);
            let hopeful: Vec<_> = hopeful.filter(|it| it.evaluation.lead(seat) > least).collect();
            if turns == 2 && position.tiles_left() > MAX_PLAYERS as u32 {
                return self.race(position, candidates);
            }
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
            (candidates, turns) = (ranked(deeper, position), turns + 1);
        }
        (candidates, turns)
    }

    /// Plays the likeliest of `candidates` on with the same draws, round after round, and drops those that
    /// fall behind.
    fn race(
        &mut self,
        position: &Position,
        mut candidates: Vec<Candidate>,
    ) -> (Vec<Candidate>, u32) {
        let (seat, mut turns) = (position.turn().index(), 2);
        let (mut deck, mut dice) = (deck(position), Seed::from_number(0).dice(0));
        candidates.truncate(RACERS);
        let rolled = ROLLED.max(position.players() as usize);
        for round in 1..=ROUNDS {
            let least = candidates[0].evaluation.lead(seat) - BEHIND / f32::from(round).sqrt();
            let best = candidates[0].step;
            candidates.retain(|it| it.step == best || it.evaluation.lead(seat) > least);
            if candidates.len() < 2 {
                break;
            }
            dice.shuffle(&mut deck);
            let further = candidates.iter().map_while(|&Candidate { step, evaluation: before }| {
                let mut evaluation = Evaluation::default();
                evaluation.add(
                    &self.roll(&after(position, &step), &deck, rolled)?,
                    1.0 / f32::from(round),
                );
                evaluation.add(&before, 1.0 - 1.0 / f32::from(round));
                Some(Candidate { step, evaluation })
            });
            let further: Vec<_> = further.collect();
            if further.len() < 2 {
                break;
            }
            (candidates, turns) = (ranked(further, position), 1 + rolled as u32);
        }
        (candidates, turns)
    }

    /// The mean evaluation after the second and later of the next turns, drawn from each place in `deck`
    /// on. So at each turn every tile comes up as often as its odds say.
    fn roll(&mut self, start: &Position, deck: &[Tile], rolled: usize) -> Option<Evaluation> {
        let mut mean = Evaluation::default();
        let share = 1.0 / ((rolled - 1) * deck.len()) as f32;
        for first in 0..deck.len() {
            let mut position = start.clone();
            let mut tiles = deck.iter().cycle().skip(first).take(deck.len());
            for turn in 0..rolled {
                let evaluation = match tiles.find(|&&tile| position.draw(tile) == Ok(Draw::Held)) {
                    Some(_) => {
                        self.may_go_on()?;
                        let best = *self.rank_moves(&position).first()?;
                        position.play(&best.step).ok()?;
                        best.evaluation
                    }
                    None => Evaluation::new(ending(&position), &position),
                };
                mean.add(&evaluation, if turn == 0 { 0.0 } else { share });
            }
        }
        Some(mean)
    }

    fn may_go_on(&self) -> Option<()> {
        let is_late = self.deadline.is_some_and(|it| Instant::now() >= it);
        (self.nodes < self.most_nodes && !is_late).then_some(())
    }

    fn rank_moves(&mut self, position: &Position) -> Vec<Candidate> {
        let candidates = self.reply_cache.rank_moves(&self.value.0, position);
        self.nodes += candidates.len() as u64;
        candidates
    }

    /// What comes of a move in so many more turns. `None` once the budget is spent.
    pub fn follow(&mut self, position: &Position, step: Move, turns: u32) -> Option<Candidate> {
        Some(Candidate { step, evaluation: self.draw(&after(position, &step), turns)? })
    }

    /// A tile that fits nowhere changes nothing on the board, so the tile that is played is one of
    /// those that fit, by their odds among themselves. Trying each order of discards would never end.
    fn draw(&mut self, position: &Position, turns: u32) -> Option<Evaluation> {
        let held = |&tile: &Tile| {
            let mut drawn = position.clone();
            (drawn.draw(tile) == Ok(Draw::Held)).then(|| (position.left(tile) as f32, drawn))
        };
        let fitting: Vec<_> =
            Tile::ALL.iter().filter(|&&tile| position.left(tile) > 0).filter_map(held).collect();
        if fitting.is_empty() {
            return Some(Evaluation::new(ending(position), position));
        }
        let (mut mean, all) = (Evaluation::default(), fitting.iter().map(|it| it.0).sum::<f32>());
        for (copies, drawn) in &fitting {
            mean.add(&self.reply(drawn, turns)?, copies / all);
        }
        Some(mean)
    }

    fn reply(&mut self, position: &Position, turns: u32) -> Option<Evaluation> {
        self.may_go_on()?;
        let mut candidates = self.rank_moves(position);
        if turns > 1 {
            candidates.truncate(if position.tiles_left() <= ENDGAME.0 { ENDGAME.1 } else { 1 });
            let deeper = candidates.iter().map(|it| self.follow(position, it.step, turns - 1));
            candidates = ranked(deeper.collect::<Option<_>>()?, position);
        }
        Some(candidates.first()?.evaluation)
    }
}
