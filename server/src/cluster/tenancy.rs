//! Regions that this node ticks for a match whose host is another.

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use bastide_protocol::{
    Epoch, MatchId,
    region::{Holder, Tenant},
};
use bytes::Bytes;
use dashmap::DashMap;
use quinn::SendStream;
use tokio::sync::mpsc::{self, Sender};

use super::{
    NodeId,
    trunk::Failure,
    wire::{Opening, Reader, pour},
};
use crate::node::Node;

/// A round has two messages from each party, so no queue that works comes near this.
pub(super) const QUEUED: usize = 64;

/// A match, under one host. Nothing that is sent under one reaches the regions of another.
type Reign = (MatchId, Epoch);

/// The way to each tenancy, for the other tenants' mail.
pub(super) type Tenancies = DashMap<Reign, Sender<(Holder, Bytes)>>;

/// Holds regions for as long as the host's stream lasts, and this node's lease.
pub(super) async fn serve(
    node: Arc<Node>,
    reign: Reign,
    send: SendStream,
    reader: Reader,
) -> Result<(), Failure> {
    let (own, record) = (node.cluster.own(), node.record(reign.0).await?);
    if record.epoch != reign.1 {
        return Err("the match has a newer host".into());
    }
    let (options, _scenery) = node.furnish(&record.info, record.payer).await?;
    let (rules, sharding) = (node.rules(&record.info.game)?.clone(), node.regions.sharding());
    let _memory = node.shares.memory.claim(record.payer, rules.footprint(&options).state as u64)?;
    let make = move || rules.tenant(&options, &record.seed, sharding);
    let tenant = node.shares.work(&record.info.game, record.payer, make).await??;
    let ((to_host, queued), (border, mail)) = (mpsc::channel(QUEUED), mpsc::channel(QUEUED));
    node.cluster.tenancies.insert(reign, border.clone());
    to_host.send(Vec::new()).await?;
    let lines = [(Holder::HOST, to_host)].into();
    let tenancy = Tenancy { node: node.clone(), reign, own, tenant, lines };
    let (ended, _) =
        tokio::join!(node.shares.background.spawn(tenancy.run(reader, mail)), pour(queued, send));
    node.cluster.tenancies.remove_if(&reign, |_, it| it.same_channel(&border));
    ended?
}

/// Passes on another tenant's mail.
pub(super) async fn listen(node: &Node, reign: Reign, from: NodeId, mut reader: Reader) {
    while let Some(bytes) = reader.frame().await {
        node.cluster.tenancies.get(&reign).map(|it| it.try_send((Holder(from.0), bytes)));
    }
}

struct Tenancy {
    node: Arc<Node>,
    reign: Reign,
    /// The lease under which it began.
    own: NodeId,
    tenant: Box<dyn Tenant>,
    lines: BTreeMap<Holder, Sender<Vec<u8>>>,
}

impl Tenancy {
    async fn run(
        mut self,
        mut host: Reader,
        mut border: mpsc::Receiver<(Holder, Bytes)>,
    ) -> Result<(), Failure> {
        loop {
            let next = tokio::select! {
                frame = host.frame() => frame.map(|bytes| (Holder::HOST, bytes)),
                mail = border.recv() => mail,
            };
            let Some((from, bytes)) = next else { return Ok(()) };
            if !self.node.cluster.is_leased() || self.node.cluster.own() != self.own {
                return Err("this node's lease has ended".into());
            }
            let began = Instant::now();
            for (to, bytes) in self.tenant.handle(from, &bytes)? {
                self.line(to).try_send(bytes).map_err(|_| "another node does not listen")?;
            }
            self.node.load.note_paced(began.elapsed());
        }
    }

    fn line(&mut self, to: Holder) -> &Sender<Vec<u8>> {
        self.lines.retain(|&to, line| to == Holder::HOST || !line.is_closed());
        self.lines.entry(to).or_insert_with(|| {
            let (node, (queue, queued)) = (self.node.clone(), mpsc::channel(QUEUED));
            let opening = Opening::Border(self.reign.0, self.reign.1, self.own);
            self.node.network.spawn(async move {
                let (send, _reader) = node.call(NodeId(to.0), opening).await.ok()?;
                pour(queued, send).await
            });
            queue
        })
    }
}
