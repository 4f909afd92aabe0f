//! Finds a match's host, and starts one if there is none.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use bastide_protocol::{MatchId, PlayerId, Reason, Rejection};
use dashmap::{DashMap, Entry};
use futures_util::future::BoxFuture;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio_util::task::TaskTracker;

use super::{Order, load};
use crate::{
    cluster::NodeId,
    node::{Node, STOPPING, unavailable},
    rules::Furnished,
    store::Record,
};

const INBOX: usize = 256;
/// How many matches are loaded at once because someone asked. Other askers wait their turn.
const LOADS: usize = 8;

pub(crate) struct Hosts {
    inboxes: DashMap<MatchId, mpsc::Sender<Order>>,
    /// The matches that are not over, by creator and in all.
    created: DashMap<PlayerId, u32>,
    in_play: AtomicU32,
    loads: Arc<Semaphore>,
    pub tasks: TaskTracker,
}

impl Hosts {
    pub fn new() -> Self {
        let (inboxes, created, in_play, tasks) = Default::default();
        Self { inboxes, created, in_play, loads: Semaphore::new(LOADS).into(), tasks }
    }

    /// The matches that are hosted here.
    pub fn in_play(&self) -> u32 {
        self.in_play.load(Relaxed)
    }

    /// Whether a match has an inbox here, if only a proxy's.
    pub fn has(&self, match_id: MatchId) -> bool {
        self.inboxes.contains_key(&match_id)
    }
}

/// Counts a match against the limits for as long as it lives.
pub(crate) struct Allowance {
    node: Arc<Node>,
    creator: PlayerId,
}

impl Allowance {
    /// For a match that exists already, and so cannot be refused.
    pub(super) fn granted(node: &Arc<Node>, creator: PlayerId) -> Self {
        *node.hosts.created.entry(creator).or_default() += 1;
        node.hosts.in_play.fetch_add(1, Relaxed);
        Self { node: node.clone(), creator }
    }

    pub fn request(node: &Arc<Node>, creator: PlayerId) -> Result<Self, Rejection> {
        let (allowance, limits) = (Self::granted(node, creator), &node.config.limits);
        let most = limits.matches_per_player.get();
        if node.hosts.created.get(&creator).is_some_and(|count| *count > most) {
            let why = format_args!("a player may have {most} matches that are not over");
            return Err(Reason::Limit.because(why));
        }
        if node.hosts.in_play.load(Relaxed) > limits.matches.get() {
            let full = Reason::Limit.because("the server is hosting all the matches that it may");
            return Err(full.retry_after(Duration::from_secs(5)));
        }
        Ok(allowance)
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        self.node.hosts.in_play.fetch_sub(1, Relaxed);
        self.node.hosts.created.remove_if_mut(&self.creator, |_, count| {
            *count -= 1;
            *count == 0
        });
    }
}

/// Why a host is started.
pub(crate) enum Origin {
    /// The match has just been stored.
    Created {
        record: Box<Record>,
        options: Furnished,
        allowance: Allowance,
        guests: Option<Vec<PlayerId>>,
        owner: NodeId,
    },
    /// It is not over, and has fallen to this node.
    Resumed,
    /// Someone has asked for it, and it is their turn.
    Asked(OwnedSemaphorePermit),
}

/// A host's orders. Closing or dropping it takes the host out of the registry.
pub(super) struct Inbox {
    pub orders: mpsc::Receiver<Order>,
    node: Arc<Node>,
    match_id: MatchId,
}

impl Inbox {
    /// Takes no more orders. Those that are in can still be read.
    pub fn close(&mut self) {
        self.orders.close();
        self.node.hosts.inboxes.remove_if(&self.match_id, |_, inbox| inbox.is_closed());
    }

    /// Closes, and gives what is in to whoever has the match next, or else the `refusal`.
    pub async fn pass_on(&mut self, refusal: Option<Rejection>) {
        self.close();
        while let Some(order) = self.orders.recv().await {
            match &refusal {
                Some(refusal) => order.answer.give(Err(refusal.clone())),
                None => self.node.reorder(self.match_id, order).await,
            }
        }
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.close();
    }
}

impl Node {
    /// The inbox of a match's host. The entry is made before anything is loaded, so that any
    /// number of callers get one host.
    pub fn host(self: &Arc<Self>, match_id: MatchId, origin: Origin) -> mpsc::Sender<Order> {
        let entry = self.hosts.inboxes.entry(match_id);
        if let Entry::Occupied(inbox) = &entry
            && !inbox.get().is_closed()
        {
            return inbox.get().clone();
        }
        let (sender, orders) = mpsc::channel(INBOX);
        entry.insert(sender.clone());
        let inbox = Inbox { orders, node: self.clone(), match_id };
        let host = load::host(self.clone(), match_id, origin, inbox);
        // The caller may be on a thread for ticks, which has no sockets.
        self.hosts.tasks.spawn_on(host, &self.network);
        sender
    }

    /// Gives an order to a match's host.
    pub async fn order(self: &Arc<Self>, match_id: MatchId, mut order: Order) {
        // The host may leave between being found and being told.
        while let Some(returned) = self.order_if_hosted(match_id, order).await {
            let turn = self.hosts.loads.clone().acquire_owned().await;
            let Some(turn) = turn.ok().filter(|_| !self.stop.is_cancelled()) else {
                return returned.answer.give(Err(unavailable(STOPPING)));
            };
            match self.host(match_id, Origin::Asked(turn)).send(returned).await {
                Ok(()) => return,
                Err(returned) => order = returned.0,
            }
        }
    }

    /// The same from within a host, whose type would otherwise hold itself.
    fn reorder(self: &Arc<Self>, match_id: MatchId, order: Order) -> BoxFuture<'_, ()> {
        Box::pin(self.order(match_id, order))
    }

    /// Gives the order back if the match has no host now.
    pub async fn order_if_hosted(&self, match_id: MatchId, order: Order) -> Option<Order> {
        let Some(inbox) = self.hosts.inboxes.get(&match_id).map(|inbox| inbox.clone()) else {
            return Some(order);
        };
        inbox.send(order).await.err().map(|returned| returned.0)
    }
}
