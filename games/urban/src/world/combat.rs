//! An agent's sight of others, and its attacks.

use std::f32::consts::TAU;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Agent, Effect, Interaction, LastStep, Outbox, Presence, REACH_M, Setting, steps};
use crate::{Task, scenario::Weapon};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct WeaponState {
    pub ready_at: u64,
    /// The latest strike: its bearing in 256ths of a turn, its range in metres, and a count.
    pub last: [i8; 3],
}

/// A strike that was made, whether or not it hit.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Strike {
    pub(super) from: u32,
    pub(super) to: u32,
}

impl Setting {
    /// Whether an agent at `eye` sees a point.
    pub fn sees(&self, eye: Vec2, point: Vec2) -> bool {
        eye.distance(point) <= self.scenario.sight_m && self.map.grid().sees(eye, point)
    }

    /// Whether one agent has another within the reach of its weapon.
    pub(super) fn reaches(&self, own: &Presence, other: &Presence) -> bool {
        other.at.distance(own.at) <= self.scenario.role(own.seat).weapon.reach_m
            && !self.scenario.are_allies(own.seat, other.seat)
            && self.sees(own.at, other.at)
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

    pub(super) fn arms<'a>(&self, setting: &'a Setting) -> &'a Weapon {
        &setting.scenario.role(self.seat()).weapon
    }

    pub(super) fn can_strike(&self, other: &Presence, setting: &Setting) -> bool {
        self.presence().is_some_and(|own| setting.reaches(&own, other))
    }

    /// Whether it may strike in a step.
    pub(super) fn is_ready(&self, step: u64) -> bool {
        step >= self.weapon.ready_at.max(self.shielded_until)
    }

    /// The damage of a strike that it makes in a step from a distance, unless that misses.
    pub(super) fn roll(&self, distance_m: f32, step: u64, setting: &Setting) -> Option<u8> {
        let weapon = self.arms(setting);
        let odds = weapon.accuracy * (1.0 - 0.5 * distance_m / weapon.reach_m);
        (setting.dice(self.id, step).unit() < odds.into()).then_some(weapon.damage)
    }

    /// Strikes at `target` in a step. It is seen to strike along `aim`.
    pub(super) fn strike(
        &mut self,
        (target, aim): (&Presence, Vec2),
        damage: Option<u8>,
        (step, setting): (u64, &Setting),
        out: &mut Outbox,
    ) {
        self.log(["attack", "shoot"], setting, out);
        let bearing = (aim.to_angle() / TAU * 256.0).round() as i32 as i8;
        self.weapon.last = [bearing, aim.length().round() as i8, self.weapon.last[2] % 3 + 1];
        self.weapon.ready_at = step + steps(self.arms(setting).every_s);
        let (to, from, at) = (target.id, self.id, target.at);
        let hit = damage.map(|damage| Interaction { to, from, at, effect: Effect::Hit { damage } });
        out.interactions.extend(hit);
        out.strike = Some(Strike { from, to });
    }

    pub(super) fn fight(&mut self, before: &LastStep, out: &mut Outbox) {
        let (setting, step) = (before.setting, before.step);
        if !self.is_ready(step) {
            return;
        }
        let weapon = self.arms(setting);
        let ordered = if let Task::Attack(id) = self.order.task { before.agent(id) } else { None };
        let target = ordered.filter(|it| self.can_strike(it, setting)).or_else(|| {
            let others =
                before.agents.iter().take_while(|_| weapon.at_will && !self.movement.running);
            let away = |other: &&Presence| other.at.distance(self.at).to_bits();
            others.filter(|other| self.can_strike(other, setting)).min_by_key(away)
        });
        let Some(target) = target else { return };
        let aim = target.at - self.at;
        self.strike((target, aim), self.roll(aim.length(), step, setting), (step, setting), out);
    }
}
