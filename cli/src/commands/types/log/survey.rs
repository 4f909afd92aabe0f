//! A first pass over a file, which tells whether its rows are events or sequences.

use std::collections::HashSet;

use anyhow::{Result, bail};
use bastide_analytics::name_key;

use super::{
    Shape,
    cells::{self, is_several, parts, single_spaced, words},
    columns::Columns,
    lists::{self, Cell},
    missing::Missing,
    quoted,
};
use crate::csv_table::CsvTable;

/// Under a heading such as `actions`, cells of up to this many words may be events without a flag.
const EVENT_WORDS: usize = 4;
/// Up to one cell in this many may be an odd name, and does not prove a table of sequences.
const RARE: usize = 10;

#[derive(Default)]
pub struct Survey {
    pub rows: usize,
    /// The keys of the names that stand between separators, or in lists.
    pub names: HashSet<String>,
    has_repeated_player: bool,
    /// The cells of actions that are not missing.
    cells: usize,
    /// Those that are lists, or too long or repetitive for a name.
    sequences: usize,
    /// Those with a separator.
    separated: usize,
    /// The words, the line and the text of the cell with most words.
    longest: (usize, u64, String),
}

impl Survey {
    pub fn take(table: &CsvTable, columns: &Columns, missing: Missing) -> Result<Self> {
        let (mut survey, mut players) = (Self::default(), HashSet::new());
        table.rows(&columns.required(), |row| {
            survey.rows += 1;
            survey.has_repeated_player = survey.has_repeated_player
                || !players.insert(cells::identifier(row.cell(columns.player)).into_owned());
            if let Some(cell) = missing.value(row.cell(columns.action))? {
                survey.add(row.line, cell);
            }
            Ok(())
        })?;
        Ok(survey)
    }

    fn add(&mut self, line: u64, cell: &str) {
        self.cells += 1;
        let key = |name: &str| name_key(&single_spaced(name));
        let (text, is_list) = match lists::parse(cell) {
            Ok(Cell::Text(text)) => (text, false),
            Ok(Cell::BareList(text)) => (text, true),
            Ok(Cell::List(items)) => {
                self.names.extend(items.iter().map(|it| key(it)));
                ("", true)
            }
            // The second pass reports it.
            Err(_) => ("", true),
        };
        if parts(text).nth(1).is_some() {
            self.separated += 1;
            self.names.extend(parts(text).map(key));
        }
        self.sequences += usize::from(is_list || is_several(text));
        let words = words(cell).count();
        if words > self.longest.0 {
            self.longest = (words, line, quoted(cell));
        }
    }

    pub fn shape(&self, columns: &Columns) -> Result<Shape> {
        let (most_words, line, cell) = &self.longest;
        let has_time = !columns.times.is_empty();
        let several = self.sequences + self.separated;
        if !columns.is_plural {
            let is_log = 2 * self.sequences <= self.cells && (self.has_repeated_player || has_time);
            Ok(if is_log { Shape::Events } else { Shape::Sequences })
        } else if several * RARE > self.cells || !self.has_repeated_player {
            Ok(Shape::Sequences)
        } else if several == 0 && *most_words <= if has_time { EVENT_WORDS } else { 1 } {
            Ok(Shape::Events)
        } else {
            bail!(
                "line {line}: {cell} may be one action or several; \
                 give --rows events for one, or --rows sequences"
            )
        }
    }
}
