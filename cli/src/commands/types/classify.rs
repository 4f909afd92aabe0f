//! `bastide types classify`.

use std::{num::NonZero, path::PathBuf};

use anyhow::{Context, Result};
use bastide_analytics::{Model, Verdict, name_key};
use bastide_protocol::PlayerId;
use bastide_server::Archive;
use serde_json::json;

use super::{
    game_of,
    log::{Format, Sequence},
    read_model,
    source::{each_row, played_game},
};
use crate::{games::Name, output, place::Place};

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file with a row for each action, or for each sequence of actions [default: the players in the database]
    file: Option<PathBuf>,
    /// A file that `types train` wrote [default: the game's model in force]
    #[arg(long)]
    model: Option<PathBuf>,
    /// [default: the model's, or the only game that has been played]
    #[arg(long)]
    game: Option<Name>,
    /// Use only the first so many actions of each row
    #[arg(long, value_name = "N", requires = "file")]
    first: Option<NonZero<usize>>,
    /// Print a JSON object for each row
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    format: Format,
}

struct Line {
    player: String,
    name: String,
    confidence: Option<f64>,
    actions: usize,
}

impl Line {
    fn new(player: &str, verdict: &Verdict) -> Self {
        let (name, confidence) = (verdict.name().into(), (verdict.confidence * 1e4).round() / 1e4);
        let confidence = (name != bastide_analytics::UNKNOWN).then_some(confidence);
        Self { player: player.into(), name, confidence, actions: verdict.actions }
    }
}

fn of_file(
    model: &Model,
    file: &std::path::Path,
    format: &Format,
    first: usize,
) -> Result<Vec<Line>> {
    let (mut lines, mut labelled, mut right, mut total) = (Vec::new(), 0, 0, 0);
    format.read(file, &mut |Sequence { player, label, actions }| {
        let verdict = model.classify([actions.iter().copied().take(first).inspect(|_| total += 1)]);
        labelled += usize::from(label.is_some());
        right += usize::from(label.is_some_and(|it| name_key(it) == name_key(verdict.name())));
        lines.push(Line::new(player, &verdict));
        Ok(())
    })?;
    let unseen = total - lines.iter().map(|line| line.actions).sum::<usize>();
    if unseen > 0 {
        tracing::warn!("{unseen} of {total} actions are new to the model, and count for nothing");
    }
    if labelled > 0 {
        tracing::info!("{right} of {labelled} labelled rows got their label");
    }
    Ok(lines)
}

async fn of_database(model: &Model, game: Name, place: Place) -> Result<Vec<Line>> {
    let (database, mut players) = (place.database()?, Vec::new());
    let game = played_game(&database, Some(game)).await?.word();
    let query = format!(
        "SELECT id, name FROM players
         WHERE id IN (SELECT player_id FROM player_days WHERE game = '{game}') ORDER BY id"
    );
    each_row(&database, &query, |[id, name]| {
        players.push((PlayerId(id.parse()?), name.to_string()));
        Ok(())
    })
    .await?;
    let (archive, mut lines) = (Archive::open(&database).await?, Vec::new());
    for (id, name) in players {
        let latest = archive.latest_actions(id, game).await?;
        lines.push(Line::new(
            &name,
            &model.classify(latest.iter().map(|line| line.split_whitespace())),
        ));
    }
    archive.close().await;
    Ok(lines)
}

async fn in_force(game: Option<Name>, place: Place) -> Result<Model> {
    let database = place.database()?;
    let game = match game {
        Some(game) => game.word(),
        None => played_game(&database, None).await?.word(),
    };
    let archive = Archive::open(&database).await?;
    let model = archive.model(game).await?.with_context(|| format!("{game} has no model"));
    archive.close().await;
    model
}

pub async fn run(args: Args, place: Place) -> Result<()> {
    let model = match &args.model {
        Some(file) => read_model(file)?,
        None => in_force(args.game, place.clone()).await.context("no --model is given")?,
    };
    let lines = match &args.file {
        Some(file) => {
            of_file(&model, file, &args.format, args.first.map_or(usize::MAX, NonZero::get))?
        }
        None => of_database(&model, game_of(&model, args.game)?, place).await?,
    };
    if args.json {
        let object = |it: Line| json!({"player": it.player, "type": it.name, "confidence": it.confidence, "actions": it.actions});
        return Ok(lines.into_iter().map(object).try_for_each(output::line)?);
    }
    let rows = lines.into_iter().map(|it| {
        [
            it.player,
            it.name,
            it.confidence.map(|it| format!("{it:.2}")).unwrap_or_default(),
            it.actions.to_string(),
        ]
    });
    Ok(output::line(output::table(["player", "type", "confidence", "actions"], rows))?)
}
