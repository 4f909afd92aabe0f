//! Splits a cell into its actions.

use std::{borrow::Cow, collections::HashSet};

use anyhow::{Result, ensure};
use bastide_analytics::name_key;
use unicode_normalization::UnicodeNormalization;

use super::{
    lists::{self, Cell},
    quoted,
};

/// Without `--separator`, these stand between actions whose names may have spaces.
const SEPARATORS: [char; 3] = [',', ';', '|'];
/// More words than this are not taken for the name of one action.
const NAME_WORDS: usize = 8;

fn is_gap(it: char) -> bool {
    it.is_whitespace() || SEPARATORS.contains(&it)
}

/// The text between spaces and separators.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_gap).filter(|it| !it.is_empty())
}

/// The text between separators.
pub fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(SEPARATORS).map(str::trim).filter(|it| !it.is_empty())
}

/// Whether it has too many words for a name, or one of three or more words twice.
pub fn is_several(text: &str) -> bool {
    if !text.contains(is_gap) {
        return false;
    }
    let words: Vec<_> = words(text).take(NAME_WORDS + 1).collect();
    let repeats = (1..words.len()).any(|at| words[..at].contains(&words[at]));
    words.len() > NAME_WORDS || (words.len() > 2 && repeats)
}

/// `3` for `3.0`, as pandas writes the whole numbers of a column that has a gap.
pub fn without_zero_fraction(text: &str) -> &str {
    let is_whole = |(whole, fraction): &(&str, &str)| {
        whole.parse::<i128>().is_ok()
            && !fraction.is_empty()
            && fraction.bytes().all(|it| it == b'0')
    };
    text.split_once('.').filter(is_whole).map_or(text, |it| it.0)
}

/// A player's or a match's name in one spelling: in Unicode's composed form, and `3` for `3.0`.
pub fn identifier(text: &str) -> Cow<'_, str> {
    let text = without_zero_fraction(text);
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// A name with one ordinary space between its words.
pub fn single_spaced(name: &str) -> Cow<'_, str> {
    match name.contains(char::is_whitespace) {
        true => name.split_whitespace().collect::<Vec<_>>().join(" ").into(),
        false => name.into(),
    }
}

/// The items of a list, each [`single_spaced`].
pub fn tidied(items: Vec<Cow<'_, str>>) -> Vec<Cow<'_, str>> {
    let tidy = |item| match item {
        Cow::Borrowed(name) => single_spaced(name),
        Cow::Owned(name) => single_spaced(&name).into_owned().into(),
    };
    items.into_iter().map(tidy).collect()
}

/// How the cells of one file are split.
pub enum Splitter<'a> {
    /// At spaces and separators alike.
    Words,
    /// At this text alone.
    At(&'a str),
    /// At separators.
    Parts {
        /// The keys of the names that stand between separators, or in lists.
        names: HashSet<String>,
        have_spaces: bool,
    },
}

impl<'a> Splitter<'a> {
    pub fn new(separator: Option<&'a str>, names: HashSet<String>) -> Self {
        match separator {
            Some("space" | " ") => Self::Words,
            Some(text) => Self::At(text),
            None if names.is_empty() => Self::Words,
            None => Self::Parts { have_spaces: names.iter().any(|it| it.contains(' ')), names },
        }
    }

    pub fn split<'c>(&self, cell: &'c str) -> Result<Vec<Cow<'c, str>>> {
        let text = match lists::parse(cell)? {
            Cell::List(items) => return Ok(tidied(items)),
            Cell::Text(text) | Cell::BareList(text) => text,
        };
        let names: Vec<_> = match self {
            Self::At(gap) => text.split(gap).map(str::trim).filter(|it| !it.is_empty()).collect(),
            Self::Parts { .. } if parts(text).nth(1).is_some() => {
                let unclear = parts(text).find(|part| is_several(part));
                ensure!(
                    unclear.is_none(),
                    "{} may be one action or several; give --separator space, or such as \
                     --separator ',' if spaces belong to the names",
                    quoted(unclear.unwrap_or_default())
                );
                parts(text).collect()
            }
            Self::Parts { names, have_spaces: true } if is_one_name(text, names) => {
                parts(text).collect()
            }
            Self::Words | Self::Parts { .. } => words(text).collect(),
        };
        Ok(names.into_iter().map(single_spaced).collect())
    }
}

/// Whether a cell without separators, in a file that has them, is a single action.
fn is_one_name(text: &str, names: &HashSet<String>) -> bool {
    let is_known = |name: &str| names.contains(&name_key(&single_spaced(name)));
    is_known(text) || (!is_several(text) && !words(text).all(is_known))
}
