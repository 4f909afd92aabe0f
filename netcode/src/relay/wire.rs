//! Notes and notices, in the binary encoding. As on the clients' wire, a released variant keeps its
//! place and its fields.

use std::net::SocketAddr;

use bastide_protocol::{Clique, Digest, Encoding, RegionId, Seat};
use serde::{Deserialize, Serialize};

use super::chunk::SigningContext;

pub(super) const VERSION: u32 = 1;

/// The secret that the server gives to both ends of one link.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Ticket(pub [u8; 16]);

/// A link that the server has ordered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PeerLink {
    /// What opens it.
    pub ticket: Ticket,
    /// Whose chunks it carries.
    pub region: RegionId,
    /// Whether this end sends them.
    pub feeds: bool,
    /// Where the server has seen the other end.
    pub address: SocketAddr,
    /// The SHA-256 of the other end's key.
    pub fingerprint: Digest,
}

/// From a peer.
#[derive(Serialize, Deserialize)]
pub(super) enum Note {
    /// It speaks the versions up to this one.
    Volunteer { version: u32, fingerprint: Digest },
    /// Whether it has all of a region, and fresh.
    Hears(RegionId, bool),
    /// A new super-node wants its chunks from this issue on.
    Wants(RegionId, u64),
    /// A super-node's plan.
    Cliques(RegionId, Vec<Clique>),
}

/// A subscriber, as its super-node knows it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub at_m: [i32; 2],
    pub range_m: u32,
    /// Whether it may be a head in this region.
    pub may_lead: bool,
}

/// From the server, several at once.
#[derive(Serialize, Deserialize)]
pub(super) enum Notice {
    Welcome(SigningContext),
    /// It is a region's super-node, and takes over these cliques.
    Appointed {
        region: RegionId,
        fan_out: u32,
        cliques: Vec<Clique>,
    },
    /// Changes to its subscription list.
    KnownEntities(Vec<(Seat, Option<Entry>)>),
    Chunk(Vec<u8>),
    /// It is no longer a super-node.
    Relieved,
    Link(PeerLink),
    Unlink(Ticket),
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    Encoding::Binary.encode(value).expect("plain data is encoded")
}
