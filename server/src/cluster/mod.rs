//! Several servers on one Postgres, as one service. `docs/cluster.md` has the whole picture. On
//! SQLite the cluster is this node alone, and its lease never ends.

pub(crate) mod lease;
pub(crate) mod mail;
pub(crate) mod members;
pub(crate) mod membership;
pub(crate) mod streams;
pub(crate) mod trunk;

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst},
    time::Duration,
};

use bastide_protocol::MatchId;
use bastide_store::{Member, NodeId, Report};
use parking_lot::Mutex;
use quinn::SendStream;
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};

use self::{
    mail::Outbox,
    members::Members,
    streams::{Opening, Reader},
    trunk::{Failure, Trunks},
};

const DIALLING: Duration = Duration::from_secs(4);
/// A node that has just joined is among the members after this long.
const JOINING: Duration = Duration::from_secs(1);

pub(crate) struct Cluster {
    pub started: Instant,
    /// Whether there can be other nodes.
    pub is_shared: bool,
    /// It tells its receivers of new roles and of changes to the lease, but not of new figures.
    pub members: watch::Sender<Members>,
    /// Copies of what every actor looks at all the time.
    own: AtomicU64,
    is_draining: AtomicBool,
    /// The lease's end, in milliseconds since the start.
    until_ms: AtomicU64,
    /// Whether the process is about to stop.
    is_leaving: AtomicBool,
    /// Whether the others go on without this node, which cannot reach the store.
    is_cut_off: AtomicBool,
    has_had_company: AtomicBool,
    /// Every address that a node has had, since a page outlives the node that served it.
    addresses: Mutex<BTreeSet<String>>,
    pub trunks: Trunks,
    pub outbox: Outbox,
}

impl Cluster {
    /// Of this node alone, until its [`Membership`] says otherwise.
    pub fn new(is_shared: bool, address: Option<String>, trunks: Trunks, outbox: Outbox) -> Self {
        let (own, trunk, silence, report) =
            (NodeId(0), String::new(), Duration::ZERO, Report::default());
        let members = vec![Member { id: own, trunk, address, draining: false, silence, report }];
        Self {
            started: Instant::now(),
            is_shared,
            members: watch::Sender::new(Members { own, members }),
            own: own.0.into(),
            is_draining: false.into(),
            until_ms: if is_shared { 0 } else { u64::MAX }.into(),
            is_leaving: false.into(),
            is_cut_off: false.into(),
            has_had_company: false.into(),
            addresses: Mutex::default(),
            trunks,
            outbox,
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
        self.members.borrow().leader() == self.own()
    }

    /// The node to hand a match to, while this one drains.
    pub fn successor(&self, match_id: MatchId) -> Option<NodeId> {
        self.is_draining().then(|| self.members.borrow().successor(match_id)).flatten()
    }

    /// Where to send a client, if it is not to stay. Each `draw` may give another address.
    pub fn elsewhere(&self, draw: u64) -> Option<String> {
        if !self.is_draining() && !self.is_cut_off.load(SeqCst) {
            return None;
        }
        let members = self.members.borrow();
        let others: Vec<_> = members.serving().filter(|member| member.id != members.own).collect();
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

    pub fn mail_others(&self, mail: &impl serde::Serialize) {
        self.members.borrow().others().for_each(|it| self.outbox.post(it.id, mail));
    }

    /// Has every actor look at its standing again.
    pub fn notify_matches(&self) {
        self.members.send_modify(|_| {});
    }

    /// Ends when that node is no longer a member.
    pub async fn gone(&self, node: NodeId) {
        let _ = self.members.subscribe().wait_for(|members| members.member(node).is_none()).await;
    }

    /// Where another node is, if it is a member or comes to be one in a moment.
    pub async fn trunk_of(&self, node: NodeId) -> Option<String> {
        let mut members = self.members.subscribe();
        let listed = timeout(JOINING, members.wait_for(|members| members.member(node).is_some()));
        Some(listed.await.ok()?.ok()?.member(node)?.trunk.clone())
    }

    /// Opens a stream to another node.
    pub async fn call(
        &self,
        to: NodeId,
        opening: Opening,
    ) -> Result<(SendStream, Reader), Failure> {
        let calling = async {
            let address = self.trunk_of(to).await.ok_or("it has gone")?;
            self.trunks.open((to, &address), opening).await
        };
        timeout(DIALLING, calling).await.map_err(|_| "it does not answer")?
    }

    /// Succeeds if `other` has its own lease, and does not count `own` as a member.
    async fn has_expelled(&self, other: NodeId, own: NodeId) -> Result<(), Failure> {
        let (_send, mut reader) = self.call(other, Opening::Standing(own)).await?;
        (reader.next().await == Some(true)).then_some(()).ok_or("it has not".into())
    }
}
