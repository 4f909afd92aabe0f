//! Bastide's benchmarks, each beside its baseline, as the subcommand `bench`. Some start the running
//! program as their server, so it must have our three games. `docs/benchmarks.md` has the results.

mod arena;
mod city;
mod connections;
mod crowd;
mod escort;
mod estimate;
#[cfg(unix)]
mod failover;
mod harness;
mod hmm;
mod implosion;
mod insights;
mod lag;
mod listings;
mod logging;
mod monsters;
mod neighbours;
mod playouts;
mod pool;
mod python;
mod races;
mod reckoning;
mod regions;
mod riders;
mod span;
mod syntax;
mod turns;

use bastide_cli::storage::Storage;
pub use harness::Loaders;

/// The subcommand, for [`Cli::commands`](bastide_cli::Cli::commands).
#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a benchmark beside its baseline
    Bench(Args),
}

/// Which benchmark to run.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// Print a JSON object for each row, and last one with the headline
    #[arg(long, global = true)]
    json: bool,
    /// Run it so many times, log each run, and print the median of each figure
    #[arg(long, global = true, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=25))]
    runs: u8,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    /// Random two-player games of Carcassonne per CPU second
    Playouts(playouts::Args),
    /// CPU per durable move of bots and of browsers, beside a bare relay and Colyseus. Give --database to add Postgres
    Turns(turns::Args),
    /// UDP bytes a second to each of 8 riders, or with --game urban to a walker in a crowd, beside
    /// snapshots and linear reckoning
    Reckoning(reckoning::Args),
    /// The share of late ticks, with many races on one core
    Races(races::Args),
    /// The share of late ticks, with thousands of players in one city on one core
    City(city::Args),
    /// The laps of `neural` beside those of `line`, on tracks that it was not trained on
    Riders(riders::Args),
    /// Steps of walking citizens per CPU second, in crowds of several sizes
    Crowd(crowd::Args),
    /// How many agents Blue brings home as `squad`, beside `beeline`, or as other bots
    Escort(escort::Args),
    /// Paths round buildings by obstacle implosion, beside a potential field and A*
    Implosion(implosion::Args),
    /// A mission's estimate beside played missions, and Blue's wins with and without fair starts
    Estimate(estimate::Args),
    /// How monsters fare after 200 fights, beside their frozen twins
    Monsters(monsters::Args),
    /// The time of a map's space syntax beside that to load it, and how it fits the citizens' flow
    Syntax(syntax::Args),
    /// The share of duels that a slow link wins, with and without compensation, and that of a liar
    Lag(lag::Args),
    /// CPU seconds per iteration of Baum-Welch
    Hmm(hmm::Args),
    /// Actions stored a second. Give --database for Postgres
    Logging(logging::Args),
    /// One player's views and the Insights pages among ten million actions, and their export as Parquet
    Insights(insights::Args),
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
    /// How soon an arena of 500 bots pairs each again, and others' moves beside it and beside nobody
    Arena(arena::Args),
    /// Each HTTP path and lobby request with a million stored matches, over that with ten thousand
    Listings(listings::Args),
    /// Steps a second of the Python package's environments, beside exec: and Connect Four
    Python(python::Args),
    /// The baseline of `turns`, which runs it as a process of its own
    #[command(hide = true)]
    Relay,
}

/// Runs a benchmark, and prints its table and headline.
pub fn run(
    command: Command,
    storage: Storage,
    loaders: Loaders,
) -> futures_util::future::LocalBoxFuture<'static, anyhow::Result<()>> {
    // Boxed, so that it is compiled here alone, and not in the caller's crate too.
    Box::pin(dispatch(command, storage, loaders))
}

async fn dispatch(
    Command::Bench(args): Command,
    storage: Storage,
    loaders: Loaders,
) -> anyhow::Result<()> {
    if cfg!(debug_assertions) {
        tracing::warn!("this is a debug build, whose figures mean little; build with --release");
    }
    if matches!(args.benchmark, Benchmark::Relay) {
        return turns::relay::run().await;
    }
    let mut runs = Vec::new();
    for _ in 0..args.runs {
        let report = runs.push_mut(measure(&args.benchmark, &storage, loaders).await?);
        if args.runs > 1 {
            report.log();
        }
    }
    harness::Report::median(runs).print(args.json)
}

async fn measure(
    benchmark: &Benchmark,
    storage: &Storage,
    loaders: Loaders,
) -> anyhow::Result<harness::Report> {
    let env = || harness::Environment::new(storage);
    Ok(match benchmark {
        Benchmark::City(args) => city::run(args, loaders, &env()?).await?,
        Benchmark::Playouts(args) => playouts::run(args)?,
        Benchmark::Turns(args) => turns::run(args, &env()?).await?,
        Benchmark::Reckoning(args) => reckoning::run(args, loaders).await?,
        Benchmark::Races(args) => races::run(args, &env()?).await?,
        Benchmark::Riders(args) => riders::run(args, loaders)?,
        Benchmark::Crowd(args) => crowd::run(args, loaders)?,
        Benchmark::Escort(args) => escort::run(args, loaders)?,
        Benchmark::Implosion(args) => implosion::run(args, loaders)?,
        Benchmark::Estimate(args) => estimate::run(args, loaders)?,
        Benchmark::Monsters(args) => monsters::run(args)?,
        Benchmark::Syntax(args) => syntax::run(args, loaders)?,
        Benchmark::Lag(args) => lag::run(args)?,
        Benchmark::Hmm(args) => hmm::run(args)?,
        Benchmark::Logging(args) => logging::run(args, &env()?).await?,
        Benchmark::Insights(args) => insights::run(args, &env()?).await?,
        Benchmark::Regions(args) => regions::run(args, loaders, &env()?).await?,
        Benchmark::Connections(args) => connections::run(args, &env()?).await?,
        Benchmark::Pool(args) => pool::run(args, &env()?).await?,
        #[cfg(unix)]
        Benchmark::Failover(args) => failover::run(args, &env()?).await?,
        Benchmark::Span(args) => span::run(args, &env()?).await?,
        Benchmark::Neighbours(args) => neighbours::run(args, &env()?).await?,
        Benchmark::Arena(args) => arena::run(args, &env()?).await?,
        Benchmark::Listings(args) => listings::run(args, &env()?).await?,
        Benchmark::Python(args) => python::run(args)?,
        Benchmark::Relay => anyhow::bail!("the relay measures nothing"),
    })
}
