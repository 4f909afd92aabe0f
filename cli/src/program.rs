//! Builds the command line from a program's games and subcommands, parses it, and runs it.

use std::{io::IsTerminal, process::ExitCode, time::Duration};

use anyhow::{Result, ensure};
use bastide_protocol::Game;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Subcommand};
use futures_util::FutureExt;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::{
    commands::{self, Command, serve},
    game::{AnyGame, Games, Plugin, Task},
    output, process,
    storage::Storage,
};

const ABOUT: &str = "A game server with bots as real players, and matches that survive a crash";
const LOG_LEVELS: &str =
    "warn,bastide=info,quinn=error,quinn_udp=error,web_transport_quinn=error,sqlx=error";

#[derive(clap::Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    storage: Storage,
    #[command(flatten, next_help_heading = "Serving")]
    serve: serve::Args,
}

/// A program with Bastide's subcommands.
pub struct Cli {
    name: &'static str,
    version: &'static str,
    games: Games,
    added: Vec<AddedCommands>,
}

type RunCommand = dyn FnOnce(ArgMatches, Storage) -> Task<'static, ()>;

struct AddedCommands {
    declare: fn(clap::Command) -> clap::Command,
    has: fn(&str) -> bool,
    run: Box<RunCommand>,
}

impl Cli {
    /// `name` is also that of its default data folder, and `version` that of its built-in bots.
    pub fn new(name: &'static str, version: &'static str) -> Self {
        Self { name, version, games: Games::default(), added: Vec::new() }
    }

    /// Adds a game.
    pub fn game<G: Game>(mut self, plugin: Plugin<G>) -> Self {
        self.games.0.push(Box::new(AnyGame { version: self.version, ..plugin.0 }));
        self
    }

    /// Adds the subcommands `S`. A `String` argument named `game` takes only the name of a game.
    pub fn commands<S: Subcommand + 'static>(
        mut self,
        run: impl AsyncFnOnce(S, Storage) -> Result<()> + 'static,
    ) -> Self {
        let run = Box::new(|matches, storage| {
            async move { run(S::from_arg_matches(&matches)?, storage).await }.boxed_local()
        });
        self.added.push(AddedCommands {
            declare: S::augment_subcommands,
            has: S::has_subcommand,
            run,
        });
        self
    }

    /// Runs the subcommand that the process's arguments name. It sets up the log and Tokio.
    pub fn run(self) -> ExitCode {
        let matches = self.parser().get_matches();
        let mut args = Arguments::from_arg_matches(&matches).unwrap_or_else(|it| it.exit());
        args.storage.program = self.name;
        let name = matches.subcommand_name().unwrap_or("serve");
        let is_json = match &args.command {
            Some(Command::Serve(serve)) => serve.json_logs,
            _ => args.serve.json_logs,
        };
        if matches!(name, "match" | "tournament" | "bot") {
            process::hide_memory();
        }
        start_log(name, is_json);
        let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
            let outcome = runtime.block_on(self.dispatch(args, matches));
            // A bot that never returns must not keep the process alive.
            runtime.shutdown_timeout(Duration::from_millis(500));
            outcome
        });
        match outcome {
            Err(error) if output::is_closed_pipe(&error) => return ExitCode::SUCCESS,
            Err(error) if is_json => tracing::error!("{error:#}"),
            Err(error) => eprintln!("error: {error:#}"),
            Ok(()) => return ExitCode::SUCCESS,
        }
        ExitCode::FAILURE
    }

    fn parser(&self) -> clap::Command {
        let own = map_args(Arguments::command(), &|arg| match arg.get_id().as_str() {
            "bots" => arg.help(self.games.bots_help()),
            "set" => arg.help(self.games.options_help()),
            _ => arg,
        });
        let all = self.added.iter().fold(own, |parser, added| (added.declare)(parser));
        let names: Vec<_> = self.games.0.iter().map(|game| game.name).collect();
        let all = map_args(all, &|arg| {
            let is_text = arg.get_value_parser().type_id() == std::any::TypeId::of::<String>();
            if is_text && arg.get_id() == "game" { arg.value_parser(names.clone()) } else { arg }
        });
        let long_about = format!("{ABOUT}.\n\nWith no command, it serves.");
        all.name(self.name).version(self.version).about(ABOUT).long_about(long_about)
    }

    async fn dispatch(self, args: Arguments, matches: ArgMatches) -> Result<()> {
        let (Arguments { command, storage, serve }, name) = (args, matches.subcommand_name());
        ensure!(
            name.is_none() || serve == serve::Args::default(),
            "the flags for serving go after `serve`, and with no other command"
        );
        match self.added.into_iter().find(|added| name.is_some_and(added.has)) {
            Some(added) => (added.run)(matches, storage).await,
            None => {
                commands::run(command.unwrap_or(Command::Serve(serve)), &self.games, &storage).await
            }
        }
    }
}

/// Changes the arguments of a command and of all its subcommands.
fn map_args(command: clap::Command, change: &dyn Fn(Arg) -> Arg) -> clap::Command {
    command.mut_args(change).mut_subcommands(|it| map_args(it, change))
}

/// Logs to standard error, as much as `RUST_LOG` says or else as suits the subcommand.
fn start_log(subcommand: &str, is_json: bool) {
    let quieter = match subcommand {
        "serve" => ",bastide_bots=warn,bastide_client=warn",
        "match" => ",bastide_server=warn",
        "tournament" => {
            ",bastide_server=warn,bastide_bots::online=warn,bastide_bots::tournament=warn"
        }
        "doctor" => ",bastide_client=warn",
        own if Command::has_subcommand(own) => "",
        _ => {
            ",bastide_client=warn,bastide_server=warn,bastide_bots::online=warn,bastide_bots::tournament=warn"
        }
    };
    let chosen = process::variable("RUST_LOG").and_then(|it| it.to_str()?.parse().ok());
    let levels: Option<Targets> = chosen.or([LOG_LEVELS, quieter].concat().parse().ok());
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let log = log.with_ansi(std::io::stderr().is_terminal());
    let log = if is_json { log.json().flatten_event(true).boxed() } else { log.boxed() };
    tracing_subscriber::registry().with(log).with(levels.unwrap_or_default()).init();
}
