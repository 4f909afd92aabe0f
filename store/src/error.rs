//! What can go wrong with the database, and what to do about it.

use std::{path::PathBuf, time::Duration};

use bastide_protocol::{Reason, Rejection};

/// A database that cannot be opened or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The address cannot be read. It is not quoted, since it may hold a password.
    #[error("the database's address{origin} cannot be used: {advice}")]
    Address {
        /// Where it came from, in brackets, if that is known.
        origin: String,
        /// What it should be like.
        advice: &'static str,
    },
    /// It holds another application's tables, and is left as it is.
    #[error(
        "{database} is not a database of Bastide's: it has a table {table:?}. Give an empty database \
         with --database"
    )]
    Foreign {
        /// Which, and where its address came from.
        database: String,
        /// One of those tables.
        table: String,
    },
    /// There is no such SQLite file, and only a server makes one.
    #[error("there is no database at {}; a server makes it when it first starts", .0.display())]
    Missing(PathBuf),
    /// Another server is running on it.
    #[error("another server is using {0}: that of `bastide serve`, `match` or `tournament`")]
    InUse(String),
    /// Its folder or lock file cannot be made.
    #[error("cannot write {}: {cause}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// Why.
        cause: std::io::Error,
    },
    /// It cannot be reached, or refused a statement.
    #[error("{0}")]
    Database(String),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(match error {
            sqlx::Error::Database(refusal) => refusal.message().into(),
            other => other.to_string(),
        })
    }
}

const SQLITE_FULL: u32 = 13;
const SQLITE_TOO_BIG: u32 = 18;
const SQLITE_MISMATCH: u32 = 20;

enum Code {
    Postgres(String),
    Sqlite(u32),
}

fn code(error: &sqlx::Error) -> Option<Code> {
    let refusal = error.as_database_error()?;
    let code = refusal.code()?;
    Some(match refusal.try_downcast_ref::<sqlx::sqlite::SqliteError>() {
        // An extended code has its primary one in the low byte.
        Some(_) => Code::Sqlite(code.parse::<u32>().ok()? & 0xff),
        None => Code::Postgres(code.into()),
    })
}

/// Whether the rows are at fault, so that no later try can succeed.
pub(crate) fn is_permanent(error: &sqlx::Error) -> bool {
    match code(error) {
        // Bad data, a broken constraint, a size past Postgres's limits.
        Some(Code::Postgres(code)) => ["22", "23", "54"].iter().any(|it| code.starts_with(it)),
        Some(Code::Sqlite(code)) => (SQLITE_TOO_BIG..=SQLITE_MISMATCH).contains(&code),
        None => matches!(
            error,
            sqlx::Error::Encode(_)
                | sqlx::Error::Decode(_)
                | sqlx::Error::ColumnDecode { .. }
                | sqlx::Error::RowNotFound
        ),
    }
}

/// Whether Postgres's role may not do it, or has no schema to do it in.
pub(crate) fn lacks_privilege(error: &sqlx::Error) -> bool {
    matches!(code(error), Some(Code::Postgres(code)) if code == "42501" || code == "3F000")
}

/// What players are told of a passing failure. The details are for the host's log.
pub(crate) fn outage(error: &sqlx::Error) -> &'static str {
    match code(error) {
        Some(Code::Sqlite(SQLITE_FULL)) => "the server's disk is full",
        Some(Code::Postgres(code)) if code == "53100" => "the server's disk is full",
        _ => "the server's database is away",
    }
}

/// The answer to a request that the database failed.
pub fn rejection(error: sqlx::Error) -> Rejection {
    tracing::warn!(%error, "the database failed a request");
    if is_permanent(&error) {
        Reason::Internal.because("the database refused the request")
    } else {
        Reason::Unavailable.because(outage(&error)).retry_after(Duration::from_secs(1))
    }
}
