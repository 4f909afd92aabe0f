//! The log of actions. A match's commit carries its actions as part of one row in `action_batches`,
//! so they are as durable as its moves and cost it next to nothing. They are filed later, in bulk.

use std::{borrow::Cow, collections::BTreeMap};

use bastide_protocol::{LoggedAction, MatchId, MatchInfo, PlayerId, Seat, Stream, Tick};
use chrono::{DateTime, SecondsFormat};
use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, PgConnection, SqliteConnection, types::Json};
use tokio::time::{Instant, sleep};

use crate::{
    Store, Write,
    column::{Time, damaged, int, now},
    db::Raw,
    now_ms,
};

const VERSION: u32 = 1;
const BATCHES_PER_ROUND: i64 = 1024;
/// SQLite has one writer, so the matches' commits wait for as long as one of these takes.
/// Each seat's rows go into pages of their own.
const SQLITE_ROWS_PER_COMMIT: usize = 1000;
const SQLITE_SEATS_PER_COMMIT: usize = 125;
const SQLITE_ROWS_PER_STATEMENT: usize = 125;
const POSTGRES_ROWS_PER_COMMIT: usize = 2000;

/// Its number, who did it from which seat, when, what and where.
type Entry = (u64, PlayerId, Seat, Option<Tick>, Cow<'static, str>, Option<[f32; 2]>);

/// The actions of one write.
#[derive(Debug, Serialize, Deserialize)]
pub struct Actions {
    match_id: MatchId,
    stream: Stream,
    game: String,
    at_ms: u64,
    entries: Vec<Entry>,
    /// Whether they are held back until the match is over.
    #[serde(skip)]
    secret: bool,
}

impl Actions {
    /// `None` if there are none by anyone who is still seated.
    pub fn of(info: &MatchInfo, secret: bool, actions: Vec<LoggedAction>) -> Option<Self> {
        let entry = |LoggedAction { number, tick, action, .. }| {
            let place = action.place.filter(|place| place.iter().all(|it| it.is_finite()));
            let player = info.occupant(action.seat)?.player.id;
            Some((number, player, action.seat, tick, action.name.into(), place))
        };
        let entries: Vec<_> = actions.into_iter().filter_map(entry).collect();
        let (match_id, stream) = (info.id, Stream::MAIN);
        (!entries.is_empty()).then(|| Self {
            match_id,
            stream,
            game: info.game.clone(),
            at_ms: now_ms(),
            entries,
            secret,
        })
    }

    /// Adds those of a later write of the same match, and takes its time.
    pub fn append(&mut self, mut later: Self) {
        self.entries.append(&mut later.entries);
        self.at_ms = later.at_ms;
    }
}

#[derive(Serialize, Deserialize)]
struct Batch<A> {
    version: u32,
    writes: Vec<A>,
}

/// The rows of `action_batches` for the actions of all `writes`. If a lost reply stores them twice, they are
/// filed once.
pub(crate) fn batches(writes: &[&mut Write]) -> sqlx::Result<Vec<(Option<String>, String)>> {
    let mut batches = BTreeMap::<_, Vec<_>>::new();
    for actions in writes.iter().filter_map(|write| write.actions.as_ref()) {
        let held_for = actions.secret.then(|| actions.match_id.to_string());
        batches.entry(held_for).or_default().push(actions);
    }
    let row = |(held_for, writes)| {
        Ok((held_for, serde_json::to_string(&Batch { version: VERSION, writes }).map_err(damaged)?))
    };
    batches.into_iter().map(row).collect()
}

/// What the rows of one write share.
struct Header {
    match_id: String,
    at: Time,
    at_text: String,
    actions: Actions,
}

impl Header {
    fn new(actions: Actions) -> Self {
        let at = DateTime::from_timestamp_millis(int(actions.at_ms)).unwrap_or_default();
        let at_text = at.to_rfc3339_opts(SecondsFormat::Millis, false);
        Self { match_id: actions.match_id.to_string(), at, at_text, actions }
    }
}

/// The ids of the batches that can be read, and their writes by match.
fn read(batches: Vec<(i64, String)>) -> (Vec<i64>, Vec<Header>) {
    let (mut ids, mut headers) = (Vec::new(), Vec::new());
    for (id, batch) in batches {
        match serde_json::from_str::<Batch<Actions>>(&batch) {
            Ok(batch) => {
                ids.push(id);
                headers.extend(batch.writes.into_iter().map(Header::new));
            }
            Err(error) => tracing::warn!("row {id} of action_batches is damaged: {error}"),
        }
    }
    headers.sort_by_cached_key(|header| header.actions.match_id);
    (ids, headers)
}

type FiledRow<'a> = (&'a Header, &'a Entry);

/// To the centimetre, which spares analysts the noise of an `f32`.
fn coordinate(entry: &Entry, axis: usize) -> Option<f64> {
    entry.5.map(|place| (f64::from(place[axis]) * 100.0).round() / 100.0)
}

async fn file_in_postgres(
    connection: &mut PgConnection,
    lines: &[FiledRow<'_>],
) -> sqlx::Result<()> {
    fn column<'a, T>(lines: &[FiledRow<'a>], cell: impl Fn(&'a Header, &'a Entry) -> T) -> Vec<T> {
        lines.iter().map(|(header, entry)| cell(header, entry)).collect()
    }
    sqlx::query(
        "INSERT INTO actions (match_id, stream, number, player_id, game, seat, action, at, tick, x, y)
         SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT DO NOTHING",
    )
    .bind(column(lines, |header, _| header.match_id.as_str()))
    .bind(column(lines, |header, _| int(header.actions.stream.0)))
    .bind(column(lines, |_, entry| int(entry.0)))
    .bind(column(lines, |_, entry| int(entry.1.0)))
    .bind(column(lines, |header, _| header.actions.game.as_str()))
    .bind(column(lines, |_, entry| int(entry.2.0)))
    .bind(column(lines, |_, entry| &*entry.4))
    .bind(column(lines, |header, _| header.at))
    .bind(column(lines, |_, entry| entry.3.map(|tick| int(tick.0))))
    .bind(column(lines, |_, entry| coordinate(entry, 0)))
    .bind(column(lines, |_, entry| coordinate(entry, 1)))
    .execute(connection)
    .await
    .map(drop)
}

