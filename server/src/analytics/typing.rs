//! Works out the types of players, and of each seat in each match, with the models in force.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bastide_analytics::Model;
use bastide_protocol::{PlayerId, api::Fit};
use bastide_store::{self as store, SeatEvidence, Store};
use chrono::TimeDelta;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

const PLAYERS_PER_COMMIT: usize = 50;
/// How many of those who have not played lately are typed in a round, when a model is new.
const BACKLOG_PER_ROUND: usize = 200;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// A game's model in force.
#[derive(Clone)]
pub(crate) struct InForce {
    pub version: i64,
    pub model: Arc<Model>,
}

#[derive(Default)]
struct GameState {
    in_force: Option<InForce>,
    /// The last version that was looked at, which may have been unreadable.
    seen: i64,
    backlog: Vec<PlayerId>,
    /// The seats before this id may have the type of an earlier model.
    unchecked_seats: Option<i64>,
    /// Whether the host has been told to train this model again.
    has_advised: bool,
}

/// How hard a round works.
pub(super) struct Pace {
    /// A player who keeps playing is typed again this often.
    rest: TimeDelta,
    /// After each of its commits it pauses this many times as long as it has worked.
    pause: u32,
    /// After so many commits of a game's seats it leaves the rest to the next round, so that players do not
    /// wait for them.
    seat_commits: usize,
    began: Instant,
}

impl Pace {
    /// With a twentieth of the server's time.
    pub fn gentle() -> Self {
        Self { rest: TimeDelta::seconds(15), pause: 20, seat_commits: 10, began: Instant::now() }
    }

    pub fn at_once() -> Self {
        Self { rest: TimeDelta::zero(), pause: 0, seat_commits: usize::MAX, began: Instant::now() }
    }

    async fn pause(&mut self) {
        sleep((self.began.elapsed() * self.pause).min(LONGEST_PAUSE)).await;
        self.began = Instant::now();
    }
}

pub(crate) struct Typing {
    store: Store,
    games: Vec<&'static str>,
    states: Mutex<BTreeMap<&'static str, GameState>>,
}

impl Typing {
    pub(super) fn new(store: Store, games: Vec<&'static str>) -> Self {
        Self { store, games, states: Mutex::default() }
    }

    fn with<T>(&self, game: &'static str, work: impl FnOnce(&mut GameState) -> T) -> T {
        work(self.states.lock().entry(game).or_default())
    }

    pub fn in_force(&self, game: &str) -> Option<InForce> {
        self.states.lock().get(game)?.in_force.clone()
    }

    fn models(&self) -> Vec<(&'static str, InForce)> {
        self.games.iter().filter_map(|&game| Some((game, self.in_force(game)?))).collect()
    }

    /// Takes over any model that is newer than the one in force.
    pub async fn adopt_models(&self) -> store::Result<()> {
        for &game in self.games.iter() {
            let Some((version, _)) = self.store.model_version(game).await? else { continue };
            if self.with(game, |state| state.seen == version) {
                continue;
            }
            match self.store.model(game, version).await {
                Ok(model) => {
                    let state = GameState {
                        in_force: Some(InForce { version, model: model.into() }),
                        seen: version,
                        backlog: self.store.untyped(game, version, TimeDelta::zero(), true).await?,
                        unchecked_seats: Some(i64::MAX),
                        has_advised: false,
                    };
                    self.with(game, |it| *it = state);
                }
                Err(store::Error::Decode(error)) => {
                    tracing::error!(
                        "version {version} of the types of {game} is not used: {error}"
                    );
                    self.with(game, |state| state.seen = version);
                }
                Err(passing) => return Err(passing),
            }
        }
        Ok(())
    }

    /// Types those who have played lately, and some whose types are from an earlier model.
    pub(super) async fn round(&self, mut pace: Pace) -> store::Result<()> {
        for (game, in_force) in self.models() {
            self.type_players(game, &in_force, &mut pace).await?;
        }
        for (game, in_force) in self.models() {
            self.type_seats(game, &in_force, &mut pace).await?;
        }
        Ok(())
    }

    async fn type_players(
        &self,
        game: &'static str,
        in_force: &InForce,
        pace: &mut Pace,
    ) -> store::Result<()> {
        let mut players = self.store.untyped(game, in_force.version, pace.rest, false).await?;
        let (kept, old) = self.with(game, |GameState { backlog, .. }| {
            let kept = backlog.len().saturating_sub(BACKLOG_PER_ROUND);
            (kept, backlog[kept..].to_vec())
        });
        players.extend(old);
        players.sort_unstable();
        players.dedup();
        for players in players.chunks(PLAYERS_PER_COMMIT) {
            let mut evidence = Vec::new();
            for &player in players {
                evidence.push(self.store.evidence(player, game).await?);
            }
            let model = in_force.model.clone();
            let judge = move || evidence.iter().map(|it| it.judge(&model)).collect::<Vec<_>>();
            let findings = tokio::task::spawn_blocking(judge).await.unwrap_or_default();
            self.store.note_types(game, in_force.version, &findings).await?;
            pace.pause().await;
        }
        self.with(game, |state| state.backlog.truncate(kept));
        Ok(())
    }

    async fn type_seats(
        &self,
        game: &'static str,
        in_force: &InForce,
        pace: &mut Pace,
    ) -> store::Result<()> {
        let mut after = 0;
        for _ in 0..pace.seat_commits {
            let seats = self.store.seats_due(game, after).await?;
            let Some(last) = self.judge_seats(seats, in_force, pace).await? else { break };
            after = last;
        }
        if let Some(before) = self.with(game, |state| state.unchecked_seats) {
            let seats = self.store.seats_outdated(game, in_force.version, before).await?;
            let last = self.judge_seats(seats, in_force, pace).await?;
            self.with(game, |state| state.unchecked_seats = last);
        }
        Ok(())
    }

    /// Gives the id of the last.
    async fn judge_seats(
        &self,
        seats: Vec<SeatEvidence>,
        in_force: &InForce,
        pace: &mut Pace,
    ) -> store::Result<Option<i64>> {
        let Some(last) = seats.last().map(SeatEvidence::id) else { return Ok(None) };
        let model = in_force.model.clone();
        let judge = move || seats.iter().map(|it| it.judge(&model)).collect::<Vec<_>>();
        let findings = tokio::task::spawn_blocking(judge).await.unwrap_or_default();
        self.store.note_seat_types(in_force.version, &findings).await?;
        pace.pause().await;
        Ok(Some(last))
    }

    /// Says in the log, once for each model, when too many players fit none of its types.
    pub(super) async fn advise(&self) -> store::Result<()> {
        for (game, in_force) in self.models() {
            let Fit { players, fit_no_type, train_again } =
                self.store.model_fit(game, in_force.version).await?;
            if train_again && !self.with(game, |it| std::mem::replace(&mut it.has_advised, true)) {
                tracing::warn!(
                    "{fit_no_type} of last week's {players} players of {game} fit no type; train a model on them \
                     with `bastide types train --game {game} -o FILE --install`"
                );
            }
        }
        Ok(())
    }
}
