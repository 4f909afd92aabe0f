//! Plays the likeliest moves on with the same draws, round after round, and drops those that fall behind.
//!
//! Each further turn of a rollout corrects the value a little, and adds chance. So a turn's mean correction is
//! believed only as far as there are rollouts for it, and rollouts go further as there are more of them. What
//! the value has wrong it goes on having wrong, so the corrections also stand for some turns beyond the last.
//! The constants come from a regression of long rollouts on short ones.

use std::collections::{HashMap, hash_map::Entry};

use bastide_carcassonne::{Hand, MAX_PLAYERS, Position, Tile};
use bastide_protocol::{Dice, Seat, Seed};

use super::{
    evaluation::{Candidate, Evaluation, after, ending},
    expectimax::{CAREFUL, Expectimax},
};

/// The most moves that are played on, and the most rounds.
const RACERS: usize = 8;
const ROUNDS: u32 = 4096;
/// The fewest rollouts in a round.
const ROLLOUTS: usize = 24;
/// The fewest turns of a rollout, and the most beyond its end that it stands for.
const TURNS: usize = 8;
const BEYOND: usize = 4;
/// The corrections of so many turns after the move do not last.
const PASSING: usize = 2;
/// A move is dropped if it is so many points behind, over the root of its rollouts. The runner-up may be further
/// behind, because without it the time would go unused.
const BEHIND: f32 = 5.0;
const RUNNER_UP_BEHIND: f32 = 12.0;
/// In place of [`CAREFUL`], after the first turn. Poorer moves add chance but no bias, and more rollouts outweigh that.
const HASTY: f32 = 1.0;

/// The weight of the mean correction by the turn of this number. Each that lasts stands for so many turns `beyond`.
fn weight(turn: usize, rollouts: f32, beyond: f32) -> f32 {
    let belief = |chance: f32| rollouts / (rollouts + chance * turn as f32);
    if turn > PASSING { (1.0 + beyond) * belief(18.0) } else { belief(4.0) }
}

struct Racer {
    /// The move with its value before the race, and with its value by now.
    start: Candidate,
    now: Candidate,
    /// For each turn after the move: the sum of its corrections, and their number.
    corrections: Vec<(Evaluation, f32)>,
    /// The position after the move, and the best reply there with each tile.
    after: Position,
    replies: HashMap<Tile, Candidate>,
}

impl Racer {
    fn new(position: &Position, start: Candidate) -> Self {
        let (corrections, replies) = Default::default();
        Self { start, now: start, corrections, after: after(position, &start.step), replies }
    }

    /// Plays one rollout. `None` once the budget is spent.
    fn roll_out(
        &mut self,
        search: &mut Expectimax,
        deck: &[Tile],
        turns: usize,
    ) -> Option<Vec<Evaluation>> {
        let mut table = Table::new(&self.after, deck);
        let first = table.play(|drawn, tile| match self.replies.entry(tile) {
            Entry::Occupied(known) => Some(*known.get()),
            Entry::Vacant(new) => Some(*new.insert(*search.replies(drawn, CAREFUL)?.first()?)),
        });
        let later = (1..turns)
            .map(|_| table.play(|drawn, _| search.replies(drawn, HASTY)?.first().copied()));
        std::iter::once(first).chain(later).collect()
    }

    fn note(&mut self, rollout: &[Evaluation]) {
        self.corrections.resize(rollout.len(), Default::default());
        let mut last = &self.start.evaluation;
        for ((sum, count), evaluation) in self.corrections.iter_mut().zip(rollout) {
            sum.add(evaluation, 1.0);
            sum.add(last, -1.0);
            (last, *count) = (evaluation, *count + 1.0);
        }
    }

    /// The value before the race has `searched` turns in it already.
    fn revalue(&mut self, searched: usize, tiles_left: usize) {
        let turns = self.corrections.len();
        let beyond = BEYOND.min(tiles_left - turns) as f32 / turns as f32;
        self.now = self.start;
        for (turn, (sum, count)) in (1..).zip(&self.corrections).skip(searched - 1) {
            self.now.evaluation.add(sum, weight(turn, *count, beyond) / count);
        }
    }
}

/// Orders of the unseen tiles. They are rotations of one order, so that at each turn every tile comes up as
/// often as its odds say.
fn deals(position: &Position, dice: &mut Dice) -> Vec<Vec<Tile>> {
    let mut deals = Vec::new();
    while deals.len() < ROLLOUTS {
        let deck = position.deal(dice);
        let rotations = if position.is_laying_river() { 1 } else { deck.len().max(1) };
        deals.extend((0..rotations).map(|first| [&deck[first..], &deck[..first]].concat()));
    }
    deals
}

