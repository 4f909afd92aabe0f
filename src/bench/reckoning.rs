//! What it costs to tell eight riders where the others are. Each method has a server of its own and
//! a real race, and the bytes are counted on the way between the sockets.

use std::{
    collections::HashMap,
    net::Ipv4Addr,
    path::PathBuf,
    sync::{atomic::Ordering::Relaxed, mpsc},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use bastide_client::{Pilot, Table, Trust};
use bastide_motocross::{Motocross, Track};
use bastide_protocol::{
    Seed, Tick,
    motion::{
        Conditions, Detail, EntityId, Pose,
        reckoning::{Contracts, Policy},
    },
};
use bastide_server::{Config, Server};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::{task::JoinSet, time::timeout};

use super::{
    Report,
    field::{self, RIDERS},
    metrics::Metrics,
    rounded, trace,
};
use crate::link::Network;

/// How often the truth is looked at: more often than it changes.
const GLANCE: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
pub struct Args {
    /// A built-in track or a seed
    #[arg(long, default_value = Track::NAMES[0])]
    track: String,
    /// The laps to ride, in real time
    #[arg(long, default_value_t = 3)]
    laps: u32,
    /// The simulated link's round trip
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=1000))]
    round_trip_ms: u64,
    /// In place of a race, follow recorded positions: CSV files with the columns id,t,x,y,z
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["track", "laps", "round_trip_ms"])]
    trace: Vec<PathBuf>,
}

type Poses = Vec<(EntityId, Pose)>;

pub async fn run(args: &Args) -> Result<Report> {
    if !args.trace.is_empty() {
        return trace::run(&args.trace);
    }
    let even = Policy::default().uniform();
    let methods = [
        ("snapshots at 20 Hz", even.with_contracts(Contracts::Snapshots)),
        ("linear", even.with_contracts(Contracts::Linear)),
        ("ours", even),
        ("ours, tighter near others", Policy::default()),
    ];
    tracing::info!("racing {} laps in real time", args.laps);
    let rows = try_join_all(methods.map(|(name, policy)| measure(args, name, policy))).await?;
    let headline = rows[methods.len() - 1]["down_bytes_per_s"].as_f64().context("no bytes")?;
    let unit = "UDP bytes a second to each rider, as the server is shipped";
    Ok(Report { name: "reckoning", rows, headline, unit })
}

async fn measure(args: &Args, method: &str, policy: Policy) -> Result<Value> {
    let (mut config, data) = (Config::default(), tempfile::tempdir()?);
    config.listen = (Ipv4Addr::LOCALHOST, 0).into();
    let server = Server::builder(config, data.path().to_owned()).real_time::<Motocross>(policy);
    let server = server.start().await?;
    let (direct, trust) = (server.address().to_string(), Trust::Fingerprint(server.fingerprint()));
    let conditions = Conditions::new(Duration::from_millis(args.round_trip_ms), 0.0);
    let network = Network::start(server.address(), conditions, Seed::from_number(1)).await?;
    let tables =
        field::line_up(&network.address.to_string(), &trust, &args.track, args.laps).await?;

    // The judge goes round the counted link.
    let judge = field::connect(&direct, &trust).await?;
    let judge = judge.follow(tables[0].info().id, None, None).await?;
    let mut judge = Pilot::<Motocross>::new(judge, Detail::Truth).await?;
    let (mut riders, (tell, sights)) = (JoinSet::new(), mpsc::channel());
    for table in tables {
        riders.spawn(ride(table, tell.clone()));
    }
    // From the drop of the gate until the winner finishes, when all eight are at speed.
    let bytes = || [&network.traffic.down, &network.traffic.up].map(|it| it.bytes.load(Relaxed));
    let (mut truths, mut opened) = (HashMap::new(), None);
    while judge.table().replica().view().is_none_or(|it| it.riders.iter().all(|it| it.is_racing()))
    {
        if let Ok(cue) = timeout(GLANCE, judge.next()).await {
            cue?.context("nobody finished the race")?;
        }
        if let Some(ended) = riders.try_join_next() {
            ended??;
        }
        let Some((tick, poses)) = judge.cockpit().truth() else { continue };
        if field::raced(&judge, tick).is_some() {
            truths.insert(tick, poses.to_vec());
            if opened.is_none() {
                opened = Some((Metrics::of(&direct).await?, bytes(), Instant::now()));
            }
        }
    }
    let (counts, [down, up], began) = opened.context("the race did not start")?;
    let rider_seconds = began.elapsed().as_secs_f64() * f64::from(RIDERS);
    let [all_down, all_up] = bytes();
    let contracts = Metrics::of(&direct).await?.since(&counts, "contracts")?;
    riders.shutdown().await;
    server.shut_down(None).await;

    let errors_m = errors_m(sights.try_iter(), &truths);
    Ok(json!({
        "method": method, "updates_per_s": rounded(contracts / rider_seconds),
        "down_bytes_per_s": rounded((all_down - down) as f64 / rider_seconds),
        "up_bytes_per_s": rounded((all_up - up) as f64 / rider_seconds),
        "mean_error_m": rounded(errors_m.iter().sum::<f64>() / errors_m.len() as f64),
        "p99_error_m": errors_m.get(errors_m.len() * 99 / 100).copied().map(rounded),
    }))
}

/// Rides, and tells where it has the others at each tick that it steers.
async fn ride(table: Table<Motocross>, tell: mpsc::Sender<(Tick, Poses)>) -> Result<()> {
    let seat = table.seat().context("a rider has no seat")?;
    let (pilot, mut driver) = (Pilot::new(table, Detail::Predicted).await?, field::driver(seat));
    driver.start(pilot.table().info(), seat, pilot.options());
    field::ride(pilot, |pilot, tick| {
        tell.send((tick, pilot.cockpit().reckoned(tick.0 as f64)))?;
        Ok(pilot.observation().map(|seen| driver.drive(&seen)).transpose()?.unwrap_or_default())
    })
    .await
}

/// How far each rider that was seen was from its true place, in rising order.
fn errors_m(
    sights: impl Iterator<Item = (Tick, Poses)>,
    truths: &HashMap<Tick, Poses>,
) -> Vec<f64> {
    let mut errors_m = Vec::new();
    for (tick, seen) in sights {
        for (id, truth) in truths.get(&tick).into_iter().flatten() {
            let Some((_, pose)) = seen.iter().find(|it| it.0 == *id) else { continue };
            let [x, y, z] = [0, 1, 2].map(|axis| pose.position[axis] - truth.position[axis]);
            errors_m.push(f64::from(x.hypot(y).hypot(z)));
        }
    }
    errors_m.sort_by(f64::total_cmp);
    errors_m
}
