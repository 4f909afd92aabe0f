//! Runs play. Each match is an [`actor`], which [`Matches`] finds or starts.
//!
//! A move goes from its session to [`Matches::send`], through the match's [`inbox`] to
//! `MatchActor::handle`, and from the post to the store in `actor::committing`. Once it is committed it is
//! announced in `actor::announcing`. If another node has the match, [`remote`] carries it there.

mod actor;
pub(crate) mod adoption;
pub(crate) mod channel;
pub(crate) mod client;
mod inbox;
pub(crate) mod presence;
pub(crate) mod regions;
pub(crate) mod remote;
pub(crate) mod request;
pub(crate) mod responder;
pub(crate) mod rules;
pub(crate) mod scenery;
pub(crate) mod waiting;

use std::sync::Arc;

use bastide_protocol::{MatchId, PlayerId, Reason, Rejection, Seat, ServerMessage};
use bastide_store::{self as store, Committer, NodeId, Payer, Receipt, Record, Store, Write};
use dashmap::{DashMap, Entry};
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, mpsc};
use tokio_util::task::TaskTracker;

use self::{
    client::Client,
    inbox::{INBOX, Inbox, deliver},
    presence::Presence,
    regions::Regions,
    remote::{leased_regions::RegionInboxes, wire::FromMatch},
    request::{MatchRequest, no_such_match},
    rules::Games,
    scenery::Sceneries,
};
use crate::{
    cluster::Cluster,
    ops::{Ops, STOPPING, shares::pool::Claim, unavailable},
};

/// What one node tells another about a match.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MatchMail {
    /// The match is the receiver's to run.
    Adopt(MatchId),
    /// These players' overviews are out of date.
    Outdated(Vec<PlayerId>),
    /// So are these players', on the connections that do not follow this match.
    TurnPassed(MatchId, Vec<PlayerId>),
}

/// Why an actor is started.
pub(crate) enum Origin {
    /// The match has just been stored.
    Created { record: Box<Record>, place: Claim, guests: Option<Vec<PlayerId>>, owner: NodeId },
    /// It is not over, and has fallen to this node.
    Resumed,
    /// Someone has asked for it.
    Asked(Payer),
}

pub(crate) struct Matches {
    ops: Arc<Ops>,
    store: Store,
    committer: Committer,
    cluster: Arc<Cluster>,
    pub games: Arc<Games>,
    pub presence: Presence,
    pub sceneries: Arc<Sceneries>,
    pub regions: Regions,
    /// Wakes the task that runs a tournament on this node, by the tournament's name.
    pub directors: DashMap<String, Arc<Notify>>,
    inboxes: DashMap<MatchId, mpsc::Sender<Box<MatchRequest>>>,
    region_inboxes: RegionInboxes,
    pub tasks: TaskTracker,
}

