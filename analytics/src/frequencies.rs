//! How often the players of each type do each action, and how much they differ in that.
//!
//! A hidden Markov model has one set of probabilities for all players of a type. A profile also
//! knows their spread, so it can tell a usual deviation from an unusual one.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::{Symbol, hmm::rounded};

/// In a larger alphabet the rarest actions share the last bin, since a profile grows with the
/// square of this.
const MOST_BINS: usize = 32;
/// Anscombe's constant, with which the square root of a small count has a steady variance.
const ANSCOMBE: f64 = 0.375;
/// So many imagined rows, whose bins are independent, steady the covariance of a few real ones.
const IMAGINED_ROWS: f64 = 20.0;
/// Added to each variance, so that a long history is not unusual for a tiny deviation.
const LEAST_VARIANCE: f64 = 2e-4;
/// The range of [`Profile::persistence`]. Its estimate is rough, and too low a one would make a
/// long history unusual for its length alone.
const PERSISTENCE: [f64; 2] = [0.3, 0.9];
/// Added to each mean frequency, so that an action which a type never did does not rule it out.
const LEAST_FREQUENCY: f64 = 1e-3;

/// How often a player did each action of the alphabet.
pub(crate) struct Counts {
    by_symbol: Vec<usize>,
    pub total: usize,
}

impl Counts {
    /// Symbols beyond the alphabet are not counted.
    pub fn new(sequences: &[&[Symbol]], symbols: usize) -> Self {
        let mut by_symbol = vec![0; symbols];
        for &symbol in sequences.iter().copied().flatten() {
            if let Some(count) = by_symbol.get_mut(usize::from(symbol)) {
                *count += 1;
            }
        }
        Self { total: by_symbol.iter().sum(), by_symbol }
    }

    /// The log-likelihood of the actions, were each drawn with the player's own frequencies.
    pub fn log_likelihood(&self) -> f64 {
        let counts = self.by_symbol.iter().filter(|&&count| count > 0).map(|&count| count as f64);
        counts.map(|count| count * (count / self.total as f64).ln()).sum()
    }
}

/// How a player's frequencies compare with a type's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Comparison {
    /// Mahalanobis's distance from the type's mean.
    pub distance: f64,
    /// The log-likelihood of the actions, were each drawn with the type's mean frequencies.
    pub log_likelihood: f64,
}

/// A profile for each type, over the same bins of actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frequencies {
    /// The bin of each symbol.
    bins: Vec<usize>,
    profiles: Vec<Profile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Profile {
    /// The mean frequency of each bin.
    mean: Vec<f64>,
    /// The inverse of the covariance's Cholesky factor, as a lower triangle.
    whitening: Vec<Vec<f64>>,
    /// The length of a row with that covariance.
    actions: f64,
    /// The share of the covariance that is a player's habit, which more actions do not average out.
    persistence: f64,
}

fn binned(bins: &[usize], counts: &Counts) -> Vec<f64> {
    let mut sums = vec![0.0; bins.len().min(MOST_BINS)];
    bins.iter().zip(&counts.by_symbol).for_each(|(&bin, &count)| sums[bin] += count as f64);
    sums
}

impl Frequencies {
    /// Each type has a row at least, and no row is empty.
    pub fn learn(types: &[Vec<&[Symbol]>], symbols: usize) -> Self {
        let all = Counts::new(&types.concat(), symbols);
        let (mut ranked, mut bins) = (Vec::from_iter(0..symbols), vec![0; symbols]);
        ranked.sort_by_key(|&symbol| Reverse(all.by_symbol[symbol]));
        for (rank, symbol) in ranked.into_iter().enumerate() {
            bins[symbol] = rank.min(MOST_BINS - 1);
        }
        let count = |row: &[Symbol]| binned(&bins, &Counts::new(&[row], symbols));
        let profiles = types.iter().map(|rows| Profile::learn(rows, count)).collect();
        Self { bins, profiles }
    }

    /// With each type, in their order.
    pub fn compare(&self, counts: &Counts) -> Vec<Comparison> {
        let counts = binned(&self.bins, counts);
        self.profiles.iter().map(|profile| profile.compare(&counts)).collect()
    }

    /// Whether these are the profiles of so many types and symbols, and give finite numbers.
    pub fn is_sound(&self, types: usize, symbols: usize) -> bool {
        let width = symbols.min(MOST_BINS);
        self.bins.len() == symbols
            && self.bins.iter().all(|&bin| bin < width)
            && self.profiles.len() == types
            && self.profiles.iter().all(|profile| profile.is_sound(width))
    }
}

