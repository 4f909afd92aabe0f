//! Takes connections in. QUIC, WebTransport and WebSocket all end in a [`session`], which says where
//! each request is handled.

mod notice;
pub(crate) mod origin;
pub(crate) mod quic;
pub(crate) mod session;
pub mod sockets;
mod udp;

use std::{
    net::IpAddr,
    sync::{Arc, atomic::AtomicU32},
};

use bastide_protocol::{Rejection, api::Announcement};
use bastide_store::Store;
use parking_lot::Mutex;
use tokio_util::task::TaskTracker;

use crate::{
    accounts::Accounts,
    analytics::Analytics,
    cluster::Cluster,
    console::Console,
    lobby::{Lobby, invitations::Invitations, matchmaker::Matchmaker},
    matches::Matches,
    ops::{Ops, STOPPING, shares::pool::Claim, unavailable},
    tournaments::Tournaments,
};

pub(crate) struct Net {
    ops: Arc<Ops>,
    store: Store,
    cluster: Arc<Cluster>,
    matches: Arc<Matches>,
    accounts: Arc<Accounts>,
    lobby: Arc<Lobby>,
    matchmaker: Arc<Matchmaker>,
    invitations: Invitations,
    console: Arc<Console>,
    analytics: Arc<Analytics>,
    pub tournaments: Arc<Tournaments>,
    notice: Mutex<Option<Announcement>>,
    /// The QUIC handshakes that are under way.
    handshakes: AtomicU32,
    pub sessions: TaskTracker,
}

impl Net {
    pub fn new(
        (ops, store, cluster): (Arc<Ops>, Store, Arc<Cluster>),
        (matches, accounts): (Arc<Matches>, Arc<Accounts>),
        (lobby, matchmaker, console): (Arc<Lobby>, Arc<Matchmaker>, Arc<Console>),
        (analytics, tournaments): (Arc<Analytics>, Arc<Tournaments>),
    ) -> Arc<Self> {
        let (handshakes, sessions, notice) = Default::default();
        Arc::new(Self {
            ops,
            store,
            cluster,
            matches,
            accounts,
            invitations: Invitations::new(lobby.clone()),
            lobby,
            matchmaker,
            console,
            analytics,
            tournaments,
            notice,
            handshakes,
            sessions,
        })
    }

    /// Counts a connection against the limits for as long as the claim lives.
    pub fn admit(&self, address: IpAddr) -> Result<Claim, Rejection> {
        let Ops { shares, stop, metrics, .. } = &*self.ops;
        let claim = match () {
            () if stop.is_cancelled() => Err(unavailable(STOPPING)),
            () if shares.connections.is_full() => Err(unavailable("the server is full")),
            () => shares.connections.claim(shares.payer(address, None), 1),
        };
        claim.inspect_err(|_| metrics.refused_connections.inc())
    }
}
