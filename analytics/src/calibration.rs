//! Calibrates likelihoods into the probability that a type is right.
//!
//! Players of one type differ from each other, so a thousand actions of one player are not a
//! thousand pieces of evidence, and Bayes's rule on raw likelihoods is always all but sure.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::evidence::{Evidence, Trial};

/// `n` actions count as `weight · n · saturation / (n + saturation)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibration {
    weight: f64,
    saturation: f64,
    /// The share of a type's log-likelihood that comes from its frequencies, in place of its hidden
    /// Markov model. A model with few states describes a type's rarer pastimes coarsely, and loses a
    /// player who spends a while on one to the type that describes it finely.
    #[serde(default)]
    frequency_share: f64,
}

/// The index of the first of the greatest.
pub(crate) fn likeliest(odds: &[f64]) -> usize {
    (0..odds.len()).fold(0, |best, next| if odds[next] > odds[best] { next } else { best })
}

impl Calibration {
    /// For a model of too few players to hold any out.
    const UNFITTED: Self = Self { weight: 0.5, saturation: 100.0, frequency_share: 0.0 };

    pub fn is_sound(self) -> bool {
        [self.weight, self.saturation].iter().all(|it| (1e-6..=1e6).contains(it))
            && (0.0..1.0).contains(&self.frequency_share)
    }

    /// The odds of each type, all being equally likely beforehand.
    pub fn odds(self, evidence: &Evidence) -> Vec<f64> {
        let Evidence { actions, log_likelihoods, comparisons, .. } = evidence;
        let weight = self.weight * self.saturation / (self.saturation + *actions as f64);
        let share = self.frequency_share;
        let scores = log_likelihoods.iter().zip(comparisons);
        let scores = scores.map(|(own, it)| (1.0 - share) * own + share * it.log_likelihood);
        let mut odds: Vec<_> = scores.map(|score| weight * score).collect();
        let best = odds[likeliest(&odds)];
        odds.iter_mut().for_each(|own| *own = if *own == best { 1.0 } else { (*own - best).exp() });
        let total: f64 = odds.iter().sum();
        odds.iter_mut().for_each(|own| *own /= total);
        odds
    }

    /// The one that serves the trials best, and their mean loss with it.
    pub fn fit(trials: &[Trial]) -> (Self, f64) {
        let mut all = Vec::new();
        for frequency_share in [0.0, 0.25, 0.5, 0.75, 0.9] {
            for weight in [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0] {
                let saturations = [10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0];
                all.extend(saturations.map(|saturation| Self {
                    weight,
                    saturation,
                    frequency_share,
                }));
            }
        }
        let mean_loss =
            |it: Self| trials.iter().map(|trial| it.loss(trial)).sum::<f64>() / trials.len() as f64;
        let losses: Vec<_> = all.into_par_iter().map(|it| (it, mean_loss(it))).collect();
        let best = losses.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|_| !trials.is_empty()).unwrap_or((Self::UNFITTED, 0.0))
    }

    /// Brier's score, which unlike the logarithmic one is not ruled by a single wrong label.
    fn loss(self, trial: &Trial) -> f64 {
        let odds = self.odds(&trial.evidence).into_iter().enumerate();
        odds.map(|(label, odds)| (odds - f64::from(label == trial.label)).powi(2)).sum()
    }
}
