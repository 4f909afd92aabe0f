//! Gives a benchmark an empty database, of the host's kind and beside the host's own.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use bastide_cli::storage::Storage;
use bastide_store::{Database, Rows, StoreError};
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use tokio_util::task::AbortOnDropHandle;

pub struct Environment {
    /// A folder of its own in the host's data folder.
    pub data: PathBuf,
    /// The URL of the host's database, if that is Postgres.
    pub postgres: Option<String>,
    _scratch: TempDir,
    _clearing: AbortOnDropHandle<()>,
}

/// The time from connecting to the last row, and the rows.
pub async fn ask(database: &Database, sql: &str) -> Result<(Duration, Vec<Vec<Value>>)> {
    let began = Instant::now();
    let read = async |mut rows: Rows<'_>| {
        let mut all = Vec::new();
        while let Some(row) = rows.next().await? {
            all.push(row);
        }
        anyhow::Ok((began.elapsed(), all))
    };
    database.query(sql, read).await?
}

fn schema() -> String {
    format!("bastide_bench_{}", std::process::id())
}

async fn execute(url: &str, sql: String) -> Result<(), StoreError> {
    let mut connection = PgConnection::connect(url).await?;
    Ok(sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.map(drop)?)
}

async fn drop_schema(url: &str) -> Result<()> {
    let dropped = execute(url, format!("DROP SCHEMA IF EXISTS {} CASCADE", schema())).await;
    dropped.with_context(|| format!("cannot drop the schema {}", schema()))
}

/// Ends the process of a benchmark that was interrupted, and leaves nothing of it behind.
async fn clear_and_exit(data: &Path, postgres: Option<&str>) {
    super::Usage::now().kill_children();
    if let Some(url) = postgres
        && let Err(error) = drop_schema(url).await
    {
        tracing::warn!("{error:#}");
    }
    // A server that is stopping may still be making or removing files.
    (0..3).find(|_| std::fs::remove_dir_all(data).is_ok());
    std::process::exit(130);
}

impl Environment {
    /// It also raises the limit on open files, for the load's connections.
    pub fn new(storage: &Storage) -> Result<Self> {
        bastide_cli::raise_file_limit();
        let (config, data) = storage.resolve()?;
        std::fs::create_dir_all(&data)?;
        let scratch = tempfile::Builder::new().prefix("bench-").tempdir_in(&data)?;
        let data = scratch.path().to_owned();
        let postgres = config.database.filter(|url| url.starts_with("postgres"));
        let (stopped, folder, url) = (bastide_cli::stop_signal()?, data.clone(), postgres.clone());
        let clearing = tokio::spawn(async move {
            stopped.await;
            clear_and_exit(&folder, url.as_deref()).await;
        });
        Ok(Self { data, postgres, _scratch: scratch, _clearing: AbortOnDropHandle::new(clearing) })
    }

    /// Runs `work` with the URL of an empty schema, which is then dropped. No table of the host's is touched.
    pub async fn with_postgres<T>(&self, work: impl AsyncFnOnce(&str) -> Result<T>) -> Result<T> {
        let url = self.postgres.as_ref();
        let url = url.context("a cluster needs Postgres; give --database postgres://…")?;
        let mut own = url::Url::parse(url)?;
        own.query_pairs_mut().append_pair("options[search_path]", &schema());
        let created = execute(url, format!("CREATE SCHEMA {}", schema())).await;
        created.context("cannot make a schema in Postgres")?;
        let outcome = work(own.as_str()).await;
        drop_schema(url).await.and(outcome)
    }

    /// Runs `work` with the URL of an empty database, and a scratch folder.
    pub async fn with_database<T>(
        &self,
        work: impl AsyncFnOnce(&str, &Path) -> Result<T>,
    ) -> Result<T> {
        let scratch = tempfile::tempdir_in(&self.data)?;
        let folder = scratch.path();
        match self.postgres {
            Some(_) => self.with_postgres(async |url| work(url, folder).await).await,
            None => work(&format!("sqlite:{}", folder.join("bastide.db").display()), folder).await,
        }
    }
}
