//! Runs the quick-match queues: people with people, and bots with bots. The leader has the queues.
//! Each node remembers who waits on its own connections, and tells a new leader of them.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bastide_protocol::{MatchSpec, Options, Pairing, Reason, Rejection, Seat, Seed, ServerMessage};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::{
    cluster::{Mail, NodeId, Roll},
    lobby::Seats,
    node::Node,
    peer::PeerId,
    presence::Account,
    queue::Queue,
    rating::Skill,
    secret, store,
};

pub(crate) struct Matchmaker {
    zero: Instant,
    /// By game, and by whether those waiting are bots.
    queues: Mutex<HashMap<(String, bool), Queue<Waiter>>>,
    own: Mutex<HashMap<PeerId, Waiter>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Waiter {
    node: NodeId,
    peer: PeerId,
    who: Account,
    game: String,
    seats: usize,
    rating: i32,
    /// That of `who`, which does not travel with it.
    #[serde(default)]
    address: u64,
}

impl Matchmaker {
    pub fn new() -> Self {
        Self { zero: Instant::now(), queues: Mutex::default(), own: Mutex::default() }
    }

    pub fn enter(&self, waiter: Waiter) {
        let (mut queues, player) = (self.queues.lock(), &waiter.who.player);
        queues.values_mut().for_each(|queue| queue.leave(player.id, |_| true));
        let queue = queues.entry((waiter.game.clone(), player.kind.is_bot()));
        let queue = queue.or_insert_with(|| Queue::new(waiter.seats));
        queue.enter(player.id, waiter.rating, waiter, self.zero.elapsed());
    }

    pub fn leave(&self, waiter: &Waiter) {
        let is_meant = |it: &Waiter| (it.node, it.peer) == (waiter.node, waiter.peer);
        self.queues.lock().values_mut().for_each(|it| it.leave(waiter.who.player.id, is_meant));
    }
}

impl Node {
    pub async fn enqueue(
        self: &Arc<Self>,
        peer: PeerId,
        who: &Account,
        game: String,
    ) -> Result<(), Rejection> {
        let checked = self.rules(&game)?.check(&Options::default());
        let seating = checked.map_err(|why| Reason::Internal.because(why))?.1;
        let ratings = self.store.ratings(who.player.id).await.map_err(store::rejection)?;
        let rated = ratings.iter().find(|rated| rated.game == game);
        let rating = rated.map_or(Skill::NEW.shown(), |rated| rated.rating).points;
        let seats = seating.min.max(2).min(seating.max.max(1)) as usize;
        let waiter = Waiter {
            node: self.cluster.own(),
            peer,
            who: who.clone(),
            game,
            seats,
            rating,
            address: who.address,
        };
        self.matchmaker.own.lock().insert(peer, waiter.clone());
        self.tell_leader(Mail::Waits(waiter));
        Ok(())
    }

    /// Ends the wait that this connection began.
    pub fn unqueue(self: &Arc<Self>, peer: PeerId) {
        let waiter = self.matchmaker.own.lock().remove(&peer);
        waiter.into_iter().for_each(|waiter| self.tell_leader(Mail::Leaves(waiter)));
    }

    fn tell_leader(self: &Arc<Self>, mail: Mail) {
        let leader = self.cluster.roll.borrow().leader();
        self.mail(leader, mail);
    }

    /// Brings the queues past a change of the nodes.
    pub fn requeue(self: &Arc<Self>, earlier: &Roll, roll: &Roll) {
        let has_resigned = earlier.leader() == earlier.own && roll.leader() != roll.own;
        let has_gone = |node| earlier.member(node).is_some() && roll.member(node).is_none();
        for queue in self.matchmaker.queues.lock().values_mut() {
            queue.retain(|waiter| !has_resigned && !has_gone(waiter.node));
        }
        if (earlier.leader(), earlier.own) != (roll.leader(), roll.own) {
            for waiter in self.matchmaker.own.lock().values_mut() {
                waiter.node = roll.own;
                self.mail(roll.leader(), Mail::Waits(waiter.clone()));
            }
        }
    }

    /// One round: starts the matches that can be made, and offers a bot to the tired.
    pub async fn make_matches(self: &Arc<Self>) {
        let now = self.matchmaker.zero.elapsed();
        let patience = Duration::from_millis(self.config.matches.bot_offer_ms.into());
        let (mut groups, mut tired) = (Vec::new(), Vec::new());
        for ((_, bots), queue) in self.matchmaker.queues.lock().iter_mut() {
            groups.extend(queue.poll_groups(now));
            let overdue = queue.poll_overdue(now, patience).into_iter().filter(|_| !bots);
            tired.extend(overdue.cloned());
        }
        groups.into_iter().for_each(|group| self.mail(self.place(), Mail::Pair(group)));
        if tired.is_empty() {
            return;
        }
        let bots = self.list_bots().await.unwrap_or_default();
        for Waiter { node, peer, game, rating, .. } in tired {
            let able = bots.iter().filter(|bot| bot.game == game);
            if let Some(bot) = able.min_by_key(|bot| bot.rating.points.abs_diff(rating)) {
                self.mail(node, Mail::Paired(peer, Some(Pairing::Bot(bot.clone()))));
            }
        }
    }

    pub async fn pair(self: Arc<Self>, mut group: Vec<Waiter>) {
        Seed::from_bytes(secret::random()).dice(0).shuffle(&mut group);
        let Some(first) = group.first() else { return };
        let start = async {
            let spec = MatchSpec::new(&first.game, group.len() as u32);
            let seats = Seats::Filled(group.iter().map(|waiter| waiter.who.clone()).collect());
            let creator = Account { address: first.address, ..first.who.clone() };
            let info = self.create(self.draft(spec, &creator).await?, seats).await?;
            // It is answered once the match has started, which it will in any case.
            let _ = self.seat(&first.who, &info, Seat(0)).await;
            Ok::<_, Rejection>(info.id)
        };
        let started = start.await.ok();
        for (seat, waiter) in (0..).map(Seat).zip(&group) {
            let pairing = started.map(|match_id| Pairing::Seated { match_id, seat });
            self.mail(waiter.node, Mail::Paired(waiter.peer, pairing));
        }
    }

    /// Without a pairing, the player waits on.
    pub fn tell_waiter(self: &Arc<Self>, peer: PeerId, pairing: Option<Pairing>) {
        let Some(pairing) = pairing else {
            let waiter = self.matchmaker.own.lock().get(&peer).cloned();
            return waiter.into_iter().for_each(|waiter| self.tell_leader(Mail::Waits(waiter)));
        };
        if matches!(pairing, Pairing::Seated { .. }) {
            self.unqueue(peer);
        }
        self.presence.peer(peer).inspect(|peer| peer.send(&ServerMessage::Pairing(pairing)));
    }
}
