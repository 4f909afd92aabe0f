//! Finds each release's folder, and copies its databases to where a test may change them.

use std::{collections::BTreeMap, fs, path::PathBuf, process::Command};

use bastide_protocol::{MatchId, PlayerId};
use rustix::process::{Pid, Signal, kill_process};
use serde::{Deserialize, de::DeserializeOwned};

use crate::support::{Db, process::Served, soon};

/// A folder of fixtures.
pub struct Release(PathBuf);

/// What one of a release's databases holds.
#[derive(Deserialize)]
pub struct Contents {
    pub accounts: BTreeMap<String, Account>,
    pub running: BTreeMap<String, Running>,
    /// The matches that are not running, by what happened in them.
    pub cases: BTreeMap<String, Vec<MatchId>>,
}

#[derive(Deserialize)]
pub struct Account {
    pub id: PlayerId,
    pub token: String,
    pub password: Option<String>,
}

#[derive(Deserialize)]
pub struct Running {
    pub id: MatchId,
    /// By seat.
    pub tokens: Vec<String>,
}

impl Contents {
    pub fn case(&self, name: &str) -> MatchId {
        self.cases[name][0]
    }
}

/// The folder with a release's database of the same kind as `db`.
pub fn kind(db: &Db) -> &'static str {
    if db.url.is_some() { "postgres" } else { "sqlite" }
}

/// The kind of database from which the backup was made.
pub const BACKED_UP: &str = "postgres";

impl Release {
    pub fn all() -> Vec<Self> {
        let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release")).unwrap();
        let folders = folders.map(|entry| entry.unwrap().path());
        let all: Vec<_> = folders.filter(|it| it.join("files").is_dir()).map(Self).collect();
        assert!(!all.is_empty(), "there are no fixtures");
        all
    }

    /// Each release, with an empty database of the same kind as `db`.
    pub async fn each(db: Db) -> Vec<(Self, Db)> {
        let mut all = Vec::new();
        for release in Self::all() {
            all.push((release, if db.url.is_some() { Db::postgres().await } else { Db::sqlite() }));
        }
        all
    }

    pub fn path(&self, name: &str) -> String {
        self.0.join(name).to_str().unwrap().into()
    }

    /// A file's bytes, unzipped if its name ends in `.gz`.
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        let path = self.path(name);
        if !name.ends_with(".gz") {
            return fs::read(&path).expect(&path);
        }
        let unzipped = Command::new("gzip").args(["-dc", &path]).output().expect("gzip runs");
        assert!(unzipped.status.success(), "cannot unzip {path}");
        unzipped.stdout
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn json<T: DeserializeOwned>(&self, name: &str) -> T {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    pub fn contents(&self, kind: &str) -> Contents {
        self.json(&format!("{kind}/contents.json"))
    }

    /// Makes the empty `db` what the release left behind, with no upgrade.
    pub async fn load(&self, db: &Db) -> Contents {
        match db.url {
            Some(_) => db.execute(&self.text("postgres/dump.sql.gz")).await,
            None => fs::write(sqlite_file(db), self.bytes("sqlite/bastide.db.gz")).unwrap(),
        }
        self.contents(kind(db))
    }

    /// A copy of the backup, as an SQLite database.
    pub fn backup(&self) -> Db {
        let copy = Db::sqlite();
        fs::write(sqlite_file(&copy), self.bytes(&format!("{BACKED_UP}/backup.db.gz"))).unwrap();
        copy
    }
}

pub fn sqlite_file(db: &Db) -> PathBuf {
    db.data().join("bastide.db")
}

/// Stops a server as Ctrl-C would.
pub async fn stop(mut served: Served) {
    let id = Pid::from_raw(served.child.id().unwrap() as i32).unwrap();
    kill_process(id, Signal::TERM).unwrap();
    assert!(soon(served.child.wait()).await.unwrap().success());
}
