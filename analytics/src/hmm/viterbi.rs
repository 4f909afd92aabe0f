//! Finds the likeliest states behind a sequence, by Viterbi's algorithm.

use super::{Hmm, Symbol};

/// The first of the greatest, with its index.
fn best(scores: impl Iterator<Item = f64>) -> (usize, f64) {
    let better = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    scores.enumerate().fold((0, f64::NEG_INFINITY), better)
}

impl Hmm {
    /// The likeliest state at each step, and the logarithm of the odds of that path together with
    /// `sequence`. `None` if the model cannot emit it.
    pub fn viterbi(&self, sequence: &[Symbol]) -> Option<(Vec<usize>, f64)> {
        let states = self.states();
        let columns = |rows: &[Vec<f64>]| -> Vec<Vec<f64>> {
            (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at].ln()).collect()).collect()
        };
        let (into, emits) = (columns(&self.transition), columns(&self.emission));
        let mut scores: Vec<_> = self.start.iter().map(|odds| odds.ln()).collect();
        let (mut before, mut origins) =
            (scores.clone(), Vec::with_capacity(sequence.len() * states));
        for (step, &symbol) in sequence.iter().enumerate() {
            if step > 0 {
                std::mem::swap(&mut before, &mut scores);
                for (score, into) in scores.iter_mut().zip(&into) {
                    let (origin, odds) =
                        best(before.iter().zip(into).map(|(from, odds)| from + odds));
                    origins.push(origin as u8);
                    *score = odds;
                }
            }
            let emitted = emits.get(usize::from(symbol)).into_iter().flatten();
            scores.iter_mut().zip(emitted).for_each(|(score, odds)| *score += odds);
        }
        if sequence.is_empty() {
            return Some((Vec::new(), 0.0));
        }
        let (last, score) = best(scores.into_iter());
        let mut path = vec![last];
        for origins in origins.rchunks(states) {
            path.push(origins[path[path.len() - 1]].into());
        }
        path.reverse();
        score.is_finite().then_some((path, score))
    }
}
