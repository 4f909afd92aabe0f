//! Background jobs for analysts. Each node stores its visits and waits. The leader files actions, types
//! players and deletes what is too old; all that it has still to do can be read from the store, so a crash
//! loses none.

pub(crate) mod analyses;
mod backlog;
pub(crate) mod reviews;
pub(crate) mod typing;
mod visits;
mod waits;

use std::{sync::Arc, time::Duration};

use bastide_store::{self as store, Store};
use tokio::time::{Instant, sleep, sleep_until};

use self::{
    typing::{Pace, Typing},
    visits::Visits,
    waits::Waits,
};
use crate::cluster::Cluster;

const ROUND: Duration = Duration::from_secs(2);
/// Actions are filed this often. A round writes the last pages of every match and player that has acted, so after a
/// long one the next waits so many times as long, up to the second time.
const FILING: [Duration; 2] = [Duration::from_millis(1800), Duration::from_secs(20)];
const FILING_PAUSE: u32 = 30;
/// A round with fewer was only held up by something else.
const MANY_ACTIONS: usize = 1000;
const HOUR: Duration = Duration::from_secs(3600);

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
    pub typing: Typing,
    pub visits: Visits,
    pub waits: Waits,
}

impl Analytics {
    pub fn new(store: Store, cluster: Arc<Cluster>, games: Vec<&'static str>) -> Arc<Self> {
        let (typing, (visits, waits)) = (Typing::new(store.clone(), games), Default::default());
        Arc::new(Self { store, cluster, typing, visits, waits })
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
                log_failure("type players", self.type_players(Pace::gentle()).await);
                sleep(ROUND).await;
            }
        };
        let noting = async {
            loop {
                sleep(ROUND).await;
                self.store_visits(false).await;
            }
        };
        let forgetting = async {
            if !forgets {
                return;
            }
            loop {
                if self.cluster.leads() {
                    log_failure("delete unused uploads", self.store.expire_uploads().await);
                    log_failure("check the models' fit", self.typing.advise().await);
                }
                if self.cluster.leads() && days > 0 {
                    log_failure("delete what is too old", self.store.forget(days).await);
                }
                sleep(HOUR).await;
            }
        };
        tokio::join!(filing, typing, noting, forgetting);
    }

    /// Brings all up to date at once, for a server that is stopping.
    pub async fn finish(&self) {
        self.store_visits(true).await;
        if self.cluster.leads() {
            log_failure("file actions", self.store.file_actions().await.map(drop));
            log_failure("type players", self.type_players(Pace::at_once()).await);
        }
    }

    async fn store_visits(&self, is_stopping: bool) {
        log_failure("store visits", self.visits.store(&self.store).await);
        log_failure("store waits", self.waits.store(&self.store, is_stopping).await);
    }

    async fn type_players(&self, pace: Pace) -> store::Result<()> {
        self.typing.adopt_models().await?;
        if self.cluster.leads() { self.typing.round(pace).await } else { Ok(()) }
    }
}
