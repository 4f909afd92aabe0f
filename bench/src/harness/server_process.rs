//! Runs a server in a process of its own, so that its CPU and memory can be told from the load's.

use std::{env::current_exe, path::Path, process::Stdio};

use anyhow::{Context, Result};
use bastide_cli::parse_address;
use bastide_client::{BareConnection, Trust};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{self, Command},
};

/// All the load comes from one address.
const SETTINGS: &str = "house_bots = 0
listen = '127.0.0.1:0'
[limits]
sign_ups_per_minute = 100000
matches_per_minute = 100000
connections = 100000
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
pub struct ServerProcess {
    pub id: u32,
    pub address: String,
    pub trust: Trust,
    process: process::Child,
    _scratch: TempDir,
}

impl ServerProcess {
    /// Runs `serve` with roomy limits and `more` tables of settings.
    pub async fn serve(more: &str, data: &Path, database: Option<&str>) -> Result<Self> {
        let mut program = Command::new(current_exe()?);
        Self::run(program.arg("serve"), &[SETTINGS, more].concat(), data, database).await
    }

    /// Runs the baseline of `turns`.
    pub async fn relay(data: &Path) -> Result<Self> {
        Self::run(Command::new(current_exe()?).args(["bench", "relay"]), "", data, None).await
    }

    /// Runs `serve` with the default limits, and caps its address space.
    pub async fn capped(kib: u64, data: &Path, database: &str) -> Result<Self> {
        let (mut shell, script) = (Command::new("sh"), format!("ulimit -v {kib} && exec \"$@\""));
        shell.args(["-c", &script, "sh"]).arg(current_exe()?).arg("serve");
        Self::run(&mut shell, "listen = '127.0.0.1:0'", data, Some(database)).await
    }

    /// Its files go inside `data`, since the system's temporary folder may be in memory.
    async fn run(server: &mut Command, text: &str, data: &Path, url: Option<&str>) -> Result<Self> {
        std::fs::create_dir_all(data)?;
        let scratch = tempfile::tempdir_in(data)?;
        let settings = scratch.path().join("bench.toml");
        std::fs::write(&settings, text)?;
        server.arg("--data").arg(scratch.path()).arg("--config").arg(settings);
        server.env("DATABASE_URL", url.unwrap_or_default()).env("RUST_LOG", "error");
        let mut process = server.stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let silent = "the server did not start";
        let (id, stdout) = process.id().zip(process.stdout.take()).context(silent)?;
        let printed = BufReader::new(stdout).lines().next_line().await?.context(silent)?;
        let address = parse_address(&printed).map_err(anyhow::Error::msg)?;
        let trust = Trust::FirstUse(scratch.path().join("known_servers"));
        let trust = BareConnection::open(&address, &trust).await?.trust().clone();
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
