//! An agent's movement: routes, formations, stamina and locked doors.

use std::f32::consts::TAU;

use bastide_netcode::{EntityId, reckoning::crowd::Purpose};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Agent, LastStep, Outbox, Presence, STEP_S,
    walk::{Footing, Outcome, Walk},
};
use crate::{
    Event, FIRST_AGENT, Map, SQUAD, Task, ids,
    map::{Door, Ground, snapped},
};

/// After planning a route an agent waits a step for each so many waypoints that it looked at, so
/// no seat can make the server plan without end.
const EFFORT_PER_STEP: u32 = 100;
/// Within this distance of where it should be, a follower makes straight for it.
const CLOSE_M: f32 = 14.0;
/// A route to someone is planned anew when they have moved this far.
const STALE_M: f32 = 3.0;
/// How far a follower's place is from its leader.
const FORMATION_M: f32 = 1.9;
/// The share of the way to its place that a follower makes up in a second.
const PULL_PER_S: f32 = 3.0;
/// Stamina comes back this many times slower than running spends it.
pub(crate) const RECOVERY: f32 = 2.0;
/// One that has spent it all runs again when it has this share back.
const SECOND_WIND: f32 = 0.4;
const DOORSTEP_M: f32 = 2.2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Movement {
    /// The share of its stamina that is spent.
    pub spent: f32,
    pub winded: bool,
    pub running: bool,
    /// Where it is making for.
    pub goal: Option<Vec2>,
    /// The goal that the walk was planned for, which it may fall short of.
    planned: Option<Vec2>,
    walk: Option<Walk>,
    follows: Option<(u32, Vec2)>,
    crowding: f32,
    footing: Footing,
    plans_at: u64,
}

impl Movement {
    pub(super) fn purpose(&self) -> Purpose<'_> {
        match (&self.walk, self.follows) {
            (Some(walk), _) => walk.purpose(),
            (_, Some((id, offset))) => {
                Purpose::Follows { leader: EntityId(id), offset: offset.into() }
            }
            _ => Purpose::Unknown,
        }
    }

    fn stop(&mut self) {
        (self.goal, self.planned, self.walk) = (None, None, None);
    }
}

fn locked_doors(map: &Map) -> impl Iterator<Item = (u32, &Door)> {
    (0..).zip(&map.details().doors).filter(|(_, door)| door.locked)
}

/// The near and the far step of the locked door that stands between two points, if one does.
fn door_between(map: &Map, from: Vec2, to: Vec2) -> Option<[Vec2; 2]> {
    let network = map.network();
    let behind =
        |point| locked_doors(map).map(|it| it.1).find(|it| network.are_joined(it.inside, point));
    if network.are_joined(from, to) {
        return None;
    }
    behind(from).map(|it| [it.inside, it.outside]).or(behind(to).map(|it| [it.outside, it.inside]))
}

/// `to`, or the nearest place to it that can be walked to.
fn attainable(map: &Map, from: Vec2, to: Vec2) -> Option<Vec2> {
    let (grid, network) = (map.grid(), map.network());
    if network.are_joined(from, to) {
        return Some(if grid.is_free(to) { to } else { grid.centre(grid.cell(to)) });
    }
    let node = network.place(network.nearest(to, from)?);
    Some(grid.centre(grid.cell(grid.reach(node, to))))
}

impl Agent {
    /// Steps through a locked door that it stands at, if it is leaving or has a key.
    fn try_door(&mut self, map: &Map, out: &mut Outbox) {
        for (index, door) in locked_doors(map) {
            let [outside, inside] = [door.outside, door.inside].map(|it| it.distance(self.at));
            if inside < outside.min(DOORSTEP_M) {
                self.at = door.outside;
            } else if outside < DOORSTEP_M && self.inventory.spend_key() {
                self.at = door.inside;
                out.events.push(Event::Unlocked { seat: self.seat(), door: index });
            } else {
                continue;
            }
            (self.velocity, self.movement.planned) = (Vec2::ZERO, None);
            self.movement.footing = Footing::default();
            return;
        }
    }

    /// The velocity that takes it along a route to its goal. A plan is kept while the goal has
    /// moved less than `slack_m`.
    fn travel(
        &mut self,
        slack_m: f32,
        speed_mps: f32,
        before: &LastStep,
        out: &mut Outbox,
    ) -> Vec2 {
        let (map, movement) = (&before.setting.map, &mut self.movement);
        let Some(goal) = movement.goal else { return Vec2::ZERO };
        if movement.planned.is_none_or(|it| it.distance(goal) > slack_m)
            && before.step >= movement.plans_at
        {
            let door = door_between(map, self.at, goal).map(|[near, _]| near);
            let to = door.or_else(|| attainable(map, self.at, goal));
            let (corners, effort) = to.and_then(|to| map.network().route(self.at, to)).unzip();
            movement.walk = corners.map(|corners| Walk::new(self.at, corners));
            movement.planned = Some(goal);
            movement.plans_at =
                before.step + 1 + u64::from(effort.unwrap_or(1000) / EFFORT_PER_STEP);
        }
        let Some(walk) = &mut movement.walk else { return Vec2::ZERO };
        match walk.outcome(map.grid(), self.at) {
            Outcome::Walking => return walk.lead(self.at, speed_mps),
            Outcome::Lost => (movement.walk, movement.planned) = (None, None),
            Outcome::Arrived => {
                movement.walk = None;
                if door_between(map, self.at, goal).is_some() {
                    self.try_door(map, out);
                }
            }
        }
        Vec2::ZERO
    }