/// A statement's rows that are not bound are NULL, and are ignored like those already there.
async fn file_in_sqlite(
    connection: &mut SqliteConnection,
    lines: &[FiledRow<'_>],
) -> sqlx::Result<()> {
    let values = ["(?,?,?,?,?,?,?,?,?,?,?)"; SQLITE_ROWS_PER_STATEMENT].join(",");
    for chunk in lines.chunks(SQLITE_ROWS_PER_STATEMENT) {
        let mut query = sqlx::query(AssertSqlSafe(format!(
            "INSERT OR IGNORE INTO actions
                 (match_id, stream, number, player_id, game, seat, action, at, tick, x, y)
             VALUES {values}"
        )));
        for (header, entry @ (number, player, seat, tick, name, _)) in chunk {
            query = (query.bind(&header.match_id).bind(header.actions.stream.0).bind(int(*number)))
                .bind(int(player.0))
                .bind(&header.actions.game)
                .bind(seat.0)
                .bind(&**name)
                .bind(&header.at_text)
                .bind(tick.map(|tick| int(tick.0)))
                .bind(coordinate(entry, 0))
                .bind(coordinate(entry, 1));
        }
        query.execute(&mut *connection).await?;
    }
    Ok(())
}

impl Store {
    /// Files all batches that are not held back, and gives the number of their actions. It may be cut
    /// off anywhere, and run again.
    pub async fn file_actions(&self) -> sqlx::Result<usize> {
        let sql = "SELECT id, batch FROM action_batches WHERE id > $1 AND (held_for IS NULL
                       OR EXISTS (SELECT 1 FROM matches m WHERE m.id = held_for AND ended_at IS NOT NULL))
                   ORDER BY id LIMIT $2";
        let (mut after, mut count) = (0, 0);
        loop {
            let batches: Vec<(i64, String)> =
                self.read().await?.all(sql, &[&after, &BATCHES_PER_ROUND]).await?;
            let is_last = (batches.len() as i64) < BATCHES_PER_ROUND;
            after = batches.last().map_or(after, |batch| batch.0);
            let read = tokio::task::spawn_blocking(|| read(batches)).await;
            let (ids, headers) = read.map_err(|_| sqlx::Error::WorkerCrashed)?;
            count += headers.iter().map(|it| it.actions.entries.len()).sum::<usize>();
            if !ids.is_empty() {
                self.file(&headers, ids, is_last).await?;
            }
            if is_last {
                return Ok(count);
            }
        }
    }

    /// If it `has_time`, it leaves the database to the moves for as long as each of its commits took.
    async fn file(
        &self,
        headers: &[Header],
        batches: Vec<i64>,
        has_time: bool,
    ) -> sqlx::Result<()> {
        let (mut lines, mut days) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for header in headers {
            let Actions { game, entries, .. } = &header.actions;
            lines.extend(entries.iter().map(|entry| (header, entry)));
            let players = days.entry((game, header.at.date_naive())).or_default();
            players.extend(entries.iter().map(|entry| entry.1));
        }
        // A player's rows then lie together, and each commit touches few pages.
        let matches = lines.chunk_by_mut(|a, b| a.0.actions.match_id == b.0.actions.match_id);
        matches.for_each(|lines| lines.sort_by_key(|(_, entry)| entry.2));
        let (rows, seats) = match self.writer.is_sqlite() {
            true => (SQLITE_ROWS_PER_COMMIT, SQLITE_SEATS_PER_COMMIT),
            false => (POSTGRES_ROWS_PER_COMMIT, POSTGRES_ROWS_PER_COMMIT),
        };
        let mut rest = &lines[..];
        while !rest.is_empty() {
            let runs = rest[..rest.len().min(rows)].chunk_by(|a, b| a.1.1 == b.1.1).take(seats);
            let chunk;
            (chunk, rest) = rest.split_at(runs.map(<[_]>::len).sum());
            let mut db = self.begin().await?;
            let began = Instant::now();
            match db.raw() {
                Raw::Postgres(connection) => file_in_postgres(connection, chunk).await?,
                Raw::Sqlite(connection) => file_in_sqlite(connection, chunk).await?,
            }
            db.commit().await?;
            if has_time && !rest.is_empty() {
                sleep(began.elapsed()).await;
            }
        }
        for ((game, day), mut players) in days {
            players.sort_unstable();
            players.dedup();
            for players in players.chunks(rows) {
                let mut db = self.write().await?;
                let sql = format!(
                    "INSERT INTO player_days (game, day, player_id, filed_at)
                 SELECT $2, $3, id, $4 FROM players WHERE id IN ({})
                 ON CONFLICT (game, day, player_id) DO UPDATE SET filed_at = excluded.filed_at",
                    db.listed()
                );
                db.run(AssertSqlSafe(sql), &[&Json(players), game, &day, &now()]).await?;
            }
        }
        let mut db = self.write().await?;
        let sql = format!("DELETE FROM action_batches WHERE id IN ({})", db.listed());
        db.run(AssertSqlSafe(sql), &[&Json(batches)]).await.map(drop)
    }
}
