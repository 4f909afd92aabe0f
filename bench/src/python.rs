//! Steps a second from Python, beside `exec:` and PettingZoo's Connect Four.

use std::{path::PathBuf, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::harness::{Report, quantile};

const STEPS: &str = include_str!("../../benches/python_steps.py");
/// An `exec:` bot that reads each message, and hardly thinks.
const BOT: &str = r#"
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] in ("turn", "tick"):
        print(json.dumps(message["legal"][0] if "legal" in message else {}), flush=True)
"#;
/// For each game, the flags of a series that takes a second or two.
const SERIES: [(&str, &str); 3] = [
    ("carcassonne", "--copies 2 --games 4"),
    ("motocross", "--fast --set time_limit_s=120"),
    ("urban", "--fast --copies 3 --set citizens=0 --set time_limit_s=60"),
];

#[derive(clap::Args)]
pub struct Args {
    /// A Python that has the package bastide, and pygame for Connect Four
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
    /// The length of a round
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=600))]
    seconds: u32,
    /// Each figure is the median of so many
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=100))]
    rounds: u32,
}

fn json_lines(command: &mut Command) -> Result<Vec<Value>> {
    let program = command.get_program().display().to_string();
    let ran = command.output().with_context(|| format!("cannot run {program}"))?;
    ensure!(ran.status.success(), "{program} failed: {}", String::from_utf8_lossy(&ran.stderr));
    Ok(serde_json::Deserializer::from_slice(&ran.stdout).into_iter().collect::<Result<_, _>>()?)
}

/// The answers of all seats for each second of a whole `bastide match`, one match at a time.
fn exec_rate(args: &Args, game: &str, flags: &str) -> Result<f64> {
    let data = tempfile::tempdir()?;
    let bot = shlex::try_join([&*args.python.to_string_lossy(), "-c", BOT])?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["match", game, "--json", "--parallel", "1", "--bots", &format!("exec:{bot}")]);
    command.args(flags.split(' ')).arg("--data").arg(data.path()).env_remove("DATABASE_URL");
    let (began, matches) = (Instant::now(), json_lines(&mut command)?);
    let seats = matches.iter().filter_map(|it| it["thinking"].as_array()).flatten();
    Ok(seats.filter_map(|it| it["moves"].as_f64()).sum::<f64>() / began.elapsed().as_secs_f64())
}

pub fn run(args: &Args) -> Result<Report> {
    let flags = [args.seconds, args.rounds].map(|it| it.to_string());
    // With -I, a folder called bastide in the working one is not taken for the package.
    let mut rows = json_lines(Command::new(&args.python).args(["-I", "-c", STEPS]).args(flags))?;
    let headline = rows.iter().find(|row| row["game"] == "carcassonne");
    let headline =
        headline.and_then(|row| row["steps_per_s"].as_f64()).context("it printed no figure")?;
    for (game, flags) in SERIES {
        let rates = (0..args.rounds).map(|_| exec_rate(args, game, flags));
        let median = quantile(rates.collect::<Result<Vec<_>>>()?, 0.5);
        rows.push(json!({"game": game, "through": "exec:", "steps_per_s": median}));
    }
    Ok(Report::new("python", rows, headline, "Carcassonne steps a second, one at a time"))
}
