//! What the system tests share.

pub mod city;
mod database;
pub mod process;
pub mod proxy;
mod rig;
pub mod web;

use std::time::Duration;

use bastide_carcassonne::Carcassonne;
use bastide_client::{Client, ClientError, Notice, Table};
use bastide_protocol::{Entry, Game, Reason, Seq};
pub(crate) use database::{Db, on_each_database};
pub use rig::{Duel, Rig, User};
use serde_json::Value;
use sqlx::{Connection, PgConnection, SqliteConnection};

/// Fails a test that would otherwise hang.
pub async fn soon<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(120), work).await.expect("it happens in time")
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T, ClientError>, reason: Reason) {
    assert_eq!(outcome.err().expect("a refusal").reason(), Some(reason));
}

/// Reads a table until `done` holds, and gives the entries on the way.
pub async fn until<G: Game>(
    table: &mut Table<G>,
    done: impl Fn(&Table<G>) -> bool,
) -> Vec<Entry<G::Event>> {
    let mut entries = Vec::new();
    while !done(table) {
        entries.extend(soon(table.next()).await.unwrap().expect("the match is not over"));
    }
    entries
}

pub async fn until_over<G: Game>(table: &mut Table<G>) -> Vec<Entry<G::Event>> {
    let mut entries = Vec::new();
    while let Some(more) = soon(table.next()).await.unwrap() {
        entries.extend(more);
    }
    entries
}

/// Waits for the seat's next turn, and makes its first legal move.
pub async fn take_turn(table: &mut Table<Carcassonne>) -> Seq {
    until(table, |table| table.turn().is_some()).await;
    let step = table.replica().view().unwrap().legal()[0];
    let seq = soon(table.propose(Some(step), None)).await.unwrap();
    until(table, |table| table.replica().last() >= Some(seq)).await;
    seq
}

pub async fn notice(client: &Client) -> Notice {
    soon(client.notice()).await.unwrap()
}

impl Db {
    pub fn database(&self) -> bastide_store::Database {
        bastide_store::Database::new(self.url.as_deref(), self.data()).unwrap()
    }

    pub async fn rows(&self, sql: &str) -> Value {
        let read = async |mut rows: bastide_store::Rows<'_>| {
            let mut all = Vec::new();
            while let Some(row) = rows.next().await.unwrap() {
                all.push(row);
            }
            all.into()
        };
        self.database().query(sql, read).await.unwrap()
    }

    /// Waits until there are so many rows in `SELECT … FROM {rest}`.
    pub async fn await_count(&self, rest: &str, count: u64) {
        let counting = async {
            while self.count(rest).await != count {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        };
        soon(counting).await;
    }

    /// Changes rows behind the server's back.
    pub async fn execute(&self, sql: &str) {
        let sql = sqlx::raw_sql(sqlx::AssertSqlSafe(sql));
        match &self.url {
            Some(url) => {
                sql.execute(&mut PgConnection::connect(url).await.unwrap()).await.unwrap();
            }
            None => {
                let url = format!("sqlite:{}", self.data().join("bastide.db").display());
                sql.execute(&mut SqliteConnection::connect(&url).await.unwrap()).await.unwrap();
            }
        }
    }

    /// Writes a file into the data folder, and gives its path.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.data().join(name);
        std::fs::write(&path, content).unwrap();
        path.to_str().unwrap().into()
    }

    /// The number of rows in `SELECT … FROM {rest}`.
    pub async fn count(&self, rest: &str) -> u64 {
        self.rows(&format!("SELECT count(*) FROM {rest}")).await[0][0].as_u64().unwrap()
    }
}
