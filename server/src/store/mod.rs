//! Everything that is kept, in Postgres or SQLite.

mod archive;
mod column;
mod commands;
mod committer;
mod db;
mod error;
mod mail;
mod matches;
mod open;
mod players;
mod query;
mod ratings;
#[cfg(test)]
mod tests;
mod write;

pub use archive::{Archive, MatchLog};
pub(crate) use commands::{CommandRow, StoredEntry};
pub(crate) use committer::{Committer, Receipt, WriteError};
use db::{Db, Pool};
pub use error::StoreError;
pub(crate) use error::rejection;
pub(crate) use matches::{Filter, Record};
pub(crate) use open::Claim;
pub use open::Database;
pub(crate) use players::{Login, TokenId};
pub use query::Rows;
pub(crate) use write::{Change, Write};

/// The open database. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Store {
    reader: Pool,
    writer: Pool,
    /// For the committer alone, so that a crowd in the lobby cannot starve the matches.
    log: Pool,
}

impl Store {
    async fn read(&self) -> sqlx::Result<Db> {
        self.reader.connect().await
    }

    async fn write(&self) -> sqlx::Result<Db> {
        self.writer.connect().await
    }

    pub async fn close(&self) {
        for pool in [&self.reader, &self.log, &self.writer] {
            pool.close().await;
        }
    }
}

/// The time that the store would give a row now, in milliseconds since 1970.
pub(crate) fn now_ms() -> u64 {
    column::millis(column::now())
}