impl Matches {
    pub fn new(
        ops: Arc<Ops>,
        (store, committer): (Store, Committer),
        cluster: Arc<Cluster>,
        games: Arc<Games>,
    ) -> std::io::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            sceneries: Sceneries::new(ops.clone(), store.clone(), games.clone()),
            regions: Regions::new(&ops.config.regions, !ops.is_transient)?,
            presence: Presence::default(),
            directors: DashMap::new(),
            inboxes: DashMap::new(),
            region_inboxes: RegionInboxes::new(),
            tasks: TaskTracker::new(),
            ops,
            store,
            committer,
            cluster,
            games,
        }))
    }

    /// The inbox of a match's actor. The entry is made before anything is loaded, so that any
    /// number of callers get one actor.
    pub fn start(
        self: &Arc<Self>,
        match_id: MatchId,
        origin: Origin,
    ) -> mpsc::Sender<Box<MatchRequest>> {
        let entry = self.inboxes.entry(match_id);
        if let Entry::Occupied(inbox) = &entry
            && !inbox.get().is_closed()
        {
            return inbox.get().clone();
        }
        let (sender, requests) = mpsc::channel(INBOX);
        entry.insert(sender.clone());
        let inbox = Inbox { requests, matches: self.clone(), match_id };
        let host = actor::recovery::run(self.clone(), match_id, origin, inbox);
        // The caller may be on a thread for ticks.
        self.tasks.spawn_on(host, &self.ops.network);
        sender
    }

    /// Gives a request to a match's actor.
    pub fn send(self: &Arc<Self>, match_id: MatchId, request: MatchRequest) {
        let mut undelivered = self.send_if_running(match_id, request);
        // The actor may leave between being found and being told.
        while let Some(request) = undelivered {
            if self.ops.stop.is_cancelled() {
                return request.answer.give(Err(unavailable(STOPPING)));
            }
            let asker = request.asker(&self.ops.shares);
            undelivered = deliver(&self.start(match_id, Origin::Asked(asker)), request);
        }
    }

    /// Gives the request back if the match has no actor now.
    pub fn send_if_running(
        &self,
        match_id: MatchId,
        request: MatchRequest,
    ) -> Option<MatchRequest> {
        match self.inboxes.get(&match_id).map(|inbox| inbox.clone()) {
            Some(inbox) => deliver(&inbox, request),
            None => Some(request),
        }
    }

    /// Has `node` run a match that is stored.
    pub fn hand_to(self: &Arc<Self>, node: NodeId, match_id: MatchId) {
        match node == self.cluster.own() {
            true => drop(self.start(match_id, Origin::Resumed)),
            false => self.cluster.outbox.post(node, &MatchMail::Adopt(match_id)),
        }
    }

    /// Tells these players, at any node, to ask for their overviews again.
    pub fn outdate_overviews(&self, players: Vec<PlayerId>) {
        if !players.is_empty() {
            self.presence.outdate_overviews(&players, None);
            self.cluster.mail_others(&MatchMail::Outdated(players));
        }
    }

    /// The same for a change of turn, which those who follow the match learn from its update.
    fn tell_turn_passed(&self, match_id: MatchId, players: Vec<PlayerId>) {
        if !players.is_empty() {
            self.presence.outdate_overviews(&players, Some(match_id));
            self.cluster.mail_others(&MatchMail::TurnPassed(match_id, players));
        }
    }

    pub fn handle_mail(self: &Arc<Self>, mail: MatchMail) {
        match mail {
            MatchMail::Adopt(match_id) => drop(self.start(match_id, Origin::Resumed)),
            MatchMail::Outdated(players) => self.presence.outdate_overviews(&players, None),
            MatchMail::TurnPassed(id, players) => {
                self.presence.outdate_overviews(&players, Some(id))
            }
        }
    }

    /// Spares a tournament that runs on this node the wait for its next look at the store.
    pub fn wake_director(&self, tournament: &str) {
        self.directors.get(tournament).inspect(|it| it.notify_one());
    }

    /// Stores a change to a match that has no actor.
    pub fn commit(&self, write: Write) -> Receipt {
        self.committer.submit(write)
    }

    pub async fn record(&self, match_id: MatchId) -> Result<Record, Rejection> {
        self.store.record(match_id).await.map_err(store::rejection)?.ok_or_else(no_such_match)
    }

    /// Why matches must wait, if they must.
    pub fn trouble(&self) -> Option<&'static str> {
        let lapse = || (!self.cluster.is_leased()).then_some("the server's database is away");
        self.committer.outage_now().or_else(lapse)
    }

    /// Lets a follower hear the match's chat. That is for the node that it is connected to.
    fn enter_room(
        &self,
        client: &Arc<Client>,
        match_id: MatchId,
        seat: Option<Seat>,
    ) -> Result<(), Rejection> {
        let most = self.ops.config.limits.follows_per_connection.get();
        if client.remote.is_none() && !self.presence.follow(client, match_id, seat, most as usize) {
            return Err(
                Reason::Limit.because(format_args!("a connection may follow {most} matches"))
            );
        }
        Ok(())
    }

    fn leave_room(&self, client: &Client, match_id: MatchId, seat: Option<Seat>) {
        match &client.remote {
            Some(remote) => remote.sender.send(FromMatch::Dropped(remote.id, seat)),
            None => self.presence.unfollow(client.id, match_id, seat),
        }
    }

    /// Sends a new follower the latest lines, without holding the match up.
    fn repeat_chat(self: &Arc<Self>, client: &Arc<Client>, match_id: MatchId, seat: Option<Seat>) {
        let turn = client.chat_reads.clone().try_acquire_owned().ok();
        let Some(turn) = turn.filter(|_| client.remote.is_none()) else { return };
        let (matches, client) = (self.clone(), client.clone());
        self.ops.network.spawn(async move {
            let store = matches.store.clone();
            let read = async move { store.chat(match_id, seat).await.map_err(store::rejection) };
            match matches
                .ops
                .shares
                .browse(matches.ops.shares.payer(client.from.address, None), read)
                .await
            {
                Ok(lines) => {
                    lines.into_iter().for_each(|line| client.send(&ServerMessage::Chat(line)))
                }
                Err(error) => tracing::debug!(%error, "cannot read a chat"),
            }
            drop(turn);
        });
    }
}
