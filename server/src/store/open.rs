//! Finding the database, claiming it, and bringing its tables up to date.

use std::{
    fs::{self, File, TryLockError},
    path::Path,
    time::Duration,
};

use sqlx::{
    ConnectOptions, PgConnection,
    migrate::MigrateError,
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use tokio::sync::Semaphore;

use super::{Store, StoreError, db::Pool};

const FILE: &str = "bastide.db";
/// A request fails after waiting this long for a connection.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);

/// The committer finds every row by its key. A plan that was made while the tables were small would
/// go on reading them whole.
const BY_KEY: [(&str, &str); 5] = [
    ("plan_cache_mode", "force_generic_plan"),
    ("enable_seqscan", "off"),
    ("enable_hashjoin", "off"),
    ("enable_mergejoin", "off"),
    ("jit", "off"),
];

/// Where a database is.
#[derive(Clone)]
pub struct Database(pub(super) Address);

#[derive(Clone)]
pub(super) enum Address {
    Postgres(Box<PgConnectOptions>),
    Sqlite(Box<SqliteConnectOptions>),
}

impl Database {
    /// The database at `url` (`postgres://…` or `sqlite:PATH`), or else the SQLite file in `data`.
    pub fn new(url: Option<&str>, data: &Path) -> Result<Self, StoreError> {
        Ok(Self(match url.map(|url| (url, url.split(':').next())) {
            None => return Ok(Self::file(&data.join(FILE))),
            Some((url, Some("sqlite"))) => Address::Sqlite(Box::new(url.parse()?)),
            Some((url, Some("postgres" | "postgresql"))) => {
                Address::Postgres(Box::new(url.parse()?))
            }
            Some(_) => return Err(StoreError::Scheme),
        }))
    }

    /// The SQLite file at `path`.
    pub fn file(path: &Path) -> Self {
        Self(Address::Sqlite(SqliteConnectOptions::new().filename(path).into()))
    }

    /// Makes this process an SQLite file's only server, for as long as it holds the result.
    pub(crate) fn claim(&self) -> Result<Option<File>, StoreError> {
        let Address::Sqlite(options) = &self.0 else { return Ok(None) };
        let file = options.get_filename();
        // The real path, so that a link to the file leads to the same lock.
        let path = fs::canonicalize(file).unwrap_or(file.into()).with_added_extension("lock");
        let failed = |cause| StoreError::File { path: path.clone(), cause };
        fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(failed)?;
        let lock = File::create(&path).map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(StoreError::InUse(self.to_string())),
            Err(TryLockError::Error(cause)) => return Err(failed(cause)),
        }
        // It will hold the service's key.
        let mut private = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
        if !file.exists() {
            let made = private.create_new(true).write(true).open(file);
            made.map_err(|cause| StoreError::File { path: file.into(), cause })?;
        }
        Ok(Some(lock))
    }

    /// One connection, which fails with its cause where a pool would only time out.
    pub(super) async fn reach(
        &self,
        options: &PgConnectOptions,
    ) -> Result<PgConnection, StoreError> {
        let failed = |cause: String| StoreError::Database(format!("cannot open {self}: {cause}"));
        match tokio::time::timeout(2 * PATIENCE, options.connect()).await {
            Ok(connected) => connected.map_err(|error| failed(StoreError::from(error).to_string())),
            Err(_) => Err(failed("it does not answer".into())),
        }
    }

    /// Fails if it is an SQLite file that no server has made yet.
    pub(super) fn require(&self) -> Result<(), StoreError> {
        match &self.0 {
            Address::Sqlite(options) if !options.get_filename().exists() => {
                Err(StoreError::Missing(options.get_filename().into()))
            }
            _ => Ok(()),
        }
    }

    /// Connects, making the file if need be, and leaves the tables as they are.
    pub(crate) async fn open(&self) -> Result<Store, StoreError> {
        match &self.0 {
            Address::Postgres(options) => {
                self.reach(options).await?;
                // A transaction whose server is cut off must not keep its locks.
                let session = format!("bastide {}", crate::secret::code());
                let options =
                    options.clone().disable_statement_logging().application_name(&session);
                let options = options.options([("idle_in_transaction_session_timeout", "20s")]);
                let pool = |size, options| {
                    let pool = PgPoolOptions::new().max_connections(size).acquire_timeout(PATIENCE);
                    Pool::Postgres(pool.connect_lazy_with(options))
                };
                let log = pool(2, options.clone().options(BY_KEY));
                let (shared, turnstile) = (pool(8, options), Semaphore::new(8).into());
                Ok(Store { reader: shared.clone(), writer: shared, turnstile, log })
            }
            Address::Sqlite(options) => {
                let options = (options.clone().disable_statement_logging())
                    .create_if_missing(true)
                    .journal_mode(SqliteJournalMode::Wal)
                    .synchronous(SqliteSynchronous::Full)
                    .pragma("temp_store", "MEMORY")
                    .pragma("cache_size", "-16384")
                    // A match's last page is written again at each move, and copied only once.
                    .pragma("wal_autocheckpoint", "10000")
                    .busy_timeout(PATIENCE);
                let pool = |size| {
                    let pool = SqlitePoolOptions::new().max_connections(size);
                    pool.acquire_timeout(PATIENCE).test_before_acquire(false)
                };
                // One writer, because SQLite's own waiting for its lock is neither fair nor quick.
                let writer = pool(1).connect_with(options.clone()).await.map_err(|error| {
                    StoreError::Database(format!("cannot open {self}: {}", StoreError::from(error)))
                })?;
                let reader = Pool::Sqlite(pool(4).connect_lazy_with(options));
                let (writer, turnstile) = (Pool::Sqlite(writer), Semaphore::new(1).into());
                Ok(Store { reader, log: writer.clone(), writer, turnstile })
            }
        }
    }
}

impl std::fmt::Display for Database {
    /// Never shows a password.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.0 {
            Address::Sqlite(options) => options.get_filename().display().fmt(f),
            Address::Postgres(options) => {
                let name = options.get_database().unwrap_or(options.get_username());
                write!(f, "postgres://{}:{}/{name}", options.get_host(), options.get_port())
            }
        }
    }
}

impl Store {
    pub async fn migrate(&self) -> Result<(), StoreError> {
        let migrated = match &self.writer {
            Pool::Postgres(pool) => sqlx::migrate!("../migrations/postgres").run(pool).await,
            Pool::Sqlite(pool) => sqlx::migrate!("../migrations/sqlite").run(pool).await,
        };
        migrated.map_err(|error| match error {
            MigrateError::VersionMissing(_) => {
                StoreError::Database("a newer release of Bastide has upgraded this database".into())
            }
            error => StoreError::Database(format!("cannot bring the tables up to date: {error}")),
        })
    }
}
