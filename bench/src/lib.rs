//! `bastide bench`.
#![allow(missing_docs)]

#[path = "harness/server_process.rs"]
mod child;
#[path = "reckoning/city.rs"]
mod city;
mod connections;
mod crowd;
#[path = "logging/direct_store.rs"]
mod direct_store;
mod escort;
#[cfg(unix)]
mod failover;
#[path = "harness/clients.rs"]
mod field;
#[path = "harness/history.rs"]
mod history;
mod hmm;
mod listings;
#[path = "harness/duels.rs"]
mod load;
#[path = "logging/mod.rs"]
mod logging;
#[path = "reckoning/metered.rs"]
mod metered;
#[path = "harness/metrics.rs"]
mod metrics;
mod monsters;
mod neighbours;
mod playouts;
mod pool;
mod races;
#[path = "reckoning/mod.rs"]
mod reckoning;
mod regions;
#[path = "turns/relay.rs"]
mod relay;
mod riders;
#[path = "harness/database.rs"]
mod schema;
mod span;
#[path = "reckoning/trace.rs"]
mod trace;
#[path = "turns/mod.rs"]
mod turns;
#[path = "harness/usage.rs"]
mod usage;

use anyhow::Result;
use serde_json::Value;

use bastide_cli::{
    decimal, games, link, output,
    place::{self, Place},
    remote, serve, sheet, types,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    name: Name,
    /// Print a JSON object for each row, and last one with the headline
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Name {
    /// Random two-player games of Carcassonne per CPU second
    Playouts(playouts::Args),
    /// Server CPU per durable move, over that of a bare relay. Give --database to add Postgres
    Turns(turns::Args),
    /// UDP bytes a second to each of 8 riders, or with --game urban to a walker in a crowd, beside
    /// snapshots and linear reckoning
    Reckoning(reckoning::Args),
    /// The share of late ticks, with many races on one core
    Races(races::Args),
    /// The laps of `neural` beside those of `line`, on tracks that it was not trained on
    Riders(riders::Args),
    /// Steps of walking citizens per CPU second, in crowds of several sizes
    Crowd(crowd::Args),
    /// How many agents Blue brings home as `squad`, beside `beeline`
    Escort(escort::Args),
    /// How monsters fare after 200 fights, beside their frozen twins
    Monsters(monsters::Args),
    /// CPU seconds per iteration of Baum-Welch
    Hmm(hmm::Args),
    /// Actions stored a second, and one player's queries among them. Give --database for Postgres
    Logging(logging::Args),
    /// A city's uplink when its clients relay to each other, over that when all are served directly
    Regions(regions::Args),
    /// The latency of a move among 10,000 connections, and memory over many short matches
    Connections(connections::Args),
    /// Late ticks under bursts with a pool that follows the forecast, beside a fixed one
    Pool(pool::Args),
    /// How long play stops when one of three nodes fails. Needs --database
    #[cfg(unix)]
    Failover(failover::Args),
    /// What a crowded city costs its host when it spans nodes, over that alone. Needs --database
    Span(span::Args),
    /// Others' moves, races and sign-ins beside ten guests who do their worst, and beside nobody
    Neighbours(neighbours::Args),
    /// Each HTTP path and lobby request with a million stored matches, over that with ten thousand
    Listings(listings::Args),
    /// The baseline of `turns`, which runs it as a process of its own
    #[command(hide = true)]
    Relay,
}

/// What a benchmark found.
struct Report {
    name: &'static str,
    /// JSON objects with the same keys.
    rows: Vec<Value>,
    headline: f64,
    unit: &'static str,
}

/// To three significant digits or so, which is more than a benchmark repeats to.
fn rounded(figure: f64) -> f64 {
    let scale = 10f64.powf((2.0 - figure.log10().floor()).clamp(0.0, 6.0));
    (figure * scale).round() / scale
}

/// The time below which this share of them lies, in milliseconds.
fn quantile_ms(times: &mut [std::time::Duration], share: f64) -> f64 {
    times.sort_unstable();
    let time =
        times.get(((times.len() as f64 * share) as usize).min(times.len().saturating_sub(1)));
    time.map_or(f64::NAN, |time| rounded(time.as_secs_f64() * 1e3))
}

/// The mean, and half the width of its 95% interval.
fn estimate(samples: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    let count = samples.clone().count() as f64;
    let mean = samples.clone().sum::<f64>() / count;
    let variance = samples.map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0);
    [mean, 1.96 * (variance / count).sqrt()].map(|it| (it * 100.0).round() / 100.0)
}

pub async fn run(args: Args, place: Place) -> Result<()> {
    if cfg!(debug_assertions) {
        tracing::warn!("this is a debug build, whose figures mean little; build with --release");
    }
    let Report { name, rows, headline, unit } = match args.name {
        Name::Playouts(args) => playouts::run(&args)?,
        Name::Turns(args) => turns::run(&args, place).await?,
        Name::Reckoning(args) => reckoning::run(&args).await?,
        Name::Races(args) => races::run(&args, place).await?,
        Name::Riders(args) => riders::run(&args)?,
        Name::Crowd(args) => crowd::run(&args)?,
        Name::Escort(args) => escort::run(&args)?,
        Name::Monsters(args) => monsters::run(&args)?,
        Name::Hmm(args) => hmm::run(&args)?,
        Name::Logging(args) => logging::run(&args, place).await?,
        Name::Regions(args) => regions::run(&args, place).await?,
        Name::Connections(args) => connections::run(&args, place).await?,
        Name::Pool(args) => pool::run(&args, place).await?,
        #[cfg(unix)]
        Name::Failover(args) => failover::run(&args, place).await?,
        Name::Span(args) => span::run(&args, place).await?,
        Name::Neighbours(args) => neighbours::run(&args, place).await?,
        Name::Listings(args) => listings::run(&args, place).await?,
        Name::Relay => return relay::run().await,
    };
    if args.json {
        rows.iter().try_for_each(output::line)?;
        return Ok(output::line(
            serde_json::json!({"bench": name, "headline": headline, "unit": unit}),
        )?);
    }
    let rows: Vec<_> = rows.iter().filter_map(Value::as_object).collect();
    let cell = |cell: &Value| match cell {
        Value::Null => "-".into(),
        Value::String(text) => text.clone(),
        number => number.to_string().trim_end_matches(".0").into(),
    };
    let header = rows.first().into_iter().flat_map(|row| row.keys());
    let table = output::table(header, rows.iter().map(|row| row.values().map(cell)));
    Ok(output::line(format_args!("{table}\n\n{headline} {unit}"))?)
}
