//! The observation that a bot gets at each tick.

use bastide_netcode::{EntityId, Pose, reckoning::crowd::Scene};
use bastide_protocol::{Seat, Tick};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{
    FIRST_AGENT, FIRST_ITEM, Item, Layout, Map, Scenario, Sheet, View, ids, moods::Behaviour,
    scenario::Part,
};

/// Citizens further than this from every agent of the seat are left out, but in a protest.
const BYSTANDER_M: f32 = 12.0;

/// An agent's five looks: its health, these flags from the lowest bit up, and its latest strike.
pub(crate) struct Looks {
    pub health: u8,
    pub running: bool,
    pub winded: bool,
    pub waving: bool,
    pub shielded: bool,
    pub strike: [i8; 3],
}

impl From<Looks> for [i8; 5] {
    fn from(it: Looks) -> Self {
        let flags = [it.running, it.winded, it.waving, it.shielded];
        let flags = flags.into_iter().rfold(0, |bits, flag| bits << 1 | i8::from(flag));
        [it.health.cast_signed(), flags, it.strike[0], it.strike[1], it.strike[2]]
    }
}

impl From<[i8; 5]> for Looks {
    fn from([health, flags, strike @ ..]: [i8; 5]) -> Self {
        let [running, winded, waving, shielded] = [0, 1, 2, 3].map(|bit| flags >> bit & 1 == 1);
        Self { health: health.cast_unsigned(), running, winded, waving, shielded, strike }
    }
}

/// An agent that is on its feet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sighting {
    /// What an order calls it.
    pub id: u32,
    /// Whose it is.
    pub seat: Seat,
    /// Its place in that seat's squad, and so in an input's orders.
    pub member: u32,
    /// What it is there for.
    pub part: Part,
    /// Whether it is on another side.
    pub hostile: bool,
    /// Where it is, to half a metre.
    pub at: Vec2,
    /// Metres a second.
    pub velocity: Vec2,
    /// From 1 to 100.
    pub health: u8,
    /// Whether it has run out of stamina.
    pub winded: bool,
    /// Whether it waves.
    pub waving: bool,
    /// Whether it has just appeared, and cannot be hurt.
    pub shielded: bool,
}

/// An item that lies within view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Find {
    /// What it is.
    pub item: Item,
    /// Where.
    pub at: Vec2,
}

/// What a seat knows at one tick. Points are metres east and north of the map's south-west corner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Observation {
    /// The tick after which the input will apply.
    pub tick: Tick,
    /// The time since the start: negative in the countdown, and missing before that.
    pub time_s: Option<f32>,
    /// The seat's own agents.
    pub own: Vec<Sighting>,
    /// Allies, and the opponents that it knows of.
    pub others: Vec<Sighting>,
    /// The items that it knows of.
    pub items: Vec<Find>,
    /// The citizens within 12 m of its agents, or in a protest within the range of sight.
    pub citizens: Vec<Vec2>,
    /// What each of those does.
    pub moods: Vec<Behaviour>,
    /// In a mission, where that goes.
    pub layout: Option<Layout>,
    /// In an open city, what it has and has done.
    pub sheet: Option<Sheet>,
}

impl Observation {
    /// Takes out what fog hid from the seat, if this was made from a replay, which holds everything.
    pub fn apply_fog(&mut self, map: &Map, scenario: &Scenario) {
        if !scenario.has_fog() {
            return;
        }
        let allies = self.own.iter().chain(self.others.iter().filter(|it| !it.hostile));
        let eyes = Vec::from_iter(allies.map(|it| it.at));
        let is_seen = |at: Vec2| {
            eyes.iter().any(|&eye| eye.distance(at) <= scenario.sight_m && map.grid().sees(eye, at))
        };
        self.others.retain(|it| !it.hostile || is_seen(it.at));
        self.others.iter_mut().for_each(|it| it.winded &= !it.hostile);
        self.items.retain(|it| is_seen(it.at));
    }
}

/// What a client keeps in order to make observations. Nothing is predicted.
pub struct Senses {
    seat: Seat,
    pub(crate) tick: Tick,
    bystander_m: f32,
}

impl Senses {
    pub(crate) fn new(seat: Seat, scenario: &Scenario) -> Self {
        let bystander_m = scenario.protest().map_or(BYSTANDER_M, |_| scenario.sight_m);
        Self { seat, tick: Tick(0), bystander_m }
    }

    /// All that an observation may hold, and few of the citizens that it does not.
    pub(crate) fn noticed(&self, scene: &Scene, tick: Tick) -> Vec<(EntityId, Pose)> {
        let among = |first, last, near| {
            scene.reckoned_among(EntityId(first)..=EntityId(last), near, tick.0 as f64)
        };
        let rest = among(FIRST_ITEM, u32::MAX, None);
        let own =
            rest.iter().filter(|(id, _)| id.0 >= FIRST_AGENT && ids::member(id.0).0 == self.seat);
        let eyes: Vec<_> = own.map(|(_, pose)| [pose.position[0], pose.position[1]]).collect();
        [among(0, FIRST_ITEM - 1, Some((&eyes, self.bystander_m))), rest].concat()
    }

    pub(crate) fn observe(&self, view: &View, poses: &[(EntityId, Pose)]) -> Observation {
        let (tick, layout, sheet) = (self.tick, view.progress.layout.clone(), view.sheet.clone());
        let time_s = view.progress.time_s(tick);
        let mut seen = Observation { tick, time_s, layout, sheet, ..Observation::default() };
        let flat = |[x, y, _]: [f32; 3]| Vec2::new(x, y);
        // Agents have the highest ids, and citizens are sifted by them.
        for &(EntityId(id), ref pose) in poses.iter().rev() {
            let at = flat(pose.position);
            if id >= FIRST_AGENT {
                let Looks { health, winded, waving, shielded, .. } = pose.looks.into();
                let ((seat, member), velocity) = (ids::member(id), flat(pose.velocity));
                let part = view.scenario.role(seat).part;
                let hostile = !view.scenario.are_allies(seat, self.seat);
                let it = Sighting {
                    id,
                    seat,
                    member,
                    part,
                    hostile,
                    at,
                    velocity,
                    health,
                    winded,
                    waving,
                    shielded,
                };
                let list = if seat == self.seat { &mut seen.own } else { &mut seen.others };
                list.extend((health > 0).then_some(it));
            } else if id >= FIRST_ITEM {
                let item = Item::ALL.into_iter().find(|&item| item as i8 == pose.looks[0]);
                seen.items.extend(item.map(|item| Find { item, at }));
            } else if seen.own.iter().any(|own| own.at.distance(at) <= self.bystander_m) {
                seen.citizens.push(at);
                seen.moods.push(Behaviour::of(pose.looks));
            }
        }
        // Updates that come by relay hold whole regions, and a bot should play alike either way.
        if view.scenario.open().is_some() {
            let in_view =
                |at: Vec2| seen.own.iter().any(|it| it.at.distance(at) <= view.scenario.view_m);
            seen.others.retain(|other| in_view(other.at));
            seen.items.retain(|find| in_view(find.at));
        }
        seen.own.reverse();
        seen.others.reverse();
        seen
    }
}
