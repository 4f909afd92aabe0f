//! Telling our database from another's, and bringing its tables up to date.

use std::sync::LazyLock;

use sqlx::{
    SqlSafeStr,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
};

use crate::{Database, Store, StoreError, db::Pool};

static POSTGRES: LazyLock<Migrator> =
    LazyLock::new(|| migrator(include!(concat!(env!("OUT_DIR"), "/postgres"))));
static SQLITE: LazyLock<Migrator> =
    LazyLock::new(|| migrator(include!(concat!(env!("OUT_DIR"), "/sqlite"))));
/// Every release has had this table, and no other application is likely to.
const OWN_TABLE: &str = "match_secrets";

/// What to do about a Postgres role that may make no tables.
pub const GRANT_ADVICE: &str = "Since Postgres 15 a role needs a grant for that, unless it owns the database. \
    As a superuser, in that database, run: GRANT USAGE, CREATE ON SCHEMA public TO YOUR_ROLE";

/// From each file's name, such as `0001_matches`, and its text.
fn migrator(files: &[(&str, &'static str)]) -> Migrator {
    let read = |&(name, sql): &(&str, &'static str)| {
        let (number, words) = name.split_once('_')?;
        let (words, sql) = (words.replace('_', " ").into(), sql.into_sql_str());
        Some(Migration::new(number.parse().ok()?, words, MigrationType::Simple, sql, false))
    };
    let migrations = files.iter().map(read).collect::<Option<_>>();
    Migrator::with_migrations(migrations.expect("a migration's name begins with its number"))
}

/// The last migration of this release.
pub(crate) fn latest() -> i64 {
    SQLITE.iter().map(|migration| migration.version).max().unwrap_or_default()
}

pub(crate) fn too_new() -> StoreError {
    StoreError::Database("a newer release of Bastide has upgraded this database".into())
}

impl Database {
    /// Opens one that a server has made, and upgrades it if that was an earlier release's.
    pub async fn open_existing(&self) -> Result<Store, StoreError> {
        self.require()?;
        let version = self.schema().await?.ok_or_else(|| {
            let why = "is empty; a server makes its tables when it first starts";
            StoreError::Database(format!("{} {why}", self.with_origin()))
        })?;
        let store = self.open().await?;
        if version < latest() {
            let _claim = self.claim().map_err(|why| {
                StoreError::Database(format!(
                    "the tables are an earlier release's, and cannot be upgraded now: {why}"
                ))
            })?;
            store.migrate().await?;
        }
        Ok(store)
    }

    /// The last migration that has run on it, or `None` if it is empty. It changes nothing, and refuses
    /// a database that holds another application's tables.
    pub async fn schema(&self) -> Result<Option<i64>, StoreError> {
        if self.require().is_err() {
            return Ok(None);
        }
        let store = self.open_to_read().await?;
        let found = store.schema().await;
        store.close().await;
        let unreadable = |cause| {
            StoreError::Database(format!(
                "cannot open {}: {}",
                self.with_origin(),
                StoreError::from(cause)
            ))
        };
        found
            .map_err(unreadable)?
            .map_err(|table| StoreError::Foreign { database: self.with_origin(), table })
    }
}

impl Store {
    /// The tables where ours would go. A host who chose no schema of their own has offered us the whole
    /// database, so then all its tables count.
    pub(crate) async fn tables(&self) -> sqlx::Result<Vec<String>> {
        let sql = match self.reader {
            Pool::Sqlite(_) => {
                "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')
                 AND name NOT LIKE 'sqlite%' ORDER BY name"
            }
            Pool::Postgres(_) => {
                "SELECT c.oid::regclass::text FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                 WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^(pg_|information_schema$)'
                 AND current_schema() IN ('public', nspname)
                 AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
                 ORDER BY 1"
            }
        };
        let tables: Vec<(String,)> = self.read().await?.all(sql, &[]).await?;
        Ok(tables.into_iter().map(|(name,)| name).collect())
    }

    /// The last migration that has run, or else one of another application's tables.
    async fn schema(&self) -> sqlx::Result<Result<Option<i64>, String>> {
        let tables = self.tables().await?;
        if !tables.iter().any(|table| table == OWN_TABLE) {
            // A first start that was cut off leaves that one.
            let foreign = tables.into_iter().find(|table| table != "_sqlx_migrations");
            return Ok(foreign.map_or(Ok(None), Err));
        }
        let sql = "SELECT max(version) FROM _sqlx_migrations";
        Ok(Ok(self.read().await?.one::<(Option<i64>,)>(sql, &[]).await?.0))
    }

    pub(crate) async fn check_encoding(&self, database: &Database) -> Result<(), StoreError> {
        if self.reader.is_sqlite() {
            return Ok(());
        }
        let (encoding,): (String,) = self.read().await?.one("SHOW server_encoding", &[]).await?;
        // The second converts nothing, and so keeps UTF-8 as it is.
        if encoding == "UTF8" || encoding == "SQL_ASCII" {
            return Ok(());
        }
        Err(StoreError::Database(format!(
            "{} has the encoding {encoding}, which cannot hold all that players write. Make a database \
             with `createdb --encoding UTF8 --template template0`, and move any data there with \
             `bastide backup` and `bastide restore`",
            database.with_origin()
        )))
    }

    /// Runs the migrations up to this one.
    pub(crate) async fn migrate_to(&self, version: i64) -> Result<(), StoreError> {
        let migrated = match &self.writer {
            Pool::Postgres(pool) => POSTGRES.run_to(version, pool).await,
            Pool::Sqlite(pool) => SQLITE.run_to(version, pool).await,
        };
        migrated.map_err(|error| match error {
            MigrateError::VersionMissing(_) => too_new(),
            MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _)
                if crate::error::lacks_privilege(&cause) =>
            {
                StoreError::Database(format!(
                    "cannot make the tables: {}. {GRANT_ADVICE}",
                    StoreError::from(cause)
                ))
            }
            error => StoreError::Database(format!("cannot bring the tables up to date: {error}")),
        })
    }

    /// Brings the tables and the ratings up to date.
    pub async fn migrate(&self) -> Result<(), StoreError> {
        let before = self.schema().await?.unwrap_or_default();
        self.migrate_to(latest()).await?;
        if !self.writer.is_sqlite() && before.is_some_and(|before| before < latest()) {
            // Postgres refuses a prepared statement whose table has gained a column, so the nodes that
            // are still running must connect again.
            let sql = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                       WHERE usename = current_user AND application_name IN (SELECT session FROM nodes)";
            self.write().await?.run(sql, &[]).await?;
        }
        crate::name_keys::fill_in(&mut self.write().await?).await?;
        self.rate_again_if_outdated().await?;
        Ok(self.tally_if_missing().await?)
    }
}
