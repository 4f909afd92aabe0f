//! Counts citizens by behaviour, to score a protest.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{moods::Behaviour, scenario::ProtestPoints};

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

    /// What it earns the leaders, and the stewards.
    pub(crate) fn points(self, points: &ProtestPoints) -> [i64; 2] {
        let worth = |count: u32, each: i32| i64::from(count) * i64::from(each);
        let unrest = worth(self.rioting, points.unrest) + worth(self.fleeing, points.unrest);
        let attention =
            worth(self.watching, points.watching) + worth(self.chanting, points.chanting);
        [attention, (i64::from(points.peace) - unrest).max(0)]
    }
}
