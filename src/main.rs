//! The `bastide` command.

use bastide_bench as bench;
use bastide_cli::*;

use std::{io::IsTerminal, path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A game server with bots as real players, and matches that survive a crash.
///
/// With no command, it serves.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    place: place::Place,
    #[command(flatten, next_help_heading = "Serving")]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server, and print the address to open
    Serve(serve::Args),
    /// Play bots against each other
    Match(matches::Args),
    /// Rate bots in a round robin, which is kept in SQL and can be resumed
    Tournament(tournament::Args),
    /// Keep a bot online, taking challenges and queueing
    Bot(bot::Args),
    /// Print the record of a match
    Export(export::Args),
    /// Play Carcassonne records through the rules
    Replay(replay::Args),
    /// Make and draw motocross tracks
    #[command(subcommand)]
    Track(track::Action),
    /// Import, draw and route city maps
    #[command(subcommand)]
    Map(map::Action),
    /// Print a city's scenario as TOML, to change and give to `--set scenario=FILE`
    Scenario {
        /// escort, roam or protest; or moods, for the rules of feeling that any of them may end with
        name: String,
    },
    /// Train a bot, or an imitation of a player
    #[command(subcommand)]
    Train(train::Model),
    /// Run a read-only query
    Sql(sql::Args),
    /// Learn, tell and compare player types
    #[command(subcommand)]
    Types(types::Action),
    /// Make admins and analysts, reset passwords, erase players
    #[command(subcommand)]
    Admin(admin::Action),
    /// List the servers that share a Postgres, or drain one
    Nodes(nodes::Args),
    /// Copy the database into a new file, also while servers run
    Backup { file: PathBuf },
    /// Fill an empty database from a backup, or from another server's bastide.db
    Restore { file: PathBuf },
    /// Run a benchmark beside its baseline
    Bench(bench::Args),
}

async fn run(Cli { command, place, serve }: Cli) -> anyhow::Result<()> {
    anyhow::ensure!(
        command.is_none() || serve == serve::Args::default(),
        "the flags for serving go after `serve`, and with no other command"
    );
    match command.unwrap_or(Command::Serve(serve)) {
        Command::Serve(args) => serve::run(args, place).await,
        Command::Match(args) => matches::run(args, place).await,
        Command::Tournament(args) => tournament::run(args, place).await,
        Command::Bot(args) => bot::run(args, place).await,
        Command::Export(args) => export::run(args, place).await,
        Command::Replay(args) => replay::run(&args),
        Command::Track(action) => track::run(action),
        Command::Map(action) => map::run(action),
        Command::Scenario { name } if name.eq_ignore_ascii_case("moods") => {
            Ok(output::line(bastide_urban::moods::Moods::TEXT.trim_end())?)
        }
        Command::Scenario { name } => {
            Ok(output::line(bastide_urban::Scenario::text(&name)?.trim_end())?)
        }
        Command::Train(model) => train::run(model, place).await,
        Command::Sql(args) => sql::run(args, place).await,
        Command::Types(action) => types::run(action, place).await,
        Command::Admin(action) => admin::run(action, place).await,
        Command::Nodes(args) => nodes::run(args, place).await,
        Command::Backup { file } => backup::save(&file, place).await,
        Command::Restore { file } => backup::restore(&file, place).await,
        Command::Bench(args) => bench::run(args, place).await,
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    // An `exec:` bot could otherwise read our environment and memory in /proc.
    #[cfg(target_os = "linux")]
    if matches!(cli.command, Some(Command::Match(_) | Command::Tournament(_) | Command::Bot(_))) {
        let _ =
            rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
    }
    let quiet =
        "warn,bastide=info,quinn=error,quinn_udp=error,web_transport_quinn=error,sqlx=error";
    let filter = match cli.command {
        Some(Command::Match(_) | Command::Tournament(_)) => format!("{quiet},bastide_server=warn"),
        Some(Command::Bench(_)) => format!("{quiet},bastide_client=warn,bastide_server=warn"),
        None | Some(Command::Serve(_)) => format!("{quiet},bastide_bots=warn,bastide_client=warn"),
        _ => quiet.into(),
    };
    let chosen = place::variable("RUST_LOG").and_then(|_| EnvFilter::try_from_default_env().ok());
    let log = (tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false))
        .with_ansi(std::io::stderr().is_terminal())
        .with_env_filter(chosen.unwrap_or_else(|| filter.into()));
    let is_json = match &cli.command {
        Some(Command::Serve(args)) => args.json_logs,
        _ => cli.serve.json_logs,
    };
    if is_json {
        log.json().flatten_event(true).init()
    } else {
        log.init()
    }
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(run(cli));
        // A bot that never returns must not keep the process alive.
        runtime.shutdown_timeout(std::time::Duration::from_millis(500));
        outcome
    });
    match outcome {
        Err(error) if !output::is_closed_pipe(&error) => {
            match is_json {
                true => tracing::error!("{error:#}"),
                false => eprintln!("error: {error:#}"),
            }
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
