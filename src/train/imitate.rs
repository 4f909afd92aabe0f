//! `bastide train imitate`.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Context, Result, bail};
use bastide_bots::{motocross, urban};
use bastide_motocross::Motocross;
use bastide_protocol::{MatchId, PlayerId, Seat};
use bastide_server::Archive;
use bastide_store::Database;

use crate::{
    admin,
    export::Stored,
    games::{self, Name},
    output,
    place::{Place, check_writable, write_file},
    types::each_row,
};

/// A rider is learned from so many races, the latest.
const RACES: u32 = 6;

#[derive(clap::Args)]
pub struct Args {
    /// A name, or # and an id
    #[arg(long, value_name = "NAME")]
    player: String,
    /// motocross or urban [default: the only one of them that the player has played]
    #[arg(long)]
    game: Option<Name>,
    /// Where to write it, for `--model imitation:FILE`
    #[arg(short, long, value_name = "FILE", default_value = "imitation.json")]
    output: PathBuf,
}

pub async fn run(args: Args, place: Place) -> Result<()> {
    check_writable(&args.output)?;
    let database = place.database()?;
    let archive = Archive::open(&database).await?;
    let (id, name) = (admin::player(&archive, &args.player).await?.id, &args.player);
    let mut played = Vec::new();
    let query = format!(
        "SELECT DISTINCT game FROM player_days WHERE player_id = {id} AND game IN ('motocross', 'urban')"
    );
    each_row(&database, &query, |[game]| games::named(game).map(|it| played.push(it))).await?;
    let game = match (args.game, &played[..]) {
        (Some(game), _) | (None, &[game]) => game,
        (None, []) => bail!("{name:?} has neither raced nor been in a city"),
        (None, _) => bail!("{name:?} has played motocross and urban; choose one with --game"),
    };
    let file = match game {
        Name::Motocross => rider(&database, &archive, id).await,
        Name::Urban => city_agent(&database, id).await,
        Name::Carcassonne => bail!("only a rider or a city agent can be imitated"),
    };
    archive.close().await;
    write_file(&args.output, file.with_context(|| format!("cannot imitate {name:?}"))?.as_bytes())?;
    let (game, file) = (game.word(), args.output.display());
    Ok(output::line(format_args!("Run it with: bastide bot {game} --model imitation:{file}"))?)
}

async fn city_agent(database: &Database, player: PlayerId) -> Result<String> {
    let mut counts = BTreeMap::new();
    let query = format!(
        "SELECT action, count(*) FROM actions WHERE player_id = {player} AND game = 'urban' GROUP BY action"
    );
    each_row(database, &query, |[action, count]| {
        counts.insert(action.into(), count.parse()?);
        Ok(())
    })
    .await?;
    Ok(urban::Imitation::learn(&counts)?.to_json())
}

async fn rider(database: &Database, archive: &Archive, player: PlayerId) -> Result<String> {
    let (mut seats, mut races) = (Vec::<(MatchId, Seat)>::new(), Vec::new());
    let query = format!(
        "SELECT match_id, seat FROM match_results WHERE player_id = {player} AND game = 'motocross'
         AND retired IS NULL ORDER BY ended_at DESC, seat LIMIT {RACES}"
    );
    each_row(database, &query, |[id, seat]| {
        seats.push((id.parse()?, Seat(seat.parse()?)));
        Ok(())
    })
    .await?;
    for (id, seat) in seats {
        let info = archive.info(id).await?.with_context(|| format!("match {id} has gone"))?;
        let (stored, mut beats) = (Stored::<Motocross>::read(archive, info).await?, Vec::new());
        games::beats(&stored, &archive.reel(id).await?, seat, |beat| {
            beats.push((beat.view, beat.input));
            Ok(())
        })?;
        races.push((stored.options.furnished()?.clone(), beats));
    }
    Ok(motocross::Imitation::learn(&races)?.to_json())
}
