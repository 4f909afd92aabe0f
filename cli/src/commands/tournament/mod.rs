//! `tournament`: has a server hold a tournament, of this command's bots or for others to enter.

mod args;
mod copy;
mod for_others;
mod own_bots;
mod seats;
mod table;

use anyhow::Result;
pub use args::Args;

use crate::{game::Games, storage::Storage};

pub async fn run(args: &Args, games: &Games, storage: &Storage) -> Result<()> {
    match args.entry.is_some() || args.id.is_some() {
        true => for_others::run(args, games, storage).await,
        false => own_bots::run(args, games, storage).await,
    }
}
