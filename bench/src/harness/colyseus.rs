//! Runs the Colyseus server of `benches/colyseus` under its own players, as a peer to measure beside.

use std::{path::PathBuf, process::Stdio, time::Instant};

use anyhow::{Context, Result};
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

use super::Usage;

#[derive(Clone, Default, clap::Args)]
pub struct Colyseus {
    /// Measure Colyseus too: the folder benches/colyseus, after `npm install` in it
    #[arg(long = "colyseus", value_name = "FOLDER")]
    folder: Option<PathBuf>,
}

/// What it took to serve a load, once that was warm.
pub struct Served {
    pub cpu_s: f64,
    pub seconds: f64,
    pub kib_per_connection: f64,
    /// What the players counted.
    pub counts: Value,
}

struct Script {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Script {
    fn start(file: PathBuf, arguments: &[&str]) -> Result<Self> {
        anyhow::ensure!(
            file.exists(),
            "{} is missing; run `npm install` in the folder",
            file.display()
        );
        let mut node = Command::new("node");
        node.arg(file).args(arguments).env("NODE_ENV", "production");
        let mut process =
            node.stdout(Stdio::piped()).kill_on_drop(true).spawn().context("cannot run node")?;
        let output = process.stdout.take().context("node has no output")?;
        Ok(Self { process, lines: BufReader::new(output).lines() })
    }

    async fn line(&mut self) -> Result<String> {
        self.lines.next_line().await?.context("Colyseus or its players have stopped")
    }
}

impl Colyseus {
    /// Fills `rooms` of a `kind` with so many `seats`, each of which sends once in `period_ms`. `None`
    /// unless a folder was given.
    pub async fn serve(
        &self,
        kind: &str,
        [rooms, seats, period_ms]: [u32; 3],
    ) -> Result<Option<Served>> {
        let Some(scripts) = self.folder.as_ref().map(|it| it.join("dist")) else { return Ok(None) };
        tracing::info!("filling {rooms} rooms of Colyseus");
        let mut server = Script::start(scripts.join("server.js"), &[])?;
        let (port, id) = (server.line().await?, server.process.id().context("node has ended")?);
        let empty = Usage::now().resident_bytes(id);
        let numbers = [rooms, seats, period_ms].map(|it| it.to_string());
        let arguments = [&*port, kind, &numbers[0], &numbers[1], &numbers[2]];
        let mut players = Script::start(scripts.join("players.js"), &arguments)?;
        players.line().await?;
        let (before, began) = (Usage::now(), Instant::now());
        let counts = serde_json::from_str(&players.line().await?)?;
        let (after, seconds) = (Usage::now(), began.elapsed().as_secs_f64());
        let grown = after.resident_bytes(id).saturating_sub(empty);
        Ok(Some(Served {
            cpu_s: (after.cpu(id) - before.cpu(id)).as_secs_f64(),
            seconds,
            kib_per_connection: grown as f64 / f64::from(1024 * rooms * seats),
            counts,
        }))
    }
}
