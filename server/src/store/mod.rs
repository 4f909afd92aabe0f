//! Everything that is kept, in Postgres or SQLite.

mod actions;
mod address;
mod analyst;
mod archive;
mod backup;
mod best_times;
mod checkpoint;
mod column;
mod commands;
mod committer;
mod db;
mod drill;
mod erasure;
mod error;
mod insights;
mod lifecycle;
mod listing;
mod lock;
mod mail;
mod matches;
mod name_keys;
mod nodes;
mod open;
mod players;
mod query;
mod ratings;
mod reels;
mod rerating;
mod retention;
mod sceneries;
mod schema;
mod services;
mod sql_text;
#[cfg(test)]
mod tests;
mod tournaments;
mod types;
mod write;

use std::sync::Arc;

pub(crate) use actions::Actions;
pub use address::Database;
pub use archive::{Archive, MatchLog};
pub(crate) use commands::{CommandRow, StoredEntry};
pub(crate) use committer::{Committer, Receipt, WriteError};
use db::{Db, Pool};
pub use drill::Drill;
pub(crate) use erasure::ERASED;
pub use error::StoreError;
pub(crate) use error::rejection;
pub(crate) use listing::Filter;
pub(crate) use matches::Record;
pub(crate) use nodes::{Enrolment, Pulse};
pub(crate) use players::{Login, TokenId};
pub use query::{Cell, Rows};
use tokio::sync::Semaphore;
pub use tournaments::{Bout, Tournament, TournamentTerms};
pub(crate) use write::{Change, SeatResult, Write};

pub(crate) const BROWSING_CONNECTIONS: usize = 3;

tokio::task_local! {
    static BROWSING: ();
}

/// Has all that `work` reads go through the connections for browsing.
pub(crate) async fn browsing<T>(work: impl Future<Output = T>) -> T {
    BROWSING.scope((), work).await
}

/// The open database. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Store {
    reader: Pool,
    browser: Pool,
    writer: Pool,
    /// Lets few wait for `writer` at a time, since on SQLite the committer waits in the same line.
    turnstile: Arc<Semaphore>,
    /// For the committer alone, so that a crowd in the lobby cannot starve the matches.
    log: Pool,
}

impl Store {
    async fn read(&self) -> sqlx::Result<Db> {
        BROWSING.try_with(|()| &self.browser).unwrap_or(&self.reader).connect().await
    }

    async fn write(&self) -> sqlx::Result<Db> {
        self.in_turn(self.writer.connect()).await
    }

    async fn begin(&self) -> sqlx::Result<Db> {
        self.in_turn(self.writer.begin()).await
    }

    async fn in_turn(&self, connect: impl Future<Output = sqlx::Result<Db>>) -> sqlx::Result<Db> {
        let turn = tokio::time::timeout(open::PATIENCE, self.turnstile.acquire()).await;
        let _turn = turn.map_err(|_| sqlx::Error::PoolTimedOut)?;
        connect.await
    }

    pub async fn close(&self) {
        for pool in [&self.browser, &self.reader, &self.log, &self.writer] {
            pool.close().await;
        }
    }
}

/// The time that the store would give a row now, in milliseconds since 1970.
pub(crate) fn now_ms() -> u64 {
    column::millis(column::now())
}
