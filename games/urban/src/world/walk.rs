//! Follows a route. A *mark* moves along it at the walker's pace, and the walker keeps to the mark,
//! so one who has stepped aside comes back to where the receivers of its contract have it.

use std::sync::Arc;

use bastide_netcode::reckoning::crowd::{Point, Purpose};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::STEP_S;
use crate::map::Grid;

/// The mark waits for a walker who is further from it than this.
const LEASH_M: f32 = 0.9;
/// The share of its distance from the mark that a walker makes up in a second.
const PULL_PER_S: f32 = 1.2;
/// After waiting for so many steps in a row, the way is lost.
const PATIENCE: u16 = 40;
/// Meanwhile it tries this often to go on from where it is, and cuts a corner that is this near.
const RETRY: u16 = 8;
const CUT_M: f32 = 8.0;
const ARRIVED_M: f32 = 0.3;
/// The share of a change of velocity that is made in one step.
const AGILITY: f32 = 0.4;
/// A shorter step is none.
const STILL_M: f32 = 0.0005;
/// A walker looks at the ground at least this often.
const LOOK_M: f32 = 2.0;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Walk {
    corners: Arc<[Point]>,
    /// The next of them, kept at hand.
    corner: Vec2,
    mark: Vec2,
    speed_mps: f32,
    next: u32,
    waited: u16,
}

pub(super) enum Outcome {
    Walking,
    Arrived,
    Lost,
}

impl Walk {
    /// `corners` is not empty.
    pub fn new(from: Vec2, corners: impl IntoIterator<Item = Vec2>) -> Self {
        let corners: Arc<[Point]> = corners.into_iter().map(Point::from).collect();
        Self { corner: corners[0].into(), corners, mark: from, speed_mps: 0.0, next: 0, waited: 0 }
    }

    /// A copy for one who has the corners already.
    pub fn abridged(&self) -> Self {
        Self { corners: Arc::default(), ..*self }
    }

    /// Gives such a copy its corners back, or fails if they are not there.
    pub fn complete<'a>(&mut self, earlier: impl FnOnce() -> Option<&'a Self>) -> Option<()> {
        if self.corners.is_empty() {
            self.corners = earlier()?.corners.clone();
        }
        Some(())
    }

    pub fn end(&self) -> Vec2 {
        self.corners[self.corners.len() - 1].into()
    }

    /// Moves the mark on, and gives the velocity that keeps a walker at `at` to it.
    pub fn lead(&mut self, at: Vec2, speed_mps: f32) -> Vec2 {
        let (before, is_held) = (self.mark, self.mark.distance_squared(at) > LEASH_M * LEASH_M);
        let mut left_m = if is_held { 0.0 } else { speed_mps * STEP_S };
        while !self.is_done() {
            let leg_m = self.corner.distance(self.mark);
            if leg_m > left_m {
                self.mark += (self.corner - self.mark) * (left_m / leg_m);
                break;
            }
            (self.mark, left_m, self.next) = (self.corner, left_m - leg_m, self.next + 1);
            self.corner = self.corners.get(self.next as usize).map_or(self.mark, |&it| it.into());
        }
        self.waited = if is_held || self.is_done() { self.waited + 1 } else { 0 };
        self.speed_mps = speed_mps;
        (self.mark - before) / STEP_S + ((before - at) * PULL_PER_S).clamp_length_max(speed_mps)
    }

    fn is_done(&self) -> bool {
        self.next as usize == self.corners.len()
    }

    /// Goes on from where a crowd has pushed the walker, past the next corner if that is near, so
    /// that not everyone presses towards one spot.
    fn rejoin(&mut self, grid: &Grid, at: Vec2) {
        let later = self.corners.get(self.next as usize + 1).copied().map(Vec2::from);
        let later = later.filter(|_| self.corner.distance(at) < CUT_M);
        if let Some(later) = later.filter(|&later| grid.is_walkable(at, later)) {
            (self.corner, self.next) = (later, self.next + 1);
        } else if !grid.is_walkable(at, self.corner) {
            return;
        }
        (self.mark, self.waited) = (at, 0);
    }

    pub fn outcome(&mut self, grid: &Grid, at: Vec2) -> Outcome {
        if self.waited % RETRY == 1 && !self.is_done() {
            self.rejoin(grid, at);
        }
        let is_patient = self.waited < PATIENCE;
        match self.mark.distance(at) {
            off_m if self.is_done() && off_m < if is_patient { ARRIVED_M } else { LEASH_M } => {
                Outcome::Arrived
            }
            _ if is_patient => Outcome::Walking,
            _ => Outcome::Lost,
        }
    }

    pub fn purpose(&self) -> Purpose<'_> {
        let through = &self.corners[self.next as usize..];
        Purpose::Walks { from: self.mark.into(), through, speed_mps: self.speed_mps }
    }
}

/// What a walker knows of the ground about it, so that most steps need not look at the map.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Footing {
    /// How much further it can go before it must look again.
    clear_m: f32,
    /// The share of its speed that the ground takes.
    drag: f32,
}

impl Footing {
    pub fn going(self) -> f32 {
        1.0 - self.drag
    }

    /// Moves a walker one step with a velocity towards `wanted`, as far as the walls let it.
    pub fn stride(&mut self, grid: &Grid, at: &mut Vec2, velocity: &mut Vec2, wanted: Vec2) {
        let eased = velocity.lerp(wanted, AGILITY);
        let step_m = eased.length() * STEP_S;
        self.clear_m -= step_m;
        if step_m < STILL_M {
            *velocity = Vec2::ZERO;
        } else if self.clear_m > 0.0 {
            (*at, *velocity) = (*at + eased * STEP_S, eased);
        } else {
            let to = grid.slide(*at, eased * STEP_S);
            (*at, *velocity) = (to, (to - *at) / STEP_S);
            let clear_m = (grid.room_m(to) - grid.cell_m() / 2.0).min(LOOK_M);
            *self = Self { clear_m, drag: 1.0 - grid.ground(to).going() };
        }
    }
}
