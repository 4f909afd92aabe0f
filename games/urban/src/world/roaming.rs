//! An agent's inventory, greetings and discoveries in an open city.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Agent, Item, LastStep, Outbox, Presence, agent::HEALTH, steps};
use crate::{Event, scenario::Open};

const WAVE_S: f32 = 2.0;
const DRINK_S: f32 = 1.0;
/// A greeting scores no more often than this.
const GREETING_S: f32 = 10.0;
/// Districts are looked for once in so many steps.
const DISCOVERY_STEPS: u64 = 5;

/// What it carries and remembers, and what its seat wants of that.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Inventory {
    potions: u32,
    keys: u32,
    districts: Vec<u32>,
    pub drinks: bool,
    pub waves: bool,
    drinks_at: u64,
    waves_until: u64,
    scores_at: u64,
}

impl Inventory {
    pub(super) fn take(&mut self, item: Item) {
        self.potions += u32::from(item == Item::Potion);
        self.keys += u32::from(item == Item::Key);
    }

    pub(super) fn spend_key(&mut self) -> bool {
        self.keys.checked_sub(1).map(|left| self.keys = left).is_some()
    }

    pub(super) fn is_waving(&self, step: u64) -> bool {
        step < self.waves_until
    }

    /// A leader's wave is a speech, which lasts while its seat wants it.
    pub(super) fn speak(&mut self, step: u64) {
        if self.waves {
            self.waves_until = step + steps(WAVE_S);
        }
    }

    /// Notes a greeting that has scored.
    pub fn scored(&mut self, step: u64) {
        self.scores_at = step + steps(GREETING_S);
    }
}

impl Agent {
    pub fn greeting(&self, waved: bool, open: &Open, agents: &[Presence], step: u64) -> Event {
        let hears = |it: &&Presence| it.id != self.id && it.at.distance(self.at) <= open.chat_m;
        let heard_by: Vec<_> = agents.iter().filter(hears).map(|other| other.seat).collect();
        let scores = !heard_by.is_empty() && step >= self.inventory.scores_at;
        Event::Greeted { seat: self.seat(), waved, heard_by, scores }
    }

    pub(super) fn roam(&mut self, open: &Open, before: &LastStep, out: &mut Outbox) {
        let (seat, step, setting) = (self.seat(), before.step, before.setting);
        let Inventory { drinks, potions, drinks_at, .. } = self.inventory;
        if drinks && potions > 0 && step >= drinks_at && self.health < HEALTH {
            (self.inventory.potions, self.inventory.drinks_at) =
                (potions - 1, step + steps(DRINK_S));
            self.heal(setting.scenario.items.potion_health);
            out.events.push(Event::Drank { seat });
        }
        if self.inventory.waves && step > self.inventory.waves_until {
            self.inventory.waves_until = step + steps(WAVE_S);
            let greeting = self.greeting(true, open, before.agents, step);
            if matches!(greeting, Event::Greeted { scores: true, .. }) {
                self.inventory.scored(step);
            }
            out.events.push(greeting);
        }
        if step.is_multiple_of(DISCOVERY_STEPS) {
            let is_here = |at: Vec2| at.distance(self.at) <= open.discovery_m;
            for (district, place) in (0..).zip(&setting.map.details().districts) {
                if is_here(place.at) && !self.inventory.districts.contains(&district) {
                    self.inventory.districts.push(district);
                    out.events.push(Event::Discovered { seat, district });
                }
            }
        }
    }
}
