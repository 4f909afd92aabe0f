//! The log of admins' actions.

use bastide_protocol::{
    PlayerId,
    api::{AdminAction, AdminActionKind, Page},
};

use super::{Listed, Paging, joined, only};
use crate::{
    Store,
    column::{Time, int, millis, now, variant, word},
};

/// An entry that is to be logged.
pub struct NewAction {
    kind: AdminActionKind,
    player: Option<PlayerId>,
    subject: Option<String>,
    detail: String,
}

impl NewAction {
    /// With nothing but its kind.
    pub fn new(kind: AdminActionKind) -> Self {
        Self { kind, player: None, subject: None, detail: String::new() }
    }

    /// Names the player to whom it was done.
    pub fn to(self, player: PlayerId) -> Self {
        Self { player: Some(player), ..self }
    }

    /// Names the match, report, link, scenery or game.
    pub fn on(self, subject: impl ToString) -> Self {
        Self { subject: Some(subject.to_string()), ..self }
    }

    /// Adds the reason or the text.
    pub fn saying(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}

row! {
    struct ActionRow {
        id: i64,
        action: String,
        subject: Option<String>,
        detail: String,
        at: Time,
        admin_id: Option<i64>,
        admin_name: Option<String>,
        admin_kind: Option<String>,
        player_id: Option<i64>,
        name: Option<String>,
        kind: Option<String>,
    }
}

fn read(row: ActionRow) -> sqlx::Result<Listed<AdminAction>> {
    let texts =
        [&row.admin_name, &row.name, &row.subject].map(|it| it.as_deref().unwrap_or_default());
    let text = format!("{} {} {}", texts.join(" "), row.action.replace('_', " "), row.detail);
    let action = AdminAction {
        id: row.id as u64,
        admin: joined(row.admin_id, row.admin_name, row.admin_kind)?,
        action: variant(row.action)?,
        player: joined(row.player_id, row.name, row.kind)?,
        subject: row.subject,
        detail: row.detail,
        at_ms: millis(row.at),
    };
    Ok((row.id, text, action))
}

impl Store {
    /// Logs what an admin has done, or with `None` the host at the command line.
    pub async fn log_action(&self, admin: Option<PlayerId>, action: NewAction) -> sqlx::Result<()> {
        let NewAction { kind, player, subject, detail } = action;
        let ([admin, player], kind) =
            ([admin, player].map(|it| it.map(|it| int(it.0))), word(kind));
        if admin.is_some() {
            tracing::info!(admin, player, subject, "an admin's action: {kind}");
        }
        let sql = "INSERT INTO admin_actions (admin_id, action, player_id, subject, detail, at)
                   VALUES ($1, $2, $3, $4, $5, $6)";
        self.write()
            .await?
            .run(sql, &[&admin, &kind, &player, &subject, &detail, &now()])
            .await
            .map(drop)
    }

    /// The log, or what was done to one player.
    pub async fn admin_actions(
        &self,
        player: Option<PlayerId>,
        paging: Paging<'_>,
    ) -> sqlx::Result<Page<AdminAction>> {
        let sql = format!(
            "SELECT l.*, a.name AS admin_name, a.kind AS admin_kind, p.name, p.kind FROM admin_actions l
             LEFT JOIN players a ON a.id = l.admin_id LEFT JOIN players p ON p.id = l.player_id
             WHERE l.id < $1 {} ORDER BY l.id DESC",
            only("l.player_id", player.map(|it| int(it.0)))
        );
        self.page((&sql, &[]), paging, read).await
    }
}
