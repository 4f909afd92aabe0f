//! The addresses of the bots that play in tournaments. Their packets do not make the socket read in batches,
//! which would cost every other player up to 4 ms a move.

use std::{collections::HashSet, net::SocketAddr, sync::Arc};

use parking_lot::RwLock;

/// Beyond so many, the CPU that batches save counts for more.
const MOST: usize = 1000;

#[derive(Debug, Default)]
pub(crate) struct PatientPeers(RwLock<HashSet<SocketAddr>>);

/// Keeps a peer among them for as long as it lives.
pub(crate) struct PatientPeer(Arc<PatientPeers>, SocketAddr);

fn canonical(peer: SocketAddr) -> SocketAddr {
    SocketAddr::new(peer.ip().to_canonical(), peer.port())
}

impl PatientPeers {
    /// `None` if it is among them already, or if there are too many.
    pub fn add(self: &Arc<Self>, peer: SocketAddr) -> Option<PatientPeer> {
        let (mut peers, peer) = (self.0.write(), canonical(peer));
        (peers.len() < MOST && peers.insert(peer)).then(|| PatientPeer(self.clone(), peer))
    }

    pub fn has(&self, peer: SocketAddr) -> bool {
        self.0.read().contains(&canonical(peer))
    }
}

impl Drop for PatientPeer {
    fn drop(&mut self) {
        self.0.0.write().remove(&self.1);
    }
}
