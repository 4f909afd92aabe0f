//! Fills one open city with players who are all served directly, by a server on one core.

use std::time::Duration;

use anyhow::Result;
use bastide_urban::Map;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::harness::{
    Environment, Loaders, Metrics, Report, city::City, on_one_core, quantile, rounded,
};

/// The last so many arrivals of each size are measured, until this long after the last of them.
const WAVE: (usize, Duration) = (100, Duration::from_secs(2));
/// What the city costs before them is measured for this long.
const BEFORE_WAVE: Duration = Duration::from_secs(6);

#[derive(Clone, clap::Args)]
pub struct Args {
    /// A town, a seed or a file
    #[arg(long, default_value = Map::NAMES[0])]
    map: String,
    /// The crowd
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    citizens: u32,
    /// The numbers of players to grow to. The headline is that of the largest
    #[arg(long, value_name = "N,…", value_delimiter = ',', default_value = "200,2000", value_parser = clap::value_parser!(u16).range(2..=2500))]
    players: Vec<u16>,
    /// How long to measure at each size. The players spread out for half as long before that
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(2..=600))]
    seconds: u64,
}

pub async fn run(args: &Args, loaders: Loaders, env: &Environment) -> Result<Report> {
    let (map, args) = ((loaders.map)(&args.map)?, args.clone());
    let load = async move |server| {
        measure(args.clone(), City::on(server, &map, args.citizens).await?).await
    };
    let rows = on_one_core(&env.data, load).await?;
    let late = rows.last().and_then(|row| row["late_share"].as_f64()).unwrap_or(f64::NAN);
    Ok(Report::new(
        "city",
        rows,
        late,
        "is the share of the ticks that ran over 10 ms behind schedule",
    ))
}

/// The server's share of a core during `work`, and how long that took.
async fn cores(
    (address, id): &(String, u32),
    work: impl Future<Output = Result<()>>,
) -> Result<(f64, f64)> {
    let before = Metrics::of(address).await?;
    work.await?;
    let run = before.until_now().await?;
    Ok((run.cores(*id), run.seconds()))
}

async fn rest(time: Duration) -> Result<()> {
    sleep(time).await;
    Ok(())
}

async fn measure(mut args: Args, mut city: City) -> Result<Vec<Value>> {
    let (server, time) =
        ((city.server.address.clone(), city.server.id), Duration::from_secs(args.seconds));
    // A city with nobody in it stands still.
    let nodes = [server.0.clone()];
    city.grow(1, &nodes).await?;
    sleep(time / 2).await;
    let (empty, _) = cores(&server, rest(BEFORE_WAVE)).await?;
    args.players.sort_unstable();
    args.players.dedup();
    let mut rows = Vec::new();
    for players in args.players.into_iter().map(usize::from) {
        tracing::info!("{players} players come to {} citizens", args.citizens);
        let wave = WAVE.0.min(players - city.peers.len());
        city.grow(players - wave, &nodes).await?;
        sleep(time / 2).await;
        let (before, _) = cores(&server, rest(BEFORE_WAVE)).await?;
        let arriving = async {
            city.grow(players, &nodes).await?;
            rest(WAVE.1).await
        };
        let (during, wave_s) = cores(&server, arriving).await?;
        let (after, _) = cores(&server, rest(WAVE.1)).await?;
        // The newcomers' play is no part of their arrival. They played from halfway through it, on average.
        let playing = after - (after - before) * (wave_s - WAVE.1.as_secs_f64()) / 2.0 / wave_s;
        let arrival_ms = (during - playing) * wave_s * 1e3 / wave as f64;

        let received =
            |city: &City| city.peers.iter().map(|it| it.client.traffic().from_server).sum::<u64>();
        let (bytes, began, metrics) =
            (received(&city), Instant::now(), Metrics::of(&server.0).await?);
        sleep(time).await;
        let (run, span) = (metrics.until_now().await?, began..Instant::now());
        let per_player_s = |total: f64| rounded(total / run.seconds() / players as f64);
        let errors_m = city.errors_m(&span);
        rows.push(json!({
            "players": players, "server_cores": rounded(run.cores(server.1)), "with_one_player": rounded(empty),
            "us_per_player_s": rounded((run.cores(server.1) - empty) * 1e6 / players as f64),
            "ms_per_arrival": rounded(arrival_ms), "late_share": run.late_share()?,
            "median_error_m": quantile(errors_m.clone(), 0.5), "p99_error_m": quantile(errors_m, 0.99),
            "frames_per_player_s": per_player_s(run.count("frames")?),
            "bytes_per_player_s": per_player_s(received(&city).saturating_sub(bytes) as f64),
            "mib": run.after.usage.resident_bytes(server.1) >> 20,
            "load_cores": rounded(run.cores(std::process::id())),
        }));
    }
    city.close().await.map(|()| rows)
}
