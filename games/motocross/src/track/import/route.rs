//! Turns a few points into a line that a track can follow.

use crate::track::{
    line::{Line, Point, between, blur, distance, legs, perimeter_m, pinch},
    validation::check_length,
};

/// Points nearer than this are one, such as a last that repeats the first.
const SAME_M: f32 = 1.0;
const SMOOTHING_M: f32 = 3.0;
/// The least ground between two lanes, and across the inside of a turn.
const BETWEEN_LANES_M: f32 = 7.0;
/// How far from its points the line may be moved to widen a turn.
const LEEWAY_M: f32 = 12.0;
const EASING_ROUNDS: usize = 200;

/// The closed, smooth line through `points`. An error tells a place as `name` words it.
pub(super) fn through(
    mut points: Vec<Point>,
    width_m: f32,
    name: impl Fn(Point) -> String,
) -> Result<Line, String> {
    points.dedup_by(|a, b| distance(*a, *b) < SAME_M);
    while points.len() > 1 && distance(points[0], points[points.len() - 1]) < SAME_M {
        points.pop();
    }
    if points.len() < 3 {
        return Err(format!("a loop needs three points that are at least {SAME_M} m apart"));
    }
    check_length(perimeter_m(&points))?;
    let drawn = Line::along(&spline(&points));
    let mut line = drawn.smoothed(SMOOTHING_M);
    if let Some(at) = crossing(&line) {
        return Err(format!("it crosses itself near {}", name(at)));
    }
    let clear_m = width_m + BETWEEN_LANES_M;
    let radius_m = clear_m / 2.0 + 1.0;
    for _ in 0..EASING_ROUNDS {
        let tight = line.curvatures().into_iter().map(|it| f32::from(it.abs() * radius_m > 1.0));
        let tight: Vec<f32> = tight.collect();
        if !tight.contains(&1.0) {
            break;
        }
        let shares = blur(&tight, 2.0 * SMOOTHING_M);
        line = line.smoothed_where(SMOOTHING_M, |index| (3.0 * shares[index]).min(1.0));
    }
    let strayed = |at: &Point| distance(*at, line.points[line.nearest(*at)]) > LEEWAY_M;
    let unmet = Some(line.tightest()).filter(|it| it.1 < 0.98 * radius_m).map(|it| it.0);
    if let Some(at) = drawn.points.iter().step_by(3).copied().find(strayed).or(unmet) {
        return Err(format!(
            "the turn near {} is too tight: it needs a radius of {radius_m} m",
            name(at)
        ));
    }
    if let Some((at, gap_m)) = pinch(&line.points, clear_m) {
        return Err(format!(
            "near {} it comes within {gap_m:.1} m of itself, and needs {clear_m}",
            name(at)
        ));
    }
    check_length(line.length_m())?;
    Ok(line)
}

/// A closed centripetal Catmull-Rom spline, which makes no loops where points are unevenly spaced.
fn spline(points: &[Point]) -> Vec<Point> {
    let mut curve = Vec::new();
    for index in 0..points.len() {
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|it| points[(index + points.len() + it - 1) % points.len()]);
        let [ab, bc, cd] = [(a, b), (b, c), (c, d)].map(|(from, to)| distance(from, to).sqrt());
        let steps = distance(b, c).ceil();
        curve.extend((0..steps as usize).map(|step| {
            let t = bc * step as f32 / steps;
            let middle = between(b, c, t / bc);
            let early = between(between(a, b, (ab + t) / ab), middle, (ab + t) / (ab + bc));
            let late = between(middle, between(c, d, (t - bc) / cd), t / (bc + cd));
            between(early, late, t / bc)
        }));
    }
    curve
}

fn crossing(line: &Line) -> Option<Point> {
    let coarse: Vec<Point> = line.points.iter().copied().step_by(3).collect();
    let legs: Vec<_> = legs(&coarse).collect();
    let parts = |(a, b): (Point, Point), (c, d): (Point, Point)| {
        let is_left = |p: Point| (b[0] - a[0]) * (p[1] - a[1]) > (b[1] - a[1]) * (p[0] - a[0]);
        is_left(c) != is_left(d)
    };
    legs.iter().enumerate().find_map(|(index, &leg)| {
        let mut others = legs[..legs.len() - usize::from(index == 0)].iter().skip(index + 2);
        let near = |other: &&(Point, Point)| distance(leg.0, other.0) < 8.0 * line.step_m;
        others
            .by_ref()
            .filter(near)
            .any(|&other| parts(leg, other) && parts(other, leg))
            .then_some(leg.0)
    })
}
