//! Writes and reads the entries of matches' logs.

use bastide_protocol::{
    Audience, Body, Digest, Entry, Logged, MatchId, Seat, Seq, Snapshot, Stream,
};
use chrono::SecondsFormat;
use serde::de::DeserializeOwned;
use sqlx::{AssertSqlSafe, PgConnection, SqliteConnection, types::Json};

use crate::{
    Store, Write,
    column::{Time, damaged, int, millis, now},
    db::{Db, Raw},
};

/// A stored match. `E` is its game's event.
#[derive(Clone, Debug)]
pub struct MatchLog<E> {
    /// The entries that everyone may know, in order.
    pub entries: Vec<Entry<E>>,
    /// The seed, if the match has started and is over.
    pub seed: Option<Digest>,
}

/// An entry on its way into `commands`.
#[derive(Debug)]
pub struct CommandRow {
    /// Its place in the log.
    pub seq: Seq,
    /// Its word in SQL.
    pub kind: &'static str,
    /// Whose it is.
    pub seat: Option<Seat>,
    /// The id that its client gave it.
    pub proposal: Option<u64>,
    /// Whether the server moved for the seat.
    pub timeout: bool,
    /// JSON: the seats that may know, or `None` for everyone.
    pub audience: Option<String>,
    /// JSON.
    pub body: String,
    /// Why a bot made the move.
    pub reasons: Option<String>,
}

row! {
    /// An entry on its way out.
    pub struct StoredEntry {
        seq: i64,
        proposal: Option<i64>,
        audience: Option<Json<Vec<Seat>>>,
        body: String,
        reasons: Option<String>,
        at: Time,
    }
}

impl StoredEntry {
    /// When it was stored.
    pub fn at_ms(&self) -> u64 {
        millis(self.at)
    }

    /// The entry, with its event as an `E`.
    pub fn read<E: DeserializeOwned>(self) -> serde_json::Result<Logged<E>> {
        let body: Body<E> = serde_json::from_str(&self.body)?;
        let audience = self.audience.map_or(Audience::Everyone, |seats| Audience::Seats(seats.0));
        let mut logged = Logged::new(Entry { seq: Seq(self.seq.cast_unsigned()), body }, audience);
        (logged.proposal, logged.reasons) = (self.proposal.map(i64::cast_unsigned), self.reasons);
        Ok(logged)
    }
}

struct EncodedRow<'a> {
    match_id: &'a str,
    write: &'a Write,
    row: &'a CommandRow,
}

/// Appends the rows of all `writes`.
///
/// Their epochs have been checked. A row that is there already can thus only be this writer's own,
/// from a commit whose reply was lost.
pub(crate) async fn append(db: &mut Db, writes: &[&mut Write]) -> sqlx::Result<()> {
    let ids: Vec<_> = writes.iter().map(|write| write.match_id.to_string()).collect();
    let mut lines = Vec::new();
    for (write, match_id) in writes.iter().zip(&ids) {
        lines.extend(write.rows.iter().map(|row| EncodedRow { match_id, write, row }));
    }
    match db.raw() {
        _ if lines.is_empty() => Ok(()),
        Raw::Postgres(connection) => append_to_postgres(connection, &lines).await,
        Raw::Sqlite(connection) => append_to_sqlite(connection, &lines).await,
    }
}

async fn append_to_postgres(
    connection: &mut PgConnection,
    lines: &[EncodedRow<'_>],
) -> sqlx::Result<()> {
    fn column<'a, T>(
        lines: &'a [EncodedRow<'a>],
        cell: impl Fn(&'a EncodedRow<'a>) -> T,
    ) -> Vec<T> {
        lines.iter().map(cell).collect()
    }
    sqlx::query(
        "INSERT INTO commands
             (match_id, stream, seq, epoch, kind, seat, proposal, timeout, audience, body, reasons, at)
         SELECT match_id, stream, seq, epoch,
             kind, seat, proposal, timeout, audience::jsonb, body::jsonb, reasons, $12
         FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
             AS n (match_id, stream, seq, epoch, kind, seat, proposal, timeout, audience, body, reasons)
         ON CONFLICT DO NOTHING",
    )
    .bind(column(lines, |line| line.match_id))
    .bind(column(lines, |line| int(line.write.stream.0)))
    .bind(column(lines, |line| int(line.row.seq.0)))
    .bind(column(lines, |line| int(line.write.epoch.0)))
    .bind(column(lines, |line| line.row.kind))
    .bind(column(lines, |line| line.row.seat.map(|seat| int(seat.0))))
    .bind(column(lines, |line| line.row.proposal.map(int)))
    .bind(column(lines, |line| line.row.timeout))
    .bind(column(lines, |line| line.row.audience.as_deref()))
    .bind(column(lines, |line| line.row.body.as_str()))
    .bind(column(lines, |line| line.row.reasons.as_deref()))
    .bind(now())
    .execute(connection)
    .await?;
    Ok(())
}

