//! Plays Blue as one bot and as another, in the same seeded missions against the same Red and Green.

use anyhow::Result;
use bastide_bots::urban::{Outcome, Style, trial};
use bastide_protocol::Seed;
use bastide_urban::{Map, Options};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::harness::{Loaders, Report, Usage, estimate, rounded};

#[derive(clap::Args)]
pub struct Args {
    /// A town, a seed or a file
    #[arg(long, default_value = Map::NAMES[0])]
    map: String,
    /// A mission whose first three roles are Blue, Red and Green
    #[arg(long, default_value = "escort")]
    scenario: String,
    /// How many citizens are about [default: the scenario's]
    #[arg(long, value_name = "N")]
    citizens: Option<u32>,
    /// The bot that plays Blue
    #[arg(long, value_name = "BOT", default_value = "squad", value_parser = named)]
    blue: Named,
    /// The bot that it is compared with
    #[arg(long, value_name = "BOT", default_value = "beeline", value_parser = named)]
    baseline: Named,
    /// How many missions each plays
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(2..=100_000))]
    missions: u64,
    /// The seed of the first. The bots were tuned on seeds from 1,000,000
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

type Named = (&'static str, Style);

fn named(name: &str) -> Result<Named, String> {
    let names = || Vec::from_iter(Style::NAMED.iter().map(|it| it.0)).join(", ");
    let found = Style::NAMED.iter().find(|it| it.0 == name);
    found.copied().ok_or_else(|| format!("expected one of {}", names()))
}

pub fn run(args: &Args, loaders: Loaders) -> Result<Report> {
    let mut options = Options::on((loaders.map)(&args.map)?, (loaders.scenario)(&args.scenario)?);
    options.citizens = args.citizens;
    let progress = ProgressBar::new(2 * args.missions);
    let play = |(name, blue): Named| {
        let before = Usage::own_thread();
        let seeds = (0..args.missions).map(|it| Seed::from_number(args.seed.wrapping_add(it)));
        let outcomes =
            seeds.map(|seed| trial(&options, &[blue, Style::Squad, Style::Squad], &seed));
        let outcomes = outcomes.inspect(|_| progress.inc(1)).collect::<Result<Vec<_>, _>>()?;
        let cpu_s = (Usage::own_thread() - before).as_secs_f64();
        anyhow::Ok((row(name, &outcomes, cpu_s), outcomes))
    };
    let (baseline, blue) = rayon::join(|| play(args.baseline), || play(args.blue));
    progress.finish_and_clear();
    let ((baseline_row, baseline), (blue_row, blue)) = (baseline?, blue?);
    let gain = |figure: fn(&Outcome) -> f64| {
        estimate(blue.iter().zip(&baseline).map(|(blue, it)| figure(blue) - figure(it)))
    };
    let [headline, margin] = gain(|it| it.home() as f64);
    let [spread_m, spread_margin_m] = gain(|it| it.spread_m.into());
    let gain = json!({
        "blue": format!("{} less {}", args.blue.0, args.baseline.0),
        "home": headline, "plus_minus": margin,
        "spread_m": spread_m, "spread_plus_minus": spread_margin_m,
    });
    let rows = vec![baseline_row, blue_row, gain];
    Ok(Report::new("escort", rows, headline, "more agents home in a mission"))
}

fn row(blue: &str, outcomes: &[Outcome], cpu_s: f64) -> Value {
    let [home, margin] = estimate(outcomes.iter().map(|it| it.home() as f64));
    let [spread_m, spread_margin_m] = estimate(outcomes.iter().map(|it| it.spread_m.into()));
    let sum = |count: fn(&Outcome) -> usize| outcomes.iter().map(count).sum::<usize>();
    json!({
        "blue": blue, "home": home, "plus_minus": margin,
        "spread_m": spread_m, "spread_plus_minus": spread_margin_m,
        "wins": sum(|it| usize::from(it.scores[0] > it.scores[1])),
        "mean_time_s": rounded(estimate(outcomes.iter().map(|it| it.time_s.into()))[0]),
        "agents": sum(|it| it.agents), "stuck": sum(|it| it.stuck),
        "cpu_s": rounded(cpu_s / outcomes.len() as f64),
    })
}
