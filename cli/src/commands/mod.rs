//! The subcommands that every program has.

mod admin;
mod backup;
mod bot;
mod doctor;
mod export;
mod house_bots;
mod matches;
mod nodes;
mod pages;
pub mod serve;
mod sql;
mod tally;
mod tournament;
pub mod types;

use std::path::PathBuf;

use anyhow::Context;

use crate::{game::Games, storage::Storage};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the server, and print the address to open
    Serve(serve::Args),
    /// Play bots against each other
    Match(matches::Args),
    /// Hold a tournament: of your own bots, or for people and bots to enter
    Tournament(Box<tournament::Args>),
    /// Keep a bot online: for challenges and quick matches, in a tournament, or on the ladder
    Bot(bot::Args),
    /// Print the record of a match
    Export(export::Args),
    /// Run a read-only query
    Sql(sql::Args),
    /// Learn, tell and compare player types
    #[command(subcommand)]
    Types(types::Action),
    /// Make admins, members and analysts, hand out links, post a notice, erase players
    #[command(subcommand)]
    Admin(admin::Action),
    /// Check the ports, the certificate, the clock, the database and the disk, and say what to do
    Doctor(doctor::Args),
    /// List the servers that share a Postgres, or drain one
    Nodes(nodes::Args),
    /// Copy the database into a new file, also while servers run
    Backup { file: PathBuf },
    /// Fill an empty database from a backup, or from another server's bastide.db
    Restore { file: PathBuf },
    /// Do one import for the server that starts this
    #[command(hide = true)]
    ImportWorker { game: String },
}

pub async fn run(command: Command, games: &Games, storage: &Storage) -> anyhow::Result<()> {
    match command {
        Command::Serve(args) => serve::run(args, games, storage).await,
        Command::Match(args) => matches::run(&args, games, storage).await,
        Command::Tournament(args) => tournament::run(&args, games, storage).await,
        Command::Bot(args) => bot::run(args, games, storage).await,
        Command::Export(args) => export::run(args, games, storage).await,
        Command::Sql(args) => sql::run(args, storage).await,
        Command::Types(action) => types::run(action, games, storage).await,
        Command::Admin(action) => admin::run(action, storage).await,
        Command::Doctor(args) => doctor::run(args, storage).await,
        Command::Nodes(args) => nodes::run(args, storage).await,
        Command::Backup { file } => backup::save(&file, storage).await,
        Command::Restore { file } => backup::restore(&file, storage).await,
        Command::ImportWorker { game } => {
            let importer = games.named(&game)?.importer.as_ref();
            Ok(importer.with_context(|| format!("{game} has no importer"))?.work()?)
        }
    }
}
