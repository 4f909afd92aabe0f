//! Computes a racing line, and the speed at each point of it.

use bastide_motocross::Track;
use bastide_netcode::{Course, Station};
use glam::Vec2;

use super::style::{GRAVITY_MPS2, Style};

/// About how far apart the nodes are.
const SPACING_M: f32 = 1.5;
/// The line is relaxed between nodes this far apart, the long bends first.
const STRIDES: [usize; 3] = [6, 3, 1];
const SWEEPS: usize = 120;
const OVER_RELAXATION: f32 = 1.5;
/// A flight is followed for this many nodes at most.
const LONGEST_FLIGHT: usize = 60;
/// A flight that stays lower than this is taken up by the suspension.
const HOP_M: f32 = 0.25;
/// The steps in which the speed for a jump is lowered.
const NOTCH_MPS: f32 = 0.5;

/// One point of the line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    /// How far it is to the left of the centre line.
    pub left_m: f32,
    /// How far the line points to the left of the centre line.
    pub heading: f32,
    /// Positive to the left.
    pub curvature: f32,
    pub speed_mps: f32,
}

/// The ground under a node.
struct Footing {
    height_m: f32,
    /// The distance to the next node.
    step_m: f32,
    /// The angle of the ground, positive if it helps the turn.
    bank: f32,
}

/// A way round a track, with a node for each equal step along the centre line.
#[derive(Clone, Debug)]
pub struct Plan {
    nodes: Vec<Node>,
    spacing_m: f32,
}

/// The angle from `a` to `b`, anticlockwise. glam's own `angle_to` is an approximation.
fn angle(a: Vec2, b: Vec2) -> f32 {
    a.perp_dot(b).atan2(a.dot(b))
}

impl Plan {
    pub fn new(track: &Track, style: &Style) -> Self {
        let course = track.course();
        let count = ((course.length_m() / SPACING_M) as usize).max(4 * STRIDES[0]);
        let spacing_m = course.length_m() / count as f32;
        let room_m = (track.details().width_m / 2.0 - style.margin_m).max(0.0);
        let (lefts_m, points) = relax(course, count, room_m, style.shortness);
        let survey = |index: usize| {
            let [before, here, next, after] =
                [count - 2, 0, 1, 2].map(|by| points[(index + by) % count]);
            let (chord, step) = (after - before, next - here);
            let chord_m = chord.x.hypot(chord.y).max(f32::EPSILON);
            let curvature = 2.0 * angle(here - before, after - here) / chord_m;
            let heading = angle(course.direction(index as f32 * spacing_m).into(), chord);
            let height = |inward_m: f32| {
                let left = inward_m * curvature.signum() / chord_m;
                course.terrain().height((here + chord.perp() * left).into())
            };
            let (step_m, bank) = (step.x.hypot(step.y), (height(-0.5) - height(0.5)).atan());
            let node = Node { left_m: lefts_m[index], heading, curvature, speed_mps: 0.0 };
            (node, Footing { height_m: height(0.0), step_m: step_m.max(0.1), bank })
        };
        let (nodes, ground): (_, Vec<_>) = (0..count).map(survey).unzip();
        let mut plan = Self { nodes, spacing_m };
        plan.pace(&ground, style);
        plan
    }

    /// The line at a distance along the centre line.
    pub fn at(&self, along_m: f32) -> Node {
        let count = self.nodes.len();
        let place = (along_m / self.spacing_m).rem_euclid(count as f32);
        let [from, to] = [0, 1].map(|next| self.nodes[(place as usize + next) % count]);
        let mix = |from: f32, to: f32| from + (to - from) * place.fract();
        Node {
            left_m: mix(from.left_m, to.left_m),
            heading: mix(from.heading, to.heading),
            curvature: mix(from.curvature, to.curvature),
            speed_mps: mix(from.speed_mps, to.speed_mps),
        }
    }

