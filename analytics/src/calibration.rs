//! Calibrates likelihoods into the probability that a type is right.
//!
//! Players of one type differ from each other, so a thousand actions of one player are not a
//! thousand pieces of evidence, and Bayes's rule on raw likelihoods is always all but sure.

use serde::{Deserialize, Serialize};

use crate::{Hmm, corpus::Example};

/// A held-out row is tried whole, and cut to these lengths.
const CUTS: [usize; 3] = [30, 100, 300];

/// `n` actions count as `weight · n · saturation / (n + saturation)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibration {
    pub weight: f64,
    pub saturation: f64,
}

impl Calibration {
    /// For a model of too few players to hold any out.
    const UNFITTED: Self = Self { weight: 0.5, saturation: 100.0 };

    /// The odds of each type, all being equally likely beforehand.
    pub fn odds(self, log_likelihoods: &[f64], actions: usize) -> Vec<f64> {
        let weight = self.weight * self.saturation / (self.saturation + actions as f64);
        let best = log_likelihoods.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let relative = |&own: &f64| if own == best { 1.0 } else { (weight * (own - best)).exp() };
        let weights: Vec<_> = log_likelihoods.iter().map(relative).collect();
        let total: f64 = weights.iter().sum();
        weights.into_iter().map(|own| own / total).collect()
    }

    /// The one that serves the trials best, and their mean loss with it.
    pub fn fit(trials: &[Trial]) -> (Self, f64) {
        let weights = [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0];
        let saturations = [10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0];
        let all = weights
            .into_iter()
            .flat_map(|weight| saturations.map(|saturation| Self { weight, saturation }));
        let losses = all.map(|it| {
            (it, trials.iter().map(|trial| trial.loss(it)).sum::<f64>() / trials.len() as f64)
        });
        let best = losses.min_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|_| !trials.is_empty()).unwrap_or((Self::UNFITTED, 0.0))
    }
}

/// What the models made of a row that they had not seen.
pub(crate) struct Trial {
    label: usize,
    actions: usize,
    log_likelihoods: Vec<f64>,
}

impl Trial {
    pub fn all(hmms: &[Hmm], example: &Example) -> Vec<Self> {
        let whole = example.actions.len();
        let trial = |actions| {
            let under = |hmm: &Hmm| hmm.log_likelihood(&example.actions[..actions]);
            Self {
                label: example.label,
                actions,
                log_likelihoods: hmms.iter().map(under).collect(),
            }
        };
        CUTS.into_iter().filter(|&cut| cut < whole).chain([whole]).map(trial).collect()
    }

    /// Brier's score, which unlike the logarithmic one is not ruled by a single wrong label.
    fn loss(&self, calibration: Calibration) -> f64 {
        let odds = calibration.odds(&self.log_likelihoods, self.actions).into_iter().enumerate();
        odds.map(|(label, odds)| (odds - f64::from(label == self.label)).powi(2)).sum()
    }
}
