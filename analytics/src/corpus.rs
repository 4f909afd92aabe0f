//! The training data: players' actions, some labelled with a type.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::{Error, Symbol, UNKNOWN, limits};

/// What two actions or two labels are compared by: lower case, in Unicode's composed form.
pub fn name_key(name: &str) -> String {
    match name.is_ascii() {
        true => name.to_ascii_lowercase(),
        false => name.to_lowercase().nfc().collect(),
    }
}

/// Names, each with its index. Those with one [`name_key`] are one, and the first spelling is kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Names {
    pub all: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Names {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(name).or_else(|| self.indices.get(&name_key(name))).copied()
    }

    /// The index of `name`, which is added if it is new. With `most` names already, that is `full`.
    pub fn intern(&mut self, name: &str, most: usize, full: Error) -> Result<usize, Error> {
        if let Some(index) = self.find(name) {
            return Ok(index);
        } else if name.chars().count().min(name.nfc().count()) > limits::NAME_CHARS {
            return Err(Error::Name(name.chars().take(24).collect()));
        } else if self.all.len() == most {
            return Err(full);
        }
        self.indices.insert(name_key(name), self.all.len());
        self.all.push(name.nfc().collect());
        Ok(self.all.len() - 1)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub player: String,
    pub label: Option<usize>,
    pub actions: Vec<Symbol>,
}

/// A row that can be learned from.
#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub player: &'a str,
    pub label: usize,
    pub actions: &'a [Symbol],
}

/// Rows of actions, each a stretch of one player's play. Neither letter case nor Unicode form tells
/// actions or labels apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Corpus {
    pub(crate) alphabet: Names,
    pub(crate) labels: Names,
    pub(crate) rows: Vec<Row>,
}

impl Corpus {
    /// Adds a row. The label `unknown` counts as none, and so does that of a row with no actions.
    pub fn add<'a>(
        &mut self,
        player: &str,
        label: Option<&str>,
        actions: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), Error> {
        let symbol =
            |name| Ok(self.alphabet.intern(name, limits::SYMBOLS, Error::Symbols)? as Symbol);
        let actions = actions.into_iter().take(limits::ROW_ACTIONS + 1).map(symbol);
        let actions = actions.collect::<Result<Vec<_>, _>>()?;
        if actions.len() > limits::ROW_ACTIONS {
            return Err(Error::Length);
        }
        let label =
            label.filter(|label| !label.eq_ignore_ascii_case(UNKNOWN) && !actions.is_empty());
        let label = label.map(|label| self.labels.intern(label, limits::TYPES, Error::Types));
        self.rows.push(Row { player: player.into(), label: label.transpose()?, actions });
        Ok(())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The number of rows that have a label and actions.
    pub fn labelled(&self) -> usize {
        self.examples().len()
    }

    /// The number of different actions.
    pub fn symbols(&self) -> usize {
        self.alphabet.all.len()
    }

    /// The labelled rows' actions, with a list for each label in the order of their first rows.
    pub fn by_label(&self) -> Vec<Vec<&[Symbol]>> {
        by_label(&self.examples(), self.labels.all.len())
    }

    pub(crate) fn examples(&self) -> Vec<Example<'_>> {
        self.rows.iter().filter_map(Row::example).collect()
    }

    pub(crate) fn spell(&self, actions: &[Symbol]) -> impl Iterator<Item = &str> {
        actions.iter().map(|&symbol| self.alphabet.all[usize::from(symbol)].as_str())
    }

    /// Some of its examples, with only the actions and labels that they have.
    pub(crate) fn subset<'a>(
        &self,
        examples: impl IntoIterator<Item = Example<'a>>,
    ) -> Result<Self, Error> {
        let mut subset = Self::default();
        for Example { player, label, actions } in examples {
            subset.add(player, Some(&self.labels.all[label]), self.spell(actions))?;
        }
        Ok(subset)
    }
}

impl Row {
    fn example(&self) -> Option<Example<'_>> {
        Some(Example { player: &self.player, label: self.label?, actions: &self.actions })
    }
}

pub(crate) fn by_label<'a>(examples: &[Example<'a>], labels: usize) -> Vec<Vec<&'a [Symbol]>> {
    let mut lists = vec![Vec::new(); labels];
    examples.iter().for_each(|example| lists[example.label].push(example.actions));
    lists
}
