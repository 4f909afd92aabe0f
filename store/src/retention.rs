//! Deleting what is too old, a little at a time, so that no commit of a match waits long for it.

use bastide_protocol::Stream;
use chrono::TimeDelta;
use sqlx::{AssertSqlSafe, types::Json};

use crate::{
    Store,
    column::{Time, int, millis, now},
    db::Param,
};

impl Store {
    /// Runs a statement that deletes some rows, until it finds none.
    async fn drain(&self, sql: &str, params: &[&dyn Param]) -> sqlx::Result<()> {
        while self.write().await?.run(AssertSqlSafe(sql), params).await? > 0 {}
        Ok(())
    }

    /// Deletes the actions, visits, waits and invitations older than `days`, and as old a past of the open
    /// matches that still run.
    pub async fn forget(&self, days: u32) -> sqlx::Result<()> {
        let cutoff = now() - TimeDelta::days(days.into());
        let cutoff_ms = int(millis(cutoff));
        let sql = "SELECT id FROM sequences q
                   WHERE (SELECT at_ms FROM sequence_actions WHERE sequence_id = q.id ORDER BY number LIMIT 1) < $1";
        let old: Vec<(i64,)> = self.read().await?.all(sql, &[&cutoff_ms]).await?;
        for (id,) in old {
            let sql = "DELETE FROM sequence_actions WHERE sequence_id = $1 AND number IN (
                           SELECT number FROM sequence_actions WHERE sequence_id = $1 AND at_ms < $2
                           ORDER BY number LIMIT 1000)";
            self.drain(sql, &[&id, &cutoff_ms]).await?;
        }
        let row = if self.writer.is_sqlite() { "rowid" } else { "ctid" };
        for table in ["player_visits", "player_waits"] {
            let sql = format!(
                "DELETE FROM {table} WHERE {row} IN (SELECT {row} FROM {table}
                     WHERE who IN ('people', 'bots', 'anonymous') AND day <= $1 AND ended_ms < $2 LIMIT 1000)"
            );
            self.drain(&sql, &[&cutoff.date_naive(), &cutoff_ms]).await?;
        }
        let sql = "SELECT id FROM letters WHERE match_id IS NOT NULL AND COALESCE(settled_at, expires_at) < $1";
        let old: Vec<(i64,)> = self.read().await?.all(sql, &[&cutoff]).await?;
        for ids in old.chunks(1000) {
            let mut db = self.write().await?;
            let sql = format!("DELETE FROM letters WHERE id IN ({})", db.listed());
            db.run(AssertSqlSafe(sql), &[&Json(Vec::from_iter(ids.iter().map(|it| it.0)))]).await?;
        }
        let sql =
            "SELECT id FROM matches WHERE ended_at IS NULL AND open_seats AND created_at < $1";
        let endless: Vec<(String,)> = self.read().await?.all(sql, &[&cutoff]).await?;
        for (id,) in endless {
            self.trim(id, cutoff).await?;
        }
        Ok(())
    }

    async fn trim(&self, id: String, cutoff: Time) -> sqlx::Result<()> {
        let sql = "DELETE FROM chat WHERE id IN (
                       SELECT id FROM chat WHERE match_id = $1 AND at < $2 ORDER BY id LIMIT 1000)";
        self.drain(sql, &[&id, &cutoff]).await?;

        // The log loses a prefix, and nothing that its snapshot does not stand for.
        let stream = int(Stream::MAIN.0);
        let sql = "SELECT max(c.seq) FROM log_entries c JOIN snapshots s USING (match_id, stream)
                   WHERE match_id = $1 AND stream = $2 AND c.at_ms < $3 AND c.seq <= s.seq";
        let (upto,): (Option<i64>,) =
            self.read().await?.one(sql, &[&id, &stream, &int(millis(cutoff))]).await?;
        let sql = "DELETE FROM log_entries WHERE match_id = $1 AND stream = $2 AND seq IN (
                       SELECT seq FROM log_entries WHERE match_id = $1 AND stream = $2 AND seq <= $3
                       ORDER BY seq LIMIT 1000)";
        self.drain(sql, &[&id, &stream, &upto]).await?;

        // The reel is cut before a fresh chunk, a spell at a time, so that what is left always plays.
        let sql =
            "SELECT epoch, chunk FROM reels WHERE match_id = $1 AND stream = $2 AND fresh_at < $3
                   ORDER BY epoch, chunk";
        let cuts: Vec<(i64, i64)> = self.read().await?.all(sql, &[&id, &stream, &cutoff]).await?;
        for (epoch, chunk) in cuts {
            let sql = "DELETE FROM reels WHERE match_id = $1 AND stream = $2 AND (epoch, chunk) < ($3, $4)";
            self.write().await?.run(sql, &[&id, &stream, &epoch, &chunk]).await?;
        }
        Ok(())
    }
}
