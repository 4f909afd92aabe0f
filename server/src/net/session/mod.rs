//! Reads one client's requests, and routes each to the part that handles it.

mod known_rules;
mod requests;
mod sign_in;

use std::{sync::Arc, time::Duration};

use bastide_protocol::{
    ClientMessage, MatchId, Reason, Rejection, Reply, Request, Seat, ServerMessage, negotiate,
};
use bastide_store::WaitOutcome;
use bytes::Bytes;
use tokio::{sync::mpsc, time::timeout};

use self::requests::QueuedRequest;
use super::Net;
use crate::{
    accounts::members_only,
    matches::{
        client::Client,
        presence::Account,
        request::{MatchAction, MatchRequest, SeatingAction, Watcher},
        responder::Responder,
    },
    ops::{STOPPING, rates::RequestRate, unavailable},
};

/// The time that a client has for each step before its hello.
pub(crate) const GREETING: Duration = Duration::from_secs(10);
/// The time that a closing connection has to take its last messages.
const PARTING: Duration = Duration::from_secs(2);
/// Requests that need the database are refused while this many of one connection's wait.
const QUEUED_REQUESTS: usize = 1024;

/// The messages that a client sends.
pub(crate) trait Incoming: Send {
    /// The next one. `Ok(None)` is the end, and an error is why no more can be read.
    fn next(&mut self) -> impl Future<Output = Result<Option<Bytes>, Rejection>> + Send;
}

struct Session {
    net: Arc<Net>,
    client: Arc<Client>,
    /// Of the protocol, as agreed in the hello.
    version: u32,
    account: Option<Arc<Account>>,
    rate: RequestRate,
    queue: mpsc::Sender<Box<QueuedRequest>>,
}

