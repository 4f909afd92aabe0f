//! Sets a mission's estimate beside played missions, and counts Blue's wins with and without fair
//! layouts. With `--fit` it fits the estimate's constants instead, on other towns.

mod check;
mod correlation;
mod fit;

use std::time::Duration;

use anyhow::Result;
use bastide_bots::urban::{Style, trial};
use bastide_protocol::Seed;
use bastide_urban::{
    Event, Map, Options,
    estimate::{Constants, Estimator},
};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;

use self::fit::Sample;
use crate::harness::{Loaders, Report, Usage, rounded};

/// The first town of the check, and that of the fit. `--towns` keeps the two apart.
const CHECKED_FROM: u64 = 101;
const FITTED_FROM: u64 = 1001;
/// Mission `i` of town `t` has the seed `t × SEEDS_PER_TOWN + i`. A `--map` counts as town 0.
const SEEDS_PER_TOWN: u64 = 1000;
/// In the fit a town has so many usual missions, every other on a chosen layout, and then one with each
/// of these seats and time limits.
const USUAL: usize = 16;
const UNUSUAL: [(u32, Option<u32>); 6] =
    [(2, None), (4, None), (5, None), (6, None), (3, Some(340)), (3, Some(420))];
const SEATS: u32 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// How many grown towns, from town 101 [default: 20, or 40 from town 1001 with --fit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=900))]
    towns: Option<u64>,
    /// Another map to check: a town, a seed or a file. It may be given several times
    #[arg(long, conflicts_with = "fit")]
    map: Vec<String>,
    /// How many missions of each kind a map gets [default: 50, or 22 with --fit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=SEEDS_PER_TOWN / 2))]
    missions: Option<u64>,
    /// A mission whose first three roles are Blue, Red and Green
    #[arg(long, default_value = "escort")]
    scenario: String,
    /// In place of the scenario's [default with --fit: 0]
    #[arg(long, value_name = "N")]
    citizens: Option<u32>,
    /// Fit the estimate's constants, and print them beside those that are built in
    #[arg(long)]
    fit: bool,
}

/// How a mission went with `squad` at every seat.
struct Played {
    home: f64,
    /// The times of the arrivals, added up.
    times_s: f64,
    won: bool,
    cpu: Duration,
}

fn seed(town: u64, mission: u64) -> Seed {
    Seed::from_number(town * SEEDS_PER_TOWN + mission)
}

fn play(options: &Options, seats: u32, seed: &Seed) -> Result<Played> {
    let before = Usage::own_thread();
    let outcome = trial(options, &vec![Style::Squad; seats as usize], seed)?;
    let time_s = |event: &Event| match *event {
        Event::Arrived { time_s, .. } => f64::from(time_s),
        _ => 0.0,
    };
    Ok(Played {
        home: outcome.home() as f64,
        times_s: outcome.events.iter().map(time_s).sum(),
        won: outcome.scores[0] > outcome.scores[1],
        cpu: Usage::own_thread() - before,
    })
}

pub fn run(args: &Args, loaders: Loaders) -> Result<Report> {
    let scenario = (loaders.scenario)(&args.scenario)?;
    let options = |map| {
        let mut options = Options::on(map, scenario.clone());
        (options.citizens, options.fair) = (args.citizens.or(args.fit.then_some(0)), false);
        options
    };
    let (first, towns, missions) = if args.fit {
        (FITTED_FROM, 40, (USUAL + UNUSUAL.len()) as u64)
    } else {
        (CHECKED_FROM, 20, 50)
    };
    let towns = (first..first + args.towns.unwrap_or(towns)).into_par_iter();
    let towns = towns.map(|town| Ok((town, options(Map::named(&town.to_string())?))));
    let mut maps = towns.collect::<Result<Vec<_>>>()?;
    for name in &args.map {
        maps.push((0, options((loaders.map)(name)?)));
    }
    anyhow::ensure!(!maps.is_empty(), "there is no map: give --towns above 0, or --map");
    let missions = args.missions.unwrap_or(missions);
    if args.fit { refit(&maps, missions) } else { check::run(&maps, missions) }
}

fn refit(towns: &[(u64, Options)], missions: u64) -> Result<Report> {
    let progress = ProgressBar::new(towns.len() as u64 * missions);
    let sample = |(town, options): &(u64, Options), mission: u64| {
        let unusual = (mission as usize % (USUAL + UNUSUAL.len())).checked_sub(USUAL);
        let (seats, time_limit_s) = unusual.map_or((SEATS, None), |it| UNUSUAL[it]);
        let (mut options, seed) = (options.clone(), seed(*town, mission));
        // Chosen layouts are the ones on which the model most needs to be right.
        (options.time_limit_s, options.fair) =
            (time_limit_s, unusual.is_none() && mission % 2 == 1);
        let estimator = Estimator::new(options.furnished()?, &options.resolved()?, seats)?;
        let outline = estimator.outline(&estimator.layout(&seed, options.fair))?;
        let Played { home, times_s, won, .. } = play(&options, seats, &seed)?;
        tracing::debug!(town, mission, options.fair, home, won, "played");
        progress.inc(1);
        let time_s = (home > 0.0).then(|| (times_s / home) as f32);
        Ok(Sample { outline, home: home as f32, time_s, won })
    };
    let samples =
        towns.par_iter().flat_map_iter(|town| (0..missions).map(move |it| sample(town, it)));
    let samples = samples.collect::<Result<Vec<_>>>()?;
    progress.finish_and_clear();
    let (mut fitted, mut built_in) = (fit::fit(&samples, Constants::FITTED), Constants::FITTED);
    let pairs = samples.iter().map(|it| [it.outline.solve(&fitted).home, it.home].map(f64::from));
    let headline = rounded(correlation::linear(&Vec::from_iter(pairs)));
    let rows = fitted.named().into_iter().zip(built_in.named()).map(|((name, new), (_, old))| {
        json!({"constant": name, "fitted": rounded((*new).into()), "built_in": rounded((*old).into())})
    });
    Ok(Report::new(
        "estimate",
        rows.collect(),
        headline,
        "correlation with the arrivals of a fitted mission",
    ))
}
