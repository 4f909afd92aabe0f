//! Counts citizens by behaviour, to score a protest.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::moods::Behaviour;

/// How many citizens are stirred, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is a behaviour")]
pub struct Headcount {
    pub watching: u32,
    pub chanting: u32,
    pub rioting: u32,
    pub fleeing: u32,
}

impl Headcount {
    /// Counts a crowd.
    pub fn of(crowd: impl IntoIterator<Item = Behaviour>) -> Self {
        let mut count = Self::default();
        for behaviour in crowd {
            count.watching += u32::from(behaviour == Behaviour::Watching);
            count.chanting += u32::from(behaviour == Behaviour::Chanting);
            count.rioting += u32::from(behaviour == Behaviour::Rioting);
            count.fleeing += u32::from(behaviour == Behaviour::Fleeing);
        }
        count
    }
}
