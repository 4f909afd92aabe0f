//! Measures a durable move. The server is `bastide serve` in a process of its own, and all the
//! CPU that it uses from the making of the matches to their ratings is divided among their moves.

pub mod relay;

use std::{
    ops::Range,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use bastide_protocol::MatchId;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use tokio::task::JoinSet;

use crate::harness::{
    Environment, Report, ServerProcess, Usage,
    duels::{Duel, Latency, Player, duel},
    quantile_ms, rounded,
};

const HANDSHAKES_AT_ONCE: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// Matches in play, each with two connections
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..=5000))]
    pub matches: u32,
    /// The mean time that a player thinks
    #[arg(long, value_name = "MS", default_value_t = 200)]
    pub think_ms: u32,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Relay,
    /// On this Postgres, or else on SQLite.
    Server(Option<&'a str>),
}

pub struct Measured {
    pub moves: f64,
    pub seconds: f64,
    pub cpu_us: f64,
    postgres_us: Option<f64>,
    latencies: Vec<Latency>,
    /// From the first move of the last match to begin, until the last move of the first to end.
    all_playing: Range<Instant>,
    pub longest_wait: Duration,
    pub kib_per_connection: f64,
}

impl Measured {
    /// The latency that this share of the moves kept to.
    pub fn latency_ms(&self, share: f64) -> f64 {
        quantile_ms(self.latencies.iter().map(|it| &it.1), share)
    }

    /// The p99 while matches are still being made, while all are in play, and as they end.
    pub fn phases_p99_ms(&self) -> [f64; 3] {
        let Range { start, end } = self.all_playing;
        [0, 1, 2].map(|phase| {
            let is_in =
                |(sent, _): &&Latency| u8::from(*sent >= start) + u8::from(*sent > end) == phase;
            quantile_ms(self.latencies.iter().filter(is_in).map(|it| &it.1), 0.99)
        })
    }
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    let on = async |target: Target<'_>| measure(args, &env.data, target).await;
    let mut runs = vec![("relay", on(Target::Relay).await?)];
    runs.push(("sqlite", on(Target::Server(None)).await?));
    if env.postgres.is_some() {
        let run = env.with_postgres(async |url| on(Target::Server(Some(url))).await);
        runs.push(("postgres", run.await?));
    }
    let ratio = |run: &Measured| run.cpu_us / runs[0].1.cpu_us;
    let row = |(server, run): &(&str, Measured)| {
        json!({
            "server": server, "moves_per_s": rounded(run.moves / run.seconds),
            "cpu_us_per_move": rounded(run.cpu_us), "over_relay": rounded(ratio(run)),
            "postgres_us_per_move": run.postgres_us.map(rounded), "p50_ms": run.latency_ms(0.5), "p99_ms": run.latency_ms(0.99),
            "kib_per_connection": rounded(run.kib_per_connection),
        })
    };
    let headline = rounded(runs[1..].iter().map(|(_, run)| ratio(run)).fold(0.0, f64::max));
    let unit = "times the relay's CPU per move, on the dearer database";
    Ok(Report::new("turns", runs.iter().map(row).collect(), headline, unit))
}

pub async fn measure(args: &Args, data: &Path, target: Target<'_>) -> Result<Measured> {
    let (name, server) = match target {
        Target::Relay => ("the relay", ServerProcess::relay(data).await?),
        Target::Server(None) => ("SQLite", ServerProcess::serve("", data, None).await?),
        Target::Server(url) => ("Postgres", ServerProcess::serve("", data, url).await?),
    };
    tracing::info!("playing {} matches on {name}", args.matches);
    let (id, is_relay) = (server.id, matches!(target, Target::Relay));
    let empty = Usage::now().resident_bytes(id);
    let pairs = stream::iter(0..args.matches).map(|_| Player::pair(&server, !is_relay));
    let pairs: Vec<_> = pairs.buffer_unordered(HANDSHAKES_AT_ONCE).try_collect().await?;

    let think = Duration::from_millis(args.think_ms.into());
    let (before, began) = (Usage::now(), Instant::now());
    let mut duels = JoinSet::new();
    for (index, mut players) in (0u32..).zip(pairs) {
        let (relayed, wait) =
            (is_relay.then(|| MatchId::from_bits(index.into())), 4 * think * index / args.matches);
        duels.spawn(async move {
            tokio::time::sleep(wait).await;
            (duel(&mut players, relayed, think).await, players)
        });
    }
    // Memory is read as the first match ends, when the others are at their largest.
    let first = duels.join_next().await.transpose()?;
    let full = Usage::now().resident_bytes(id);
    let ended = duels.join_all().await;
    let (after, seconds) = (Usage::now(), began.elapsed().as_secs_f64());
    server.stop().await?;

    let (mut latencies, mut all_playing) = (Vec::new(), began..Instant::now());
    let mut longest_wait = Duration::ZERO;
    for (played, _) in first.into_iter().chain(ended) {
        let Duel { wait, latencies: played } = played?;
        longest_wait = longest_wait.max(wait);
        let sent = || played.iter().map(|it| it.0);
        all_playing.start = all_playing.start.max(sent().min().unwrap_or(began));
        all_playing.end = all_playing.end.min(sent().max().unwrap_or(began));
        latencies.extend(played);
    }
    let (moves, cpu) = (latencies.len() as f64, after.cpu(id).saturating_sub(before.cpu(id)));
    ensure!(!cpu.is_zero(), "the server used too little CPU to measure; give more --matches");
    let per_move = |cpu: Duration| cpu.as_secs_f64() * 1e6 / moves;
    let postgres =
        after.postgres_cpu_since(&before).filter(|_| matches!(target, Target::Server(Some(_))));
    Ok(Measured {
        moves,
        seconds,
        cpu_us: per_move(cpu),
        postgres_us: postgres.map(per_move),
        latencies,
        all_playing,
        longest_wait,
        kib_per_connection: full.saturating_sub(empty) as f64 / f64::from(2048 * args.matches),
    })
}
