//! The observation that a bot gets at each beat.

use bastide_netcode::{Course, EntityId, Pose, Station};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::physics::{World, width_m};

/// How far along the centre line each of [`Observation::ahead`] lies.
const AHEAD_M: [f32; 14] =
    [0.0, 2.0, 4.0, 6.0, 9.0, 12.0, 15.0, 19.0, 23.0, 28.0, 34.0, 41.0, 49.0, 58.0];
/// Riders further away than this go unnoticed.
const NEAR_M: f32 = 30.0;
/// The most riders that are noticed.
const NEAREST: usize = 4;

/// What a rider senses at one moment. Angles are radians. Forward and left are level, and turn with
/// the bike's heading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Observation {
    /// The speed forward.
    pub speed_mps: f32,
    /// The speed to the left.
    pub drift_mps: f32,
    /// The speed upward.
    pub climb_mps: f32,
    /// Positive when leaning to the right.
    pub roll: f32,
    /// Positive with the nose up.
    pub pitch: f32,
    /// Radians a second.
    pub roll_rate: f32,
    /// Radians a second.
    pub pitch_rate: f32,
    /// Radians a second, positive to the left.
    pub yaw_rate: f32,
    /// The front and the rear suspension, from 0, fully out, to 1.
    pub compression: [f32; 2],
    /// The tyres' height above the ground.
    pub height_m: f32,
    /// Whether the bike is in flight.
    pub airborne: bool,
    /// Whether the rider is down, and waits to be put back.
    pub crashed: bool,
    /// The distance along the centre line from its first point. It wraps round each lap.
    pub along_m: f32,
    /// The distance to the left of the centre line.
    pub left_m: f32,
    /// How far the bike points to the left of the centre line's direction.
    pub heading: f32,
    /// The track's width. The ground beside it is slow.
    pub width_m: f32,
    /// The centre line at 14 distances, from 0 to 58 m ahead.
    pub ahead: Vec<Landmark>,
    /// Up to 4 riders within 30 m who can be hit, the nearest first.
    pub riders: Vec<Neighbour>,
    /// The time since the gate dropped: negative in the countdown, and missing before that.
    #[serde(default)]
    pub time_s: Option<f32>,
    /// The time until the gate drops: 0 once it has, and missing before the countdown.
    #[serde(default)]
    pub countdown_s: Option<f32>,
    /// The lap that the rider is on, from 1.
    #[serde(default)]
    pub lap: u32,
    /// The laps of the race.
    #[serde(default)]
    pub laps: u32,
    /// The length of a lap.
    #[serde(default)]
    pub lap_m: f32,
    /// Whether the rider has been put back on the track in the last 2 s, and passes through others.
    #[serde(default)]
    pub put_back: bool,
}

/// A point of the centre line, as seen from the bike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Landmark {
    /// How much further along the centre line it is than the bike.
    pub distance_m: f32,
    /// How far it is in front.
    pub forward_m: f32,
    /// How far it is to the left.
    pub left_m: f32,
    /// How far the ground there is above the tyres.
    pub up_m: f32,
    /// One over the radius of the turn there, positive to the left.
    pub curvature: f32,
    /// The ground's rise for each metre along the track.
    pub slope: f32,
    /// The ground's rise for each metre to the right, across the track: positive on the berm of a
    /// left turn.
    pub bank: f32,
}

/// Another rider, as seen from the bike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Neighbour {
    /// Who it is.
    pub seat: u32,
    /// How far it is in front.
    pub forward_m: f32,
    /// How far it is to the left.
    pub left_m: f32,
    /// How far it is above.
    pub up_m: f32,
    /// How much faster it moves forward.
    pub forward_mps: f32,
    /// How much faster it moves to the left.
    pub left_mps: f32,
}

/// The bike's own point of view.
struct Viewpoint {
    pose: Pose,
    sine: f32,
    cosine: f32,
}

