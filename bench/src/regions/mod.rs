//! Measures what regions are worth: to the server's uplink, when relays fail, and to the tick.

mod faults;
mod ticks;

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use bastide_netcode::relay::{MOST_FAN_OUT, RelaySettings};
use bastide_urban::Map;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::harness::{
    Environment, Loaders, Metrics, Report, city::City, peer::PeerMode, quantile, rounded,
};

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
    #[arg(long, value_name = "N", default_value_t = RelaySettings::FAN_OUT, conflicts_with_all = ["faults", "ticks"])]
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

pub async fn run(args: &Args, loaders: Loaders, env: &Environment) -> Result<Report> {
    let (map, data) = ((loaders.map)(&args.map)?, env.data.as_path());
    if args.ticks {
        return ticks::run(&map, args.citizens.unwrap_or(20_000), args.seconds);
    } else if args.faults {
        let city = City::open(&map, args.citizens(), "", data).await?;
        return faults::run(city, args.clients.last().copied().unwrap_or(60), args.seconds).await;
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
            let mut row = measure(args, (&map, data), clients, method, relaying).await?;
            let bytes = row["server_bytes_per_s"].as_f64().context("no bytes")?;
            direct = direct.or(relaying.is_none().then_some(bytes));
            headline = direct.map_or(f64::NAN, |direct| rounded(bytes / direct));
            row["over_direct"] = headline.into();
            rows.push(row);
        }
    }
    let unit = "of the direct bytes are sent with cliques";
    Ok(Report::new("regions", rows, headline, unit))
}

impl Args {
    fn citizens(&self) -> u32 {
        self.citizens.unwrap_or(5000)
    }
}

/// `relaying` has the server's settings, if the players volunteer.
async fn measure(
    args: &Args,
    (map, data): (&Map, &Path),
    clients: u32,
    method: &str,
    relaying: Option<&str>,
) -> Result<Value> {
    let mut city = City::open(map, args.citizens(), relaying.unwrap_or_default(), data).await?;
    for index in 0..clients {
        let sees = clients <= ALL_SEEING || index % 20 == 0;
        city.admit(relaying.is_some(), if sees { PeerMode::Plain } else { PeerMode::Blind })
            .await?;
        sleep(ARRIVALS).await;
    }
    sleep(SETTLING).await;
    let read = || Vec::from_iter(city.peers.iter().map(|peer| peer.client.traffic()));
    let (before, began, metrics) =
        (read(), Instant::now(), Metrics::of(&city.server.address).await?);
    sleep(Duration::from_secs(args.seconds)).await;
    let (after, span, run) = (read(), began..Instant::now(), metrics.until_now().await?);
    let (time_s, traffic) = (run.seconds(), || after.iter().zip(&before));
    let sent: u64 = traffic().map(|(it, was)| it.from_server.saturating_sub(was.from_server)).sum();
    let uploads = traffic()
        .map(|(it, was)| (it.to_peers + it.to_server).saturating_sub(was.to_peers + was.to_server));
    let [server_cores, client_cores] =
        [city.server.id, std::process::id()].map(|it| rounded(run.cores(it)));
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
        tracing::debug!("{name}: {} a second", run.per_second(name)?);
    }
    let (ages_ms, errors_m) = (city.ages_ms(&span), city.errors_m(&span));
    city.close().await?;
    Ok(json!({
        "clients": clients, "method": method,
        "server_bytes_per_s": rounded(sent as f64 / time_s), "over_direct": null,
        "server_cores": server_cores, "client_cores": client_cores,
        "late_ticks": run.share("late_ticks", "ticks")?,
        "worst_upload_bytes_per_s": uploads.max().map(|bytes| rounded(bytes as f64 / time_s)),
        "median_age_ms": quantile(ages_ms.clone(), 0.5), "p99_age_ms": quantile(ages_ms, 0.99),
        "median_error_m": quantile(errors_m.clone(), 0.5), "p99_error_m": quantile(errors_m, 0.99),
    }))
}
