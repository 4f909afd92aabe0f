//! Everything that moves, and the rule by which it does.
//!
//! So that the city can be cut into regions, a step of an entity reads only its own state, the map,
//! the services' last count, and the others *as they were a step ago* within [`REACH_M`]. It changes
//! no other entity: it sends a [`Letter`], which is read in the next step, in the order of the
//! senders' ids. Its chance is keyed by the seed, its id and the step. So the world is the same in
//! one [`Ward`] as in many.

mod actions;
mod agent;
mod bodies;
mod census;
mod centres;
mod citizen;
mod combat;
mod errand;
mod item;
mod legwork;
mod placing;
mod roaming;
mod signs;
mod spots;
#[cfg(test)]
mod tests;
mod walk;
mod ward;

use std::{ops::Range, sync::Arc};

use actions::Deed;
use bastide_netcode::region::{self, Portable, RegionTree, Regions, Sharding, Tenant};
use bastide_protocol::{Action, Dice, RuleError, Seat, Seed, Usage};
use bodies::Bodies;
use centres::{ADAPTING_STEPS, Centre, Scents};
use serde::{Deserialize, Serialize};
use signs::Signs;
use ward::{Cue, Ward};

use crate::{
    Event, Item, Layout, Map, Scenario, TICK, ids,
    limits::{REACH_M, require},
    moods::Rulebook,
};

pub(crate) use actions::ALPHABET;
pub(crate) use agent::{Agent, Presence, State};
pub(crate) use citizen::Citizen;
pub(crate) use item::Lying;
pub(crate) use placing::layout;

const STEP_S: f32 = TICK.as_secs_f32();

/// At the start a citizen may share a square of this side with so many, on average. That is several
/// times what a real crowd can.
const SQUARE_M: f32 = 4.0;
const MOST_COMPANY: u64 = 400;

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
    rulebook: Rulebook,
    scents: Scents,
}

impl Setting {
    /// It has no layout yet.
    pub fn new(map: Map, scenario: Scenario, seed: &Seed) -> Result<Self, RuleError> {
        let services = map.details().services.len();
        if let Some(it) = scenario.services.boosts.iter().find(|it| it.service as usize >= services)
        {
            let why = format!("a boost names service {}, and the map has {services}", it.service);
            return Err(RuleError::new(why));
        }
        Ok(Self {
            rulebook: Rulebook::new(&scenario.moods.clone().unwrap_or_default())?,
            scents: Scents::new(&map, &scenario.services, seed),
            centre: placing::centre(&map),
            map,
            scenario,
            seed: seed.clone(),
            layout: None,
        })
    }

    /// For a citizen who draws twice in one step.
    fn second_dice(&self, id: u32, step: u64) -> Dice {
        self.dice(id | 1 << 31, step)
    }

    fn dice(&self, id: u32, step: u64) -> Dice {
        self.seed.dice(u64::from(id) << 32 | step & u64::from(u32::MAX))
    }
}

/// What one entity does to an agent.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Letter {
    to: u32,
    from: u32,
    /// Where the agent was seen. It is not read by one that has been taken out of reach of there.
    at: glam::Vec2,
    effect: Effect,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Effect {
    Hit { damage: u8 },
    Given(Item),
}

/// The step before, as every entity sees it.
#[derive(Clone, Copy)]
struct Before<'a> {
    setting: &'a Setting,
    /// The step that is being made.
    step: u64,
    /// The time since agents could first move, if they can.
    time_s: Option<f32>,
    bodies: &'a Bodies,
    /// The agents that are on their feet, in the order of their ids. Some may be out of reach.
    agents: &'a [Presence],
    /// Where items lie.
    items: &'a [glam::Vec2],
    signs: &'a Signs,
    centres: &'a [Centre],
}

/// What a step gives out.
#[derive(Default, Serialize, Deserialize)]
struct Outbox {
    letters: Vec<Letter>,
    events: Vec<Event>,
    deeds: Vec<Deed>,
}

