//! The settings under `[ladder]`.

use std::collections::BTreeMap;

use bastide_protocol::Options;
use serde::Deserialize;

/// The share of the server that the bots' ladders get, and the rules of their matches.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Ladder {
    /// The most matches at once on each game's ladder. With 0 there are no ladders.
    pub matches: u32,
    /// No bots are paired while the server needs more than this share of its cores.
    pub cpu_percent: u32,
    /// The seconds that a bot has between matches.
    pub rest_s: u32,
    /// The time for each turn.
    pub turn_ms: u32,
    /// The options of each game's matches, where they are not the defaults.
    pub options: BTreeMap<String, Options>,
}

impl Default for Ladder {
    fn default() -> Self {
        Self { matches: 4, cpu_percent: 50, rest_s: 5, turn_ms: 10_000, options: BTreeMap::new() }
    }
}
