//! Messages between nodes. They go through the store, where they wait for a node that is busy.

use std::time::Duration;

use bastide_store::{NodeId, Store};
use serde::Serialize;
use tokio::{sync::mpsc, time::sleep};

/// Past this many, while the store is away, further mail is dropped.
const UNSENT: usize = 65_536;
const PER_STATEMENT: usize = 1024;
const RETRY: Duration = Duration::from_millis(250);

pub(crate) struct Outbox(mpsc::Sender<(NodeId, String)>);

impl Outbox {
    /// The outbox, and the task that must run for it to work.
    pub fn new(store: Store) -> (Self, impl Future<Output = ()> + use<>) {
        let (sender, mut queue) = mpsc::channel(UNSENT);
        let posting = async move {
            let mut mail = Vec::new();
            while queue.recv_many(&mut mail, PER_STATEMENT).await > 0 {
                while store.post_mail(&mail).await.is_err() {
                    sleep(RETRY).await;
                }
                mail.clear();
            }
        };
        (Self(sender), posting)
    }

    /// As JSON, so that nodes of two releases can work together during an upgrade.
    pub fn post(&self, to: NodeId, mail: &impl Serialize) {
        let posted = serde_json::to_string(mail).is_ok_and(|it| self.0.try_send((to, it)).is_ok());
        if !posted {
            tracing::warn!("mail for node {} is dropped", to.0);
        }
    }
}
