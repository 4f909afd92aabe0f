//! Measures one node under very many connections, and its memory over very many matches.

use std::path::Path;

use anyhow::Result;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use crate::{
    harness::{
        Environment, Report, ServerProcess, Usage,
        duels::{Kind, Player, resign_at_once},
        rounded,
    },
    turns::{self, Load, Target},
};

const PAIRS: u32 = 50;
/// Memory is read after each of so many equal parts.
const PARTS: u32 = 4;

#[derive(clap::Args)]
pub struct Args {
    /// Two for each match of Carcassonne, which is played to its end
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(2..=20_000))]
    connections: u32,
    /// The mean time between a match's moves
    #[arg(long, value_name = "MS", default_value_t = 2000)]
    think_ms: u32,
    /// The matches that are then made and given up, rounded up to a multiple of 200
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    short_matches: u32,
    /// Leave the baseline out
    #[arg(long)]
    no_relay: bool,
}

fn row(what: &str, run: Option<&turns::Measured>, resident_bytes: Option<u64>) -> Value {
    let [making, playing, ending] = run.map_or([f64::NAN; 3], turns::Measured::phases_p99_ms);
    json!({
        "what": what, "moves_per_s": run.map(|it| rounded(it.moves / it.seconds)),
        "cpu_us_per_move": run.map(|it| rounded(it.cpu_us)),
        "postgres_us_per_move": run.and_then(|it| it.postgres_us).map(rounded),
        "p50_ms": run.map(|it| it.latency_ms(0.5)), "p99_ms": run.map(|it| it.latency_ms(0.99)),
        "p99_making": making, "p99_playing": playing, "p99_ending": ending,
        "longest_wait_for_a_match_s": run.map(|it| rounded(it.longest_wait.as_secs_f64())),
        "kib_per_connection": run.map(|it| rounded(it.kib_per_connection)),
        "mib": resident_bytes.map(|bytes| rounded(bytes as f64 / f64::from(1 << 20))),
    })
}

async fn short_matches(count: u32, data: &Path, database: Option<&str>) -> Result<Vec<Value>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let each = count.div_ceil(PARTS * PAIRS);
    tracing::info!("playing {} short matches", each * PARTS * PAIRS);
    let (server, mut pairs) = (ServerProcess::serve("", data, database).await?, Vec::new());
    for _ in 0..PAIRS {
        pairs.push(Player::bots(&server).await?);
    }
    let mut rows = Vec::new();
    for part in 1..=PARTS {
        let play = async |players: &mut [Player; 2]| {
            for _ in 0..each {
                resign_at_once(players).await?;
            }
            anyhow::Ok(())
        };
        try_join_all(pairs.iter_mut().map(play)).await?;
        let what = format!("after {} short matches", part * each * PAIRS);
        rows.push(row(&what, None, Some(Usage::now().resident_bytes(server.id))));
    }
    server.stop().await.map(|()| rows)
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    let load = Load { matches: args.connections / 2, think_ms: args.think_ms };
    let mut rows = Vec::new();
    if !args.no_relay {
        rows.push(row("relay", Some(&turns::measure(load, &env.data, Target::Relay).await?), None));
    }
    let measure = async |database: Option<&str>| {
        let run = turns::measure(load, &env.data, Target::Server(Kind::Bot, database)).await?;
        Ok((run, short_matches(args.short_matches, &env.data, database).await?))
    };
    let (what, (run, memory)) = match env.postgres {
        Some(_) => ("postgres", env.with_postgres(async |url| measure(Some(url)).await).await?),
        None => ("sqlite", measure(None).await?),
    };
    rows.push(row(what, Some(&run), None));
    rows.extend(memory);
    let unit = "ms is the p99 latency of a move";
    Ok(Report::new("connections", rows, run.latency_ms(0.99), unit))
}
