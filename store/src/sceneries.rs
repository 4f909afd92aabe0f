//! Tracks and maps, by hash. A new one has a row in `uploads` for a day, by which it is charged to its
//! payer. It is then deleted, unless a match has used it or an account has saved it.

use bastide_protocol::{Digest, Rejection};
use chrono::TimeDelta;

use crate::{Holdings, Payer};
use crate::{
    Store,
    column::{int, now},
    db::Db,
};

/// Refuses holdings of which so many bytes are new, if they are past a limit.
type Quota<'a> = dyn Fn(Holdings, u64) -> Result<(), Rejection> + Sync + 'a;

const GRACE: TimeDelta = TimeDelta::days(1);
/// What the smallest counts as, since each takes rows and work too.
const LEAST_BYTES: usize = 64 * 1024;

async fn check(
    db: &mut Db,
    payer: Payer,
    bytes: usize,
    quota: &Quota<'_>,
) -> sqlx::Result<Result<(), Rejection>> {
    let sql =
        "SELECT CAST(sum(size) AS BIGINT), CAST(sum(size) FILTER (WHERE address = $1) AS BIGINT),
                   CAST(sum(size) FILTER (WHERE player_id = $2) AS BIGINT),
                   count(DISTINCT address) FILTER (WHERE address <> $1),
                   count(DISTINCT player_id) FILTER (WHERE address = $1 AND player_id <> $2)
               FROM uploads";
    let (all, address, own, addresses, accounts): (
        Option<i64>,
        Option<i64>,
        Option<i64>,
        i64,
        i64,
    ) = db.one(sql, &[&int(payer.address), &payer.player.map(|player| int(player.0))]).await?;
    let amount = bytes.max(LEAST_BYTES) as u64;
    let held = [all, address, own].map(|sum| sum.unwrap_or_default() as u64 + amount);
    let holdings =
        Holdings { held, holders: [addresses, accounts].map(|others| others as u64 + 1) };
    Ok(quota(holdings, amount))
}

/// Deletes a scenery, and what is left of it in matches that nobody will replay.
pub(crate) async fn delete(db: &mut Db, hash: &String) -> sqlx::Result<()> {
    for sql in [
        "UPDATE matches SET scenery = NULL WHERE scenery = $1",
        "DELETE FROM best_times WHERE scenery = $1",
        "DELETE FROM boards WHERE scenery = $1",
        "DELETE FROM uploads WHERE hash = $1",
        "DELETE FROM sceneries WHERE hash = $1",
    ] {
        db.run(sql, &[hash]).await?;
    }
    Ok(())
}

impl Store {
    /// Whether the payer has room for so many bytes more.
    pub async fn check_uploads(
        &self,
        payer: Payer,
        bytes: usize,
        quota: &Quota<'_>,
    ) -> sqlx::Result<Result<(), Rejection>> {
        check(&mut self.read().await?, payer, bytes, quota).await
    }

    /// Stores a scenery, unless it is there already or its payer has no room, and gives its hash.
    pub async fn keep_scenery(
        &self,
        bytes: &[u8],
        payer: Payer,
        is_upload: bool,
        quota: &Quota<'_>,
    ) -> sqlx::Result<Result<Digest, Rejection>> {
        let (digest, player) = (Digest::of(bytes), payer.player.map(|player| int(player.0)));
        let hash = digest.to_string();
        if self.has_scenery(digest).await? {
            let mut db = self.begin().await?;
            db.run("UPDATE uploads SET at = $2 WHERE hash = $1", &[&hash, &now()]).await?;
            // What two have brought is not erased with either.
            let sql =
                "UPDATE sceneries SET uploader_id = NULL WHERE hash = $1 AND uploader_id <> $2";
            db.run(sql, &[&hash, &player]).await?;
            return db.commit().await.map(|()| Ok(digest));
        }
        let mut db = self.begin().await?;
        if let Err(refusal) = check(&mut db, payer, bytes.len(), quota).await? {
            return Ok(Err(refusal));
        }
        let sql = "INSERT INTO sceneries (hash, uploader_id, created_at, bytes)
                   VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        if db.run(sql, &[&hash, &player.filter(|_| is_upload), &now(), &bytes]).await? > 0 {
            let sql = "INSERT INTO uploads (hash, player_id, address, size, at) VALUES ($1, $2, $3, $4, $5)";
            let size = bytes.len().max(LEAST_BYTES) as i64;
            db.run(sql, &[&hash, &player, &int(payer.address), &size, &now()]).await?;
        }
        db.commit().await.map(|()| Ok(digest))
    }

    /// Whether it is stored.
    pub async fn has_scenery(&self, hash: Digest) -> sqlx::Result<bool> {
        let sql = "SELECT TRUE FROM sceneries WHERE hash = $1";
        Ok(self.read().await?.first::<(bool,)>(sql, &[&hash.to_string()]).await?.is_some())
    }

    /// Its bytes.
    pub async fn scenery(&self, hash: Digest) -> sqlx::Result<Option<Vec<u8>>> {
        let sql = "SELECT bytes FROM sceneries WHERE hash = $1";
        let row: Option<(Vec<u8>,)> = self.read().await?.first(sql, &[&hash.to_string()]).await?;
        Ok(row.map(|(bytes,)| bytes))
    }

    /// Ends the day of those whose day is over. One that a match or a tournament is waiting on has until that is settled.
    pub async fn expire_uploads(&self) -> sqlx::Result<()> {
        let sql = "SELECT hash FROM uploads WHERE at < $1";
        for (hash,) in self.read().await?.all::<(String,)>(sql, &[&(now() - GRACE)]).await? {
            let mut db = self.begin().await?;
            let sql = "SELECT EXISTS (SELECT 1 FROM matches WHERE scenery = $1 AND started_at IS NOT NULL)
                           OR EXISTS (SELECT 1 FROM saved_sceneries WHERE scenery = $1),
                           EXISTS (SELECT 1 FROM matches WHERE scenery = $1 AND ended_at IS NULL)
                           OR EXISTS (SELECT 1 FROM tournaments WHERE scenery = $1 AND ended_at IS NULL AND NOT own_bots)";
            match db.one(sql, &[&hash]).await? {
                (true, _) => drop(db.run("DELETE FROM uploads WHERE hash = $1", &[&hash]).await?),
                (false, false) => delete(&mut db, &hash).await?,
                (false, true) => {}
            }
            db.commit().await?;
        }
        Ok(())
    }
}
