//! Plays each map's missions on unweighed and on fair layouts, and makes the table.

use std::{ops::Range, time::Duration};

use anyhow::Result;
use bastide_urban::{
    Options,
    estimate::{Estimate, Estimator},
};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Played, SEATS, SEEDS_PER_TOWN, correlation, play, seed};
use crate::harness::{Report, Usage};

/// Blue's share of the wins on a map that is fair, in percent.
const FAIR: std::ops::RangeInclusive<f64> = 35.0..=65.0;
const COLUMNS: [&str; 10] = [
    "map",
    "played",
    "estimated",
    "blind",
    "played_s",
    "estimated_s",
    "times_quicker",
    "wins_unweighed",
    "wins_fair",
    "choice_ms",
];

/// What one map came to.
struct Checked {
    name: String,
    is_town: bool,
    unweighed: Vec<Played>,
    fair: Vec<Played>,
    /// Of the unweighed layouts that were played, and the CPU time that all took.
    estimates: Vec<Estimate>,
    cpu: Duration,
    /// The mean of as many other unweighed layouts.
    blind: Estimate,
    /// The mean CPU time for choosing a fair layout.
    choice: Duration,
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
    let before = Usage::own_thread();
    Ok((work()?, Usage::own_thread() - before))
}

fn mean(figures: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = figures.len() as f64;
    figures.sum::<f64>() / count
}

fn wins(missions: &[Played]) -> f64 {
    mean(missions.iter().map(|it| 100.0 * f64::from(it.won)))
}

/// A row that has a name, and figures in some of the columns.
fn row(name: &str, figures: &[(&str, f64)]) -> Value {
    let mut row = Value::from_iter(COLUMNS.map(|column| (column, Value::Null)));
    row["map"] = name.into();
    figures.iter().for_each(|&(column, it)| row[column] = json!((it * 100.0).round() / 100.0));
    row
}

impl Checked {
    fn new(town: u64, options: &Options, missions: u64, progress: &ProgressBar) -> Result<Self> {
        let (map, scenario) = (options.furnished()?, options.resolved()?);
        let estimates = |missions: Range<u64>| {
            let estimator = Estimator::new(map, &scenario, SEATS)?;
            let layouts = missions.map(|it| estimator.layout(&seed(town, it), false));
            Ok(layouts.map(|layout| estimator.estimate(&layout)).collect::<Result<Vec<_>, _>>()?)
        };
        let blind = Estimate::mean(&estimates(SEEDS_PER_TOWN - missions..SEEDS_PER_TOWN)?);
        let (estimates, cpu) = timed(|| estimates(0..missions))?;
        let choose = |it| Ok(Estimator::new(map, &scenario, SEATS)?.layout(&seed(town, it), true));
        let (_, choices) = timed(|| (0..missions).map(choose).collect::<Result<Vec<_>>>())?;
        let played = |fair| {
            let mut options = options.clone();
            options.fair = fair;
            let played =
                (0..missions).into_par_iter().map(|it| play(&options, SEATS, &seed(town, it)));
            played.inspect(|_| progress.inc(1)).collect::<Result<Vec<_>>>()
        };
        let (name, choice) = (map.details().name.clone(), choices / missions as u32);
        let (unweighed, fair) = (played(false)?, played(true)?);
        Ok(Self { name, is_town: town > 0, unweighed, fair, estimates, cpu, blind, choice })
    }

    fn played(&self) -> f64 {
        mean(self.unweighed.iter().map(|it| it.home))
    }

    fn estimated(&self) -> f64 {
        mean(self.estimates.iter().map(|it| it.home.into()))
    }

    fn figures(&self) -> [(&'static str, f64); 9] {
        let played = |of: fn(&Played) -> f64| self.unweighed.iter().map(of).sum::<f64>();
        [
            ("played", self.played()),
            ("estimated", self.estimated()),
            ("blind", self.blind.home.into()),
            ("played_s", (played(|it| it.times_s) / played(|it| it.home)).round()),
            ("estimated_s", Estimate::mean(&self.estimates).time_s.round().into()),
            ("times_quicker", (played(|it| it.cpu.as_secs_f64()) / self.cpu.as_secs_f64()).round()),
            ("wins_unweighed", wins(&self.unweighed)),
            ("wins_fair", wins(&self.fair)),
            ("choice_ms", (self.choice.as_secs_f64() * 1e3).round()),
        ]
    }
}

/// `maps` are each a town's number, or 0, and the options for its unweighed layouts.
pub fn run(maps: &[(u64, Options)], missions: u64) -> Result<Report> {
    let progress = ProgressBar::new(2 * maps.len() as u64 * missions);
    let maps = maps.iter().map(|(town, options)| Checked::new(*town, options, missions, &progress));
    let maps = maps.collect::<Result<Vec<_>>>()?;
    progress.finish_and_clear();

    let pairs = |guess: &dyn Fn(&Checked) -> f64| {
        Vec::from_iter(maps.iter().map(|it| [guess(it), it.played()]))
    };
    let error =
        |pairs: &[[f64; 2]]| mean(pairs.iter().map(|[guess, played]| (guess - played).abs()));
    let (estimated, blind) = (pairs(&Checked::estimated), pairs(&|it| it.blind.home.into()));
    let overall = mean(maps.iter().map(Checked::played));
    let each = maps.iter().flat_map(|map| map.estimates.iter().zip(&map.unweighed));
    let each = Vec::from_iter(each.map(|(estimate, played)| [estimate.home.into(), played.home]));
    let fair_towns = |missions: fn(&Checked) -> &[Played]| {
        maps.iter().filter(|it| it.is_town && FAIR.contains(&wins(missions(it)))).count() as f64
    };
    let means = Vec::from_iter(
        COLUMNS[1..]
            .iter()
            .enumerate()
            .map(|(index, &column)| (column, mean(maps.iter().map(|it| it.figures()[index].1)))),
    );

    let mut rows = Vec::from_iter(maps.iter().map(|it| row(&it.name, &it.figures())));
    let of_both = |name, figure: &dyn Fn(&[[f64; 2]]) -> f64| {
        row(name, &[("estimated", figure(&estimated)), ("blind", figure(&blind))])
    };
    rows.extend([
        row("mean", &means),
        of_both("mean error", &error),
        row("mean error of one figure for all", &[("played", error(&pairs(&|_| overall)))]),
        of_both("rank correlation of maps", &correlation::of_ranks),
        row("correlation of missions", &[("estimated", correlation::linear(&each))]),
        row(
            "towns with 35 to 65%",
            &[
                ("wins_unweighed", fair_towns(|it| &it.unweighed)),
                ("wins_fair", fair_towns(|it| &it.fair)),
            ],
        ),
    ]);
    let headline = (error(&estimated) * 100.0).round() / 100.0;
    Ok(Report::new(
        "estimate",
        rows,
        headline,
        "agents between a map's estimate and its played missions",
    ))
}
