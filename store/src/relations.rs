//! Friends and blocks.

use bastide_protocol::{Contact, MatchId, PlayerId, Relation};
use sqlx::{AssertSqlSafe, types::Json};

use crate::{
    Store,
    column::{int, now, parse, variant},
};

row! {
    struct ContactRow {
        ..player,
        state: String,
    }
}

impl Store {
    /// Sets what `player` is to `other`. `false` if that would give them more than `most` relations.
    pub async fn relate(
        &self,
        player: PlayerId,
        other: PlayerId,
        relation: Relation,
        most: u32,
    ) -> sqlx::Result<bool> {
        let (mut db, player, other) = (self.begin().await?, int(player.0), int(other.0));
        let is_blocked = relation == Relation::Blocked;
        if relation != Relation::Friend {
            let sql = "DELETE FROM relations WHERE (player_id = $1 AND other_id = $2)
                OR (player_id = $2 AND other_id = $1 AND NOT blocked)";
            db.run(sql, &[&player, &other]).await?;
        }
        if relation != Relation::None {
            let sql =
                "INSERT INTO relations (player_id, other_id, blocked, at) SELECT $1, $2, $3, $4
                WHERE (SELECT count(*) FROM relations WHERE player_id = $1 AND other_id <> $2) < $5
                ON CONFLICT (player_id, other_id) DO UPDATE SET blocked = excluded.blocked";
            if db.run(sql, &[&player, &other, &is_blocked, &now(), &int(most)]).await? == 0 {
                return Ok(false);
            }
        }
        if is_blocked {
            let sql = "DELETE FROM letters WHERE to_id = $1 AND from_id = $2 AND match_id IS NULL";
            db.run(sql, &[&player, &other]).await?;
        }
        db.commit().await.map(|()| true)
    }

    /// A player's own relations, and the latest requests to be their friend, by name.
    pub async fn contacts(&self, player: PlayerId) -> sqlx::Result<Vec<Contact>> {
        let sql = "SELECT p.id AS player_id, p.name, p.kind, c.state FROM (
                SELECT r.other_id AS id, CASE WHEN r.blocked THEN 'blocked'
                    WHEN NOT b.blocked THEN 'friend' ELSE 'asked' END AS state
                FROM relations r LEFT JOIN relations b ON b.player_id = r.other_id AND b.other_id = $1
                WHERE r.player_id = $1
                UNION ALL SELECT * FROM (SELECT r.player_id, 'asking' FROM relations r
                    WHERE r.other_id = $1 AND NOT r.blocked AND NOT EXISTS (
                        SELECT 1 FROM relations b WHERE b.player_id = $1 AND b.other_id = r.player_id)
                    ORDER BY r.at DESC LIMIT 100) asking
            ) c JOIN players p ON p.id = c.id ORDER BY p.name, p.id";
        let read = |ContactRow { player, state }| {
            Ok(Contact { player: player.read()?, state: variant(state)? })
        };
        self.read().await?.all(sql, &[&int(player.0)]).await?.into_iter().map(read).collect()
    }

    /// Whether `player` has blocked `other`, or the member whose bot that is.
    pub async fn has_blocked(&self, player: PlayerId, other: PlayerId) -> sqlx::Result<bool> {
        let sql = "SELECT TRUE FROM relations WHERE player_id = $1 AND blocked
            AND other_id IN ($2, (SELECT owner_id FROM players WHERE id = $2))";
        let found = self.read().await?.first(sql, &[&int(player.0), &int(other.0)]).await?;
        Ok(found == Some((true,)))
    }

    /// Whom a player has blocked.
    pub async fn blocked_by(&self, player: PlayerId) -> sqlx::Result<Vec<PlayerId>> {
        let sql = "SELECT other_id FROM relations WHERE player_id = $1 AND blocked";
        let rows: Vec<(i64,)> = self.read().await?.all(sql, &[&int(player.0)]).await?;
        Ok(rows.into_iter().map(|(id,)| PlayerId(id.cast_unsigned())).collect())
    }

    /// Whether someone who waits in this match for it to start has blocked `player`.
    pub async fn is_kept_out(&self, match_id: MatchId, player: PlayerId) -> sqlx::Result<bool> {
        let sql = "SELECT TRUE FROM matches m JOIN seats s ON s.match_id = m.id
            JOIN relations r ON r.player_id = s.player_id AND r.other_id = $2 AND r.blocked
            WHERE m.id = $1 AND m.status = 'waiting' LIMIT 1";
        let found = self.read().await?.first(sql, &[&match_id.to_string(), &int(player.0)]).await?;
        Ok(found == Some((true,)))
    }

    /// The public, open matches in which these players sit, the newest first.
    pub async fn open_seats(&self, players: &[PlayerId]) -> sqlx::Result<Vec<(PlayerId, MatchId)>> {
        let mut db = self.read().await?;
        let sql = format!(
            "SELECT s.player_id, m.id FROM matches m JOIN seats s ON s.match_id = m.id
            WHERE m.ended_at IS NULL AND m.open_seats AND NOT m.private AND s.retired IS NULL
                AND s.player_id + 0 IN ({}) ORDER BY m.created_at DESC",
            db.listed()
        );
        let rows: Vec<(i64, String)> = db.all(AssertSqlSafe(sql), &[&Json(players)]).await?;
        rows.into_iter().map(|(id, at)| Ok((PlayerId(id.cast_unsigned()), parse(at)?))).collect()
    }
}
