//! Names what agents do, for analytics. A mission has words of its own, so that a model of how people
//! roam is not misled by how they carry out orders.

use bastide_protocol::{Action, Seat};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Agent, Item, LastStep, Outbox, REACH_M, STEP_S, Setting, World, steps};
use crate::{Event, Task};

pub(crate) const ALPHABET: &[&str] = &[
    "walk",
    "run",
    "idle",
    "seek",
    "follow",
    "chase",
    "attack",
    "defeat",
    "fall",
    "pick_up",
    "loot",
    "drink",
    "unlock",
    "discover",
    "chat",
    "wave",
    "march",
    "dash",
    "wait",
    "escort",
    "pursue",
    "shoot",
    "eliminate",
    "lose",
    "arrive",
    "speak",
];

/// How an agent moves is logged once in this time: in an open city, and in a mission.
const SPELL_S: [f32; 2] = [4.0, 10.0];
/// Slower than this on average, it stands.
const STILL_MPS: f32 = 0.4;
/// Standing is logged this many times in a row, so that an absent player does not fill the log.
const IDLE_SPELLS: u32 = 3;

/// An agent makes for an item if its goal is this near to one...
const AIM_M: f32 = 1.5;
/// ...or, with no goal, if one that is this near lies on its way.
const AHEAD_M: f32 = 20.0;

/// The movement since the last that was logged.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Gait {
    steps: u64,
    running_steps: u64,
    metres: f32,
    idle_spells: u32,
}

/// An action in a form that can travel between nodes.
#[derive(Serialize, Deserialize)]
pub(super) struct LoggedAction {
    seat: Seat,
    /// Its place in the alphabet.
    word: usize,
    at: Vec2,
}

impl LoggedAction {
    pub fn action(&self) -> Option<Action> {
        Some(Action::new(self.seat, ALPHABET.get(self.word)?).at(self.at))
    }
}

impl Agent {
    /// Logs the first of `names` in an open city, and the second in a mission.
    pub(super) fn log(&self, names: [&'static str; 2], setting: &Setting, out: &mut Outbox) {
        let name = names[usize::from(setting.layout.is_some())];
        let word = ALPHABET.iter().position(|&word| word == name);
        out.logged.extend(word.map(|word| LoggedAction { seat: self.seat(), word, at: self.at }));
    }

    fn seeks(&self, items: &[Vec2]) -> bool {
        let way = self.velocity.normalize_or_zero();
        let aim = |item: Vec2| self.at + way * (item - self.at).dot(way).clamp(0.0, AHEAD_M);
        let mut lying = items.iter().filter(|item| item.distance(self.at) <= REACH_M);
        lying.any(|&item| self.movement.goal.unwrap_or_else(|| aim(item)).distance(item) <= AIM_M)
    }

    pub(super) fn note_gait(&mut self, before: &LastStep, out: &mut Outbox) {
        let (gait, spell_s) =
            (&mut self.gait, SPELL_S[usize::from(before.setting.layout.is_some())]);
        gait.steps += 1;
        gait.running_steps += u64::from(self.movement.running);
        gait.metres += self.velocity.length() * STEP_S;
        if gait.steps < steps(spell_s) {
            return;
        }
        let gait = std::mem::take(gait);
        let speaks = before.setting.layout.is_some() && self.inventory.is_waving(before.step);
        let (names, idle_spells) = match self.order.task {
            _ if speaks => (["speak"; 2], 0),
            _ if gait.metres < STILL_MPS * spell_s => (["idle", "wait"], gait.idle_spells + 1),
            Task::Attack(_) => (["chase", "pursue"], 0),
            Task::Follow(_) => (["follow", "escort"], 0),
            _ if before.setting.layout.is_none() && self.seeks(before.items) => (["seek"; 2], 0),
            _ if 2 * gait.running_steps > gait.steps => (["run", "dash"], 0),
            _ => (["walk", "march"], 0),
        };
        self.gait.idle_spells = idle_spells;
        if idle_spells <= IDLE_SPELLS {
            self.log(names, before.setting, out);
        }
    }
}

impl World {
    /// What seats do by an event, where their agents stand when it is logged.
    pub fn actions(&self, event: &Event) -> Vec<Action> {
        let placed = |seat: Seat, member: u32, name, agent_of: Seat| {
            let (action, agent) =
                (Action::new(seat, name), self.squad(agent_of).nth(member as usize));
            agent.map_or(action, |agent| action.at(agent.at))
        };
        let own = |seat, name| vec![placed(seat, 0, name, seat)];
        match *event {
            Event::Beaten { seat, by } => {
                vec![placed(by, 0, "defeat", seat), placed(seat, 0, "fall", seat)]
            }
            Event::Found { seat, item: Item::Coin | Item::Treasure } => own(seat, "loot"),
            Event::Found { seat, .. } => own(seat, "pick_up"),
            Event::Drank { seat } => own(seat, "drink"),
            Event::Unlocked { seat, .. } => own(seat, "unlock"),
            Event::Discovered { seat, .. } => own(seat, "discover"),
            Event::Greeted { seat, waved, .. } => own(seat, if waved { "wave" } else { "chat" }),
            Event::Downed { seat, member, by } => {
                vec![placed(by, member, "eliminate", seat), placed(seat, member, "lose", seat)]
            }
            Event::Arrived { seat, member, .. } => vec![placed(seat, member, "arrive", seat)],
            _ => Vec::new(),
        }
    }
}
