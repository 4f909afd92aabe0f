//! One way to run a statement on either database. Both take `$1` for a parameter.

use serde::Serialize;
use sqlx::{
    Arguments, AssertSqlSafe, Encode, FromRow, PgConnection, PgPool, Postgres, SqlSafeStr, Sqlite,
    SqliteConnection, SqlitePool, Transaction, Type,
    error::BoxDynError,
    pool::PoolConnection,
    postgres::{PgArguments, PgRow},
    sqlite::{SqliteArguments, SqliteRow},
    types::Json,
};

/// A value that both databases take.
pub(crate) trait Param: Sync {
    fn add_to_postgres(&self, arguments: &mut PgArguments) -> Result<(), BoxDynError>;
    fn add_to_sqlite(&self, arguments: &mut SqliteArguments) -> Result<(), BoxDynError>;
}

impl<T> Param for T
where
    T: for<'q> Encode<'q, Postgres> + for<'q> Encode<'q, Sqlite>,
    T: Type<Postgres> + Type<Sqlite> + Sync,
{
    fn add_to_postgres(&self, arguments: &mut PgArguments) -> Result<(), BoxDynError> {
        arguments.add(self)
    }

    fn add_to_sqlite(&self, arguments: &mut SqliteArguments) -> Result<(), BoxDynError> {
        arguments.add(self)
    }
}

/// A row that both databases give.
pub(crate) trait Row:
    for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow> + Send + Unpin
{
}

impl<T> Row for T where T: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow> + Send + Unpin
{}

#[derive(Clone)]
pub(crate) enum Pool {
    Postgres(PgPool),
    Sqlite(SqlitePool),
}

impl Pool {
    /// A connection on which each statement commits by itself.
    pub async fn connect(&self) -> sqlx::Result<Db> {
        Ok(match self {
            Self::Postgres(pool) => Db::Postgres(pool.acquire().await?),
            Self::Sqlite(pool) => Db::Sqlite(pool.acquire().await?),
        })
    }

    /// A transaction that will write. It rolls back unless it is committed.
    pub async fn begin(&self) -> sqlx::Result<Db> {
        Ok(match self {
            Self::Postgres(pool) => Db::InPostgres(pool.begin().await?),
            // A deferred transaction that reads first fails, and does not wait, if it then meets
            // another process's write.
            Self::Sqlite(pool) => Db::InSqlite(pool.begin_with("BEGIN IMMEDIATE").await?),
        })
    }

    /// A transaction that reads one moment's state, for as long as it likes.
    pub async fn snapshot(&self) -> sqlx::Result<Db> {
        const BEGIN: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
                             SET LOCAL idle_in_transaction_session_timeout = 0";
        Ok(match self {
            Self::Postgres(pool) => Db::InPostgres(pool.begin_with(BEGIN).await?),
            Self::Sqlite(pool) => Db::InSqlite(pool.begin().await?),
        })
    }

    pub fn is_sqlite(&self) -> bool {
        matches!(self, Self::Sqlite(_))
    }

    pub async fn close(&self) {
        match self {
            Self::Postgres(pool) => pool.close().await,
            Self::Sqlite(pool) => pool.close().await,
        }
    }
}

