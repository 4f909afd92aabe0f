//! Copying one database into another, of either kind. A backup is an SQLite file.

use std::path::Path;

use bastide_protocol::Epoch;
use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Row};

use crate::{
    Database, Kind, Store, StoreError,
    column::{Time, int},
    db::{Db, Param, Raw},
    now_ms, schema,
};

/// In an order in which every row comes after those that it refers to, with the column to sort by
/// where a table refers to itself. A trigger fills `boards` again. Each release has some of them.
const TABLES: [(&str, &str); 50] = [
    ("service_key", ""),
    ("players", "ORDER BY id"),
    ("passwords", ""),
    ("name_keys", ""),
    ("tokens", ""),
    ("sceneries", ""),
    ("matches", "ORDER BY created_at"),
    ("uploads", ""),
    ("saved_sceneries", ""),
    ("player_matches", ""),
    ("match_secrets", ""),
    ("seats", ""),
    ("streams", ""),
    ("commands", ""),
    ("log_entries", ""),
    ("snapshots", ""),
    ("reels", ""),
    ("ratings", ""),
    ("best_times", ""),
    ("chat", ""),
    ("letters", ""),
    ("relations", ""),
    ("action_batches", ""),
    ("actions", ""),
    ("sequences", ""),
    ("sequence_actions", ""),
    ("player_visits", ""),
    ("visit_days", ""),
    ("player_waits", ""),
    ("milestones", ""),
    ("seat_tallies", ""),
    ("player_days", ""),
    ("player_labels", ""),
    ("type_models", ""),
    ("player_types", ""),
    ("service_usage", ""),
    ("tournaments", ""),
    ("tournament_entrants", ""),
    ("tournament_games", ""),
    ("tournament_secrets", ""),
    ("tournament_pairings", ""),
    ("tournament_seats", ""),
    ("tournament_matches", ""),
    ("identities", ""),
    ("account_links", ""),
    ("invitees", ""),
    ("sanctions", ""),
    ("reports", ""),
    ("admin_actions", ""),
    ("service_state", ""),
];
/// Those whose ids Postgres counts out.
const COUNTED: [&str; 10] = [
    "sequences",
    "players",
    "tokens",
    "chat",
    "letters",
    "action_batches",
    "player_types",
    "account_links",
    "reports",
    "admin_actions",
];
const ROWS_PER_STATEMENT: usize = 500;
const BYTES_PER_STATEMENT: usize = 8 << 20;

struct Column {
    name: String,
    kind: Kind,
}

/// A value, and about how many bytes it has.
type Cell = (Box<dyn Param + Send>, usize);

macro_rules! cells {
    ($row:expr, $columns:expr) => {{
        fn small(value: impl Param + Send + 'static) -> Cell {
            (Box::new(value), 8)
        }
        fn long<T: AsRef<[u8]>>(value: Option<T>) -> Cell
        where
            Option<T>: Param + Send + 'static,
        {
            let bytes = value.as_ref().map_or(0, |it| it.as_ref().len());
            (Box::new(value), bytes)
        }
        let cell = |(index, column): (usize, &Column)| {
            sqlx::Result::Ok(match column.kind {
                Kind::Whole => small($row.try_get::<Option<i64>, _>(index)?),
                Kind::Real => small($row.try_get::<Option<f64>, _>(index)?),
                Kind::Truth => small($row.try_get::<Option<bool>, _>(index)?),
                Kind::Time => small($row.try_get::<Option<Time>, _>(index)?),
                Kind::Day => small($row.try_get::<Option<chrono::NaiveDate>, _>(index)?),
                Kind::Text | Kind::Json => long($row.try_get::<Option<String>, _>(index)?),
                Kind::Bytes => long($row.try_get::<Option<Vec<u8>>, _>(index)?),
            })
        };
        $columns.iter().enumerate().map(cell).collect::<sqlx::Result<Vec<_>>>()
    }};
}

/// Rows on their way into one table.
struct Batch<'a> {
    table: &'a str,
    columns: &'a [Column],
    cells: Vec<Cell>,
    bytes: usize,
    rows: u64,
}

