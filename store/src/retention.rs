//! Deleting what is too old, a little at a time, so that no commit of a match waits long for it.

use bastide_protocol::Stream;
use chrono::TimeDelta;

use crate::{
    Store,
    column::{Time, int, now},
    db::Param,
};

impl Store {
    /// Runs a statement that deletes some rows, until it finds none.
    async fn drain(&self, sql: &'static str, params: &[&dyn Param]) -> sqlx::Result<()> {
        while self.write().await?.run(sql, params).await? > 0 {}
        Ok(())
    }

    /// Deletes the actions older than `days`, and as old a past of the open matches that still run.
    pub async fn forget(&self, days: u32) -> sqlx::Result<()> {
        let cutoff = now() - TimeDelta::days(days.into());
        let sql = "SELECT id FROM matches m WHERE created_at < $1
                   AND EXISTS (SELECT 1 FROM actions a WHERE a.match_id = m.id AND a.at < $1)";
        let old: Vec<(String,)> = self.read().await?.all(sql, &[&cutoff]).await?;
        for (id,) in old {
            let sql = "DELETE FROM actions WHERE (match_id, stream, number) IN (
                           SELECT match_id, stream, number FROM actions WHERE match_id = $1 AND at < $2
                           ORDER BY stream, number LIMIT 1000)";
            self.drain(sql, &[&id, &cutoff]).await?;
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
        let sql = "SELECT max(c.seq) FROM commands c JOIN snapshots s USING (match_id, stream)
                   WHERE match_id = $1 AND stream = $2 AND c.at < $3 AND c.seq <= s.seq";
        let (upto,): (Option<i64>,) = self.read().await?.one(sql, &[&id, &stream, &cutoff]).await?;
        let sql = "DELETE FROM commands WHERE match_id = $1 AND stream = $2 AND seq IN (
                       SELECT seq FROM commands WHERE match_id = $1 AND stream = $2 AND seq <= $3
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
