//! `types classify`: tells the type of each row of a file, or of each player in the database.

use std::{
    num::NonZero,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use bastide_analytics::{Doubt, Model, Verdict, name_key};
use bastide_protocol::PlayerId;
use serde_json::{Map, Value, json};

use super::{
    game_of,
    log::{Format, Sequence},
    read_model,
    source::played_game,
};
use crate::{
    game::Games,
    output,
    storage::{Storage, text_rows},
};

/// Training again is suggested if at least this share of those with enough actions fit no type.
const MANY_MISFITS: f64 = 0.2;

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file with a row for each action, or for each sequence of actions [default: the players in the database]
    file: Option<PathBuf>,
    /// A file that `types train` wrote [default: the game's model in force]
    #[arg(long)]
    model: Option<PathBuf>,
    /// [default: the model's, or the only game that has been played]
    #[arg(long)]
    game: Option<String>,
    /// Use only the first so many actions of each row
    #[arg(long, value_name = "N", requires = "file")]
    first: Option<NonZero<usize>>,
    /// Print a JSON object for each row
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    format: Format,
}

struct Row {
    player: String,
    name: String,
    confidence: Option<f64>,
    actions: usize,
    fit: f64,
    doubt: Option<Doubt>,
    /// In the order of the model's types.
    odds: Vec<f64>,
}

fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

impl Row {
    fn new(player: &str, verdict: &Verdict) -> Self {
        Self {
            player: player.into(),
            name: verdict.name().into(),
            confidence: verdict.is_known.then_some(rounded(verdict.confidence)),
            actions: verdict.actions,
            fit: rounded(verdict.fit),
            doubt: verdict.doubt,
            odds: verdict.odds.iter().copied().map(rounded).collect(),
        }
    }

    fn object(&self, model: &Model) -> Value {
        let types = model.types().iter().zip(&self.odds);
        let probabilities: Map<String, Value> =
            types.map(|(own, &odds)| (own.name.clone(), Value::from(odds))).collect();
        json!({
            "player": self.player, "type": self.name, "confidence": self.confidence,
            "actions": self.actions, "fit": self.fit, "doubt": self.doubt.map(Doubt::word),
            "probabilities": probabilities,
        })
    }

    fn cells(self) -> [String; 6] {
        let confidence = self.confidence.map(|it| format!("{it:.2}")).unwrap_or_default();
        let doubt = self.doubt.map_or("", Doubt::word).replace('_', " ");
        let (actions, fit) = (self.actions.to_string(), format!("{:.2}", self.fit));
        [self.player, self.name, confidence, actions, fit, doubt]
    }
}

fn warn_of_misfits(rows: &[Row]) {
    let count = |doubt: Doubt| rows.iter().filter(|row| row.doubt == Some(doubt)).count();
    let (misfits, judged) = (count(Doubt::FitsNoType), rows.len() - count(Doubt::TooFewActions));
    if misfits > 1 && misfits as f64 >= MANY_MISFITS * judged as f64 {
        tracing::warn!(
            "{misfits} of the {judged} with enough actions fit no type; \
             training again on players like them may help: see `types train --help`"
        );
    }
}

fn of_file(model: &Model, file: &Path, format: &Format, first: usize) -> Result<Vec<Row>> {
    let (mut rows, mut labelled, mut right, mut total) = (Vec::new(), 0, 0, 0);
    format.read(file, &mut |Sequence { player, label, actions }| {
        let verdict = model.classify([actions.iter().copied().take(first).inspect(|_| total += 1)]);
        labelled += usize::from(label.is_some());
        right += usize::from(label.is_some_and(|it| name_key(it) == name_key(verdict.name())));
        rows.push(Row::new(player, &verdict));
        Ok(())
    })?;
    let unseen = total - rows.iter().map(|row| row.actions).sum::<usize>();
    if unseen > 0 {
        tracing::warn!("{unseen} of {total} actions are new to the model, and count for no type");
    }
    if labelled > 0 {
        tracing::info!("{right} of {labelled} labelled rows got their label");
    }
    Ok(rows)
}

async fn of_database(
    model: &Model,
    game: &str,
    games: &Games,
    storage: &Storage,
) -> Result<Vec<Row>> {
    let database = storage.database()?;
    let game = played_game(&database, Some(game), games).await?;
    let query = format!(
        "SELECT id, name FROM players
         WHERE id IN (SELECT player_id FROM player_days WHERE game = '{game}') ORDER BY id"
    );
    let players = text_rows(&database, &query).await?;
    let (store, mut rows) = (database.open_existing().await?, Vec::new());
    for [id, name] in players {
        let latest = store.evidence(PlayerId(id.parse()?), game).await?.sequences;
        let verdict = model.classify(latest.iter().map(|line| line.split_whitespace()));
        rows.push(Row::new(&name, &verdict));
    }
    store.close().await;
    Ok(rows)
}

async fn in_force(game: Option<&str>, games: &Games, storage: &Storage) -> Result<Model> {
    let database = storage.database()?;
    let game = match game {
        Some(game) => game,
        None => played_game(&database, None, games).await?,
    };
    let store = database.open_existing().await?;
    let (version, _) =
        store.model_version(game).await?.with_context(|| format!("{game} has no model"))?;
    let model = store.model(game, version).await.map_err(Into::into);
    store.close().await;
    model
}

pub async fn run(args: Args, games: &Games, storage: &Storage) -> Result<()> {
    let (game, first) = (args.game.as_deref(), args.first.map_or(usize::MAX, NonZero::get));
    let model = match &args.model {
        Some(file) => read_model(file)?,
        None => in_force(game, games, storage).await.context("no --model is given")?,
    };
    let rows = match &args.file {
        Some(file) => of_file(&model, file, &args.format, first)?,
        None => of_database(&model, game_of(&model, game, games)?, games, storage).await?,
    };
    warn_of_misfits(&rows);
    if args.json {
        return rows.iter().map(|row| row.object(&model)).try_for_each(output::line);
    }
    let headings = ["player", "type", "confidence", "actions", "fit", "doubt"];
    output::line(output::table(headings, rows.into_iter().map(Row::cells)))
}
