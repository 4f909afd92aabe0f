//! One client's conversation, whatever carries it.

mod errand;
mod sign_in;

use std::{sync::Arc, time::Duration};

use bastide_protocol::{
    ClientMessage, MatchId, Reason, Rejection, Reply, Request, Seat, ServerMessage, negotiate,
};
use bytes::Bytes;
use errand::Errand;
use tokio::{sync::mpsc, time::timeout};

use crate::{
    host::{Action, Order, SeatingAction, Watcher},
    node::{Node, STOPPING, unavailable},
    peer::{Answer, Peer},
    presence::Account,
    rates::RequestRate,
};

/// The time that a client has for each step before its hello.
pub(crate) const GREETING: Duration = Duration::from_secs(10);
/// The time that a closing connection has to take its last messages.
const PARTING: Duration = Duration::from_secs(2);
/// Requests that need the database are refused while this many of one connection's wait.
const ERRANDS: usize = 1024;

/// The messages that a client sends.
pub(crate) trait Incoming: Send {
    /// The next one. `Ok(None)` is the end, and an error is why no more can be read.
    fn next(&mut self) -> impl Future<Output = Result<Option<Bytes>, Rejection>> + Send;
}

struct Session {
    node: Arc<Node>,
    peer: Arc<Peer>,
    account: Option<Arc<Account>>,
    rate: RequestRate,
    errands: mpsc::Sender<Box<Errand>>,
}

/// Serves a client until either side ends it. `writing` carries the peer's messages out, and ends
/// when the peer is closed and they are all delivered.
pub(crate) async fn run(
    node: Arc<Node>,
    peer: Arc<Peer>,
    mut incoming: impl Incoming,
    writing: impl Future<Output = ()>,
) {
    let _counted = node.sessions.token();
    node.presence.connect(&peer);
    if node.stop.is_cancelled() {
        peer.dismiss(unavailable(STOPPING));
    }
    let (errands, queue) = mpsc::channel(ERRANDS);
    tokio::spawn(errand::run(node.clone(), peer.clone(), queue));
    let rate = RequestRate::new(&node.config.limits);
    let mut session = Session { node, peer: peer.clone(), account: None, rate, errands };
    let reading = async {
        tokio::select! {
            biased;
            () = peer.closed() => {}
            ended = session.read(&mut incoming) => peer.close(ended.err().map(ServerMessage::Goodbye).as_ref()),
        }
        drop(session);
        tokio::time::sleep(PARTING).await;
    };
    tokio::select! {
        biased;
        () = reading => {}
        () = writing => {}
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.peer.close(None);
        self.node.presence.disconnect(self.peer.id);
        self.node.unqueue(self.peer.id);
    }
}

impl Session {
    async fn read(&mut self, incoming: &mut impl Incoming) -> Result<(), Rejection> {
        let no_hello = || Reason::Malformed.because("the first message must be a hello");
        let first = timeout(GREETING, incoming.next()).await.map_err(|_| no_hello())??;
        match first.map(|bytes| self.decode(&bytes)).transpose()? {
            Some(ClientMessage::Hello { min_version, max_version }) => {
                self.peer
                    .send(&ServerMessage::Hello { version: negotiate(min_version, max_version)? });
            }
            Some(_) => return Err(no_hello()),
            None => return Ok(()),
        }
        let addresses = self.node.cluster.roll.borrow().addresses();
        if addresses.len() > 1 {
            self.peer.send(&ServerMessage::Nodes(addresses));
        }
        if let Some(address) = self.node.cluster.elsewhere(self.peer.id.0) {
            self.peer.close(Some(&ServerMessage::Redirect { address, match_id: None }));
            return Ok(());
        }
        while let Some(bytes) = incoming.next().await? {
            let ClientMessage::Request { id, request } = self.decode(&bytes)? else {
                return Err(Reason::Malformed.because("after the hello only requests may follow"));
            };
            let answer = Answer::to(&self.peer, id);
            match self.rate.spend() {
                Ok(()) => self.handle(request, answer).await,
                Err(rejection) => answer.give(Err(rejection)),
            }
            // Messages that are already buffered would otherwise never let another task run.
            tokio::task::coop::consume_budget().await;
        }
        Ok(())
    }

    fn decode(&self, bytes: &[u8]) -> Result<ClientMessage, Rejection> {
        let unreadable = |why| Reason::Malformed.because(format_args!("unreadable message: {why}"));
        self.peer.encoding.decode(bytes).map_err(unreadable)
    }

    /// Play goes straight to the match's host. What needs the database waits in a lane of its own,
    /// so that it never holds a move up.
    async fn handle(&mut self, request: Request, answer: Answer) {
        let leave = |who: &Account, seat, resign| {
            Action::Seating(SeatingAction::Leave { player: who.player.id, seat, resign })
        };
        let (match_id, action) = match (request, &self.account) {
            (Request::Propose { match_id, proposal }, Some(who)) => {
                (match_id, Action::Propose { player: who.player.id, proposal })
            }
            (Request::Follow(follow), who) => (
                follow.match_id,
                Action::Follow { peer: self.peer.clone(), who: who.clone(), follow },
            ),
            (Request::Join { match_id, seat, code }, Some(who)) => (
                match_id,
                Action::Seating(SeatingAction::Join { who: Account::clone(who), seat, code }),
            ),
            (Request::Leave { match_id, seat }, Some(who)) => (match_id, leave(who, seat, false)),
            (Request::Resign { match_id, seat }, Some(who)) => (match_id, leave(who, seat, true)),
            (Request::OfferAbort { match_id, if_all_leave }, Some(who)) => (
                match_id,
                Action::Seating(SeatingAction::OfferAbort { player: who.player.id, if_all_leave }),
            ),
            (Request::Unfollow { match_id, seat }, _) => {
                return self.unfollow(match_id, seat, answer);
            }
            (Request::Watch { match_id, seat, channel, detail }, _) => {
                let (peer, channel) = (self.peer.clone(), self.peer.channels.open(channel));
                (match_id, Action::Watch(Watcher { peer, seat, channel, detail }))
            }
            (Request::Unwatch { channel }, _) => {
                self.peer.channels.close(channel);
                return answer.give(Ok(Reply::Done));
            }
            (Request::Relay { channel, note }, _) => {
                return answer
                    .give(self.peer.channels.deliver_note(channel, note).map(|()| Reply::Done));
            }
            (Request::Regions { match_id }, _) => (match_id, Action::Regions(self.peer.id)),
            (Request::Ping, _) => return answer.give(Ok(Reply::Done)),
            (request, _) if sign_in::changes_account(&request) => {
                return Box::pin(self.change_account(request, answer)).await;
            }
            (request, who) => {
                let errand = Box::new(Errand { request, who: who.clone(), answer });
                if let Err(refused) = self.errands.try_send(errand) {
                    let why = format_args!("{ERRANDS} requests are waiting already");
                    let busy = Reason::Limit.because(why).retry_after(Duration::from_secs(1));
                    refused.into_inner().answer.give(Err(busy));
                }
                return;
            }
        };
        self.node.order(match_id, Order { action, answer });
    }

    fn unfollow(&self, match_id: MatchId, seat: Option<Seat>, answer: Answer) {
        let order = Order { action: Action::Unfollow { peer: self.peer.id, seat }, answer };
        if let Some(order) = self.node.order_if_hosted(match_id, order) {
            self.node.presence.unfollow(self.peer.id, match_id, seat);
            order.answer.give(Ok(Reply::Done));
        }
    }
}

fn not_signed_in() -> Rejection {
    Reason::NotSignedIn.because("sign in first")
}
