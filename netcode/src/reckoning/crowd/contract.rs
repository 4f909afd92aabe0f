//! What a walker's contract means. Its numbers are whole units, so both ends reckon alike.

use std::sync::Arc;

use bastide_protocol::Point;
use serde::{Deserialize, Serialize};

use super::Walls;
use crate::{
    EntityId,
    reckoning::geometry::{minus, mix, plus},
};

pub(super) const PLACE_M: f32 = 1.0 / 8.0;
pub(super) const CORNER_M: f32 = 1.0 / 4.0;
pub(super) const SPEED_MPS: f32 = 1.0 / 32.0;
/// How far a linear contract goes if it meets no wall.
pub(super) const REACH_M: f32 = 48.0;
/// The most corners in one contract.
pub(super) const CORNERS: usize = 16;

pub(super) fn rounded(point: Point, unit: f32) -> Point {
    point.map(|it| (it / unit).round() * unit)
}

/// The nearest place that can be told, on this side of any wall if there is one such.
pub(super) fn placed(point: Point, walls: &dyn Walls) -> Point {
    let nearest = rounded(point, PLACE_M);
    let across = minus(point, nearest).map(|off| PLACE_M.copysign(off));
    let others = [[across[0], 0.0], [0.0, across[1]], across].map(|step| plus(nearest, step, 1.0));
    // A place on the very face of a wall may count as inside it.
    let is_clear = |&it: &Point| walls.reach(point, it) == it && walls.reach(it, point) == point;
    [nearest].into_iter().chain(others).find(is_clear).unwrap_or(nearest)
}

pub(super) fn apart_m(a: Point, b: Point) -> f32 {
    let [x, y] = minus(a, b);
    (x * x + y * y).sqrt()
}

/// Where a walk has got to, its velocity, and how many corners it has passed.
fn walked(mut from: Point, corners: &[Point], speed_mps: f32, age_s: f32) -> (Point, Point, usize) {
    let mut left_m = speed_mps * age_s;
    for (passed, &to) in corners.iter().enumerate() {
        let leg_m = apart_m(from, to);
        if left_m < leg_m {
            let velocity = minus(to, from).map(|it| it / leg_m * speed_mps);
            return (mix(from, to, left_m / leg_m), velocity, passed);
        }
        (from, left_m) = (to, left_m - leg_m);
    }
    (from, [0.0; 2], corners.len())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Motion {
    Hold,
    /// It stops after `reach_m`, which the sender has found free of walls.
    Linear {
        velocity: Point,
        reach_m: f32,
    },
    /// It goes through `corners[next..]`.
    Walks {
        speed_mps: f32,
        corners: Arc<[Point]>,
        next: usize,
    },
    Follows {
        leader: EntityId,
        offset: Point,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Contract {
    pub from: Point,
    pub looks: [i8; 5],
    pub motion: Motion,
}

impl Contract {
    /// The position and the velocity at an age. `leader` gives those of another that follows none.
    pub fn at(
        &self,
        age_s: f32,
        walls: &dyn Walls,
        leader: impl FnOnce(EntityId) -> Option<[Point; 2]>,
    ) -> [Point; 2] {
        let (age_s, still) = (age_s.max(0.0), [0.0; 2]);
        match &self.motion {
            Motion::Hold => [self.from, still],
            &Motion::Linear { velocity, reach_m } => {
                let life_s = reach_m / apart_m(velocity, still).max(SPEED_MPS);
                let position = plus(self.from, velocity, age_s.min(life_s));
                [position, if age_s < life_s { velocity } else { still }]
            }
            Motion::Walks { speed_mps, corners, next } => {
                let (position, velocity, _) =
                    walked(self.from, &corners[*next..], *speed_mps, age_s);
                [position, velocity]
            }
            &Motion::Follows { leader: id, offset } => match leader(id) {
                Some([at, velocity]) => [walls.reach(at, plus(at, offset, 1.0)), velocity],
                None => [self.from, still],
            },
        }
    }

    /// How far from its start it can be at an age, if it follows nobody.
    pub fn range_m(&self, age_s: f32) -> f32 {
        match self.motion {
            Motion::Hold | Motion::Follows { .. } => 0.0,
            Motion::Linear { reach_m, .. } => reach_m,
            Motion::Walks { speed_mps, .. } => speed_mps * age_s.max(0.0),
        }
    }

    /// A walk from where it has got to at an age, which spares a newcomer the corners behind it.
    pub fn remainder(&self, age_s: f32, walls: &dyn Walls) -> Option<Self> {
        let &Motion::Walks { speed_mps, ref corners, next } = &self.motion else { return None };
        let (from, _, passed) = walked(self.from, &corners[next..], speed_mps, age_s);
        let next = (next + passed).min(corners.len() - 1);
        let motion = Motion::Walks { speed_mps, corners: corners.clone(), next };
        Some(Self { from: placed(from, walls), looks: self.looks, motion })
    }

    /// Whether a walk's first leg meets no wall.
    pub fn starts_clear(&self, walls: &dyn Walls) -> bool {
        let Motion::Walks { corners, next, .. } = &self.motion else { return true };
        walls.reach(self.from, corners[*next]) == corners[*next]
    }

    /// As [`at`](Self::at), if it can lead.
    pub fn leading(&self, age_s: f32, walls: &dyn Walls) -> Option<[Point; 2]> {
        (!matches!(self.motion, Motion::Follows { .. })).then(|| self.at(age_s, walls, |_| None))
    }
}
