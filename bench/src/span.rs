//! Measures the CPU of one crowded city on one node, and then across several.

use std::{collections::HashSet, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use bastide_client::Client;
use bastide_protocol::{MatchId, RegionInfo};
use bastide_urban::Urban;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::harness::{Environment, Metrics, Report, ServerProcess, clients, rounded};

const SPREADING: Duration = Duration::from_secs(60);
/// By then all have set out, and the regions are shared evenly.
const SETTLING: Duration = Duration::from_secs(20);
const MEASURING: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Args {
    /// The crowd
    #[arg(long, default_value_t = 30_000, value_parser = clap::value_parser!(u32).range(10_000..=50_000))]
    citizens: u32,
    /// The most nodes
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

async fn measure(args: &Args, url: &str, data: &Path) -> Result<Vec<Value>> {
    let settings = format!("[regions]\nworkers = 1\nnode_load = {}\n", args.citizens / args.nodes);
    let start = || ServerProcess::serve(&settings, data, Some(url));
    let mut nodes = vec![start().await?];
    let client = clients::connect(&nodes[0].address, &nodes[0].trust).await?;
    let mut spec = clients::roam(Some(args.citizens));
    spec.options.set("map", "castlemere");
    let (city, _) = client.create(spec).await?;
    // From a seat, since a city with nobody in it stands still.
    let seat = client.join(city, None, None).await?;
    let mut table = client.follow::<Urban>(city, Some(seat), None).await?;
    tokio::spawn(async move { while let Ok(Some(_)) = table.next().await {} });
    let mut rows = Vec::new();
    for count in 1..=args.nodes as usize {
        tracing::info!("{} citizens on {count} of {} nodes", args.citizens, args.nodes);
        if nodes.len() < count {
            nodes.push(start().await?);
        }
        spread(&client, city, count).await?;
        sleep(SETTLING).await;
        let before = Metrics::of(&nodes[0].address).await?;
        sleep(MEASURING).await;
        let run = before.until_now().await?;
        ensure!(run.late_share()?.is_finite(), "the city did not tick");
        rows.push(json!({
            "nodes": count, "host_cores": rounded(run.cores(nodes[0].id)),
            "all_cores": rounded(nodes.iter().map(|it| run.cores(it.id)).sum()),
            "late_share": run.late_share()?, "recalls": run.count("region_recalls")?,
        }));
    }
    Ok(rows)
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    let rows = env.with_postgres(async |url| measure(args, url, &env.data).await).await?;
    let cores = |row: &Value| row["host_cores"].as_f64().context("nothing was measured");
    let headline = rounded(cores(&rows[rows.len() - 1])? / cores(&rows[0])?);
    let unit = "of the host's CPU is left with the most nodes";
    Ok(Report::new("span", rows, headline, unit))
}
