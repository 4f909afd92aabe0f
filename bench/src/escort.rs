//! Plays Blue as `squad` and as `beeline`, in the same seeded missions against the same Red and Green.

use anyhow::Result;
use bastide_bots::urban::{Outcome, Style, trial};
use bastide_protocol::Seed;
use bastide_urban::{Map, Options};
use indicatif::ProgressBar;
use serde_json::json;

use crate::harness::{Loaders, Report, estimate, rounded};

#[derive(clap::Args)]
pub struct Args {
    /// A town, a seed or a file
    #[arg(long, default_value = Map::NAMES[0])]
    map: String,
    /// A mission whose first three roles are Blue, Red and Green
    #[arg(long, default_value = "escort")]
    scenario: String,
    /// How many missions each plays
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(2..=100_000))]
    missions: u64,
    /// The seed of the first. The bots were tuned on seeds from 1,000,000
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

pub fn run(args: &Args, loaders: Loaders) -> Result<Report> {
    let options = Options::on((loaders.map)(&args.map)?, (loaders.scenario)(&args.scenario)?);
    let progress = ProgressBar::new(2 * args.missions);
    let play = |blue| {
        let seeds = (0..args.missions).map(|it| Seed::from_number(args.seed.wrapping_add(it)));
        let outcomes =
            seeds.map(|seed| trial(&options, &[blue, Style::Squad, Style::Squad], &seed));
        outcomes.inspect(|_| progress.inc(1)).collect::<Result<Vec<_>, _>>()
    };
    let (beeline, squad) = rayon::join(|| play(Style::Beeline), || play(Style::Squad));
    progress.finish_and_clear();
    let (beeline, squad) = (beeline?, squad?);
    let row = |blue: &str, outcomes: &[Outcome]| {
        let [home, margin] = estimate(outcomes.iter().map(|it| it.home() as f64));
        let sum = |count: fn(&Outcome) -> usize| outcomes.iter().map(count).sum::<usize>();
        json!({
            "blue": blue, "home": home, "plus_minus": margin,
            "wins": sum(|it| usize::from(it.scores[0] > it.scores[1])),
            "mean_time_s": rounded(estimate(outcomes.iter().map(|it| it.time_s.into()))[0]),
            "agents": sum(|it| it.agents), "stuck": sum(|it| it.stuck),
        })
    };
    let gains =
        squad.iter().zip(&beeline).map(|(squad, it)| squad.home() as f64 - it.home() as f64);
    let [headline, margin] = estimate(gains);
    let gain = json!({"blue": "squad less beeline", "home": headline, "plus_minus": margin});
    let rows = vec![row("beeline", &beeline), row("squad", &squad), gain];
    Ok(Report::new("escort", rows, headline, "more agents home in a mission"))
}
