//! Citizens walk from service to service while they are calm, and otherwise where their mood says.

use bastide_netcode::{EntityId, reckoning::crowd::Figure};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    LastStep, STEP_S, Setting,
    bodies::{Body, Jostle},
    centres::Centre,
    placement, steps,
    stimuli::Stimulus,
    trip::{Tastes, Trip},
    walk::{Footing, Outcome, Walk},
};
use crate::moods::{Mood, Sense};

struct Habits {
    /// The mean and the spread of free walking speeds, after Weidmann.
    pace_mps: [f32; 2],
    /// How long one stands after a stroll.
    rest_s: [f32; 2],
    /// How long until one who stands thinks of moving.
    pause_s: [f32; 2],
    /// One who loses its way this near to its end has got there.
    near_m: f32,
    /// It is in a jam if the crowd leaves it less than this share of its pace.
    jam: f32,
}

const HABITS: Habits = Habits {
    pace_mps: [1.34, 0.26],
    rest_s: [4.0, 30.0],
    pause_s: [2.0, 4.0],
    near_m: 5.0,
    jam: 0.45,
};

/// At most about this many set out in one step when a city opens, to spread the route planning.
const SETTING_OUT: u32 = 100;
/// A mood changes once in so many steps, each citizen's in its turn.
const FEELING_STEPS: u64 = 10;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Citizen {
    pub(super) id: u32,
    at: Vec2,
    velocity: Vec2,
    pub mood: Mood,
    /// The steps that it has spent in a jam lately.
    jammed: u32,
    /// The service that it is making for, or staying at.
    centre: Option<u32>,
    activity: Activity,
}

#[derive(Clone, Serialize, Deserialize)]
enum Activity {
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

/// What a citizen has for life: its pace, its tastes and its nature.
pub(super) fn character(setting: &Setting, id: u32) -> (f32, Tastes, [u8; 4]) {
    let dice = &mut setting.dice(id, u64::MAX);
    let bell = (0..3).map(|_| dice.between([-1.0, 1.0])).sum::<f32>();
    let tastes = std::array::from_fn(|_| dice.between([0.0, 1.0]).powi(2));
    (HABITS.pace_mps[0] + bell * HABITS.pace_mps[1], tastes, setting.rulebook.nature(dice))
}

impl Citizen {
    pub(super) fn new(setting: &Setting, id: u32) -> Self {
        let dice = &mut setting.dice(id, 0);
        let at =
            placement::beside(&setting.map, placement::anywhere(&setting.map, dice), 5.0, dice);
        Self::waking(id, at, [0; 4])
    }

    pub(super) fn waking(id: u32, at: Vec2, swing: [i16; 4]) -> Self {
        let mood = Mood { swing, ..Mood::default() };
        Self {
            id,
            at,
            velocity: Vec2::ZERO,
            mood,
            jammed: 0,
            centre: None,
            activity: Activity::Waking,
        }
    }

    /// A copy for a muster.
    pub(super) fn report(&mut self) -> Self {
        let mut copy = self.clone();
        if let Activity::Walking { is_reported, .. } = &mut self.activity
            && std::mem::replace(is_reported, true)
            && let Activity::Walking { walk, .. } = &mut copy.activity
        {
            *walk = walk.abridged();
        }
        copy
    }

    /// Makes that copy whole, from the citizen as the muster before had it.
    pub(super) fn complete(&mut self, earlier: &Self) -> Option<()> {
        let Activity::Walking { walk, .. } = &mut self.activity else { return Some(()) };
        walk.complete(|| match &earlier.activity {
            Activity::Walking { walk, .. } => Some(walk),
            _ => None,
        })
    }

    pub(super) fn body(&self) -> Body {
        Body { id: self.id, at: self.at, velocity: self.velocity }
    }

    /// The first half of its step: where it would go if nobody were in its way.
    pub(super) fn intend(&mut self) -> Option<Vec2> {
        let Activity::Walking { walk, footing, pace_mps, going, .. } = &mut self.activity else {
            return None;
        };
        Some(walk.lead(self.at, *pace_mps * *going * footing.going()))
    }

    pub(super) fn stimulus(&self) -> Option<Stimulus> {
        let &Self { id, at, velocity, .. } = self;
        Some(Stimulus { id, at, velocity, sense: self.mood.behaviour.sense()? })
    }

    /// The service that it is staying at.
    pub(super) fn host(&self) -> Option<u32> {
        self.centre.filter(|_| matches!(self.activity, Activity::Resting { .. }))
    }

    pub fn figure(&self) -> Figure<'_> {
        let figure = Figure::new(EntityId(self.id), self.at.into()).moving(self.velocity.into());
        let figure = figure.looking([self.mood.behaviour as i8, 0, 0, 0, 0]);
        match &self.activity {
            Activity::Walking { walk, .. } => figure.with_purpose(walk.purpose()),
            _ => figure,
        }
    }

    pub(super) fn walk(&mut self, corners: Vec<Vec2>, pace_mps: f32) {
        // A whole number of a contract's units.
        let (walk, pace_mps) = (Walk::new(self.at, corners), (pace_mps * 8.0).round() / 8.0);
        let footing = Footing::default();
        self.activity =
            Activity::Walking { walk, footing, pace_mps, going: 1.0, is_reported: false };
    }

