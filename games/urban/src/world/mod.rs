//! The simulation of citizens, items and agents.
//!
//! So that the city can be cut into regions, a step of an entity reads only its own state, the map,
//! the services' last count, and the others *as they were a step ago* within [`REACH_M`]. It changes
//! no other entity: it sends an [`Interaction`], which is read in the next step, in the order of the
//! senders' ids. Its chance is keyed by the seed, its id and the step. So the world is the same in
//! one [`CityRegion`] as in many.

mod actions;
mod agent;
mod bodies;
mod centres;
mod citizen;
mod city_region;
mod combat;
mod item;
mod lag;
mod layout;
mod movement;
mod placement;
mod rewards;
mod roaming;
mod snapshot;
mod spatial_index;
mod stimuli;
#[cfg(test)]
mod tests;
mod trip;
mod walk;

use std::{ops::Range, sync::Arc};

use actions::LoggedAction;
use bastide_netcode::region::{self, Portable, RegionTree, Regions, Sharding, Tenant};
use bastide_protocol::{Action, Dice, RuleError, Seat, Seed, Usage};
use bodies::Bodies;
use centres::{ADAPTING_STEPS, Centre, Pheromones};
use city_region::{CityRegion, Cue};
use combat::Strike;
use serde::{Deserialize, Serialize};
use stimuli::Stimuli;

use crate::{
    Event, Item, Layout, Map, Scenario, TICK, ids,
    limits::{REACH_M, require},
    moods::Rulebook,
};

pub(crate) use actions::ALPHABET;
pub(crate) use agent::{Agent, HEALTH, Presence, State};
pub(crate) use citizen::Citizen;
pub(crate) use item::PlacedItem;
pub(crate) use lag::LagCompensation;
pub(crate) use layout::LayoutDraw;
pub(crate) use movement::RECOVERY;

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
    pheromones: Pheromones,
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
            pheromones: Pheromones::new(&map, &scenario.services, seed),
            centre: placement::centre(&map),
            map,
            scenario,
            seed: seed.clone(),
            layout: None,
        })
    }

    /// For an entity that draws twice in one step.
    fn second_dice(&self, id: u32, step: u64) -> Dice {
        self.dice(id | 1 << 31, step)
    }

    fn dice(&self, id: u32, step: u64) -> Dice {
        self.seed.dice(u64::from(id) << 32 | step & u64::from(u32::MAX))
    }
}

/// What one entity does to an agent.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Interaction {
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
struct LastStep<'a> {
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
    stimuli: &'a Stimuli,
    centres: &'a [Centre],
}

/// What a step gives out.
#[derive(Default, Serialize, Deserialize)]
struct Outbox {
    interactions: Vec<Interaction>,
    events: Vec<Event>,
    logged: Vec<LoggedAction>,
    strike: Option<Strike>,
}

/// What the agents did in a step, in the order of their ids.
#[derive(Default)]
pub(crate) struct StepOutput {
    pub events: Vec<Event>,
    pub actions: Vec<Action>,
    strikes: Vec<Strike>,
}

impl StepOutput {
    fn add(&mut self, out: Outbox) {
        self.events.extend(out.events);
        self.actions.extend(out.logged.iter().filter_map(LoggedAction::action));
        self.strikes.extend(out.strike);
    }
}

