//! Measures ordinary players on a server with the default limits: alone, and beside abusive guests.
//! All come from one address, so only their accounts tell them apart.

mod guests;

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use bastide_client::{Client, Pilot};
use bastide_motocross::{Input, Motocross, Track};
use bastide_protocol::{Game, MatchSpec};

use serde_json::{Value, json};
use tokio::{task::JoinSet, time::sleep};

use crate::harness::{
    Environment, Metrics, Report, ServerProcess, Usage, clients,
    duels::{Player, duel_until},
    history, quantile_ms, rounded,
};

const CAP_KIB: u64 = 3 << 20;
const DUELS: usize = 20;
const THINK: Duration = Duration::from_millis(200);
const RACES: usize = 2;
const NEWCOMER_EVERY: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// The guests who do their worst
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=50))]
    guests: u32,
    /// How long to measure without them, and again with them
    #[arg(long, default_value_t = 120, value_parser = clap::value_parser!(u64).range(5..=300))]
    seconds: u64,
    /// The matches that are stored beforehand
    #[arg(long, default_value_t = 200_000, value_parser = clap::value_parser!(u32).range(1000..=10_000_000))]
    stored: u32,
}

/// How long it takes to connect and sign in, and then to get a race of one's own under way.
async fn time_newcomer(server: &ServerProcess, token: &str) -> Result<[Duration; 2]> {
    let began = Instant::now();
    let client = Client::connect(&server.address, server.trust.clone()).await?;
    client.sign_in(token, None).await?;
    let signed_in = began.elapsed();
    let (id, _) = client.create(MatchSpec::new(Motocross::NAME, 1)).await?;
    let seat = client.join(id, None, None).await?;
    let table = client.follow::<Motocross>(id, Some(seat), None).await?;
    let racing = began.elapsed() - signed_in;
    table.leave().await?;
    client.close().await;
    Ok([signed_in, racing])
}

async fn measure(
    name: &str,
    server: &ServerProcess,
    token: &str,
    pairs: &mut [[Player; 2]],
    time: Duration,
) -> Result<Value> {
    tracing::info!("measuring {name}");
    let (before, until) = (Metrics::of(&server.address).await?, Instant::now() + time);
    let moving = duel_until(pairs, THINK, until);
    let coming = async {
        let (mut waits, mut most_bytes) = (Vec::new(), 0_u64);
        while Instant::now() < until {
            waits.push(time_newcomer(server, token).await?);
            let usage = tokio::task::spawn_blocking(Usage::now).await?;
            most_bytes = usage.resident_bytes(server.id).max(most_bytes);
            sleep(NEWCOMER_EVERY).await;
        }
        anyhow::Ok((waits, most_bytes, before.until_now().await?))
    };
    let (moves, (waits, most_bytes, run)) = tokio::try_join!(moving, coming)?;

    let longest = |index: usize| quantile_ms(waits.iter().map(|it| &it[index]), 1.0);
    let late =
        run.share(r#"game_late_ticks{game="motocross"}"#, r#"game_ticks{game="motocross"}"#)?;
    Ok(json!({
        "run": name, "moves": moves.len(), "move_p50_ms": quantile_ms(&moves, 0.5),
        "move_p99_ms": quantile_ms(&moves, 0.99),
        "late_race_ticks": late,
        "longest_sign_in_ms": longest(0), "longest_new_race_ms": longest(1), "most_mib": most_bytes >> 20,
        "back_after_ms": null,
    }))
}

/// The riders, who go on until they are dropped, and the pairs for Carcassonne.
async fn gather(server: &ServerProcess) -> Result<(JoinSet<Result<()>>, Vec<[Player; 2]>)> {
    let (mut riders, mut pairs) = (JoinSet::new(), Vec::new());
    for _ in 0..RACES {
        for table in clients::line_up(&server.address, &server.trust, Track::NAMES[0], 50).await? {
            let input = Input { throttle: 0.4, ..Input::default() };
            riders.spawn(clients::ride(Pilot::blind(table).await?, move |_, _| Ok(input)));
        }
    }
    for _ in 0..DUELS {
        pairs.push(Player::bots(server).await?);
    }
    Ok((riders, pairs))
}

async fn contest(args: &Args, url: &str, data: &Path) -> Result<Vec<Value>> {
    let (history, maps) = (history::fill(url, data, args.stored).await?, guests::Maps::draw()?);
    let (server, time) =
        (ServerProcess::capped(CAP_KIB, data, url).await?, Duration::from_secs(args.seconds));
    let newcomer = Client::connect(&server.address, server.trust.clone()).await?;
    let token = newcomer.sign_up("Newcomer", None).await?.token;
    let (mut riders, mut pairs) = gather(&server).await?;
    time_newcomer(&server, &token).await?;
    let alone = measure("alone", &server, &token, &mut pairs, time).await?;

    let guests = guests::Guests::start(args.guests, &server, maps, history.duel)?;
    let beside = tokio::select! {
        beside = measure("beside the guests", &server, &token, &mut pairs, time) => beside?,
        Some(ended) = riders.join_next() => bail!("a race ended too soon: {ended:?}"),
    };

    // The guests hold all that they can get by now, and are still asking for more.
    let killed = Instant::now();
    server.stop().await?;
    tracing::info!("the guests' requests: {}", guests.stop());
    drop((riders, pairs));
    let server =
        ServerProcess::capped(CAP_KIB, data, url).await.context("the server did not come back")?;
    time_newcomer(&server, &token).await?;
    let back = killed.elapsed();
    let (_riders, mut pairs) = gather(&server).await?;
    let mut restarted = measure("after kill -9", &server, &token, &mut pairs, time / 4).await?;
    restarted["back_after_ms"] = quantile_ms(&[back], 0.5).into();
    server.stop().await.map(|()| vec![alone, beside, restarted])
}

pub async fn run(args: &Args, env: &Environment) -> Result<Report> {
    let rows = env.with_database(async |url, data| contest(args, url, data).await).await?;
    let [alone, beside] = [0, 1].map(|row| rows[row]["move_p99_ms"].as_f64().unwrap_or(f64::NAN));
    let unit = "times the p99 of a move on a server without those guests";
    Ok(Report::new("neighbours", rows, rounded(beside / alone), unit))
}
