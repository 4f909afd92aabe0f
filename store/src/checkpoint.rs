//! Copying SQLite's write-ahead log into its file, beside the commits and not in the middle of one.

use std::time::{Duration, Instant};

use crate::{Store, open::PATIENCE};

const PERIOD: Duration = Duration::from_secs(1);
/// A log of more pages is begun anew. The writer does that by itself, and slowly, at 10,000.
const LONG_PAGES: i64 = 4000;
const COPY: &str = "PRAGMA wal_checkpoint(PASSIVE)";

impl Store {
    /// Runs for as long as the server does, on SQLite. The writer makes up for any that fails.
    pub async fn keep_log_short(self) {
        while self.writer.is_sqlite() {
            if let Err(error) = self.checkpoint().await {
                tracing::debug!(%error, "cannot make a checkpoint");
            }
            tokio::time::sleep(PERIOD).await;
        }
    }

    /// Copies all and cuts the log to nothing. SQLite does not wait for a checkpoint that is under way.
    pub(crate) async fn empty_log(&self) -> sqlx::Result<()> {
        let (began, sql) = (Instant::now(), "PRAGMA wal_checkpoint(TRUNCATE)");
        loop {
            let (is_busy, ..): (bool, i64, i64) = self.write().await?.one(sql, &[]).await?;
            if !is_busy || began.elapsed() > PATIENCE {
                return Ok(());
            }
            tokio::time::sleep(PERIOD / 10).await;
        }
    }

    async fn checkpoint(&self) -> sqlx::Result<()> {
        let (_, pages, _): (i64, i64, i64) = self.read().await?.one(COPY, &[]).await?;
        if pages > LONG_PAGES {
            // It begins anew only once all is copied, so commits wait for the last few pages.
            self.read().await?.run(COPY, &[]).await?;
            self.write().await?.run(COPY, &[]).await?;
        }
        Ok(())
    }
}
