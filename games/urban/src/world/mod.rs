//! Everything that moves, and the rule by which it does.
//!
//! So that the city can be cut into regions, a step of an entity reads only its own state, the map,
//! and the others *as they were a step ago* within [`REACH_M`]. It changes no other entity: it sends
//! a [`Letter`], which is read in the next step, in the order of the senders' ids. Its chance is
//! keyed by the seed, its id and the step.

mod actions;
mod agent;
mod bodies;
mod citizen;
mod combat;
mod item;
mod legwork;
mod placing;
mod roaming;
mod walk;

use std::time::Duration;

pub(crate) use actions::ALPHABET;
pub(crate) use agent::{Agent, Presence, State};
use bastide_protocol::{Action, Dice, Seat, Seed};
use bodies::{Bodies, Body};
pub(crate) use citizen::Citizen;
pub use item::Item;
pub(crate) use item::Lying;
pub(crate) use placing::{centre, layout};
use serde::{Deserialize, Serialize};

use crate::{Event, FIRST_AGENT, Layout, Map, Scenario, ids};

/// The time from one step to the next.
pub const TICK: Duration = Duration::from_millis(50);
const STEP_S: f32 = TICK.as_secs_f32();
/// No entity knows of another that is further away.
pub(crate) const REACH_M: f32 = 100.0;

pub(crate) fn steps(time_s: f32) -> u64 {
    (time_s / STEP_S).round() as u64
}

/// What stays the same throughout a match.
pub(crate) struct Setting {
    pub map: Map,
    pub scenario: Scenario,
    pub seed: Seed,
    pub layout: Option<Layout>,
    /// The heart of the city.
    pub centre: glam::Vec2,
}

impl Setting {
    fn dice(&self, id: u32, step: u64) -> Dice {
        self.seed.dice(u64::from(id) << 32 | step & u64::from(u32::MAX))
    }
}

/// What one entity does to an agent.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Letter {
    to: u32,
    from: u32,
    effect: Effect,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Effect {
    Hit { damage: u8 },
    Given(Item),
}

/// The step before, as every entity sees it.
struct Before<'a> {
    setting: &'a Setting,
    /// The step that is being made.
    step: u64,
    /// The time since agents could first move, if they can.
    time_s: Option<f32>,
    bodies: &'a Bodies,
    /// The agents that are on their feet, in the order of their ids.
    agents: &'a [Presence],
    items: &'a [Lying],
}

/// What a step gives out.
#[derive(Default)]
struct Outbox {
    letters: Vec<Letter>,
    events: Vec<Event>,
    actions: Vec<Action>,
}

/// Each list is in the order of its ids.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct World {
    pub step: u64,
    pub citizens: Vec<Citizen>,
    pub items: Vec<Lying>,
    pub agents: Vec<Agent>,
    letters: Vec<Letter>,
    /// Whether to find neighbours by comparing every pair.
    #[serde(skip)]
    pub all_pairs: bool,
}

impl World {
    pub fn new(setting: &Setting) -> Self {
        let citizens = (0..setting.scenario.citizens).map(|id| Citizen::new(setting, id)).collect();
        Self { citizens, items: placing::items(setting), ..Self::default() }
    }

    pub fn admit(&mut self, setting: &Setting, seat: Seat) {
        let members = 0..setting.scenario.role(seat).squad;
        self.agents.extend(members.map(|it| Agent::new(setting, ids::agent(seat, it), self.step)));
    }

    fn range(&self, seat: Seat) -> std::ops::Range<usize> {
        let before = |seat| self.agents.partition_point(|agent| agent.seat() < seat);
        before(seat)..before(Seat(seat.0.saturating_add(1)))
    }

    pub fn squad(&self, seat: Seat) -> &[Agent] {
        &self.agents[self.range(seat)]
    }

    pub fn squad_mut(&mut self, seat: Seat) -> &mut [Agent] {
        let range = self.range(seat);
        &mut self.agents[range]
    }

    pub fn dismiss(&mut self, seat: Seat) {
        self.agents.drain(self.range(seat));
    }

    pub fn presences(&self) -> Vec<Presence> {
        self.agents.iter().filter_map(Agent::presence).collect()
    }

    /// Makes a step. Agents stand still until there is a `time_s`.
    pub fn advance(&mut self, setting: &Setting, time_s: Option<f32>) -> (Vec<Event>, Vec<Action>) {
        self.step += 1;
        let (agents, items) = (self.presences(), self.items.clone());
        let citizens = (0..).zip(&mut self.citizens).map(|(id, citizen)| citizen.intend(id));
        let body = |&Presence { id, at, velocity, .. }| Body { id, at, velocity, wanted: None };
        let bodies: Vec<_> = citizens.chain(agents.iter().map(body)).collect();
        let bodies = Bodies::new(&bodies, self.all_pairs);
        // Under fog, a citizen who made way for an agent would give it away.
        let minded = if setting.scenario.has_fog() { FIRST_AGENT } else { u32::MAX };
        let jostles = bodies.jostle_all(self.citizens.len(), minded);
        let before = Before {
            setting,
            step: self.step,
            time_s,
            bodies: &bodies,
            agents: &agents,
            items: &items,
        };

        let mut out = Outbox::default();
        for ((id, citizen), jostle) in (0..).zip(&mut self.citizens).zip(jostles) {
            citizen.advance(id, jostle, &before);
        }
        (0..).zip(&mut self.items).for_each(|(index, item)| item.advance(index, &before, &mut out));
        for agent in &mut self.agents {
            let first = self.letters.partition_point(|letter| letter.to < agent.id);
            let count = self.letters[first..].partition_point(|letter| letter.to == agent.id);
            agent.advance(&self.letters[first..first + count], &before, &mut out);
        }
        out.letters.sort_by_key(|letter| (letter.to, letter.from));
        self.letters = out.letters;
        (out.events, out.actions)
    }
}
