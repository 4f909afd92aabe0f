//! Reads players' actions from a CSV file, with a row for each action or for each sequence.

mod cells;
mod columns;
mod dates;
mod events;
mod lists;
mod missing;
mod order;
mod survey;
#[cfg(test)]
mod tests;
mod ties;
mod times;

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use bastide_analytics::{Corpus, name_key};
use unicode_normalization::UnicodeNormalization;

use self::{cells::Splitter, columns::Columns, dates::DateOrder, missing::Missing, survey::Survey};
use crate::{csv_table::CsvTable, decimal::DecimalMark, files::read_text};

const HEADING: &str = "Reading FILE";
const FILE_BYTES: u64 = 1 << 30;
/// An error quotes this much of a cell.
const QUOTED_CHARS: usize = 60;

/// The flags that say how a file is read, where the file itself leaves that open.
#[derive(clap::Args, Clone, Default)]
pub struct Format {
    /// The column of players [default: by its heading]
    #[arg(long, value_name = "HEADING", requires = "file", help_heading = HEADING)]
    player_column: Option<String>,
    /// The column of actions [default: by its heading]
    #[arg(long, value_name = "HEADING", requires = "file", help_heading = HEADING)]
    action_column: Option<String>,
    /// The column of labels, or none [default: by its heading]
    #[arg(long, value_name = "HEADING", requires = "file", help_heading = HEADING)]
    label_column: Option<String>,
    /// The columns that order an event log, or none for the file's order [default: by heading]
    #[arg(long, value_name = "HEADING,…", value_delimiter = ',', requires = "file", help_heading = HEADING)]
    time_column: Vec<String>,
    /// What the rows are [default: as their cells show]
    #[arg(long, requires = "file", help_heading = HEADING)]
    rows: Option<Shape>,
    /// What stands between the actions of a cell: any text, or space [default: as the cells show]
    #[arg(long, value_name = "TEXT", requires = "file", help_heading = HEADING, allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    separator: Option<String>,
    /// How to read a date such as 01/02/2026
    #[arg(long, requires = "file", help_heading = HEADING)]
    dates: Option<DateOrder>,
    /// How to read a time such as 1,234
    #[arg(long, requires = "file", help_heading = HEADING)]
    decimal: Option<DecimalMark>,
    /// The words that mean "missing", or '' for none [default: NA, null, None and the like]
    #[arg(
        long,
        value_name = "WORD,…",
        value_delimiter = ',',
        requires = "file", help_heading = HEADING,
        allow_hyphen_values = true
    )]
    missing: Option<Vec<String>>,
}

/// What a file's rows are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Shape {
    /// Each is one action, and a player's rows make one sequence
    Events,
    /// Each is a sequence of actions
    Sequences,
}

/// A stretch of one player's play.
pub struct Sequence<'a> {
    pub player: &'a str,
    pub label: Option<&'a str>,
    pub actions: &'a [&'a str],
}

type Sink<'a> = &'a mut dyn FnMut(Sequence) -> Result<()>;

impl Format {
    /// Gives `each` the sequences of a file, and warns of missing actions and of mistyped labels.
    pub fn read(&self, file: &Path, each: Sink) -> Result<()> {
        let (text, mut labels) = (read_text(file, FILE_BYTES)?, BTreeSet::new());
        let read = self.read_text(&text, &mut |sequence| {
            labels.extend(sequence.label.map(name_key));
            each(sequence)
        });
        let gaps = read.with_context(|| file.display().to_string())?;
        if let Some([a, b]) = look_alikes(&labels) {
            tracing::warn!("{}: the labels {a:?} and {b:?} count as two", file.display());
        }
        if let Some(line) = gaps.first_line {
            tracing::warn!(
                "{}: missing actions are left out: {} in all, the first on line {line}",
                file.display(),
                gaps.count
            );
        }
        Ok(())
    }

    pub fn corpus(&self, file: &Path) -> Result<Corpus> {
        let mut corpus = Corpus::default();
        self.read(file, &mut |it| {
            Ok(corpus.add(it.player, it.label, it.actions.iter().copied())?)
        })?;
        ensure!(corpus.symbols() > 0, "{}: no row has an action", file.display());
        Ok(corpus)
    }

    fn read_text(&self, text: &str, each: Sink) -> Result<Gaps> {
        let table = columns::open(text, self)?;
        let (columns, missing) = (Columns::find(&table, self)?, Missing(self.missing.as_deref()));
        let survey = Survey::take(&table, &columns, missing)?;
        ensure!(survey.rows > 0, "it has no rows below its header");
        let shape = self.rows.or(self.separator.as_ref().map(|_| Shape::Sequences));
        match shape.map_or_else(|| survey.shape(&columns), Ok)? {
            Shape::Events => events::read(&table, &columns, self, each),
            Shape::Sequences => {
                let splitter = Splitter::new(self.separator.as_deref(), survey.names);
                sequences(&table, &columns, &splitter, missing, each)
            }
        }
    }
}

/// The actions that were missing from rows.
#[derive(Debug, Default, PartialEq)]
struct Gaps {
    count: usize,
    first_line: Option<u64>,
}

impl Gaps {
    fn add(&mut self, line: u64) {
        self.count += 1;
        self.first_line.get_or_insert(line);
    }
}

/// Reads a file in which each row is a sequence.
fn sequences(
    table: &CsvTable,
    columns: &Columns,
    splitter: &Splitter,
    missing: Missing,
    each: Sink,
) -> Result<Gaps> {
    let mut gaps = Gaps::default();
    table.rows(&columns.required(), |row| {
        let player = row.cell(columns.player);
        ensure!(!player.is_empty(), "it names no player");
        let label = missing.label(columns.label.map_or("", |at| row.cell(at)))?;
        let items = splitter.split(missing.value(row.cell(columns.action))?.unwrap_or_default())?;
        let mut actions = Vec::with_capacity(items.len());
        for item in &items {
            match missing.is_exactly(item) {
                true => gaps.add(row.line),
                false => actions.push(item.as_ref()),
            }
        }
        each(Sequence {
            player: &cells::identifier(player),
            label: label.as_deref(),
            actions: &actions,
        })
    })?;
    Ok(gaps)
}

/// Two labels that differ only in the width of their letters, in spaces or in stray punctuation.
fn look_alikes(labels: &BTreeSet<String>) -> Option<[&str; 2]> {
    let mut seen = HashMap::new();
    labels.iter().find_map(|label| {
        let letters: String = label.nfkc().filter(|it| !" _.,;:*'\"".contains(*it)).collect();
        Some([seen.insert(letters, label.as_str())?, label.as_str()])
    })
}

/// A cell as an error shows it.
fn quoted(cell: &str) -> String {
    match cell.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{:?}…", &cell[..end]),
        None => format!("{cell:?}"),
    }
}
