//! Rounded corners and rolling land, for built-in and seeded tracks.

use std::f32::consts::TAU;

use bastide_protocol::Dice;
use glam::Vec2;

use super::line::{Line, Point, angle, between, distance};

/// The width of a built-in or seeded track.
pub(super) const WIDTH_M: f32 = 9.0;
/// The distance over which a turn tightens and opens.
const TRANSITION_M: f32 = 2.5;

/// A corner of a polygon, and the radius to round it with.
pub(super) type Corner = (Point, f32);

/// The angle through which a way turns at `at`, positive to the left.
pub(super) fn turn(from: Point, at: Point, to: Point) -> f32 {
    let [from, at, to] = [from, at, to].map(Vec2::from);
    angle(at - from, to - at)
}

/// The line from `finish` round the corners and back. Neighbouring turns must not overlap.
pub(super) fn rounded(finish: Point, corners: &[Corner]) -> Line {
    let mut points = vec![finish];
    let count = corners.len();
    for (index, &(at, radius_m)) in corners.iter().enumerate() {
        let [from, to] = [count - 1, 1].map(|ahead| corners[(index + ahead) % count].0);
        let angle = turn(from, at, to);
        let entry = between(at, from, radius_m * (angle.abs() / 2.0).tan() / distance(at, from));
        let heading = (at[1] - from[1]).atan2(at[0] - from[0]);
        let (left_m, steps) = (radius_m * angle.signum(), (radius_m * angle.abs() * 2.0).ceil());
        points.extend((0..=steps as usize).map(|step| {
            let now = heading + angle * step as f32 / steps.max(1.0);
            let (east, north) = (now.sin() - heading.sin(), heading.cos() - now.cos());
            [entry[0] + left_m * east, entry[1] + left_m * north]
        }));
    }
    Line::along(&points).smoothed(TRANSITION_M)
}

/// A round hill, or a hollow if its height is negative.
#[derive(Clone, Copy)]
pub(super) struct Hill {
    pub top: Point,
    /// Where it is a quarter as high.
    pub radius_m: f32,
    pub height_m: f32,
}

/// Hills, with gentle waves over them.
pub(super) struct Land {
    hills: Vec<Hill>,
    /// Each has radians a metre to the east and to the north, a phase and an amplitude.
    waves: [[f32; 4]; 4],
}

impl Land {
    pub fn new(hills: Vec<Hill>, dice: &mut Dice) -> Self {
        let waves =
            [(170.0, 0.9), (110.0, 0.55), (65.0, 0.25), (37.0, 0.1)].map(|(length_m, rise_m)| {
                let [heading, phase] = [(); 2].map(|()| dice.unit() as f32 * TAU);
                [TAU / length_m * heading.cos(), TAU / length_m * heading.sin(), phase, rise_m]
            });
        Self { hills, waves }
    }

    pub fn height_m(&self, point @ [x, y]: Point) -> f32 {
        let wave =
            |[east, north, phase, rise_m]: &[f32; 4]| rise_m * (x * east + y * north + phase).sin();
        let hill = |it: &Hill| {
            it.height_m / (1.0 + (distance(it.top, point) / it.radius_m).powi(2)).powi(2)
        };
        self.waves.iter().map(wave).chain(self.hills.iter().map(hill)).sum()
    }
}
