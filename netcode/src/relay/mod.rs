//! Public movement passed from peer to peer, in three levels after El Rhalibi and Merabti: from the
//! server to a region's *super-node*, from there to the *head* of each clique, and from there to its
//! members. `docs/regions.md` says what a peer can and cannot do.
//!
//! The server's side is part of a [`TickServer`](crate::TickServer), and a peer's is a [`Relay`]. They talk in
//! *notes* (up) and *notices* (down), which are bytes to whoever carries them. Whatever a peer has not
//! said that it hears, the tick server tells it directly, so every failure has the same remedy.

mod chunk;
mod cliques;
mod coordinator;
mod peer;
mod relay_region;
mod subscription;
mod wire;

pub use chunk::{Refusal, VerifiedChunks};
pub(crate) use coordinator::RelayCoordinator;
pub use coordinator::{RelayCounts, RelaySettings, Route};
pub use peer::{Relay, RelayStats};
pub use wire::{PeerLink, Ticket};

/// The name by which a QUIC handshake asks for a link between peers.
pub const ALPN: &[u8] = b"bastide-peer/1";
/// The most peers that one may be asked to feed.
pub const MOST_FAN_OUT: u32 = 1024;
