//! One region of the city: its step, and the messages that it exchanges with its neighbours.

use std::sync::Arc;

use bastide_netcode::region::{Mail, Portable, Region};
use bastide_protocol::Point;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Agent, Citizen, Interaction, LastStep, Outbox, PlacedItem, Presence, REACH_M, Setting,
    bodies::{Bodies, Body, NOTICE_M},
    centres::{ADAPTING_STEPS, Centre},
    in_order,
    stimuli::{Stimuli, Stimulus},
};
use crate::FIRST_AGENT;

/// How often a region works out its effort.
const EFFORT_STEPS: u64 = 16;

/// The lists are in no order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct CityRegion {
    pub citizens: Vec<Citizen>,
    pub items: Vec<PlacedItem>,
    pub agents: Vec<Agent>,
    /// Those that its entities wrote in the last step.
    pub interactions: Vec<Interaction>,
    pub effort: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Cue {
    pub number: u64,
    pub time_s: Option<f32>,

    pub centres: Arc<[Centre]>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Output {
    /// What each agent has done, if anything.
    pub logged: Vec<(u32, Outbox)>,
    /// The service of each citizen who has just come to stay, and at a count of each who is staying.
    pub settled: Vec<u32>,
    pub hosts: Vec<u32>,
}

pub(super) struct Step<'a> {
    setting: &'a Setting,
    cue: Cue,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// These three now belong to the receiver.
    Citizen(Box<Citizen>),
    Item(Box<PlacedItem>),
    Agent(Box<Agent>),
    /// A citizen just beyond the border.
    Body(Body),
    Presence(Presence),
    Lies(Vec2),
    Interaction(Interaction),
    Stimulus(Stimulus),
}

impl CityRegion {
    /// The agents that may stir the crowd and move the borders. Everyone is told of both, so under
    /// fog none may.
    fn public_agents(&self, setting: &Setting) -> &[Agent] {
        if setting.scenario.has_fog() { &[] } else { &self.agents }
    }
}

impl Region for CityRegion {
    type Context<'a> = Step<'a>;
    type Message = Message;
    type Output = Output;

    fn send(&mut self, step: &Step, mail: &mut Mail<Message>) {
        for index in (0..self.citizens.len()).rev() {
            let body = self.citizens[index].body();
            let at = body.at.into();
            if let Some(stimulus) = self.citizens[index].stimulus() {
                mail.show(at, stimulus.reach_m(), || Message::Stimulus(stimulus));
            }
            if !mail.is_alone(at, NOTICE_M) {
                mail.show(at, NOTICE_M, || Message::Body(body));
                if !mail.keeps(at) {
                    mail.hand_over(at, Message::Citizen(self.citizens.swap_remove(index).into()));
                }
            }
        }
        for agent in self.agents.iter().filter_map(Agent::presence) {
            mail.spread(agent.at.into(), REACH_M, || Message::Presence(agent));
        }
        let noticed = self.public_agents(step.setting);
        for stimulus in noticed.iter().flat_map(|it| it.stimuli(step.setting, step.cue.number)) {
            mail.spread(stimulus.at.into(), stimulus.reach_m(), || Message::Stimulus(stimulus));
        }
        for item in self.items.iter().filter(|it| it.is_there() && step.setting.layout.is_none()) {
            mail.spread(item.at.into(), REACH_M, || Message::Lies(item.at));
        }
        for interaction in self.interactions.drain(..) {
            mail.spread(interaction.at.into(), REACH_M, || Message::Interaction(interaction));
        }
        let is_beyond = |at: Vec2| !mail.keeps(at.into());
        let items: Vec<_> = self.items.extract_if(.., |it| is_beyond(it.at)).collect();
        let agents: Vec<_> = self.agents.extract_if(.., |it| is_beyond(it.at)).collect();
        items.into_iter().for_each(|it| mail.hand_over(it.at.into(), Message::Item(it.into())));
        agents.into_iter().for_each(|it| mail.hand_over(it.at.into(), Message::Agent(it.into())));
    }

