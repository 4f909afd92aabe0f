//! Read-only queries of an analyst's own.

use futures_util::{StreamExt, stream::BoxStream};
use serde_json::{Value, value::RawValue};
use sqlx::{
    AssertSqlSafe, Column, ConnectOptions, Executor, Row, SqlSafeStr, Statement, TypeInfo,
    ValueRef, postgres::PgRow, sqlite::SqliteRow,
};

use crate::{
    Database, Kind, StoreError,
    address::Address,
    db::{Db, Raw},
    sql_text,
};

/// A value exactly as the database has it. Bytes come as hexadecimal text.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// SQL's NULL.
    Null,
    /// A number or a truth value, spelled as in JSON and with all its digits.
    Literal(String),
    /// A JSON object or array, on one line.
    Json(String),
    /// Anything else.
    Text(String),
}

impl Cell {
    /// NaN and the infinities are no JSON, and stay text.
    fn from_json(json: &str) -> Self {
        let json = json.trim();
        match json.chars().next() {
            _ if serde_json::from_str::<&RawValue>(json).is_err() => Self::Text(json.into()),
            Some('n') => Self::Null,
            Some('"') => Self::Text(serde_json::from_str(json).unwrap_or_else(|_| json.into())),
            Some('{' | '[') => Self::Json(without_spaces(json)),
            _ => Self::Literal(json.into()),
        }
    }

    /// Its text, unless it is NULL.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Null => None,
            Self::Literal(text) | Self::Json(text) | Self::Text(text) => Some(text),
        }
    }

    /// It as JSON.
    pub fn to_json(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Literal(json) | Self::Json(json) => json.clone(),
            Self::Text(text) => Value::from(text.as_str()).to_string(),
        }
    }
}

impl From<Cell> for Value {
    fn from(cell: Cell) -> Self {
        match cell {
            Cell::Null => Self::Null,
            Cell::Text(text) => text.into(),
            Cell::Literal(json) | Cell::Json(json) => json.parse().unwrap_or(Self::String(json)),
        }
    }
}

/// Parsing and printing it would round its numbers.
fn without_spaces(json: &str) -> String {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_kept = |&letter: &char| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        is_quoted || !letter.is_whitespace()
    };
    json.chars().filter(is_kept).collect()
}

fn names(columns: &[impl Column]) -> Vec<String> {
    columns.iter().map(|column| column.name().into()).collect()
}

fn not_one_statement() -> StoreError {
    StoreError::Database("give one statement: neither none nor several".into())
}

/// The result of a query, a row at a time.
pub struct Rows<'a> {
    columns: Vec<String>,
    kinds: Vec<Option<Kind>>,
    rows: BoxStream<'a, sqlx::Result<Vec<Cell>>>,
}

impl Rows<'_> {
    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// What each column is declared to hold. SQLite does not know that of one which the query works out.
    pub fn kinds(&self) -> &[Option<Kind>] {
        &self.kinds
    }

    /// The next row.
    pub async fn next_cells(&mut self) -> Result<Option<Vec<Cell>>, StoreError> {
        Ok(self.rows.next().await.transpose()?)
    }

    /// The next row as JSON values, whose numbers have 64 bits.
    pub async fn next(&mut self) -> Result<Option<Vec<Value>>, StoreError> {
        Ok(self.next_cells().await?.map(|cells| cells.into_iter().map(Value::from).collect()))
    }
}

