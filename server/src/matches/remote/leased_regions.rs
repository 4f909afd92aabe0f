//! Ticks regions that another node has leased to this one.

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use bastide_netcode::region::{Holder, Tenant};
use bastide_protocol::{Epoch, MatchId};
use bastide_store::NodeId;
use bytes::Bytes;
use dashmap::DashMap;
use quinn::SendStream;
use tokio::sync::mpsc::{self, Sender};

use crate::{
    cluster::{
        streams::{Opening, Reader, send_frames},
        trunk::Failure,
    },
    matches::Matches,
};

/// A round has two messages from each party, so no queue that works comes near this.
pub(super) const QUEUED: usize = 64;

/// A match, under one owner. Nothing that is sent under one reaches the regions of another.
pub(crate) type MatchEpoch = (MatchId, Epoch);

/// The way to each match's leased regions, for the other tenants' mail.
pub(crate) type RegionInboxes = DashMap<MatchEpoch, Sender<(Holder, Bytes)>>;

/// Holds regions for as long as the owner's stream lasts, and this node's lease.
pub(super) async fn serve(
    matches: Arc<Matches>,
    match_epoch: MatchEpoch,
    send: SendStream,
    reader: Reader,
) -> Result<(), Failure> {
    let (own, record) = (matches.cluster.own(), matches.record(match_epoch.0).await?);
    if record.epoch != match_epoch.1 {
        return Err("the match has a newer host".into());
    }
    let (options, _scenery) = matches.sceneries.furnish(&record.info, record.payer).await?;
    let (rules, sharding) =
        (matches.games.rules(&record.info.game)?.clone(), matches.regions.sharding());
    let _memory =
        matches.ops.shares.memory.claim(record.payer, rules.footprint(&options).state as u64)?;
    let make = move || rules.tenant(&options, &record.seed, sharding);
    let tenant = matches.ops.shares.work(&record.info.game, record.payer, make).await??;
    let ((to_host, queued), (border, mail)) = (mpsc::channel(QUEUED), mpsc::channel(QUEUED));
    matches.region_inboxes.insert(match_epoch, border.clone());
    to_host.send(Vec::new()).await?;
    let queues = [(Holder::HOST, to_host)].into();
    let leased = LeasedRegions { matches: matches.clone(), match_epoch, own, tenant, queues };
    let (ended, _) = tokio::join!(
        matches.ops.shares.background.spawn(leased.run(reader, mail)),
        send_frames(queued, send)
    );
    matches.region_inboxes.remove_if(&match_epoch, |_, it| it.same_channel(&border));
    ended?
}

/// Passes on another tenant's mail.
pub(super) async fn listen(
    matches: &Matches,
    match_epoch: MatchEpoch,
    from: NodeId,
    mut reader: Reader,
) {
    while let Some(bytes) = reader.frame().await {
        matches.region_inboxes.get(&match_epoch).map(|it| it.try_send((Holder(from.0), bytes)));
    }
}

struct LeasedRegions {
    matches: Arc<Matches>,
    match_epoch: MatchEpoch,
    /// The lease under which it began.
    own: NodeId,
    tenant: Box<dyn Tenant>,
    queues: BTreeMap<Holder, Sender<Vec<u8>>>,
}

impl LeasedRegions {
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
            if !self.matches.cluster.is_leased() || self.matches.cluster.own() != self.own {
                return Err("this node's lease has ended".into());
            }
            let began = Instant::now();
            for (to, bytes) in self.tenant.handle(from, &bytes)? {
                self.queue_to(to).try_send(bytes).map_err(|_| "another node does not listen")?;
            }
            self.matches.ops.load.note_paced(began.elapsed());
        }
    }

    fn queue_to(&mut self, to: Holder) -> &Sender<Vec<u8>> {
        self.queues.retain(|&to, queue_to| to == Holder::HOST || !queue_to.is_closed());
        self.queues.entry(to).or_insert_with(|| {
            let (matches, (queue, queued)) = (self.matches.clone(), mpsc::channel(QUEUED));
            let opening = Opening::Border(self.match_epoch.0, self.match_epoch.1, self.own);
            self.matches.ops.network.spawn(async move {
                let (send, _reader) = matches.cluster.call(NodeId(to.0), opening).await.ok()?;
                send_frames(queued, send).await
            });
            queue
        })
    }
}
