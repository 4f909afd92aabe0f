//! What anyone who follows a match may know of its regions.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Area, RegionId, Seat};

/// One region, at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RegionInfo {
    /// A region that splits or merges gets a new one.
    pub id: RegionId,
    /// Where it is.
    pub area: Area,
    /// The entities in it that count.
    pub load: u32,
    /// The worker to which it is dealt, from 0.
    pub worker: u32,
    /// The node that it is leased to, if it does not tick on the match's host.
    pub node: Option<u64>,
    /// The volunteers who see into it.
    pub subscribers: u32,
    /// Those of them who have its updates by relay just now.
    pub relayed: u32,
    /// Who gets its updates from the server.
    pub super_node: Option<Seat>,
    /// Who is next in line.
    pub standby: Option<Seat>,
    /// Whom the super-node passes them to.
    pub cliques: Vec<Clique>,
}

/// Peers who see the same things.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Clique {
    /// Its sub-region super-node, who hears from the region's.
    pub head: Seat,
    /// The others, who hear from the head.
    pub members: Vec<Seat>,
}
