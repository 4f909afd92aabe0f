//! `bastide types`.

mod classify;
mod evaluate;
mod log;
mod source;
mod train;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bastide_analytics::{Model, limits};
use bastide_server::Archive;
pub use source::each_row;
pub use source::read_corpus;
pub use train::states;

use crate::{
    admin,
    games::{self, Name},
    place::{Place, read_text},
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
        game: Option<Name>,
    },
    /// Set a player's row in `player_labels`, or without LABEL remove it
    Label {
        /// A name, or # and an id
        player: String,
        label: Option<String>,
        #[arg(long)]
        game: Name,
    },
}

fn read_model(file: &Path) -> Result<Model> {
    Model::from_json(&read_text(file, MODEL_BYTES)?).with_context(|| file.display().to_string())
}

/// The game, of all or of the `wanted` one alone, that has most of the model's actions.
fn game_of(model: &Model, wanted: Option<Name>) -> Result<Name> {
    let shared = |game: &Name| {
        model.alphabet().iter().filter(|it| game.actions().contains(&it.as_str())).count()
    };
    let game = wanted
        .or(games::all().max_by_key(shared))
        .filter(|game| 2 * shared(game) > model.alphabet().len());
    game.with_context(|| {
        format!(
            "most of the model's actions are not those of {}",
            wanted.map_or("any game", Name::word)
        )
    })
}

async fn install(model: &Model, game: Option<Name>, place: Place) -> Result<()> {
    let game = game_of(model, game)?.word();
    let archive = Archive::open(&place.database()?).await?;
    let version = archive.install_model(game, model).await?;
    eprintln!("It is now in force, as version {version} of the types of {game}.");
    archive.close().await;
    Ok(())
}

async fn label(player: &str, label: Option<&str>, game: Name, place: Place) -> Result<()> {
    let (label, most) = (label.map(str::trim), limits::NAME_CHARS);
    ensure!(
        label.is_none_or(|it| (1..=most).contains(&it.chars().count())),
        "a label has 1 to {most} characters"
    );
    let archive = Archive::open(&place.database()?).await?;
    archive.set_label(admin::player(&archive, player).await?.id, game.word(), label).await?;
    archive.close().await;
    Ok(())
}

pub async fn run(action: Action, place: Place) -> Result<()> {
    match action {
        Action::Train(args) => train::run(args, place).await,
        Action::Classify(args) => classify::run(args, place).await,
        Action::Evaluate(args) => evaluate::run(args, place).await,
        Action::Install { model, game } => install(&read_model(&model)?, game, place).await,
        Action::Label { player, label: text, game } => {
            label(&player, text.as_deref(), game, place).await
        }
    }
}
