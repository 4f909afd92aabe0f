//! Everything that Bastide keeps, in Postgres or SQLite: every SQL statement, group commit, backups
//! and retention. A [`Database`] says where, a [`Store`] is one that is open, and the [`Committer`]
//! writes what matches do.
//!
//! ```
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let data = tempfile::tempdir()?;
//! let store = bastide_store::Database::new(None, data.path())?.open().await?;
//! store.migrate().await?;
//! assert!(store.players_named("Ada").await?.is_empty());
//! # Ok(())
//! # }
//! ```

#[macro_use]
mod row;

mod actions;
mod address;
mod admission;
mod analyst;
mod append;
mod backup;
mod best_times;
mod charts;
mod checkpoint;
mod column;
mod commands;
mod commit_queue;
mod committer;
mod console;
pub mod csv;
mod db;
mod erasure;
mod error;
mod health;
mod insights;
mod invitations;
mod kind;
mod lifecycle;
mod listing;
mod lock;
mod mail;
mod match_types;
mod matches;
mod member;
mod milestones;
mod name_keys;
pub mod names;
mod nodes;
mod open;
mod own_data;
mod payer;
mod players;
mod query;
pub mod rating;
mod ratings;
mod reels;
mod relations;
mod rerating;
mod retention;
mod sanctions;
mod saved_sceneries;
mod sceneries;
mod schema;
pub mod secret;
mod service_state;
mod services;
mod sql_text;
mod tallies;
#[cfg(test)]
mod tests;
mod tournaments;
mod types;
mod visits;
mod waits;
mod write;

use std::sync::Arc;

pub use actions::Actions;
pub use address::Database;
pub use admission::{Applicant, Identity, NO_PASSWORD, NotAdmitted};
pub use charts::Selection;
pub use commands::{CommandRow, MatchLog, StoredEntry};
pub use committer::{Committer, Receipt, WriteError};
pub use console::{NewAction, PAGE_ITEMS, Paging};
use db::{Db, Pool};
pub use erasure::ERASED;
pub use error::StoreError;
pub use error::rejection;
pub use health::{CONNECTIONS_PER_NODE, PostgresSetup};
pub use invitations::NewInvitation;
pub use kind::Kind;
pub use listing::Filter;
pub use match_types::SeatEvidence;
pub use matches::{Fixture, Record};
pub use member::{Member, NodeId, Report};
pub use nodes::{Heartbeat, NodeAddresses};
pub use payer::{Holdings, Payer};
pub use players::{Login, TokenId};
pub use query::{Cell, Rows};
pub use schema::GRANT_ADVICE;
pub use service_state::ServiceState;
pub use sqlx::{Error, Result};
use tokio::sync::Semaphore;
pub use tournaments::{
    EndedMatch, EndedSeat, EntrantRecord, Entry, GameFilter, NamedTournament, NewTournament,
    Pairing, Step, TournamentRecord, TournamentTerms, WaitingSeat,
};
pub use visits::{Transport, VisitPart};
pub use waits::{OTHER_MATCH_MS, Wait, WaitOutcome};
pub use write::{Abort, AbortCause, Change, SeatResult, Write};

/// The connections that [`browsing`] has to itself.
pub const BROWSING_CONNECTIONS: usize = 3;

tokio::task_local! {
    static BROWSING: ();
}

/// Has all that `work` reads go through the connections for browsing.
pub async fn browsing<T>(work: impl Future<Output = T>) -> T {
    BROWSING.scope((), work).await
}

/// The open database. Cheap to clone.
#[derive(Clone)]
pub struct Store {
    reader: Pool,
    browser: Pool,
    writer: Pool,
    /// Lets few wait for `writer` at a time, since on SQLite the committer waits in the same line.
    write_turns: Arc<Semaphore>,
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
        let turn = tokio::time::timeout(open::PATIENCE, self.write_turns.acquire()).await;
        let _turn = turn.map_err(|_| sqlx::Error::PoolTimedOut)?;
        connect.await
    }

    /// Waits for all statements, and closes the connections.
    pub async fn close(&self) {
        for pool in [&self.browser, &self.reader, &self.log, &self.writer] {
            pool.close().await;
        }
    }
}

/// The time that the store would give a row now, in milliseconds since 1970.
pub fn now_ms() -> u64 {
    column::millis(column::now())
}
