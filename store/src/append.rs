//! Checks that writes may be stored, and appends their entries and actions. This is all that most commits do.

use sqlx::{AssertSqlSafe, PgConnection, SqliteConnection, types::Json};

use crate::{
    Change, CommandRow, Write, WriteError, actions,
    column::int,
    db::{Db, Raw},
    now_ms,
};

/// A log that must have its writer's epoch, and the entry that it must have if the write builds on one.
type Check<'a> = (&'a str, i64, i64, Option<i64>);

struct NewCommand<'a> {
    match_id: &'a str,
    write: &'a Write,
    row: &'a CommandRow,
    body: [Option<&'a str>; 2],
}

struct NewRows<'a> {
    checks: Vec<Check<'a>>,
    commands: Vec<NewCommand<'a>>,
    /// The rows of `action_batches`.
    batches: Vec<(Option<String>, String)>,
}

/// Whether any log has a newer epoch, and whether all are as their writers expect.
type Verdict = (bool, bool);

/// Appends the entries and the actions of all `writes`, or nothing if one of them must not be stored: its log has
/// had a new owner since its writer's epoch, or lacks the entry before its first. On Postgres this is one
/// statement, and no log can get a new owner before its transaction ends.
///
/// If it `repeats` a commit whose reply was lost, rows may be there already. They can only be this writer's own.
/// SQLite always allows for them, as it costs nothing there.
pub(crate) async fn append(
    db: &mut Db,
    writes: &[&mut Write],
    repeats: bool,
) -> sqlx::Result<Result<(), WriteError>> {
    let ids: Vec<_> = writes.iter().map(|write| write.match_id.to_string()).collect();
    let mut all =
        NewRows { checks: Vec::new(), commands: Vec::new(), batches: actions::batches(writes)? };
    for (write, match_id) in writes.iter().zip(&ids) {
        if !matches!(write.changes.first(), Some(Change::Created(_))) {
            let follows = write.follows().map(|seq| int(seq.0));
            all.checks.push((match_id, int(write.stream.0), int(write.epoch.0), follows));
        }
        all.commands.extend(write.rows.iter().map(|row| NewCommand {
            match_id,
            write,
            row,
            body: row.stored_body(),
        }));
    }
    let verdict = match db.raw() {
        _ if writes.is_empty() => (false, true),
        Raw::Postgres(connection) => append_to_postgres(connection, &all, repeats).await?,
        Raw::Sqlite(connection) => append_to_sqlite(connection, &all).await?,
    };
    Ok(match verdict {
        (true, _) => Err(WriteError::Fenced),
        (_, false) => Err(WriteError::Lost),
        _ => Ok(()),
    })
}

async fn append_to_postgres(
    connection: &mut PgConnection,
    NewRows { checks, commands, batches }: &NewRows<'_>,
    repeats: bool,
) -> sqlx::Result<Verdict> {
    fn column<'a, R, T>(rows: &'a [R], cell: impl Fn(&'a R) -> T) -> Vec<T> {
        rows.iter().map(cell).collect()
    }
    macro_rules! statement {
        ($on_conflict:literal) => {
            concat!(
                "WITH checked AS MATERIALIZED (
                    SELECT s.epoch > n.epoch AS is_fenced, s.epoch = n.epoch AND (n.follows IS NULL
                        OR (SELECT TRUE FROM log_entries c WHERE c.match_id = n.match_id
                            AND c.stream = n.stream AND c.seq = n.follows) IS NOT NULL
                        OR (SELECT p.seq >= n.follows FROM snapshots p
                            WHERE p.match_id = n.match_id AND p.stream = n.stream) IS TRUE) AS is_whole
                    FROM unnest($1, $2, $3, $4) AS n (match_id, stream, epoch, follows)
                    JOIN streams s USING (match_id, stream) FOR SHARE OF s
                ), verdict AS MATERIALIZED (
                    SELECT bool_or(is_fenced) IS TRUE AS is_fenced,
                        count(*) FILTER (WHERE is_whole) = cardinality($1) AS are_whole
                    FROM checked
                ), batched AS (
                    INSERT INTO action_batches (held_for, batch)
                    SELECT * FROM unnest($5, $6) WHERE (SELECT are_whole FROM verdict)
                ), appended AS (
                    INSERT INTO log_entries (match_id, stream, seq, epoch,
                        kind, seat, proposal, timeout, audience, event, whole_body, reasons, at_ms)
                    SELECT match_id, stream, seq, epoch,
                        kind, seat, proposal, timeout, audience::jsonb, event, whole_body, reasons, $19
                    FROM unnest($7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18) AS n (match_id, stream,
                        seq, epoch, kind, seat, proposal, timeout, audience, event, whole_body, reasons)
                    WHERE (SELECT are_whole FROM verdict) ",
                $on_conflict,
                ") SELECT is_fenced, are_whole FROM verdict"
            )
        };
    }
    // Allowing for conflicts makes each row cost half as much again.
    sqlx::query_as(if repeats { statement!("ON CONFLICT DO NOTHING") } else { statement!("") })
        .bind(column(checks, |check| check.0))
        .bind(column(checks, |check| check.1))
        .bind(column(checks, |check| check.2))
        .bind(column(checks, |check| check.3))
        .bind(column(batches, |batch| batch.0.as_deref()))
        .bind(column(batches, |batch| batch.1.as_str()))
        .bind(column(commands, |it| it.match_id))
        .bind(column(commands, |it| int(it.write.stream.0)))
        .bind(column(commands, |it| int(it.row.seq.0)))
        .bind(column(commands, |it| int(it.write.epoch.0)))
        .bind(column(commands, |it| it.row.kind))
        .bind(column(commands, |it| it.row.seat.map(|seat| int(seat.0))))
        .bind(column(commands, |it| it.row.proposal.map(int)))
        .bind(column(commands, |it| it.row.timeout))
        .bind(column(commands, |it| it.row.audience.as_deref()))
        .bind(column(commands, |it| it.body[0]))
        .bind(column(commands, |it| it.body[1]))
        .bind(column(commands, |it| it.row.reasons.as_deref()))
        .bind(int(now_ms()))
        // To the end, since outside a transaction only that says that it is committed.
        .fetch_all(connection)
        .await?
        .pop()
        .ok_or(sqlx::Error::RowNotFound)
}

