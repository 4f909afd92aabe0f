//! Makes one clean lap of a GPS recording: drops its stops, smooths its jitter and cuts it to a lap.

use super::affine::median;
use crate::track::line::{Line, Point, between, distance, perimeter_m};

/// A line of fewer points was drawn, and is taken as it is.
const RECORDED_POINTS: usize = 30;
/// Points that are mostly farther apart than this zigzag by design, and not by jitter.
const DENSE_M: f64 = 15.0;
/// Points this near to each other, with no long trip between them, are one place.
const PLACE_M: f32 = 6.0;
/// The farthest that a receiver at rest wanders.
const WANDER_M: f32 = 25.0;
/// The most points of one stop that are looked at at once.
const STOP_POINTS: usize = 20_000;
/// Two passes this near to each other are on the same stretch of track.
const LANE_M: f32 = 8.0;
/// A second lap follows the first for this far, unless the line ends sooner. A crossing does not.
const FOLLOW_M: usize = 60;
/// A way that returns sooner than this is no lap.
const SHORTEST_LAP_M: usize = 120;
/// How much of a line is searched for its first lap.
const SEARCH_M: usize = 30_000;
/// A recording that ends farther than this from its start is no loop.
const OPEN_M: f32 = 100.0;

/// The points of one lap.
pub(super) struct Lap {
    pub points: Vec<Point>,
    /// Whether jitter or stops were smoothed away.
    pub is_smoothed: bool,
    /// The length of the line before and after this lap.
    pub unused_m: f32,
}

impl Lap {
    pub fn of(mut points: Vec<Point>) -> Result<Self, String> {
        points.dedup();
        let is_long = points.len() >= RECORDED_POINTS;
        let jitter_m = jitter_m(&points).filter(|_| is_long && is_dense(&points));
        let is_smoothed = jitter_m.is_some() || is_long && doubles_back(&points);
        if is_smoothed {
            points = without_stops(&points);
            if points.iter().all(|it| distance(*it, points[0]) < WANDER_M) {
                return Err("it is a recording that never leaves the place where it began".into());
            }
        }
        // A long stop would otherwise pass for the jitter of the whole ride.
        let jitter_m = jitter_m.filter(|_| is_dense(&points));
        let unused_m = keep_first_lap(&mut points);
        if is_long {
            check_closed(&points)?;
        }
        if let Some(jitter_m) = jitter_m.filter(|_| points.len() >= 3)
            && perimeter_m(&points) < SEARCH_M as f32
        {
            points = Line::along(&points).smoothed((4.0 * jitter_m).clamp(3.0, 10.0)).points;
            points = points.into_iter().step_by(3).collect();
        }
        Ok(Self { points, is_smoothed, unused_m })
    }
}

fn legs_m(points: &[Point]) -> impl Iterator<Item = f32> {
    points.windows(2).map(|it| distance(it[0], it[1]))
}

fn is_dense(points: &[Point]) -> bool {
    median(legs_m(points).map(f64::from)) < DENSE_M
}

/// How far points stray from between their neighbours, if they do so to the left and the right at
/// random. A drawn line turns one way for many points.
fn jitter_m(points: &[Point]) -> Option<f32> {
    let left_m = |it: &[Point]| {
        let ([ax, ay], [bx, by], [cx, cy]) = (it[0], it[1], it[2]);
        ((cx - ax) * (by - ay) - (cy - ay) * (bx - ax)) / distance(it[0], it[2]).max(0.01)
    };
    let offsets_m: Vec<f32> = points.windows(3).map(left_m).collect();
    let changes = offsets_m.windows(2).filter(|it| it[0] * it[1] < 0.0).count();
    let jitter_m = median(offsets_m.iter().map(|it| it.abs().into())) as f32;
    (5 * changes > 2 * offsets_m.len() && jitter_m > 0.1).then_some(jitter_m)
}

/// Whether it turns right round within a few metres, as it does where the rider stood still.
fn doubles_back(points: &[Point]) -> bool {
    points.windows(3).any(|it| {
        let (there_m, back_m) = (distance(it[0], it[1]), distance(it[1], it[2]));
        there_m.min(back_m) < PLACE_M && distance(it[0], it[2]) < there_m.max(back_m)
    })
}

