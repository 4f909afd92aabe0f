//! The task that runs one tournament.
//!
//! In each pass it reads the orders and the matches that have ended, pairs, and stores all of that as one
//! step. Only then does it make matches. What it holds in memory is a copy: after any failure it ends, and
//! another director reads the tournament afresh.

mod launching;
mod loading;
mod pairing;
mod results;
mod table;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use bastide_protocol::{
    Reason, Rejection,
    tournament::{TournamentInfo, TournamentStatus as Status},
};
use bastide_store::{EntrantRecord, Pairing, Step, TournamentRecord, now_ms, rejection};
use bastide_tournament::Tournament;
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout},
};

pub(super) use self::pairing::MOST_GAMES;
use self::{launching::Launches, table::Table};
use super::{Tournaments, connections::TournamentMail};

/// The longest time between two passes. Only orders and results at other nodes wait for it.
const LOOKING: Duration = Duration::from_millis(500);
/// Passes are spaced by this much for each open game, so that a large tournament takes few transactions.
const SPACING_PER_GAME: Duration = Duration::from_millis(1);

#[derive(Clone, Copy)]
struct LastGame {
    round: u32,
    ended_at_ms: u64,
}

struct Director {
    tournaments: Arc<Tournaments>,
    record: TournamentRecord,
    epoch: u64,
    /// Shared with the threads on which it is paired and rated.
    state: Arc<Mutex<Tournament>>,
    min_seats: usize,
    entrants: HashMap<u32, EntrantRecord>,
    /// The pairings without a result, each with its match once that is made.
    open: BTreeMap<u64, Pairing>,
    next_number: u64,
    /// The number with which a ladder is read afresh, so that its oldest games leave the memory.
    reload_at: u64,
    /// The last match of each entrant who has lately played.
    last_games: HashMap<u32, LastGame>,
    /// What this pass is to store.
    step: Step,
    table: Table,
    launches: Launches,
    /// Since when it has had nobody to pair.
    stalled_since: Option<Instant>,
    /// Whether nothing more is to be paired.
    has_ended: bool,
    /// Whether a game cannot be played, so that it must pause.
    is_halted: bool,
    wake: Arc<Notify>,
}

/// Ends when the tournament has nothing more to do, or is another's to run.
pub(super) async fn run(tournaments: &Arc<Tournaments>, id: &str) -> Result<(), Rejection> {
    let Some(mut director) = Director::load(tournaments, id).await? else { return Ok(()) };
    while tournaments.directs() && !tournaments.ops.stop.is_cancelled() && director.pass().await? {
        let spacing = (SPACING_PER_GAME * director.open.len() as u32).min(LOOKING / 2);
        sleep(spacing).await;
        let _ = timeout(LOOKING - spacing, director.wake.notified()).await;
    }
    Ok(())
}

impl Drop for Director {
    fn drop(&mut self) {
        self.tournaments.matches.directors.remove(&self.record.name);
    }
}

impl Director {
    fn info(&self) -> &TournamentInfo {
        &self.record.info
    }

    fn has_own_bots(&self) -> bool {
        self.info().rules.own_bots.is_some()
    }

    /// The status that it is on its way to, if it is not to run on.
    fn target(&self) -> Option<Status> {
        let own =
            self.is_halted.then_some(Status::Paused).or(self.has_ended.then_some(Status::Finished));
        self.info().next_status.or(own)
    }

    /// Whether the games that are paired are still to be played.
    fn plays_on(&self) -> bool {
        !self.is_halted && matches!(self.target(), None | Some(Status::Finished))
    }

    /// The entrants whose time between games is not up yet.
    fn resting(&self) -> impl Iterator<Item = u32> {
        let since_ms = now_ms().saturating_sub(u64::from(self.info().rules.rest_s) * 1000);
        self.last_games.iter().filter(move |it| it.1.ended_at_ms > since_ms).map(|it| *it.0)
    }

    /// Pauses it, and tells why.
    fn halt(&mut self, why: String) {
        if !std::mem::replace(&mut self.is_halted, true) {
            tracing::info!(id = %self.info().id, "a tournament pauses: {why}");
            self.record.info.note = Some(why);
        }
    }

