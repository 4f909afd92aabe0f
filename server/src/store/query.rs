//! Read-only queries of an analyst's own.

use futures_util::{StreamExt, stream::BoxStream};
use serde_json::Value;
use sqlx::{
    AssertSqlSafe, Column, ConnectOptions, Executor, Row, SqlSafeStr, Statement, TypeInfo,
    ValueRef, postgres::PgRow, sqlite::SqliteRow,
};

use super::{Database, StoreError, address::Address};

/// The result of a query, a row at a time.
pub struct Rows<'a> {
    columns: Vec<String>,
    rows: BoxStream<'a, sqlx::Result<Vec<Value>>>,
}

impl Rows<'_> {
    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The next row. Bytes come as hexadecimal text.
    pub async fn next(&mut self) -> Result<Option<Vec<Value>>, StoreError> {
        Ok(self.rows.next().await.transpose()?)
    }
}

impl Database {
    /// Runs one statement on a connection that cannot write, and hands its rows to `read`.
    pub async fn query<T>(
        &self,
        sql: &str,
        read: impl AsyncFnOnce(Rows<'_>) -> T,
    ) -> Result<T, StoreError> {
        fn names(columns: &[impl Column]) -> Vec<String> {
            columns.iter().map(|column| column.name().into()).collect()
        }
        self.require()?;
        let sql = AssertSqlSafe(sql).into_sql_str();
        match &self.address {
            Address::Postgres(options) => {
                let mut connection =
                    self.reach(&options.clone().disable_statement_logging()).await?;
                connection.execute("BEGIN READ ONLY").await?;
                // Postgres prepares only single statements, so none can follow a COMMIT.
                let columns = names(connection.prepare(sql.clone()).await?.columns());
                // Unprepared, so that values of every type come as text.
                let rows =
                    sqlx::raw_sql(sql).fetch(&mut connection).map(|row| postgres_cells(&row?));
                Ok(read(Rows { columns, rows: rows.boxed() }).await)
            }
            Address::Sqlite(options) => {
                let options = options.clone().read_only(true).pragma("query_only", "ON");
                let mut connection = options.disable_statement_logging().connect().await?;
                let columns = names(connection.prepare(sql.clone()).await?.columns());
                let rows = sqlx::raw_sql(sql).fetch(&mut connection).map(|row| sqlite_cells(&row?));
                Ok(read(Rows { columns, rows: rows.boxed() }).await)
            }
        }
    }
}

fn postgres_cells(row: &PgRow) -> sqlx::Result<Vec<Value>> {
    let cell = |column: &sqlx::postgres::PgColumn| {
        let Some(text) = row.try_get_unchecked::<Option<&str>, _>(column.ordinal())? else {
            return Ok(Value::Null);
        };
        Ok(match column.type_info().name() {
            "BOOL" => (text == "t").into(),
            "BYTEA" => text.trim_start_matches("\\x").into(),
            // NaN and the infinities are no JSON, and stay text.
            "INT2" | "INT4" | "INT8" | "FLOAT4" | "FLOAT8" | "NUMERIC" | "JSON" | "JSONB" => {
                serde_json::from_str(text).unwrap_or_else(|_| text.into())
            }
            _ => text.into(),
        })
    };
    row.columns().iter().map(cell).collect()
}

fn sqlite_cells(row: &SqliteRow) -> sqlx::Result<Vec<Value>> {
    let cell = |column: &sqlx::sqlite::SqliteColumn| {
        let (index, value) = (column.ordinal(), row.try_get_raw(column.ordinal())?);
        Ok(match (value.type_info().name(), column.type_info().name()) {
            _ if value.is_null() => Value::Null,
            ("INTEGER", "BOOLEAN") => row.try_get_unchecked::<bool, _>(index)?.into(),
            ("INTEGER", _) => row.try_get_unchecked::<i64, _>(index)?.into(),
            ("REAL", _) => row.try_get_unchecked::<f64, _>(index)?.into(),
            ("BLOB", _) => hex::encode(row.try_get_unchecked::<&[u8], _>(index)?).into(),
            _ => row.try_get_unchecked::<&str, _>(index)?.into(),
        })
    };
    row.columns().iter().map(cell).collect()
}