    /// The velocity that keeps it at an offset from another, if it can make straight for that.
    fn keep_by(&mut self, other: &Presence, offset: Vec2, map: &Map) -> Option<Vec2> {
        let place = map.grid().reach(other.at, other.at + offset);
        let is_close =
            place.distance(self.at) < CLOSE_M && map.grid().reach(self.at, place) == place;
        self.movement.goal = Some(snapped(other.at));
        is_close.then(|| {
            (self.movement.planned, self.movement.walk) = (None, None);
            let lag = Some(place - self.at)
                .filter(|it| it.length() > 0.2 || other.velocity != Vec2::ZERO);
            other.velocity + lag.unwrap_or_default() * PULL_PER_S
        })
    }

    fn wanted(&mut self, speed_mps: f32, before: &LastStep, out: &mut Outbox) -> Vec2 {
        let (setting, map) = (before.setting, &before.setting.map);
        self.movement.follows = None;
        let close = match self.order.task {
            // The last two never become an agent's order.
            Task::Hold | Task::Keep | Task::Continue => {
                self.movement.stop();
                None
            }
            Task::Head(angle) => {
                let way = Vec2::from_angle(angle);
                self.movement.stop();
                if map.grid().ground(self.at + way * 1.2 * map.grid().cell_m())
                    == Ground::LockedDoor
                {
                    self.try_door(map, out);
                }
                return way * speed_mps;
            }
            Task::Go(to) => {
                self.movement.goal = Some(to);
                return self.travel(0.0, speed_mps, before, out);
            }
            Task::Follow(id) => self.spot(id, before).and_then(|leader| {
                let turn = (ids::member(self.id).1 * 3 + self.seat().0) % SQUAD;
                let offset =
                    snapped(Vec2::from_angle(turn as f32 / SQUAD as f32 * TAU) * FORMATION_M);
                self.movement.follows = Some((id, offset));
                self.keep_by(leader, offset, map).map(|it| it.clamp_length_max(1.25 * speed_mps))
            }),
            Task::Attack(id) => self.spot(id, before).and_then(|foe| {
                let reach_m = setting.scenario.role(self.seat()).weapon.reach_m;
                if self.can_strike(foe, setting) && foe.at.distance(self.at) < 0.6 * reach_m {
                    self.movement.stop();
                    return None;
                }
                self.keep_by(foe, Vec2::ZERO, map).map(|it| it.clamp_length_max(speed_mps))
            }),
        };
        close.unwrap_or_else(|| self.travel(STALE_M, speed_mps, before, out))
    }

    pub(super) fn walk(&mut self, before: &LastStep, out: &mut Outbox) {
        let (scenario, grid) = (&before.setting.scenario, before.setting.map.grid());
        let (role, runs) = (scenario.role(self.seat()), self.order.run && !self.movement.winded);
        let pace_mps = if runs { role.run_mps } else { role.walk_mps };
        let speed_mps = pace_mps * (1.0 - self.movement.crowding) * self.movement.footing.going();
        let (from, wanted) = (self.at, self.wanted(speed_mps, before, out));
        if self.at != from {
            // It has gone through a door, and does not know yet who stands behind it.
            return;
        }
        // Citizens walk round one that stands, and an opponent behind a wall is not felt.
        let minds = |id| match before.agent(id) {
            Some(other) => grid.sees(self.at, other.at),
            None => id < FIRST_AGENT && wanted != Vec2::ZERO,
        };
        let jostle = before.bodies.jostle(self.id, self.at, wanted, minds);
        self.movement.footing.stride(grid, &mut self.at, &mut self.velocity, jostle.velocity);

        let movement = &mut self.movement;
        movement.crowding = 1.0 - jostle.going;
        movement.running = runs && wanted.length() > 1.3 * role.walk_mps;
        let spending = if movement.running { 1.0 } else { -1.0 / RECOVERY };
        movement.spent = (movement.spent + spending * STEP_S / role.stamina_s).clamp(0.0, 1.0);
        movement.winded = movement.spent >= if movement.winded { 1.0 - SECOND_WIND } else { 1.0 };
    }
}
