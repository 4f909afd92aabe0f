//! Checks a log whose times are too coarse to order most of a player's rows.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::{Format, columns::Columns, dates::Kind, times::Times};
use crate::csv_table::CsvTable;

/// A column is judged by this many of the tied rows.
const SAMPLE_ROWS: usize = 2000;

/// Refuses the log if a spare column could order the tied rows, and otherwise warns. Each of `runs`
/// has the lines of one player and one time.
pub fn check(
    table: &CsvTable,
    columns: &Columns,
    format: &Format,
    runs: &[Vec<u64>],
) -> Result<()> {
    let Some(&[first, second, ..]) = runs.first().map(Vec::as_slice) else { return Ok(()) };
    let times: Vec<_> = columns.times.iter().map(|&at| table.headings[at].as_str()).collect();
    let times = times.join(",");
    let cause = format!(
        "most of a player's rows share their {times:?} with another, as lines {first} and {second} do"
    );
    if format.time_column.is_empty()
        && let Some(at) = ordering_column(table, columns, format, runs)?
    {
        bail!(
            "{cause}; give --time-column {:?} to order them by that column, or --time-column \
             {times:?} to leave them in the order of the file",
            format!("{times},{}", table.headings[at])
        );
    }
    tracing::warn!("{cause}; such rows are taken in the order of the file");
    Ok(())
}

/// A spare column of times, or else of numbers, that tells most tied rows apart and would move some.
fn ordering_column(
    table: &CsvTable,
    columns: &Columns,
    format: &Format,
    runs: &[Vec<u64>],
) -> Result<Option<usize>> {
    let lines =
        runs.iter().enumerate().flat_map(|(run, it)| it.iter().map(move |line| (*line, run)));
    let run_of_line: HashMap<_, _> = lines.take(SAMPLE_ROWS).collect();
    let spare = (0..table.headings.len()).filter(|&at| columns.is_spare(at));
    let (mut spare, mut row_runs) = (spare.map(Times::new).collect::<Vec<_>>(), Vec::new());
    table.rows(&columns.required(), |row| {
        if let Some(&run) = run_of_line.get(&row.line) {
            row_runs.push(run);
            spare.retain_mut(|it| it.push(row.line, row.cell(it.column), format).is_ok());
        }
        Ok(())
    })?;
    let could_order = |times: &&Times| {
        let mut rows: Vec<_> = row_runs.iter().zip(times.reading(0)).collect();
        rows.sort_by_key(|it| it.0);
        let would_move = !rows.is_sorted();
        rows.sort();
        let apart = rows.chunk_by(|a, b| a == b).filter(|it| it.len() == 1).count();
        would_move && 2 * apart > rows.len()
    };
    let best = spare.iter().filter(could_order).min_by_key(|it| it.kind() == Some(Kind::Number));
    Ok(best.map(|it| it.column))
}
