//! Judges a new order to attack against the steps that its seat can have seen.
//!
//! Both agents are taken back, and the weapon must have been ready then. So rewinding gives a seat no
//! strike that it could not have made on a perfect link.

use std::{collections::VecDeque, sync::Arc};

use glam::Vec2;

use super::MOST_REWIND_STEPS;
use crate::world::{Outbox, Presence, Setting, State, World};

/// A strike that an agent could have made in an earlier step.
#[derive(Clone, Copy)]
pub(super) struct Chance {
    pub step: u64,
    /// From it to its target, as they stood then.
    pub aim: Vec2,
}

impl Chance {
    /// Strikes now, with the odds and the luck of then, unless the agent has struck since or is about to.
    pub fn take(&self, [from, to]: [u32; 2], world: &mut World, setting: &Setting) -> Outbox {
        let Some(target) = world.agent(to).and_then(|it| it.presence()) else {
            return Outbox::default();
        };
        let next = world.step + 1;
        world.act(from, |agent, out| {
            let is_late = agent.state != State::Gone && !agent.can_strike(&target, setting);
            if is_late && agent.is_ready(self.step) {
                let damage = agent.roll(self.aim.length(), self.step, setting);
                agent.strike((&target, self.aim), damage, (next, setting), out);
            }
        })
    }
}

/// The agents that were on their feet after each of the latest steps, the newest first. A step's strikes
/// go by those of the step before.
#[derive(Clone, Default)]
pub(super) struct History(VecDeque<Arc<[Presence]>>);

impl History {
    pub fn record(&mut self, world: &World) {
        self.0.truncate(MOST_REWIND_STEPS as usize);
        self.0.push_front(world.presences().into());
    }

    /// The way from one agent to the other so many records ago, if it could strike that then.
    pub fn aim(&self, ids: [u32; 2], ago: u64, setting: &Setting) -> Option<Vec2> {
        let agents = self.0.get(ago as usize)?;
        let find = |id| Some(&agents[agents.binary_search_by_key(&id, |it| it.id).ok()?]);
        let (own, other) = (find(ids[0])?, find(ids[1])?);
        setting.reaches(own, other).then(|| other.at - own.at)
    }

    /// The latest chance in the last so many steps, for an agent that is still on its feet.
    pub fn chance(
        &self,
        ids: [u32; 2],
        steps: u64,
        world: &World,
        setting: &Setting,
    ) -> Option<Chance> {
        world.agent(ids[0])?.presence()?;
        let shielded_until = world.agent(ids[1])?.shielded_until;
        let chance = (1..=steps)
            .find_map(|ago| Some((self.aim(ids, ago, setting)?, ago)))
            .map(|(aim, ago)| Chance { aim, step: world.step + 1 - ago });
        chance.filter(|it| it.step >= shielded_until)
    }
}
