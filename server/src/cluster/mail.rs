//! What nodes tell each other through the store, where it waits for one that is not listening.

use std::{sync::Arc, time::Duration};

use bastide_protocol::{Audience, ChatLine, Letter, MatchId, Pairing, PlayerId, ServerMessage};
use serde::{Deserialize, Serialize};
use tokio::{sync::mpsc, time::sleep};

use super::NodeId;
use crate::{host::Origin, matchmaker::Waiter, node::Node, peer::PeerId, store::Store};

/// Past this many, while the store is away, further mail is dropped.
const UNSENT: usize = 65_536;
const PER_STATEMENT: usize = 1024;
const RETRY: Duration = Duration::from_millis(250);

/// As JSON, so that nodes of two releases can work together during an upgrade.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mail {
    /// The match is the receiver's to host.
    Adopt(MatchId),
    Chat(ChatLine, Audience),
    Letter(PlayerId, Letter),
    /// To the leader, who has the queue.
    Waits(Waiter),
    Leaves(Waiter),
    /// From the leader: the receiver is to make their match.
    Pair(Vec<Waiter>),
    /// To a waiter's own node. Without a pairing, the match could not be made.
    Paired(PeerId, Option<Pairing>),
}

pub(crate) struct Outbox(mpsc::Sender<(NodeId, String)>);

impl Outbox {
    /// The outbox, and the task that must run for it to work.
    pub fn new(store: Store) -> (Self, impl Future<Output = ()>) {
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

    fn post(&self, to: NodeId, mail: &Mail) {
        let posted = serde_json::to_string(mail).is_ok_and(|it| self.0.try_send((to, it)).is_ok());
        if !posted {
            tracing::warn!("mail for node {} is dropped", to.0);
        }
    }
}

impl Node {
    pub fn mail(self: &Arc<Self>, to: NodeId, mail: Mail) {
        if to == self.cluster.own() { self.receive(mail) } else { self.outbox.post(to, &mail) }
    }

    pub fn mail_all(self: &Arc<Self>, mail: Mail) {
        self.cluster.roll.borrow().others().for_each(|member| self.outbox.post(member.id, &mail));
        self.receive(mail);
    }

    pub(super) fn receive(self: &Arc<Self>, mail: Mail) {
        match mail {
            Mail::Adopt(match_id) => drop(self.host(match_id, Origin::Resumed)),
            Mail::Chat(line, audience) => {
                self.presence.tell_room(line.match_id, &audience, &ServerMessage::Chat(line));
            }
            Mail::Letter(to, letter) => {
                let letter = ServerMessage::Letter(letter);
                self.presence.of(to, None).iter().for_each(|peer| peer.send(&letter));
            }
            Mail::Waits(waiter) => self.matchmaker.enter(waiter),
            Mail::Leaves(waiter) => self.matchmaker.leave(&waiter),
            Mail::Pair(group) => drop(tokio::spawn(self.clone().pair(group))),
            Mail::Paired(peer, pairing) => self.tell_waiter(peer, pairing),
        }
    }
}
