//! What admins see of the service's nodes.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::MatchId;

/// One running server. `GET /api/nodes` gives these, the eldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NodeInfo {
    /// It gets a new one each time that it joins.
    pub id: u64,
    /// Where clients reach it, unless it runs for one command alone.
    pub address: Option<String>,
    /// Whether it is handing its matches and clients to the others.
    pub draining: bool,
    /// The time since it last renewed its lease.
    pub silence_ms: u32,
    /// What it said then.
    pub report: NodeReport,
}

/// How a node is doing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct NodeReport {
    /// Its release.
    pub version: String,
    /// Its clients.
    pub connections: u32,
    /// The matches that it hosts.
    pub matches: u32,
    /// The share of its cores that it expects to need.
    pub load: f32,
    /// Its real-time matches that take longest, up to 20.
    pub ticking: Vec<TickTimes>,
}

/// How long a match's beats took over the last second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TickTimes {
    /// The match.
    pub match_id: MatchId,
    /// Its game.
    pub game: String,
    /// Its players.
    pub seats: u32,
    /// The mean.
    pub mean_us: u32,
    /// The longest.
    pub worst_us: u32,
}
