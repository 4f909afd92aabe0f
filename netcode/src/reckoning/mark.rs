//! An entity's state in the track's coordinates: along it, across it and above it.

use std::array::from_fn;

use super::{
    geometry::{minus, mix, slope, wrap},
    recogniser::Evidence,
};
use crate::{Course, Pose};

/// The least speed along the path, the most distance from it and the most veer with which a ride
/// starts, and with which it goes on.
const STARTS: [f32; 3] = [2.0, 10.0, 0.8];
const GOES_ON: [f32; 3] = [1.0, 14.0, 1.2];

/// Along, left and above the ground; then yaw from the path's direction (veer), pitch from the
/// slope (tilt), and roll.
pub(super) type Figures = [f32; 6];

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub figures: Figures,
    /// How much each changes in a second.
    pub rates: Figures,
}

impl Mark {
    /// The mark of `pose`. `last` is the one before it, and how long ago that was.
    pub fn new(pose: &Pose, course: &Course, last: Option<(&Self, f32)>) -> Self {
        let ([x, y, z], terrain) = (pose.position, course.terrain());
        let station = course.station([x, y], last.map(|(last, _)| last.figures[0]));
        let [east, north] = course.direction(station.along_m);
        let veer = wrap(pose.yaw - north.atan2(east));
        let tilt = wrap(pose.pitch - slope(terrain, [x, y], pose.yaw));
        let lift_m = z - terrain.height([x, y]);
        let figures = [station.along_m, station.left_m, lift_m, veer, tilt, wrap(pose.roll)];
        let rates = last.map_or([0.0; 6], |(last, step_s)| {
            let mut change = minus(figures, last.figures);
            change[0] -= course.length_m() * (change[0] / course.length_m()).round();
            from_fn(|at| change[at] / step_s)
        });
        Self { figures, rates }
    }

    /// From this mark at share 0 to `next` at share 1.
    pub fn towards(&self, next: &Self, share: f32) -> Self {
        let figures = mix(self.figures, next.figures, share);
        Self { figures, rates: mix(self.rates, next.rates, share) }
    }

    /// Whether the entity seems to ride the track.
    pub fn rides(&self) -> Evidence {
        let [_, left_m, _, veer, ..] = self.figures;
        let meets = |[speed_mps, most_m, most]: [f32; 3]| {
            self.rates[0] >= speed_mps && left_m.abs() <= most_m && veer.abs() <= most
        };
        match (meets(STARTS), meets(GOES_ON)) {
            (true, _) => Evidence::Strong,
            (_, true) => Evidence::Weak,
            _ => Evidence::Against,
        }
    }
}