#[derive(Clone)]
pub(crate) struct World {
    pub step: u64,
    wards: Regions<Ward>,
    /// One for each of the map's services, and how often someone has stayed there.
    centres: Arc<[Centre]>,
    visits: Vec<u64>,
    /// Each agent's id, its ward and its place there, in the order of the ids.
    roll: Vec<(u32, usize, usize)>,
    /// Whether to find neighbours by comparing every pair.
    pub all_pairs: bool,
}

/// `all`, whose ids run from 0 without a gap, in that order. Nothing is done until it is read.
fn in_order<'a, T: 'a>(
    all: impl Iterator<Item = &'a Vec<T>> + Clone,
    id: impl Fn(&T) -> u32,
) -> impl Iterator<Item = &'a T> {
    let sort = move || {
        let mut sorted = vec![None; all.clone().map(Vec::len).sum()];
        all.flatten().for_each(|it| sorted[id(it) as usize] = Some(it));
        sorted
    };
    std::iter::once_with(sort).flatten().flatten()
}

impl World {
    pub fn new(setting: &Setting) -> Self {
        let citizens = (0..setting.scenario.citizens).map(|id| Citizen::new(setting, id)).collect();
        let whole = Ward { citizens, items: placing::items(setting), ..Ward::default() };
        let centre = (Centre::new(&setting.scenario.services), 0);
        Self::of(0, whole, vec![centre; setting.map.details().services.len()])
    }

    /// Refuses a crowd so dense that one step, which compares neighbours, would take seconds.
    pub fn check_room(&self) -> Result<(), RuleError> {
        let mut squares = std::collections::HashMap::<_, u64>::new();
        for citizen in self.citizens() {
            let at = glam::Vec2::from(citizen.figure().position) / SQUARE_M;
            *squares.entry(at.as_ivec2()).or_default() += 1;
        }
        let company = squares.values().map(|count| count * count).sum::<u64>();
        let company = company / squares.values().sum::<u64>().max(1);
        require(
            company <= MOST_COMPANY,
            &format!(
                "the map has too little room for so many citizens: each would share a square of \
                 {SQUARE_M} m with {company}, and the limit is {MOST_COMPANY}"
            ),
        )
    }

    fn of(step: u64, mut whole: Ward, centres: Vec<(Centre, u64)>) -> Self {
        (0..).zip(&mut whole.items).for_each(|(index, item)| item.index = index);
        let (centres, visits): (Vec<_>, _) = centres.into_iter().unzip();
        let (wards, centres) = (Regions::new(whole), centres.into());
        let mut world = Self { step, wards, centres, visits, roll: Vec::new(), all_pairs: false };
        world.call_roll();
        world
    }

    pub fn tenant(setting: Setting, sharding: Sharding) -> Box<dyn Tenant> {
        region::tenant::<Ward>(Arc::new(setting), sharding)
    }

    pub fn region_tree(&mut self) -> &mut RegionTree {
        self.wards.region_tree_mut()
    }

    fn call_roll(&mut self) {
        self.roll.clear();
        for (index, ward) in self.wards.all().iter().enumerate() {
            self.roll.extend(ward.agents.iter().enumerate().map(|(at, it)| (it.id, index, at)));
        }
        self.roll.sort();
    }

    pub fn admit(&mut self, setting: &Setting, seat: Seat) {
        let members = 0..setting.scenario.role(seat).squad;
        let squad = members.map(|member| Agent::new(setting, ids::agent(seat, member), self.step));
        self.wards.all_mut()[0].agents.extend(squad);
        self.call_roll();
    }

    pub fn dismiss(&mut self, seat: Seat) {
        self.wards.all_mut().iter_mut().for_each(|it| it.agents.retain(|it| it.seat() != seat));
        self.call_roll();
    }

    /// Like the items and the agents, in the order of their ids. They are as at the last muster.
    pub fn citizens(&self) -> impl Iterator<Item = &Citizen> {
        in_order(self.wards.mustered().iter().map(|ward| &ward.citizens), |it| it.id)
    }

