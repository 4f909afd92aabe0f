//! `mission`: estimates how a mission will go.

use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::{Context, Result, ensure};
use bastide_cli::{
    files::{check_not_input, write_file},
    output, parse_option,
};
use bastide_protocol::{Game, Options, Seed, tournament::TournamentRules};
use bastide_urban::{
    Layout, Urban, Vec2,
    estimate::{Estimate, Estimator},
};
use serde_json::{Value, json};

use super::{is_scenario_file, read_map, read_scenario};

/// How many seeds stand for all. Layouts that are chosen to be fair differ far less than others.
const FAIR_SEEDS: u64 = 12;
const UNWEIGHED_SEEDS: u64 = 50;
/// The user is told if even chosen layouts give the travellers a chance outside this.
const EVEN: RangeInclusive<f32> = 0.35..=0.65;
/// The seats by default, unless the scenario needs more: one for each role of `escort`.
const SEATS: u32 = 3;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Estimate how many travellers get home, how soon, and their chance to win, if all play as `squad`
    Estimate(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// An option of `match urban`, such as map=FILE, scenario=FILE, time_limit_s=400 or fair=false
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_option)]
    set: Vec<(String, Value)>,
    /// How many seats play [default: 3]
    #[arg(long, value_name = "N")]
    seats: Option<u32>,
    /// The one mission that `match --seed S` plays [default: the mean over many seeds]
    #[arg(long, value_name = "S", conflicts_with = "start")]
    seed: Option<u64>,
    /// A start of your own, in metres east and north of the map's south-west corner
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "haven", allow_hyphen_values = true)]
    start: Option<Vec2>,
    /// A haven for that start. Give it up to four times
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "start", allow_hyphen_values = true)]
    haven: Vec<Vec2>,
    /// Draw the likely ways and the danger over the map
    #[arg(short, long, value_name = "PNG")]
    output: Option<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

fn point(text: &str) -> Result<Vec2, &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|it: &f32| it.is_finite());
    let point = text.split_once(',').and_then(|(x, y)| Some(Vec2::new(number(x)?, number(y)?)));
    point.ok_or("expected two numbers, such as 120,340")
}

impl Args {
    fn options(&self) -> Result<bastide_urban::Options> {
        let mut options = Options::default();
        for (key, value) in &self.set {
            let seed = || self.seed.with_context(|| format!("--set {key}={value} needs --seed"));
            let is_seed = value == TournamentRules::EACH_SEED;
            options.set(key, if is_seed { seed()?.into() } else { value.clone() });
        }
        let mut options: bastide_urban::Options = options.read().context("--set")?;
        if let Some(output) = &self.output {
            check_not_input(output, [&options.map, &options.scenario])?;
        }
        if is_scenario_file(&options.scenario) {
            options.rules = Some(read_scenario(&options.scenario)?);
            options.scenario = super::label(&options.scenario);
        }
        Ok(options)
    }

    fn check_points(&self, extent_m: Vec2) -> Result<()> {
        for (index, at) in self.haven.iter().chain(&self.start).enumerate() {
            let ([x, y], [width_m, height_m]) = (at.to_array(), extent_m.to_array());
            let is_on_map = at.cmpge(Vec2::ZERO).all() && at.cmplt(extent_m).all();
            ensure!(is_on_map, "{x},{y} is off the map, which is {width_m} by {height_m} m");
            ensure!(!self.haven[..index].contains(at), "{x},{y} is given twice");
        }
        Ok(())
    }

    fn layouts(&self, estimator: &Estimator, fair: bool) -> Vec<Layout> {
        let of_seed = |seed| estimator.layout(&Seed::from_number(seed), fair);
        match (self.start, self.seed) {
            (Some(start), _) => vec![Layout::new(start, self.haven.clone())],
            (_, Some(seed)) => vec![of_seed(seed)],
            _ => (1..=if fair { FAIR_SEEDS } else { UNWEIGHED_SEEDS }).map(of_seed).collect(),
        }
    }
}

pub fn run(Action::Estimate(args): Action) -> Result<()> {
    let mut options = args.options()?;
    let map = read_map(&options.map)?;
    options.map.clone_from(&map.details().name);
    Urban::check_new(&options)?;
    let seats = args.seats.unwrap_or(SEATS.max(Urban::seating(&options)?.min));
    let estimator = Estimator::new(&map, &options.resolved()?, seats)?;
    args.check_points(map.grid().extent_m())?;
    let layouts = args.layouts(&estimator, options.fair);
    let estimates = layouts.iter().map(|layout| estimator.estimate(layout));
    let estimate = Estimate::mean(&estimates.collect::<Result<Vec<_>, _>>()?);
    if options.fair && args.start.is_none() && !EVEN.contains(&estimate.win) {
        let (side, remedy) = match estimate.win < 0.5 {
            true => ("interceptors", "more havens, more time, a guard, or fewer interceptors"),
            false => ("travellers", "fewer havens, less time, or more interceptors"),
        };
        eprintln!(
            "No fair start was found: the {side} are favoured. Try a scenario with {remedy}."
        );
    }
    if let Some(output) = &args.output {
        write_file(output, &estimator.picture(&estimate, &layouts))?;
    }
    match args.json {
        true => output::line(as_json(&estimate, &layouts)),
        false => output::line(as_text(&estimate, &layouts)),
    }
}

fn as_json(estimate: &Estimate, layouts: &[Layout]) -> Value {
    let rounded = |figure: f32| (f64::from(figure) * 1000.0).round() / 1000.0;
    json!({
        "home": rounded(estimate.home), "time_s": rounded(estimate.time_s),
        "win": rounded(estimate.win), "downed": rounded(estimate.downed()),
        "late": rounded(estimate.late), "travellers": estimate.travellers,
        "missions": layouts.len(), "layout": layouts.first().filter(|_| layouts.len() == 1),
    })
}

fn as_text(estimate: &Estimate, layouts: &[Layout]) -> String {
    let Estimate { travellers, home, late, time_s, win, .. } = estimate;
    let point = |at: &Vec2| format!("{},{}", at.x, at.y);
    let subject = match layouts {
        [Layout { start, havens, .. }] => {
            format!(
                "From {} to {}",
                point(start),
                Vec::from_iter(havens.iter().map(point)).join(" or ")
            )
        }
        _ => format!("The mean of {} missions", layouts.len()),
    };
    let when = if *home < 0.05 { String::new() } else { format!(" after {time_s:.0} s") };
    format!(
        "{subject}\n{home:.1} of {travellers} travellers get home{when}, {:.1} are downed and {late:.1} are late\n\
         Their side wins {:.0}% of the time",
        estimate.downed(),
        100.0 * win
    )
}
