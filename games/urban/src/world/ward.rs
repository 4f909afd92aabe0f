//! One region of the city: what it shows its neighbours, what it hands over, and its step.

use std::sync::Arc;

use bastide_netcode::region::{Mail, Portable, Region};
use bastide_protocol::Point;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Agent, Before, Citizen, Letter, Lying, Outbox, Presence, REACH_M, Setting,
    bodies::{Bodies, Body, NOTICE_M},
    centres::{ADAPTING_STEPS, Centre},
    in_order,
    signs::{Sign, Signs},
};
use crate::FIRST_AGENT;

/// How often a ward works out its effort.
const SURVEY_STEPS: u64 = 16;

/// The lists are in no order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Ward {
    pub citizens: Vec<Citizen>,
    pub items: Vec<Lying>,
    pub agents: Vec<Agent>,
    /// Those that its entities wrote in the last step.
    pub letters: Vec<Letter>,
    pub effort: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Cue {
    pub number: u64,
    pub time_s: Option<f32>,
    pub all_pairs: bool,
    pub centres: Arc<[Centre]>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Output {
    /// What each agent has done, if anything.
    pub deeds: Vec<(u32, Outbox)>,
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
    Item(Box<Lying>),
    Agent(Box<Agent>),
    /// A citizen just beyond the border.
    Body(Body),
    Presence(Presence),
    Lies(Vec2),
    Letter(Letter),
    Sign(Sign),
}

impl Ward {
    /// The agents that may stir the crowd and move the borders. Everyone is told of both, so under
    /// fog none may.
    fn public_agents(&self, setting: &Setting) -> &[Agent] {
        if setting.scenario.has_fog() { &[] } else { &self.agents }
    }
}

impl Region for Ward {
    type Context<'a> = Step<'a>;
    type Message = Message;
    type Output = Output;

    fn send(&mut self, step: &Step, mail: &mut Mail<Message>) {
        for index in (0..self.citizens.len()).rev() {
            let body = self.citizens[index].body();
            let at = body.at.into();
            if let Some(sign) = self.citizens[index].sign() {
                mail.show(at, sign.reach_m(), || Message::Sign(sign));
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
        for sign in noticed.iter().flat_map(|it| it.signs(step.setting, step.cue.number)) {
            mail.spread(sign.at.into(), sign.reach_m(), || Message::Sign(sign));
        }
        for item in self.items.iter().filter(|it| it.is_there() && step.setting.layout.is_none()) {
            mail.spread(item.at.into(), REACH_M, || Message::Lies(item.at));
        }
        for letter in self.letters.drain(..) {
            mail.spread(letter.at.into(), REACH_M, || Message::Letter(letter));
        }
        let is_beyond = |at: Vec2| !mail.keeps(at.into());
        let items: Vec<_> = self.items.extract_if(.., |it| is_beyond(it.at)).collect();
        let agents: Vec<_> = self.agents.extract_if(.., |it| is_beyond(it.at)).collect();
        items.into_iter().for_each(|it| mail.hand_over(it.at.into(), Message::Item(it.into())));
        agents.into_iter().for_each(|it| mail.hand_over(it.at.into(), Message::Agent(it.into())));
    }

    fn advance(&mut self, step: &Step, messages: impl Iterator<Item = Message>) -> Self::Output {
        let (mut beyond, mut agents, mut items, mut letters, mut signs) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for message in messages {
            match message {
                Message::Citizen(citizen) => self.citizens.push(*citizen),
                Message::Item(item) => self.items.push(*item),
                Message::Agent(agent) => self.agents.push(*agent),
                Message::Body(body) => beyond.push(body),
                Message::Presence(agent) => agents.push(agent),
                Message::Lies(at) => items.push(at),
                Message::Letter(letter) => letters.push(letter),
                Message::Sign(sign) => signs.push(sign),
            }
        }
        agents.sort_by_key(|agent| agent.id);
        letters.sort_by_key(|letter| (letter.to, letter.from));

        let &Step { setting, cue: Cue { number, time_s, all_pairs, ref centres } } = step;
        let citizens = self.citizens.iter_mut().inspect(|citizen| signs.extend(citizen.sign()));
        let wants: Vec<_> = citizens.map(Citizen::intend).collect();
        let others =
            agents.iter().map(|&Presence { id, at, velocity, .. }| Body { id, at, velocity });
        let bodies: Vec<_> =
            self.citizens.iter().map(Citizen::body).chain(beyond).chain(others).collect();
        let bodies = Bodies::new(&bodies, all_pairs);
        if self.effort == 0 || number % SURVEY_STEPS == 0 {
            self.effort = bodies.effort();
        }
        // Under fog, a citizen who made way for an agent would give it away.
        let minded = if setting.scenario.has_fog() { FIRST_AGENT } else { u32::MAX };
        let before = Before {
            setting,
            step: number,
            time_s,
            bodies: &bodies,
            agents: &agents,
            items: &items,
            signs: &Signs::new(signs),
            centres,
        };
        let mut output = Output::default();
        for (citizen, jostle) in self.citizens.iter_mut().zip(bodies.jostle_all(&wants, minded)) {
            output.settled.extend(citizen.advance(jostle, &before));
        }
        if number.is_multiple_of(ADAPTING_STEPS) {
            output.hosts.extend(self.citizens.iter().filter_map(Citizen::host));
        }
        self.letters.extend(self.items.iter_mut().filter_map(|item| item.advance(&before)));
        for agent in &mut self.agents {
            let first = letters.partition_point(|letter| letter.to < agent.id);
            let count = letters[first..].partition_point(|letter| letter.to == agent.id);
            let mut out = Outbox::default();
            agent.advance(&letters[first..first + count], &before, &mut out);
            self.letters.append(&mut out.letters);
            if !(out.events.is_empty() && out.deeds.is_empty()) {
                output.deeds.push((agent.id, out));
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
impl Portable for Ward {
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
            in_order(last_muster.iter().map(|ward| &ward.citizens), |it| it.id).collect();
        let mut citizens = reports.iter_mut().flat_map(|ward| &mut ward.citizens);
        citizens.try_for_each(|citizen| citizen.complete(earlier.get(citizen.id as usize)?))
    }
}
