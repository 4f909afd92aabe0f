//! Citizens walk from service to service, and rest a while at each.

use bastide_protocol::{
    Dice,
    motion::{EntityId, reckoning::crowd::Figure},
};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Before, Setting,
    bodies::{Body, Jostle},
    placing, steps,
    walk::{Footing, Outcome, Walk},
};
use crate::map::snapped;
use crate::{Map, map::Trade};

struct Habits {
    /// The mean and the spread of free walking speeds, after Weidmann.
    pace_mps: [f32; 2],
    rest_s: [f32; 2],
    /// How many places are thought of for a trip. The nearest wins, so more make trips shorter.
    choices: usize,
    /// How far from a service its visitors stand.
    gather_m: f32,
    /// How far to the right of a route one walks.
    lane_m: [f32; 2],
}

const HABITS: Habits = Habits {
    pace_mps: [1.34, 0.26],
    rest_s: [4.0, 30.0],
    choices: 3,
    gather_m: 5.0,
    lane_m: [0.3, 3.0],
};

/// At most about this many set out in one step when a city opens, to spread the route planning.
const SETTING_OUT: u32 = 100;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Citizen {
    pub(super) id: u32,
    at: Vec2,
    velocity: Vec2,
    doing: Doing,
}

#[derive(Clone, Serialize, Deserialize)]
enum Doing {
    Waking,
    Resting {
        until: u64,
    },
    /// `going` is the share of its pace that the crowd left it in the last step. A walk
    /// `is_reported` once a muster has had its corners.
    Walking {
        walk: Walk,
        footing: Footing,
        pace_mps: f32,
        going: f32,
        is_reported: bool,
    },
}

/// `corners` moved to the right where there is room, and to whole quarter metres.
fn keeping_right(map: &Map, mut from: Vec2, mut corners: Vec<Vec2>, lane_m: f32) -> Vec<Vec2> {
    let grid = map.grid();
    for index in 1..corners.len() {
        let (corner, next) = (corners[index - 1], corners[index]);
        let way = (corner - from).normalize_or_zero() + (next - corner).normalize_or_zero();
        let right = -way.normalize_or_zero().perp();
        let lanes = [1.0, 0.5, 0.25, 0.12].map(|share| snapped(corner + right * lane_m * share));
        let fits = |&lane: &Vec2| {
            grid.ground(lane).dislike() <= grid.ground(corner).dislike()
                && grid.is_roomy(from, lane)
                && grid.is_roomy(lane, next)
        };
        from = lanes.into_iter().find(fits).unwrap_or(corner);
        corners[index - 1] = from;
    }
    corners
}

fn destination(map: &Map, from: Vec2, dice: &mut Dice) -> Vec2 {
    let mut place = || {
        let service = dice.pick(&map.details().services);
        match service.filter(|it| it.trade != Trade::Street || dice.below(2) == 0) {
            Some(service) if dice.below(10) > 0 => service.at,
            _ => placing::anywhere(map, dice),
        }
    };
    let places = std::iter::repeat_with(&mut place).take(HABITS.choices);
    let remoteness =
        |to: &Vec2| Some(to.distance(from)).filter(|&it| it > 30.0).unwrap_or(f32::MAX);
    let to = places.min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))).unwrap_or(from);
    placing::beside(map, to, HABITS.gather_m, dice)
}

impl Citizen {
    pub(super) fn new(setting: &Setting, id: u32) -> Self {
        let dice = &mut setting.dice(id, 0);
        let at = placing::beside(&setting.map, placing::anywhere(&setting.map, dice), 5.0, dice);
        Self::waking(id, at)
    }

    pub(super) fn waking(id: u32, at: Vec2) -> Self {
        Self { id, at, velocity: Vec2::ZERO, doing: Doing::Waking }
    }

    /// A copy for a muster.
    pub(super) fn report(&mut self) -> Self {
        let mut copy = self.clone();
        if let Doing::Walking { is_reported, .. } = &mut self.doing
            && std::mem::replace(is_reported, true)
            && let Doing::Walking { walk, .. } = &mut copy.doing
        {
            *walk = walk.abridged();
        }
        copy
    }

    /// Makes that copy whole, from the citizen as the muster before had it.
    pub(super) fn complete(&mut self, earlier: &Self) -> Option<()> {
        let Doing::Walking { walk, .. } = &mut self.doing else { return Some(()) };
        walk.complete(|| match &earlier.doing {
            Doing::Walking { walk, .. } => Some(walk),
            _ => None,
        })
    }

    pub(super) fn body(&self) -> Body {
        Body { id: self.id, at: self.at, velocity: self.velocity }
    }

    /// The first half of its step: where it would go if nobody were in its way.
    pub(super) fn intend(&mut self) -> Option<Vec2> {
        let Doing::Walking { walk, footing, pace_mps, going, .. } = &mut self.doing else {
            return None;
        };
        Some(walk.lead(self.at, *pace_mps * *going * footing.going()))
    }

    pub fn figure(&self) -> Figure<'_> {
        let figure = Figure::new(EntityId(self.id), self.at.into()).moving(self.velocity.into());
        match &self.doing {
            Doing::Walking { walk, .. } => figure.with_purpose(walk.purpose()),
            _ => figure,
        }
    }

    fn set_out(&mut self, to: Option<Vec2>, before: &Before) {
        let id = self.id;
        let (map, dice) = (&before.setting.map, &mut before.setting.dice(id, before.step));
        let to = to.unwrap_or_else(|| destination(map, self.at, dice));
        let lane_m = dice.between(HABITS.lane_m);
        // Its own for life, and a whole number of a contract's units.
        let nature = &mut before.setting.dice(id, u64::MAX);
        let bell = (0..3).map(|_| nature.between([-1.0, 1.0])).sum::<f32>();
        let pace_mps = ((HABITS.pace_mps[0] + bell * HABITS.pace_mps[1]) * 8.0).round() / 8.0;
        self.doing = match map.network().stroll(self.at, to) {
            Some(corners) => {
                let walk = Walk::new(self.at, keeping_right(map, self.at, corners, lane_m));
                let footing = Footing::default();
                Doing::Walking { walk, footing, pace_mps, going: 1.0, is_reported: false }
            }
            None => Doing::Resting { until: before.step + steps(HABITS.rest_s[1]) },
        };
    }

    /// The second half.
    pub(super) fn advance(&mut self, jostle: Jostle, before: &Before) {
        let (id, Before { setting, step, .. }) = (self.id, *before);
        match &mut self.doing {
            Doing::Waking => {
                let spread = setting.scenario.citizens / SETTING_OUT + 1;
                self.doing = Doing::Resting { until: step + u64::from(id % spread) };
            }
            Doing::Resting { until } if step < *until => {}
            Doing::Resting { .. } => self.set_out(None, before),
            Doing::Walking { walk, footing, going, .. } => {
                *going = jostle.going;
                footing.stride(
                    setting.map.grid(),
                    &mut self.at,
                    &mut self.velocity,
                    jostle.velocity,
                );
                match walk.outcome(setting.map.grid(), self.at) {
                    Outcome::Walking => {}
                    Outcome::Lost => {
                        let to =
                            Some(walk.end()).filter(|to| to.distance(self.at) > HABITS.gather_m);
                        self.set_out(to, before);
                    }
                    Outcome::Arrived => {
                        let rest_s = setting.dice(id, step).between(HABITS.rest_s);
                        self.doing = Doing::Resting { until: step + steps(rest_s) };
                        self.velocity = Vec2::ZERO;
                    }
                }
            }
        }
    }
}
