//! Plays this command's bots in a tournament, and notes how they keep up.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use bastide_bots::{Conduct, Entry};
use bastide_protocol::{MatchId, Seat};
use futures_util::future::try_join_all;

use crate::play::Lineup;

struct Held {
    label: String,
    match_id: MatchId,
    seat: Seat,
    conduct: Arc<Conduct>,
}

/// The seats that are in play, and those in which something went wrong.
#[derive(Default)]
pub struct Seats(Mutex<Vec<Held>>);

impl Seats {
    fn lock(&self) -> MutexGuard<'_, Vec<Held>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays all the bots until the tournament is over. `entry` gives each one's, by its place in the list.
    pub async fn compete(&self, lineup: &Lineup<'_>, entry: impl Fn(u32) -> Entry) -> Result<()> {
        let bots = (0..).zip(&lineup.entrants).map(async |(place, entrant)| {
            let label = &entrant.label;
            let made = |match_id, seat, conduct| {
                let mut seats = self.lock();
                let has_failed = |it: &Conduct| it.lost_turns() > 0 || it.never_played().is_some();
                seats.retain(|it| Arc::strong_count(&it.conduct) > 1 || has_failed(&it.conduct));
                seats.push(Held { label: label.clone(), match_id, seat, conduct });
            };
            entrant.bot.maker.compete(&entrant.client, &entry(place), Some(label), &made).await
        });
        Ok(try_join_all(bots).await.map(drop)?)
    }

    pub fn conduct(&self) -> Vec<Arc<Conduct>> {
        self.lock().iter().map(|it| it.conduct.clone()).collect()
    }

    /// Names the first bot that never played, and why.
    pub fn absence(&self) -> Option<String> {
        self.lock().iter().find_map(|Held { label, match_id, conduct, .. }| {
            Some(format!("{label} never played in {match_id}: {}", conduct.never_played()?))
        })
    }

    /// The seats that have lost turns, with how many.
    pub fn lost_turns(&self) -> Vec<(MatchId, Seat, u32)> {
        let seats = self.lock();
        seats
            .iter()
            .map(|it| (it.match_id, it.seat, it.conduct.lost_turns()))
            .filter(|it| it.2 > 0)
            .collect()
    }
}
