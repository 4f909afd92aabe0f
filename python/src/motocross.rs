//! Motocross as arrays.

use bastide_bots::{Driver, motocross::named};
use bastide_motocross::{Input, Motocross, Observation, Options};
use bastide_netcode::reckoning::Policy;
use bastide_protocol::{Game, Seat, Seed};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::{
    arrays::{Shape, Table, Writer},
    convert::{Scenery, invalid},
    episode::Standing,
    real_time::{Arrays, furnished},
};

/// The `countdown_s` of a rider whose countdown has yet to begin.
const COUNTDOWN_S: f32 = 3.0;

#[rustfmt::skip]
const TABLES: &[Table] = &[
    Table {
        name: "",
        rows: 1,
        columns: &[
            "speed_mps", "drift_mps", "climb_mps", "roll", "pitch", "roll_rate", "pitch_rate", "yaw_rate",
            "front_compression", "rear_compression", "height_m", "airborne", "crashed", "put_back",
            "left_m", "heading", "width_m", "along_m", "lap_m", "lap", "laps", "time_s", "countdown_s",
        ],
    },
    Table {
        name: "ahead",
        rows: 14,
        columns: &["distance_m", "forward_m", "left_m", "up_m", "curvature", "slope", "bank"],
    },
    Table {
        name: "riders",
        rows: 4,
        columns: &["present", "forward_m", "left_m", "up_m", "forward_mps", "left_mps"],
    },
];

impl Arrays for Motocross {
    const SHAPE: Shape = Shape { tables: TABLES, mask: 0, action: 4 };
    const SCENERY: &'static str = "track";
    const BOTS: &'static str = "line, line:easy, neural, cruiser, racer, daredevil and bruiser";

    type Sensed = Observation;

    fn sensed(_options: &Options, seen: Observation) -> Observation {
        seen
    }

    fn observation(seen: &Observation) -> &Observation {
        seen
    }

    #[rustfmt::skip]
    fn write(_options: &Options, it: &Observation, values: &mut [f32], _mask: &mut [i8]) {
        let mut out = Writer::new(Self::SHAPE, values);
        out.table([[
            it.speed_mps, it.drift_mps, it.climb_mps, it.roll, it.pitch, it.roll_rate, it.pitch_rate,
            it.yaw_rate, it.compression[0], it.compression[1], it.height_m, it.airborne.into(),
            it.crashed.into(), it.put_back.into(), it.left_m, it.heading, it.width_m, it.along_m, it.lap_m,
            it.lap as f32, it.laps as f32, it.time_s.unwrap_or(-COUNTDOWN_S),
            it.countdown_s.unwrap_or(COUNTDOWN_S),
        ]]);
        out.table(it.ahead.iter().map(|it| {
            [it.distance_m, it.forward_m, it.left_m, it.up_m, it.curvature, it.slope, it.bank]
        }));
        out.table(it.riders.iter().map(|it| {
            [1.0, it.forward_m, it.left_m, it.up_m, it.forward_mps, it.left_mps]
        }));
    }

    fn input_of(_seen: &Observation, action: &[f32]) -> Result<Input, String> {
        match *action {
            [steer, throttle, brake, lean] if action.iter().all(|it| !it.is_nan()) => {
                Ok(Input { steer, throttle, brake, lean })
            }
            _ => Err(format!("an action is steer, throttle, brake and lean, not {action:?}")),
        }
    }

    fn action_of(_seen: &Observation, input: &Input, action: &mut [f32]) {
        action.copy_from_slice(&[input.steer, input.throttle, input.brake, input.lean]);
    }

    fn has_started(seen: &Observation) -> bool {
        seen.time_s.is_some_and(|it| it >= 0.0)
    }

    fn standing(&self, seat: Seat) -> Standing {
        let terminated = self.has_finished(seat);
        Standing {
            earned: self.reached_m(seat),
            terminated,
            truncated: self.is_over() && !terminated,
        }
    }

    fn reckoning(seats: usize) -> Option<Policy> {
        (seats > 1).then(Policy::default)
    }

    fn bot(name: &str, seed: &Seed) -> Option<Box<dyn Driver<Self>>> {
        named(name, seed)
    }

    fn summary(&self) -> Value {
        let places = self
            .samples()
            .into_iter()
            .map(|it| json!([it.id.0, it.pose.position[0], it.pose.position[1]]));
        json!({"riders": self.view(None).riders, "places": Value::from_iter(places)})
    }
}

/// The points of a track's centre line, and its width.
#[pyfunction]
pub fn centre_line(track: Scenery) -> PyResult<(Vec<[f32; 2]>, f32)> {
    let options = furnished::<Motocross>(Default::default(), Some(&track))?;
    let track = options.furnished().map_err(invalid)?;
    Ok((track.course().path().into(), track.details().width_m))
}
