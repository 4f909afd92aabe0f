//! Follows the waits in the queue of this node's players, and stores each when it has ended.

use std::collections::HashMap;

use bastide_protocol::PlayerId;
use bastide_store::{self as store, OTHER_MATCH_MS, Store, Wait, WaitOutcome, now_ms};
use parking_lot::Mutex;

use super::backlog::Backlog;
use crate::matches::client::ClientId;

struct Followed {
    wait: Wait,
    /// The connection that is in the queue. `None` once it has left.
    client: Option<ClientId>,
}

impl Followed {
    fn end(&mut self, outcome: WaitOutcome) {
        (self.client, self.wait.ended_ms, self.wait.outcome) = (None, now_ms(), outcome);
    }
}

/// A wait that ends without a match is held for a few seconds. If its player enters the same queue again
/// meanwhile, as after a reload, it goes on.
#[derive(Default)]
pub(crate) struct Waits {
    /// At most one for each game.
    players: Mutex<HashMap<PlayerId, Vec<Followed>>>,
    unstored: Backlog<Wait>,
}

impl Waits {
    /// A player is in one queue at a time, by the connection that asked last.
    pub fn begin(&self, player: PlayerId, client: ClientId, game: &str) {
        let mut players = self.players.lock();
        let own = players.entry(player).or_default();
        own.iter_mut()
            .filter(|it| it.client.is_some())
            .for_each(|it| it.end(WaitOutcome::Cancelled));
        match own.iter_mut().find(|it| it.wait.game == game) {
            Some(followed) => followed.client = Some(client),
            None => {
                let (began_ms, game, outcome) = (now_ms(), game.into(), WaitOutcome::Cancelled);
                let wait = Wait {
                    player,
                    game,
                    began_ms,
                    ended_ms: began_ms,
                    bot_offered: false,
                    outcome,
                };
                own.push(Followed { wait, client: Some(client) });
            }
        }
    }

    pub fn note_bot_offer(&self, player: PlayerId) {
        let mut players = self.players.lock();
        let own = players.get_mut(&player).into_iter().flatten();
        own.filter(|it| it.client.is_some()).for_each(|it| it.wait.bot_offered = true);
    }

    pub fn end(&self, player: PlayerId, client: ClientId, outcome: WaitOutcome) {
        let mut players = self.players.lock();
        let Some(own) = players.get_mut(&player) else { return };
        let Some(index) = own.iter().position(|it| it.client == Some(client)) else { return };
        own[index].end(outcome);
        if let WaitOutcome::Matched(_) = outcome {
            self.unstored.push(own.swap_remove(index).wait);
        }
    }

    /// Stores those that have ended. A server that `is_stopping` holds none back.
    pub async fn store(&self, store: &Store, is_stopping: bool) -> store::Result<()> {
        let now_ms = now_ms();
        let is_over = |it: &mut Followed| {
            it.client.is_none() && (is_stopping || it.wait.ended_ms + OTHER_MATCH_MS <= now_ms)
        };
        self.players.lock().retain(|_, own| {
            own.extract_if(.., is_over).for_each(|it| self.unstored.push(it.wait));
            !own.is_empty()
        });
        while let Some(waits) = self.unstored.oldest() {
            store.note_waits(&waits).await?;
            self.unstored.remove(waits.len());
        }
        Ok(())
    }
}
