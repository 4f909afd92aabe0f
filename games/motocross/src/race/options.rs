//! The options of a race.

use bastide_protocol::{RuleError, limits};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Track;

const MAX_LAPS: u32 = 50;
const MAX_TIME_LIMIT_S: u32 = 7200;

/// The options of a race. Any that are left out take their defaults.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The name of a built-in track, a whole number to make one from, or the label of an uploaded
    /// one. A number may be given with or without quotes.
    #[serde(deserialize_with = "bastide_protocol::name_or_number")]
    #[ts(type = "string")]
    pub track: String,
    /// The laps to ride: 1 to 50, and 3 by default.
    pub laps: u32,
    /// The seconds from the gate's drop to the end of the race at the latest: 1 to 7,200. By
    /// default a minute more than the laps take at 5 m/s.
    pub time_limit_s: Option<u32>,
    #[serde(skip)]
    #[ts(skip)]
    furnished: Option<Track>,
}

impl Options {
    /// The default options, already furnished with `track`.
    pub fn on(track: Track) -> Self {
        Self { track: track.details().name.clone(), furnished: Some(track), ..Self::default() }
    }

    /// The same options with another number of laps.
    pub fn with_laps(self, laps: u32) -> Self {
        Self { laps, ..self }
    }

    /// The same options with a time limit.
    pub fn with_time_limit_s(self, time_limit_s: u32) -> Self {
        Self { time_limit_s: Some(time_limit_s), ..self }
    }

    /// The track itself, once the options have been furnished with the match's scenery.
    pub fn furnished(&self) -> Result<&Track, RuleError> {
        self.furnished.as_ref().ok_or_else(|| RuleError::new("the race's track is not loaded"))
    }

    pub(super) fn furnish(&mut self, track: Track) {
        self.furnished = Some(track);
    }

    pub(super) fn check(&self) -> Result<(), RuleError> {
        let broken = if !(1..=limits::NAME_CHARS).contains(&self.track.chars().count()) {
            format!("track is 1 to {} characters", limits::NAME_CHARS)
        } else if !(1..=MAX_LAPS).contains(&self.laps) {
            format!("laps is 1 to {MAX_LAPS}")
        } else if self.time_limit_s.is_some_and(|it| !(1..=MAX_TIME_LIMIT_S).contains(&it)) {
            format!("time_limit_s is 1 to {MAX_TIME_LIMIT_S}")
        } else {
            return Ok(());
        };
        Err(RuleError::new(broken))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { track: Track::NAMES[0].into(), laps: 3, time_limit_s: None, furnished: None }
    }
}