pub(crate) enum Db {
    Postgres(PoolConnection<Postgres>),
    Sqlite(PoolConnection<Sqlite>),
    InPostgres(Transaction<'static, Postgres>),
    InSqlite(Transaction<'static, Sqlite>),
}

/// For the few statements that differ between the databases.
pub(crate) enum Raw<'a> {
    Postgres(&'a mut PgConnection),
    Sqlite(&'a mut SqliteConnection),
}

macro_rules! with_arguments {
    ($db:expr, $params:expr, |$connection:ident, $arguments:ident| $body:expr) => {
        match $db.raw() {
            Raw::Postgres($connection) => {
                let mut $arguments = PgArguments::default();
                for param in $params {
                    param.add_to_postgres(&mut $arguments).map_err(sqlx::Error::Encode)?;
                }
                $body
            }
            Raw::Sqlite($connection) => {
                let mut $arguments = SqliteArguments::default();
                for param in $params {
                    param.add_to_sqlite(&mut $arguments).map_err(sqlx::Error::Encode)?;
                }
                $body
            }
        }
    };
}

impl Db {
    pub fn raw(&mut self) -> Raw<'_> {
        match self {
            Self::Postgres(connection) => Raw::Postgres(connection),
            Self::Sqlite(connection) => Raw::Sqlite(connection),
            Self::InPostgres(transaction) => Raw::Postgres(transaction),
            Self::InSqlite(transaction) => Raw::Sqlite(transaction),
        }
    }

    /// The one of two spellings that this database takes.
    pub fn either<T>(&mut self, postgres: T, sqlite: T) -> T {
        match self.raw() {
            Raw::Postgres(_) => postgres,
            Raw::Sqlite(_) => sqlite,
        }
    }

    /// A subquery for the numbers in `$1`, which is a JSON array.
    pub fn listed(&mut self) -> &'static str {
        self.either(
            "SELECT jsonb_array_elements_text($1)::bigint",
            "SELECT value FROM json_each($1)",
        )
    }

    /// Runs one statement for many `rows`, which are tuples. It finds them in the table `n`, whose
    /// `columns` are given with their types in Postgres. Further parameters begin at `$2`.
    pub async fn bulk<R: Row>(
        &mut self,
        (columns, rows): (&'static str, &[impl Serialize + Sync]),
        sql: &str,
        params: &[&dyn Param],
    ) -> sqlx::Result<Vec<R>> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let is_postgres = matches!(self.raw(), Raw::Postgres(_));
        let cell = |(index, (name, kind))| match is_postgres {
            true => format!("(value ->> {index})::{kind} AS {name}"),
            false => format!("value ->> {index} AS {name}"),
        };
        let columns = columns.split(',').filter_map(|column| column.trim().split_once(' '));
        let cells = columns.enumerate().map(cell).collect::<Vec<_>>().join(", ");
        let each = if is_postgres { "jsonb_array_elements" } else { "jsonb_each" };
        let sql = format!("WITH n AS MATERIALIZED (SELECT {cells} FROM {each}($1)) {sql}");
        self.all(AssertSqlSafe(sql), &[&[&Json(rows) as &dyn Param], params].concat()).await
    }

    /// Gives the number of rows that changed.
    pub async fn run(&mut self, sql: impl SqlSafeStr, params: &[&dyn Param]) -> sqlx::Result<u64> {
        with_arguments!(self, params, |connection, arguments| {
            Ok(sqlx::query_with(sql, arguments).execute(connection).await?.rows_affected())
        })
    }

    pub async fn all<R: Row>(
        &mut self,
        sql: impl SqlSafeStr,
        params: &[&dyn Param],
    ) -> sqlx::Result<Vec<R>> {
        with_arguments!(self, params, |connection, arguments| {
            sqlx::query_as_with(sql, arguments).fetch_all(connection).await
        })
    }

    /// Reads to the end all the same: SQLite commits an `INSERT … RETURNING` only there.
    pub async fn first<R: Row>(
        &mut self,
        sql: impl SqlSafeStr,
        params: &[&dyn Param],
    ) -> sqlx::Result<Option<R>> {
        Ok(self.all(sql, params).await?.into_iter().next())
    }

    pub async fn one<R: Row>(
        &mut self,
        sql: impl SqlSafeStr,
        params: &[&dyn Param],
    ) -> sqlx::Result<R> {
        self.first(sql, params).await?.ok_or(sqlx::Error::RowNotFound)
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        match self {
            Self::InPostgres(transaction) => transaction.commit().await,
            Self::InSqlite(transaction) => transaction.commit().await,
            Self::Postgres(_) | Self::Sqlite(_) => Ok(()),
        }
    }
}
