//! Public movement passed from peer to peer, in three levels after El Rhalibi and Merabti: from the
//! server to a region's *super-node*, from there to the *head* of each clique, and from there to its
//! members. `docs/regions.md` says what a peer can and cannot do.
//!
//! The server's side is part of a [`Stage`](super::Stage), and a peer's is a [`Relay`]. They talk in
//! *notes* (up) and *notices* (down), which are bytes to whoever carries them. Whatever a peer has not
//! said that it hears, the stage tells it directly, so every failure has the same remedy.

mod beacon;
mod bulletin;
mod chunk;
mod cliques;
mod marshal;
mod peer;
mod subscription;
mod wire;

pub use bulletin::{Aura, Bulletin};
pub use chunk::{Refusal, Vouched};
pub(super) use marshal::Marshal;
pub use marshal::{RelayCounts, Route, Terms};
pub use peer::{Relay, RelayStats};
pub use wire::{Line, Ticket};

/// The name by which a QUIC handshake asks for a link between peers.
pub const ALPN: &[u8] = b"bastide-peer/1";
/// The most peers that one may be asked to feed.
pub const MOST_FAN_OUT: u32 = 1024;
