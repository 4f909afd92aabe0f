//! The contract for a vehicle that follows the track: its future places along it, at even times.

use std::array::from_fn;

use super::{
    contract::Kind,
    geometry::{minus, mix, plus, slope, wrap},
    mark::Figures,
};
use crate::{Course, Station, Terrain};

/// The time from one knot to the next.
pub(super) const KNOT_S: f32 = 0.2;
/// With this much air under it, an entity takes nothing from the shape of the ground.
const CLEAR_M: f32 = 0.25;
/// Which numbers of a knot are expected to change as they did before. The rest are expected to stay.
const TRENDS: [[i32; 3]; 2] = [[1, 1, 0], [0; 3]];

/// Each knot is written as what it differs by from what the two before it suggest.
fn expected(known: &[[i32; 3]]) -> [i32; 3] {
    let back = |rows| known.len().checked_sub(rows).map(|index| known[index]);
    let last = back(2).unwrap_or_default();
    let (before, trend) = (back(4).unwrap_or(last), TRENDS[known.len() % 2]);
    from_fn(|at| last[at].saturating_add(last[at].saturating_sub(before[at]) * trend[at]))
}

/// The rows of a contract with 2 to 17 `knots`.
pub(super) fn to_rows(knots: &[Figures]) -> Vec<[i32; 3]> {
    let values = knots.as_flattened().as_chunks().0.iter().enumerate();
    let whole: Vec<_> = values.map(|(index, row)| Kind::Rides.quantise(index, *row)).collect();
    let surprise = |(index, row): (usize, &[i32; 3])| {
        let expected = expected(&whole[..index]);
        from_fn(|at| row[at] - expected[at])
    };
    whole.iter().enumerate().map(surprise).collect()
}

/// A knot, placed in the world.
#[derive(Clone, Copy, Debug)]
struct Waypoint {
    /// The position and the angles.
    pose: [f32; 6],
    /// Height above the ground, and pitch from the slope.
    relief: [f32; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Ride(Vec<Waypoint>);

impl Ride {
    /// The ride for `life_s`. After its last knot it keeps its lane, its speed and its lean.
    pub fn from_rows(rows: &[[i32; 3]], course: &Course, life_s: f32) -> Self {
        let count = (life_s / KNOT_S).round() as usize + 1;
        let mut whole: Vec<[i32; 3]> = Vec::with_capacity(2 * count);
        for index in 0..2 * count {
            let expected = expected(&whole);
            whole.push(match rows.get(index) {
                Some(row) => from_fn(|at| expected[at].saturating_add(row[at])),
                None if index % 2 == 0 => [expected[0], whole[index - 2][1], 0],
                None => [0, 0, expected[2]],
            });
        }
        let mut last_yaw = 0.0;
        let waypoints = whole.as_chunks().0.iter().map(|&[place, angles]| {
            let [along_m, left_m, lift_m] = Kind::Rides.values(0, place);
            let [veer, tilt, roll] = Kind::Rides.values(1, angles);
            let [x, y] = course.place(Station { along_m, left_m });
            let [east, north] = course.direction(along_m);
            let yaw = last_yaw + wrap(north.atan2(east) + veer - last_yaw);
            last_yaw = yaw;
            let z = course.terrain().height([x, y]) + lift_m;
            let pitch = slope(course.terrain(), [x, y], yaw) + tilt;
            Waypoint { pose: [x, y, z, yaw, pitch, roll], relief: [lift_m, tilt] }
        });
        Self(waypoints.collect())
    }

    /// The position and the angles after `age_s`: a Catmull-Rom spline, except that near the ground
    /// height and pitch follow the terrain between the knots.
    pub fn at(&self, age_s: f32, terrain: &Terrain) -> ([f32; 3], [f32; 3]) {
        let index = ((age_s / KNOT_S) as usize).min(self.0.len() - 2);
        let share = age_s / KNOT_S - index as f32;
        let (from, to) = (self.0[index], self.0[index + 1]);
        let bulge = |middle: usize| {
            let middle = middle.clamp(1, self.0.len() - 2);
            let [a, b, c] = [middle - 1, middle, middle + 1].map(|index| self.0[index].pose);
            minus(minus(c, b), minus(b, a))
        };
        let bulge = mix(bulge(index), bulge(index + 1), share);
        let [x, y, z, yaw, pitch, roll] =
            plus(mix(from.pose, to.pose, share), bulge, share * (share - 1.0) / 2.0);
        let ground = [terrain.height([x, y]), slope(terrain, [x, y], yaw)];
        let grounded = plus(ground, mix(from.relief, to.relief, share), 1.0);
        let clear = (from.relief[0].max(to.relief[0]) / CLEAR_M).clamp(0.0, 1.0);
        let [z, pitch] = mix(grounded, [z, pitch], clear);
        ([x, y, z], [yaw, pitch, roll])
    }
}
