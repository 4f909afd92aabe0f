//! Prints lines, tables and progress bars.

use std::{
    fmt::Display,
    io::{self, Write},
};

pub use bastide_store::csv::printable;
use comfy_table::{Table, presets};
use indicatif::{ProgressBar, ProgressStyle};

/// Prints a line. Unlike `println!`, it does not panic when the reader has gone.
pub fn line(text: impl Display) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout().lock(), "{text}")?)
}

/// Prints JSON on a line. The encoder leaves DEL and the C1 controls as they are, and a terminal would
/// obey those.
pub(crate) fn write_json(out: &mut impl Write, json: &impl Display) -> io::Result<()> {
    let escape =
        |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    match json.to_string() {
        text if text.contains(char::is_control) => {
            writeln!(out, "{}", String::from_iter(text.chars().map(escape)))
        }
        text => writeln!(out, "{text}"),
    }
}

/// Whether the reader of the output has had enough, as `head` does.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// A tournament's points, to two places at most: heats give fractions.
pub fn points(points: f64) -> String {
    ((points * 100.0).round() / 100.0).to_string()
}

/// A Markdown table, whose cells are made printable.
pub fn table<R: IntoIterator<Item: AsRef<str>>>(
    header: impl IntoIterator<Item: AsRef<str>>,
    rows: impl IntoIterator<Item = R>,
) -> Table {
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN);
    table.set_header(header.into_iter().map(|name| printable(name.as_ref())));
    table
        .add_rows(rows.into_iter().map(|row| row.into_iter().map(|cell| printable(cell.as_ref()))));
    table
}

/// A bar on standard error, for so many of `what`.
pub fn progress(count: u64, what: &str) -> anyhow::Result<ProgressBar> {
    let template = format!("{{bar:40}} {{pos}}/{{len}} {what}, {{eta}} left  {{msg}}");
    Ok(ProgressBar::new(count).with_style(ProgressStyle::with_template(&template)?))
}
