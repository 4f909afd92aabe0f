//! Starts a director for each tournament that has something to do, and that is this node's to run.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bastide_store::NodeId;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::{Tournaments, director};

const LOOKING: Duration = Duration::from_millis(500);
/// The rest of a director that has failed, before another reads the tournament afresh.
const RETRY: Duration = Duration::from_secs(1);

impl Tournaments {
    /// Whether this node runs any tournaments now.
    pub(super) fn directs(&self) -> bool {
        self.ops.is_transient || self.cluster.leads()
    }

    /// The leader leaves a tournament to the command's own server that holds it, while that lives.
    fn is_due_here(&self, id: &str, node: Option<NodeId>) -> bool {
        if self.ops.is_transient {
            return self.held_for_commands.lock().contains(id);
        }
        let members = self.cluster.members.borrow();
        !members.others().any(|it| Some(it.id) == node)
    }

    /// Runs for as long as the server does.
    pub async fn run(self: Arc<Self>) {
        let mut directors = HashMap::<String, AbortOnDropHandle<()>>::new();
        loop {
            directors.retain(|_, task| !task.is_finished());
            let is_able = self.directs() && self.matches.trouble().is_none();
            // If the database is away, the next look makes up for this one.
            let due = if is_able {
                self.store.due_tournaments().await.unwrap_or_default()
            } else {
                Vec::new()
            };
            let due = due.into_iter().filter(|(_, game, _)| self.matches.games.rules(game).is_ok());
            for (id, ..) in due.filter(|(id, _, node)| self.is_due_here(id, *node)) {
                directors.entry(id.clone()).or_insert_with(|| {
                    AbortOnDropHandle::new(tokio::spawn(self.clone().direct(id)))
                });
            }
            let _ = timeout(LOOKING, self.ordered.notified()).await;
        }
    }

    async fn direct(self: Arc<Self>, id: String) {
        if let Err(why) = director::run(&self, &id).await {
            tracing::warn!(%id, "a tournament must wait: {why}");
            sleep(RETRY).await;
        }
    }
}
