//! A seat's agent: its state, and its update in each step.

use bastide_netcode::{EntityId, reckoning::crowd::Figure};
use bastide_protocol::Seat;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Effect, Interaction, Item, LastStep, Outbox, REACH_M, Setting, actions::Gait,
    combat::WeaponState, movement::Movement, placement, roaming::Inventory, steps,
    stimuli::Stimulus,
};
use crate::{Event, Input, Order, Task, ids, moods::Sense, observation::Looks, scenario::Part};

pub(crate) const HEALTH: u8 = 100;
/// How long one that is downed in a mission is seen to lie there.
const LYING_S: f32 = 6.0;
/// How long one that has just appeared in an open city can neither be hurt nor strike.
const SHIELD_S: f32 = 4.0;
/// How long citizens notice a hit.
const SCUFFLE_S: f32 = 1.5;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum State {
    Active,
    Down {
        until: u64,
    },
    /// Not in the streets: home, lost, or with a seat that is away.
    Gone,
}

/// An active agent, as others see it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Presence {
    pub id: u32,
    pub seat: Seat,
    pub at: Vec2,
    pub velocity: Vec2,
    pub health: u8,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Agent {
    pub id: u32,
    pub state: State,
    pub at: Vec2,
    pub(super) velocity: Vec2,
    pub(super) health: u8,
    pub(super) shielded_until: u64,
    pub order: Order,
    pub movement: Movement,
    pub(super) weapon: WeaponState,
    pub inventory: Inventory,
    pub(super) gait: Gait,
    /// Where it was last hit, and until when that is noticed.
    scuffle: Option<(Vec2, u64)>,
}

impl LastStep<'_> {
    pub(super) fn agent(&self, id: u32) -> Option<&Presence> {
        self.agents
            .binary_search_by_key(&id, |agent| agent.id)
            .ok()
            .map(|index| &self.agents[index])
    }
}

impl Agent {
    /// `company` is the number of agents that it must find room among.
    pub(super) fn new(setting: &Setting, id: u32, step: u64, company: usize) -> Self {
        Self {
            id,
            state: State::Active,
            at: placement::entry(setting, id, step, company),
            velocity: Vec2::ZERO,
            health: HEALTH,
            shielded_until: setting.scenario.open().map_or(0, |_| step + steps(SHIELD_S)),
            order: Order::default(),
            movement: Movement::default(),
            weapon: WeaponState::default(),
            inventory: Inventory::default(),
            gait: Gait::default(),
            scuffle: None,
        }
    }

    pub fn seat(&self) -> Seat {
        ids::member(self.id).0
    }

    pub fn presence(&self) -> Option<Presence> {
        let &Self { id, at, velocity, health, .. } = self;
        (self.state == State::Active).then(|| Presence {
            id,
            seat: self.seat(),
            at,
            velocity,
            health,
        })
    }

