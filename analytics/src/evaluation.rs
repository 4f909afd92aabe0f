//! Measures a training method on rows that it has not seen.

use bastide_protocol::Seed;
use rayon::prelude::*;

use crate::{
    Corpus, Error, Start, Symbol, Training,
    corpus::Example,
    folds::{Fold, folds},
    neighbours::Neighbours,
    training::train_on,
};

/// The folds of an evaluation take their chance apart from those of a training.
const DICE: u64 = u64::MAX;

/// A way to tell types.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Hidden Markov models, trained from this start.
    Hmm(Start),
    /// So many nearest neighbours, by the Manhattan distance between the frequencies of actions.
    Neighbours(usize),
}

/// How a method did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The rows that were tested.
    pub rows: usize,
    /// For each cut, how many of them got their own label. `unknown` is wrong.
    pub right: Vec<usize>,
    /// The states of each model that was trained: one for each type and fold.
    pub states: Vec<usize>,
    /// The iterations of each, without those of the cross-validation before it.
    pub iterations: Vec<u32>,
}

/// Each half of the players, held out from the other.
pub(crate) fn halves<'a>(examples: &[Example<'a>], seed: u64) -> Vec<Fold<'a>> {
    folds(examples, 2, &mut Seed::from_number(seed).dice(DICE))
}

/// A row to test, in the symbols and labels of the training.
type Case = (Option<usize>, Vec<Symbol>);

/// Trains on `corpus` and tests on the labelled rows of `test`. Without those it does as the paper:
/// it trains on half of the players and tests on the others, and then the other way round. Each
/// row is tested on its first so many actions, for each of the `cuts`.
pub fn evaluate(
    corpus: &Corpus,
    test: Option<&Corpus>,
    method: Method,
    seed: u64,
    cuts: &[usize],
) -> Result<Score, Error> {
    let examples = corpus.examples();
    let rounds: Vec<(Vec<Example>, Vec<Case>)> = match test {
        Some(test) => {
            let own =
                |name: &String| corpus.alphabet.find(name).map_or(Symbol::MAX, |it| it as Symbol);
            let symbols: Vec<_> = test.alphabet.all.iter().map(own).collect();
            let case = |it: &Example| {
                let actions = it.actions.iter().map(|&symbol| symbols[usize::from(symbol)]);
                (corpus.labels.find(&test.labels.all[it.label]), actions.collect())
            };
            vec![(examples, test.examples().iter().map(case).collect())]
        }
        None => {
            let case = |it: &Example| (Some(it.label), it.actions.to_vec());
            let halves = halves(&examples, seed).into_iter();
            halves.map(|half| (half.known, half.held_out.iter().map(case).collect())).collect()
        }
    };
    let mut score = Score { right: vec![0; cuts.len()], ..Score::default() };
    for (known, cases) in rounds.iter().filter(|(_, cases)| !cases.is_empty()) {
        score.rows += cases.len();
        let count = |first: usize, guess: &(dyn Fn(&[Symbol]) -> Option<usize> + Sync)| {
            let is_right = |(label, actions): &&Case| {
                label.is_some() && guess(&actions[..first.min(actions.len())]) == *label
            };
            cases.par_iter().filter(is_right).count()
        };
        let tallies = score.right.iter_mut().zip(cuts);
        match method {
            Method::Hmm(start) => {
                let model = train_on(corpus, known, &Training { start, seed })?;
                let guess = |actions: &[Symbol]| {
                    corpus.labels.find(model.judge(&[actions.to_vec()]).name())
                };
                tallies.for_each(|(right, &first)| *right += count(first, &guess));
                score.states.extend(model.types().iter().map(|own| own.hmm.states()));
                score.iterations.extend(model.types().iter().map(|own| own.iterations));
            }
            Method::Neighbours(k) => tallies.for_each(|(right, &first)| {
                let neighbours = Neighbours::new(known, corpus.symbols(), first);
                *right += count(first, &|actions| neighbours.label(actions, k));
            }),
        }
    }
    if score.rows == 0 { Err(Error::NothingToTest) } else { Ok(score) }
}
