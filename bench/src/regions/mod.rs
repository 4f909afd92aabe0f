//! What regions are worth: to the uplink, when relays fail, and to the tick.

mod faults;
mod peer;
mod ticks;
mod town;

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use bastide_netcode::relay::{MOST_FAN_OUT, Terms};
use bastide_urban::Map;
use peer::Manner;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use town::Town;

use super::{Report, metrics::Metrics, rounded, usage::Usage};
use crate::{games, place::Place};

/// For the citizens to set out, and the players to leave the square where they appear.
const SETTLING: Duration = Duration::from_secs(15);
/// Of more players than this, one in twenty reckons, or two cores could not run them.
const ALL_SEEING: u32 = 200;
/// Between two players' joining. Each checks half a minute of chunks, and all share this machine.
const ARRIVALS: Duration = Duration::from_millis(80);

#[derive(clap::Args)]
pub struct Args {
    /// A town, a seed or a file
    #[arg(long, default_value = Map::NAMES[0])]
    map: String,
    /// How many citizens [default: 5000, and 20000 with --ticks]
    #[arg(long, value_name = "N")]
    citizens: Option<u32>,
    /// How many players. The headline is that of the last [default: 200, and 60 with --faults]
    #[arg(long, value_name = "N,…", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(4..=1000))]
    clients: Vec<u32>,
    /// Run only this method beside the direct one
    #[arg(long, value_parser = ["direct", "by region", "cliques"], conflicts_with_all = ["faults", "ticks"])]
    only: Option<String>,
    /// The most peers that one feeds, with cliques
    #[arg(long, value_name = "N", default_value_t = Terms::FAN_OUT, conflicts_with_all = ["faults", "ticks"])]
    fan_out: u32,
    /// How long to count for each method
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u64).range(2..=600))]
    seconds: u64,
    /// Make super-nodes fail instead, and time how soon their peers have fresh updates
    #[arg(long)]
    faults: bool,
    /// Time the city's tick on one worker and on two instead
    #[arg(long, conflicts_with_all = ["faults", "clients"])]
    ticks: bool,
}

pub async fn run(args: &Args, place: Place) -> Result<Report> {
    crate::serve::raise_file_limit();
    let (map, data) = (games::map(&args.map, None, None)?, place.resolve()?.1);
    if args.ticks {
        return ticks::run(&map, args.citizens.unwrap_or(20_000), args.seconds);
    } else if args.faults {
        let town = Town::open(&map, args.citizens(), "", &data).await?;
        return faults::run(town, args.clients.last().copied().unwrap_or(60), args.seconds).await;
    }
    let by_region = format!("[regions]\ncliques = false\nfan_out = {MOST_FAN_OUT}\n");
    let cliques = format!("[regions]\nfan_out = {}\n", args.fan_out);
    let methods =
        [("direct", None), ("by region", Some(&*by_region)), ("cliques", Some(&*cliques))];
    let (mut rows, mut headline) = (Vec::new(), f64::NAN);
    for &clients in if args.clients.is_empty() { &[200][..] } else { &args.clients } {
        let mut direct = None;
        for (method, relaying) in methods {
            if relaying.is_some() && args.only.as_ref().is_some_and(|only| only != method) {
                continue;
            }
            tracing::info!("{clients} players roam in real time: {method}");
            let mut row = measure(args, (&map, &data), clients, method, relaying).await?;
            let bytes = row["server_bytes_per_s"].as_f64().context("no bytes")?;
            direct = direct.or(relaying.is_none().then_some(bytes));
            headline = direct.map_or(f64::NAN, |direct| rounded(bytes / direct));
            row["over_direct"] = headline.into();
            rows.push(row);
        }
    }
    Ok(Report {
        name: "regions",
        rows,
        headline,
        unit: "of the direct bytes are sent with cliques",
    })
}

impl Args {
    fn citizens(&self) -> u32 {
        self.citizens.unwrap_or(5000)
    }
}

/// The value below which `share` of them lie.
fn quantile(mut values: Vec<f64>, share: f64) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get((values.len().checked_sub(1)? as f64 * share).round() as usize).copied().map(rounded)
}

/// `relaying` has the server's settings, if the players volunteer.
async fn measure(
    args: &Args,
    (map, data): (&Map, &Path),
    clients: u32,
    method: &str,
    relaying: Option<&str>,
) -> Result<Value> {
    let mut town = Town::open(map, args.citizens(), relaying.unwrap_or_default(), data).await?;
    for index in 0..clients {
        let sees = clients <= ALL_SEEING || index % 20 == 0;
        town.admit(relaying.is_some(), if sees { Manner::Plain } else { Manner::Blind }).await?;
        sleep(ARRIVALS).await;
    }
    sleep(SETTLING).await;
    let read = async |town: &Town| {
        let traffic: Vec<_> = town.peers.iter().map(|peer| peer.client.traffic()).collect();
        let (at, usage) = (Instant::now(), Usage::now());
        let cpu = [town.server.id, std::process::id()].map(|process| usage.cpu(process));
        anyhow::Ok((traffic, at, cpu, Metrics::of(&town.server.address).await?))
    };
    let before = read(&town).await?;
    sleep(Duration::from_secs(args.seconds)).await;
    let after = read(&town).await?;
    let (span, time_s) = (before.1..after.1, (after.1 - before.1).as_secs_f64());
    let traffic = || after.0.iter().zip(&before.0);
    let sent: u64 = traffic().map(|(it, was)| it.from_server.saturating_sub(was.from_server)).sum();
    let uploads = traffic()
        .map(|(it, was)| (it.to_peers + it.to_server).saturating_sub(was.to_peers + was.to_server));
    let [server_cores, client_cores] =
        [0, 1].map(|it| rounded((after.2[it] - before.2[it]).as_secs_f64() / time_s));
    let grown = |name| after.3.since(&before.3, name);
    for name in [
        "frames",
        "frame_bytes",
        "relay_chunks",
        "relay_chunk_bytes",
        "relay_links",
        "relay_appointments",
        "relay_fallbacks",
        "relay_demotions",
        "region_splits",
    ] {
        tracing::debug!("{name}: {} a second", rounded(grown(name)? / time_s));
    }
    let (ages_ms, errors_m) = (town.ages_ms(&span), town.errors_m(&span));
    town.close().await?;
    Ok(json!({
        "clients": clients, "method": method,
        "server_bytes_per_s": rounded(sent as f64 / time_s), "over_direct": null,
        "server_cores": server_cores, "client_cores": client_cores,
        "late_ticks": rounded(grown("late_ticks")? / grown("ticks")?),
        "worst_upload_bytes_per_s": uploads.max().map(|bytes| rounded(bytes as f64 / time_s)),
        "median_age_ms": quantile(ages_ms.clone(), 0.5), "p99_age_ms": quantile(ages_ms, 0.99),
        "median_error_m": quantile(errors_m.clone(), 0.5), "p99_error_m": quantile(errors_m, 0.99),
    }))
}
