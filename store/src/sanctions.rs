//! Mutes and bans, with their reasons and their ends.

use bastide_protocol::{
    PlayerId,
    api::{Sanction, SanctionKind},
};
use chrono::DateTime;

use crate::{
    Store,
    column::{Time, int, millis, now, variant, word},
    db::Db,
};

async fn set_flag(db: &mut Db, player: i64, kind: SanctionKind, is_on: bool) -> sqlx::Result<u64> {
    match kind {
        SanctionKind::Mute => {
            db.run("UPDATE players SET muted = $2 WHERE id = $1", &[&player, &is_on]).await
        }
        SanctionKind::Ban => {
            db.run("UPDATE players SET banned_at = $2 WHERE id = $1", &[&player, &is_on.then(now)])
                .await
        }
    }
}

impl Store {
    /// Imposes a sanction on a player and their bots, in place of any of its kind, or lifts that.
    pub async fn set_sanction(
        &self,
        player: PlayerId,
        kind: SanctionKind,
        sanction: Option<&Sanction>,
    ) -> sqlx::Result<()> {
        let (mut db, player) = (self.begin().await?, int(player.0));
        set_flag(&mut db, player, kind, sanction.is_some()).await?;
        db.run("DELETE FROM sanctions WHERE player_id = $1 AND kind = $2", &[&player, &word(kind)])
            .await?;
        if let Some(Sanction { reason, until_ms }) = sanction {
            let until = until_ms.and_then(|ms| DateTime::from_timestamp_millis(int(ms)));
            let sql =
                "INSERT INTO sanctions (player_id, kind, reason, until) VALUES ($1, $2, $3, $4)";
            db.run(sql, &[&player, &word(kind), reason, &until]).await?;
        }
        db.commit().await
    }

    /// The terms of the sanction on a player, or on their owner, that ends last. One from before there
    /// were terms has no reason and no end.
    pub async fn sanction(&self, player: PlayerId, kind: SanctionKind) -> sqlx::Result<Sanction> {
        let sql = "SELECT reason, until FROM sanctions WHERE kind = $2
                   AND player_id IN ($1, (SELECT owner_id FROM players WHERE id = $1))
                   ORDER BY until DESC NULLS FIRST LIMIT 1";
        let row: Option<(String, Option<Time>)> =
            self.read().await?.first(sql, &[&int(player.0), &word(kind)]).await?;
        let (reason, until) = row.unwrap_or_default();
        Ok(Sanction { reason, until_ms: until.map(millis) })
    }

    /// Lifts those whose time is over.
    pub async fn lift_ended_sanctions(&self) -> sqlx::Result<()> {
        let sql = "SELECT TRUE FROM sanctions WHERE until <= $1 LIMIT 1";
        if self.read().await?.first::<(bool,)>(sql, &[&now()]).await?.is_none() {
            return Ok(());
        }
        let mut db = self.begin().await?;
        let sql = "DELETE FROM sanctions WHERE until <= $1 RETURNING player_id, kind";
        for (player, kind) in db.all::<(i64, String)>(sql, &[&now()]).await? {
            set_flag(&mut db, player, variant(kind)?, false).await?;
        }
        db.commit().await
    }
}
