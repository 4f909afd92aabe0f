//! `bench reckoning --trace`: recorded positions, beside textbook dead reckoning.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bastide_protocol::motion::reckoning::{Policy, TraceRow, trace, trace_baseline};
use serde_json::json;

use super::{Report, rounded};
use crate::{place::read_text, sheet};

const FILE_BYTES: u64 = 256 << 20;
const COLUMNS: [&str; 5] = ["id", "t", "x", "y", "z"];

pub fn run(files: &[PathBuf]) -> Result<Report> {
    let (policy, mut rows, mut worst) = (Policy::default(), Vec::new(), 0.0_f64);
    for file in files {
        let (text, name) = (read_text(file, FILE_BYTES)?, || file.display().to_string());
        let positions = positions(&text).with_context(name)?;
        let baseline = trace_baseline(policy.distance_m.into(), &positions).with_context(name)?;
        let ours = trace(policy, &positions).with_context(name)?;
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
    Ok(Report { name: "reckoning", rows, headline: rounded(worst), unit })
}

fn positions(text: &str) -> Result<Vec<TraceRow>> {
    let mut rows = Vec::new();
    sheet::read(text, COLUMNS, &[], |cells| {
        let bad = |at: usize| move || format!("{} is not a number", COLUMNS[at]);
        let [t, x, y, z] =
            [1, 2, 3, 4].map(|at| cells[at].replace(',', ".").parse().with_context(bad(at)));
        let id = cells[0].parse().context("id is not a whole number")?;
        rows.push(TraceRow { id, t: t?, x: x?, y: y?, z: z? });
        Ok(())
    })?;
    ensure!(!rows.is_empty(), "it has no positions");
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::positions;

    #[test]
    fn a_spreadsheets_trace_reads_as_a_clean_one() {
        let saved = "\u{feff}Walk one\r\n\r\nT;ID;X;Y;Z\r\n0,5;7;1;2;3\r\n;;;;\r\n";
        assert_eq!(positions(saved).unwrap(), positions("id,t,x,y,z\n7,0.5,1,2,3").unwrap());
        let error = positions("title\nid,t,x,y,z\n1,0,0,0,0\n1,1,0,north,0").unwrap_err();
        assert!(format!("{error:#}").starts_with("line 4: y is not a number"));
    }
}
