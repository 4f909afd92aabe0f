//! Validates a course for racing.

use std::ops::RangeInclusive;

use bastide_netcode::{Course, Station};
use bastide_protocol::limits;

use super::{Details, Gate, line::pinch};
use crate::MAX_RIDERS;

pub(super) const LENGTH_M: RangeInclusive<f32> = 150.0..=5000.0;
pub(super) const WIDTH_M: RangeInclusive<f32> = 6.0..=16.0;
/// Every checkpoint is an event for each rider on each lap.
const CHECKPOINTS: RangeInclusive<usize> = 1..=4;
const CHECKPOINTS_APART_M: f32 = 40.0;
const FEATURES: usize = 500;
/// The least ground between two lanes, and across the inside of a turn.
const BETWEEN_LANES_M: f32 = 4.0;
const STEEPEST: f32 = 1.0;

fn require(holds: bool, rule: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(rule()) }
}

pub(super) fn check_name(name: &str) -> Result<(), String> {
    let most = limits::NAME_CHARS;
    require((1..=most).contains(&name.chars().count()) && !name.contains(char::is_control), || {
        format!("a track's name is 1 to {most} printable characters")
    })
}

pub(super) fn check_width(width_m: f32) -> Result<(), String> {
    let (least, most) = WIDTH_M.into_inner();
    require(WIDTH_M.contains(&width_m), || format!("a track is {least} to {most} m wide"))
}

pub(super) fn check_length(lap_m: f32) -> Result<(), String> {
    let (least, most) = LENGTH_M.into_inner();
    require(LENGTH_M.contains(&lap_m), || format!("a lap is {least} to {most} m, not {lap_m:.0}"))
}

/// The first rule that the course breaks.
pub(super) fn check(course: &Course, details: &Details) -> Result<(), String> {
    let lap_m = course.length_m();
    check_name(&details.name)?;
    check_width(details.width_m)?;
    check_length(lap_m)?;
    let marks_m = [&[0.0], &details.checkpoints_m[..], &[lap_m]].concat();
    let spaced = marks_m.windows(2).all(|pair| pair[1] - pair[0] >= CHECKPOINTS_APART_M);
    require(spaced && CHECKPOINTS.contains(&details.checkpoints_m.len()), || {
        let (fewest, most) = CHECKPOINTS.into_inner();
        format!(
            "a lap has {fewest} to {most} checkpoints, in order, at least {CHECKPOINTS_APART_M} m \
             from each other and from the finish line"
        )
    })?;
    let features = &details.features;
    let on_lap =
        features.iter().all(|it| 0.0 <= it.from_m && it.from_m < it.to_m && it.to_m <= lap_m);
    require(
        on_lap && features.len() <= FEATURES && features.is_sorted_by_key(|it| it.from_m),
        || format!("a track has at most {FEATURES} features, in order and within the lap"),
    )?;
    check_gate(details, lap_m)?;
    check_path(course, details.width_m)
}

fn check_gate(details: &Details, lap_m: f32) -> Result<(), String> {
    let Gate { along_m, per_row, row_gap_m } = details.gate;
    require((1.0..=30.0).contains(&(lap_m - along_m)), || {
        "the gate is 1 to 30 m before the finish line".into()
    })?;
    let most = ((details.width_m / Gate::SLOT_M) as u32).min(MAX_RIDERS);
    require((4..=most).contains(&per_row) && (3.0..=8.0).contains(&row_gap_m), || {
        format!("the gate's rows hold 4 to {most} bikes, and are 3 to 8 m apart")
    })
}

fn check_path(course: &Course, width_m: f32) -> Result<(), String> {
    let (terrain, clear_m) = (course.terrain(), width_m + BETWEEN_LANES_M);
    let [east, north] = terrain.extent_m();
    let place = |along_m, left_m| course.place(Station { along_m, left_m });
    for along_m in (0..course.length_m() as u32).step_by(2).map(|it| it as f32) {
        let edges = [-0.5, 0.5].map(|side| place(along_m, side * clear_m));
        let inside =
            edges.iter().all(|[x, y]| (0.0..=east).contains(x) && (0.0..=north).contains(y));
        require(inside, || format!("at {along_m} m the track is too near the terrain's edge"))?;
        require(course.curvature(along_m).abs() * clear_m <= 2.0, || {
            format!("at {along_m} m the track turns more tightly than {} m", clear_m / 2.0)
        })?;
        let [here_m, next_m] = [0.0, 2.0].map(|it| terrain.height(place(along_m + it, 0.0)));
        require((next_m - here_m).abs() <= 2.0 * STEEPEST, || {
            format!("at {along_m} m the track is steeper than 45°")
        })?;
    }
    pinch(course.path(), clear_m).map_or(Ok(()), |([x, y], _)| {
        Err(format!("near {x:.0}, {y:.0} the track comes within {clear_m} m of itself"))
    })
}
