//! The words that programs write in place of a value.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use bastide_analytics::UNKNOWN;

use super::cells::single_spaced;

const WORDS: [&str; 27] = [
    "NA",
    "N/A",
    "n/a",
    "n.a.",
    "#N/A",
    "#NA",
    "<NA>",
    "NA_character_",
    "NaN",
    "nan",
    "NaT",
    "NULL",
    "null",
    "(null)",
    "<null>",
    "[NULL]",
    "None",
    "nil",
    "<nil>",
    "undefined",
    "(not set)",
    "(blank)",
    "\\N",
    "-",
    "--",
    "–",
    "—",
];
/// These mean "missing" as a label, and may well be actions.
const LABEL_WORDS: [&str; 7] = [UNKNOWN, "missing", "unlabelled", "unlabeled", "(none)", "?", "."];
/// A spreadsheet's formula failed, so the value is lost and not merely absent.
const ERRORS: [&str; 7] = ["#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"];

/// The words of `--missing`, or else the usual ones. An empty cell is always missing.
#[derive(Clone, Copy)]
pub struct Missing<'a>(pub Option<&'a [String]>);

impl Missing<'_> {
    fn any(self, is_same: impl Fn(&str) -> bool) -> bool {
        match self.0 {
            Some(words) => words.iter().any(|it| is_same(it)),
            None => WORDS.into_iter().any(is_same),
        }
    }

    /// Whether it is such a word as programs spell it. A player may be called Nan.
    pub fn is_exactly(self, text: &str) -> bool {
        text.is_empty() || self.any(|word| word == text)
    }

    /// The cell, unless it is such a word in any letter case.
    pub fn value(self, cell: &str) -> Result<Option<&str>> {
        ensure!(!ERRORS.contains(&cell), "{cell} is a spreadsheet's error, and no value");
        let is_missing = cell.is_empty() || self.any(|word| word.eq_ignore_ascii_case(cell));
        Ok((!is_missing).then_some(cell))
    }

    /// The label that a cell gives.
    pub fn label(self, cell: &str) -> Result<Option<Cow<'_, str>>> {
        let words = if self.0.is_none() { &LABEL_WORDS[..] } else { &[UNKNOWN] };
        let is_given = |cell: &&str| !words.iter().any(|word| word.eq_ignore_ascii_case(cell));
        Ok(self.value(cell)?.filter(is_given).map(single_spaced))
    }
}
