//! Finding the database, claiming it, and bringing its tables up to date.

use std::{
    fs::{self, File, TryLockError},
    path::Path,
    time::Duration,
};

use sqlx::{
    ConnectOptions, Connection, PgConnection,
    migrate::MigrateError,
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use tokio::sync::Semaphore;
use tokio_util::task::AbortOnDropHandle;

use super::{Store, StoreError, db::Pool};

const FILE: &str = "bastide.db";
/// A request fails after waiting this long for a connection.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);
/// "bastide" in ASCII: the key of the advisory lock that a server holds.
const SERVER_LOCK: i64 = 0x0062_6173_7469_6465;
const LOCK_CHECK: Duration = Duration::from_secs(1);

/// Where a database is.
#[derive(Clone)]
pub struct Database(pub(super) Address);

#[derive(Clone)]
pub(super) enum Address {
    Postgres(Box<PgConnectOptions>),
    Sqlite(Box<SqliteConnectOptions>),
}

/// Held for as long as a server runs.
pub(crate) enum Claim {
    Postgres { _keeper: AbortOnDropHandle<()> },
    Sqlite { _lock: File },
}

impl Database {
    /// The database at `url` (`postgres://…` or `sqlite:PATH`), or else the SQLite file in `data`.
    pub fn new(url: Option<&str>, data: &Path) -> Result<Self, StoreError> {
        Ok(Self(match url.map(|url| (url, url.split(':').next())) {
            None => Address::Sqlite(SqliteConnectOptions::new().filename(data.join(FILE)).into()),
            Some((url, Some("sqlite"))) => Address::Sqlite(Box::new(url.parse()?)),
            Some((url, Some("postgres" | "postgresql"))) => {
                Address::Postgres(Box::new(url.parse()?))
            }
            Some(_) => return Err(StoreError::Scheme),
        }))
    }

    /// Makes this process the database's only server.
    pub(crate) async fn claim(&self) -> Result<Claim, StoreError> {
        match &self.0 {
            Address::Postgres(options) => {
                let keep = self.clone().keep(options.clone(), self.lock(options).await?);
                Ok(Claim::Postgres { _keeper: AbortOnDropHandle::new(tokio::spawn(keep)) })
            }
            Address::Sqlite(options) => {
                let file = options.get_filename();
                // The real path, so that a link to the file leads to the same lock.
                let path =
                    fs::canonicalize(file).unwrap_or(file.into()).with_added_extension("lock");
                let failed = |cause| StoreError::File { path: path.clone(), cause };
                fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(failed)?;
                let lock = File::create(&path).map_err(failed)?;
                match lock.try_lock() {
                    Ok(()) => Ok(Claim::Sqlite { _lock: lock }),
                    Err(TryLockError::WouldBlock) => Err(StoreError::InUse(self.to_string())),
                    Err(TryLockError::Error(cause)) => Err(failed(cause)),
                }
            }
        }
    }

    async fn lock(&self, options: &PgConnectOptions) -> Result<PgConnection, StoreError> {
        let mut session = self.reach(options).await?;
        // A server that has just died holds the lock until Postgres notices.
        let lock = sqlx::query("SELECT pg_advisory_lock($1)").bind(SERVER_LOCK);
        let locked = tokio::time::timeout(PATIENCE, lock.execute(&mut session)).await;
        locked.map_err(|_| StoreError::InUse(self.to_string()))??;
        Ok(session)
    }

    /// The lock ends with its session, so it is taken again when Postgres has been away.
    async fn keep(self, options: Box<PgConnectOptions>, mut session: PgConnection) {
        loop {
            tokio::time::sleep(LOCK_CHECK).await;
            if session.ping().await.is_err() {
                match self.lock(&options).await {
                    Ok(new) => session = new,
                    Err(taken @ StoreError::InUse(_)) => tracing::error!("{taken}; stop one"),
                    Err(_) => {}
                }
            }
        }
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
                let options =
                    options.clone().disable_statement_logging().application_name("bastide");
                let options = options.options([("idle_in_transaction_session_timeout", "20s")]);
                let pool = |size| {
                    let pool = PgPoolOptions::new().max_connections(size).acquire_timeout(PATIENCE);
                    Pool::Postgres(pool.connect_lazy_with(options.clone()))
                };
                let (shared, turnstile) = (pool(8), Semaphore::new(8).into());
                Ok(Store { reader: shared.clone(), writer: shared, turnstile, log: pool(2) })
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
