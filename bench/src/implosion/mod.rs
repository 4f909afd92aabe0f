//! Finds paths between points that a building parts: by obstacle implosion, a potential field and A*.

mod baselines;
mod crossings;

use anyhow::{Context, Result};
use bastide_bots::urban::Implosion;
use bastide_protocol::{Dice, Seed};
use bastide_urban::{Map, Vec2, map::route::shortest_m};
use serde_json::{Value, json};

use crate::harness::{Loaders, Report, Usage, estimate, quantile, rounded};

/// How far apart the pairs are: half within a squad's sight, and half across several blocks.
const BANDS_M: [[f32; 2]; 2] = [[10.0, 70.0], [70.0, 500.0]];
/// The most draws for one pair.
const DRAWS: usize = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// A town, a seed or a file
    #[arg(long, default_value = Map::NAMES[0])]
    map: String,
    /// How many pairs of points
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(2..=10_000))]
    pairs: u32,
    /// The seed from which they are drawn
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

type Pair = [Vec2; 2];

/// How one method did on the pairs of one band.
struct Trial {
    method: &'static str,
    /// For each pair, unless it did not arrive.
    lengths_m: Vec<Option<f64>>,
    /// How many of its paths enter a solid cell, if it gives paths.
    crossings: Option<usize>,
    cpu_s: f64,
}

impl Trial {
    /// A path that ends short of its goal has not arrived, but is checked for crossings all the same.
    fn of(
        method: &'static str,
        map: &Map,
        pairs: &[Pair],
        find: impl Fn(Pair) -> Vec<Vec2>,
    ) -> Self {
        let (paths, cpu_s) = timed(|| Vec::from_iter(pairs.iter().map(|&pair| find(pair))));
        let legs = |path: &[Vec2]| Vec::from_iter(path.array_windows::<2>().copied());
        let length_m = |(path, [_, to]): (&Vec<Vec2>, &Pair)| {
            let legs_m = legs(path).into_iter().map(|[a, b]| f64::from(a.distance(b)));
            (path.last() == Some(to)).then(|| legs_m.sum())
        };
        let crosses =
            |path: &&Vec<Vec2>| legs(path).into_iter().any(|it| crossings::crosses(map.grid(), it));
        let crossings = Some(paths.iter().filter(crosses).count());
        Self {
            method,
            lengths_m: paths.iter().zip(pairs).map(length_m).collect(),
            crossings,
            cpu_s,
        }
    }

    fn over_cells(map: &Map, pairs: &[Pair]) -> Self {
        let grid = map.grid();
        let length_m = |&[from, to]: &Pair| shortest_m(grid, grid.cell(from), grid.cell(to));
        let (lengths_m, cpu_s) = timed(|| pairs.iter().map(length_m).collect());
        Self { method: "A* over cells", lengths_m, crossings: None, cpu_s }
    }

    fn arrivals(&self) -> usize {
        self.lengths_m.iter().flatten().count()
    }

    fn row(&self, [near_m, far_m]: [f32; 2], shortest_m: &[f64]) -> Value {
        let ratios = self.lengths_m.iter().zip(shortest_m).filter_map(|(it, m)| Some((*it)? / m));
        json!({
            "apart_m": format!("{near_m}-{far_m}"), "method": self.method,
            "pairs": shortest_m.len(), "arrivals": self.arrivals(), "cross_a_wall": self.crossings,
            "length_median": quantile(ratios.clone(), 0.5), "length_mean": estimate(ratios.clone())[0],
            "length_p90": quantile(ratios, 0.9),
            "cpu_us": rounded(self.cpu_s * 1e6 / shortest_m.len() as f64),
        })
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let before = Usage::own_thread();
    (work(), (Usage::own_thread() - before).as_secs_f64())
}

/// Two places in the streets that cannot see each other.
fn draw_pair(map: &Map, band_m: [f32; 2], dice: &mut Dice) -> Option<Pair> {
    let (grid, network) = (map.grid(), map.network());
    let draw = |_| {
        let from = Vec2::new(dice.unit() as f32, dice.unit() as f32) * grid.extent_m();
        let way = Vec2::from_angle(dice.between([0.0, std::f32::consts::TAU]));
        [from, from + way * dice.between(band_m)]
    };
    let is_street = |&it: &Vec2| grid.is_free(it) && network.is_in_streets(it);
    (0..DRAWS).map(draw).find(|it| it.iter().all(is_street) && !grid.sees(it[0], it[1]))
}

/// The rows of one band, and at how many of its pairs implosion arrived.
fn compare(
    map: &Map,
    implosion: &Implosion,
    band_m: [f32; 2],
    pairs: &[Pair],
) -> (Vec<Value>, usize) {
    let imploded = |[from, to]: Pair| implosion.path(from, to).unwrap_or_default();
    let routed = |[from, to]: Pair| {
        let corners = map.network().route(from, to).map(|(corners, _)| corners);
        [vec![from], corners.unwrap_or_default()].concat()
    };
    let trials = [
        Trial::of("implosion", map, pairs, imploded),
        Trial::of("implosion, corners cut", map, pairs, |it| {
            baselines::cut_corners(map.grid(), &imploded(it))
        }),
        Trial::of("potential field", map, pairs, |it| baselines::descend(map.grid(), it)),
        Trial::of("straight line", map, pairs, Vec::from),
        Trial::of("A* over waypoints", map, pairs, routed),
        Trial::over_cells(map, pairs),
    ];
    let [imploded, .., waypoints, cells] = &trials;
    let shorter =
        |(a, b): (&Option<f64>, &Option<f64>)| a.unwrap_or(f64::NAN).min(b.unwrap_or(f64::NAN));
    let shortest_m = Vec::from_iter(waypoints.lengths_m.iter().zip(&cells.lengths_m).map(shorter));
    (trials.iter().map(|it| it.row(band_m, &shortest_m)).collect(), imploded.arrivals())
}

pub fn run(args: &Args, loaders: Loaders) -> Result<Report> {
    let map = (loaders.map)(&args.map)?;
    let (implosion, building_s) = timed(|| Implosion::of(&map));
    let implosion = implosion.with_context(|| format!("cannot implode {}", args.map))?;
    let (mut dice, mut rows, mut arrivals) = (Seed::from_number(args.seed).dice(0), Vec::new(), 0);
    for (band_m, count) in BANDS_M.into_iter().zip([args.pairs / 2, args.pairs.div_ceil(2)]) {
        let pairs: Option<Vec<_>> =
            (0..count).map(|_| draw_pair(&map, band_m, &mut dice)).collect();
        let pairs = pairs.with_context(|| {
            let [near_m, far_m] = band_m;
            format!(
                "{} has too few places {near_m} to {far_m} m apart with a wall between",
                args.map
            )
        })?;
        let (own, arrived) = compare(&map, &implosion, band_m, &pairs);
        rows.extend(own);
        arrivals += arrived;
    }
    let (obstacles, faces, folds) =
        (implosion.obstacles().len(), implosion.faces(), implosion.folds());
    tracing::info!("{obstacles} obstacles and {faces} faces, of which {folds} are folded");
    let mut building = rows[0].clone();
    building.as_object_mut().into_iter().flatten().for_each(|(_, cell)| *cell = Value::Null);
    building["method"] = "building the implosion, once".into();
    building["cpu_us"] = rounded(building_s * 1e6).into();
    rows.push(building);
    let percent = 100.0 * arrivals as f64 / f64::from(args.pairs);
    Ok(Report::new("implosion", rows, percent, "percent of the pairs are joined by implosion"))
}
