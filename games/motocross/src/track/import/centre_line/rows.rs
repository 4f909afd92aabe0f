//! Splits a table's text into rows of cells, by whichever separator it uses.

use super::check_count;
use crate::track::import::{
    headings,
    number::{coordinate, hemisphere, unit_m},
};

/// The rarest in numbers and titles first, since the first wins a tie.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];
/// The rows by which a separator is chosen.
const SAMPLE_ROWS: usize = 500;
const COLUMNS: usize = 1000;

/// A row that is not empty.
pub(super) struct Row {
    pub line: u64,
    /// Up to its last cell that is not empty.
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The columns that hold numbers.
    pub fn numeric(&self) -> Vec<usize> {
        (0..self.cells.len()).filter(|&it| coordinate(&self.cells[it], None).is_some()).collect()
    }

    pub fn is_point(&self) -> bool {
        self.cells.iter().filter(|it| coordinate(it, None).is_some()).nth(1).is_some()
    }

    /// Whether it is a comment or a Markdown fence. A spreadsheet's `#N/A` and a point's number `#7` are not.
    pub fn is_comment(&self) -> bool {
        let is_words = |it: &str| {
            it.is_empty() || it.starts_with([' ', '\t']) || it.contains(char::is_lowercase)
        };
        self.cell(0).strip_prefix('#').is_some_and(is_words)
            || ["//", "```"].iter().any(|it| self.cell(0).starts_with(it))
    }
}

/// Words between spaces as cells. A unit or a hemisphere belongs to the word before it.
fn spaced(words: Vec<String>) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for word in words.into_iter().filter(|it| !it.is_empty()) {
        let is_suffix = |last: &str| {
            let is_letter = hemisphere(&word).is_some_and(|it| it.1.is_empty());
            word.starts_with(['(', '['])
                || (is_letter || unit_m(&word).is_some()) && coordinate(last, None).is_some()
        };
        match cells.last_mut() {
            Some(last) if is_suffix(last) => *last = format!("{last} {word}"),
            _ => cells.push(word),
        }
    }
    cells
}

fn split(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let (mut line, mut counted) = (1, 0);
    let row = move |record: csv::StringRecord| {
        // A record's position is before the empty lines above it.
        let at = record.position().map_or(counted, |it| it.byte() as usize);
        let rest = text.as_bytes().get(at..).unwrap_or_default();
        let at = at + rest.iter().take_while(|it| matches!(it, b'\r' | b'\n')).count();
        let passed = text.as_bytes().get(counted..at).unwrap_or_default();
        (line, counted) = (line + passed.iter().filter(|it| **it == b'\n').count() as u64, at);
        let cells = record.iter().take(COLUMNS).map(|it| it.trim_matches(['"', '\'']).to_owned());
        let mut cells = if separator == b' ' { spaced(cells.collect()) } else { cells.collect() };
        while cells.pop_if(|it| it.is_empty()).is_some() {}
        Row { line, cells }
    };
    // Text in memory, with rows of any length, gives the reader no cause to fail.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    records.map(row).filter(|it| !it.cells.is_empty())
}

/// Whether its rows are like `265,5 120,5`, which commas would also cut into numbers.
fn has_spaced_decimal_commas(text: &str) -> bool {
    let mut points = split(text, b' ').take(SAMPLE_ROWS).filter(Row::is_point).peekable();
    let is_numbers = |row: Row| {
        row.numeric().len() == row.cells.len() && !row.cells.iter().any(|it| it.ends_with(','))
    };
    points.peek().is_some() && points.all(is_numbers)
}

fn separator(text: &str) -> u8 {
    let points = |it: &u8| split(text, *it).take(SAMPLE_ROWS).filter(Row::is_point).count();
    let counts = SEPARATORS.map(|it| points(&it));
    // Bad rows must not hand the choice to a separator that cuts numbers or dates in two.
    let most = counts.into_iter().max().unwrap_or_default();
    let has_header = |it: &u8| {
        split(text, *it).take(SAMPLE_ROWS).any(|row| !headings::pairs(&row.cells).is_empty())
    };
    let best = counts.iter().position(|it| 2 * it > most);
    let best = best.or_else(|| SEPARATORS.iter().position(has_header)).unwrap_or_default();
    match SEPARATORS[best] {
        b',' if 2 * points(&b' ') > most && has_spaced_decimal_commas(text) => b' ',
        separator => separator,
    }
}

pub(super) fn read(text: &str) -> Result<Vec<Row>, String> {
    let rows: Vec<_> = split(text, separator(text)).take(super::POINTS + SAMPLE_ROWS + 1).collect();
    check_count(rows.len().saturating_sub(SAMPLE_ROWS))?;
    Ok(rows)
}