impl Expectimax<'_> {
    /// The `candidates` that are left in the end, the best first, and how many turns ahead that looks. Their
    /// values have `searched` turns in them already.
    pub fn race(
        &mut self,
        position: &Position,
        candidates: Vec<Candidate>,
        searched: u32,
    ) -> (Vec<Candidate>, u32) {
        let (seat, dice) = (position.turn().index(), &mut Seed::from_number(0).dice(0));
        let mut racers: Vec<_> =
            candidates.into_iter().take(RACERS).map(|it| Racer::new(position, it)).collect();
        let (players, tiles_left) = (position.players() as usize, position.tiles_left() as usize);
        let mut rollouts = 0usize;
        for _ in 0..ROUNDS {
            let (deals, nodes) = (deals(position, dice), self.judge.nodes);
            // The searcher's own turns tell the most, so a rollout ends with one.
            let rounds_of_play = (rollouts.isqrt() / 2 / players).max(TURNS.div_ceil(players));
            let turns = tiles_left.min(rounds_of_play * players);
            let played =
                deals.iter().map_while(|deck| self.roll_out(&mut racers, deck, turns)).count();
            rollouts += played;
            racers.iter_mut().for_each(|it| it.revalue(searched as usize, tiles_left));
            racers.sort_by(|a, b| {
                b.now.evaluation.worth(seat).total_cmp(&a.now.evaluation.worth(seat))
            });
            let is_close = |&(place, racer): &(usize, &Racer)| {
                let behind = racers[0].now.evaluation.lead(seat) - racer.now.evaluation.lead(seat);
                behind * (rollouts as f32).sqrt()
                    < if place > 1 { BEHIND } else { RUNNER_UP_BEHIND }
            };
            racers.truncate(racers.iter().enumerate().take_while(is_close).count());
            // With the last tiles, a round may only repeat what is known. That uses up no budget.
            if played < deals.len() || racers.len() < 2 || self.judge.nodes == nodes {
                break;
            }
        }
        let reached = searched.max(1 + racers[0].corrections.len() as u32);
        (racers.into_iter().map(|it| it.now).collect(), reached)
    }

    /// Plays every move on with the same `deck`. `None`, and none counts, if the budget ends before that is done.
    fn roll_out(&mut self, racers: &mut [Racer], deck: &[Tile], turns: usize) -> Option<()> {
        let rollouts: Option<Vec<_>> =
            racers.iter_mut().map(|it| it.roll_out(self, deck, turns)).collect();
        racers.iter_mut().zip(rollouts?).for_each(|(racer, rollout)| racer.note(&rollout));
        Some(())
    }
}

/// One rollout, in which the tiles that the searcher does not know come from `deck`.
struct Table<'a> {
    position: Position,
    /// The same once a tile is drawn.
    drawn: Position,
    deck: std::slice::Iter<'a, Tile>,
    hand: Hand,
    hands: [Vec<Tile>; MAX_PLAYERS],
}

impl<'a> Table<'a> {
    fn new(start: &Position, deck: &'a [Tile]) -> Self {
        let hands = std::array::from_fn(|seat| start.secret_tiles(Seat(seat as u32)).collect());
        Self {
            position: start.without_hands(),
            drawn: start.clone(),
            deck: deck.iter(),
            hand: start.options().hand,
            hands,
        }
    }

    /// Makes the best of the moves that `reply` has for the tiles in hand, and gives what comes of it.
    fn play(
        &mut self,
        mut reply: impl FnMut(&Position, Tile) -> Option<Candidate>,
    ) -> Option<Evaluation> {
        let Self { position, drawn, deck, hand: size, hands } = self;
        let seat = position.turn().index();
        loop {
            let size = if position.is_laying_river() { 1 } else { usize::from(u8::from(*size)) };
            let missing = size.saturating_sub(hands[seat].len());
            hands[seat].extend(deck.take(missing));
            // Without hands no seat is skipped, so one that has no tile left borrows another's.
            let Some(holder) = (seat..MAX_PLAYERS).chain(0..seat).find(|&it| !hands[it].is_empty())
            else {
                return Some(Evaluation::new(ending(position), position));
            };
            let (hand, mut best) = (&mut hands[holder], None::<(usize, Candidate)>);
            for (place, &tile) in hand.iter().enumerate().filter(|it| position.fits(*it.1)) {
                drawn.clone_from(position);
                drawn.draw(tile).ok()?;
                let candidate = reply(drawn, tile)?;
                if best
                    .is_none_or(|it| candidate.evaluation.worth(seat) > it.1.evaluation.worth(seat))
                {
                    best = Some((place, candidate));
                }
            }
            position.draw(hand.remove(best.map_or(0, |it| it.0))).ok()?;
            if let Some((_, Candidate { step, evaluation })) = best {
                position.play(&step).ok()?;
                return Some(evaluation);
            }
        }
    }
}
