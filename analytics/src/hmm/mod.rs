//! A hidden Markov model with discrete symbols.

mod kernel;
mod learning;
mod viterbi;

use bastide_protocol::Dice;
pub(crate) use learning::Schedule;
use serde::{Deserialize, Serialize};

use crate::{Error, limits};

/// An action, as its index in an alphabet.
pub type Symbol = u16;

/// A row may miss a sum of 1 by this much, since files hold rounded numbers.
const SLACK: f64 = 1e-3;

/// A symbol beyond those that it emits counts as an action that nobody saw: time passes, and it is
/// no evidence. A sequence that it cannot emit has the logarithm minus infinity. Nothing is NaN.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Hmm {
    start: Vec<f64>,
    transition: Vec<Vec<f64>>,
    emission: Vec<Vec<f64>>,
}

#[derive(Deserialize)]
struct Unchecked {
    start: Vec<f64>,
    transition: Vec<Vec<f64>>,
    emission: Vec<Vec<f64>>,
}

impl TryFrom<Unchecked> for Hmm {
    type Error = String;

    fn try_from(Unchecked { start, transition, emission }: Unchecked) -> Result<Self, String> {
        let (states, symbols) = (start.len(), emission.first().map_or(0, Vec::len));
        if !(1..=limits::STATES).contains(&states) || symbols > limits::SYMBOLS {
            let (states, symbols) = (limits::STATES, limits::SYMBOLS);
            return Err(format!("a type has 1 to {states} states, and {symbols} symbols at most"));
        }
        let fits = |rows: &[Vec<f64>], width| {
            rows.len() == states && rows.iter().all(|row| row.len() == width)
        };
        if !fits(&transition, states) || !fits(&emission, symbols) {
            return Err("its tables do not have one row of equal length for each state".into());
        }
        let hmm = Self { start, transition, emission };
        let is_distribution = |row: &Vec<f64>| {
            row.iter().all(|&odds| odds >= 0.0) && (row.iter().sum::<f64>() - 1.0).abs() < SLACK
        };
        let is_sound = [&hmm.start]
            .into_iter()
            .chain(&hmm.transition)
            .chain(&hmm.emission)
            .all(is_distribution);
        is_sound.then_some(hmm).ok_or_else(|| "a row of probabilities does not add up to 1".into())
    }
}

/// Scales weights to add up to 1. If there are none, all become equal.
fn normalised(mut weights: Vec<f64>) -> Vec<f64> {
    let (sum, even) = (weights.iter().sum::<f64>(), 1.0 / weights.len() as f64);
    weights.iter_mut().for_each(|weight| *weight = if sum > 0.0 { *weight / sum } else { even });
    weights
}

/// To the five digits that a file keeps, so that a model is the same after reading.
pub(crate) fn rounded(number: f64) -> f64 {
    format!("{number:.4e}").parse().unwrap_or(number)
}

impl Hmm {
    /// The model with these probabilities: `start[state]`, `transition[from][to]` and
    /// `emission[state][symbol]`.
    pub fn new(
        start: Vec<f64>,
        transition: Vec<Vec<f64>>,
        emission: Vec<Vec<f64>>,
    ) -> Result<Self, Error> {
        Self::try_from(Unchecked { start, transition, emission }).map_err(Error::Malformed)
    }

    /// A state for each row of weights, with all starts and transitions equally likely.
    pub(crate) fn emitting(weights: impl IntoIterator<Item = Vec<f64>>) -> Self {
        let emission: Vec<_> = weights.into_iter().map(normalised).collect();
        let start = normalised(vec![1.0; emission.len()]);
        Self { transition: vec![start.clone(); start.len()], start, emission }
    }

    /// A model whose emissions are drawn at random, and whose transitions are all equally likely.
    ///
    /// # Panics
    /// If either count is 0, or beyond its [limit](limits).
    pub fn random(states: usize, symbols: usize, dice: &mut Dice) -> Self {
        assert!((1..=limits::STATES).contains(&states) && (1..=limits::SYMBOLS).contains(&symbols));
        Self::emitting((0..states).map(|_| (0..symbols).map(|_| dice.unit()).collect()))
    }

    /// Makes each symbol `at` the symbol `merged[at]`, with the odds of all that become it.
    pub(crate) fn merge_symbols(&mut self, merged: &[usize]) {
        let symbols = merged.iter().max().map_or(0, |last| last + 1);
        for row in &mut self.emission {
            let mut sums = vec![0.0; symbols];
            merged.iter().zip(&*row).for_each(|(&symbol, odds)| sums[symbol] += odds);
            *row = sums;
        }
    }

    /// The odds of starting in each state.
    pub fn start(&self) -> &[f64] {
        &self.start
    }

    /// By state, the odds of each next state.
    pub fn transition(&self) -> &[Vec<f64>] {
        &self.transition
    }

    /// By state, the odds of each symbol.
    pub fn emission(&self) -> &[Vec<f64>] {
        &self.emission
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.start.len()
    }

    /// The number of symbols that it has odds for.
    pub fn symbols(&self) -> usize {
        self.emission[0].len()
    }

    /// The natural logarithm of the odds of `sequence`, by the scaled forward algorithm.
    pub fn log_likelihood(&self, sequence: &[Symbol]) -> f64 {
        kernel::log_likelihood(self, sequence)
    }

    /// The share of its time that it spends in each state, over the first thousand steps.
    pub fn occupancy(&self) -> Vec<f64> {
        let (mut now, mut spent) = (self.start.clone(), vec![0.0; self.states()]);
        for _ in 0..1000 {
            spent.iter_mut().zip(&now).for_each(|(spent, now)| *spent += now);
            let into =
                |to: usize| now.iter().zip(&self.transition).map(|(p, row)| p * row[to]).sum();
            now = (0..self.states()).map(into).collect();
        }
        normalised(spent)
    }

    /// The states, the most visited first.
    pub(crate) fn by_occupancy(&self) -> Vec<usize> {
        let (occupancy, mut states) = (self.occupancy(), Vec::from_iter(0..self.states()));
        states.sort_by(|&a, &b| occupancy[b].total_cmp(&occupancy[a]));
        states
    }

    /// The model with only these states, in this order.
    pub(crate) fn keeping(&self, states: &[usize]) -> Self {
        let pick = |row: &[f64]| normalised(states.iter().map(|&state| row[state]).collect());
        Self {
            start: pick(&self.start),
            transition: states.iter().map(|&state| pick(&self.transition[state])).collect(),
            emission: states.iter().map(|&state| self.emission[state].clone()).collect(),
        }
    }

    /// Replaces `share` of each state's emissions with `other(symbol)`, which need not add up to 1.
    pub(crate) fn blend(&mut self, share: f64, mut other: impl FnMut(usize) -> f64) {
        for row in &mut self.emission {
            let other = normalised((0..row.len()).map(&mut other).collect());
            row.iter_mut().zip(other).for_each(|(own, other)| *own += share * (other - *own));
        }
    }

    /// Makes each probability [`rounded`].
    pub(crate) fn round(&mut self) {
        let rows =
            [&mut self.start].into_iter().chain(&mut self.transition).chain(&mut self.emission);
        for odds in rows.flatten() {
            *odds = rounded(*odds);
        }
    }
}
