//! Measures the CPU of one crowded city on one node, and across several with its players spread over them.

use std::{collections::HashSet, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use bastide_client::Client;
use bastide_protocol::{MatchId, RegionInfo};
use bastide_urban::Map;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use crate::harness::{Environment, Metrics, Report, ServerProcess, city::City, quantile, rounded};

const SPREADING: Duration = Duration::from_secs(60);
/// By then all have set out, and the regions are shared evenly.
const SETTLING: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    /// The crowd, from 10,000 to 50,000
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(10_000..=50_000))]
    citizens: u32,
    /// The players, who are all served directly
    #[arg(long, default_value_t = 1200, value_parser = clap::value_parser!(u16).range(1..=2500))]
    players: u16,
    /// Also have each node simulate a share of the citizens, as it would in a larger city
    #[arg(long)]
    lease: bool,
    /// How long to measure
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(2..=600))]
    seconds: u64,
    /// The nodes to compare with one
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(2..=8))]
    nodes: u32,
}

/// Waits until so many nodes tick some of a city that the client follows.
pub async fn spread(client: &Client, city: MatchId, nodes: usize) -> Result<()> {
    let count = |all: Vec<RegionInfo>| all.iter().map(|it| it.node).collect::<HashSet<_>>().len();
    let waiting = async {
        while client.regions(city).await.map_or(0, count) < nodes {
            sleep(Duration::from_millis(200)).await;
        }
    };
    timeout(SPREADING, waiting).await.context("the city has not spread over the nodes")
}

/// A new city for each count of nodes, since a crowd costs more as it gathers.
async fn measure(args: &Args, count: u32, url: &str, data: &Path) -> Result<Value> {
    tracing::info!(
        "{} players and {} citizens on {count} of {} nodes",
        args.players,
        args.citizens,
        args.nodes
    );
    let node_load = if args.lease { args.citizens / args.nodes } else { u32::MAX };
    let settings = format!("[regions]\nworkers = 1\nnode_load = {node_load}\n");
    let start = || ServerProcess::serve(&settings, data, Some(url));
    let mut city = City::on(start().await?, &Map::named(Map::NAMES[0])?, args.citizens).await?;
    let mut others = Vec::new();
    for _ in 1..count {
        others.push(start().await?);
    }
    let all = || [&city.server].into_iter().chain(&others);
    let (addresses, ids): (Vec<_>, Vec<_>) = all().map(|it| (it.address.clone(), it.id)).unzip();
    city.grow(args.players.into(), &addresses).await?;
    if args.lease {
        spread(&city.observer, city.id, count as usize).await?;
    }
    sleep(SETTLING).await;

    let (began, before) = (Instant::now(), Metrics::of(&addresses[0]).await?);
    sleep(Duration::from_secs(args.seconds)).await;
    let run = before.until_now().await?;
    ensure!(run.late_share()?.is_finite(), "the city did not tick");
    let cores = || ids.iter().map(|&id| run.cores(id));
    let row = json!({
        "nodes": count, "busiest_cores": rounded(cores().fold(0.0, f64::max)),
        "host_cores": rounded(run.cores(ids[0])), "all_cores": rounded(cores().sum()),
        "late_share": run.late_share()?, "recalls": run.count("region_recalls")?,
        "p99_error_m": quantile(city.errors_m(&(began..Instant::now())), 0.99),
        "load_cores": rounded(run.cores(std::process::id())),
    });
    city.close().await.map(|()| row)
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    let mut rows = Vec::new();
    for count in [1, args.nodes] {
        rows.push(env.with_postgres(async |url| measure(args, count, url, &env.data).await).await?);
    }
    let cores = |row: &Value| row["busiest_cores"].as_f64().context("nothing was measured");
    let headline = rounded(cores(&rows[1])? / cores(&rows[0])?);
    let unit = "of one node's CPU is what the busiest of several needs";
    Ok(Report::new("span", rows, headline, unit))
}
