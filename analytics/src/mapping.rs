//! Feature mapping, after Thawonmas, "Determination of Initial Hidden Markov Models with Feature
//! Mapping". The steps are the paper's.

use std::collections::HashMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Hmm, Symbol};

/// The paper lets N grow without end for as long as nothing is found.
const LONGEST_WORD: usize = 5;
/// A type keeps its most frequent words. The extra word makes one state more.
const MOST_WORDS: usize = 15;

/// What makes a word, which is a few actions in a row in any order, a feature of a type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// Its least term frequency: its share of the type's words of that length.
    pub tf: f64,
    /// Its least normalised term frequency: that share, over the sum of its shares in all types.
    pub ntf: f64,
}

impl Thresholds {
    /// The paper's.
    pub const PAPER: Self = Self { tf: 0.03, ntf: 0.6 };

    /// What cross-validation chooses from. A word that all types use alike has an NTF of one over
    /// their number, so the first ones take every frequent word, and leave its order to the training.
    pub(crate) fn candidates(types: usize) -> Vec<Self> {
        let shares = [0.0, (2.0 / types as f64).min(0.55)];
        shares.into_iter().flat_map(|ntf| [0.01, 0.03].map(|tf| Self { tf, ntf })).collect()
    }
}

/// Its symbols in rising order, and then padding.
type Word = [Symbol; LONGEST_WORD];
const PADDING: Symbol = Symbol::MAX;

fn symbols(word: &Word) -> impl Iterator<Item = Symbol> {
    word.iter().copied().take_while(|&symbol| symbol != PADDING)
}

fn includes(word: &Word, part: &Word) -> bool {
    let mut rest = symbols(word);
    symbols(part).all(|wanted| rest.any(|symbol| symbol == wanted))
}

fn frequencies(sequences: &[&[Symbol]], length: usize) -> HashMap<Word, f64> {
    let (mut counts, mut total) = (HashMap::new(), 0.0);
    for gram in sequences.iter().flat_map(|sequence| sequence.windows(length)) {
        let mut word = [PADDING; LONGEST_WORD];
        word[..length].copy_from_slice(gram);
        word[..length].sort_unstable();
        *counts.entry(word).or_insert(0.0) += 1.0;
        total += 1.0;
    }
    counts.values_mut().for_each(|count| *count /= total);
    counts
}

/// The words of all types, counted once for any thresholds.
pub(crate) struct Vocabulary {
    /// By length from 2 up, then by type: each word with its TF and NTF, the most frequent first.
    words: Vec<Vec<Vec<(Word, f64, f64)>>>,
}

impl Vocabulary {
    /// Words whose TF is below `least_tf` are left out.
    pub fn new(types: &[Vec<&[Symbol]>], least_tf: f64) -> Self {
        let of_length = |length| {
            let tfs: Vec<_> = types.par_iter().map(|own| frequencies(own, length)).collect();
            let frequent = |own: &HashMap<Word, f64>| {
                let in_all = |word| tfs.iter().filter_map(|tfs| tfs.get(word)).sum::<f64>();
                let words = own.iter().filter(|(_, tf)| **tf >= least_tf);
                let mut words: Vec<_> =
                    words.map(|(word, &tf)| (*word, tf, tf / in_all(word))).collect();
                words.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
                words
            };
            tfs.iter().map(frequent).collect()
        };
        Self { words: (2..=LONGEST_WORD).map(of_length).collect() }
    }

    /// Each type's features.
    pub fn features(&self, thresholds: Thresholds) -> Features {
        // Step 1.
        let mut lists = vec![Vec::new(); self.words[0].len()];
        for types in &self.words {
            let mut found = false;
            for (list, words) in lists.iter_mut().zip(types) {
                // Steps 2 and 3.
                let is_feature = |(word, tf, ntf): &&(Word, f64, f64)| {
                    *tf >= thresholds.tf
                        && *ntf >= thresholds.ntf
                        && !list.iter().any(|part| includes(word, part))
                };
                let new = words.iter().filter(is_feature).take(MOST_WORDS - list.len());
                let new: Vec<_> = new.map(|(word, ..)| *word).collect();
                found |= !new.is_empty();
                list.extend(new);
            }
            // Step 4.
            if !found && lists.iter().any(|list| !list.is_empty()) {
                break;
            }
        }
        Features(lists)
    }
}

/// A list of words for each type.
#[derive(PartialEq)]
pub(crate) struct Features(Vec<Vec<Word>>);

impl Features {
    pub fn cover_every_type(&self) -> bool {
        self.0.iter().all(|list| !list.is_empty())
    }

    /// Each type's initial model, over an alphabet of this size.
    pub fn models(&self, alphabet: usize) -> Vec<Hmm> {
        // Steps 5 and 6: every list gets a word of all symbols, and more of them up to the longest.
        let states = self.0.iter().map(Vec::len).max().unwrap_or(0) + 1;
        let weights = |word: Option<&Word>| {
            let mut weights = vec![if word.is_some() { 0.0 } else { 1.0 }; alphabet];
            word.into_iter()
                .flat_map(symbols)
                .for_each(|symbol| weights[usize::from(symbol)] += 1.0);
            weights
        };
        // Step 7.
        let model =
            |list: &Vec<Word>| Hmm::emitting((0..states).map(|state| weights(list.get(state))));
        self.0.iter().map(model).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn models(types: [&[Symbol]; 2], thresholds: Thresholds) -> Vec<Hmm> {
        Vocabulary::new(&types.map(|own| vec![own]), 0.0).features(thresholds).models(3)
    }

    #[test]
    fn a_types_own_words_become_its_states_and_the_rest_are_padding() {
        // The first has 00, 01 and 11, and the second 01 alone, with an NTF of 1 / (1 + 1/2).
        let [first, second] = [[0, 0, 1, 1].repeat(50), [0, 1].repeat(100)];
        let models = models([&first, &second], Thresholds::PAPER);
        let all = [1.0 / 3.0; 3];
        assert_eq!(models[0].emission(), [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], all]);
        assert_eq!(models[1].emission(), [[0.5, 0.5, 0.0], all, all]);
        assert_eq!(models[1].transition(), [all; 3]);
        assert_eq!(models[1].start(), all);
    }

    #[test]
    fn longer_words_are_tried_while_nothing_is_found() {
        // Both have the same pairs, as often. Only the second has three of a kind.
        let [first, second] = [[0, 0, 1, 1].repeat(50), [0, 0, 0, 1, 1, 1, 0, 1].repeat(25)];
        let models = models([&first, &second], Thresholds { tf: 0.03, ntf: 0.9 });
        assert_eq!(models[1].emission()[..2], [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        assert_eq!(models[0].states(), 3, "words that include those two are passed over");
    }

    #[test]
    fn types_that_are_alike_end_with_the_extra_word_alone() {
        let same = [0, 1, 2].repeat(30);
        assert_eq!(models([&same, &same], Thresholds::PAPER)[0].states(), 1);
    }
}
