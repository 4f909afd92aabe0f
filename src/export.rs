//! `bastide export`.

use anyhow::{Context, Result, ensure};
use bastide_protocol::{Game, MatchId};
use bastide_server::Archive;

use crate::{
    games::{self, Offered, with_game},
    output,
    place::Place,
};

#[derive(clap::Args)]
pub struct Args {
    /// The ids of matches. Each record is one line
    #[arg(value_name = "MATCH", required = true)]
    matches: Vec<MatchId>,
    /// Accepted for scripts' sake: a record is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

pub async fn run(args: Args, place: Place) -> Result<()> {
    let database = place.database()?;
    let archive = Archive::open(&database).await?;
    for id in args.matches {
        let info = archive
            .info(id)
            .await?
            .with_context(|| format!("there is no match {id} in {database}"))?;
        ensure!(info.seed_hash.is_some(), "match {id} has not started, and so has no record");
        let game = games::all().find(|&name| with_game!(name, G => G::NAME == info.game));
        let game =
            game.with_context(|| format!("this program does not know the game {}", info.game))?;
        output::line(with_game!(game, G => G::record(&info, archive.log(id).await?)?))?;
    }
    archive.close().await;
    Ok(())
}
