//! The course of a fight that the server has settled ahead of time, for screens to play out.

use bastide_protocol::Tick;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A settled fight between two agents. It says who strikes when, and never where anyone is or goes.
/// It replaces any earlier script of theirs, so one without blows calls that off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Script {
    /// The ids of the two.
    pub agents: [u32; 2],
    /// In the order of their ticks.
    pub blows: Vec<Blow>,
    /// Its last tick. Until then the two keep the orders that they have.
    pub ends: Tick,
}

/// One strike of a [`Script`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Blow {
    /// When it lands.
    pub tick: Tick,
    /// The id of the agent that strikes.
    pub by: u32,
    /// The health that it leaves the other, unless it misses.
    pub leaves: Option<u8>,
}

impl Script {
    /// The one of its agents that is not `id`.
    pub(crate) fn opponent(&self, id: u32) -> u32 {
        self.agents[usize::from(self.agents[0] == id)]
    }

    /// Whether it has the agent `id` downed.
    pub fn downs(&self, id: u32) -> bool {
        self.blows.iter().any(|it| self.opponent(it.by) == id && it.leaves == Some(0))
    }
}
