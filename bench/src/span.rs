//! One crowded city on one node, and then across several.

use std::{collections::HashSet, path::Path, time::Duration};

use anyhow::{Context, Result};
use bastide_client::Client;
use bastide_protocol::{Game, MatchId, MatchSpec, RegionInfo};
use bastide_urban::Urban;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use super::{
    Report,
    child::Child,
    field,
    metrics::Metrics,
    rounded,
    schema::{for_cluster, in_own_schema},
    usage::Usage,
};
use crate::place::Place;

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
    let start = || Child::with(&settings, &["serve"], data, Some(url));
    let mut nodes = vec![start().await?];
    let client = field::connect(&nodes[0].address, &nodes[0].trust).await?;
    let mut spec = MatchSpec::new(Urban::NAME, 1);
    spec.options.set("scenario", "roam");
    spec.options.set("map", "castlemere");
    spec.options.set("citizens", args.citizens);
    let (city, _) = client.create(spec).await?;
    client.join(city, None, None).await?;
    let mut table = client.follow::<Urban>(city, None, None).await?;
    tokio::spawn(async move { while let Ok(Some(_)) = table.next().await {} });
    let mut rows = Vec::new();
    for count in 1..=args.nodes as usize {
        tracing::info!("{} citizens on {count} of {} nodes", args.citizens, args.nodes);
        if nodes.len() < count {
            nodes.push(start().await?);
        }
        spread(&client, city, count).await?;
        sleep(SETTLING).await;
        let read = async || anyhow::Ok((Metrics::of(&nodes[0].address).await?, Usage::now()));
        let (before, began) = (read().await?, Instant::now());
        sleep(MEASURING).await;
        let (after, took) = (read().await?, began.elapsed());
        let cores = |it: &Child| (after.1.cpu(it.id) - before.1.cpu(it.id)).div_duration_f64(took);
        rows.push(json!({
            "nodes": count, "host_cores": rounded(cores(&nodes[0])),
            "all_cores": rounded(nodes.iter().map(cores).sum()),
            "late_share": after.0.late_share(&before.0)?,
            "recalls": after.0.since(&before.0, "region_recalls")?,
        }));
    }
    Ok(rows)
}

pub async fn run(args: &Args, place: Place) -> Result<Report> {
    let (url, data) = for_cluster(place)?;
    let rows = in_own_schema(&url, async |url| measure(args, url, &data).await).await?;
    let cores = |row: &Value| row["host_cores"].as_f64().context("nothing was measured");
    let headline = rounded(cores(&rows[rows.len() - 1])? / cores(&rows[0])?);
    Ok(Report {
        name: "span",
        rows,
        headline,
        unit: "of the host's CPU is left with the most nodes",
    })
}
