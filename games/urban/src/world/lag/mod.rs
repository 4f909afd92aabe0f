//! Keeps fights fair over slow links. All of it happens between steps and on the whole world, so it
//! does not matter how that is cut into regions.
//!
//! An order to attack is judged against what its seat saw ([`rewind`]), an answer to a first blow counts
//! as struck with it ([`openings`]), and a fight over a link that is too slow for rewinding is settled
//! ahead ([`arbitration`]). Where no seat has any lag, none of them does anything.

mod arbitration;
mod openings;
mod rewind;

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::{Seat, Tick};

use self::{openings::Openings, rewind::History};
use super::{Setting, StepOutput, World};
use crate::{Event, Input, Script, TICK, Task, ids};

/// No order is judged further in the past than this, which covers a round trip of 350 ms.
const MOST_REWIND_STEPS: u64 = 8;

#[derive(Clone, Copy, Default)]
struct SeatLink {
    /// How old what the seat saw is when its answer takes effect.
    lag_steps: u64,
    reads_scripts: bool,
}

/// The seats that have any lag.
#[derive(Clone, Default)]
struct Links(BTreeMap<Seat, SeatLink>);

impl Links {
    fn of(&self, agent: u32) -> SeatLink {
        self.0.get(&ids::member(agent).0).copied().unwrap_or_default()
    }

    fn rewind_steps(&self, agent: u32) -> u64 {
        self.of(agent).lag_steps.min(MOST_REWIND_STEPS)
    }
}

/// Only the scripts are saved. After a restart the links are measured anew.
#[derive(Clone, Default)]
pub(crate) struct LagCompensation {
    links: Links,
    history: History,
    openings: Openings,
    /// The orders to attack that have come since the last step: who is to attack whom.
    new_attacks: Vec<[u32; 2]>,
    /// Those that are being played out.
    pub scripts: Vec<Script>,
}

impl LagCompensation {
    pub fn set_lag(&mut self, seat: Seat, lag: Duration) {
        if lag.is_zero() {
            self.links.0.remove(&seat);
        } else {
            // An answer also waits for the next step.
            let steps = lag.as_micros().div_ceil(TICK.as_micros()) as u64 + 1;
            self.links.0.entry(seat).or_default().lag_steps = steps;
        }
    }

    /// Gives a seat's agents their orders, but for those that are playing out a script.
    pub fn steer(&mut self, world: &mut World, seat: Seat, input: &Input, reads_scripts: bool) {
        self.links.0.entry(seat).and_modify(|link| link.reads_scripts = reads_scripts);
        let mut orders = input.orders.iter().copied();
        world.each_of(seat, |agent| {
            let (given, standing) = (orders.next(), agent.order.task);
            if self.scripts.iter().any(|script| script.agents.contains(&agent.id)) {
                return;
            }
            agent.obey(given, input);
            match agent.order.task {
                Task::Attack(id) if standing != Task::Attack(id) && !self.links.0.is_empty() => {
                    self.new_attacks.push([agent.id, id]);
                }
                _ => {}
            }
        });
    }

    /// Takes up a script that has been logged, in place of any that its agents have.
    pub fn adopt(&mut self, script: &Script) {
        self.scripts.retain(|it| it.agents != script.agents);
        self.scripts.extend((!script.blows.is_empty()).then(|| script.clone()));
    }

    /// [`World::advance`] for `tick`, with the late and the scripted strikes before it.
    pub fn advance(
        &mut self,
        world: &mut World,
        setting: &Setting,
        (tick, time_s): (Tick, Option<f32>),
        musters: bool,
    ) -> StepOutput {
        let (mut early, attacks) = (StepOutput::default(), std::mem::take(&mut self.new_attacks));
        for [from, to] in attacks.into_iter().filter(|_| time_s.is_some()) {
            let chance = self.openings.chance(from, to).or_else(|| {
                self.history.chance([from, to], self.links.rewind_steps(from), world, setting)
            });
            chance.inspect(|chance| early.add(chance.take([from, to], world, setting)));
        }
        for script in &self.scripts {
            arbitration::play(script, tick, world, setting, &mut early);
        }
        let mut output = world.advance(setting, time_s, musters);
        output.actions.splice(..0, early.actions);
        output.strikes.extend(early.strikes);

        self.scripts.retain(|script| script.ends > tick);
        let disturbed =
            self.scripts.iter().filter(|it| arbitration::is_disturbed(it, world, &output));
        let mut scripts: Vec<_> = disturbed
            .map(|it| Script { agents: it.agents, blows: Vec::new(), ends: tick })
            .collect();
        if let Some(time_s) = time_s.filter(|_| !self.links.0.is_empty()) {
            self.openings.note(&output.strikes, &self.history, &self.links, world, setting);
            self.history.record(world);
            scripts.extend(arbitration::settle(self, (tick, time_s), world, setting));
        } else {
            (self.history, self.openings) = Default::default();
        }
        output.events.extend(scripts.into_iter().map(Event::Arbitrated));
        output
    }
}
