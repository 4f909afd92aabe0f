//! Connecting to the database.

use std::time::Duration;

use sqlx::{
    ConnectOptions, Connection, Executor, PgConnection,
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use tokio::sync::Semaphore;

use crate::{BROWSING_CONNECTIONS, Database, Store, StoreError, address::Address, db::Pool};

/// A commit must be on disk when it is confirmed, whatever Postgres's default is or becomes. A setting
/// that waits for more, such as a standby, is kept.
const DURABLE: &str = "SELECT set_config('synchronous_commit',
    COALESCE(NULLIF(current_setting('synchronous_commit'), 'off'), 'on'), false)";
/// A request fails after waiting this long for a connection.
pub(crate) const PATIENCE: Duration = Duration::from_secs(5);

/// A connection that worked this recently is used without a test, which would cost a round trip.
const TRUSTED: Duration = Duration::from_millis(50);
/// The committer finds every row by its key. A plan that was made while the tables were small would
/// go on reading them whole.
const BY_KEY: [(&str, &str); 5] = [
    ("plan_cache_mode", "force_generic_plan"),
    ("enable_seqscan", "off"),
    ("enable_hashjoin", "off"),
    ("enable_mergejoin", "off"),
    ("jit", "off"),
];

impl Database {
    fn unopened(&self, cause: sqlx::Error) -> StoreError {
        StoreError::Database(format!(
            "cannot open {}: {}",
            self.with_origin(),
            StoreError::from(cause)
        ))
    }

    /// One connection, which fails with its cause where a pool would only time out.
    pub(crate) async fn reach(
        &self,
        options: &PgConnectOptions,
    ) -> Result<PgConnection, StoreError> {
        let silence =
            |_| std::io::Error::new(std::io::ErrorKind::TimedOut, "it does not answer").into();
        let connected = tokio::time::timeout(2 * PATIENCE, options.connect()).await;
        connected.map_err(silence).flatten().map_err(|cause| self.unopened(cause))
    }

    /// Connects without changing anything, so that an SQLite file may lie in a read-only folder.
    pub async fn open_to_read(&self) -> Result<Store, StoreError> {
        let Address::Sqlite(options) = &self.address else { return self.connect().await };
        self.require()?;
        // A file that a server is using has a log beside it. Reading any other needs no lock.
        let file = std::fs::canonicalize(options.get_filename()).unwrap_or_default();
        let [has_log, has_journal] = ["-wal", "-journal"].map(|suffix| {
            let mut log = file.clone().into_os_string();
            log.push(suffix);
            std::path::Path::new(&log).exists()
        });
        // A journal is a write that a crash cut off, and only a writer can roll it back.
        let options = options.clone().read_only(!has_journal).immutable(!has_log && !has_journal);
        let options = options.disable_statement_logging();
        let pool = SqlitePoolOptions::new().max_connections(1).connect_with(options).await;
        let pool = Pool::Sqlite(pool.map_err(|cause| self.unopened(cause))?);
        let write_turns = Semaphore::new(1).into();
        Ok(Store {
            reader: pool.clone(),
            browser: pool.clone(),
            writer: pool.clone(),
            log: pool,
            write_turns,
        })
    }

    /// Connects, making the file if need be, and leaves the tables as they are. It refuses a database
    /// that is not ours, or that could not hold what players write.
    pub async fn open(&self) -> Result<Store, StoreError> {
        self.schema().await?;
        let store = self.connect().await?;
        store.check_encoding(self).await.map(|()| store)
    }

    async fn connect(&self) -> Result<Store, StoreError> {
        match &self.address {
            Address::Postgres(options) => {
                self.reach(options).await?;
                // A transaction whose server is cut off must not keep its locks.
                let session = format!("bastide {}", crate::secret::code());
                let options =
                    options.clone().disable_statement_logging().application_name(&session);
                let options = options.options([("idle_in_transaction_session_timeout", "20s")]);
                let pool = |size, options| {
                    let pool = PgPoolOptions::new().max_connections(size).acquire_timeout(PATIENCE);
                    let pool =
                        pool.test_before_acquire(false).before_acquire(|connection, state| {
                            Box::pin(async move {
                                if state.idle_for > TRUSTED {
                                    connection.ping().await?;
                                }
                                Ok(true)
                            })
                        });
                    let pool = pool.after_connect(|connection, _| {
                        Box::pin(async move { connection.execute(DURABLE).await.map(drop) })
                    });
                    Pool::Postgres(pool.connect_lazy_with(options))
                };
                let log = pool(2, options.clone().options(BY_KEY));
                // Listings too must keep to their indexes under a plan that was made for empty tables.
                let browsing = options.clone().options([
                    ("statement_timeout", "10s"),
                    ("enable_seqscan", "off"),
                    ("jit", "off"),
                ]);
                let browser = pool(BROWSING_CONNECTIONS as u32, browsing);
                let (shared, write_turns) = (pool(8, options), Semaphore::new(8).into());
                Ok(Store { reader: shared.clone(), browser, writer: shared, write_turns, log })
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
                let writer = pool(1)
                    .connect_with(options.clone())
                    .await
                    .map_err(|cause| self.unopened(cause))?;
                // A reader's cache is emptied by each commit.
                let options = options.pragma("cache_size", "-4096");
                let [reader, browser] = [4, BROWSING_CONNECTIONS as u32]
                    .map(|size| Pool::Sqlite(pool(size).connect_lazy_with(options.clone())));
                let (writer, write_turns) = (Pool::Sqlite(writer), Semaphore::new(1).into());
                Ok(Store { reader, browser, log: writer.clone(), writer, write_turns })
            }
        }
    }
}