impl Viewpoint {
    /// East and north as forward and left.
    fn turn(&self, [east, north, up]: [f32; 3]) -> [f32; 3] {
        [east * self.cosine + north * self.sine, north * self.cosine - east * self.sine, up]
    }

    fn see(&self, point: [f32; 3]) -> [f32; 3] {
        self.turn([0, 1, 2].map(|axis| point[axis] - self.pose.position[axis]))
    }

    fn landmark(&self, course: &Course, from_m: f32, distance_m: f32, width_m: f32) -> Landmark {
        let along_m = from_m + distance_m;
        let [x, y] = course.place(Station { along_m, left_m: 0.0 });
        let [east, north] = course.direction(along_m);
        let height = |on_m: f32, left_m: f32| {
            let point = [x + east * on_m - north * left_m, y + north * on_m + east * left_m];
            course.terrain().height(point)
        };
        let [forward_m, left_m, up_m] = self.see([x, y, height(0.0, 0.0)]);
        let side_m = (width_m / 3.0).max(1.0);
        Landmark {
            distance_m,
            forward_m,
            left_m,
            up_m,
            curvature: course.curvature(along_m),
            slope: (height(1.0, 0.0) - height(-1.0, 0.0)) / 2.0,
            bank: (height(0.0, -side_m) - height(0.0, side_m)) / (2.0 * side_m),
        }
    }

    fn neighbour(&self, id: EntityId, other: &Pose) -> Neighbour {
        let [forward_m, left_m, up_m] = self.see(other.position);
        let [forward_mps, left_mps, _] =
            self.turn([0, 1, 2].map(|axis| other.velocity[axis] - self.pose.velocity[axis]));
        Neighbour { seat: id.0, forward_m, left_m, up_m, forward_mps, left_mps }
    }
}

impl Observation {
    /// What the rider of `bike` senses. `others` are the other riders, wherever they are known or
    /// reckoned to be. What only a race knows, such as the time, is left at its default.
    pub fn new(world: &World, bike: usize, others: &[(EntityId, Pose)]) -> Self {
        let (course, sample) = (world.course(), world.sample(bike));
        let (near_m, [roll_rate, pitch_rate, yaw_rate]) = world.bearings(bike);
        let pose = sample.pose;
        let (sine, cosine) = pose.yaw.sin_cos();
        let eye = Viewpoint { pose, sine, cosine };
        let [x, y, z] = pose.position;
        let Station { along_m, left_m } = course.station([x, y], Some(near_m));
        let [east, north] = course.direction(along_m);
        let [path_forward, path_left, _] = eye.turn([east, north, 0.0]);
        let [speed_mps, drift_mps, climb_mps] = eye.turn(pose.velocity);
        let width_m = width_m(course);

        let range_m = |rider: &Neighbour| rider.forward_m.hypot(rider.left_m);
        let solid = others.iter().filter(|(_, other)| other.looks[4] == 0);
        let mut riders: Vec<_> = solid.map(|(id, other)| eye.neighbour(*id, other)).collect();
        riders.retain(|rider| range_m(rider) <= NEAR_M);
        riders.sort_by(|a, b| range_m(a).total_cmp(&range_m(b)));
        riders.truncate(NEAREST);
        Self {
            speed_mps,
            drift_mps,
            climb_mps,
            roll: pose.roll,
            pitch: pose.pitch,
            roll_rate,
            pitch_rate,
            yaw_rate,
            compression: [0, 1].map(|wheel| f32::from(pose.looks[wheel]) / 127.0),
            height_m: z - course.terrain().height([x, y]),
            airborne: sample.airborne,
            crashed: world.crashed(bike),
            along_m,
            left_m,
            heading: (-path_left).atan2(path_forward),
            width_m,
            ahead: AHEAD_M.map(|far_m| eye.landmark(course, along_m, far_m, width_m)).into(),
            riders,
            lap_m: course.length_m(),
            ..Self::default()
        }
    }
}
