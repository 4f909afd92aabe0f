//! What players tell the admins about other players.

use bastide_protocol::{
    PlayerId, Reason, Rejection,
    api::{NewReport, Page, Report},
};

use super::{Listed, Paging, joined, only};
use crate::{
    Store,
    column::{Time, int, millis, now, parse},
};

/// The most reports of one player's that wait for an admin.
const OPEN_PER_SENDER: i64 = 20;

row! {
    struct ReportRow {
        ..about,
        id: i64,
        from_id: Option<i64>,
        from_name: Option<String>,
        from_kind: Option<String>,
        text: String,
        match_id: Option<String>,
        chat_id: Option<i64>,
        quote: Option<String>,
        at: Time,
        closed_at: Option<Time>,
        outcome: Option<String>,
    }
}

fn read(row: ReportRow) -> sqlx::Result<Listed<Report>> {
    let report = Report {
        id: row.id as u64,
        from: joined(row.from_id, row.from_name, row.from_kind)?.ok_or(sqlx::Error::RowNotFound)?,
        about: row.about.read()?,
        text: row.text,
        match_id: row.match_id.map(parse).transpose()?,
        chat: row.chat_id.map(|id| id as u64),
        quote: row.quote,
        at_ms: millis(row.at),
        closed_at_ms: row.closed_at.map(millis),
        outcome: row.outcome,
    };
    let [quote, outcome] =
        [&report.quote, &report.outcome].map(|it| it.as_deref().unwrap_or_default());
    let text = [&report.from.name, &report.about.name, &report.text, quote, outcome].join(" ");
    Ok((row.id, text, report))
}

impl Store {
    /// Keeps a report, with the words that it is about.
    pub async fn add_report(
        &self,
        from: PlayerId,
        report: &NewReport,
    ) -> sqlx::Result<Result<(), Rejection>> {
        let (mut db, from, about) = (self.begin().await?, int(from.0), int(report.player.0));
        let sql = "SELECT count(*) FROM reports WHERE from_id = $1 AND closed_at IS NULL";
        if db.one::<(i64,)>(sql, &[&from]).await?.0 >= OPEN_PER_SENDER {
            let why = format_args!("{OPEN_PER_SENDER} of your reports wait for an admin already");
            return Ok(Err(Reason::Limit.because(why)));
        }
        let named = report.match_id.map(|id| id.to_string());
        let found: Option<(Option<String>, Option<String>)> = match (report.chat, report.letter) {
            (Some(line), _) => {
                let sql = "SELECT text, match_id FROM chat WHERE id = $1 AND player_id = $2";
                db.first(sql, &[&int(line), &about]).await?
            }
            (None, Some(letter)) => {
                let sql = "SELECT text, match_id FROM letters WHERE id = $1 AND from_id = $2 AND to_id = $3";
                db.first(sql, &[&int(letter), &about, &from]).await?
            }
            (None, None) => {
                db.first(
                    "SELECT CAST(NULL AS TEXT), (SELECT id FROM matches WHERE id = $1)",
                    &[&named],
                )
                .await?
            }
        };
        let Some((quote, match_id)) = found else {
            return Ok(Err(
                Reason::NotFound.because("that player has no such line or letter any more")
            ));
        };
        let sql = "INSERT INTO reports (from_id, about_id, text, match_id, chat_id, quote, at)
                   VALUES ($1, $2, $3, $4, $5, $6, $7)";
        let line = report.chat.map(int);
        db.run(sql, &[&from, &about, &report.text, &match_id, &line, &quote, &now()]).await?;
        db.commit().await.map(Ok)
    }

    /// The reports that are open, closed or either, about anyone or about one player.
    pub async fn reports(
        &self,
        (is_open, about): (Option<bool>, Option<PlayerId>),
        paging: Paging<'_>,
    ) -> sqlx::Result<Page<Report>> {
        let sql = format!(
            "SELECT r.*, a.id AS player_id, a.name, a.kind, f.name AS from_name, f.kind AS from_kind
             FROM reports r JOIN players a ON a.id = r.about_id JOIN players f ON f.id = r.from_id
             WHERE r.id < $1 {} {} ORDER BY r.id DESC",
            only("(r.closed_at IS NULL)", is_open),
            only("r.about_id", about.map(|it| int(it.0))),
        );
        self.page((&sql, &[]), paging, read).await
    }

    /// Gives whom the report is about, if it was open.
    pub async fn close_report(&self, id: u64, outcome: &str) -> sqlx::Result<Option<PlayerId>> {
        let sql =
            "UPDATE reports SET closed_at = $2, outcome = $3 WHERE id = $1 AND closed_at IS NULL
                   RETURNING about_id";
        let row: Option<(i64,)> =
            self.write().await?.first(sql, &[&int(id), &now(), &outcome]).await?;
        Ok(row.map(|(about,)| PlayerId(about.cast_unsigned())))
    }
}
