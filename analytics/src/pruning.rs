//! Chooses the number of states by pruning, after Bicego, Murino and Figueiredo, "A Sequential
//! Pruning Strategy for the Selection of the Number of States in Hidden Markov Models".

use crate::{Hmm, Symbol, hmm::Schedule};

pub(crate) const FIRST_STATES: usize = 10;
const FEWEST_STATES: usize = 2;

/// Trains, drops the least visited state and trains on, down to two states. Gives the model with
/// the best Bayesian information criterion, and the iterations of all the rounds.
pub(crate) fn prune(mut hmm: Hmm, sequences: &[&[Symbol]], schedule: Schedule) -> (Hmm, u32) {
    let length: usize = sequences.iter().map(|sequence| sequence.len()).sum();
    let (mut best, mut iterations) = ((hmm.clone(), f64::NEG_INFINITY), 0);
    loop {
        let (more, log_likelihood) = hmm.fit(sequences, schedule);
        iterations += more;
        let states = hmm.states();
        let parameters = (states + 1) * (states - 1) + states * (hmm.symbols() - 1);
        let criterion = log_likelihood - parameters as f64 / 2.0 * (length as f64).ln();
        if criterion >= best.1 {
            best = (hmm.clone(), criterion);
        }
        if states <= FEWEST_STATES {
            return (best.0, iterations);
        }
        hmm = hmm.keeping(&hmm.by_occupancy()[..states - 1]);
    }
}
