//! Several servers on one Postgres, as one service. `docs/cluster.md` has the whole picture. On
//! SQLite the cluster is this node alone, and its lease never ends.

mod envoy;
pub(crate) mod lease;
mod lessor;
mod mail;
mod membership;
mod roll;
mod tenancy;
pub(crate) mod trunk;
pub(crate) mod wire;

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst},
    time::Duration,
};

use bastide_protocol::MatchId;
pub(crate) use envoy::Shadow;
pub(crate) use lease::NodeId;
pub(crate) use lessor::Lessor;
pub(crate) use mail::{Mail, Outbox};
pub(crate) use membership::Membership;
use parking_lot::Mutex;
pub(crate) use roll::{Member, Report, Roll};
use tokio::{sync::watch, time::Instant};
pub(crate) use trunk::{TRUNK_ALPN, Trunks};

pub(crate) struct Cluster {
    pub started: Instant,
    /// Whether there can be other nodes.
    pub is_shared: bool,
    /// It tells its receivers of new roles and of changes to the lease, but not of new figures.
    pub roll: watch::Sender<Roll>,
    /// Copies of what every host looks at all the time.
    own: AtomicU64,
    is_draining: AtomicBool,
    /// The lease's end, in milliseconds since the start.
    until_ms: AtomicU64,
    /// Whether the process is about to stop.
    is_leaving: AtomicBool,
    /// Whether the others go on without this node, which cannot reach the store.
    is_exiled: AtomicBool,
    has_had_company: AtomicBool,
    /// Every address that a node has had, since a page outlives the node that served it.
    addresses: Mutex<BTreeSet<String>>,
    tenancies: tenancy::Tenancies,
}

impl Cluster {
    /// Of this node alone, until its [`Membership`] says otherwise.
    pub fn new(is_shared: bool, address: Option<String>) -> Self {
        let (own, trunk, silence, report) =
            (NodeId(0), String::new(), Duration::ZERO, Report::default());
        let members = vec![Member { id: own, trunk, address, draining: false, silence, report }];
        Self {
            started: Instant::now(),
            is_shared,
            roll: watch::Sender::new(Roll { own, members }),
            own: own.0.into(),
            is_draining: false.into(),
            until_ms: if is_shared { 0 } else { u64::MAX }.into(),
            is_leaving: false.into(),
            is_exiled: false.into(),
            has_had_company: false.into(),
            addresses: Mutex::default(),
            tenancies: Default::default(),
        }
    }

    pub fn own(&self) -> NodeId {
        NodeId(self.own.load(SeqCst))
    }

    /// It asks the clock, for the process may have been frozen since anything else looked.
    pub fn is_leased(&self) -> bool {
        self.started.elapsed() < Duration::from_millis(self.until_ms.load(SeqCst))
    }

    pub fn is_draining(&self) -> bool {
        self.is_draining.load(SeqCst)
    }

    pub fn leads(&self) -> bool {
        self.roll.borrow().leader() == self.own()
    }

    /// The node to hand a match to, while this one drains.
    pub fn successor(&self, match_id: MatchId) -> Option<NodeId> {
        self.is_draining().then(|| self.roll.borrow().heir(match_id)).flatten()
    }

    /// Where to send a client, if it is not to stay. Each `draw` may give another address.
    pub fn elsewhere(&self, draw: u64) -> Option<String> {
        if !self.is_draining() && !self.is_exiled.load(SeqCst) {
            return None;
        }
        let roll = self.roll.borrow();
        let others: Vec<_> = roll.serving().filter(|member| member.id != roll.own).collect();
        others.get(draw as usize % others.len().max(1))?.address.clone()
    }

    /// Starts to drain for good.
    pub fn leave(&self) {
        self.is_leaving.store(true, SeqCst);
    }

    pub fn known_addresses(&self) -> Vec<String> {
        self.addresses.lock().iter().cloned().collect()
    }

    /// Whether another node has been alive beside this one.
    pub fn has_had_company(&self) -> bool {
        self.has_had_company.load(SeqCst)
    }

    /// Has every host look at its standing again.
    pub fn stir(&self) {
        self.roll.send_modify(|_| {});
    }

    /// Ends when that node is no longer on the roll.
    pub async fn gone(&self, node: NodeId) {
        let _ = self.roll.subscribe().wait_for(|roll| roll.member(node).is_none()).await;
    }
}
