//! Writes rows as CSV in which users' text stays text.

use crate::Cell;

/// One row, without its line end.
pub fn line(cells: &[Cell]) -> String {
    Vec::from_iter(cells.iter().map(field)).join(",")
}

/// `text` with its control characters spelled out, so that it cannot command a terminal.
pub fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(spell).collect()
}

/// A spreadsheet would run text that begins like a formula, and one that splits at semicolons, tabs
/// or line ends would find a beginning after each of those. After an apostrophe it is text. Other
/// control characters are spelled out, since the output may go to a terminal.
fn escape_formulas(text: &str) -> String {
    let guarded = |part: &str| {
        let start = part.trim_start_matches([' ', '"']);
        let guard = if start.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
        let words = part.trim_end_matches(['\t', '\n', '\r']);
        format!("{guard}{}{}", printable(words), &part[words.len()..])
    };
    // A carriage return alone would let the rest of a cell overwrite its line.
    let lines = text.split("\r\n").map(|line| line.replace('\r', "\n"));
    let lines = lines.map(|line| line.split_inclusive([';', '\t', '\n']).map(guarded).collect());
    lines.collect::<Vec<String>>().join("\r\n")
}

/// Most cells are a word, an id or a time, and need no closer look.
fn is_plain(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_alphanumeric())
        && text.bytes().all(|it| {
            it.is_ascii_alphanumeric() || matches!(it, b'_' | b' ' | b'-' | b'+' | b':' | b'.')
        })
}

/// As in Postgres's COPY, NULL is an empty field and empty text is `""`. A CSV library has one
/// spelling for both.
fn field(cell: &Cell) -> String {
    let text = match cell {
        Cell::Null => return String::new(),
        Cell::Literal(number) => return number.clone(),
        Cell::Text(text) if is_plain(text) => return text.clone(),
        Cell::Json(text) | Cell::Text(text) => escape_formulas(text),
    };
    let needs_quotes = text.is_empty() || text == r"\." || text.contains([',', '"', '\n', '\r']);
    if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