    fn rest(&mut self, range_s: [f32; 2], before: &LastStep) {
        let time_s = before.setting.dice(self.id, before.step).between(range_s);
        self.activity = Activity::Resting { until: before.step + steps(time_s) };
        self.velocity = Vec2::ZERO;
    }

    /// Drops what it is at, to think again in the next step.
    fn drop_trip(&mut self) {
        (self.centre, self.activity) = (None, Activity::Resting { until: 0 });
    }

    pub(super) fn set_out(&mut self, trip: &Trip, setting: &Setting, step: u64) {
        match trip.way(self.at, &setting.map, &mut setting.dice(self.id, step)) {
            Some(corners) => {
                self.centre = trip.centre;
                self.walk(corners, character(setting, self.id).0);
            }
            None => {
                (self.centre, self.velocity) = (None, Vec2::ZERO);
                self.activity = Activity::Resting { until: step + steps(HABITS.rest_s[1]) };
            }
        }
    }

    /// Rolls for one of the ant model's odds at its service, if it has one.
    fn rolls(&self, odds: fn(Centre, f32) -> f32, before: &LastStep) -> Option<bool> {
        let (index, setting) = (self.centre? as usize, before.setting);
        let away_m = setting.map.details().services[index].at.distance(self.at);
        Some(setting.second_dice(self.id, before.step).chance(odds(before.centres[index], away_m)))
    }

    fn move_on(&mut self, before: &LastStep) {
        if self.rolls(Centre::leaves, before) == Some(false) {
            return self.rest(HABITS.pause_s, before);
        }
        let (setting, (pace_mps, tastes, _)) = (before.setting, character(before.setting, self.id));
        let dice = &mut setting.dice(self.id, before.step);
        let Some(conduct) = setting.rulebook.conduct(&self.mood) else {
            return self.set_out(&Trip::any(self.at, &tastes, before, dice), setting, before.step);
        };
        match before.stimuli.seek((self.id, self.at), conduct, &setting.map, dice) {
            Some(to) => self.walk(vec![to], pace_mps * conduct.pace),
            None => self.rest(HABITS.pause_s, before),
        }
    }

    fn feel(&mut self, before: &LastStep) {
        let (LastStep { setting, step, .. }, was) = (*before, self.mood.behaviour);
        let is_jammed =
            matches!(self.activity, Activity::Walking { going, .. } if going < HABITS.jam);
        let mut sensed = before.stimuli.sensed(self.id, self.at);
        sensed[Sense::Jam as usize] = f32::from(is_jammed);
        setting.rulebook.feel(&mut self.mood, sensed, FEELING_STEPS as f32 * STEP_S);
        let change = if is_jammed { FEELING_STEPS as i32 } else { -(FEELING_STEPS as i32) };
        self.jammed = self.jammed.saturating_add_signed(change);
        if self.mood.behaviour != was {
            self.drop_trip();
        } else if self.jammed as f32 * STEP_S > setting.rulebook.patience_s {
            self.jammed = 0;
            let (tastes, dice) =
                (character(setting, self.id).1, &mut setting.second_dice(self.id, step));
            match self.centre.and_then(|_| Trip::visit(self.at, &tastes, before, dice)) {
                Some(trip) => self.set_out(&trip, setting, step),
                None => self.drop_trip(),
            }
        }
    }

    pub(super) fn wake(&mut self, setting: &Setting, step: u64) {
        let spread = setting.scenario.citizens / SETTING_OUT + 1;
        self.mood.nature = character(setting, self.id).2;
        self.activity = Activity::Resting { until: step + u64::from(self.id % spread) };
    }

    /// The second half. Gives the service at which it has just come to stay.
    pub(super) fn advance(&mut self, jostle: Jostle, before: &LastStep) -> Option<u32> {
        let (LastStep { setting, step, .. }, mut settles) = (*before, false);
        match &mut self.activity {
            Activity::Waking => self.wake(setting, step),
            Activity::Resting { until } if step < *until => {}
            Activity::Resting { .. } => self.move_on(before),
            Activity::Walking { walk, footing, going, .. } => {
                let (grid, is_stirred) =
                    (setting.map.grid(), self.mood.behaviour.sense().is_some());
                *going = jostle.going;
                footing.stride(grid, &mut self.at, &mut self.velocity, jostle.velocity);
                match walk.outcome(grid, self.at) {
                    Outcome::Walking => {}
                    _ if is_stirred => self.drop_trip(),
                    Outcome::Lost if walk.end().distance(self.at) > HABITS.near_m => {
                        let trip = Trip { to: walk.end(), centre: self.centre };
                        self.set_out(&trip, setting, step);
                    }
                    _ => {
                        let stays = self.rolls(Centre::stays, before);
                        settles = stays == Some(true);
                        self.centre = self.centre.filter(|_| settles);
                        self.rest(stays.map_or(HABITS.rest_s, |_| HABITS.pause_s), before);
                    }
                }
            }
        }
        if (step + u64::from(self.id)).is_multiple_of(FEELING_STEPS) {
            self.feel(before);
        }
        self.centre.filter(|_| settles)
    }
}
