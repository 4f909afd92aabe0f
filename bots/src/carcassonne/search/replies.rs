//! Finds a good move without valuing every one. Within one search it learns what the [terms](super::terms) of moves
//! are worth, by a Kalman filter without covariances. It values the moves by their upper confidence bounds, until no
//! other is likely to beat the best.

use bastide_carcassonne::Position;

use super::{
    evaluation::{Candidate, Judge, ranked},
    terms::{Described, Describer, Term},
};
use crate::carcassonne::odds::Odds;

/// The terms that are remembered, as a power of two.
const REMEMBERED: u32 = 14;
/// The variance of a move's worth that its terms do not explain, and what each use adds to a term's.
const NOISE: f32 = 0.1;
const DRIFT: f32 = 0.002;
/// A move of greater variance is compared with making no move, and that comparison has this variance.
const NOVEL: f32 = 3.0;
const PASSING: f32 = 0.05;

/// Points, as far as they are known.
#[derive(Clone, Copy, Default)]
struct Estimate {
    mean: f32,
    variance: f32,
}

/// By the first bits of a term's digest: some more of them, and what the term is worth.
struct Worths(Vec<(u32, Estimate)>);

/// The lead without a move, as the mean of what each value suggests, weighted by its precision.
#[derive(Default)]
struct Baseline {
    sum: f32,
    precision: f32,
}

pub(super) struct Replies {
    describer: Describer,
    worths: Worths,
    /// For each move that has not been valued: its bound, its estimate and its number.
    waiting: Vec<(f32, Estimate, usize)>,
}

impl Worths {
    fn of(&mut self, &Term { digest, spread }: &Term) -> &mut Estimate {
        let (check, estimate) = &mut self.0[(digest >> (u64::BITS - REMEMBERED)) as usize];
        if *check != (digest >> 16) as u32 {
            *check = (digest >> 16) as u32;
            *estimate = Estimate { mean: 0.0, variance: spread * spread };
        }
        estimate
    }

    fn sum<'a>(&mut self, start: Estimate, terms: impl IntoIterator<Item = &'a Term>) -> Estimate {
        terms.into_iter().fold(start, |sum, term| {
            let Estimate { mean, variance } = *self.of(term);
            Estimate { mean: sum.mean + mean, variance: sum.variance + variance }
        })
    }

    /// Learns that `terms` together were worth about so much.
    fn learn<'a>(&mut self, terms: impl Iterator<Item = &'a Term> + Clone, seen: Estimate) {
        let expected = self.sum(Estimate { mean: 0.0, ..seen }, terms.clone());
        for term in terms {
            let worth = self.of(term);
            let gain = worth.variance / expected.variance;
            worth.mean += gain * (seen.mean - expected.mean);
            worth.variance += DRIFT - gain * worth.variance;
        }
    }
}

impl Baseline {
    fn add(&mut self, lead: f32, gained: Estimate) {
        self.sum += (lead - gained.mean) / gained.variance;
        self.precision += 1.0 / gained.variance;
    }

    fn mean(&self) -> f32 {
        self.sum / self.precision
    }
}

impl Replies {
    pub fn new() -> Self {
        let worths = Worths(vec![Default::default(); 1 << REMEMBERED]);
        Self { describer: Describer::new(), worths, waiting: Vec::new() }
    }

