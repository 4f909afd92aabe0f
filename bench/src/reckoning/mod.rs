//! Measures the bytes that tell eight riders where the others are. Each method has a server of its
//! own and a real race, and the bytes are counted on the way between the sockets.

mod city;
mod metered;
mod trace;

use std::{collections::HashMap, path::PathBuf, sync::mpsc, time::Duration};

use anyhow::{Context, Result};
use bastide_client::{Pilot, Table};
use bastide_motocross::{Motocross, Track};
use bastide_netcode::reckoning::{Contracts, Policy};
use bastide_protocol::{Detail, Tick};
use futures_util::future::try_join_all;
use serde_json::Value;
use tokio::{task::JoinSet, time::timeout};

use self::metered::{Metered, errors_m};
use crate::harness::{
    Loaders, Report,
    clients::{self, Poses, RIDERS},
};

/// How often the truth is looked at: more often than it changes.
const POLL: Duration = Duration::from_millis(10);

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
    #[command(flatten, next_help_heading = "In the city")]
    city: city::Args,
}

pub async fn run(args: &Args, loaders: Loaders) -> Result<Report> {
    if !args.trace.is_empty() {
        return trace::run(&args.trace);
    }
    if args.city.is_meant()? {
        return city::run(&args.city, loaders).await;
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
    Ok(Report::new("reckoning", rows, headline, unit))
}

async fn measure(args: &Args, method: &str, policy: Policy) -> Result<Value> {
    let metered = Metered::start::<Motocross>(policy, args.round_trip_ms).await?;
    let Metered { direct, trust, network, .. } = &metered;
    let tables =
        clients::line_up(&network.address.to_string(), trust, &args.track, args.laps).await?;

    // The observer goes round the counted link.
    let observer = clients::connect(direct, trust).await?;
    let observer = observer.follow(tables[0].info().id, None, None).await?;
    let mut observer = Pilot::<Motocross>::new(observer, Detail::Truth).await?;
    let (mut riders, (tell, sights)) = (JoinSet::new(), mpsc::channel());
    for table in tables {
        riders.spawn(ride(table, tell.clone()));
    }
    // From the drop of the gate until the winner finishes, when all eight are at speed.
    let (mut truths, mut opened) = (HashMap::new(), None);
    while observer
        .table()
        .replica()
        .view()
        .is_none_or(|it| it.riders.iter().all(|it| it.is_racing()))
    {
        if let Ok(cue) = timeout(POLL, observer.next()).await {
            cue?.context("nobody finished the race")?;
        }
        if let Some(ended) = riders.try_join_next() {
            ended??;
        }
        let Some((tick, poses)) = observer.prediction().truth() else { continue };
        if clients::raced(&observer, tick).is_some() {
            truths.insert(tick, poses.to_vec());
            if opened.is_none() {
                opened = Some(metered.read().await?);
            }
        }
    }
    let opened = opened.context("the race did not start")?;
    riders.shutdown().await;
    metered.finish(opened, method, [RIDERS; 2], || errors_m(sights.try_iter(), &truths)).await
}

/// Rides, and tells where it has the others at each tick that it steers.
async fn ride(table: Table<Motocross>, tell: mpsc::Sender<(Tick, Poses)>) -> Result<()> {
    let seat = table.seat().context("a rider has no seat")?;
    let (pilot, mut driver) = (Pilot::new(table, Detail::Predicted).await?, clients::driver(seat));
    driver.start(pilot.table().info(), seat, pilot.options());
    clients::ride(pilot, |pilot, tick| {
        tell.send((tick, pilot.prediction().reckoned(tick.0 as f64)))?;
        Ok(pilot.observation().map(|seen| driver.drive(&seen)).transpose()?.unwrap_or_default())
    })
    .await
}
