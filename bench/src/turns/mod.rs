//! Measures a durable move. The server is `bastide serve` in a process of its own, and all the
//! CPU that it uses from the making of the matches to their ratings is divided among their moves. So is
//! all that Postgres uses meanwhile.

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
    Colyseus, Environment, Report, ServerProcess, Usage,
    duels::{Duel, Kind, Latency, Player, duel},
    link, quantile_ms, rounded,
};

const HANDSHAKES_AT_ONCE: usize = 8;
/// Beyond this many, connections share sockets, as a process may seldom open more files.
const SOCKETS: u32 = 10_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    load: Load,
    #[command(flatten)]
    colyseus: Colyseus,
    /// Run only the rows whose names have this in them, such as "bots on SQLite"
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Load {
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
    /// For such players, on this Postgres or else on SQLite.
    Server(Kind, Option<&'a str>),
}

pub struct Measured {
    pub moves: f64,
    pub seconds: f64,
    pub cpu_us: f64,
    pub postgres_us: Option<f64>,
    bytes_per_move: f64,
    latencies: Vec<Latency>,
    /// From the first move of the last match to begin, until the last move of the first to end.
    all_playing: Range<Instant>,
    pub longest_wait: Duration,
    pub kib_per_connection: f64,
}

impl Measured {
    fn all_cpu_us(&self) -> f64 {
        self.cpu_us + self.postgres_us.unwrap_or(0.0)
    }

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
    let (load, mut runs) = (args.load, Vec::new());
    let on = async |target: Target<'_>| measure(load, &env.data, target).await;
    let is_wanted = |name: &str| name.to_lowercase().contains(&args.only.to_lowercase());
    if is_wanted("relay") {
        runs.push(("relay".to_owned(), on(Target::Relay).await?));
    }
    for (kind, players) in [(Kind::Bot, "bots"), (Kind::Browser, "browsers")] {
        let [sqlite, postgres] = ["SQLite", "Postgres"].map(|it| format!("{players} on {it}"));
        if is_wanted(&sqlite) {
            runs.push((sqlite, on(Target::Server(kind, None)).await?));
        }
        if is_wanted(&postgres) && env.postgres.is_some() {
            let run = env.with_postgres(async |url| on(Target::Server(kind, Some(url))).await);
            runs.push((postgres, run.await?));
        }
    }

    let peer = args.colyseus.serve("board", [load.matches, 2, load.think_ms]).await?;
    ensure!(
        peer.is_some() || !runs.is_empty(),
        "no row has {:?} in its name; Postgres's need --database, and Colyseus's --colyseus",
        args.only
    );
    let peer = peer.map(|peer| (peer.counts["moves"].as_f64().unwrap_or(f64::NAN), peer));
    let peer_us = peer.as_ref().map(|(moves, peer)| peer.cpu_s * 1e6 / moves);
    let relay_us = runs.iter().find(|it| it.0 == "relay").map(|it| it.1.cpu_us);
    let over =
        |cpu_us: f64, other_us: Option<f64>| other_us.map(|other_us| rounded(cpu_us / other_us));
    let peer = peer.zip(peer_us).map(|((moves, peer), cpu_us)| {
let latency_ms = |key: &str| peer.counts[key].as_f64().map(rounded);
json!({
    "server": "Colyseus", "moves_per_s": rounded(moves / peer.seconds),
    "cpu_us_per_move": rounded(cpu_us), "of_it_postgres": null,
    "over_relay": over(cpu_us, relay_us), "over_colyseus": 1, "p50_ms": latency_ms("p50_ms"),
    "p99_ms": latency_ms("p99_ms"), "bytes_per_move": null,
    "kib_per_connection": rounded(peer.kib_per_connection),
})
});
    let row = |(server, run): &(String, Measured)| {
        json!({
            "server": server, "moves_per_s": rounded(run.moves / run.seconds),
            "cpu_us_per_move": rounded(run.all_cpu_us()), "of_it_postgres": run.postgres_us.map(rounded),
            "over_relay": over(run.all_cpu_us(), relay_us), "over_colyseus": over(run.all_cpu_us(), peer_us),
            "p50_ms": run.latency_ms(0.5), "p99_ms": run.latency_ms(0.99),
            "bytes_per_move": rounded(run.bytes_per_move), "kib_per_connection": rounded(run.kib_per_connection),
        })
    };
    let bots = runs.iter().filter(|it| it.0.starts_with("bots")).map(|it| it.1.all_cpu_us());
    let dearest_us = || runs.iter().map(|it| it.1.all_cpu_us()).reduce(f64::max).or(peer_us);
    let (headline, unit) = match bots.reduce(f64::max).and_then(|it| over(it, relay_us)) {
        Some(times) => (times, "times the relay's CPU per move of a bot, on the dearer database"),
        None => (dearest_us().map_or(f64::NAN, rounded), "µs of CPU is the dearest row's move"),
    };
    Ok(Report::new("turns", peer.into_iter().chain(runs.iter().map(row)).collect(), headline, unit))
}

pub async fn measure(args: Load, data: &Path, target: Target<'_>) -> Result<Measured> {
    let (name, server) = match target {
        Target::Relay => ("the relay", ServerProcess::relay(data).await?),
        Target::Server(_, None) => ("SQLite", ServerProcess::serve("", data, None).await?),
        Target::Server(_, url) => ("Postgres", ServerProcess::serve("", data, url).await?),
    };
    let who = if matches!(target, Target::Server(Kind::Browser, _)) { "browsers" } else { "bots" };
    tracing::info!("{who} play {} matches on {name}", args.matches);
    let (id, is_relay) = (server.id, matches!(target, Target::Relay));
    let empty = Usage::now().resident_bytes(id);
    let kind = if let Target::Server(kind, _) = target { kind } else { Kind::Anonymous };
    let sockets =
        link::sockets(SOCKETS.min(2 * args.matches) as usize, 2 * args.matches > SOCKETS)?;
    let pairs = stream::iter(0..args.matches as usize).map(|index| {
        Player::pair(
            &server,
            kind,
            [0, 1].map(|it| sockets[(2 * index + it) % sockets.len()].clone()),
        )
    });
    let pairs: Vec<_> = pairs.buffer_unordered(HANDSHAKES_AT_ONCE).try_collect().await?;

    let think = Duration::from_millis(args.think_ms.into());
    let (before, began) = (Usage::now(), Instant::now());
    let mut duels = JoinSet::new();
    for (index, mut players) in (0u32..).zip(pairs) {
        let (relayed, wait) =
            (is_relay.then(|| MatchId::from_bits(index.into())), 4 * think * index / args.matches);
        duels.spawn(async move {
            tokio::time::sleep(wait).await;
            let received =
                |players: &[Player; 2]| players.iter().map(Player::received_bytes).sum::<u64>();
            let before = received(&players);
            (duel(&mut players, relayed, think).await, received(&players) - before, players)
        });
    }
    // Memory is read as the first match ends, when the others are at their largest.
    let first = duels.join_next().await.transpose()?;
    let full = Usage::now().resident_bytes(id);
    let ended = duels.join_all().await;
    let (after, seconds) = (Usage::now(), began.elapsed().as_secs_f64());
    server.stop().await?;

    let (mut latencies, mut all_playing) = (Vec::new(), began..Instant::now());
    let (mut longest_wait, mut bytes) = (Duration::ZERO, 0);
    for (played, received, _) in first.into_iter().chain(ended) {
        bytes += received;
        let Duel { wait, latencies: played } = played?;
        longest_wait = longest_wait.max(wait);
        let sent = || played.iter().map(|it| it.0);
        all_playing.start = all_playing.start.max(sent().min().unwrap_or(began));
        all_playing.end = all_playing.end.min(sent().max().unwrap_or(began));
        latencies.extend(played);
    }
    // The next run takes the same sockets.
    for socket in sockets {
        socket.wait_idle().await;
    }
    let (moves, cpu) = (latencies.len() as f64, after.cpu(id).saturating_sub(before.cpu(id)));
    ensure!(!cpu.is_zero(), "the server used too little CPU to measure; give more --matches");
    let per_move = |cpu: Duration| cpu.as_secs_f64() * 1e6 / moves;
    let postgres =
        after.postgres_cpu_since(&before).filter(|_| matches!(target, Target::Server(_, Some(_))));
    Ok(Measured {
        moves,
        seconds,
        cpu_us: per_move(cpu),
        postgres_us: postgres.map(per_move),
        bytes_per_move: bytes as f64 / moves,
        latencies,
        all_playing,
        longest_wait,
        kib_per_connection: full.saturating_sub(empty) as f64 / f64::from(2048 * args.matches),
    })
}
