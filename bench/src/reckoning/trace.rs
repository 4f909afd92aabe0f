//! Follows recorded positions with our reckoning, beside textbook dead reckoning.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bastide_cli::{csv_table, decimal::DecimalMark, files::read_text};
use bastide_netcode::reckoning::{Policy, TraceError, TraceRow, trace, trace_baseline};
use serde_json::json;

use crate::harness::{Report, rounded};

const FILE_BYTES: u64 = 256 << 20;
const COLUMNS: [&str; 5] = ["id", "t", "x", "y", "z"];

pub fn run(files: &[PathBuf]) -> Result<Report> {
    let (policy, mut rows, mut worst) = (Policy::default(), Vec::new(), 0.0_f64);
    for file in files {
        let (text, name) = (read_text(file, FILE_BYTES)?, || file.display().to_string());
        let positions = Positions::read(&text).with_context(name)?;
        let located = |error| positions.locate(error).context(name());
        let baseline =
            trace_baseline(policy.distance_m.into(), &positions.rows).map_err(located)?;
        let ours = trace(policy, &positions.rows).map_err(located)?;
        let share = |updates: u64| updates as f64 / baseline.updates as f64;
        worst = worst.max(share(ours.updates));
        rows.extend([("textbook", baseline), ("ours", ours)].map(|(method, it)| {
            json!({
                "file": file.file_name().unwrap_or_default().to_string_lossy(), "method": method,
                "updates": it.updates, "share": rounded(share(it.updates)),
                "mean_error_m": rounded(it.mean_error_m), "p99_error_m": rounded(it.p99_error_m),
            })
        }));
    }
    let unit = "times the textbook's updates, on the hardest file";
    Ok(Report::new("reckoning", rows, rounded(worst), unit))
}

/// A file's positions, in the order of time within each track, and the line of each.
#[derive(Debug)]
struct Positions {
    rows: Vec<TraceRow>,
    lines: Vec<u64>,
}

impl Positions {
    /// The file has decimal points, or else decimal commas.
    fn read(text: &str) -> Result<Self> {
        let [point, comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| rows(text, mark));
        let mut rows = match (point, comma) {
            (Ok(rows), Err(_)) | (Err(_), Ok(rows)) => rows,
            (Ok(point), Ok(comma)) => {
                if let Some(line) = point.line_with_comma.filter(|_| point.rows != comma.rows) {
                    bail!("line {line}: a comma may mark decimals or thousands; write 1234.5");
                }
                point
            }
            // The mark that reads more of the file is the file's.
            (Err(point), Err(comma)) => {
                return Err(if comma.0 > point.0 { comma.1 } else { point.1 });
            }
        }
        .rows;
        ensure!(!rows.is_empty(), "it has no positions");
        rows.sort_by(|(a, _), (b, _)| a.id.cmp(&b.id).then(a.t.total_cmp(&b.t)));
        let (rows, lines) = rows.into_iter().unzip();
        Ok(Self { rows, lines })
    }

    /// The error with the line of the row that it counts to.
    fn locate(&self, error: TraceError) -> anyhow::Error {
        match error {
            TraceError::Order(row) => anyhow!(
                "lines {} and {} give one id two positions less than 0.1 ms apart",
                self.lines[row - 2],
                self.lines[row - 1]
            ),
            TraceError::Range(row) => anyhow!(
                "line {}: {}",
                self.lines[row - 1],
                error.to_string().replacen(&format!("row {row}"), "it", 1)
            ),
            _ => error.into(),
        }
    }
}

#[derive(Default)]
struct Rows {
    rows: Vec<(TraceRow, u64)>,
    line_with_comma: Option<u64>,
}

/// The rows under one decimal mark. An error comes with the number of rows before it.
fn rows(text: &str, mark: DecimalMark) -> Result<Rows, (usize, anyhow::Error)> {
    let mut found = Rows::default();
    let read = csv_table::read(text, COLUMNS, &[], |line, cells| {
        let [t, x, y, z] = [1, 2, 3, 4].map(|at| {
            mark.number(cells[at])
                .with_context(|| format!("{} is not a number: {:?}", COLUMNS[at], cells[at]))
        });
        let id = cells[0].strip_suffix(".0").unwrap_or(cells[0]).parse().ok();
        let id = id.with_context(|| format!("id is not a whole number: {:?}", cells[0]))?;
        if cells[1..].iter().any(|it| it.contains(',')) {
            found.line_with_comma.get_or_insert(line);
        }
        found.rows.push((TraceRow { id, t: t?, x: x?, y: y?, z: z? }, line));
        Ok(())
    });
    match read {
        Ok(()) => Ok(found),
        Err(error) => Err((found.rows.len(), error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheets_trace_reads_as_a_clean_one() {
        let clean = Positions::read("id,t,x,y,z\n7,0.5,1234.5,-2,3\n7,1,0,0,0").unwrap().rows;
        for saved in [
            "\u{feff}Walk one\r\n\r\nT;ID;X;Y;Z\r\n0,5;7;1.234,5;-2;3\r\n;;;;\r\n1;7;0;0;0",
            "id,t,x,y,z\n7,1,0,0,0\n7.0,0.5,\"1,234.5\",\u{2212}2,3",
        ] {
            assert_eq!(Positions::read(saved).unwrap().rows, clean, "{saved}");
        }
    }

    #[test]
    fn a_bad_row_is_refused_by_its_line() {
        for (rows, cause) in [
            ("1;0,5;0;0;0\n1;1;0;north;0", "line 4: y is not a number: \"north\""),
            ("1;0;NaN;0;0", "line 3: x is not a number"),
            ("1;0;1,234;0;0", "line 3: a comma may mark decimals or thousands"),
        ] {
            let error = Positions::read(&format!("title\nid;t;x;y;z\n{rows}")).unwrap_err();
            assert!(format!("{error:#}").starts_with(cause), "{error:#}");
        }
        let twice = Positions::read("id,t,x,y,z\n1,5,0,0,0\n1,0,0,0,0\n1,5,1,0,0").unwrap();
        let error = twice.locate(trace_baseline(1.0, &twice.rows).unwrap_err());
        assert!(error.to_string().starts_with("lines 2 and 4"), "{error}");
    }
}
