//! `export`: prints the records of stored matches, or one seat's decisions.

use anyhow::{Context, Result, ensure};
use bastide_protocol::{MatchId, Seat};

use crate::{game::Games, storage::Storage};

#[derive(clap::Args)]
pub struct Args {
    /// The ids of matches. Each record is one line
    #[arg(value_name = "MATCH", required = true)]
    matches: Vec<MatchId>,
    /// Print what this seat, counted from 0, knew and did at each decision, and how it fared
    #[arg(long, value_name = "N")]
    seat: Option<u32>,
    /// Accepted for scripts' sake: a record is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

pub async fn run(args: Args, games: &Games, storage: &Storage) -> Result<()> {
    let database = storage.database()?;
    let store = database.open_existing().await?;
    for id in args.matches {
        let info = store.record(id).await?.map(|record| record.info);
        let info = info.with_context(|| format!("there is no match {id} in {database}"))?;
        ensure!(info.seed_hash.is_some(), "match {id} has not started, and so has no record");
        let export = games.named(&info.game)?.rules.export(&store, info, args.seat.map(Seat));
        export.await.with_context(|| format!("match {id}"))?;
    }
    store.close().await;
    Ok(())
}
