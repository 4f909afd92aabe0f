//! `types`: learns, tells and compares player types.

mod classify;
mod evaluate;
mod log;
mod rejection;
mod source;
mod train;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bastide_analytics::{Model, limits};
pub use source::read_corpus;
pub use train::parse_states;

use crate::{
    files::read_text,
    game::{AnyGame, Games},
    storage::{Storage, find_player},
};

const MODEL_BYTES: u64 = 256 << 20;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Learn a model of types from labelled players, or find types among unlabelled ones
    Train(train::Args),
    /// Tell the type of each row of a file, or of each player in the database
    Classify(classify::Args),
    /// Compare ways of training, on players that they have not seen
    Evaluate(evaluate::Args),
    /// Put a model in force. A running server takes it over in seconds
    Install {
        model: PathBuf,
        /// [default: the game whose actions the model knows]
        #[arg(long)]
        game: Option<String>,
    },
    /// Set a player's row in `player_labels`, or without LABEL remove it
    Label {
        /// A name, or # and an id
        player: String,
        label: Option<String>,
        #[arg(long)]
        game: String,
    },
}

fn read_model(file: &Path) -> Result<Model> {
    Model::from_json(&read_text(file, MODEL_BYTES)?).with_context(|| file.display().to_string())
}

/// The game, of all or of the `wanted` one alone, that has most of the model's actions.
fn game_of(model: &Model, wanted: Option<&str>, games: &Games) -> Result<&'static str> {
    let alphabet = model.alphabet();
    let shared =
        |game: &AnyGame| alphabet.iter().filter(|it| game.actions.contains(&it.as_str())).count();
    let candidates = games.0.iter().filter(|game| wanted.is_none_or(|it| it == game.name));
    let best = candidates.max_by_key(|it| shared(it)).filter(|it| 2 * shared(it) > alphabet.len());
    let wanted = wanted.unwrap_or("any game");
    Ok(best.with_context(|| format!("most of the model's actions are not those of {wanted}"))?.name)
}

async fn install(
    model: &Model,
    game: Option<&str>,
    games: &Games,
    storage: &Storage,
) -> Result<()> {
    let game = game_of(model, game, games)?;
    let store = storage.database()?.open_existing().await?;
    let version = store.install_model(game, model, false).await?;
    eprintln!("It is now in force, as version {version} of the types of {game}.");
    eprintln!(
        "A running server types its players again within seconds. If none is running, the SQL views \
         change when a server next runs on this database."
    );
    store.close().await;
    Ok(())
}

async fn label(player: &str, label: Option<&str>, game: &str, storage: &Storage) -> Result<()> {
    let (label, most) = (label.map(str::trim), limits::NAME_CHARS);
    ensure!(
        label.is_none_or(|it| (1..=most).contains(&it.chars().count())),
        "a label has 1 to {most} characters"
    );
    let store = storage.database()?.open_existing().await?;
    store.set_label(find_player(&store, player).await?.id, game, label).await?;
    store.close().await;
    Ok(())
}

pub async fn run(action: Action, games: &Games, storage: &Storage) -> Result<()> {
    match action {
        Action::Train(args) => train::run(args, games, storage).await,
        Action::Classify(args) => classify::run(args, games, storage).await,
        Action::Evaluate(args) => evaluate::run(args, games, storage).await,
        Action::Install { model, game } => {
            install(&read_model(&model)?, game.as_deref(), games, storage).await
        }
        Action::Label { player, label: text, game } => {
            label(&player, text.as_deref(), &game, storage).await
        }
    }
}
