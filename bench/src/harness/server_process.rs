//! A server in a process of its own, so that its CPU and memory can be told from the load's.

use std::{path::Path, process::Stdio};

use anyhow::{Context, Result};
use bastide_client::{Link, Trust};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{self, Command},
};

use crate::remote;

/// All the load comes from one address.
const SETTINGS: &str = "house_bots = 0
listen = '127.0.0.1:0'
[limits]
sign_ups_per_minute = 100000
matches_per_minute = 100000
connections_per_address = 100000
handshakes_per_second = 100000
api_requests_per_second = 100000
matches_per_address = 100000
memory_mib = 16384
memory_mib_per_address = 16384
memory_mib_per_player = 16384
cpu_percent_per_address = 100
cpu_percent_per_player = 100
";

/// It is killed when dropped.
pub struct Child {
    pub id: u32,
    pub address: String,
    pub trust: Trust,
    process: process::Child,
    _scratch: TempDir,
}

impl Child {
    /// Runs this program's `command`. Its files go inside `data`, beside the real database, since
    /// the system's temporary folder may be in memory.
    pub async fn start(command: &[&str], data: &Path, database: Option<&str>) -> Result<Self> {
        Self::with("", command, data, database).await
    }

    /// The same, with `more` tables of settings.
    pub async fn with(
        more: &str,
        command: &[&str],
        data: &Path,
        database: Option<&str>,
    ) -> Result<Self> {
        Self::run(
            Command::new(std::env::current_exe()?),
            &[SETTINGS, more].concat(),
            command,
            data,
            database,
        )
        .await
    }

    /// A server with the default limits, whose address space is capped.
    pub async fn capped(kib: u64, data: &Path, database: &str) -> Result<Self> {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("ulimit -v {kib} && exec \"$@\""), "sh"])
            .arg(std::env::current_exe()?);
        Self::run(shell, "listen = '127.0.0.1:0'", &["serve"], data, Some(database)).await
    }

    async fn run(
        mut server: Command,
        text: &str,
        command: &[&str],
        data: &Path,
        database: Option<&str>,
    ) -> Result<Self> {
        std::fs::create_dir_all(data)?;
        let scratch = tempfile::tempdir_in(data)?;
        let settings = scratch.path().join("bench.toml");
        std::fs::write(&settings, text)?;
        server.args(command).arg("--data").arg(scratch.path()).arg("--config").arg(settings);
        server.env("DATABASE_URL", database.unwrap_or_default()).env("RUST_LOG", "error");
        let mut process = server.stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let silent = "the server did not start";
        let (id, stdout) = process.id().zip(process.stdout.take()).context(silent)?;
        let printed = BufReader::new(stdout).lines().next_line().await?.context(silent)?;
        let address = remote::address(&printed).map_err(anyhow::Error::msg)?;
        let trust = Trust::FirstUse(scratch.path().join("known_servers"));
        let trust = Link::open(&address, &trust).await?.trust().clone();
        Ok(Self { id, address, trust, process, _scratch: scratch })
    }

    #[cfg(unix)]
    pub async fn ended(mut self) -> Result<()> {
        Ok(self.process.wait().await.map(drop)?)
    }

    pub async fn stop(mut self) -> Result<()> {
        Ok(self.process.kill().await?)
    }
}
