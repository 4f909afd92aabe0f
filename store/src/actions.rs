//! The log of actions. A match's commit carries its actions as part of one row in `action_batches`,
//! so they are as durable as its moves and cost it next to nothing. They are filed later, in bulk.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
};

use bastide_protocol::{LoggedAction, MatchId, MatchInfo, PlayerId, Seat, Stream, Tick};
use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, PgConnection, SqliteConnection, types::Json};
use tokio::time::{Instant, sleep};

use crate::{
    Store, Write,
    column::{damaged, day, int, now},
    db::{Db, Raw},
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

/// The ids of the batches that can be read, and their writes by match.
fn read(batches: Vec<(i64, String)>) -> (Vec<i64>, Vec<Actions>) {
    let (mut ids, mut writes) = (Vec::new(), Vec::new());
    for (id, batch) in batches {
        match serde_json::from_str::<Batch<Actions>>(&batch) {
            Ok(batch) => {
                ids.push(id);
                writes.extend(batch.writes);
            }
            Err(error) => tracing::warn!("row {id} of action_batches is damaged: {error}"),
        }
    }
    writes.sort_by_key(|write| write.match_id);
    (ids, writes)
}

/// An action, with the write that it came in.
type Line<'a> = (&'a Actions, &'a Entry);
/// The same after the id of its sequence.
type FiledRow<'a> = (i64, Line<'a>);

/// Makes or updates the row of `sequences` for each seat that `lines` are of.
async fn with_sequences<'a>(db: &mut Db, lines: &[Line<'a>]) -> sqlx::Result<Vec<FiledRow<'a>>> {
    let key = |(write, entry): &Line| {
        (write.match_id.to_string(), int(entry.2.0), int(write.stream.0), int(entry.1.0))
    };
    let runs = || lines.chunk_by(|a, b| std::ptr::eq(a.0, b.0) && (a.1.1, a.1.2) == (b.1.1, b.1.2));
    let mut seats = BTreeMap::new();
    for run in runs() {
        let (write, entry) = run[run.len() - 1];
        let (_, number, at_ms) = seats.entry(key(&run[0])).or_insert((&write.game, 0, 0));
        (*number, *at_ms) = (entry.0.max(*number), write.at_ms.max(*at_ms));
    }
    let mut rows =
        Vec::from_iter(seats.iter().map(|((id, seat, stream, player), (game, number, at_ms))| {
            (id, seat, stream, player, game, int(*number), at_ms)
        }));
    // Ids give the order in which a player's matches were played.
    rows.sort_by_key(|row| row.6);
    let columns = "id text, seat bigint, stream bigint, player bigint, game text, number bigint, at_ms bigint";
    let sql = format!(
        "INSERT INTO sequences (match_id, seat, stream, player_id, game, last_number, last_ms, is_due)
         SELECT *, TRUE FROM n WHERE true ON CONFLICT (match_id, seat, stream, player_id) DO UPDATE
         SET is_due = TRUE, last_number = {most}(sequences.last_number, excluded.last_number),
             last_ms = {most}(sequences.last_ms, excluded.last_ms)
         RETURNING match_id, seat, stream, player_id, id",
        most = db.either("greatest", "max")
    );
    let stored: Vec<(String, i64, i64, i64, i64)> = db.bulk((columns, &rows), &sql, &[]).await?;
    let ids: HashMap<_, _> =
        stored.into_iter().map(|it| ((it.0, it.1, it.2, it.3), it.4)).collect();
    let mut filed = Vec::with_capacity(lines.len());
    for run in runs() {
        let id = *ids.get(&key(&run[0])).ok_or(sqlx::Error::RowNotFound)?;
        filed.extend(run.iter().map(|&line| (id, line)));
    }
    Ok(filed)
}

/// To the centimetre, which spares analysts the noise of an `f32`.
fn coordinate(entry: &Entry, axis: usize) -> Option<f64> {
    entry.5.map(|place| (f64::from(place[axis]) * 100.0).round() / 100.0)
}

async fn file_in_postgres(
    connection: &mut PgConnection,
    lines: &[FiledRow<'_>],
) -> sqlx::Result<()> {
    fn column<'a, T>(lines: &[FiledRow<'a>], cell: impl Fn(&'a Actions, &'a Entry) -> T) -> Vec<T> {
        lines.iter().map(|(_, (write, entry))| cell(write, entry)).collect()
    }
    sqlx::query(
        "INSERT INTO sequence_actions (sequence_id, number, action, at_ms, tick, x, y)
         SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
    )
    .bind(Vec::from_iter(lines.iter().map(|line| line.0)))
    .bind(column(lines, |_, entry| int(entry.0)))
    .bind(column(lines, |_, entry| &*entry.4))
    .bind(column(lines, |write, _| int(write.at_ms)))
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
    let values = ["(?,?,?,?,?,?,?)"; SQLITE_ROWS_PER_STATEMENT].join(",");
    for chunk in lines.chunks(SQLITE_ROWS_PER_STATEMENT) {
        let mut query = sqlx::query(AssertSqlSafe(format!(
            "INSERT OR IGNORE INTO sequence_actions (sequence_id, number, action, at_ms, tick, x, y)
             VALUES {values}"
        )));
        for (sequence, (write, entry @ (number, _, _, tick, name, _))) in chunk {
            query = (query.bind(sequence).bind(int(*number)).bind(&**name))
                .bind(int(write.at_ms))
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
            let (ids, writes) = read.map_err(|_| sqlx::Error::WorkerCrashed)?;
            count += writes.iter().map(|it| it.entries.len()).sum::<usize>();
            if !ids.is_empty() {
                self.file(&writes, ids, is_last).await?;
            }
            if is_last {
                break;
            }
        }
        if count > 0 && !self.writer.is_sqlite() {
            // Autovacuum comes once a minute at best, and until then no new batch could have a filed one's room.
            let sql = "VACUUM (SKIP_LOCKED, TRUNCATE false) action_batches";
            self.write().await?.run(sql, &[]).await?;
        }
        Ok(count)
    }

    /// If it `has_time`, it leaves the database to the moves for as long as each of its commits took.
    async fn file(
        &self,
        writes: &[Actions],
        batches: Vec<i64>,
        has_time: bool,
    ) -> sqlx::Result<()> {
        let (mut lines, mut days) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for write @ Actions { game, entries, at_ms, .. } in writes {
            lines.extend(entries.iter().map(|entry| (write, entry)));
            let players = days.entry((game, day(*at_ms))).or_default();
            players.extend(entries.iter().map(|entry| entry.1));
        }
        // A player's rows then lie together, and each commit touches few pages.
        let matches = lines.chunk_by_mut(|a, b| a.0.match_id == b.0.match_id);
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
            let chunk = with_sequences(&mut db, chunk).await?;
            match db.raw() {
                Raw::Postgres(connection) => file_in_postgres(connection, &chunk).await?,
                Raw::Sqlite(connection) => file_in_sqlite(connection, &chunk).await?,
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