impl Batch<'_> {
    async fn push(&mut self, row: Vec<Cell>, to: &mut Db) -> sqlx::Result<()> {
        (self.rows, self.bytes) =
            (self.rows + 1, self.bytes + row.iter().map(|it| it.1).sum::<usize>());
        self.cells.extend(row);
        let is_full = self.cells.len() >= ROWS_PER_STATEMENT * self.columns.len();
        if is_full || self.bytes >= BYTES_PER_STATEMENT { self.flush(to).await } else { Ok(()) }
    }

    async fn flush(&mut self, to: &mut Db) -> sqlx::Result<()> {
        let (cells, is_postgres) =
            (std::mem::take(&mut self.cells), matches!(to.raw(), Raw::Postgres(_)));
        let row = |row: usize| {
            let place = |(index, column): (usize, &Column)| match column.kind {
                _ if !is_postgres => "?".into(),
                Kind::Json => format!("${}::jsonb", row * self.columns.len() + index + 1),
                _ => format!("${}", row * self.columns.len() + index + 1),
            };
            format!(
                "({})",
                self.columns.iter().enumerate().map(place).collect::<Vec<_>>().join(",")
            )
        };
        let rows: Vec<_> = (0..cells.len() / self.columns.len()).map(row).collect();
        let names: Vec<_> = self.columns.iter().map(|column| column.name.as_str()).collect();
        let sql =
            format!("INSERT INTO {} ({}) VALUES {}", self.table, names.join(","), rows.join(","));
        let params: Vec<&dyn Param> = cells.iter().map(|cell| &*cell.0 as _).collect();
        self.bytes = 0;
        if rows.is_empty() { Ok(()) } else { to.run(AssertSqlSafe(sql), &params).await.map(drop) }
    }
}

async fn copy_table(from: &mut Db, to: &mut Db, (table, order): (&str, &str)) -> sqlx::Result<u64> {
    let sqlite = if matches!(to.raw(), Raw::Sqlite(_)) { &mut *to } else { &mut *from };
    let declared = sqlite.all("SELECT name, type FROM pragma_table_info($1)", &[&table]).await?;
    let column = |(name, declared): (String, String)| Column {
        kind: Kind::in_sqlite(&declared, &name),
        name,
    };
    let columns: Vec<_> = declared.into_iter().map(column).collect();
    let read = |Column { name, kind }: &Column| match kind {
        Kind::Json => format!("CAST({name} AS TEXT)"),
        _ => name.clone(),
    };
    let list = columns.iter().map(read).collect::<Vec<_>>().join(",");
    let sql = AssertSqlSafe(format!("SELECT {list} FROM {table} {order}"));
    let mut batch = Batch { table, columns: &columns, cells: Vec::new(), bytes: 0, rows: 0 };
    match from.raw() {
        Raw::Postgres(connection) => {
            let mut rows = sqlx::query(sql).fetch(connection);
            while let Some(row) = rows.try_next().await? {
                batch.push(cells!(row, columns)?, to).await?;
            }
        }
        Raw::Sqlite(connection) => {
            let mut rows = sqlx::query(sql).fetch(connection);
            while let Some(row) = rows.try_next().await? {
                batch.push(cells!(row, columns)?, to).await?;
            }
        }
    }
    batch.flush(to).await.map(|()| batch.rows)
}

impl Store {
    /// Its tables without its views. What is a view now was a table in an earlier release.
    pub(crate) async fn base_tables(&self) -> sqlx::Result<Vec<String>> {
        let mut db = self.read().await?;
        let sql = db.either(
            "SELECT relname::text FROM pg_class WHERE relkind = 'r' AND pg_table_is_visible(oid)",
            "SELECT name FROM sqlite_schema WHERE type = 'table'",
        );
        Ok(db.all::<(String,)>(sql, &[]).await?.into_iter().map(|it| it.0).collect())
    }

