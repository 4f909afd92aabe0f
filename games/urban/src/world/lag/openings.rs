//! Keeps the first blow of a fight from going to the faster link.
//!
//! An agent that is struck while it could have struck too has a moment to answer, and the answer counts as
//! made together with that blow: it lands though its target has fled or the agent is down, and the dice
//! say which of the two weapons is ready again a step before the other. The moment goes by the slower of
//! the two links and is the same for both, so whoever feigns a slow link gives the opponent as much as
//! it gets.

use std::collections::BTreeMap;

use super::{
    Links,
    rewind::{Chance, History},
};
use crate::world::{Setting, Strike, World, steps};

/// The moment lasts so many times the slower link's rewind: once for the link, and once because players
/// are not equally quick each time.
const ALLOWED_REWINDS: u64 = 2;

#[derive(Clone, Copy)]
struct Opening {
    /// That of the agent that was struck.
    chance: Chance,
    /// The last step in which it may answer.
    until: u64,
}

/// By the agent that may answer, and the one that struck it.
#[derive(Clone, Default)]
pub(super) struct Openings(BTreeMap<[u32; 2], Opening>);

impl Openings {
    /// The strike with which `from` may still answer `to`.
    pub fn chance(&self, from: u32, to: u32) -> Option<Chance> {
        self.0.get(&[from, to]).map(|it| it.chance)
    }

    /// Takes the strikes of the step that has just been made, which `history` does not have yet.
    pub fn note(
        &mut self,
        strikes: &[Strike],
        history: &History,
        links: &Links,
        world: &mut World,
        setting: &Setting,
    ) {
        let step = world.step;
        for &Strike { from, to } in strikes {
            if let Some(Opening { chance, .. }) = self.0.get(&[from, to]) {
                // In the very same step, equal fighters would often down each other.
                let leads = setting.second_dice(from, chance.step).chance(0.5);
                let struck = if leads { chance.step - 1 } else { chance.step + 1 };
                world.act(from, |agent, _| {
                    agent.weapon.ready_at = struck + steps(agent.arms(setting).every_s);
                });
            }
            self.0.extract_if([from, 0]..=[from, u32::MAX], |_, _| true).for_each(drop);
        }
        for &Strike { from, to } in strikes {
            let is_ready = world.agent(to).is_some_and(|it| it.is_ready(step));
            if let Some(aim) = history.aim([to, from], 0, setting).filter(|_| is_ready) {
                let rewind_steps = links.rewind_steps(from).max(links.rewind_steps(to));
                let until = step + ALLOWED_REWINDS * rewind_steps;
                self.0.entry([to, from]).or_insert(Opening { chance: Chance { step, aim }, until });
            }
        }
        self.0.retain(|_, opening| opening.until > step);
    }
}
