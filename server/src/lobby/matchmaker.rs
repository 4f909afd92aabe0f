//! Runs the quick-match queues: people with people, and bots with bots. The leader has the queues.
//! Each node remembers who waits on its own connections, and tells a new leader of them.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bastide_protocol::{
    MatchSpec, Options, Pairing, PlayerId, Reason, Rejection, Seat, Seed, ServerMessage,
};
use bastide_store::{self as store, NodeId, WaitOutcome, rating::Skill, secret};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{Lobby, Seats, queue::Queue};
use crate::{
    analytics::Analytics,
    cluster::members::Members,
    matches::{client::ClientId, presence::Account},
};

/// What nodes tell each other about the queues.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum QueueMail {
    /// To the leader, who has the queue.
    Waits(Waiter),
    Leaves(Waiter),
    /// From the leader: the receiver is to make their match.
    Pair(Vec<Waiter>),
    /// To a waiter's own node. Without a pairing, the match could not be made.
    Paired(ClientId, Option<Pairing>),
}

pub(crate) struct Matchmaker {
    lobby: Arc<Lobby>,
    analytics: Arc<Analytics>,
    zero: Instant,
    /// By game, and by whether those waiting are bots.
    queues: Mutex<HashMap<(String, bool), Queue<Waiter>>>,
    own: Mutex<HashMap<ClientId, Waiter>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Waiter {
    node: NodeId,
    #[serde(rename = "peer")]
    client: ClientId,
    who: Account,
    game: String,
    seats: usize,
    rating: i32,
    /// That of `who`, which does not travel with it.
    #[serde(default)]
    address: u64,
    #[serde(default)]
    blocked: Vec<PlayerId>,
}

impl Waiter {
    fn may_meet(&self, other: &Self) -> bool {
        !self.blocked.contains(&other.who.player.id) && !other.blocked.contains(&self.who.player.id)
    }
}

impl Matchmaker {
    pub fn new(lobby: Arc<Lobby>, analytics: Arc<Analytics>) -> Arc<Self> {
        Arc::new(Self {
            lobby,
            analytics,
            zero: Instant::now(),
            queues: Mutex::default(),
            own: Mutex::default(),
        })
    }

    fn mail(self: &Arc<Self>, to: NodeId, mail: QueueMail) {
        let cluster = &self.lobby.cluster;
        if to == cluster.own() { self.handle_mail(mail) } else { cluster.outbox.post(to, &mail) }
    }

    pub fn handle_mail(self: &Arc<Self>, mail: QueueMail) {
        match mail {
            QueueMail::Waits(waiter) => self.enter(waiter),
            QueueMail::Leaves(waiter) => self.leave(&waiter),
            QueueMail::Pair(group) => drop(tokio::spawn(self.clone().pair(group))),
            QueueMail::Paired(client, pairing) => self.tell_waiter(client, pairing),
        }
    }

    fn enter(&self, waiter: Waiter) {
        let (mut queues, player) = (self.queues.lock(), &waiter.who.player);
        queues.values_mut().for_each(|queue| queue.leave(player.id, |_| true));
        let queue = queues.entry((waiter.game.clone(), player.kind.is_bot()));
        let queue = queue.or_insert_with(|| Queue::new(waiter.seats));
        queue.enter(player.id, waiter.rating, waiter, self.zero.elapsed());
    }

    fn leave(&self, waiter: &Waiter) {
        let is_meant = |it: &Waiter| (it.node, it.client) == (waiter.node, waiter.client);
        self.queues.lock().values_mut().for_each(|it| it.leave(waiter.who.player.id, is_meant));
    }

    pub async fn enqueue(
        self: &Arc<Self>,
        client: ClientId,
        who: &Account,
        game: String,
    ) -> Result<(), Rejection> {
        let checked = self.lobby.matches.games.rules(&game)?.check(&Options::default());
        let seating = checked.map_err(|why| Reason::Internal.because(why))?.1;
        let ratings = self.lobby.store.ratings(who.player.id).await.map_err(store::rejection)?;
        let rated = ratings.iter().find(|rated| rated.game == game);
        let rating = rated.map_or(Skill::NEW.shown(), |rated| rated.rating).points;
        let seats = seating.min.max(2).min(seating.max.max(1)) as usize;
        let blocked = self.lobby.store.blocked_by(who.player.id).await.map_err(store::rejection)?;
        let waiter = Waiter {
            node: self.lobby.cluster.own(),
            client,
            who: who.clone(),
            game,
            seats,
            rating,
            address: who.address,
            blocked,
        };
        self.analytics.waits.begin(who.player.id, client, &waiter.game);
        self.own.lock().insert(client, waiter.clone());
        self.tell_leader(QueueMail::Waits(waiter));
        Ok(())
    }

