//! `doctor`: checks a server's surroundings, whether or not it is running, and changes nothing.

mod clock;
mod network;
mod storage;

use anyhow::{Result, ensure};
use serde_json::json;

use super::serve::Place;
use crate::{output, storage::Storage};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Print a JSON object for each finding
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Ok,
    Warning,
    Fault,
}

/// What a check has found, and what to do about it.
type Finding = (Verdict, String);

fn ok(text: impl Into<String>) -> Finding {
    (Verdict::Ok, text.into())
}

fn warning(text: impl Into<String>) -> Finding {
    (Verdict::Warning, text.into())
}

fn fault(text: impl Into<String>) -> Finding {
    (Verdict::Fault, text.into())
}

pub async fn run(args: Args, storage: &Storage) -> Result<()> {
    let (mut config, data) = args.place.resolve(storage)?;
    let database = config.database(&data)?;
    let (facts, mut of_database) = storage::database(&database).await;
    let access = config.settle_access(facts.state.was_members_only());
    let ((ports, is_running), clock) =
        tokio::join!(network::ports(&config), clock::check(&config, facts.clock_ahead_ms));
    if is_running && facts.size_bytes == 0 {
        of_database.push(warning(
            "the running server may use another. Give this command the server's --config or --data",
        ));
    }
    let checks = [
        ("ports", ports),
        ("certificate", vec![network::certificate(&config, &facts.state)]),
        ("access", vec![ok(access)]),
        ("clock", clock),
        ("database", of_database),
        ("disk", storage::disk(&config, (&database, &data), &facts)),
    ];
    let mut faults = 0;
    for (check, findings) in checks {
        for (verdict, text) in findings {
            faults += usize::from(verdict == Verdict::Fault);
            let verdict = ["ok", "warning", "fault"][verdict as usize];
            match args.json {
                true => output::write_json(
                    &mut std::io::stdout(),
                    &json!({"check": check, "verdict": verdict, "text": text}),
                )?,
                false => {
                    output::line(format_args!("{verdict:8}{check:12}{}", output::printable(&text)))?
                }
            }
        }
    }
    ensure!(faults == 0, "{faults} of the findings must be mended");
    Ok(())
}
