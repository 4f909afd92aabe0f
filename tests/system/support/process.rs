//! The real binary.

use std::process::{Output, Stdio};

use bastide_client::Trust;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::{Db, Duel, User, soon};

pub fn bastide(db: &Db, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bastide"));
    command
        .args(arguments)
        .arg("--data")
        .arg(db.data())
        .env_remove("RUST_LOG")
        .env_remove("BASTIDE_TOKEN");
    command.env("DATABASE_URL", db.url.as_deref().unwrap_or_default()).kill_on_drop(true);
    command
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

/// The standard output and error of a command that must succeed.
pub async fn succeed(db: &Db, arguments: &[&str]) -> (String, String) {
    let Output { status, stdout, stderr } = soon(bastide(db, arguments).output()).await.unwrap();
    assert!(status.success(), "{arguments:?}: {}", text(stderr));
    (text(stdout), text(stderr))
}

/// The standard error of a command that must fail.
pub async fn fail(db: &Db, arguments: &[&str]) -> String {
    let Output { status, stderr, .. } = soon(bastide(db, arguments).output()).await.unwrap();
    let stderr = text(stderr);
    assert!(!status.success() && !stderr.contains("panicked"), "{arguments:?}: {status}, {stderr}");
    stderr
}

pub fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub struct Served {
    pub child: Child,
    pub address: String,
    pub trust: Trust,
}

impl Served {
    pub async fn start(db: &Db) -> Self {
        Self::at(db, "127.0.0.1:0").await
    }

    pub async fn at(db: &Db, address: &str) -> Self {
        Self::by(db, bastide(db, &["serve", "--listen", address])).await
    }

    /// With no house bots, and with these `settings` in its file.
    pub async fn with(db: &Db, settings: &str) -> Self {
        let file = db.file("settings.toml", format!("house_bots = 0\n{settings}"));
        Self::by(db, bastide(db, &["serve", "--listen", "127.0.0.1:0", "--config", &file])).await
    }

    pub async fn by(db: &Db, mut serve: Command) -> Self {
        let mut child = serve.env("RUST_LOG", "error").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let url = soon(lines.next_line()).await.unwrap().expect("the server starts");
        let trust = Trust::FirstUse(db.data().join("known_to_the_test"));
        Self { child, address: url.strip_prefix("http://").unwrap().into(), trust }
    }

    pub async fn guest(&self, name: &str) -> User {
        User::sign_up(&self.address, self.trust.clone(), name, false).await
    }

    pub async fn duel(&self) -> Duel {
        Duel::between([self.guest("First").await, self.guest("Second").await], |_| {}).await
    }

    /// `kill -9`, and a new start on the same port.
    pub async fn crash(&mut self, db: &Db) {
        self.child.kill().await.unwrap();
        *self = Self::at(db, &self.address).await;
    }
}

/// A bot that answers each turn with its first legal move, after running `before` with the turn's
/// number in `n`.
pub fn first_legal(db: &Db, before: &str) -> String {
    scripted(db, ["", before, ""])
}

/// The same, with commands to run at first, before each answer, and once its input has ended.
pub fn scripted(db: &Db, [first, before, last]: [&str; 3]) -> String {
    let script = format!(
        r#"{first} n=0; while read -r line; do case "$line" in *'"legal"'*) n=$((n + 1)); {before}
           printf '%s\n' "$line" | sed 's/.*"legal":\[\({{[^}}]*}}\).*/\1/';; esac; done; {last}"#
    );
    format!("exec:sh {}", db.file("bot.sh", script))
}

/// A file in `tests/cases`.
pub fn case(name: &str) -> String {
    format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))
}
