//! The baseline that ignores order: the nearest neighbours by the frequencies of actions.

use crate::{Symbol, corpus::Example};

pub(crate) struct Neighbours {
    symbols: usize,
    known: Vec<(usize, Vec<f64>)>,
}

fn frequencies(actions: &[Symbol], symbols: usize) -> Vec<f64> {
    let mut counts = vec![0.0; symbols];
    for symbol in actions.iter().map(|&symbol| usize::from(symbol)).filter(|&it| it < symbols) {
        counts[symbol] += 1.0;
    }
    counts.into_iter().map(|count| count / actions.len() as f64).collect()
}

impl Neighbours {
    /// The examples are cut to their `first` actions, like the rows that they will be compared with.
    pub fn new(examples: &[Example], symbols: usize, first: usize) -> Self {
        let cut = |it: &Example| frequencies(&it.actions[..first.min(it.actions.len())], symbols);
        Self { symbols, known: examples.iter().map(|it| (it.label, cut(it))).collect() }
    }

    /// The label that most of the `k` nearest have, by Manhattan distance. The nearer wins a tie.
    pub fn label(&self, actions: &[Symbol], k: usize) -> Option<usize> {
        let own = frequencies(actions, self.symbols);
        let distance =
            |other: &[f64]| own.iter().zip(other).map(|(a, b)| (a - b).abs()).sum::<f64>();
        let mut near: Vec<_> =
            self.known.iter().map(|(label, it)| (distance(it), *label)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.truncate(k);
        let votes = |label: &usize| near.iter().filter(|it| it.1 == *label).count();
        near.iter().rev().map(|it| it.1).max_by_key(votes)
    }
}