    /// Works backwards round the lap, twice, to the greatest speed at each node from which the
    /// bike can turn there, land, and slow down for what follows.
    fn pace(&mut self, ground: &[Footing], style: &Style) {
        let count = self.nodes.len();
        self.nodes.iter_mut().for_each(|node| node.speed_mps = style.top_mps);
        for index in (0..count).rev().chain((0..count).rev()) {
            let (here, next) = (&ground[index], (index + 1) % count);
            let sideways_mps2 = style.cornering * GRAVITY_MPS2 * style.full_roll(here.bank).tan();
            let turning_mps = (sideways_mps2 / self.nodes[index].curvature.abs()).sqrt();
            let onward_mps = self.nodes[next].speed_mps;
            let strain = (onward_mps / turning_mps).min(1.0).powi(2);
            let braking_mps2 = style.braking_mps2 * (1.0 - style.trail_braking * strain);
            let shed =
                braking_mps2 * here.step_m + GRAVITY_MPS2 * (ground[next].height_m - here.height_m);
            let braking_mps = (onward_mps.powi(2) + 2.0 * shed).max(0.0).sqrt();
            let mut speed_mps = turning_mps.min(braking_mps).min(style.top_mps);
            while speed_mps > style.least_mps && !self.lands(ground, index, speed_mps, style) {
                speed_mps -= NOTCH_MPS;
            }
            self.nodes[index].speed_mps = speed_mps.max(style.least_mps);
        }
    }

    /// Whether a bike that passes a node at this speed stays down, or else comes down gently, near
    /// the line, and no faster than is planned there.
    fn lands(&self, ground: &[Footing], from: usize, speed_mps: f32, style: &Style) -> bool {
        let count = ground.len();
        // Over two steps, as the wheelbase and the suspension smooth out anything shorter.
        let slope = |index: usize| {
            let [far, near, here] = [2, 1, 0].map(|back| &ground[(index + count - back) % count]);
            (here.height_m - far.height_m) / (far.step_m + near.step_m)
        };
        let launch = slope(from);
        let level_mps = speed_mps / launch.hypot(1.0);
        let (mut flown_m, mut turned, mut stray_m, mut highest_m) = (0.0, 0.0, 0.0_f32, 0.0_f32);
        for index in from..from + LONGEST_FLIGHT {
            let (step_m, next) = (ground[index % count].step_m, (index + 1) % count);
            flown_m += step_m;
            turned += self.nodes[index % count].curvature * step_m;
            stray_m += turned * step_m;
            let time_s = flown_m / level_mps;
            let risen_m = launch * flown_m - GRAVITY_MPS2 * time_s * time_s / 2.0;
            let above_m = ground[from].height_m + risen_m - ground[next].height_m;
            highest_m = highest_m.max(above_m);
            if above_m <= 0.0 {
                let impact_mps = GRAVITY_MPS2 * time_s + (slope(next + 1) - launch) * level_mps;
                return highest_m < HOP_M
                    || (impact_mps <= style.landing_mps
                        && stray_m.abs() <= style.stray_m
                        && level_mps <= self.nodes[next].speed_mps);
            }
        }
        false
    }
}

/// The line within `room_m` of the centre that bends least, as offsets and as points.
fn relax(course: &Course, count: usize, room_m: f32, shortness: f32) -> (Vec<f32>, Vec<Vec2>) {
    let along_m = |index: usize| index as f32 * course.length_m() / count as f32;
    let centre = |index| course.place(Station { along_m: along_m(index), left_m: 0.0 });
    let mut points: Vec<_> = (0..count).map(centre).map(Vec2::from).collect();
    let directions: Vec<_> = (0..count).map(|index| course.direction(along_m(index))).collect();
    let mut lefts_m = vec![0.0; count];
    for stride in STRIDES {
        let tension = shortness * (stride as f32 * SPACING_M).powi(2);
        for index in (0..SWEEPS).flat_map(|_| 0..count) {
            let (direction, here) = (Vec2::from(directions[index]), points[index]);
            let beside_m = |by: usize| {
                let (a, b) = (points[(index + by) % count], points[(index + count - by) % count]);
                direction.perp_dot(a + b - 2.0 * here)
            };
            // Where the squared second differences, and the squared steps, have the least sum.
            let pull_m = (4.0 + tension) * beside_m(stride) - beside_m(2 * stride);
            let wanted_m = lefts_m[index] + OVER_RELAXATION * pull_m / (6.0 + 2.0 * tension);
            let moved_m = wanted_m.clamp(-room_m, room_m) - lefts_m[index];
            lefts_m[index] += moved_m;
            points[index] += direction.perp() * moved_m;
        }
    }
    (lefts_m, points)
}
