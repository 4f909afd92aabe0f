//! Gives a benchmark an empty database, of the host's kind and beside the host's own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bastide_cli::storage::Storage;
use sqlx::{AssertSqlSafe, Connection, PgConnection};

pub struct Environment {
    pub data: PathBuf,
    /// The URL of the host's database, if that is Postgres.
    pub postgres: Option<String>,
}

impl Environment {
    /// It also raises the limit on open files, for the load's connections.
    pub fn new(storage: &Storage) -> Result<Self> {
        bastide_cli::raise_file_limit();
        let (config, data) = storage.resolve()?;
        Ok(Self { data, postgres: config.database.filter(|url| url.starts_with("postgres")) })
    }

    /// Runs `work` with the URL of an empty schema, which is then dropped. No table of the host's is touched.
    pub async fn with_postgres<T>(&self, work: impl AsyncFnOnce(&str) -> Result<T>) -> Result<T> {
        let url = self.postgres.as_ref();
        let url = url.context("a cluster needs Postgres; give --database postgres://…")?;
        let schema = format!("bastide_bench_{}", std::process::id());
        let admin = async |sql: String| {
            let mut connection =
                PgConnection::connect(url).await.context("cannot reach Postgres")?;
            anyhow::Ok(sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await?)
        };
        let mut url = url::Url::parse(url)?;
        url.query_pairs_mut().append_pair("options[search_path]", &schema);
        admin(format!("CREATE SCHEMA {schema}")).await?;
        let outcome = work(url.as_str()).await;
        admin(format!("DROP SCHEMA {schema} CASCADE")).await?;
        outcome
    }

    /// Runs `work` with the URL of an empty database, and a scratch folder.
    pub async fn with_database<T>(
        &self,
        work: impl AsyncFnOnce(&str, &Path) -> Result<T>,
    ) -> Result<T> {
        std::fs::create_dir_all(&self.data)?;
        let scratch = tempfile::tempdir_in(&self.data)?;
        let folder = scratch.path();
        match self.postgres {
            Some(_) => self.with_postgres(async |url| work(url, folder).await).await,
            None => work(&format!("sqlite:{}", folder.join("bastide.db").display()), folder).await,
        }
    }
}
