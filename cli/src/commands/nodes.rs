//! `nodes`: lists the servers of a cluster, and drains or resumes one.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bastide_protocol::api::NodeInfo;
use bastide_store::{Member, NodeId, Store};
use tokio::time::{sleep, timeout};

use crate::{output, storage::Storage};

const DRAINING: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    /// Move this node's matches and clients to the others, and wait until it has none
    #[arg(long, value_name = "ID", conflicts_with = "resume")]
    drain: Option<u64>,
    /// Let a drained node take matches and clients again
    #[arg(long, value_name = "ID")]
    resume: Option<u64>,
    /// Print a JSON object for each node
    #[arg(long)]
    json: bool,
}

async fn nodes(store: &Store) -> Result<Vec<NodeInfo>> {
    ensure!(store.heartbeat().is_some(), "only servers on Postgres form a cluster");
    Ok(store.members().await?.iter().map(Member::info).collect())
}

async fn drained(store: &Store, id: u64) -> Result<()> {
    let is_busy = |it: &NodeInfo| it.id == id && it.report.matches + it.report.connections > 0;
    while nodes(store).await?.iter().any(is_busy) {
        sleep(Duration::from_millis(200)).await;
    }
    Ok(())
}

pub async fn run(args: Args, storage: &Storage) -> Result<()> {
    let store = storage.database()?.open_existing().await?;
    if let Some(id) = args.drain.or(args.resume) {
        let nodes = self::nodes(&store).await?;
        ensure!(nodes.iter().any(|it| it.id == id), "there is no node {id}");
        let has_successor =
            nodes.iter().any(|it| it.id != id && it.address.is_some() && !it.draining);
        ensure!(has_successor || args.drain.is_none(), "no other node could take its matches");
        store.set_draining(NodeId(id), args.drain.is_some()).await?;
    }
    if let Some(id) = args.drain {
        let waited = timeout(DRAINING, drained(&store, id)).await;
        waited.with_context(|| format!("node {id} still has matches or clients"))??;
    }
    let nodes = self::nodes(&store).await?;
    store.close().await;
    if args.json {
        return nodes.iter().try_for_each(|it| output::line(serde_json::to_string(it)?));
    }
    let row = |NodeInfo { id, address, draining, silence_ms, report }: NodeInfo| {
        let state = match silence_ms {
            2000.. => format!("silent for {} s", silence_ms / 1000),
            _ if draining => "draining".into(),
            _ => "serving".into(),
        };
        let (address, load) =
            (address.unwrap_or("-".into()), format!("{:.0}%", report.load * 100.0));
        let (connections, matches) = (report.connections.to_string(), report.matches.to_string());
        [id.to_string(), address, state, report.version, connections, matches, load]
    };
    let header = ["id", "address", "state", "version", "connections", "matches", "load"];
    output::line(output::table(header, nodes.into_iter().map(row)))
}
