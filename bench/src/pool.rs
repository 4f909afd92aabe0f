//! Compares a pool of threads that follows the load's forecast with a fixed one, while
//! crowded missions start and end in bursts beside one that runs throughout.

use std::{path::Path, time::Duration};

use anyhow::Result;
use bastide_client::Client;
use bastide_protocol::{Game, MatchId, MatchSpec, Request, Seat};
use bastide_urban::Urban;
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::harness::{Environment, Metrics, Report, ServerProcess, clients, rounded};

const SEATS: u32 = 3;
const CITIZENS: u32 = 3000;
/// How long a burst lasts, and the calm after it.
const PHASE: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Args {
    /// The missions in each burst
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..=200))]
    matches: u32,
    /// How many bursts
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=100))]
    bursts: u32,
}

async fn start(client: &Client) -> Result<MatchId> {
    let mut spec = MatchSpec::new(Urban::NAME, SEATS);
    spec.options.set("citizens", CITIZENS);
    (spec.seed, spec.turn_ms) = (Some(0), Some(3_600_000));
    let (id, _) = client.create(spec).await?;
    for seat in (0..SEATS).map(Seat) {
        client.join(id, Some(seat), None).await?;
    }
    Ok(id)
}

async fn end(client: &Client, match_id: MatchId) -> Result<()> {
    for seat in (0..SEATS).map(Seat) {
        // The match may end before all have left.
        let _ = client.request(Request::Leave { match_id, seat }).await;
    }
    Ok(())
}

async fn measure(args: &Args, data: &Path, pool: &str) -> Result<Value> {
    tracing::info!("{} bursts on the {pool} pool", args.bursts);
    let settings = format!("[load]\npool = '{pool}'\nmost_percent = 100\n[regions]\nworkers = 1\n");
    let server = ServerProcess::serve(&settings, data, None).await?;
    let client = clients::connect(&server.address, &server.trust).await?;
    start(&client).await?;
    sleep(PHASE).await;
    let before = Metrics::of(&server.address).await?;
    for _ in 0..args.bursts {
        let burst = try_join_all((0..args.matches).map(|_| start(&client))).await?;
        sleep(PHASE).await;
        try_join_all(burst.into_iter().map(|id| end(&client, id))).await?;
        sleep(PHASE).await;
    }
    let run = before.until_now().await?;
    let row = json!({
        "pool": pool, "ticks_per_s": run.per_second("ticks")?, "late_share": run.late_share()?,
        "cpu_us_per_tick": rounded(run.cpu(server.id).as_secs_f64() * 1e6 / run.count("ticks")?),
    });
    server.stop().await.map(|()| row)
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    let data = &env.data;
    let rows = vec![measure(args, data, "fixed").await?, measure(args, data, "forecast").await?];
    let headline = rows[1]["late_share"].as_f64().unwrap_or(f64::NAN);
    let unit = "of the ticks are late with the forecast's pool";
    Ok(Report::new("pool", rows, headline, unit))
}
