//! Leases some of a match's regions to other nodes, and carries their messages.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    time::{Duration, Instant},
};

use bastide_netcode::region::{Holder, Tenants};
use bastide_protocol::{Epoch, MatchId};
use bastide_store::{Member, NodeId};
use parking_lot::Mutex;
use tokio::{sync::mpsc, task::block_in_place};

use super::leased_regions::QUEUED;
use crate::{
    cluster::streams::{Opening, send_frames},
    matches::Matches,
};

/// The longest that an owner waits for its tenants. What it has waited comes back at half the rate
/// of time, so one that is always slow is evicted as surely as one that has died.
const PATIENCE: Duration = Duration::from_millis(400);
/// A tenant that has failed is not asked again for this long.
const AVOIDED: Duration = Duration::from_secs(5);
const MOST_TENANTS: u32 = 7;

/// What a tenant has sent, or `None` if its line has ended.
type Heard = (Holder, Option<Vec<u8>>);

/// Dropping it ends the lease.
struct RegionStream {
    queue: mpsc::Sender<Vec<u8>>,
    is_ready: Arc<AtomicBool>,
}

struct State {
    streams: BTreeMap<NodeId, RegionStream>,
    avoided: BTreeMap<NodeId, Instant>,
    heard: Receiver<Heard>,
    /// The patience that was left, and when.
    patience: (Duration, Instant),
}

pub(crate) struct RegionLeases {
    matches: Arc<Matches>,
    match_id: MatchId,
    epoch: Epoch,
    hearer: SyncSender<Heard>,
    state: Mutex<State>,
}

impl RegionLeases {
    pub fn new(matches: Arc<Matches>, match_id: MatchId, epoch: Epoch) -> Self {
        let (hearer, heard) = sync_channel(QUEUED);
        let (streams, avoided) = Default::default();
        let state = State { streams, avoided, heard, patience: (PATIENCE, Instant::now()) }.into();
        Self { matches, match_id, epoch, hearer, state }
    }

    fn call(&self, to: NodeId) -> RegionStream {
        let ((queue, queued), is_ready) = (mpsc::channel(QUEUED), Arc::new(AtomicBool::new(false)));
        let (matches, hearer, accepted) =
            (self.matches.clone(), self.hearer.clone(), is_ready.clone());
        let opening = Opening::Regions(self.match_id, self.epoch);
        self.matches.ops.network.spawn(async move {
            let (send, mut reader) = matches.cluster.call(to, opening).await.ok()?;
            let reading = async {
                reader.frame().await?;
                accepted.store(true, SeqCst);
                loop {
                    hearer.try_send((Holder(to.0), Some(reader.frame().await?.into()))).ok()?;
                }
            };
            let _: Option<()> = tokio::select! {
                ended = reading => ended,
                ended = send_frames(queued, send) => ended,
            };
            accepted.load(SeqCst).then(|| hearer.try_send((Holder(to.0), None)).ok())?
        });
        RegionStream { queue, is_ready }
    }
}

impl Tenants for RegionLeases {
    fn ready(&self, load: u32) -> Vec<Holder> {
        let State { streams, avoided, heard, .. } = &mut *self.state.lock();
        heard.try_iter().for_each(drop);
        let (members, now) = (self.matches.cluster.members.borrow(), Instant::now());
        avoided.retain(|_, until| now < *until);
        for (node, _) in streams.extract_if(.., |_, stream| stream.queue.is_closed()) {
            avoided.insert(node, now + AVOIDED);
        }
        // Regions travel in a form that any release may change.
        let is_fit = |it: &&Member| {
            it.takes_work() && it.report.figures.version == env!("CARGO_PKG_VERSION")
        };
        streams.retain(|&node, _| members.member(node).filter(is_fit).is_some());
        let needs =
            |load: u32| (load / self.matches.ops.config.regions.node_load.get()).min(MOST_TENANTS);
        if streams.len() as u32 > needs(load + load / 2) {
            streams.pop_last();
        } else if (streams.len() as u32) < needs(load) && !members.is_private() {
            let is_free =
                |it: &&Member| !streams.contains_key(&it.id) && !avoided.contains_key(&it.id);
            let idlest = (members.others().filter(is_fit).filter(is_free))
                .min_by(|a, b| a.report.figures.load.total_cmp(&b.report.figures.load));
            streams.extend(idlest.map(|member| (member.id, self.call(member.id))));
        }
        let ready = streams.iter().filter(|(_, stream)| stream.is_ready.load(SeqCst));
        ready.map(|(node, _)| Holder(node.0)).collect()
    }

    fn send(&self, to: Holder, bytes: Vec<u8>) {
        // If it is lost, the round fails.
        self.state.lock().streams.get(&NodeId(to.0)).map(|stream| stream.queue.try_send(bytes));
    }

    fn receive(&self) -> Option<(Holder, Vec<u8>)> {
        let State { streams, heard, patience: (left, since), .. } = &mut *self.state.lock();
        loop {
            let (began, patience) = (Instant::now(), PATIENCE.min(*left + since.elapsed() / 2));
            let wait = || block_in_place(|| heard.recv_timeout(patience));
            let next = heard.try_recv().or_else(|_| wait());
            (*left, *since) = (patience.saturating_sub(began.elapsed() / 2), Instant::now());
            match next.ok()? {
                (from, Some(bytes)) => return Some((from, bytes)),
                (from, None)
                    if streams.get(&NodeId(from.0)).is_some_and(|it| it.queue.is_closed()) =>
                {
                    return None;
                }
                _ => {}
            }
        }
    }

    fn evict(&self, silent: &BTreeSet<Holder>) {
        let State { streams, avoided, .. } = &mut *self.state.lock();
        streams.clear();
        for &Holder(node) in silent {
            tracing::warn!(id = %self.match_id, "node {node} did not tick its regions in time");
            avoided.insert(NodeId(node), Instant::now() + AVOIDED);
        }
    }
}
