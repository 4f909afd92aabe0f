//! The work behind the matches: filing their actions, telling players' types, forgetting the old.
//! The leader does it. All that it has still to do can be read from the store, so a crash loses none.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bastide_analytics::Model;
use bastide_protocol::PlayerId;
use chrono::TimeDelta;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use crate::node::Node;

const ROUND: Duration = Duration::from_secs(2);
/// After a round that has filed more actions than this, the next comes so soon. Each is then too short
/// to hold up a commit for long.
const BUSY: (usize, Duration) = (200, Duration::from_millis(200));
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

/// By game.
#[derive(Default)]
pub(crate) struct Analysis(Mutex<BTreeMap<&'static str, Typing>>);

impl Analysis {
    fn with<T>(&self, game: &'static str, work: impl FnOnce(&mut Typing) -> T) -> T {
        work(self.0.lock().entry(game).or_default())
    }

    pub fn in_force(&self, game: &str) -> Option<InForce> {
        self.0.lock().get(game)?.in_force.clone()
    }
}

/// An outage is the committer's to report, and the next round makes up for it.
fn shrug(what: &str, outcome: sqlx::Result<()>) {
    match outcome {
        Err(error @ sqlx::Error::Database(_)) => tracing::warn!(%error, "cannot {what}"),
        Err(error) => tracing::debug!(%error, "cannot {what}"),
        Ok(()) => {}
    }
}

impl Node {
    /// Runs for as long as the server does.
    pub async fn analyse(self: Arc<Self>, forgets: bool) {
        let filing = async {
            loop {
                let mut filed = 0;
                if self.cluster.leads() {
                    shrug("file actions", self.store.file_actions().await.map(|it| filed = it));
                }
                sleep(if filed > BUSY.0 { BUSY.1 } else { ROUND }).await;
            }
        };
        let typing = async {
            loop {
                shrug("type players", self.type_players(REST, PAUSE).await);
                sleep(ROUND).await;
            }
        };
        let days = self.config.analytics.retention_days;
        let forgetting = async {
            if !forgets {
                return;
            }
            loop {
                if self.cluster.leads() {
                    shrug("delete unused uploads", self.store.expire_uploads().await);
                }
                if self.cluster.leads() && days > 0 {
                    shrug("delete what is too old", self.store.forget(days).await);
                }
                sleep(FORGETTING).await;
            }
        };
        tokio::join!(filing, typing, forgetting);
    }

    /// Brings all up to date at once, for a server that is stopping.
    pub async fn finish_analysis(&self) {
        if self.cluster.leads() {
            shrug("file actions", self.store.file_actions().await.map(drop));
            shrug("type players", self.type_players(TimeDelta::zero(), 0).await);
        }
    }

    /// Takes over any model that is newer than the one in force.
    pub async fn adopt_models(&self) -> sqlx::Result<()> {
        for &game in self.games.keys() {
            let Some((version, _)) = self.store.model_version(game).await? else { continue };
            if self.analysis.with(game, |typing| typing.seen == version) {
                continue;
            }
            match self.store.model(game, version).await {
                Ok(model) => {
                    let backlog =
                        self.store.untyped(game, version, TimeDelta::zero(), true).await?;
                    let in_force = Some(InForce { version, model: model.into() });
                    self.analysis
                        .with(game, |it| *it = Typing { in_force, seen: version, backlog });
                }
                Err(sqlx::Error::Decode(error)) => {
                    tracing::error!(
                        "version {version} of the types of {game} is not used: {error}"
                    );
                    self.analysis.with(game, |typing| typing.seen = version);
                }
                Err(passing) => return Err(passing),
            }
        }
        Ok(())
    }

    async fn type_players(&self, rest: TimeDelta, pause: u32) -> sqlx::Result<()> {
        let mut began = Instant::now();
        self.adopt_models().await?;
        for &game in self.games.keys().filter(|_| self.cluster.leads()) {
            let Some(InForce { version, model }) = self.analysis.in_force(game) else { continue };
            let mut players = self.store.untyped(game, version, rest, false).await?;
            let (kept, old) = self.analysis.with(game, |Typing { backlog, .. }| {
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
            self.analysis.with(game, |typing| typing.backlog.truncate(kept));
        }
        Ok(())
    }
}