async fn append_to_sqlite(
    connection: &mut SqliteConnection,
    NewRows { checks, commands, batches }: &NewRows<'_>,
) -> sqlx::Result<Verdict> {
    let sql = "SELECT COALESCE(max(s.epoch > n.value ->> 2), FALSE),
            $2 = count(*) FILTER (WHERE s.epoch = n.value ->> 2 AND (
                EXISTS (SELECT 1 FROM log_entries c
                    WHERE c.match_id = s.match_id AND c.stream = s.stream AND c.seq = n.value ->> 3)
                OR n.value ->> 3 IS NULL
                OR EXISTS (SELECT 1 FROM snapshots p
                    WHERE p.match_id = s.match_id AND p.stream = s.stream AND p.seq >= n.value ->> 3)))
        FROM jsonb_each($1) n CROSS JOIN streams s
        WHERE s.match_id = n.value ->> 0 AND s.stream = n.value ->> 1";
    let query = sqlx::query_as(sql).bind(Json(checks)).bind(checks.len() as i64);
    let verdict @ (_, are_whole): Verdict = query.fetch_one(&mut *connection).await?;
    if !are_whole {
        return Ok(verdict);
    }

    // Each statement crosses to SQLite's thread and back, so it takes many rows. Their number is rounded up
    // with empty ones, so that few statements are ever prepared: what is not bound is NULL.
    let at = int(now_ms());
    for chunk in commands.chunks(256) {
        let rows = chunk.len().next_power_of_two().min(chunk.len().next_multiple_of(32));
        let values = vec!["(?,?,?,?,?,?,?,?,?,?,?,?)"; rows].join(",");
        // OR FAIL spares SQLite a journal for the statement; the transaction is rolled back anyway.
        let mut query = sqlx::query(AssertSqlSafe(format!(
            "INSERT OR FAIL INTO log_entries (at_ms, match_id, stream, seq, epoch,
                 kind, seat, proposal, timeout, audience, event, whole_body, reasons)
             SELECT ?, * FROM (VALUES {values}) WHERE column1 IS NOT NULL
             ON CONFLICT DO NOTHING"
        )))
        .bind(at);
        for NewCommand { match_id, write, row, body: [event, whole_body] } in chunk {
            query = (query.bind(match_id).bind(write.stream.0).bind(int(row.seq.0)))
                .bind(int(write.epoch.0))
                .bind(row.kind)
                .bind(row.seat.map(|seat| seat.0))
                .bind(row.proposal.map(int))
                .bind(row.timeout)
                .bind(&row.audience)
                .bind(event)
                .bind(whole_body)
                .bind(&row.reasons);
        }
        query.execute(&mut *connection).await?;
    }
    for (held_for, batch) in batches {
        let sql = "INSERT INTO action_batches (held_for, batch) VALUES ($1, $2)";
        sqlx::query(sql).bind(held_for).bind(batch).execute(&mut *connection).await?;
    }
    Ok(verdict)
}
