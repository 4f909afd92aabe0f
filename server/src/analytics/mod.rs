//! Background jobs: filing actions, working out players' types, and deleting what is too old.
//! The leader does it. All that it has still to do can be read from the store, so a crash loses none.

pub(crate) mod reviews;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bastide_analytics::Model;
use bastide_protocol::PlayerId;
use bastide_store::{self as store, Store};
use chrono::TimeDelta;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep, sleep_until};

use crate::cluster::Cluster;

const ROUND: Duration = Duration::from_secs(2);
/// Actions are filed this often. A round writes the last pages of every match and player that has acted, so after a
/// long one the next waits so many times as long, up to the second time.
const FILING: [Duration; 2] = [Duration::from_millis(1800), Duration::from_secs(20)];
const FILING_PAUSE: u32 = 30;
/// A round with fewer was only held up by something else.
const MANY_ACTIONS: usize = 1000;
/// A player who keeps playing is typed again this often.
const REST: TimeDelta = TimeDelta::seconds(15);
/// After each of its commits typing pauses this many times as long as it has worked, which bounds its
/// share of the server.
const PAUSE: u32 = 20;
const PLAYERS_PER_COMMIT: usize = 50;
/// How many of those who have not played lately are typed in a round, when a model is new.
const BACKLOG_PER_ROUND: usize = 200;
const FORGETTING: Duration = Duration::from_secs(3600);

/// A game's model in force.
#[derive(Clone)]
pub(crate) struct InForce {
    pub version: i64,
    pub model: Arc<Model>,
}

#[derive(Default)]
struct Typing {
    in_force: Option<InForce>,
    /// The last version that was looked at, which may have been unreadable.
    seen: i64,
    backlog: Vec<PlayerId>,
}

/// An outage is the committer's to report, and the next round makes up for it.
fn log_failure(what: &str, outcome: store::Result<()>) {
    match outcome {
        Err(error @ store::Error::Database(_)) => tracing::warn!(%error, "cannot {what}"),
        Err(error) => tracing::debug!(%error, "cannot {what}"),
        Ok(()) => {}
    }
}

pub(crate) struct Analytics {
    store: Store,
    cluster: Arc<Cluster>,
    games: Vec<&'static str>,
    /// By game.
    typing: Mutex<BTreeMap<&'static str, Typing>>,
}

impl Analytics {
    pub fn new(store: Store, cluster: Arc<Cluster>, games: Vec<&'static str>) -> Arc<Self> {
        Arc::new(Self { store, cluster, games, typing: Mutex::default() })
    }

    fn with<T>(&self, game: &'static str, work: impl FnOnce(&mut Typing) -> T) -> T {
        work(self.typing.lock().entry(game).or_default())
    }

    pub fn in_force(&self, game: &str) -> Option<InForce> {
        self.typing.lock().get(game)?.in_force.clone()
    }

    /// Runs for as long as the server does.
    pub async fn run(self: Arc<Self>, forgets: bool, days: u32) {
        let filing = async {
            loop {
                let (began, mut filed) = (Instant::now(), 0);
                if self.cluster.leads() {
                    log_failure(
                        "file actions",
                        self.store.file_actions().await.map(|it| filed = it),
                    );
                }
                let pause = if filed > MANY_ACTIONS {
                    began.elapsed() * FILING_PAUSE
                } else {
                    Duration::ZERO
                };
                sleep_until(began + pause.clamp(FILING[0], FILING[1])).await;
            }
        };
        let typing = async {
            loop {
                log_failure("type players", self.type_players(REST, PAUSE).await);
                sleep(ROUND).await;
            }
        };
        let forgetting = async {
            if !forgets {
                return;
            }
            loop {
                if self.cluster.leads() {
                    log_failure("delete unused uploads", self.store.expire_uploads().await);
                }
                if self.cluster.leads() && days > 0 {
                    log_failure("delete what is too old", self.store.forget(days).await);
                }
                sleep(FORGETTING).await;
            }
        };
        tokio::join!(filing, typing, forgetting);
    }

    /// Brings all up to date at once, for a server that is stopping.
    pub async fn finish(&self) {
        if self.cluster.leads() {
            log_failure("file actions", self.store.file_actions().await.map(drop));
            log_failure("type players", self.type_players(TimeDelta::zero(), 0).await);
        }
    }

    /// Takes over any model that is newer than the one in force.
    pub async fn adopt_models(&self) -> store::Result<()> {
        for &game in self.games.iter() {
            let Some((version, _)) = self.store.model_version(game).await? else { continue };
            if self.with(game, |typing| typing.seen == version) {
                continue;
            }
            match self.store.model(game, version).await {
                Ok(model) => {
                    let backlog =
                        self.store.untyped(game, version, TimeDelta::zero(), true).await?;
                    let in_force = Some(InForce { version, model: model.into() });
                    self.with(game, |it| *it = Typing { in_force, seen: version, backlog });
                }
                Err(store::Error::Decode(error)) => {
                    tracing::error!(
                        "version {version} of the types of {game} is not used: {error}"
                    );
                    self.with(game, |typing| typing.seen = version);
                }
                Err(passing) => return Err(passing),
            }
        }
        Ok(())
    }

    async fn type_players(&self, rest: TimeDelta, pause: u32) -> store::Result<()> {
        let mut began = Instant::now();
        self.adopt_models().await?;
        for &game in self.games.iter().filter(|_| self.cluster.leads()) {
            let Some(InForce { version, model }) = self.in_force(game) else { continue };
            let mut players = self.store.untyped(game, version, rest, false).await?;
            let (kept, old) = self.with(game, |Typing { backlog, .. }| {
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
                let model = model.clone();
                let judge = move || evidence.iter().map(|it| it.judge(&model)).collect::<Vec<_>>();
                let findings = tokio::task::spawn_blocking(judge).await.unwrap_or_default();
                self.store.note_types(game, version, &findings).await?;
                sleep((began.elapsed() * pause).min(30 * ROUND)).await;
                began = Instant::now();
            }
            self.with(game, |typing| typing.backlog.truncate(kept));
        }
        Ok(())
    }
}
