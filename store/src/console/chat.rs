//! All chat, for admins.

use bastide_protocol::{ChatLine, MatchId, PlayerId, api::Page};
use sqlx::AssertSqlSafe;

use super::{Listed, Paging, only};
use crate::{
    Store,
    column::{Time, int, millis, parse},
};

const LINES: &str = "SELECT c.id, match_id, player_id, name, kind, text, at
    FROM chat c JOIN players p ON p.id = c.player_id";
/// The lines on each side of one that is shown in its context.
const CONTEXT_LINES: usize = 20;

row! {
    struct LineRow {
        ..from,
        id: i64,
        match_id: String,
        text: String,
        at: Time,
    }
}

fn read(LineRow { from, id, match_id, text, at }: LineRow) -> sqlx::Result<Listed<ChatLine>> {
    let (from, match_id) = (from.read()?, parse(match_id)?);
    let searched = format!("{} {text}", from.name);
    Ok((id, searched, ChatLine { id: id as u64, match_id, from, text, at_ms: millis(at) }))
}

impl Store {
    /// The lines of all matches or of one, by all players or by one, whoever could hear them.
    pub async fn all_chat(
        &self,
        (match_id, player): (Option<MatchId>, Option<PlayerId>),
        paging: Paging<'_>,
    ) -> sqlx::Result<Page<ChatLine>> {
        let sql = format!(
            "{LINES} WHERE c.id < $1 {} {} ORDER BY c.id DESC",
            only("match_id", match_id.map(|it| format!("'{it}'"))),
            only("player_id", player.map(|it| int(it.0))),
        );
        self.page((&sql, &[]), paging, read).await
    }

    /// A line among those around it in its match, oldest first. It is empty if there is no such line.
    pub async fn chat_around(&self, line: u64) -> sqlx::Result<Vec<ChatLine>> {
        let own = format!("{LINES} WHERE match_id = (SELECT match_id FROM chat WHERE id = $1)");
        let sql = format!(
            "SELECT * FROM ({own} AND c.id <= $1 ORDER BY c.id DESC LIMIT {}) earlier
             UNION ALL SELECT * FROM ({own} AND c.id > $1 ORDER BY c.id LIMIT {CONTEXT_LINES}) later
             ORDER BY 1",
            CONTEXT_LINES + 1
        );
        let rows = self.read().await?.all(AssertSqlSafe(sql), &[&int(line)]).await?;
        rows.into_iter().map(|row| Ok(read(row)?.2)).collect()
    }
}