    /// Both have the same tables. Gives the number of rows.
    async fn copy_to(&self, target: &Self) -> sqlx::Result<u64> {
        let present = target.base_tables().await?;
        let is_present = |table: &str| present.iter().any(|it| it == table);
        let (mut from, mut to) = (self.reader.snapshot().await?, target.begin().await?);
        // A server fills these when it starts, before anyone has played.
        for table in
            ["service_key", "type_models", "service_state"].into_iter().filter(|it| is_present(it))
        {
            to.run(AssertSqlSafe(format!("DELETE FROM {table}")), &[]).await?;
        }
        if !target.writer.is_sqlite() {
            to.run("SET LOCAL idle_in_transaction_session_timeout = 0", &[]).await?;
        }
        let mut rows = 0;
        for table in TABLES.into_iter().filter(|(table, _)| is_present(table)) {
            rows += copy_table(&mut from, &mut to, table).await?;
        }
        for table in COUNTED.into_iter().filter(|_| !target.writer.is_sqlite()) {
            let sql = format!(
                "SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}"
            );
            to.run(AssertSqlSafe(sql), &[]).await?;
        }
        // Clients ignore an epoch below one that they have seen, and may have seen later ones than a
        // backup has, also from an earlier restore of it. So the new one comes from the clock.
        let sql = "UPDATE streams SET epoch = $1
                   WHERE epoch < $1 AND match_id IN (SELECT id FROM matches WHERE ended_at IS NULL)";
        to.run(sql, &[&int(now_ms() * (Epoch::SKIPPED_BY_RESTORE / 1000))]).await?;
        to.commit().await?;
        if target.writer.is_sqlite() {
            // The file alone is then the whole copy.
            target.write().await?.run("PRAGMA wal_checkpoint(TRUNCATE)", &[]).await?;
        }
        Ok(rows)
    }

    async fn check_empty(&self, database: &Database) -> Result<(), StoreError> {
        let player: Option<(bool,)> =
            self.read().await?.first("SELECT TRUE FROM players LIMIT 1", &[]).await?;
        Err(StoreError::Database(if player.is_some() {
            format!("{database} has players already; give an empty database")
        } else if !self.writer.is_sqlite() && !self.members().await?.is_empty() {
            format!("a server is running on {database}; stop it first")
        } else {
            return Ok(());
        }))
    }
}

impl Database {
    /// The last migration of a database that this release can copy.
    async fn version_to_copy(&self) -> Result<i64, StoreError> {
        self.require()?;
        let empty =
            || StoreError::Database(format!("{self} is not a database of Bastide's: it is empty"));
        let version = self.schema().await?.ok_or_else(empty)?;
        if version > schema::latest() { Err(schema::too_new()) } else { Ok(version) }
    }

    async fn copy_to(&self, target: &Store) -> Result<u64, StoreError> {
        let source = self.open_to_read().await?;
        let rows = source.copy_to(target).await;
        source.close().await;
        Ok(rows?)
    }

    /// Copies all that it holds at one moment into a new SQLite file, also while servers run on it. The
    /// tables stay those of the release that wrote them. The file is then opened again and checked. Gives the
    /// number of rows.
    pub async fn back_up(&self, file: &Path) -> Result<u64, StoreError> {
        let (version, backup) = (self.version_to_copy().await?, Self::file(file));
        let (_claim, copy) = (backup.claim()?, backup.open().await?);
        copy.migrate_to(version).await?;
        let rows = self.copy_to(&copy).await;
        copy.close().await;
        let rows = rows?;
        crate::health::check_backup(file, &TABLES.map(|(table, _)| table), rows)
            .await
            .map(|()| rows)
    }

    /// Fills a database that has no players yet from an SQLite file of this release or an earlier one.
    /// That is only read: it is upgraded as a copy in the folder `scratch`. Gives the number of rows.
    pub async fn restore(&self, file: &Path, scratch: &Path) -> Result<u64, StoreError> {
        let mut source = Self::file(file);
        let version = source.version_to_copy().await?;
        let has_tables = self.schema().await?.is_some();
        let (_claim, target) = (self.claim()?, self.open().await?);
        let filling = async {
            if has_tables {
                target.check_empty(self).await?;
            }
            if version < schema::latest() {
                let file = scratch.join("upgraded");
                source.back_up(&file).await?;
                source = Self::file(&file);
                let upgraded = source.open().await?;
                upgraded.migrate().await?;
                upgraded.close().await;
            }
            target.migrate().await?;
            source.copy_to(&target).await
        };
        let rows = filling.await;
        target.close().await;
        rows
    }
}
