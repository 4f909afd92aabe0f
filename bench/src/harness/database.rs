//! A place in the host's Postgres for a benchmark's tables.

use std::path::PathBuf;

use anyhow::{Context, Result};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::place::Place;

/// The URL of the Postgres that a cluster needs, and the data folder.
pub fn for_cluster(place: Place) -> Result<(String, PathBuf)> {
    let (config, data) = place.resolve()?;
    let url = config.database.filter(|url| url.starts_with("postgres"));
    Ok((url.context("a cluster needs Postgres; give --database postgres://…")?, data))
}

/// Runs `work` with the URL of an empty schema, which is then dropped. No table of the host's is touched.
pub async fn in_own_schema<T>(url: &str, work: impl AsyncFnOnce(&str) -> Result<T>) -> Result<T> {
    let schema = format!("bastide_bench_{}", std::process::id());
    let admin = async |sql: String| {
        let mut connection = PgConnection::connect(url).await.context("cannot reach Postgres")?;
        anyhow::Ok(sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await?)
    };
    let mut url = url::Url::parse(url)?;
    url.query_pairs_mut().append_pair("options[search_path]", &schema);
    admin(format!("CREATE SCHEMA {schema}")).await?;
    let outcome = work(url.as_str()).await;
    admin(format!("DROP SCHEMA {schema} CASCADE")).await?;
    outcome
}
