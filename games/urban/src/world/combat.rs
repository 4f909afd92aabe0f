//! An agent's sight of others, and its attacks.

use std::f32::consts::TAU;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Agent, Effect, Interaction, LastStep, Outbox, Presence, REACH_M, Setting, steps};
use crate::Task;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct WeaponState {
    ready_at: u64,
    /// The latest strike: its bearing in 256ths of a turn, its range in metres, and a count.
    pub last: [i8; 3],
}

impl Setting {
    /// Whether an agent at `eye` sees a point.
    pub fn sees(&self, eye: Vec2, point: Vec2) -> bool {
        eye.distance(point) <= self.scenario.sight_m && self.map.grid().sees(eye, point)
    }
}

impl Agent {
    /// Another agent, if this one may know where it is. Under fog an opponent must be seen, by this
    /// one or by an ally nearby: else an order to chase it would be a way to find it.
    pub(super) fn spot<'a>(&self, id: u32, before: &'a LastStep) -> Option<&'a Presence> {
        let (setting, is_near) =
            (before.setting, |it: &Presence| it.at.distance(self.at) <= REACH_M);
        let other = before.agent(id).filter(|other| id != self.id && is_near(other))?;
        let is_ally = |it: &Presence| setting.scenario.are_allies(self.seat(), it.seat);
        let sees = |eye: &Presence| is_ally(eye) && is_near(eye) && setting.sees(eye.at, other.at);
        (!setting.scenario.has_fog() || is_ally(other) || before.agents.iter().any(sees))
            .then_some(other)
    }

    pub(super) fn can_strike(&self, other: &Presence, setting: &Setting) -> bool {
        other.at.distance(self.at) <= setting.scenario.role(self.seat()).weapon.reach_m
            && !setting.scenario.are_allies(self.seat(), other.seat)
            && setting.sees(self.at, other.at)
    }

    pub(super) fn fight(&mut self, before: &LastStep, out: &mut Outbox) {
        let (setting, step) = (before.setting, before.step);
        if step < self.weapon.ready_at.max(self.shielded_until) {
            return;
        }
        let weapon = &setting.scenario.role(self.seat()).weapon;
        let ordered = if let Task::Attack(id) = self.order.task { before.agent(id) } else { None };
        let target = ordered.filter(|it| self.can_strike(it, setting)).or_else(|| {
            let others =
                before.agents.iter().take_while(|_| weapon.at_will && !self.movement.running);
            let away = |other: &&Presence| other.at.distance(self.at).to_bits();
            others.filter(|other| self.can_strike(other, setting)).min_by_key(away)
        });
        let Some(target) = target else { return };
        self.log(["attack", "shoot"], before, out);
        let aim = target.at - self.at;
        let bearing = (aim.to_angle() / TAU * 256.0).round() as i32 as i8;
        self.weapon.last = [bearing, aim.length().round() as i8, self.weapon.last[2] % 3 + 1];
        self.weapon.ready_at = step + steps(weapon.every_s);
        let odds = weapon.accuracy * (1.0 - 0.5 * aim.length() / weapon.reach_m);
        if setting.dice(self.id, step).unit() < odds.into() {
            let effect = Effect::Hit { damage: weapon.damage };
            out.interactions.push(Interaction {
                to: target.id,
                from: self.id,
                at: target.at,
                effect,
            });
        }
    }
}
