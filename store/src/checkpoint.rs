//! Copying SQLite's write-ahead log into its file, beside the commits and not in the middle of one.

use std::time::{Duration, Instant};

use crate::{Store, open::PATIENCE};

const PERIOD: Duration = Duration::from_secs(1);
/// After a checkpoint that took longer than this, the next comes twice as soon. A flush of many pages at once keeps
/// the disk from the commits.
const SLOW: Duration = Duration::from_millis(30);
const SHORTEST_PERIOD: Duration = Duration::from_millis(80);
/// A log of more pages is begun anew. The writer does that by itself, and slowly, at 10,000.
const LONG_PAGES: i64 = 4000;
const COPY: &str = "PRAGMA wal_checkpoint(PASSIVE)";

impl Store {
    /// Runs for as long as the server does, on SQLite. The writer makes up for any that fails.
    pub async fn keep_log_short(self) {
        let mut period = PERIOD;
        while self.writer.is_sqlite() {
            let began = Instant::now();
            if let Err(error) = self.checkpoint().await {
                tracing::debug!(%error, "cannot make a checkpoint");
            }
            let factor = if began.elapsed() > SLOW { 0.5 } else { 1.03 };
            period = period.mul_f32(factor).clamp(SHORTEST_PERIOD, PERIOD);
            tokio::time::sleep(period).await;
        }
    }

    /// Copies all and cuts the log to nothing. SQLite does not wait for a checkpoint that is under way.
    pub(crate) async fn empty_log(&self) -> sqlx::Result<()> {
        let (began, sql) = (Instant::now(), "PRAGMA wal_checkpoint(TRUNCATE)");
        loop {
            // It would wait for a long reader, such as a backup, and every move with it.
            let (store, patience_ms) = (self.clone(), PATIENCE.as_millis());
            // As a task of its own, so that a caller who gives up cannot leave the timeout off.
            let attempt = tokio::spawn(async move {
                let mut db = store.write().await?;
                db.run("PRAGMA busy_timeout = 20", &[]).await?;
                let outcome = db.one::<(bool, i64, i64)>(sql, &[]).await;
                db.run(sqlx::AssertSqlSafe(format!("PRAGMA busy_timeout = {patience_ms}")), &[])
                    .await?;
                outcome
            });
            let (is_busy, ..) = attempt.await.map_err(std::io::Error::other)??;
            if !is_busy || began.elapsed() > PATIENCE {
                return Ok(());
            }
            tokio::time::sleep(PERIOD / 10).await;
        }
    }

    async fn checkpoint(&self) -> sqlx::Result<()> {
        let (_, pages, _): (i64, i64, i64) = self.read().await?.one(COPY, &[]).await?;
        if pages > LONG_PAGES {
            // It begins anew only once all is copied and flushed, so commits wait for the last few pages. SQLite
            // flushes only after a pass that no commit has overtaken, and the short ones here see to that.
            for _ in 0..2 {
                self.read().await?.run(COPY, &[]).await?;
            }
            self.write().await?.run(COPY, &[]).await?;
        }
        Ok(())
    }
}