    /// The citizens of the ward in which the agent with this rank is.
    pub fn citizens_beside(&self, rank: usize) -> &[Citizen] {
        self.roll.get(rank).map_or(&[], |&(_, ward, _)| &self.wards.all()[ward].citizens)
    }

    pub fn items(&self) -> impl Iterator<Item = &Lying> {
        in_order(self.wards.all().iter().map(|ward| &ward.items), |it| it.index)
    }

    pub fn agents(&self) -> impl ExactSizeIterator<Item = &Agent> + Clone {
        self.called(0..self.roll.len())
    }

    fn called(&self, ranks: Range<usize>) -> impl ExactSizeIterator<Item = &Agent> + Clone {
        self.roll[ranks].iter().map(|&(_, ward, at)| &self.wards.all()[ward].agents[at])
    }

    fn ranks(&self, seat: Seat) -> Range<usize> {
        let before = |seat| self.roll.partition_point(|it| ids::member(it.0).0 < seat);
        before(seat)..before(Seat(seat.0.saturating_add(1)))
    }

    pub fn squad(&self, seat: Seat) -> impl Iterator<Item = &Agent> {
        self.called(self.ranks(seat))
    }

    pub fn each_of(&mut self, seat: Seat, mut change: impl FnMut(&mut Agent)) {
        for &(_, ward, at) in &self.roll[self.ranks(seat)] {
            change(&mut self.wards.all_mut()[ward].agents[at]);
        }
    }

    pub fn presences(&self) -> Vec<Presence> {
        self.agents().filter_map(Agent::presence).collect()
    }

    /// The services that anyone has stayed at.
    pub fn usage(&self, map: &Map) -> Vec<Usage> {
        let all = (0..).zip(&map.details().services).zip(self.centres.iter().zip(&self.visits));
        let used = all.filter(|(_, (_, visits))| **visits > 0);
        used.map(|((service, it), (centre, &visits))| Usage {
            service,
            name: it.name.clone(),
            trade: format!("{:?}", it.trade).to_lowercase(),
            at: it.at.into(),
            visits,
            appeal: f32::from(centre.appeal) / 100.0,
        })
        .collect()
    }

    fn adapt(&mut self, setting: &Setting, hosts: impl Iterator<Item = u32>) {
        let mut present = vec![0u16; self.centres.len()];
        hosts.for_each(|centre| present[centre as usize] += 1);
        let counted = self.centres.iter().zip(present);
        self.centres =
            counted.map(|(it, present)| it.adapted(present, &setting.scenario.services)).collect();
    }

    /// Makes a step. Agents stand still until there is a `time_s`. Only an open city spans nodes, and
    /// its host then learns where the citizens are in the steps that muster.
    pub fn advance(
        &mut self,
        setting: &Setting,
        time_s: Option<f32>,
        musters: bool,
    ) -> (Vec<Event>, Vec<Action>) {
        self.step += 1;
        let (number, centres) = (self.step, self.centres.clone());
        let cue = Cue { number, time_s, all_pairs: self.all_pairs, centres };
        let outputs = match setting.scenario.open() {
            Some(_) => self.wards.tick_across(setting, &cue, musters),
            None => self.wards.tick(&Ward::context(setting, &cue)),
        };
        outputs.iter().flat_map(|it| &it.settled).for_each(|&it| self.visits[it as usize] += 1);
        if number.is_multiple_of(ADAPTING_STEPS) {
            self.adapt(setting, outputs.iter().flat_map(|it| &it.hosts).copied());
        }
        let mut deeds: Vec<_> = outputs.into_iter().flat_map(|it| it.deeds).collect();
        deeds.sort_by_key(|&(id, _)| id);
        self.call_roll();
        let (mut events, mut actions) = (Vec::new(), Vec::new());
        for (_, out) in deeds {
            events.extend(out.events);
            actions.extend(out.deeds.iter().filter_map(Deed::action));
        }
        (events, actions)
    }
}