    /// The moves with the drawn tile that are within so many standard `deviations` of being the best, valued and the
    /// best first.
    pub fn rank_moves(
        &mut self,
        judge: &mut Judge,
        position: &Position,
        deviations: f32,
    ) -> Vec<Candidate> {
        let (seat, odds) = (position.turn().index(), &mut Odds::after_this_turn(position));
        self.estimate(position, deviations);
        let Self { describer: Describer { terms, moves, .. }, worths, waiting } = self;
        let (mut candidates, mut valued) = (Vec::new(), Vec::new());
        let (mut baseline, mut best, mut has_passed) = (Baseline::default(), f32::MIN, false);
        while let Some(next) =
            (0..waiting.len()).max_by(|&a, &b| waiting[a].0.total_cmp(&waiting[b].0))
        {
            let (bound, estimate, number) = waiting.swap_remove(next);
            if !candidates.is_empty() && baseline.mean() + bound < best {
                break;
            }
            if estimate.variance > NOVEL && !std::mem::replace(&mut has_passed, true) {
                let nothing = Estimate { mean: 0.0, variance: PASSING };
                baseline.add(judge.pass(position, odds).lead(seat), nothing);
            }
            let Some(candidate) = judge.value(position, odds, moves[number].step) else { continue };
            let lead = candidate.evaluation.lead(seat);
            best = best.max(lead);
            baseline.add(lead, estimate);
            valued.push(&moves[number]);
            candidates.push(candidate);
        }
        if has_passed || candidates.len() > 1 {
            // The baseline rests on the same values, so its variance counts twice.
            let variance = NOISE + 2.0 / baseline.precision;
            for (Described { placement, piece, .. }, candidate) in
                valued.into_iter().zip(&candidates)
            {
                let mean = candidate.evaluation.lead(seat) - baseline.mean();
                let own = terms[placement.clone()].iter().chain(&terms[piece.clone()]);
                worths.learn(own, Estimate { mean, variance });
            }
        }
        ranked(candidates, position)
    }

    fn estimate(&mut self, position: &Position, deviations: f32) {
        self.describer.describe(position);
        self.waiting.clear();
        let (Describer { terms, moves, .. }, mut placed) = (&self.describer, Estimate::default());
        for (number, Described { placement, piece, .. }) in moves.iter().enumerate() {
            if piece.is_empty() {
                let noise = Estimate { mean: 0.0, variance: NOISE };
                placed = self.worths.sum(noise, &terms[placement.clone()]);
            }
            let estimate = self.worths.sum(placed, &terms[piece.clone()]);
            let bound = estimate.mean + deviations * estimate.variance.sqrt();
            self.waiting.push((bound, estimate, number));
        }
    }
}

#[cfg(test)]
mod tests {
    use bastide_carcassonne::{Draw, Expansions, Options};
    use bastide_protocol::Seed;

    use super::*;
    use crate::carcassonne::search::{Value, evaluation::after, expectimax::CAREFUL};

    /// The mean loss of the replies to some moves of a game, and their share of the work of valuing all.
    fn loss_and_work(players: u32, sets: Expansions) -> (f32, f32) {
        let (value, options) = (Value::default(), Options::default().with_expansions(sets));
        let mut position = Position::new(players, options).unwrap();
        let [mut plain, mut sparing] = [(); 2].map(|()| Judge::new(&value.0, &position));
        let mut losses = Vec::new();
        for (turn, tile) in position.deal(&mut Seed::from_number(1).dice(0)).into_iter().enumerate()
        {
            if position.draw(tile) != Ok(Draw::Held) {
                continue;
            }
            let (candidates, mut replies) = (plain.rank_moves(&position), Replies::new());
            for candidate in candidates.iter().take(if turn % 8 == 7 { 6 } else { 0 }) {
                for tile in position.kinds_left() {
                    let mut next = after(&position, &candidate.step);
                    if next.draw(tile) == Ok(Draw::Held) {
                        let lead =
                            |found: Vec<Candidate>| found[0].evaluation.lead(next.turn().index());
                        let found = replies.rank_moves(&mut sparing, &next, CAREFUL);
                        losses.push((lead(plain.rank_moves(&next)) - lead(found)).max(0.0));
                    }
                }
            }
            position.play(&candidates[0].step).unwrap();
        }
        (
            losses.iter().sum::<f32>() / losses.len() as f32,
            sparing.nodes as f32 / plain.nodes as f32,
        )
    }

    #[test]
    fn it_spares_most_of_the_work_and_loses_little() {
        for (players, sets) in [(2, Expansions::default()), (3, Expansions::ALL)] {
            let (loss, work) = loss_and_work(players, sets);
            assert!(loss < 0.08 && work < 0.2, "{players} players: {loss} {work}");
        }
    }
}
