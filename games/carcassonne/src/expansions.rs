//! The expansions that a match can be played with. The rules of each are in the module of its name.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use ts_rs::TS;

/// One expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Expansion {
    /// The River.
    River,
    /// Inns & Cathedrals.
    Inns,
    /// Traders & Builders.
    Traders,
    /// The Abbot.
    Abbot,
}

impl Expansion {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::River, Self::Inns, Self::Traders, Self::Abbot];

    /// Its name in options and records.
    pub const fn name(self) -> &'static str {
        ["river", "inns", "traders", "abbot"][self as usize]
    }
}

/// Any combination of expansions. It is written as a list of their names, and is also read from one text
/// with commas, in which `all` and `none` may stand too.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Expansions(u8);

impl Expansions {
    /// All of them together.
    pub const ALL: Self = Self((1 << Expansion::ALL.len()) - 1);

    /// Every combination, from none to all.
    pub fn combinations() -> impl Iterator<Item = Self> {
        (0..=Self::ALL.0).map(Self)
    }

    /// Whether `set` is among them.
    #[inline]
    pub const fn has(self, set: Expansion) -> bool {
        self.0 >> set as u8 & 1 == 1
    }

    /// Whether what comes with `set`, or with the base game if that is `None`, is in play.
    #[inline]
    pub fn brings(self, set: Option<Expansion>) -> bool {
        set.is_none_or(|set| self.has(set))
    }

    /// Whether this is the base game.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.0 == 0
    }

    /// Each of them.
    pub fn iter(self) -> impl Iterator<Item = Expansion> {
        Expansion::ALL.into_iter().filter(move |&set| self.has(set))
    }
}

impl FromIterator<Expansion> for Expansions {
    fn from_iter<I: IntoIterator<Item = Expansion>>(sets: I) -> Self {
        Self(sets.into_iter().fold(0, |all, set| all | 1 << set as u8))
    }
}

impl fmt::Debug for Expansions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// A name that no expansion has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no expansion {0:?}; there are river, inns, traders and abbot")]
pub struct UnknownExpansion(String);

impl FromStr for Expansions {
    type Err = UnknownExpansion;

    fn from_str(names: &str) -> Result<Self, UnknownExpansion> {
        names.split([',', ' ']).try_fold(Self(0), |known, name| {
            let name = name.to_ascii_lowercase();
            match Expansion::ALL.into_iter().find(|set| set.name() == name) {
                Some(set) => Ok(known.iter().chain([set]).collect()),
                None if name == "all" => Ok(Self::ALL),
                None if name == "none" || name.is_empty() => Ok(known),
                None => Err(UnknownExpansion(name.chars().take(40).collect())),
            }
        })
    }
}

impl Serialize for Expansions {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Expansions {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(
            untagged,
            expecting = "`expansions` must be names such as river,inns,traders,abbot"
        )]
        enum Names {
            Text(String),
            List(Vec<String>),
        }
        let names = match Names::deserialize(from)? {
            Names::Text(text) => text,
            Names::List(list) => list.join(","),
        };
        names.parse().map_err(de::Error::custom)
    }
}
