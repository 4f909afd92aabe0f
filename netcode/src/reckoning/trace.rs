//! Reckoning measured on recorded positions, beside the textbook method.

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::Tick;
use serde::{Deserialize, Serialize};

use super::{
    Feed, Policy, Scene, VehicleReplicator,
    geometry::{distance, minus, plus},
};
use crate::{EntityId, Pose, ReplicationReceiver, Sample};

/// Fine enough to tell any recording's uneven times.
const TICK: Duration = Duration::from_micros(100);
/// The largest coordinate, and the latest time after a track's first.
const FARTHEST_M: f64 = 100_000.0;
const LONGEST_S: f64 = 400_000.0;

/// One position of one track: a line of a CSV file with the columns `id,t,x,y,z`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct TraceRow {
    /// Which track it belongs to.
    pub id: u64,
    /// Seconds, rising within a track.
    pub t: f64,
    /// Metres east.
    pub x: f64,
    /// Metres north.
    pub y: f64,
    /// Metres up.
    pub z: f64,
}

/// What it took to follow a trace, and how well that went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TraceReport {
    /// The rows of the trace.
    pub samples: u64,
    /// The updates sent, each track's first included.
    pub updates: u64,
    /// The size of the sections that held them. The baseline has no encoding.
    pub bytes: Option<u64>,
    /// The mean distance from the truth, at each sample, with no delay.
    pub mean_error_m: f64,
    /// The 99th percentile of that distance.
    pub p99_error_m: f64,
    /// The largest.
    pub max_error_m: f64,
}

/// Why a trace cannot be followed. Rows are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// Time stands still or runs backwards within a track.
    #[error("row {0} is not at least 0.1 ms later than the one before it in its track")]
    Order(usize),
    /// A number is too large, or is none.
    #[error("row {0} is not within {FARTHEST_M} m of zero and {LONGEST_S} s of its track's start")]
    Range(usize),
}

/// Sends each track on its own through a [`VehicleReplicator`], a [`Feed`] and a [`Scene`], with no course,
/// delay or loss. Velocities are estimated from earlier rows.
pub fn trace(policy: Policy, rows: &[TraceRow]) -> Result<TraceReport, TraceError> {
    let (mut updates, mut bytes, mut errors) = (0, 0, Vec::new());
    for track in tracks(rows)?.values() {
        let mut replicator = VehicleReplicator::new(policy, None, TICK);
        let (mut feed, mut scene) = (Feed::new(None), Scene::new(None, TICK));
        for (index, row) in track.iter().enumerate() {
            let tick = tick(row, &track[0]);
            let (position, velocity) = (point(row), velocity(&track[..=index]));
            let pose = Pose { position, velocity, ..Pose::default() };
            replicator.handle_samples(tick, &[Sample::new(EntityId(0), pose)]);
            let mut section = Vec::new();
            feed.write(&replicator, tick, u64::MAX, usize::MAX, &mut section);
            scene.handle_section(tick, &section).expect("a feed writes what a scene reads");
            bytes += section.len() as u64;
            let seen = scene.reckoned(tick.0 as f64);
            errors.extend(seen.iter().map(|it| f64::from(distance(it.1.position, position))));
        }
        updates += replicator.updates().total();
    }
    Ok(report(updates, Some(bytes), errors))
}

/// Textbook dead reckoning, unquantised: a track starts at rest, and when the straight line is over
/// `distance_m` off, the position is sent with the velocity between the last two rows.
pub fn trace_baseline(distance_m: f64, rows: &[TraceRow]) -> Result<TraceReport, TraceError> {
    let (mut updates, mut errors) = (0, Vec::new());
    let change = |from: &TraceRow, to: &TraceRow| [to.x - from.x, to.y - from.y, to.z - from.z];
    for track in tracks(rows)?.values() {
        let (mut sent, mut velocity) = (&track[0], [0.0; 3]);
        updates += 1;
        errors.push(0.0);
        for (before, row) in track.iter().zip(&track[1..]) {
            let moved = change(sent, row).into_iter().zip(velocity);
            let squares = moved.map(|(moved, speed)| (moved - speed * (row.t - sent.t)).powi(2));
            let mut error_m = squares.sum::<f64>().sqrt();
            if error_m > distance_m {
                (sent, velocity) = (row, change(before, row).map(|it| it / (row.t - before.t)));
                (updates, error_m) = (updates + 1, 0.0);
            }
            errors.push(error_m);
        }
    }
    Ok(report(updates, None, errors))
}

fn tracks(rows: &[TraceRow]) -> Result<BTreeMap<u64, Vec<TraceRow>>, TraceError> {
    let mut tracks = BTreeMap::<_, Vec<_>>::new();
    for (index, row) in rows.iter().enumerate() {
        let track = tracks.entry(row.id).or_default();
        let first = track.first().unwrap_or(row);
        if !([row.x, row.y, row.z].iter().all(|it| it.abs() <= FARTHEST_M)
            && (row.t - first.t).abs() <= LONGEST_S)
        {
            return Err(TraceError::Range(index + 1));
        }
        if track.last().is_some_and(|last| tick(last, first) >= tick(row, first)) {
            return Err(TraceError::Order(index + 1));
        }
        track.push(*row);
    }
    Ok(tracks)
}

fn tick(row: &TraceRow, first: &TraceRow) -> Tick {
    Tick(((row.t - first.t) / TICK.as_secs_f64()).round() as u64)
}

fn point(row: &TraceRow) -> [f32; 3] {
    [row.x, row.y, row.z].map(|it| it as f32)
}

/// The velocity at the last row. That between two rows is half a step old, so it is carried on by
/// part of the acceleration.
fn velocity(past: &[TraceRow]) -> [f32; 3] {
    let between = |from: &TraceRow, to: &TraceRow| {
        minus(point(to), point(from)).map(|moved_m| moved_m / (to.t - from.t) as f32)
    };
    match past {
        [.., a, b, c] => {
            let lag = ((c.t - b.t) / (c.t - a.t)) as f32;
            plus(between(b, c), minus(between(b, c), between(a, b)), lag * 0.4)
        }
        [b, c] => between(b, c),
        _ => [0.0; 3],
    }
}

fn report(updates: u64, bytes: Option<u64>, mut errors: Vec<f64>) -> TraceReport {
    errors.sort_by(f64::total_cmp);
    TraceReport {
        samples: errors.len() as u64,
        updates,
        bytes,
        mean_error_m: errors.iter().sum::<f64>() / errors.len().max(1) as f64,
        p99_error_m: errors.get(errors.len() * 99 / 100).copied().unwrap_or(0.0),
        max_error_m: errors.last().copied().unwrap_or(0.0),
    }
}
