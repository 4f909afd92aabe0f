//! `train imitate`: learns a rider or a city agent from what one player did.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use bastide_bots::{motocross, urban};
use bastide_cli::{
    StoredMatch,
    files::{check_not_input, check_writable, write_file},
    output,
    storage::{Storage, find_player, text_rows},
};
use bastide_motocross::Motocross;
use bastide_protocol::{PlayerId, Seat};
use bastide_store::Database;
use bastide_store::Store;

use crate::games;

/// A rider is learned from so many races, the latest.
const RACES: u32 = 6;

#[derive(clap::Args)]
pub struct Args {
    /// A name, or # and an id
    #[arg(long, value_name = "NAME")]
    player: String,
    /// motocross or urban [default: the only one of them that the player has played]
    #[arg(long)]
    game: Option<String>,
    /// Where to write it, for `--model imitation:FILE`
    #[arg(short, long, value_name = "FILE", default_value = "imitation.json")]
    output: PathBuf,
}

pub async fn run(args: Args, storage: &Storage) -> Result<()> {
    check_writable(&args.output)?;
    let database = storage.database()?;
    // An SQLite database shows as its path.
    check_not_input(&args.output, [database.to_string()])?;
    let store = database.open_existing().await?;
    let (id, name) = (find_player(&store, &args.player).await?.id, &args.player);
    let query = format!(
        "SELECT DISTINCT game FROM player_days WHERE player_id = {id} AND game IN ('motocross', 'urban')"
    );
    let played = text_rows::<1>(&database, &query).await?.concat();
    let game = match (&args.game, &played[..]) {
        (Some(game), _) | (None, [game]) => game.as_str(),
        (None, []) => bail!("{name:?} has neither raced nor been in a city"),
        (None, _) => bail!("{name:?} has played motocross and urban; choose one with --game"),
    };
    let file = match game {
        "motocross" => rider(&database, &store, id).await,
        "urban" => city_agent(&database, id).await,
        _ => bail!("only a rider or a city agent can be imitated"),
    };
    store.close().await;
    write_file(&args.output, file.with_context(|| format!("cannot imitate {name:?}"))?.as_bytes())?;
    let file = args.output.display();
    output::line(format_args!("Run it with: bastide bot {game} --model imitation:{file}"))
}

async fn city_agent(database: &Database, player: PlayerId) -> Result<String> {
    let query = format!(
        "SELECT action, count(*) FROM actions WHERE player_id = {player} AND game = 'urban' GROUP BY action"
    );
    let rows = text_rows(database, &query).await?;
    let counts = rows.into_iter().map(|[action, count]| Ok((action, count.parse()?)));
    Ok(urban::Imitation::learn(&counts.collect::<Result<_>>()?)?.to_json())
}

async fn rider(database: &Database, store: &Store, player: PlayerId) -> Result<String> {
    let query = format!(
        "SELECT match_id, seat FROM match_results WHERE player_id = {player} AND game = 'motocross'
         AND retired IS NULL ORDER BY ended_at DESC, seat LIMIT {RACES}"
    );
    let mut races = Vec::new();
    for [id, seat] in text_rows(database, &query).await? {
        let (id, seat) = (id.parse()?, Seat(seat.parse()?));
        let info = store
            .record(id)
            .await?
            .map(|record| record.info)
            .with_context(|| format!("match {id} has gone"))?;
        let (stored, mut beats) = (StoredMatch::<Motocross>::read(store, info).await?, Vec::new());
        games::motocross::beats(&stored, &store.reel(id, None).await?, seat, |beat| {
            beats.push((beat.view, beat.input));
            Ok(())
        })?;
        races.push((stored.options.furnished()?.clone(), beats));
    }
    Ok(motocross::Imitation::learn(&races)?.to_json())
}
