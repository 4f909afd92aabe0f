//! Trains a hidden Markov model by Baum-Welch.

use super::{Hmm, Symbol, kernel, normalised};

/// How a model is trained, and when that stops.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    /// See [`Hmm::reestimate`].
    pub smoothing: f64,
    /// It has converged when an iteration adds less than this to the log-likelihood of a symbol.
    pub tolerance: f64,
    pub most_iterations: u32,
}

impl Hmm {
    /// One iteration of Baum-Welch over all `sequences`, on every core. Gives their log-likelihood
    /// before it.
    ///
    /// Each row of expected counts gains `smoothing` imagined ones, spread evenly. Without any, a
    /// state that is never visited keeps the rows that it had.
    pub fn reestimate(&mut self, sequences: &[&[Symbol]], smoothing: f64) -> f64 {
        let expected = kernel::expect(self, sequences);
        let rows =
            [&mut self.start].into_iter().chain(&mut self.transition).chain(&mut self.emission);
        let counts =
            [expected.start].into_iter().chain(expected.transition).chain(expected.emission);
        for (row, mut counts) in rows.zip(counts) {
            let imagined = smoothing.max(0.0) / counts.len() as f64;
            counts.iter_mut().for_each(|count| *count += imagined);
            if counts.iter().sum::<f64>().is_normal() {
                *row = normalised(counts);
            }
        }
        expected.log_likelihood
    }

    /// Iterates until it converges. Gives the number of iterations, and the log-likelihood before
    /// the last.
    pub(crate) fn fit(&mut self, sequences: &[&[Symbol]], schedule: Schedule) -> (u32, f64) {
        let length: usize = sequences.iter().map(|sequence| sequence.len()).sum();
        let (mut before, mut iterations) = (f64::NEG_INFINITY, 0);
        loop {
            let now = self.reestimate(sequences, schedule.smoothing);
            iterations += 1;
            if now - before <= schedule.tolerance * length as f64
                || iterations >= schedule.most_iterations
            {
                return (iterations, now);
            }
            before = now;
        }
    }
}
