//! Keeps the stored table and the ratings up to date, at a bounded cost.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use bastide_protocol::{
    Rejection,
    tournament::{Estimate, GameOutcome, TestState, TournamentGame, TournamentStanding},
};
use bastide_store::EntrantRecord;
use bastide_tournament::{Evidence, Rating, Standing};
use tokio::{task::JoinHandle, time::Instant};

use super::Director;

/// The table is stored this often at most. It follows from the results, so a crash loses none of it.
const STORING: Duration = Duration::from_secs(1);
/// A large one is stored less often: by this much for each entrant, since most places change each time.
const STORING_PER_ENTRANT: Duration = Duration::from_millis(4);
/// After ratings have been worked out, so many times as long passes before they are again.
const RATING_REST: u32 = 20;

type Ratings = BTreeMap<u32, Rating>;

/// What the pairing code does not count of an entrant.
#[derive(Clone, Copy, Default)]
struct Counts {
    unopposed: u32,
    missed: u32,
    lost_turns: u32,
}

pub(super) struct Table {
    counts: HashMap<u32, Counts>,
    is_outdated: bool,
    store_at: Instant,
    ratings: Ratings,
    are_ratings_outdated: bool,
    /// Gives new ratings, and how long they took.
    rating: Option<JoinHandle<(Ratings, Duration)>>,
    rate_at: Instant,
}

impl Table {
    pub fn new() -> Self {
        let ((counts, ratings, rating), now) = (Default::default(), Instant::now());
        Self {
            counts,
            is_outdated: true,
            store_at: now,
            ratings,
            are_ratings_outdated: false,
            rating,
            rate_at: now,
        }
    }

    pub fn outdate(&mut self) {
        self.is_outdated = true;
    }

    pub fn count(&mut self, game: &TournamentGame) {
        (self.is_outdated, self.are_ratings_outdated) = (true, true);
        for seat in &game.seats {
            let counts = self.counts.entry(seat.entrant).or_default();
            counts.unopposed += u32::from(seat.outcome == Some(GameOutcome::Unopposed));
            counts.missed += u32::from(seat.outcome == Some(GameOutcome::Absent));
            counts.lost_turns = counts.lost_turns.saturating_add(seat.lost_turns);
        }
    }

    /// An entrant's `old` line with what the games now say. A version of a bot whose games have all left a
    /// ladder's memory keeps its last rating.
    fn line(
        &self,
        new: &Standing,
        old: &TournamentStanding,
        has_results: bool,
    ) -> TournamentStanding {
        let &Standing {
            place,
            points,
            wins,
            draws,
            losses,
            buchholz_cut1,
            buchholz,
            sonneborn_berger,
            ..
        } = new;
        let rating = self.ratings.get(&new.entrant).map(|&Rating { points, low, high }| Estimate {
            points,
            low,
            high,
        });
        let Counts { unopposed, missed, lost_turns } =
            self.counts.get(&new.entrant).copied().unwrap_or_default();
        TournamentStanding {
            place: has_results.then_some(place),
            points,
            wins,
            draws,
            losses,
            unopposed,
            missed,
            lost_turns,
            buchholz_cut1,
            buchholz,
            sonneborn_berger,
            rating: rating.or(old.rating),
            ..old.clone()
        }
    }
}

fn test_state(
    Evidence { llr, bounds: [lower, upper], meetings, has_passed }: Evidence,
) -> TestState {
    TestState { llr, lower, upper, meetings, passed: has_passed }
}

impl Director {
    /// Takes the ratings that are ready, and has new ones worked out. It waits only for the last.
    async fn update_ratings(&mut self, is_final: bool) -> Result<(), Rejection> {
        let mut new = None;
        if let Some(rating) = self.table.rating.take_if(|it| is_final || it.is_finished())
            && let Ok((ratings, took)) = rating.await
        {
            (new, self.table.rate_at) =
                (Some(ratings), Instant::now() + (took * RATING_REST).max(STORING));
        }
        let is_due =
            is_final || (self.table.rating.is_none() && Instant::now() >= self.table.rate_at);
        if is_due && std::mem::take(&mut self.table.are_ratings_outdated) {
            let results = self.compute(|state| state.results()).await?;
            let rating = self.tournaments.ops.shares.background.spawn_blocking(move || {
                let began = Instant::now();
                (results.ratings(), began.elapsed())
            });
            match is_final {
                true => new = rating.await.ok().map(|it| it.0),
                false => self.table.rating = Some(rating),
            }
        }
        let Some(ratings) = new else { return Ok(()) };
        // A ladder is ordered by these.
        for (entrant, &Rating { points, low, high }) in &ratings {
            if let Some(mut record) = self.entrants.get(entrant).cloned() {
                record.standing.rating = Some(Estimate { points, low, high });
                self.tell_of(&record);
            }
        }
        (self.table.ratings, self.table.is_outdated) = (ratings, true);
        Ok(())
    }

    /// Adds the lines that have changed to the step.
    pub(super) async fn update_table(&mut self, is_final: bool) -> Result<(), Rejection> {
        self.update_ratings(is_final).await?;
        if !self.table.is_outdated || !(is_final || Instant::now() >= self.table.store_at) {
            return Ok(());
        }
        let pause = (STORING_PER_ENTRANT * self.entrants.len() as u32).clamp(STORING, 10 * STORING);
        (self.table.is_outdated, self.table.store_at) = (false, Instant::now() + pause);
        let (standings, evidence) =
            self.compute(|state| (state.standings(), state.evidence())).await?;
        self.record.info.test = evidence.map(test_state);
        for new in standings {
            let Some(EntrantRecord { standing, .. }) = self.entrants.get_mut(&new.entrant) else {
                continue;
            };
            let line = self.table.line(&new, standing, self.record.info.games > 0);
            if line != *standing {
                self.step.standings.push(line.clone());
                *standing = line;
            }
        }
        Ok(())
    }
}