    /// Runs `work` on a thread that holds no move up.
    async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tournament) -> T + Send + 'static,
    ) -> Result<T, Rejection> {
        let state = self.state.clone();
        let working =
            self.tournaments.ops.shares.background.spawn_blocking(move || work(&mut state.lock()));
        working.await.map_err(|_| Reason::Internal.because("the tournament failed on the server"))
    }

    /// Gives whether to go on.
    async fn pass(&mut self) -> Result<bool, Rejection> {
        if !self.read_orders().await? {
            return Ok(false);
        }
        let before = self.info().clone();
        if !self.begin_if_due() {
            return Ok(false);
        }
        self.take_launches().await?;
        self.take_results().await?;
        if self.target().is_none() {
            self.pair().await?;
        }
        if self.plays_on() {
            self.forfeit_missing();
        }
        let is_busy = |it: &Pairing| self.plays_on() || self.is_under_way(it);
        let reached = self.target().filter(|_| !self.open.values().any(is_busy));
        self.update_table(reached.is_some()).await?;
        if let Some(status) = reached {
            self.close(status);
        }
        if !self.store_step(&before).await? || reached.is_some() {
            return Ok(false);
        }
        match self.target() {
            Some(Status::Cancelled) => self.call_off("its tournament was cancelled").await,
            Some(Status::Paused) if self.has_own_bots() => {
                self.call_off("its tournament was stopped").await
            }
            _ if self.plays_on() => self.launch(),
            _ => {}
        }
        self.call_again().await?;
        Ok(self.next_number < self.reload_at)
    }

    /// Starts it, or goes on after a pause, if it has been told to or its time has come. Gives whether it has
    /// anything to do.
    fn begin_if_due(&mut self) -> bool {
        let (info, now) = (&mut self.record.info, now_ms());
        let is_due = info.status == Status::Coming && info.starts_at_ms.is_some_and(|at| at <= now);
        if info.next_status.map_or(is_due, |it| it == Status::Running) {
            let pause =
                self.record.paused_at_ms.take().map_or(0, |since| now.saturating_sub(since));
            let length = info.rules.minutes.map(|minutes| u64::from(minutes) * 60_000);
            let unfinished = info.ends_at_ms.filter(|_| info.ended_at_ms.is_none());
            info.ends_at_ms = unfinished.map(|at| at + pause).or(length.map(|length| now + length));
            info.started_at_ms.get_or_insert(now);
            (info.status, info.next_status, info.note, info.ended_at_ms) =
                (Status::Running, None, None, None);
            (self.step.reached, self.is_halted) = (Some(Status::Running), false);
        }
        self.has_ended |=
            info.ends_at_ms.is_some_and(|at| at <= now) && info.status == Status::Running;
        info.status == Status::Running || info.next_status.is_some()
    }

    fn close(&mut self, status: Status) {
        let has_played = self
            .entrants
            .values()
            .map(|it| &it.standing)
            .any(|it| it.wins + it.draws + it.losses > 0);
        let info = &mut self.record.info;
        info.status =
            if status == Status::Finished && !has_played { Status::Cancelled } else { status };
        if info.status != status {
            info.note = Some("no game was played".into());
        } else if !self.is_halted && !self.has_ended {
            info.note = None;
        }
        info.ended_at_ms = status.is_over().then(now_ms);
        // If it has only just been told to start, that order is the one that has been carried out.
        self.step.reached.get_or_insert(status);
    }

    /// Gives `false` if the tournament has another director by now.
    async fn store_step(&mut self, before: &TournamentInfo) -> Result<bool, Rejection> {
        let (step, TournamentRecord { name, info, .. }) =
            (std::mem::take(&mut self.step), &self.record);
        if step.pairings.is_empty()
            && step.standings.is_empty()
            && step.reached.is_none()
            && info == before
        {
            return Ok(true);
        }
        let storing = self.tournaments.store.advance_tournament((name, self.epoch), info, &step);
        if !storing.await.map_err(rejection)? {
            return Ok(false);
        }
        if info.status.is_over() || !step.absent.is_empty() {
            let whom = Some(step.absent).filter(|_| !info.status.is_over());
            self.tournaments.tell(TournamentMail::Changed(info.id.clone(), whom));
        }
        Ok(true)
    }
}
