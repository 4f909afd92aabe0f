//! Counts random games of Carcassonne, played by the rules' fast path.

use std::time::{Duration, Instant};

use anyhow::Result;
use bastide_carcassonne::{Expansions, Options, Position};
use bastide_protocol::Seed;
use serde_json::{Value, json};

use crate::harness::{Report, Usage, rounded};

#[derive(clap::Args)]
pub struct Args {
    /// How long to run, with and without the expansions
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=600))]
    seconds: u64,
}

/// The games per CPU second, and their row.
fn measure(name: &str, sets: Expansions, time: Duration) -> Result<(f64, Value)> {
    let cpu = || Usage::now().cpu(std::process::id());
    let options = Options::default().with_expansions(sets);
    let (mut dice, mut games, mut points) = (Seed::from_number(1).dice(0), 0u64, 0u64);
    let (before, end) = (cpu(), Instant::now() + time);
    while Instant::now() < end {
        let mut position = Position::new(2, options)?;
        position.play_out(&mut dice)?;
        points += position.scores().iter().map(|&score| u64::from(score)).sum::<u64>();
        games += 1;
    }
    let rate = games as f64 / (cpu() - before).as_secs_f64();
    let row = json!({
        "expansions": name, "games": games, "games_per_cpu_s": rounded(rate),
        "ns_per_move": rounded(1e9 / rate / f64::from(options.deck_size())),
        "mean_score": rounded(points as f64 / (2 * games) as f64),
    });
    Ok((rounded(rate), row))
}

pub fn run(args: &Args) -> Result<Report> {
    let time = Duration::from_secs(args.seconds);
    let (rate, base) = measure("none", Expansions::default(), time)?;
    let (_, all) = measure("all", Expansions::ALL, time)?;
    Ok(Report::new("playouts", vec![base, all], rate, "base games per CPU second"))
}
