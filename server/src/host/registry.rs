//! Finds a match's host, and starts one if there is none.

use std::sync::Arc;

use bastide_protocol::{MatchId, PlayerId, Rejection};
use dashmap::{DashMap, Entry};
use tokio::sync::mpsc::{self, error::TrySendError};
use tokio_util::task::TaskTracker;

use super::{Order, load};
use crate::{
    cluster::NodeId,
    node::{Node, STOPPING, unavailable},
    shares::{Claim, Payer},
    store::Record,
};

/// Past this many orders that a match has not read, more are refused. Nobody ever waits for a match.
pub(super) const INBOX: usize = 4096;

pub(crate) struct Hosts {
    inboxes: DashMap<MatchId, mpsc::Sender<Order>>,
    pub tasks: TaskTracker,
}

impl Hosts {
    pub fn new() -> Self {
        Self { inboxes: DashMap::new(), tasks: TaskTracker::new() }
    }

    /// Whether a match has an inbox here, if only a proxy's.
    pub fn has(&self, match_id: MatchId) -> bool {
        self.inboxes.contains_key(&match_id)
    }
}

/// Why a host is started.
pub(crate) enum Origin {
    /// The match has just been stored.
    Created { record: Box<Record>, place: Claim, guests: Option<Vec<PlayerId>>, owner: NodeId },
    /// It is not over, and has fallen to this node.
    Resumed,
    /// Someone has asked for it.
    Asked(Payer),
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
                None => self.node.order(self.match_id, order),
            }
        }
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.close();
    }
}

/// Gives the order back if the host has left.
fn deliver(inbox: &mpsc::Sender<Order>, order: Order) -> Option<Order> {
    match inbox.try_send(order).err()? {
        TrySendError::Closed(order) => return Some(order),
        TrySendError::Full(order) => {
            order
                .answer
                .give(Err(unavailable(format_args!("{INBOX} requests are waiting for the match"))));
        }
    }
    None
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
        // The caller may be on a thread for ticks.
        self.hosts.tasks.spawn_on(host, &self.network);
        sender
    }

    /// Gives an order to a match's host.
    pub fn order(self: &Arc<Self>, match_id: MatchId, order: Order) {
        let mut undelivered = self.order_if_hosted(match_id, order);
        // The host may leave between being found and being told.
        while let Some(order) = undelivered {
            if self.stop.is_cancelled() {
                return order.answer.give(Err(unavailable(STOPPING)));
            }
            let asker = order.asker(&self.shares);
            undelivered = deliver(&self.host(match_id, Origin::Asked(asker)), order);
        }
    }

    /// Gives the order back if the match has no host now.
    pub fn order_if_hosted(&self, match_id: MatchId, order: Order) -> Option<Order> {
        match self.hosts.inboxes.get(&match_id).map(|inbox| inbox.clone()) {
            Some(inbox) => deliver(&inbox, order),
            None => Some(order),
        }
    }
}
