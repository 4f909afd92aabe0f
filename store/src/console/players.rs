//! All players, for admins.

use bastide_protocol::{
    PlayerId, PlayerKind,
    api::{Page, PlayerRecord, Sanction},
};
use sqlx::AssertSqlSafe;

use super::{Listed, Paging, joined, only};
use crate::{
    Store,
    column::{Time, int, millis, word},
};

const PLAYERS: &str = "SELECT p.id AS player_id, p.name, p.kind, p.created_at, p.admin, p.muted,
        p.banned_at IS NOT NULL AS banned, p.owner_id, o.name AS owner_name, o.kind AS owner_kind,
        m.reason AS mute_reason, m.until AS mute_until, b.reason AS ban_reason, b.until AS ban_until,
        i.link_id, i.note AS link_note
    FROM players p LEFT JOIN players o ON o.id = p.owner_id
    LEFT JOIN sanctions m ON m.player_id = p.id AND m.kind = 'mute'
    LEFT JOIN sanctions b ON b.player_id = p.id AND b.kind = 'ban'
    LEFT JOIN invitees i ON i.player_id = p.id
    WHERE p.erased_at IS NULL";

row! {
    struct RecordRow {
        ..player,
        created_at: Time,
        admin: bool,
        muted: bool,
        banned: bool,
        owner_id: Option<i64>,
        owner_name: Option<String>,
        owner_kind: Option<String>,
        mute_reason: Option<String>,
        mute_until: Option<Time>,
        ban_reason: Option<String>,
        ban_until: Option<Time>,
        link_id: Option<i64>,
        link_note: Option<String>,
    }
}

fn read(row: RecordRow) -> sqlx::Result<Listed<PlayerRecord>> {
    let terms = |reason: Option<String>, until: Option<Time>| Sanction {
        reason: reason.unwrap_or_default(),
        until_ms: until.map(millis),
    };
    let record = PlayerRecord {
        player: row.player.read()?,
        owner: joined(row.owner_id, row.owner_name, row.owner_kind)?,
        created_at_ms: millis(row.created_at),
        admin: row.admin,
        invitation: row.link_id.map(|id| id as u64).zip(row.link_note),
        mute: row.muted.then(|| terms(row.mute_reason, row.mute_until)),
        ban: row.banned.then(|| terms(row.ban_reason, row.ban_until)),
    };
    Ok((int(record.player.id.0), record.player.name.clone(), record))
}

impl Store {
    /// A player who has not been erased.
    pub async fn player_record(&self, player: PlayerId) -> sqlx::Result<Option<PlayerRecord>> {
        let sql = AssertSqlSafe(format!("{PLAYERS} AND p.id = $1"));
        let row = self.read().await?.first(sql, &[&int(player.0)]).await?;
        row.map(|row| Ok(read(row)?.2)).transpose()
    }

    /// The players of any kind or of one, or only those of them who are muted or banned.
    pub async fn player_records(
        &self,
        (kind, sanctioned): (Option<PlayerKind>, bool),
        paging: Paging<'_>,
    ) -> sqlx::Result<Page<PlayerRecord>> {
        let sql = format!(
            "{PLAYERS} AND p.id < $1 {} {} ORDER BY p.id DESC",
            only("p.kind", kind.map(|it| format!("'{}'", word(it)))),
            if sanctioned { "AND (p.muted OR p.banned_at IS NOT NULL)" } else { "" },
        );
        self.page((&sql, &[]), paging, read).await
    }
}
