//! The rules of a match, as a host writes them in TOML. The built-in files explain each key.

#![allow(missing_docs, reason = "the fields are the keys of those files")]

mod check;

use std::sync::LazyLock;

use bastide_protocol::{RuleError, Seat, Seating};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::moods::Moods;

const ROLES: usize = 6;

/// Why there is no scenario.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ScenarioError {
    /// No built-in scenario has this name.
    #[error("there is no scenario {0:.48?}; there are escort, roam and protest")]
    Unknown(String),
    /// The text is not TOML, or a key is missing, unknown or of the wrong type.
    #[error("{0}")]
    Malformed(String),
    /// It has this version, which this release cannot read.
    #[error("the scenario's version must be 1")]
    Version(u32),
    /// A value is beyond its limit, or does not go with the others.
    #[error(transparent)]
    Invalid(#[from] RuleError),
}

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
    #[serde(default)]
    pub services: Services,
    /// In place of the built-in ones.
    pub moods: Option<Moods>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mode {
    /// Two sides with fixed seats: travellers and their guards, against interceptors.
    Mission(Mission),
    /// Everyone for themselves, coming and going.
    Open(Open),
    /// Two sides with fixed seats, who vie for the crowd: leaders against stewards.
    Protest(Protest),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Protest {
    pub count_s: f32,
    pub points: ProtestPoints,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ProtestPoints {
    pub watching: i32,
    pub chanting: i32,
    pub peace: i32,
    pub unrest: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mission {
    pub fog: bool,
    #[serde(default)]
    #[ts(skip)]
    spectator_delay_s: IgnoredDelay,
    pub distance_m: f32,
    pub havens: u32,
    pub haven_m: f32,
    pub points: MissionPoints,
}

/// A key that has no effect. Files and stored options may have it, so any number is read. Released
/// clients refuse a mission that lacks it, or has it outside 5 to 300, so 30 is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "f32", into = "f32")]
struct IgnoredDelay;

impl From<f32> for IgnoredDelay {
    fn from(_: f32) -> Self {
        Self
    }
}

impl From<IgnoredDelay> for f32 {
    fn from(_: IgnoredDelay) -> Self {
        30.0
    }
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
    /// To hold the crowd's attention, in a protest.
    Leader,
    /// To keep the peace there.
    Steward,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Services {
    pub room: [u16; 2],
    pub boosts: Vec<Boost>,
}

impl Default for Services {
    fn default() -> Self {
        Self { room: [8, 32], boosts: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Boost {
    /// Its place among the map's services, from 0.
    pub service: u32,
    pub strength: f32,
}

impl Scenario {
    /// The built-in scenarios: their names, and their files.
    pub const BUILT_IN: &[(&str, &str)] = &[
        ("escort", include_str!("../../scenarios/escort.toml")),
        ("roam", include_str!("../../scenarios/roam.toml")),
        ("protest", include_str!("../../scenarios/protest.toml")),
    ];

    /// The file of a built-in scenario.
    pub fn text(name: &str) -> Result<&'static str, ScenarioError> {
        Self::index(name).map(|index| Self::BUILT_IN[index].1)
    }

    /// A built-in scenario.
    pub fn named(name: &str) -> Result<Self, ScenarioError> {
        // Each look at a match's options asks for it.
        static PARSED: LazyLock<Vec<Scenario>> = LazyLock::new(|| {
            let parse = |(_, text): &(_, &str)| Scenario::from_toml(text).expect("they are tested");
            Scenario::BUILT_IN.iter().map(parse).collect()
        });
        Self::index(name).map(|index| PARSED[index].clone())
    }

    fn index(name: &str) -> Result<usize, ScenarioError> {
        let found = Self::BUILT_IN.iter().position(|(own, _)| own.eq_ignore_ascii_case(name));
        found.ok_or_else(|| ScenarioError::Unknown(name.into()))
    }

    /// The scenario in a file, checked.
    pub fn from_toml(text: &str) -> Result<Self, ScenarioError> {
        let scenario: Self =
            toml::from_str(text).map_err(|error| ScenarioError::Malformed(error.to_string()))?;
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

    /// Its protest, if it is one.
    pub fn protest(&self) -> Option<&Protest> {
        if let Mode::Protest(protest) = &self.mode { Some(protest) } else { None }
    }

    /// Whether a seat is told only of the opponents that its side sees.
    pub(crate) fn has_fog(&self) -> bool {
        self.mission().is_some_and(|mission| mission.fog)
    }

    /// The role that a seat plays.
    pub fn role(&self, seat: Seat) -> &Role {
        &self.roles[seat.index() % self.roles.len()]
    }

    /// Whether two seats are on one side.
    pub fn are_allies(&self, a: Seat, b: Seat) -> bool {
        a == b || (self.open().is_none() && self.opposes(a) == self.opposes(b))
    }

    /// Whether a seat is on the second side.
    pub(crate) fn opposes(&self, seat: Seat) -> bool {
        matches!(self.role(seat).part, Part::Interceptor | Part::Steward)
    }

    pub(crate) fn seating(&self) -> Seating {
        let first = |part| self.roles.iter().position(|role| role.part == part).unwrap_or(0) as u32;
        let fixed = |a, b| Seating::fixed(first(a).max(first(b)) + 1, ROLES as u32);
        match &self.mode {
            Mode::Open(open) => Seating::open(1, open.seats),
            Mode::Mission(_) => fixed(Part::Traveller, Part::Interceptor),
            Mode::Protest(_) => fixed(Part::Leader, Part::Steward),
        }
    }
}
