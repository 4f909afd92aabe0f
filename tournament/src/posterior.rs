//! Ratings for systems that pair like with like, under a normal prior whose spread is learnt from the games.
//!
//! For each spread on a grid, the posterior of the strengths is approximated by a normal distribution.
//! These are then mixed by how well their spreads explain the games. Strengths are in natural log odds.
//!
//! A few games each cannot tell a close field from an ordinary one. Its intervals are then too wide.

use std::f64::consts::{LN_2, LN_10, PI};

use crate::{Rating, bradley_terry::MEAN, ratings::Pair, sampler::Sampler};

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// The grid of the prior's standard deviations: the least in Elo, the log of each step, and their number.
const LEAST_SPREAD: f64 = 30.0;
const STEP: f64 = LN_2 / 4.0;
const SPREADS: u32 = 24;
/// Before any game, the spread is thought to be within a factor of e of this, two times in three.
const USUAL_SPREAD: f64 = 300.0;
/// The draws times the pairs that an estimate of the variances aims at.
const DRAWN_PAIRS: usize = 100_000;

/// The rating of each entrant, by index.
pub(crate) fn ratings(entrants: usize, pairs: &[Pair]) -> Vec<Rating> {
    let mut fit = Fit { means: vec![0.0; entrants], diagonal: vec![1e9; entrants], links: vec![] };
    let sampler = &mut Sampler::default();
    let (mut log_evidence, mut last_slope, mut best) = (0.0, 0.0, f64::MIN);
    let mut fits = vec![];
    for step in 0..SPREADS {
        let spread = LEAST_SPREAD * (STEP * f64::from(step)).exp();
        let precision = (ELO_PER_LOG_ODDS / spread).powi(2);
        for _ in 0..10 {
            if fit.improve(pairs, precision) < 0.03 {
                break;
            }
        }
        let variances = fit.variances(precision, sampler);
        // The slope of the log evidence over the log spread, by Fisher's identity.
        let squares = dot(&fit.means, &fit.means) + variances.iter().sum::<f64>();
        let slope = precision * squares - (entrants - 1) as f64 - (spread / USUAL_SPREAD).ln();
        log_evidence += STEP * (last_slope + slope) / 2.0;
        (last_slope, best) = (slope, best.max(log_evidence));
        fits.push((log_evidence, fit.means.clone(), variances));
        if log_evidence < best - 4.0 {
            break;
        }
    }
    let weights: Vec<_> = fits.iter().map(|it| (it.0 - best).exp()).collect();
    let total: f64 = weights.iter().sum();
    let rate = |own: usize| {
        let parts = || fits.iter().zip(&weights).map(|(it, w)| (w / total, it.1[own], it.2[own]));
        let mean: f64 = parts().map(|(share, mean, _)| share * mean).sum();
        let variance: f64 = parts().map(|it| it.0 * ((it.1 - mean).powi(2) + it.2)).sum();
        let [low, points, high] = [-1.96, 0.0, 1.96]
            .map(|it| (MEAN + ELO_PER_LOG_ODDS * (mean + it * variance.sqrt())).round());
        Rating { points, low, high }
    };
    (0..entrants).map(rate).collect()
}

/// A normal distribution of the strengths, with a sparse precision matrix.
struct Fit {
    means: Vec<f64>,
    diagonal: Vec<f64>,
    /// Two entrants, and the information about their difference: the matrix's entry, negated.
    links: Vec<(usize, usize, f64)>,
}

