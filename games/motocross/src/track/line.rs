//! The geometry of a closed centre line: smoothing, curvature and clearance.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

/// East and north, in metres.
pub(super) type Point = [f32; 2];

pub(super) fn distance(a: Point, b: Point) -> f32 {
    Vec2::from(a).distance(b.into())
}

/// The angle from `a` to `b`, anticlockwise. glam's own `angle_to` is an approximation.
pub(super) fn angle(a: Vec2, b: Vec2) -> f32 {
    a.perp_dot(b).atan2(a.dot(b))
}

/// glam's `lerp` rounds otherwise, which would change the track that a seed gives.
pub(super) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

pub(super) fn between(from: Point, to: Point, share: f32) -> Point {
    [mix(from[0], to[0], share), mix(from[1], to[1], share)]
}

/// Rises from 0 to 1 as `share` does, level at both ends.
pub(super) fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The values round a loop, under a Gaussian whose deviation is `sigma` of them.
pub(super) fn blur(values: &[f32], sigma: f32) -> Vec<f32> {
    let (count, reach) = (values.len() as isize, (3.0 * sigma).ceil() as isize);
    let weight = |offset: isize| (offset, (-0.5 * (offset as f32 / sigma).powi(2)).exp());
    let weights: Vec<_> = (-reach..=reach).map(weight).collect();
    let total: f32 = weights.iter().map(|it| it.1).sum();
    let at = |index: isize| values[index.rem_euclid(count) as usize];
    let sum = |index| weights.iter().map(|(offset, it)| at(index + offset) * it).sum::<f32>();
    (0..count).map(|index| sum(index) / total).collect()
}

/// Each point of a loop with the one after it.
pub(super) fn legs(points: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// The way once round a loop.
pub(super) fn perimeter_m(points: &[Point]) -> f32 {
    legs(points).map(|(from, to)| f64::from(distance(from, to))).sum::<f64>() as f32
}

/// The south-west and north-east corners of the box round `points`.
pub(super) fn bounds(points: &[Point]) -> [Point; 2] {
    let corner = |pick: fn(f32, f32) -> f32| {
        [0, 1].map(|axis| points.iter().map(|it| it[axis]).reduce(pick).unwrap_or_default())
    };
    [corner(f32::min), corner(f32::max)]
}

/// Where two different parts of a loop of evenly spaced points come closest, and how close, if that
/// is less than `clear_m`.
pub(super) fn pinch(points: &[Point], clear_m: f32) -> Option<(Point, f32)> {
    let (count, step_m) = (points.len(), perimeter_m(points) / points.len() as f32);
    // Points nearer than this along the line belong to one turn.
    let apart = (clear_m * FRAC_PI_2 / step_m).ceil() as usize + 1;
    let mut closest = (None, clear_m);
    for (index, &point) in points.iter().enumerate() {
        let mut other = index + apart;
        while other < count.min((count + index).saturating_sub(apart)) {
            let gap_m = distance(point, points[other]);
            if gap_m < closest.1 {
                closest = (Some(point), gap_m);
            }
            // The line needs this many steps to come that near.
            other += (((gap_m - clear_m) / (1.1 * step_m)) as usize).max(1);
        }
    }
    Some((closest.0?, closest.1))
}

/// A loop of points about a metre apart.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub points: Vec<Point>,
    /// The unit direction at each point.
    directions: Vec<Vec2>,
    pub step_m: f32,
}

impl Line {
    /// The line along a polygon, from its first corner.
    pub fn along(corners: &[Point]) -> Self {
        let length_m = perimeter_m(corners);
        let count = (length_m.round() as usize).max(3);
        let step_m = length_m / count as f32;
        let (mut points, mut ahead_m) = (Vec::with_capacity(count + 1), 0.0);
        for (from, to) in legs(corners) {
            let leg_m = distance(from, to);
            while ahead_m < leg_m {
                points.push(between(from, to, ahead_m / leg_m));
                ahead_m += step_m;
            }
            ahead_m -= leg_m;
        }
        points.resize(count, corners[0]);
        let direction = |index: usize| {
            let (from, to) = (points[(index + count - 1) % count], points[(index + 1) % count]);
            (Vec2::from(to) - Vec2::from(from)) / distance(from, to).max(f32::EPSILON)
        };
        Self { directions: (0..count).map(direction).collect(), points, step_m }
    }

    pub fn length_m(&self) -> f32 {
        self.step_m * self.points.len() as f32
    }

    /// The line with its turns eased in and out over about `sigma_m` each way.
    pub fn smoothed(&self, sigma_m: f32) -> Self {
        self.smoothed_where(sigma_m, |_| 1.0)
    }

    /// The same, with each point going only its `share` of the way.
    pub fn smoothed_where(&self, sigma_m: f32, share: impl Fn(usize) -> f32) -> Self {
        let [xs, ys] = [0, 1]
            .map(|axis| blur(&self.points.iter().map(|it| it[axis]).collect::<Vec<_>>(), sigma_m));
        let moved = |index| between(self.points[index], [xs[index], ys[index]], share(index));
        Self::along(&(0..self.points.len()).map(moved).collect::<Vec<_>>())
    }

    /// One over the radius at each point, positive to the left.
    pub fn curvatures(&self) -> Vec<f32> {
        let count = self.points.len();
        let at = |index: usize| {
            let [a, b] = [count - 1, 1].map(|ahead| self.directions[(index + ahead) % count]);
            angle(a, b) / (2.0 * self.step_m)
        };
        (0..count).map(at).collect()
    }

    /// The tightest turn: where it is, and its radius.
    pub fn tightest(&self) -> (Point, f32) {
        let turns = self.points.iter().zip(self.curvatures()).map(|(at, it)| (*at, 1.0 / it.abs()));
        turns.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    /// The index of the point nearest to `point`.
    pub fn nearest(&self, point: Point) -> usize {
        let away = |index: &usize| distance(self.points[*index], point);
        (0..self.points.len()).min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default()
    }

    /// How many steps along the line `point` is, and how far to its left. Both vary smoothly, also
    /// in a turn, where the foot of a perpendicular on the polygon would jump and leave ridges.
    pub fn project(&self, point: Point, nearest: usize) -> (f32, f32) {
        let count = self.points.len();
        let seen_from = |index: usize| {
            let offset = Vec2::from(point) - Vec2::from(self.points[index]);
            (offset.dot(self.directions[index]), self.directions[index].perp_dot(offset))
        };
        let first =
            if seen_from(nearest).0 < 0.0 { (nearest + count - 1) % count } else { nearest };
        let (before, after) = (seen_from(first), seen_from((first + 1) % count));
        let share = (before.0 / (before.0 - after.0).max(1e-3)).clamp(0.0, 1.0);
        (first as f32 + share, mix(before.1, after.1, share))
    }
}
