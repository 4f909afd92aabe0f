//! The city for Python.

mod actions;
mod map;

use std::f32::consts::TAU;

use bastide_bots::{Driver, urban::named};
use bastide_netcode::reckoning::Policy;
use bastide_protocol::{Game, Seat, Seed};
use bastide_urban::{Input, Observation, Options, SQUAD, Scenario, Sighting, Urban, Vec2};
pub use map::Map;
use pyo3::prelude::*;
use serde_json::{Value, json};

use self::actions::{CHOICES, GOALS, ITEMS, OTHERS, Sensed};
use crate::{
    arrays::{BOUND, Shape, Table, Writer},
    convert::{invalid, to_python},
    episode::Standing,
    real_time::Arrays,
};

const CITIZENS: usize = 16;
/// How far an agent feels for walls.
const WALLS_M: f32 = 20.0;

#[rustfmt::skip]
const TABLES: &[Table] = &[
    Table {
        name: "",
        rows: 1,
        columns: &["time_s", "width_m", "height_m", "score", "potions", "keys", "crowd"],
    },
    Table {
        name: "own",
        rows: SQUAD as usize,
        columns: &["part", "x", "y", "east_mps", "north_mps", "health", "winded", "shielded", "hostile"],
    },
    Table {
        name: "walls",
        rows: SQUAD as usize,
        columns: &["e", "ne", "n", "nw", "w", "sw", "s", "se"],
    },
    Table {
        name: "others",
        rows: OTHERS,
        columns: &["part", "x", "y", "east_mps", "north_mps", "health", "winded", "shielded", "hostile"],
    },
    Table { name: "goals", rows: GOALS, columns: &["present", "x", "y"] },
    Table { name: "items", rows: ITEMS, columns: &["item", "x", "y"] },
    Table { name: "citizens", rows: CITIZENS, columns: &["mood", "x", "y"] },
];

fn agent(it: &Sighting) -> [f32; 9] {
    let [winded, shielded, hostile] = [it.winded, it.shielded, it.hostile].map(f32::from);
    let (part, at, velocity) = (f32::from(it.part as u8 + 1), it.at, it.velocity);
    [part, at.x, at.y, velocity.x, velocity.y, it.health.into(), winded, shielded, hostile]
}

impl Arrays for Urban {
    const SHAPE: Shape =
        Shape { tables: TABLES, mask: SQUAD as usize * CHOICES, action: SQUAD as usize };
    const SCENERY: &'static str = "map";
    const BOTS: &'static str =
        "squad, imploding, beeline, killer, achiever, explorer, socialiser, townsfolk and monster";

    type Sensed = Sensed;

    fn sensed(options: &Options, seen: Observation) -> Sensed {
        Sensed::new(options.furnished().expect("the options are furnished"), seen)
    }

    fn observation(sensed: &Sensed) -> &Observation {
        &sensed.seen
    }

    fn write(options: &Options, sensed: &Sensed, values: &mut [f32], mask: &mut [i8]) {
        let (grid, seen) =
            (options.furnished().expect("the options are furnished").grid(), &sensed.seen);
        let sheet =
            seen.sheet.as_ref().map(|it| [it.score as f32, it.potions as f32, it.keys as f32]);
        let ([score, potions, keys], extent) = (sheet.unwrap_or_default(), grid.extent_m());
        let (time_s, crowd) =
            (seen.time_s.unwrap_or_default().max(0.0), seen.citizens.len() as f32);
        let mut out = Writer::new(Self::SHAPE, values);
        out.table([[time_s, extent.x, extent.y, score, potions, keys, crowd]
            .map(|it| it.clamp(-BOUND, BOUND))]);
        let members = || (0..SQUAD).map(|member| sensed.member(member));
        out.table(members().map(|it| it.map_or([0.0; 9], agent)));
        let ways: [Vec2; 8] =
            std::array::from_fn(|way| Vec2::from_angle(way as f32 * TAU / 8.0) * WALLS_M);
        let walls = |it: &Sighting| ways.map(|way| it.at.distance(grid.reach(it.at, it.at + way)));
        out.table(members().map(|it| it.map_or([0.0; 8], walls)));
        out.table(seen.others.iter().map(agent));
        out.table(sensed.goals.iter().map(|at| [1.0, at.x, at.y]));
        out.table(seen.items.iter().map(|it| [f32::from(it.item as u8 + 1), it.at.x, it.at.y]));
        let mut citizens = Vec::from_iter(seen.citizens.iter().zip(&seen.moods));
        citizens.sort_by_cached_key(|(at, _)| actions::remoteness(&seen.own, **at));
        out.table(citizens.into_iter().map(|(at, &mood)| [f32::from(mood as u8 + 1), at.x, at.y]));
        sensed.write_mask(mask);
    }

    fn input_of(sensed: &Sensed, action: &[f32]) -> Result<Input, String> {
        sensed.input(action)
    }

    fn action_of(sensed: &Sensed, input: &Input, action: &mut [f32]) {
        sensed.write_action(input, action);
    }

    fn has_started(sensed: &Sensed) -> bool {
        sensed.seen.time_s.is_some_and(|it| it >= 0.0)
    }

    fn standing(&self, seat: Seat) -> Standing {
        // An open city would go on, but for its time limit.
        let truncated = self.is_over() && self.view(None).scenario.open().is_some();
        Standing {
            earned: self.score(seat) as f64,
            terminated: self.is_over() && !truncated,
            truncated,
        }
    }

    fn reckoning(_seats: usize) -> Option<Policy> {
        Some(Self::policy())
    }

    fn bot(name: &str, seed: &Seed) -> Option<Box<dyn Driver<Self>>> {
        named(name, seed)
    }

    fn summary(&self) -> Value {
        let places = self.agents().map(|it| json!([it.seat, it.at.x, it.at.y]));
        let citizens = self.citizens().map(|it| json!(it.position));
        json!({"places": Value::from_iter(places), "citizens": Value::from_iter(citizens)})
    }

    fn import(file: &[u8]) -> PyResult<Vec<u8>> {
        Ok(bastide_urban::Map::import(file, "own", None).map_err(invalid)?.to_bytes())
    }

    fn model(py: Python<'_>, options: &Options) -> PyResult<Py<PyAny>> {
        Ok(Py::new(py, Map(options.furnished().map_err(invalid)?.clone()))?.into_any())
    }
}

/// A built-in scenario, or with `is_toml` the one in a file's text, as a dict.
#[pyfunction]
pub fn read_scenario<'py>(
    py: Python<'py>,
    text: &str,
    is_toml: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let scenario = if is_toml { Scenario::from_toml(text) } else { Scenario::named(text) };
    to_python(py, &scenario.map_err(invalid)?)
}
