//! What a durable move costs. The server is `bastide serve` in a process of its own, and all the
//! CPU that it uses from the making of the matches to their ratings is divided among their moves.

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

use super::{
    Report,
    child::Child,
    load::{Duel, Latency, Player, duel},
    rounded,
    schema::in_own_schema,
    usage::Usage,
};
use crate::place::Place;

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

pub struct Measured {
    pub moves: f64,
    pub seconds: f64,
    pub cpu_us: f64,
    postgres_us: Option<f64>,
    /// The quickest first.
    latencies: Vec<Latency>,
    /// From the first move of the last match to begin, until the last move of the first to end.
    full_house: Range<Instant>,
    pub longest_wait: Duration,
    pub kib_per_connection: f64,
}

impl Measured {
    /// The latency that this share of the moves kept to.
    pub fn latency_ms(&self, share: f64) -> f64 {
        quantile_ms(&self.latencies, share).unwrap_or_default()
    }

    /// The p99 while matches are still being made, while all are in play, and as they end.
    pub fn phases_p99_ms(&self) -> [Option<f64>; 3] {
        let Range { start, end } = self.full_house;
        [0, 1, 2].map(|phase| {
            let is_in =
                |(sent, _): &&Latency| u8::from(*sent >= start) + u8::from(*sent > end) == phase;
            quantile_ms(&self.latencies.iter().filter(is_in).copied().collect::<Vec<_>>(), 0.99)
        })
    }
}

fn quantile_ms(sorted: &[Latency], share: f64) -> Option<f64> {
    let index = (sorted.len().checked_sub(1)? as f64 * share) as usize;
    Some(rounded(sorted[index].1.as_secs_f64() * 1e3))
}

pub async fn run(args: &Args, place: Place) -> Result<Report> {
    crate::serve::raise_file_limit();
    let (config, data) = place.resolve()?;
    let mut runs = vec![("relay", measure(args, &data, &["bench", "relay"], None).await?)];
    runs.push(("sqlite", measure(args, &data, &["serve"], None).await?));
    if let Some(url) = config.database.filter(|url| url.starts_with("postgres")) {
        let run =
            in_own_schema(&url, async |url| measure(args, &data, &["serve"], Some(url)).await);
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
    Ok(Report { name: "turns", rows: runs.iter().map(row).collect(), headline, unit })
}

pub async fn measure(
    args: &Args,
    data: &Path,
    command: &[&str],
    database: Option<&str>,
) -> Result<Measured> {
    let is_relay = command[0] == "bench";
    tracing::info!(
        "playing {} matches on {}",
        args.matches,
        match database {
            _ if is_relay => "the relay",
            Some(_) => "Postgres",
            None => "SQLite",
        }
    );
    let server = Child::start(command, data, database).await?;
    let id = server.id;
    let empty = Usage::now().resident_bytes(id);
    let connect = || Player::connect(&server.address, &server.trust, !is_relay);
    let pairs = stream::iter(0..args.matches)
        .map(async |_| anyhow::Ok([connect().await?, connect().await?]));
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

    let (mut latencies, mut full_house) = (Vec::new(), began..Instant::now());
    let mut longest_wait = Duration::ZERO;
    for (played, _) in first.into_iter().chain(ended) {
        let Duel { wait, latencies: played } = played?;
        longest_wait = longest_wait.max(wait);
        let sent = || played.iter().map(|it| it.0);
        full_house.start = full_house.start.max(sent().min().unwrap_or(began));
        full_house.end = full_house.end.min(sent().max().unwrap_or(began));
        latencies.extend(played);
    }
    latencies.sort_unstable_by_key(|it| it.1);
    let (moves, cpu) = (latencies.len() as f64, after.cpu(id).saturating_sub(before.cpu(id)));
    ensure!(!cpu.is_zero(), "the server used too little CPU to measure; give more --matches");
    let per_move = |cpu: Duration| cpu.as_secs_f64() * 1e6 / moves;
    Ok(Measured {
        moves,
        seconds,
        cpu_us: per_move(cpu),
        postgres_us: database.and(after.postgres_cpu_since(&before)).map(per_move),
        latencies,
        full_house,
        longest_wait,
        kib_per_connection: full.saturating_sub(empty) as f64
            / 1024.0
            / f64::from(2 * args.matches),
    })
}