impl Database {
    /// Runs one statement on a connection that cannot write, and hands its rows to `read`.
    pub async fn query<T>(
        &self,
        sql: &str,
        read: impl AsyncFnOnce(Rows<'_>) -> T,
    ) -> Result<T, StoreError> {
        self.require()?;
        let statements = sql_text::statements(sql);
        if statements == 0 || (statements > 1 && self.path().is_some()) {
            return Err(not_one_statement());
        }
        let sql = AssertSqlSafe(sql).into_sql_str();
        match &self.address {
            Address::Postgres(options) => {
                let mut connection =
                    self.reach(&options.clone().disable_statement_logging()).await?;
                // The planner takes JSON's arrays for long ones, and would spend more time compiling than running.
                connection.execute("BEGIN READ ONLY; SET LOCAL jit = off").await?;
                // Postgres prepares only single statements, so none can follow a COMMIT.
                let prepared = connection.prepare(sql.clone()).await.map_err(|error| {
                    let is_several = error.to_string().contains("multiple commands");
                    if is_several { not_one_statement() } else { error.into() }
                });
                let prepared = prepared?;
                let kinds = prepared
                    .columns()
                    .iter()
                    .map(|it| Some(Kind::in_postgres(it.type_info().name())));
                let (columns, kinds) = (names(prepared.columns()), kinds.collect());
                // Unprepared, so that values of every type come as text.
                let rows =
                    sqlx::raw_sql(sql).fetch(&mut connection).map(|row| postgres_cells(&row?));
                Ok(read(Rows { columns, kinds, rows: rows.boxed() }).await)
            }
            Address::Sqlite(options) => {
                let options = options.clone().read_only(true).pragma("query_only", "ON");
                let mut connection = options.disable_statement_logging().connect().await?;
                let prepared = connection.prepare(sql.clone()).await?;
                let kinds = prepared.columns().iter().map(|it| {
                    Some(Kind::in_sqlite(it.type_info().name(), &it.origin().table_column()?.name))
                        .filter(|_| !it.type_info().is_null())
                });
                let (columns, kinds) = (names(prepared.columns()), kinds.collect());
                let rows = sqlx::raw_sql(sql).fetch(&mut connection).map(|row| sqlite_cells(&row?));
                Ok(read(Rows { columns, kinds, rows: rows.boxed() }).await)
            }
        }
    }
}

impl Db {
    /// The names and the rows of a query that has no parameters. Without rows there are no names.
    pub(crate) async fn cells(
        &mut self,
        sql: String,
    ) -> sqlx::Result<(Vec<String>, Vec<Vec<Cell>>)> {
        fn read<R: Row>(
            rows: &[R],
            cells: fn(&R) -> sqlx::Result<Vec<Cell>>,
        ) -> sqlx::Result<(Vec<String>, Vec<Vec<Cell>>)> {
            let names = rows.first().map(|row| names(row.columns())).unwrap_or_default();
            Ok((names, rows.iter().map(cells).collect::<sqlx::Result<_>>()?))
        }
        let query = sqlx::raw_sql(AssertSqlSafe(sql));
        match self.raw() {
            Raw::Postgres(connection) => read(&connection.fetch_all(query).await?, postgres_cells),
            Raw::Sqlite(connection) => read(&connection.fetch_all(query).await?, sqlite_cells),
        }
    }
}

fn postgres_cells(row: &PgRow) -> sqlx::Result<Vec<Cell>> {
    let cell = |column: &sqlx::postgres::PgColumn| {
        let Some(text) = row.try_get_unchecked::<Option<&str>, _>(column.ordinal())? else {
            return Ok(Cell::Null);
        };
        Ok(match column.type_info().name() {
            "BOOL" => Cell::Literal((text == "t").to_string()),
            "BYTEA" => Cell::Text(text.trim_start_matches("\\x").into()),
            "INT2" | "INT4" | "INT8" | "FLOAT4" | "FLOAT8" | "NUMERIC" | "JSON" | "JSONB" => {
                Cell::from_json(text)
            }
            _ => Cell::Text(text.into()),
        })
    };
    row.columns().iter().map(cell).collect()
}

fn sqlite_cells(row: &SqliteRow) -> sqlx::Result<Vec<Cell>> {
    let cell = |column: &sqlx::sqlite::SqliteColumn| {
        let (index, value) = (column.ordinal(), row.try_get_raw(column.ordinal())?);
        Ok(match (value.type_info().name(), column.type_info().name()) {
            _ if value.is_null() => Cell::Null,
            ("INTEGER", "BOOLEAN") => {
                Cell::Literal(row.try_get_unchecked::<bool, _>(index)?.to_string())
            }
            ("INTEGER", _) => Cell::Literal(row.try_get_unchecked::<i64, _>(index)?.to_string()),
            ("REAL", _) => match row.try_get_unchecked::<f64, _>(index)? {
                f64::INFINITY => Cell::Text("Infinity".into()),
                f64::NEG_INFINITY => Cell::Text("-Infinity".into()),
                number => Cell::Literal(Value::from(number).to_string()),
            },
            ("BLOB", _) => Cell::Text(hex::encode(row.try_get_unchecked::<&[u8], _>(index)?)),
            _ => Cell::Text(row.try_get_unchecked::<&str, _>(index)?.into()),
        })
    };
    row.columns().iter().map(cell).collect()
}
