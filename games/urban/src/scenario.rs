//! The rules of a match, as a host writes them in TOML. The built-in files explain each key.

#![allow(missing_docs, reason = "the fields are the keys of those files")]

use std::ops::RangeInclusive;

use bastide_protocol::{RuleError, Seat, Seating, limits};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{FIRST_ITEM, SQUAD, world::REACH_M};

const VERSION: u32 = 1;
const ROLES: usize = 6;
const DAY_S: f32 = 86_400.0;

/// What a match is about, and all its tuning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Scenario {
    pub version: u32,
    pub citizens: u32,
    pub time_limit_s: u32,
    pub sight_m: f32,
    pub view_m: f32,
    pub mode: Mode,
    pub roles: Vec<Role>,
    #[serde(default)]
    pub items: Items,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mode {
    /// Two sides with fixed seats: travellers and their guards, against interceptors.
    Mission(Mission),
    /// Everyone for themselves, coming and going.
    Open(Open),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mission {
    pub fog: bool,
    pub spectator_delay_s: f32,
    pub distance_m: f32,
    pub havens: u32,
    pub haven_m: f32,
    pub points: MissionPoints,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MissionPoints {
    pub arrival: i32,
    pub haste: i32,
    pub interception: i32,
    pub survivor: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Open {
    pub seats: u32,
    pub chat_m: f32,
    pub discovery_m: f32,
    pub respawn_s: f32,
    pub absent_s: f32,
    pub empty_s: f32,
    pub points: OpenPoints,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct OpenPoints {
    pub coin: i32,
    pub treasure: i32,
    pub district: i32,
    pub down: i32,
    pub greeting: i32,
}

/// What a seat's agents are like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Role {
    pub name: String,
    pub part: Part,
    pub squad: u32,
    pub walk_mps: f32,
    pub run_mps: f32,
    pub stamina_s: f32,
    pub weapon: Weapon,
}

/// What a role is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Part {
    /// To reach a haven.
    Traveller,
    /// To get the travellers there.
    Guard,
    /// To stop them.
    Interceptor,
    /// Whatever it likes, in an open city.
    Wanderer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Weapon {
    pub reach_m: f32,
    /// Of the 100 that an agent has.
    pub damage: u8,
    pub every_s: f32,
    /// The odds of a hit at no distance. They halve towards the end of its reach.
    pub accuracy: f32,
    /// Whether an agent that is not running strikes the nearest opponent unbidden.
    pub at_will: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Items {
    pub food: u32,
    pub potions: u32,
    pub keys: u32,
    pub coins: u32,
    pub food_health: u8,
    pub potion_health: u8,
    pub return_s: f32,
}

fn within(key: &str, value: impl Into<f64>, range: RangeInclusive<f32>) -> Result<(), RuleError> {
    let (value, (low, high)) = (value.into() as f32, (*range.start(), *range.end()));
    let broken = || RuleError::new(format_args!("{key} is {value}, and must be {low} to {high}"));
    range.contains(&value).then_some(()).ok_or_else(broken)
}

fn require(holds: bool, rule: &str) -> Result<(), RuleError> {
    holds.then_some(()).ok_or_else(|| RuleError::new(rule))
}

impl Scenario {
    /// The built-in scenarios: their names, and their files.
    pub const BUILT_IN: [(&str, &str); 2] = [
        ("escort", include_str!("../scenarios/escort.toml")),
        ("roam", include_str!("../scenarios/roam.toml")),
    ];

    /// The file of a built-in scenario.
    pub fn text(name: &str) -> Result<&'static str, RuleError> {
        let found = Self::BUILT_IN.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        let unknown = format_args!("there is no scenario {name:.48?}; there are escort and roam");
        found.map(|(_, text)| *text).ok_or_else(|| RuleError::new(unknown))
    }

    /// A built-in scenario.
    pub fn named(name: &str) -> Result<Self, RuleError> {
        Self::from_toml(Self::text(name)?)
    }

    /// The scenario in a file, checked.
    pub fn from_toml(text: &str) -> Result<Self, RuleError> {
        let scenario: Self = toml::from_str(text).map_err(RuleError::new)?;
        scenario.check().map(|()| scenario)
    }

    /// Its mission, if it is one.
    pub fn mission(&self) -> Option<&Mission> {
        if let Mode::Mission(mission) = &self.mode { Some(mission) } else { None }
    }

    /// Its open city, if it is one.
    pub fn open(&self) -> Option<&Open> {
        if let Mode::Open(open) = &self.mode { Some(open) } else { None }
    }

    /// Whether a seat is told only of the opponents that its side sees.
    pub fn has_fog(&self) -> bool {
        self.mission().is_some_and(|mission| mission.fog)
    }

    /// The role that a seat plays.
    pub fn role(&self, seat: Seat) -> &Role {
        &self.roles[seat.index() % self.roles.len()]
    }

    /// Whether two seats are on one side.
    pub fn are_allies(&self, a: Seat, b: Seat) -> bool {
        a == b || (self.mission().is_some() && self.intercepts(a) == self.intercepts(b))
    }

    pub(crate) fn intercepts(&self, seat: Seat) -> bool {
        self.role(seat).part == Part::Interceptor
    }

    pub(crate) fn seating(&self) -> Seating {
        let first = |part| self.roles.iter().position(|role| role.part == part).unwrap_or(0) as u32;
        match &self.mode {
            Mode::Open(open) => Seating::open(1, open.seats),
            Mode::Mission(_) => Seating::fixed(
                first(Part::Traveller).max(first(Part::Interceptor)) + 1,
                ROLES as u32,
            ),
        }
    }

    pub(crate) fn check(&self) -> Result<(), RuleError> {
        require(self.version == VERSION, "the scenario's version must be 1")?;
        within("citizens", self.citizens, 0.0..=FIRST_ITEM as f32)?;
        within("time_limit_s", self.time_limit_s, 0.0..=366.0 * DAY_S)?;
        within("sight_m", self.sight_m, 5.0..=REACH_M)?;
        within("view_m", self.view_m, self.sight_m..=400.0)?;
        require((1..=ROLES).contains(&self.roles.len()), "there must be 1 to 6 roles")?;
        self.roles.iter().try_for_each(|role| role.check(self.sight_m))?;
        let &Items { food, potions, keys, coins, return_s, .. } = &self.items;
        for (key, count) in [("food", food), ("potions", potions), ("keys", keys), ("coins", coins)]
        {
            within(key, count, 0.0..=2000.0)?;
        }
        within("return_s", return_s, 0.0..=DAY_S)?;
        let has = |part| self.roles.iter().any(|role| role.part == part);
        match &self.mode {
            Mode::Mission(mission) => {
                let has_sides =
                    has(Part::Traveller) && has(Part::Interceptor) && !has(Part::Wanderer);
                require(
                    has_sides,
                    "a mission has a traveller and an interceptor, and no wanderer",
                )?;
                require(potions + keys + coins == 0, "a mission has no items but food")?;
                within("a mission's time_limit_s", self.time_limit_s, 1.0..=7200.0)?;
                within("spectator_delay_s", mission.spectator_delay_s, 5.0..=300.0)?;
                within("distance_m", mission.distance_m, 20.0..=5000.0)?;
                within("havens", mission.havens, 1.0..=4.0)?;
                within("haven_m", mission.haven_m, 3.0..=100.0)
            }
            Mode::Open(open) => {
                let wanders = |role: &Role| role.part == Part::Wanderer && role.squad == 1;
                require(
                    self.roles.iter().all(wanders),
                    "in an open city each role is one wanderer",
                )?;
                within("seats", open.seats, 1.0..=2000.0)?;
                within("chat_m", open.chat_m, 1.0..=REACH_M)?;
                within("discovery_m", open.discovery_m, 3.0..=REACH_M)?;
                within("respawn_s", open.respawn_s, 1.0..=600.0)?;
                within("absent_s", open.absent_s, 1.0..=DAY_S)?;
                within("empty_s", open.empty_s, 1.0..=366.0 * DAY_S)
            }
        }
    }
}

impl Role {
    fn check(&self, sight_m: f32) -> Result<(), RuleError> {
        within(
            "the length of a role's name",
            self.name.chars().count() as u32,
            1.0..=limits::NAME_CHARS as f32,
        )?;
        within("squad", self.squad, 1.0..=SQUAD as f32)?;
        within("walk_mps", self.walk_mps, 0.5..=10.0)?;
        within("run_mps", self.run_mps, self.walk_mps..=10.0)?;
        within("stamina_s", self.stamina_s, 1.0..=3600.0)?;
        within("reach_m", self.weapon.reach_m, 1.0..=sight_m)?;
        within("every_s", self.weapon.every_s, 0.2..=60.0)?;
        within("accuracy", self.weapon.accuracy, 0.0..=1.0)
    }
}