/// Serves a client until either side ends it. `writing` carries the client's messages out, and ends
/// when the client is closed and they are all delivered.
pub(crate) async fn run(
    net: Arc<Net>,
    client: Arc<Client>,
    mut incoming: impl Incoming,
    writing: impl Future<Output = ()>,
) {
    let _counted = net.sessions.token();
    net.matches.presence.connect(&client);
    if net.ops.stop.is_cancelled() {
        client.dismiss(unavailable(STOPPING));
    }
    let (queue, waiting) = mpsc::channel(QUEUED_REQUESTS);
    tokio::spawn(requests::run(net.clone(), client.clone(), waiting));
    let rate = RequestRate::new(&net.ops.config.limits);
    let mut session =
        Session { net, client: client.clone(), version: 0, account: None, rate, queue };
    let reading = async {
        tokio::select! {
            biased;
            () = client.closed() => {}
            ended = session.read(&mut incoming) => client.close(ended.err().map(ServerMessage::Goodbye).as_ref()),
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
        self.client.close(None);
        self.net.matches.presence.disconnect(self.client.id);
        self.net.analytics.visits.disconnect(self.client.id);
        let is_stopping = self.net.ops.stop.is_cancelled();
        let outcome =
            if is_stopping { WaitOutcome::ServerStopped } else { WaitOutcome::Disconnected };
        self.net.matchmaker.unqueue(self.client.id, outcome);
        self.net.tournaments.disconnect(self.client.id);
    }
}

impl Session {
    async fn read(&mut self, incoming: &mut impl Incoming) -> Result<(), Rejection> {
        let no_hello = || Reason::Malformed.because("the first message must be a hello");
        let first = timeout(GREETING, incoming.next()).await.map_err(|_| no_hello())??;
        match first.map(|bytes| self.decode(&bytes)).transpose()? {
            Some(ClientMessage::Hello { min_version, max_version }) => {
                self.version = negotiate(min_version, max_version)?;
                self.client.send(&ServerMessage::Hello { version: self.version });
            }
            Some(_) => return Err(no_hello()),
            None => return Ok(()),
        }
        let addresses = self.net.cluster.members.borrow().addresses();
        if addresses.len() > 1 {
            self.client.send(&ServerMessage::Nodes(addresses));
        }
        if let Some(address) = self.net.cluster.elsewhere(self.client.id.0) {
            self.client.close(Some(&ServerMessage::Redirect { address, match_id: None }));
            return Ok(());
        }
        self.net.analytics.visits.connect(&self.client);
        let is_members_only = self.net.ops.config.is_members_only();
        if !is_members_only {
            self.net.share_notice(&self.client);
        }
        while let Some(bytes) = incoming.next().await? {
            let ClientMessage::Request { id, request } = self.decode(&bytes)? else {
                return Err(Reason::Malformed.because("after the hello only requests may follow"));
            };
            let answer = Responder::to(&self.client, id);
            match self.rate.spend() {
                Ok(())
                    if is_members_only && self.account.is_none() && !is_for_outsiders(&request) =>
                {
                    answer.give(Err(members_only()));
                }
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
        self.client.encoding.decode(bytes).map_err(unreadable)
    }

    /// Play goes straight to the match's actor. What needs the database waits in a lane of its own,
    /// so that it never holds a move up.
    async fn handle(&mut self, request: Request, answer: Responder) {
        if !self.knows_all_rules()
            && let Err(refusal) = Box::pin(self.check_rules(&request)).await
        {
            return answer.give(Err(refusal));
        }
        let leave = |who: &Account, seat, resign| {
            MatchAction::Seating(SeatingAction::Leave { player: who.player.id, seat, resign })
        };
        let (match_id, action) = match (request, &self.account) {
            (Request::Propose { match_id, proposal }, Some(who)) => {
                (match_id, MatchAction::Propose { player: who.player.id, proposal })
            }
            (Request::Follow(follow), who) => (
                follow.match_id,
                MatchAction::Follow { client: self.client.clone(), who: who.clone(), follow },
            ),
            // For a person, the database must first say that nobody there has blocked them.
            (Request::Join { match_id, seat, code }, Some(who)) if who.player.kind.is_bot() => (
                match_id,
                MatchAction::Seating(SeatingAction::Join { who: Account::clone(who), seat, code }),
            ),
            (Request::Leave { match_id, seat }, Some(who)) => (match_id, leave(who, seat, false)),
            (Request::Resign { match_id, seat }, Some(who)) => (match_id, leave(who, seat, true)),
            (Request::OfferAbort { match_id, if_all_leave }, Some(who)) => (
                match_id,
                MatchAction::Seating(SeatingAction::OfferAbort {
                    player: who.player.id,
                    if_all_leave,
                }),
            ),
            (Request::Unfollow { match_id, seat }, _) => {
                return self.unfollow(match_id, seat, answer);
            }
            (Request::Watch { match_id, seat, channel, detail }, _) => {
                let (client, channel) = (self.client.clone(), self.client.channels.open(channel));
                (
                    match_id,
                    MatchAction::Watch(Watcher {
                        client,
                        seat,
                        channel,
                        detail,
                        is_mirrored: false,
                    }),
                )
            }
            (Request::Unwatch { channel }, _) => {
                self.client.channels.close(channel);
                return answer.give(Ok(Reply::Done));
            }
            (Request::Relay { channel, note }, _) => {
                return answer
                    .give(self.client.channels.deliver_note(channel, note).map(|()| Reply::Done));
            }
            (Request::Regions { match_id }, _) => (match_id, MatchAction::Regions(self.client.id)),
            (Request::Ping, _) => return answer.give(Ok(Reply::Done)),
            (request, _) if sign_in::changes_account(&request) => {
                return Box::pin(self.change_account(request, answer)).await;
            }
            (request, who) => {
                let queued = Box::new(QueuedRequest { request, who: who.clone(), answer });
                if let Err(refused) = self.queue.try_send(queued) {
                    let why = format_args!("{QUEUED_REQUESTS} requests are waiting already");
                    let busy = Reason::Limit.because(why).retry_after(Duration::from_secs(1));
                    refused.into_inner().answer.give(Err(busy));
                }
                return;
            }
        };
        self.net.matches.send(match_id, MatchRequest { action, answer });
    }

    fn unfollow(&self, match_id: MatchId, seat: Option<Seat>, answer: Responder) {
        let order =
            MatchRequest { action: MatchAction::Unfollow { client: self.client.id, seat }, answer };
        if let Some(order) = self.net.matches.send_if_running(match_id, order) {
            self.net.matches.presence.unfollow(self.client.id, match_id, seat);
            order.answer.give(Ok(Reply::Done));
        }
    }
}

/// What a server for members only takes before a sign-in.
fn is_for_outsiders(request: &Request) -> bool {
    matches!(request, Request::Ping) || sign_in::changes_account(request)
}

fn not_signed_in() -> Rejection {
    Reason::NotSignedIn.because("sign in first")
}