#[derive(Clone)]
pub(crate) struct World {
    pub step: u64,
    regions: Regions<CityRegion>,
    /// One for each of the map's services, and how often someone has stayed there.
    centres: Arc<[Centre]>,
    visits: Vec<u64>,
    /// Each agent's id, its region and its place there, in the order of the ids.
    agent_index: Vec<(u32, usize, usize)>,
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
        let whole =
            CityRegion { citizens, items: rewards::items(setting), ..CityRegion::default() };
        let centre = (Centre::new(&setting.scenario.services), 0);
        Self::of(0, whole, vec![centre; setting.map.details().services.len()])
    }

    pub fn empty() -> Self {
        Self::of(0, CityRegion::default(), Vec::new())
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

    fn of(step: u64, mut whole: CityRegion, centres: Vec<(Centre, u64)>) -> Self {
        (0..).zip(&mut whole.items).for_each(|(index, item)| item.index = index);
        let (centres, visits): (Vec<_>, _) = centres.into_iter().unzip();
        let (regions, centres) = (Regions::new(whole), centres.into());
        let mut world = Self { step, regions, centres, visits, agent_index: Vec::new() };
        world.index_agents();
        world
    }

    pub fn tenant(setting: Setting, sharding: Sharding) -> Box<dyn Tenant> {
        region::tenant::<CityRegion>(Arc::new(setting), sharding)
    }

    pub fn region_tree(&mut self) -> &mut RegionTree {
        self.regions.region_tree_mut()
    }

    fn index_agents(&mut self) {
        self.agent_index.clear();
        for (index, region) in self.regions.all().iter().enumerate() {
            self.agent_index
                .extend(region.agents.iter().enumerate().map(|(at, it)| (it.id, index, at)));
        }
        self.agent_index.sort();
    }

    pub fn admit(&mut self, setting: &Setting, seat: Seat) {
        let (members, company) = (0..setting.scenario.role(seat).squad, self.agent_index.len());
        let squad =
            members.map(|member| Agent::new(setting, ids::agent(seat, member), self.step, company));
        self.regions.all_mut()[0].agents.extend(squad);
        self.index_agents();
    }

    pub fn dismiss(&mut self, seat: Seat) {
        self.regions.all_mut().iter_mut().for_each(|it| it.agents.retain(|it| it.seat() != seat));
        self.index_agents();
    }

    /// Like the items and the agents, in the order of their ids. They are as at the last muster.
    pub fn citizens(&self) -> impl Iterator<Item = &Citizen> {
        in_order(self.regions.mustered().iter().map(|region| &region.citizens), |it| it.id)
    }

    /// The citizens of the region in which the agent with this rank is.
    pub fn citizens_beside(&self, rank: usize) -> &[Citizen] {
        self.agent_index
            .get(rank)
            .map_or(&[], |&(_, region, _)| &self.regions.all()[region].citizens)
    }

    pub fn items(&self) -> impl Iterator<Item = &PlacedItem> {
        in_order(self.regions.all().iter().map(|region| &region.items), |it| it.index)
    }

    pub fn agents(&self) -> impl ExactSizeIterator<Item = &Agent> + Clone {
        self.agents_at(0..self.agent_index.len())
    }

    fn agents_at(&self, ranks: Range<usize>) -> impl ExactSizeIterator<Item = &Agent> + Clone {
        self.agent_index[ranks]
            .iter()
            .map(|&(_, region, at)| &self.regions.all()[region].agents[at])
    }

    fn ranks(&self, seat: Seat) -> Range<usize> {
        let first = self.agent_index.partition_point(|it| ids::member(it.0).0 < seat);
        first
            ..first
                + self.agent_index[first..]
                    .iter()
                    .take_while(|it| ids::member(it.0).0 == seat)
                    .count()
    }

    pub fn squad(&self, seat: Seat) -> impl Iterator<Item = &Agent> {
        self.agents_at(self.ranks(seat))
    }

    pub fn each_of(&mut self, seat: Seat, mut change: impl FnMut(&mut Agent)) {
        for &(_, region, at) in &self.agent_index[self.ranks(seat)] {
            change(&mut self.regions.all_mut()[region].agents[at]);
        }
    }

    fn agent(&self, id: u32) -> Option<&Agent> {
        let rank = self.agent_index.binary_search_by_key(&id, |it| it.0).ok()?;
        self.agents_at(rank..rank + 1).next()
    }

    /// Has an agent act between two steps. What it does to others is read in the next.
    fn act(&mut self, id: u32, deed: impl FnOnce(&mut Agent, &mut Outbox)) -> Outbox {
        let mut out = Outbox::default();
        if let Ok(rank) = self.agent_index.binary_search_by_key(&id, |it| it.0) {
            let (_, region, at) = self.agent_index[rank];
            let region = &mut self.regions.all_mut()[region];
            deed(&mut region.agents[at], &mut out);
            region.interactions.append(&mut out.interactions);
        }
        out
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
    pub fn advance(&mut self, setting: &Setting, time_s: Option<f32>, musters: bool) -> StepOutput {
        self.step += 1;
        let (number, centres) = (self.step, self.centres.clone());
        let cue = Cue { number, time_s, centres };
        let outputs = match setting.scenario.open() {
            Some(_) => self.regions.tick_across(setting, &cue, musters),
            None => self.regions.tick(&CityRegion::context(setting, &cue)),
        };
        outputs.iter().flat_map(|it| &it.settled).for_each(|&it| self.visits[it as usize] += 1);
        if number.is_multiple_of(ADAPTING_STEPS) {
            self.adapt(setting, outputs.iter().flat_map(|it| &it.hosts).copied());
        }
        let mut logged: Vec<_> = outputs.into_iter().flat_map(|it| it.logged).collect();
        logged.sort_by_key(|&(id, _)| id);
        self.index_agents();
        let mut output = StepOutput::default();
        logged.into_iter().for_each(|(_, out)| output.add(out));
        output
    }
}