/// Each statement crosses to SQLite's thread and back, so it takes many rows. Their number is
/// rounded up with empty ones, so that few statements are ever prepared: what is not bound is NULL.
async fn append_to_sqlite(
    connection: &mut SqliteConnection,
    lines: &[EncodedRow<'_>],
) -> sqlx::Result<()> {
    let at = now().to_rfc3339_opts(SecondsFormat::Millis, false);
    for chunk in lines.chunks(256) {
        let rows = chunk.len().next_power_of_two().min(chunk.len().next_multiple_of(32));
        let values = vec!["(?,?,?,?,?,?,?,?,?,?,?)"; rows].join(",");
        // OR FAIL spares SQLite a journal for the statement; the transaction is rolled back anyway.
        let mut query = sqlx::query(AssertSqlSafe(format!(
            "INSERT OR FAIL INTO commands
                 (at, match_id, stream, seq, epoch, kind, seat, proposal, timeout, audience, body, reasons)
             SELECT ?, * FROM (VALUES {values}) WHERE column1 IS NOT NULL
             ON CONFLICT DO NOTHING"
        )))
        .bind(&at);
        for EncodedRow { match_id, write, row } in chunk {
            query = (query.bind(match_id).bind(write.stream.0).bind(int(row.seq.0)))
                .bind(int(write.epoch.0))
                .bind(row.kind)
                .bind(row.seat.map(|seat| seat.0))
                .bind(row.proposal.map(int))
                .bind(row.timeout)
                .bind(&row.audience)
                .bind(&row.body)
                .bind(&row.reasons);
        }
        query.execute(&mut *connection).await?;
    }
    Ok(())
}

impl Store {
    /// Up to `limit` entries of a match's main log that come after `after`.
    pub async fn entries(
        &self,
        match_id: MatchId,
        after: Seq,
        limit: u32,
    ) -> sqlx::Result<Vec<StoredEntry>> {
        let sql = "SELECT seq, proposal, audience, CAST(body AS TEXT) AS body, reasons, at
                   FROM commands WHERE match_id = $1 AND stream = $2 AND seq > $3
                   ORDER BY seq LIMIT $4";
        let (stream, after) = (int(Stream::MAIN.0), int(after.0.min(i64::MAX.cast_unsigned())));
        self.read().await?.all(sql, &[&match_id.to_string(), &stream, &after, &int(limit)]).await
    }

    /// The match's public log so far.
    pub async fn public_log<E: DeserializeOwned>(
        &self,
        match_id: MatchId,
    ) -> sqlx::Result<MatchLog<E>> {
        let (record, mut entries) = (self.record(match_id).await?, Vec::<Entry<E>>::new());
        for stored in self.entries(match_id, Seq(0), u32::MAX).await? {
            let logged = stored.read().map_err(damaged)?;
            entries.extend(logged.audience.includes(None).then_some(logged.entry));
        }
        let started = entries.first().is_some_and(|it| matches!(it.body, Body::Started { .. }));
        let record = record.filter(|record| started && record.info.status.is_over());
        Ok(MatchLog { entries, seed: record.map(|record| record.seed.reveal()) })
    }

    /// The match's latest snapshot.
    pub async fn snapshot(&self, match_id: MatchId) -> sqlx::Result<Option<Snapshot>> {
        let sql = "SELECT seq, post, game FROM snapshots WHERE match_id = $1 AND stream = $2";
        let row: Option<(i64, _, _)> =
            self.read().await?.first(sql, &[&match_id.to_string(), &int(Stream::MAIN.0)]).await?;
        Ok(row.map(|(seq, post, game)| Snapshot { seq: Seq(seq.cast_unsigned()), post, game }))
    }
}
