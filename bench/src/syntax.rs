//! Times a map's space syntax, and measures what it is used for: telling where citizens walk,
//! choosing towns, and placing rewards.

use std::collections::BTreeMap;

use anyhow::Result;
use bastide_protocol::{Game, Seed};
use bastide_urban::{
    Item, Map, Options, Scenario, TICK, Urban, Vec2,
    map::syntax::{Radius, Syntax, correlation, quantiles},
};
use serde_json::{Value, json};

use crate::harness::{Loaders, Report, Simulation, Usage, quantile, rounded};

/// Walking is summed in squares of this side, and each square is given to a line.
const SQUARE_M: f32 = 1.0;
/// The first number from which a town is chosen. Lower ones are the built-in towns.
const FIRST_TOWN: u64 = Map::NAMES.len() as u64 + 1;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// The time of the analysis, and the correlation of its measures with the citizens' flow
    Flow,
    /// The intelligibility of chosen towns, beside that of their first candidates
    Towns,
    /// Where rewards lie in open cities, by the integration of their lines
    Rewards,
}

#[derive(clap::Args)]
pub struct Args {
    /// What to measure
    #[arg(long, value_enum, default_value_t = Subject::Flow)]
    of: Subject,
    /// A town, a seed or a file
    #[arg(long, default_value = Map::NAMES[0])]
    map: String,
    /// The crowd whose flow is counted
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = clap::value_parser!(u32).range(1..))]
    citizens: u32,
    /// How long it walks, in the city's time
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u64).range(1..=7200))]
    seconds: u64,
    /// How many towns are grown, or open cities started
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
}

pub fn run(args: &Args, loaders: Loaders) -> Result<Report> {
    match args.of {
        Subject::Flow => flow(args, loaders),
        Subject::Towns => towns(args.seeds),
        Subject::Rewards => rewards(&(loaders.map)(&args.map)?, args.seeds),
    }
}

/// What some work gives, and its CPU seconds.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let (before, made) = (Usage::own_thread(), work());
    (made, (Usage::own_thread() - before).as_secs_f64())
}

fn thousandths(figure: f64) -> f64 {
    (figure * 1e3).round() / 1e3
}

/// For each line, the metres walked beside it over its length: how many pass a point of it.
fn passers_by(map: &Map, args: &Args) -> Result<Vec<f64>> {
    let mut simulation = Simulation::settled(map, args.citizens, None)?;
    let mut squares = BTreeMap::new();
    for _ in 0..Simulation::turns(args.seconds) {
        (0..Simulation::TURN_TICKS).try_for_each(|_| simulation.step())?;
        for citizen in simulation.city.citizens() {
            let (at, speed_mps) =
                (Vec2::from(citizen.position), Vec2::from(citizen.velocity).length());
            let square = squares.entry((at / SQUARE_M).as_ivec2().to_array()).or_insert((at, 0.0));
            square.1 += f64::from(speed_mps) * Simulation::TURN_TICKS as f64 * TICK.as_secs_f64();
        }
    }
    let (syntax, mut flows) = (map.syntax(), vec![0.0; map.syntax().lines.len()]);
    for (at, walked_m) in squares.into_values() {
        if let Some(line) = syntax.line_at(map.grid(), at) {
            flows[line] += walked_m / syntax.lines[line].length_m();
        }
    }
    Ok(flows)
}

