//! The words that programs write in place of a value.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use bastide_analytics::UNKNOWN;

use super::cells::{single_spaced, without_zero_fraction};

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
/// `#N/A` in the spreadsheets of other languages.
const TRANSLATIONS: [&str; 15] = [
    "#NV",
    "#N/B",
    "#N/D",
    "#N/D!",
    "#N/DISP",
    "#I/T",
    "#SAKNAS!",
    "#PUUTTUU!",
    "#HIÁNYZIK",
    "#NEDOSTUPNÝ",
    "#NENÍ_K_DISPOZICI",
    "#YOK",
    "#Н/Д",
    "#Δ/Υ",
    "#N/V",
];
/// These mean "missing" as a label, and may well be actions.
const LABEL_WORDS: [&str; 7] = [UNKNOWN, "missing", "unlabelled", "unlabeled", "(none)", "?", "."];

/// Whether it is such as `#REF!`, `#NAME?` or `#¡VALOR!`: a formula failed, so the value is lost and
/// not merely absent.
fn is_error(cell: &str) -> bool {
    cell.strip_prefix('#').and_then(|it| it.strip_suffix(['!', '?'])).is_some_and(|word| {
        word.contains(char::is_uppercase)
            && word.chars().all(|it| it.is_uppercase() || "¡¿/0._".contains(it))
    })
}

/// The words of `--missing`, or else the usual ones. An empty cell is always missing.
#[derive(Clone, Copy)]
pub struct Missing<'a>(pub Option<&'a [String]>);

impl Missing<'_> {
    fn any(self, is_same: impl Fn(&str) -> bool) -> bool {
        match self.0 {
            Some(words) => words.iter().any(|it| is_same(it)),
            None => WORDS.into_iter().chain(TRANSLATIONS).any(is_same),
        }
    }

    /// Whether it is such a word as programs spell it. A player may be called Nan.
    pub fn is_exactly(self, text: &str) -> bool {
        text.is_empty() || self.any(|word| word == text)
    }

    /// The cell, unless it is such a word in any letter case.
    pub fn value(self, cell: &str) -> Result<Option<&str>> {
        let is_missing = cell.is_empty() || self.any(|word| word.eq_ignore_ascii_case(cell));
        ensure!(is_missing || !is_error(cell), "{cell} is a spreadsheet's error, and no value");
        Ok((!is_missing).then_some(cell))
    }

    /// The label that a cell gives.
    pub fn label(self, cell: &str) -> Result<Option<Cow<'_, str>>> {
        let words = if self.0.is_none() { &LABEL_WORDS[..] } else { &[UNKNOWN] };
        let is_given = |cell: &&str| !words.iter().any(|word| word.eq_ignore_ascii_case(cell));
        Ok(self.value(cell)?.filter(is_given).map(without_zero_fraction).map(single_spaced))
    }
}
