//! Items on the map, and picking them up. Each gives itself to one agent, so two can never both take
//! it.

use bastide_netcode::{EntityId, reckoning::crowd::Figure};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Effect, Interaction, LastStep, agent::HEALTH, steps};
use crate::{FIRST_AGENT, FIRST_ITEM, Item};

const GRASP_M: f32 = 1.3;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PlacedItem {
    /// Its place among all items.
    pub(super) index: u32,
    pub item: Item,
    pub at: Vec2,
    /// The step at which it is back, if it is taken.
    returns: Option<u64>,
}

impl PlacedItem {
    pub(super) fn new(item: Item, at: Vec2) -> Self {
        Self { index: 0, item, at, returns: None }
    }

    pub(super) fn is_there(&self) -> bool {
        self.returns.is_none()
    }

    pub fn figure(&self) -> Option<Figure<'_>> {
        let figure = Figure::new(EntityId(FIRST_ITEM + self.index), self.at.into());
        self.is_there().then_some(figure.looking([self.item as i8, 0, 0, 0, 0]))
    }

    pub(super) fn advance(&mut self, before: &LastStep) -> Option<Interaction> {
        if self.returns.is_some() {
            self.returns = self.returns.filter(|&step| step > before.step);
            return None;
        }
        let (setting, mut taker) = (before.setting, None::<u32>);
        before.bodies.each_near(FIRST_ITEM + self.index, self.at, |body| {
            let wants = || {
                setting.layout.is_none()
                    || before.agent(body.id).is_some_and(|it| it.health < HEALTH)
            };
            if body.id >= FIRST_AGENT
                && body.at.distance(self.at) <= GRASP_M
                && setting.map.grid().reach(body.at, self.at) == self.at
                && wants()
            {
                taker = Some(taker.map_or(body.id, |other| other.min(body.id)));
            }
        });
        let (to, from) = (taker?, FIRST_ITEM + self.index);
        self.returns = Some(before.step + steps(setting.scenario.items.return_s.max(1.0)));
        Some(Interaction { to, from, at: self.at, effect: Effect::Given(self.item) })
    }
}