    /// What is seen of it at a step, and what it means to do.
    pub fn figure(&self, step: u64) -> Option<Figure<'_>> {
        let looks = Looks {
            health: self.health,
            running: self.movement.running,
            winded: self.movement.winded,
            waving: self.inventory.is_waving(step),
            shielded: step < self.shielded_until,
            strike: self.weapon.last,
        };
        let figure = Figure::new(EntityId(self.id), self.at.into()).moving(self.velocity.into());
        (self.state != State::Gone)
            .then(|| figure.looking(looks.into()).with_purpose(self.movement.purpose()))
    }

    /// What citizens notice of it, unless there is fog.
    pub(super) fn stimuli(
        &self,
        setting: &Setting,
        step: u64,
    ) -> impl Iterator<Item = Stimulus> + use<> {
        let stimulus = |at, sense| Stimulus { id: self.id, at, velocity: Vec2::ZERO, sense };
        let fight = self.scuffle.filter(|it| step < it.1).map(|(at, _)| stimulus(at, Sense::Fight));
        let duty = match setting.scenario.role(self.seat()).part {
            _ if self.state != State::Active => None,
            Part::Leader if self.inventory.is_waving(step) => Some(Sense::Speech),
            Part::Steward => Some(Sense::Steward),
            _ => None,
        };
        fight.into_iter().chain(duty.map(|sense| stimulus(self.at, sense)))
    }

    /// Takes its own order out of a seat's input, if that has one for it, and what the seat wants of all.
    pub(super) fn obey(&mut self, given: Option<Order>, input: &Input) {
        let last = Some(self.order).filter(|order| !matches!(order.task, Task::Head(_)));
        self.order = given.map(|it| it.after(self.order)).or(last).unwrap_or_default();
        (self.inventory.drinks, self.inventory.waves) = (input.drink, input.wave);
    }

    pub(super) fn heal(&mut self, by: u8) {
        self.health = self.health.saturating_add(by).min(HEALTH);
    }

    /// Leaves the streets while its seat is away.
    pub fn suspend(&mut self) {
        self.halt(State::Gone);
    }

    pub fn resume(&mut self, step: u64) {
        self.state = if self.health > 0 { State::Active } else { State::Down { until: step } };
        self.shielded_until = step + steps(SHIELD_S);
    }

    fn halt(&mut self, state: State) {
        (self.state, self.velocity, self.movement) = (state, Vec2::ZERO, Movement::default());
    }

    fn read(&mut self, interaction: &Interaction, before: &LastStep, out: &mut Outbox) {
        let ((seat, member), scenario) = (ids::member(self.id), &before.setting.scenario);
        match interaction.effect {
            Effect::Given(item) => {
                if item == Item::Food && self.state == State::Active {
                    self.heal(scenario.items.food_health);
                }
                self.inventory.take(item);
                out.events.extend(scenario.open().map(|_| Event::Found { seat, item }));
            }
            Effect::Hit { .. }
                if self.state != State::Active || before.step < self.shielded_until => {}
            Effect::Hit { damage } => {
                self.health = self.health.saturating_sub(damage);
                self.scuffle = Some((interaction.at, before.step + steps(SCUFFLE_S)));
                if self.health == 0 {
                    let by = ids::member(interaction.from).0;
                    let (lying_s, event) = match scenario.open() {
                        Some(open) => (open.respawn_s, Event::Beaten { seat, by }),
                        None => (LYING_S, Event::Downed { seat, member, by }),
                    };
                    self.halt(State::Down { until: before.step + steps(lying_s) });
                    out.events.push(event);
                }
            }
        }
    }

    fn is_home(&self, setting: &Setting) -> bool {
        let mission = setting.layout.as_ref().zip(setting.scenario.mission());
        setting.scenario.role(self.seat()).part == Part::Traveller
            && mission.is_some_and(|(layout, mission)| {
                layout.havens.iter().any(|haven| haven.distance(self.at) <= mission.haven_m)
            })
    }

    pub(super) fn advance(
        &mut self,
        interactions: &[Interaction],
        before: &LastStep,
        out: &mut Outbox,
    ) {
        let (setting, Some(time_s)) = (before.setting, before.time_s) else { return };
        let at = self.at;
        interactions
            .iter()
            .filter(|interaction| interaction.at.distance(at) <= REACH_M)
            .for_each(|interaction| self.read(interaction, before, out));
        match self.state {
            State::Down { until } if until <= before.step && setting.layout.is_none() => {
                let inventory = std::mem::take(&mut self.inventory);
                *self = Self { inventory, ..Self::new(setting, self.id, before.step, 0) };
            }
            State::Down { until } if until <= before.step => self.state = State::Gone,
            State::Active if self.is_home(setting) => {
                let (seat, member) = ids::member(self.id);
                self.halt(State::Gone);
                out.events.push(Event::Arrived { seat, member, time_s: time_s as u32 });
            }
            State::Active => {
                self.fight(before, out);
                self.note_gait(before, out);
                setting.scenario.open().inspect(|open| self.roam(open, before, out));
                if setting.scenario.role(self.seat()).part == Part::Leader && !self.movement.running
                {
                    self.inventory.speak(before.step);
                }
                // Last, for its region knows what is in reach of where it stood, and no more.
                self.walk(before, out);
            }
            _ => {}
        }
    }
}
