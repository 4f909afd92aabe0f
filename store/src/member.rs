//! A node of the cluster, as its row in `nodes` describes it.

use std::time::Duration;

use bastide_protocol::{
    Player, PlayerId,
    api::{NodeInfo, NodeReport},
};
use serde::{Deserialize, Serialize};

/// One spell of a server's membership. An id is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u64);

/// What a node tells the others at each renewal.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// Its load.
    pub figures: NodeReport,
    /// Its bots that take challenges.
    pub offers: Vec<(Player, String)>,
    /// Its players who keep an overview, as a browser does, in order.
    pub online: Vec<PlayerId>,
}

/// A running server.
#[derive(Clone)]
pub struct Member {
    /// Its lease.
    pub id: NodeId,
    /// Where other nodes reach it.
    pub trunk: String,
    /// Where clients reach it, unless it takes none.
    pub address: Option<String>,
    /// Whether it is handing its work to the others.
    pub draining: bool,
    /// The time since it renewed its lease.
    pub silence: Duration,
    /// What it said then.
    pub report: Report,
}

impl Member {
    /// As the API shows it.
    pub fn info(&self) -> NodeInfo {
        NodeInfo {
            id: self.id.0,
            address: self.address.clone(),
            draining: self.draining,
            silence_ms: self.silence.as_millis().try_into().unwrap_or(u32::MAX),
            report: self.report.figures.clone(),
        }
    }

    /// Whether it takes clients.
    pub fn serves(&self) -> bool {
        self.address.is_some() && !self.draining
    }

    /// Whether it serves, and has been heard of just now.
    pub fn takes_work(&self) -> bool {
        self.serves() && self.silence < Duration::from_secs(1)
    }
}