/// Replaces each stay at one place by the mean of its points.
fn without_stops(mut points: &[Point]) -> Vec<Point> {
    let mut places: Vec<Point> = Vec::new();
    while let Some(&first) = points.first() {
        let nearby =
            points.iter().take(STOP_POINTS).take_while(|it| distance(**it, first) < WANDER_M);
        let last = nearby.enumerate().filter(|(_, it)| distance(**it, first) < PLACE_M).last();
        let (stay, rest) = points.split_at(last.map_or(0, |it| it.0) + 1);
        let sum = |axis: usize| stay.iter().map(|it| f64::from(it[axis])).sum::<f64>();
        let place = [0, 1].map(|axis| (sum(axis) / stay.len() as f64) as f32);
        // A stray point at the end of a stop makes a step back.
        while let [.., before, last] = places[..]
            && distance(before, last).min(distance(last, place)) < 2.0 * PLACE_M
            && distance(before, place) < distance(before, last).max(distance(last, place))
        {
            places.pop();
        }
        places.push(place);
        points = rest;
    }
    places
}

/// A point for each metre along the line.
fn by_metres(points: &[Point]) -> Vec<Point> {
    let (mut metres, mut ahead_m) = (Vec::new(), 0.0);
    for leg in points.windows(2) {
        let leg_m = distance(leg[0], leg[1]);
        while ahead_m < leg_m && metres.len() < SEARCH_M {
            metres.push(between(leg[0], leg[1], ahead_m / leg_m));
            ahead_m += 1.0;
        }
        ahead_m -= leg_m;
    }
    metres
}

/// The first two distances along the line at which it is at the same place, going the same way.
fn first_lap(metres: &[Point]) -> Option<[usize; 2]> {
    let gap_m = |early: usize, late: usize| distance(metres[early], metres[late]);
    for late in SHORTEST_LAP_M..metres.len() {
        let mut early = 0;
        while early + SHORTEST_LAP_M <= late {
            if gap_m(early, late) < LANE_M {
                // Come level with the earlier pass. A line that ends before that is one lap.
                let level = (late..metres.len().min(late + 2 * LANE_M as usize))
                    .min_by(|a, b| gap_m(early, *a).total_cmp(&gap_m(early, *b)))?;
                let shared = (metres.len() - 1 - level).min(FOLLOW_M);
                let apart_m = |it: &usize| gap_m(early + it, level + it);
                let is_enough = shared >= if early == 0 { 1 } else { FOLLOW_M / 2 };
                if is_enough && (0..=shared).all(|it| apart_m(&it) < 1.5 * LANE_M) {
                    // A way in from elsewhere is left where it has merged.
                    let merged = (0..=shared).min_by(|a, b| apart_m(a).total_cmp(&apart_m(b)));
                    let merged = merged.filter(|_| early > 0).unwrap_or(0);
                    return Some([early + merged, level + merged]);
                }
            }
            // The line needs this many metres to come that near.
            early += ((gap_m(early, late) - LANE_M) as usize).max(1);
        }
    }
    None
}

/// Cuts a line that goes round more than once to its first lap, and gives the metres cut off.
fn keep_first_lap(points: &mut Vec<Point>) -> f32 {
    let metres = by_metres(points);
    let Some([start, end]) = first_lap(&metres) else { return 0.0 };
    let mut along_m = vec![0.0];
    legs_m(points).for_each(|it| along_m.push(along_m[along_m.len() - 1] + it));
    // The two passes are a little apart, and need room to meet.
    let room_m = 2.0 + 2.0 * distance(metres[start], metres[end]);
    let [first, last] =
        [start as f32, end as f32 - room_m].map(|at| along_m.partition_point(|it| *it < at));
    *points = points[first..last].to_vec();
    along_m[along_m.len() - 1] - (end - start) as f32
}

/// A drawn line may leave its last straight to be filled in, but a recording would show it.
fn check_closed(points: &[Point]) -> Result<(), String> {
    let (Some(first), Some(last)) = (points.first(), points.last()) else { return Ok(()) };
    let (gap_m, length_m) = (distance(*first, *last), legs_m(points).sum::<f32>());
    if gap_m > OPEN_M && gap_m > length_m / 2.0 {
        return Err(format!("it is not a loop: it ends {gap_m:.0} m from where it began"));
    }
    Ok(())
}
