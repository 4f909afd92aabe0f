//! Counts random gamesof Carcassonne, played by the rules' fast path.

use std::time::{Duration, Instant};

use anyhow::Result;
use bastide_carcassonne::playout;
use bastide_protocol::Seed;
use serde_json::json;

use crate::harness::{Report, Usage, rounded};

#[derive(clap::Args)]
pub struct Args {
    /// How long to run
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=600))]
    seconds: u64,
}

pub fn run(args: &Args) -> Result<Report> {
    let cpu = || Usage::now().cpu(std::process::id());
    let (mut dice, mut games, mut points) = (Seed::from_number(1).dice(0), 0u64, 0u64);
    let (before, end) = (cpu(), Instant::now() + Duration::from_secs(args.seconds));
    while Instant::now() < end {
        points +=
            playout(2, &mut dice)?.scores().iter().map(|&score| u64::from(score)).sum::<u64>();
        games += 1;
    }
    let rate = rounded(games as f64 / (cpu() - before).as_secs_f64());
    let mean = rounded(points as f64 / (2 * games) as f64);
    let row = json!({"games": games, "games_per_cpu_s": rate, "mean_score": mean});
    Ok(Report::new("playouts", vec![row], rate, "games per CPU second"))
}
