//! Erasing what a player wrote, and who they were. Their seats and moves stay, for their opponents.

use bastide_protocol::{MatchId, PlayerId};

use crate::{
    Store,
    column::{int, now, parse},
    players::SHUT_OUT_WINDOW,
};

/// What an erased player is called.
pub const ERASED: &str = "Erased player";

impl Store {
    /// Erases a player and the bots that they own. Gives how many accounts that was.
    pub async fn erase(&self, player: PlayerId) -> sqlx::Result<usize> {
        let mut db = self.begin().await?;
        if self.writer.is_sqlite() {
            db.run("PRAGMA secure_delete = ON", &[]).await?;
        }
        let sql = "SELECT TRUE FROM players WHERE id = $1 AND login IS NOT NULL";
        let is_member = db.first::<(bool,)>(sql, &[&int(player.0)]).await?.is_some();
        let sql = "SELECT id FROM players WHERE id = $1 OR owner_id = $1";
        let accounts: Vec<(i64,)> = db.all(sql, &[&int(player.0)]).await?;
        for (id,) in &accounts {
            let sql = "UPDATE players
                       SET name = $2, login = NULL, owner_id = NULL, admin = FALSE, erased_at = $3
                       WHERE id = $1";
            db.run(sql, &[id, &ERASED, &now()]).await?;
            let sql =
                "UPDATE tokens SET revoked_at = $2 WHERE player_id = $1 AND revoked_at IS NULL";
            db.run(sql, &[id, &now()]).await?;
            for sql in [
                "DELETE FROM passwords WHERE player_id = $1",
                "DELETE FROM name_keys WHERE player_id = $1",
                "DELETE FROM identities WHERE player_id = $1",
                "DELETE FROM account_links WHERE player_id = $1",
                "DELETE FROM invitees WHERE player_id = $1",
                "DELETE FROM sanctions WHERE player_id = $1",
                "DELETE FROM reports WHERE from_id = $1 OR about_id = $1",
                "UPDATE admin_actions SET detail = '' WHERE player_id = $1",
                "DELETE FROM chat WHERE player_id = $1",
                "DELETE FROM letters WHERE from_id = $1 OR to_id = $1",
                "DELETE FROM relations WHERE player_id = $1 OR other_id = $1",
                "DELETE FROM player_labels WHERE player_id = $1",
                "UPDATE seats SET bot_name = NULL, bot_version = NULL WHERE player_id = $1",
                "DELETE FROM player_waits WHERE player_id = $1",
                "DELETE FROM milestones WHERE player_id = $1",
                "UPDATE log_entries SET reasons = NULL WHERE reasons IS NOT NULL
                 AND (match_id, seat) IN (SELECT match_id, seat FROM seats WHERE player_id = $1)",
            ] {
                db.run(sql, &[id]).await?;
            }
            crate::visits::erase(&mut db, *id).await?;
            crate::tournaments::erase(&mut db, *id).await?;
            crate::saved_sceneries::erase(&mut db, id).await?;
        }
        for (id,) in &accounts {
            // One on which another has played stays for their replay, and so does one that is in use
            // or that another has saved.
            let sql = "SELECT hash FROM sceneries WHERE uploader_id = $1 AND NOT EXISTS (
                           SELECT 1 FROM matches m WHERE m.scenery = hash AND (m.status = 'running'
                           OR (m.status = 'waiting' AND m.creator_id <> $1) OR EXISTS (
                               SELECT 1 FROM seats s JOIN players p ON p.id = s.player_id
                               WHERE s.match_id = m.id AND p.erased_at IS NULL)))
                       AND NOT EXISTS (SELECT 1 FROM saved_sceneries WHERE scenery = hash)";
            for (hash,) in db.all::<(String,)>(sql, &[id]).await? {
                crate::sceneries::delete(&mut db, &hash).await?;
            }
        }
        if is_member {
            // A member whose name looked like theirs gets its keys.
            crate::name_keys::fill_in(&mut db).await?;
        }
        if self.writer.is_sqlite() {
            db.run("PRAGMA secure_delete = OFF", &[]).await?;
        }
        db.commit().await?;
        if self.writer.is_sqlite() {
            // Free pages and the write-ahead log would otherwise keep the words.
            self.empty_log().await?;
        }
        Ok(accounts.len())
    }

    /// Whether there is such a player, who has not been erased.
    pub async fn is_present(&self, player: PlayerId) -> sqlx::Result<bool> {
        let sql = "SELECT TRUE FROM players WHERE id = $1 AND erased_at IS NULL";
        Ok(self.read().await?.first::<(bool,)>(sql, &[&int(player.0)]).await?.is_some())
    }

    /// The matches in play in which someone sits who has lately been erased.
    pub async fn erased_seats(&self) -> sqlx::Result<Vec<(MatchId, PlayerId)>> {
        let sql = "SELECT DISTINCT m.id, p.id FROM players p JOIN seats s ON s.player_id = p.id
                   JOIN matches m ON m.id = s.match_id WHERE p.erased_at > $1 AND m.ended_at IS NULL";
        let rows: Vec<(String, i64)> =
            self.read().await?.all(sql, &[&(now() - SHUT_OUT_WINDOW)]).await?;
        rows.into_iter()
            .map(|(id, player)| Ok((parse(id)?, PlayerId(player.cast_unsigned()))))
            .collect()
    }
}