fn flow(args: &Args, loaders: Loaders) -> Result<Report> {
    let (map, load_s) = timed(|| (loaders.map)(&args.map));
    let map = map?;
    let (Syntax { lines, .. }, analysis_s) = timed(|| Syntax::of(&map));
    let flows = passers_by(&map, args)?;
    let fit = |a: &[f64], b: &[f64]| {
        thousandths(correlation(&Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| [a, b]))))
    };
    let measures: [(_, Vec<f64>); 4] = [
        ("integration", lines.iter().map(|it| it.integration).collect()),
        ("integration_r3", lines.iter().map(|it| it.integration_r3).collect()),
        ("connectivity", lines.iter().map(|it| it.connectivity.into()).collect()),
        ("length", lines.iter().map(|it| it.length_m()).collect()),
    ];
    let rows = measures.iter().map(|(name, values)| {
        json!({
            "measure": name, "pearson": fit(values, &flows),
            "spearman": fit(&quantiles(values), &quantiles(&flows)),
            "lines": lines.len(), "analysis_s": rounded(analysis_s), "load_s": rounded(load_s),
        })
    });
    Ok(Report::new("syntax", rows.collect(), rounded(analysis_s), "CPU seconds to analyse the map"))
}

fn towns(seeds: u64) -> Result<Report> {
    let (mut rows, mut mean) = (Vec::new(), 0.0);
    for candidates in [1, Map::CANDIDATES] {
        let (mut scores, mut times_s) = (Vec::new(), Vec::new());
        for seed in FIRST_TOWN..FIRST_TOWN + seeds {
            let (town, time_s) = timed(|| Map::grown(seed, candidates));
            scores.push(town?.syntax().intelligibility);
            times_s.push(time_s);
        }
        mean = rounded(scores.iter().sum::<f64>() / seeds as f64);
        rows.push(json!({
            "candidates": candidates, "least": quantile(scores.iter().copied(), 0.0), "mean": mean,
            "intelligible": scores.iter().filter(|&&it| it >= Map::INTELLIGIBLE).count(), "towns": seeds,
            "mean_cpu_s": rounded(times_s.iter().sum::<f64>() / seeds as f64),
            "most_cpu_s": quantile(times_s, 1.0),
        }));
    }
    Ok(Report::new("syntax", rows, mean, "mean intelligibility of chosen towns"))
}

/// The percentage of places in each fifth of the lines, from the most segregated.
fn by_fifths(map: &Map, name: &str, places: impl Iterator<Item = Vec2>) -> Value {
    let (syntax, mut counts) = (map.syntax(), [0u32; 5]);
    let quantiles = syntax.quantiles(Radius::Global);
    let rooms = Vec::from_iter(map.details().doors.iter().filter(|it| it.locked));
    for at in places {
        // What is in a locked room counts for the line at its door.
        let door = rooms.iter().find(|door| map.network().are_joined(door.inside, at));
        let line = syntax.line_at(map.grid(), door.map_or(at, |door| door.outside));
        line.inspect(|&line| counts[(quantiles[line] * 5.0) as usize] += 1);
    }
    let all = counts.iter().sum::<u32>();
    let [a, b, c, d, e] = counts.map(|it| (100.0 * f64::from(it) / f64::from(all.max(1))).round());
    json!({"what": name, "count": all, "lowest_%": a, "second_%": b, "third_%": c, "fourth_%": d, "highest_%": e})
}

fn rewards(map: &Map, seeds: u64) -> Result<Report> {
    let (mut options, mut items) = (Options::on(map.clone(), Scenario::named("roam")?), Vec::new());
    options.citizens = Some(0);
    for seed in 0..seeds {
        items.extend(Urban::new(&options, 1, &Seed::from_number(seed))?.items());
    }
    let kinds = [("treasure", Item::Treasure), ("keys", Item::Key), ("coins", Item::Coin)];
    let mut rows = Vec::from(kinds.map(|(name, kind)| {
        by_fifths(map, name, items.iter().filter(|it| it.0 == kind).map(|it| it.1))
    }));
    let (network, doors) = (map.network(), map.details().doors.iter().filter(|it| it.locked));
    rows.push(by_fifths(map, "locked doors", doors.map(|door| door.outside)));
    rows.push(by_fifths(map, "all ground", network.streets().iter().map(|&it| network.place(it))));
    let headline = rows[0]["lowest_%"].as_f64().unwrap_or_default();
    Ok(Report::new(
        "syntax",
        rows,
        headline,
        "% of treasure on the most segregated fifth of the lines",
    ))
}
