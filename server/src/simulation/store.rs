//! What Postgres does for a cluster. Each method is one transaction.

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::{Commit, Epoch, Game, Logged, PlayerId, Setup, Snapshot};
use bastide_store::NodeId;

pub struct Log<G: Game> {
    /// With the owner's epoch.
    pub setup: Setup<G::Options>,
    pub node: NodeId,
    pub players: Vec<PlayerId>,
    pub entries: Vec<Logged<G::Event>>,
    pub snapshot: Option<Snapshot>,
}

pub struct Row {
    pub renewed: Duration,
    pub draining: bool,
}

pub struct Store<G: Game> {
    pub nodes: BTreeMap<NodeId, Row>,
    pub logs: Vec<Log<G>>,
    pub away_until: Duration,
    last_id: u64,
    /// Without this, the planted fault.
    is_fenced: bool,
}

impl<G: Game> Store<G> {
    pub fn new(is_fenced: bool) -> Self {
        let (nodes, logs, away_until) = Default::default();
        Self { nodes, logs, away_until, last_id: 0, is_fenced }
    }

    pub fn join(&mut self, now: Duration) -> NodeId {
        self.last_id += 1;
        self.nodes.insert(NodeId(self.last_id), Row { renewed: now, draining: false });
        NodeId(self.last_id)
    }

    pub fn claim(&mut self, index: usize, own: NodeId) -> Option<&Log<G>> {
        let log = &mut self.logs[index];
        let is_free = log.node == own || !self.nodes.contains_key(&log.node);
        (is_free && self.nodes.contains_key(&own)).then(|| {
            (log.setup.epoch.0, log.node) = (log.setup.epoch.0 + 1, own);
            &*log
        })
    }

    /// Gives `false` to an owner that has been replaced. A row that is there already stays.
    pub fn write(
        &mut self,
        (index, epoch): (usize, Epoch),
        commit: Option<&Commit<G::Event>>,
        successor: Option<NodeId>,
    ) -> bool {
        let log = &mut self.logs[index];
        if self.is_fenced && epoch != log.setup.epoch {
            return false;
        }
        if let Some(Commit { entries, snapshot, .. }) = commit {
            let last = log.entries.len() as u64;
            log.entries.extend(entries.iter().filter(|it| it.entry.seq.0 > last).cloned());
            log.snapshot = snapshot.clone().or(log.snapshot.take());
        }
        log.node = successor.unwrap_or(log.node);
        true
    }
}