    /// Ends the wait that this connection began.
    pub fn unqueue(self: &Arc<Self>, client: ClientId, outcome: WaitOutcome) {
        let Some(waiter) = self.own.lock().remove(&client) else { return };
        self.analytics.waits.end(waiter.who.player.id, client, outcome);
        self.tell_leader(QueueMail::Leaves(waiter));
    }

    fn tell_leader(self: &Arc<Self>, mail: QueueMail) {
        let leader = self.lobby.cluster.members.borrow().leader();
        self.mail(leader, mail);
    }

    /// Brings the queues past a change of the nodes.
    pub fn requeue(self: &Arc<Self>, earlier: &Members, members: &Members) {
        let has_resigned = earlier.leader() == earlier.own && members.leader() != members.own;
        let has_gone = |node| earlier.member(node).is_some() && members.member(node).is_none();
        for queue in self.queues.lock().values_mut() {
            queue.retain(|waiter| !has_resigned && !has_gone(waiter.node));
        }
        if (earlier.leader(), earlier.own) != (members.leader(), members.own) {
            for waiter in self.own.lock().values_mut() {
                waiter.node = members.own;
                self.mail(members.leader(), QueueMail::Waits(waiter.clone()));
            }
        }
    }

    /// One round: starts the matches that can be made, and offers a bot to the tired.
    pub async fn make_matches(self: &Arc<Self>) {
        let now = self.zero.elapsed();
        let patience = Duration::from_millis(self.lobby.ops.config.matches.bot_offer_ms.into());
        let (mut groups, mut tired) = (Vec::new(), Vec::new());
        for ((_, bots), queue) in self.queues.lock().iter_mut() {
            groups.extend(queue.poll_groups(now, Waiter::may_meet));
            let overdue = queue.poll_overdue(now, patience).into_iter().filter(|_| !bots);
            tired.extend(overdue.cloned());
        }
        groups.into_iter().for_each(|group| self.mail(self.lobby.place(), QueueMail::Pair(group)));
        if tired.is_empty() {
            return;
        }
        let bots = self.lobby.list_bots().await.unwrap_or_default();
        for Waiter { node, client, game, rating, .. } in tired {
            let able = bots.iter().filter(|bot| bot.game == game);
            if let Some(bot) = able.min_by_key(|bot| bot.rating.points.abs_diff(rating)) {
                self.mail(node, QueueMail::Paired(client, Some(Pairing::Bot(bot.clone()))));
            }
        }
    }

    async fn pair(self: Arc<Self>, mut group: Vec<Waiter>) {
        Seed::from_bytes(secret::random()).dice(0).shuffle(&mut group);
        let Some(first) = group.first() else { return };
        let start = async {
            let spec = MatchSpec::new(&first.game, group.len() as u32);
            let seats = Seats::Filled(group.iter().map(|waiter| waiter.who.clone()).collect());
            let creator = Account { address: first.address, ..first.who.clone() };
            let info =
                self.lobby.create(self.lobby.draft_offered(spec, &creator).await?, seats).await?;
            // It is answered once the match has started, which it will in any case.
            let _ = self.lobby.seat(&first.who, &info, Some(Seat(0))).await;
            Ok::<_, Rejection>(info.id)
        };
        let started = start.await.ok();
        for (seat, waiter) in (0..).map(Seat).zip(&group) {
            let pairing = started.map(|match_id| Pairing::Seated { match_id, seat });
            self.mail(waiter.node, QueueMail::Paired(waiter.client, pairing));
        }
    }

    /// Without a pairing, the player waits on.
    fn tell_waiter(self: &Arc<Self>, client: ClientId, pairing: Option<Pairing>) {
        let Some(pairing) = pairing else {
            let waiter = self.own.lock().get(&client).cloned();
            return waiter
                .into_iter()
                .for_each(|waiter| self.tell_leader(QueueMail::Waits(waiter)));
        };
        if let Pairing::Seated { match_id, .. } = pairing {
            self.unqueue(client, WaitOutcome::Matched(match_id));
        } else if let Some(waiter) = self.own.lock().get(&client) {
            self.analytics.waits.note_bot_offer(waiter.who.player.id);
        }
        self.lobby
            .matches
            .presence
            .client(client)
            .inspect(|client| client.send(&ServerMessage::Pairing(pairing)));
    }
}
