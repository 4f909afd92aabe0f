//! Measures the bytes that tell a walker where the crowd is. Each method has a server of its own
//! with the same city, and the bytes are counted on the way between the sockets.

use std::{collections::HashMap, time::Duration};

use anyhow::{Context, Result, bail};
use bastide_client::{Cue, Pilot};
use bastide_netcode::reckoning::Contracts;
use bastide_protocol::{Detail, Tick};
use bastide_urban::{FIRST_ITEM, Input, Map, Order, Task, Urban, Vec2};
use serde_json::Value;

use super::metered::{Metered, Reading, errors_m};
use crate::harness::{Loaders, Report, clients, rounded};

const CITIZENS: u32 = 5000;
const SECONDS: u64 = 60;
/// For the citizens to set out, and the first view to arrive.
const SETTLING: Tick = Tick(400);

#[derive(clap::Args)]
#[group(id = "city")]
pub struct Args {
    /// The game to measure [default: urban if a flag below is given, else motocross]
    #[arg(long, conflicts_with = "trace")]
    game: Option<String>,
    /// A town, a seed or a file [default: millbrook]
    #[arg(long, conflicts_with_all = ["track", "laps", "trace", "round_trip_ms"])]
    map: Option<String>,
    /// How many citizens [default: 5000]
    #[arg(long, value_name = "N")]
    citizens: Option<u32>,
    /// How long to count for each method [default: 60]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=3600))]
    seconds: Option<u64>,
}

impl Args {
    pub fn is_meant(&self) -> Result<bool> {
        let has_flags = self.map.is_some() || self.citizens.is_some() || self.seconds.is_some();
        match self.game.as_deref() {
            Some("carcassonne") => bail!("nothing moves in carcassonne"),
            Some("motocross") if has_flags => bail!("those flags are for --game urban"),
            game => Ok(has_flags || game == Some("urban")),
        }
    }
}

pub async fn run(args: &Args, loaders: Loaders) -> Result<Report> {
    let map = (loaders.map)(args.map.as_deref().unwrap_or(Map::NAMES[0]))?;
    let methods = [
        ("snapshots at 20 Hz", Contracts::Snapshots),
        ("linear", Contracts::Linear),
        ("ours", Contracts::All),
    ];
    let mut rows = Vec::new();
    for (method, contracts) in methods {
        tracing::info!("walking through the city in real time, told by {method}");
        rows.push(measure(args, &map, method, contracts).await?);
    }
    let bytes = |row: &Value| row["down_bytes_per_s"].as_f64().context("no bytes");
    let headline = bytes(&rows[2])?;
    for row in &mut rows {
        row["ours_over_this"] = rounded(headline / bytes(row)?).into();
    }
    let unit = "UDP bytes a second to a walker, at 0.5 m";
    Ok(Report::new("reckoning", rows, headline, unit))
}

async fn measure(args: &Args, map: &Map, method: &str, contracts: Contracts) -> Result<Value> {
    let metered = Metered::start::<Urban>(Urban::policy().with_contracts(contracts), 0).await?;
    let citizens = args.citizens.unwrap_or(CITIZENS);
    // The observer goes round the counted way.
    let observer = clients::connect(&metered.direct, &metered.trust).await?;
    let (id, mut observer) = clients::observe_city(&observer, map, citizens).await?;
    let client = clients::connect(&metered.network.address.to_string(), &metered.trust).await?;
    let seat = client.join(id, None, None).await?;
    let mut walker =
        Pilot::<Urban>::new(client.follow(id, Some(seat), None).await?, Detail::Predicted).await?;

    let districts = &walker.options().furnished()?.details().districts;
    let mut tour: Vec<_> = districts.iter().map(|district| district.at).collect();
    let (mut truths, mut sights, mut in_view) = (HashMap::new(), Vec::new(), 0);
    let (mut opened, time) = (None, Duration::from_secs(args.seconds.unwrap_or(SECONDS)));
    while opened.as_ref().is_none_or(|it: &Reading| it.metrics.at.elapsed() < time) {
        let cue = tokio::select! {
            cue = walker.next() => cue?,
            // The observer has no cues but the log's, so it works whenever it is polled.
            cue = observer.next() => cue?,
        };
        let Cue::Beat(tick) = cue.context("the city closed")? else { continue };
        let at = walker.observation().and_then(|seen| Some(seen.own.first()?.at));
        walker.steer(&at.map(|at| onward(&mut tour, at)).unwrap_or_default());
        truths.extend(observer.prediction().truth().map(|(tick, poses)| (tick, poses.to_vec())));
        if tick >= SETTLING {
            let mut poses = walker.prediction().reckoned(tick.0 as f64);
            poses.retain(|(id, _)| id.0 < FIRST_ITEM);
            in_view += poses.len();
            sights.push((tick, poses));
            if opened.is_none() {
                opened = Some(metered.read().await?);
            }
        }
    }
    let (opened, count) = (opened.context("nothing was counted")?, sights.len());
    let errors = || errors_m(sights.into_iter(), &truths);
    let mut row = metered.finish(opened, method, [1, citizens.max(1)], errors).await?;
    row["in_view"] = (in_view / count).into();
    Ok(row)
}

/// The order to walk to the nearest district that is left of the tour.
fn onward(tour: &mut Vec<Vec2>, at: Vec2) -> Input {
    tour.retain(|district| district.distance(at) > 5.0);
    let nearest = tour.iter().min_by_key(|district| district.distance(at).to_bits());
    Input::of(nearest.map(|&to| Order::new(Task::Go(to))))
}