    fn advance(&mut self, step: &Step, messages: impl Iterator<Item = Message>) -> Self::Output {
        let (mut beyond, mut agents, mut items, mut interactions, mut stimuli) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for message in messages {
            match message {
                Message::Citizen(citizen) => self.citizens.push(*citizen),
                Message::Item(item) => self.items.push(*item),
                Message::Agent(agent) => self.agents.push(*agent),
                Message::Body(body) => beyond.push(body),
                Message::Presence(agent) => agents.push(agent),
                Message::Lies(at) => items.push(at),
                Message::Interaction(interaction) => interactions.push(interaction),
                Message::Stimulus(stimulus) => stimuli.push(stimulus),
            }
        }
        agents.sort_by_key(|agent| agent.id);
        interactions.sort_by_key(|interaction| (interaction.to, interaction.from));

        let &Step { setting, cue: Cue { number, time_s, ref centres } } = step;
        let citizens =
            self.citizens.iter_mut().inspect(|citizen| stimuli.extend(citizen.stimulus()));
        let wants: Vec<_> = citizens.map(Citizen::intend).collect();
        let others =
            agents.iter().map(|&Presence { id, at, velocity, .. }| Body { id, at, velocity });
        let bodies: Vec<_> =
            self.citizens.iter().map(Citizen::body).chain(beyond).chain(others).collect();
        let bodies = Bodies::new(&bodies);
        if self.effort == 0 || number % EFFORT_STEPS == 0 {
            self.effort = bodies.effort();
        }
        // Under fog, a citizen who made way for an agent would give it away.
        let minded = if setting.scenario.has_fog() { FIRST_AGENT } else { u32::MAX };
        let before = LastStep {
            setting,
            step: number,
            time_s,
            bodies: &bodies,
            agents: &agents,
            items: &items,
            stimuli: &Stimuli::new(stimuli),
            centres,
        };
        let mut output = Output::default();
        for (citizen, jostle) in self.citizens.iter_mut().zip(bodies.jostle_all(&wants, minded)) {
            output.settled.extend(citizen.advance(jostle, &before));
        }
        if number.is_multiple_of(ADAPTING_STEPS) {
            output.hosts.extend(self.citizens.iter().filter_map(Citizen::host));
        }
        self.interactions.extend(self.items.iter_mut().filter_map(|item| item.advance(&before)));
        for agent in &mut self.agents {
            let first = interactions.partition_point(|interaction| interaction.to < agent.id);
            let count =
                interactions[first..].partition_point(|interaction| interaction.to == agent.id);
            let mut out = Outbox::default();
            agent.advance(&interactions[first..first + count], &before, &mut out);
            self.interactions.append(&mut out.interactions);
            if !(out.events.is_empty() && out.logged.is_empty()) {
                output.logged.push((agent.id, out));
            }
        }
        output
    }

    fn effort(&self) -> u32 {
        self.effort
    }

    fn places(&self, step: &Self::Context<'_>) -> impl Iterator<Item = Point> {
        let agents = self.public_agents(step.setting);
        let citizens = self.citizens.iter().map(|citizen| citizen.body().at);
        citizens.chain(agents.iter().map(|agent| agent.at)).map(Point::from)
    }
}

/// The bulk is the citizens.
impl Portable for CityRegion {
    type Setting = Setting;
    type Cue = Cue;

    fn context<'a>(setting: &'a Setting, cue: &Cue) -> Step<'a> {
        Step { setting, cue: cue.clone() }
    }

    fn take_bulk(&mut self) -> Self {
        Self { citizens: std::mem::take(&mut self.citizens), ..Self::default() }
    }

    fn add_bulk(&mut self, mut other: Self) {
        std::mem::swap(&mut self.citizens, &mut other.citizens);
        self.citizens.append(&mut other.citizens);
    }

    fn report(&mut self) -> Self {
        let mut citizens = std::mem::take(&mut self.citizens);
        let copies = citizens.iter_mut().map(Citizen::report).collect();
        let report = Self { citizens: copies, ..self.clone() };
        self.citizens = citizens;
        report
    }

    fn complete(reports: &mut [Self], last_muster: &[Self]) -> Option<()> {
        let earlier: Vec<_> =
            in_order(last_muster.iter().map(|region| &region.citizens), |it| it.id).collect();
        let mut citizens = reports.iter_mut().flat_map(|region| &mut region.citizens);
        citizens.try_for_each(|citizen| citizen.complete(earlier.get(citizen.id as usize)?))
    }
}
