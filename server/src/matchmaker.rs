//! Runs the quick-match queues: people with people, and bots with bots.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bastide_protocol::{
    MatchSpec, Options, Pairing, PlayerId, Reason, Rejection, Seat, Seed, ServerMessage,
};
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::{
    node::Node,
    peer::{Peer, PeerId},
    presence::Account,
    queue::Queue,
    rating::Skill,
    secret, store,
};

pub(crate) struct Matchmaker {
    zero: Instant,
    /// By game, and by whether those waiting are bots.
    queues: Mutex<HashMap<(String, bool), Queue<Waiter>>>,
}

#[derive(Clone)]
struct Waiter {
    peer: Arc<Peer>,
    who: Arc<Account>,
    rating: i32,
}

impl Matchmaker {
    pub fn new() -> Self {
        Self { zero: Instant::now(), queues: Mutex::default() }
    }

    /// Ends the wait that this connection began.
    pub fn leave(&self, player: PlayerId, peer: PeerId) {
        let is_meant = |waiter: &Waiter| waiter.peer.id == peer;
        self.queues.lock().values_mut().for_each(|queue| queue.leave(player, is_meant));
    }

    /// Lets a group whose match could not be made wait on.
    fn put_back(&self, game: String, group: Vec<Waiter>) {
        let bots = group.iter().any(|waiter| waiter.who.player.kind.is_bot());
        let mut queues = self.queues.lock();
        let Some(queue) = queues.get_mut(&(game, bots)) else { return };
        for waiter in group.into_iter().filter(|waiter| !waiter.peer.is_closed()) {
            queue.enter(waiter.who.player.id, waiter.rating, waiter, self.zero.elapsed());
        }
    }
}

impl Node {
    pub async fn enqueue(
        &self,
        peer: &Arc<Peer>,
        who: &Arc<Account>,
        game: String,
    ) -> Result<(), Rejection> {
        let checked = self.rules(&game)?.check(&Options::default());
        let seating = checked.map_err(|why| Reason::Internal.because(why))?.1;
        let ratings = self.store.ratings(who.player.id).await.map_err(store::rejection)?;
        let rated = ratings.iter().find(|rated| rated.game == game);
        let rating = rated.map_or(Skill::NEW.shown(), |rated| rated.rating).points;

        let (player, waiter) =
            (who.player.id, Waiter { peer: peer.clone(), who: who.clone(), rating });
        let mut queues = self.matchmaker.queues.lock();
        queues.values_mut().for_each(|queue| queue.leave(player, |_| true));
        let seats = seating.min.max(2).min(seating.max.max(1)) as usize;
        let queue =
            queues.entry((game, who.player.kind.is_bot())).or_insert_with(|| Queue::new(seats));
        queue.enter(player, rating, waiter, self.matchmaker.zero.elapsed());
        Ok(())
    }

    /// One round: starts the matches that can be made, and offers a bot to the tired.
    pub async fn make_matches(self: &Arc<Self>) {
        let now = self.matchmaker.zero.elapsed();
        let patience = Duration::from_millis(self.config.matches.bot_offer_ms.into());
        let mut tired = Vec::new();
        for ((game, bots), queue) in self.matchmaker.queues.lock().iter_mut() {
            for group in queue.poll_groups(now) {
                tokio::spawn(self.clone().pair(game.clone(), group));
            }
            let overdue = queue.poll_overdue(now, patience).into_iter().filter(|_| !bots);
            tired.extend(
                overdue.map(|(waiter, rating)| (game.clone(), waiter.peer.clone(), rating)),
            );
        }
        if tired.is_empty() {
            return;
        }
        let bots = self.list_bots().await.unwrap_or_default();
        for (game, peer, rating) in tired {
            let able = bots.iter().filter(|bot| bot.game == game);
            if let Some(bot) = able.min_by_key(|bot| bot.rating.points.abs_diff(rating)) {
                peer.send(&ServerMessage::Pairing(Pairing::Bot(bot.clone())));
            }
        }
    }

    async fn pair(self: Arc<Self>, game: String, mut group: Vec<Waiter>) {
        Seed::from_bytes(secret::random()).dice(0).shuffle(&mut group);
        let start = async {
            let spec = MatchSpec::new(&game, group.len() as u32);
            let keep = group.iter().map(|waiter| waiter.who.player.id).collect();
            let info = self.create(spec, group[0].who.player.id, None, Some(keep)).await?;
            for (seat, waiter) in (0..).map(Seat).zip(&group) {
                self.seat(&waiter.who, &info, seat).await?;
            }
            Ok::<_, Rejection>(info.id)
        };
        let Ok(match_id) = start.await else { return self.matchmaker.put_back(game, group) };
        for (seat, Waiter { peer, .. }) in (0..).map(Seat).zip(&group) {
            peer.send(&ServerMessage::Pairing(Pairing::Seated { match_id, seat }));
        }
    }
}