/// How far the square root of each frequency is from that of its mean.
fn deviations(counts: &[f64], mean: &[f64]) -> Vec<f64> {
    let total = counts.iter().sum::<f64>().max(1.0);
    let root = |frequency: f64| (frequency + ANSCOMBE / total).sqrt();
    counts.iter().zip(mean).map(|(count, &mean)| root(count / total) - root(mean)).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The mean frequencies of rows of counts, and each row's deviations from them.
fn centred(rows: &[Vec<f64>]) -> (Vec<f64>, Vec<Vec<f64>>) {
    let mut mean = vec![0.0; rows[0].len()];
    for row in rows {
        let total = row.iter().sum::<f64>().max(1.0) * rows.len() as f64;
        mean.iter_mut().zip(row).for_each(|(mean, count)| *mean += count / total);
    }
    let deviations = rows.iter().map(|row| deviations(row, &mean)).collect();
    (mean, deviations)
}

/// Split-half reliability: how far the two halves of a row deviate alike, by Spearman and Brown.
fn persistence(rows: &[&[Symbol]], count: impl Fn(&[Symbol]) -> Vec<f64>) -> f64 {
    let halves = rows.iter().map(|row| row.split_at(row.len() / 2));
    let halves: (Vec<_>, Vec<_>) = halves.map(|(early, late)| (count(early), count(late))).unzip();
    let [early, late] = [halves.0, halves.1].map(|half| centred(&half).1.concat());
    let variance = (dot(&early, &early) + dot(&late, &late)).max(f64::MIN_POSITIVE) / 2.0;
    let correlation = (dot(&early, &late) / variance).max(0.0);
    (2.0 * correlation / (1.0 + correlation)).clamp(PERSISTENCE[0], PERSISTENCE[1])
}

/// The inverse of the Cholesky factor of a positive definite matrix, as a lower triangle.
fn whitening(width: usize, covariance: impl Fn(usize, usize) -> f64) -> Vec<Vec<f64>> {
    let mut inverse: Vec<Vec<f64>> = Vec::new();
    for bin in 0..width {
        let with_earlier: Vec<_> = (0..bin).map(|earlier| covariance(bin, earlier)).collect();
        let factor: Vec<_> = inverse.iter().map(|row| dot(row, &with_earlier)).collect();
        let spread = (covariance(bin, bin) - dot(&factor, &factor)).sqrt();
        let explained = |column: usize| -> f64 {
            (column..bin).map(|row| factor[row] * inverse[row][column]).sum()
        };
        let row = (0..bin).map(|column| -explained(column)).chain([1.0]);
        inverse.push(row.map(|cell| cell / spread).collect());
    }
    inverse
}

impl Profile {
    fn learn(rows: &[&[Symbol]], count: impl Fn(&[Symbol]) -> Vec<f64>) -> Self {
        let (mean, deviations) = centred(&Vec::from_iter(rows.iter().map(|row| count(row))));
        let real_rows = rows.len() as f64;
        let actions = real_rows / rows.iter().map(|row| (row.len() as f64).recip()).sum::<f64>();
        let covariance = |a: usize, b: usize| {
            let sum: f64 = deviations.iter().map(|row| row[a] * row[b]).sum();
            if a != b {
                return sum / (real_rows + IMAGINED_ROWS);
            }
            // By chance alone, the root of a frequency in `n` actions has the variance `1 / 4n`.
            let imagined = (sum / real_rows).max(0.25 / actions);
            (sum + IMAGINED_ROWS * imagined) / (real_rows + IMAGINED_ROWS) + LEAST_VARIANCE
        };
        let round = |row: Vec<f64>| row.into_iter().map(rounded).collect();
        Self {
            whitening: whitening(mean.len(), covariance).into_iter().map(round).collect(),
            mean: round(mean),
            actions: rounded(actions),
            persistence: rounded(persistence(rows, count)),
        }
    }

    fn compare(&self, counts: &[f64]) -> Comparison {
        let total = counts.iter().sum::<f64>().max(1.0);
        let scale = self.persistence + (1.0 - self.persistence) * self.actions / total;
        let deviations = deviations(counts, &self.mean);
        let squared: f64 = self.whitening.iter().map(|row| dot(row, &deviations).powi(2)).sum();
        let done = counts.iter().zip(&self.mean).filter(|(count, _)| **count > 0.0);
        Comparison {
            distance: (squared / scale).sqrt(),
            log_likelihood: done.map(|(count, mean)| count * (mean + LEAST_FREQUENCY).ln()).sum(),
        }
    }

    fn is_sound(&self, width: usize) -> bool {
        let is_row = |(bin, row): (usize, &Vec<f64>)| {
            row.len() == bin + 1 && row[bin] >= 1e-6 && row.iter().all(|cell| cell.abs() <= 1e6)
        };
        [self.mean.len(), self.whitening.len()] == [width; 2]
            && self.mean.iter().all(|mean| (0.0..=1.0).contains(mean))
            && self.whitening.iter().enumerate().all(is_row)
            && (1.0..=1e9).contains(&self.actions)
            && (1e-6..=1.0).contains(&self.persistence)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whitening_inverts_the_cholesky_factor() {
        // The factor is [[2], [1, 1], [-2, 4, 2]].
        let covariance = [[4.0, 2.0, -4.0], [2.0, 2.0, 2.0], [-4.0, 2.0, 24.0]];
        let inverse = whitening(3, |a, b| covariance[a][b]);
        assert_eq!(inverse, [vec![0.5], vec![-0.5, 1.0], vec![1.5, -2.0, 0.5]]);
    }
}