impl Fit {
    /// Takes a step of Newton's method, and returns the largest change.
    fn improve(&mut self, pairs: &[Pair], precision: f64) -> f64 {
        let mut surprises = vec![0.0; self.means.len()];
        let (mut decisive_variance, mut tied_variance) = (1.0, 0.0);
        self.links.clear();
        for &(a, b, weights) in pairs {
            // Averaging the odds over what is unknown of both finds the mean. The mode lies too far in.
            let unknown = 1.0 / self.diagonal[a] + 1.0 / self.diagonal[b];
            let flattening = (1.0 + PI / 8.0 * unknown).sqrt().recip();
            let expected = 1.0 / (1.0 + (flattening * (self.means[b] - self.means[a])).exp());
            let games: f64 = weights.iter().sum();
            let surprise = dot(&weights, &[0.0, 0.25, 0.5, 0.75, 1.0]) - games * expected;
            surprises[a] += surprise;
            surprises[b] -= surprise;
            let information = games * flattening * expected * (1.0 - expected);
            self.links.push((a, b, information));
            decisive_variance += information;
            tied_variance += dot(&weights, &[0.0, 0.1875, 0.25, 0.1875, 0.0]);
        }
        // Draws and two-game meetings vary less than wins and losses do, and so tell more.
        let dispersion = (1.0 - tied_variance / decisive_variance).max(0.1);
        self.diagonal.fill(precision);
        for (a, b, information) in &mut self.links {
            *information /= dispersion;
            self.diagonal[*a] += *information;
            self.diagonal[*b] += *information;
        }
        let gradient = surprises.iter().zip(&self.means);
        let steps = self.solve(gradient.map(|it| it.0 / dispersion - precision * it.1).collect());
        let largest = steps.iter().fold(0.0, |largest, step| step.abs().max(largest));
        add(&mut self.means, 1.0 / largest.max(1.0), &steps);
        largest
    }

    /// The variances of the centred strengths. Noise with the matrix as its covariance solves to a draw.
    fn variances(&self, precision: f64, sampler: &mut Sampler) -> Vec<f64> {
        let count = self.means.len();
        let mut squares = vec![[f64::MIN_POSITIVE; 2]; count];
        for _ in 0..(DRAWN_PAIRS / self.links.len()).clamp(8, 40) {
            let mut noise: Vec<_> = (0..count).map(|_| sampler.noise(precision)).collect();
            centre(&mut noise);
            for &(a, b, information) in &self.links {
                let shared = sampler.noise(information);
                noise[a] += shared;
                noise[b] -= shared;
            }
            for ((sums, draw), noise) in
                squares.iter_mut().zip(self.solve(noise.clone())).zip(noise)
            {
                *sums = [sums[0] + draw * draw, sums[1] + noise * noise];
            }
        }
        // The noise's true variance is known, and dividing by its drawn one cancels much of the luck.
        let squares = squares.iter().zip(&self.diagonal);
        squares
            .map(|([draws, noise], own)| draws / noise * (own - precision / count as f64))
            .collect()
    }

    /// The centred vector that the matrix turns into this one, by preconditioned conjugate gradients.
    fn solve(&self, mut residual: Vec<f64>) -> Vec<f64> {
        let (mut solution, mut direction) = (vec![0.0; residual.len()], vec![0.0; residual.len()]);
        let (mut last_error, mut tolerance) = (f64::INFINITY, None);
        for _ in 0..200 {
            let mut next: Vec<_> =
                residual.iter().zip(&self.diagonal).map(|(a, b)| a / b).collect();
            centre(&mut next);
            let error = dot(&residual, &next);
            if error <= *tolerance.get_or_insert(1e-4 * error + 1e-18) {
                break;
            }
            add(&mut next, error / last_error, &direction);
            (direction, last_error) = (next, error);
            let mut image: Vec<_> =
                direction.iter().zip(&self.diagonal).map(|(a, b)| a * b).collect();
            for &(a, b, information) in &self.links {
                image[a] -= information * direction[b];
                image[b] -= information * direction[a];
            }
            let length = error / dot(&direction, &image);
            add(&mut solution, length, &direction);
            add(&mut residual, -length, &image);
        }
        solution
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add(sum: &mut [f64], factor: f64, other: &[f64]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
}

fn centre(values: &mut [f64]) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter_mut().for_each(|value| *value -= mean);
}
