//! The rules for citizens' moods, as a host writes them in TOML. The built-in file explains each key.
//! After El Rhalibi and Taleb-Bendiab's model of riots and protests.

#![allow(missing_docs, reason = "the fields are the keys of that file")]

mod rulebook;

use std::{collections::BTreeMap, sync::LazyLock};

pub(crate) use rulebook::{Mood, Rulebook, Sensed};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The rules by which citizens' moods change, and what each mood makes them do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Moods {
    pub patience_s: f32,
    pub nature: BTreeMap<Sense, [u8; 2]>,
    pub drift: BTreeMap<Sense, f32>,
    pub sets: BTreeMap<String, [f32; 4]>,
    pub rules: Vec<Rule>,
    pub behaviours: Vec<Conduct>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rule {
    pub salience: f32,
    pub when: BTreeMap<Sense, String>,
    pub then: BTreeMap<Sense, f32>,
}

/// When a citizen behaves in one way, and how it then moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Conduct {
    pub behaviour: Behaviour,
    pub when: BTreeMap<Sense, String>,
    pub zone: Zone,
    pub pace: f32,
    #[serde(default)]
    pub flock: f32,
    #[serde(default)]
    pub then: BTreeMap<Sense, f32>,
}

/// What a rule can ask about. The first four are the emotions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sense {
    Confidence,
    Suggestibility,
    Aggressiveness,
    Energy,
    Wary,
    Fleeing,
    Watching,
    Chanting,
    Rioting,
    Steward,
    Fight,
    Speech,
    Jam,
}

/// What a citizen is seen to do. Its first look is its number here, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Behaviour {
    #[default]
    Calm,
    Wary,
    Fleeing,
    Watching,
    Chanting,
    Rioting,
}

/// How risky a place is, from far from any trouble to the thick of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Zone {
    Blue,
    Green,
    Yellow,
    Red,
}

impl Moods {
    /// The file of the built-in ones, which are the default.
    pub const TEXT: &str = include_str!("../../scenarios/moods.toml");
}

impl Default for Moods {
    fn default() -> Self {
        #[derive(Deserialize)]
        struct File {
            moods: Moods,
        }
        static BUILT_IN: LazyLock<File> =
            LazyLock::new(|| toml::from_str(Moods::TEXT).expect("the built-in moods are tested"));
        BUILT_IN.moods.clone()
    }
}

impl Behaviour {
    /// That of a citizen with these looks.
    pub fn of(looks: [i8; 5]) -> Self {
        let stirred = [Self::Wary, Self::Fleeing, Self::Watching, Self::Chanting, Self::Rioting];
        stirred.into_iter().find(|&it| it as i8 == looks[0]).unwrap_or_default()
    }

    /// How its neighbours sense it.
    pub(crate) fn sense(self) -> Option<Sense> {
        match self {
            Self::Calm => None,
            Self::Wary => Some(Sense::Wary),
            Self::Fleeing => Some(Sense::Fleeing),
            Self::Watching => Some(Sense::Watching),
            Self::Chanting => Some(Sense::Chanting),
            Self::Rioting => Some(Sense::Rioting),
        }
    }
}
