//! Measures one player's actions against every type.

use crate::{
    Hmm, Symbol,
    corpus::Example,
    frequencies::{Comparison, Counts, Frequencies},
};

/// A held-out row is tried whole, and cut to these lengths.
const CUTS: [usize; 4] = [20, 40, 100, 300];

/// All that a verdict rests on.
pub(crate) struct Evidence {
    /// The size of the alphabet.
    pub symbols: usize,
    /// How many of the actions are in it.
    pub actions: usize,
    /// Under each type's hidden Markov model.
    pub log_likelihoods: Vec<f64>,
    /// Under the player's own frequencies, with no regard to order.
    pub own_log_likelihood: f64,
    /// With each type's frequencies. All are 0 if the model has none.
    pub comparisons: Vec<Comparison>,
}

impl Evidence {
    pub fn new(hmms: &[&Hmm], frequencies: Option<&Frequencies>, sequences: &[&[Symbol]]) -> Self {
        let symbols = hmms[0].symbols();
        let counts = Counts::new(sequences, symbols);
        let under = |hmm: &&Hmm| sequences.iter().map(|it| hmm.log_likelihood(it)).sum();
        Self {
            symbols,
            actions: counts.total,
            log_likelihoods: hmms.iter().map(under).collect(),
            own_log_likelihood: counts.log_likelihood(),
            comparisons: match frequencies {
                Some(frequencies) => frequencies.compare(&counts),
                None => vec![Comparison::default(); hmms.len()],
            },
        }
    }
}

/// The evidence of a row that was held out of training.
pub(crate) struct Trial {
    pub label: usize,
    pub is_whole: bool,
    pub evidence: Evidence,
}

impl Trial {
    pub fn all(hmms: &[&Hmm], frequencies: &Frequencies, example: &Example) -> Vec<Self> {
        let whole = example.actions.len();
        let trial = |actions| Self {
            label: example.label,
            is_whole: actions == whole,
            evidence: Evidence::new(hmms, Some(frequencies), &[&example.actions[..actions]]),
        };
        CUTS.into_iter().filter(|&cut| cut < whole).chain([whole]).map(trial).collect()
    }
}
