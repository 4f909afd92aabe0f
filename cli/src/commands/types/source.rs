//! Reads rows of actions from a CSV file, or from the database.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bastide_analytics::Corpus;
use bastide_store::Database;

use super::log::Format;
use crate::{
    game::Games,
    storage::{Storage, each_row, text_rows},
};

#[derive(clap::Args)]
pub struct Source {
    /// A CSV file with a row for each action, or for each sequence of actions [default: the database]
    pub file: Option<PathBuf>,
    /// Whose actions to read from the database [default: the only game that has any]
    #[arg(long)]
    pub game: Option<String>,
    /// Label each bot's seat with the name of its model, in place of `player_labels`
    #[arg(long, conflicts_with = "file")]
    by_bot: bool,
    #[command(flatten)]
    pub format: Format,
}

/// Reads a CSV file of players' actions, as `types train` does with no flags.
pub fn read_corpus(file: &Path) -> Result<Corpus> {
    Format::default().corpus(file)
}

/// The `wanted` game, or else the only one that has been played.
pub async fn played_game(
    database: &Database,
    wanted: Option<&str>,
    games: &Games,
) -> Result<&'static str> {
    let rows = text_rows::<1>(database, "SELECT DISTINCT game FROM player_days ORDER BY 1").await?;
    let played = rows.concat();
    match (wanted, &played[..]) {
        (Some(game), _) if played.iter().any(|it| it == game) => Ok(games.named(game)?.name),
        (Some(game), _) => bail!("{database} holds no actions of {game}"),
        (None, [only]) => Ok(games.named(only)?.name),
        (None, []) => bail!("{database} holds no actions; play some matches, or name a CSV file"),
        (None, _) => {
            bail!("{database} holds actions of {}; choose one with --game", played.join(" and "))
        }
    }
}

impl Source {
    /// The rows, and a few words on where they are from. A row of the database is a seat of a match.
    pub async fn read(&self, games: &Games, storage: &Storage) -> Result<(Corpus, String)> {
        if let Some(file) = &self.file {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            return Ok((self.format.corpus(file)?, format!("rows of {name}")));
        }
        let database = storage.database()?;
        let game = played_game(&database, self.game.as_deref(), games).await?;
        // A bot's seats have nothing in common but their model, so each counts as a player.
        let (query, origin) = match self.by_bot {
            true => (
                "SELECT match_id || seat, bot_name, actions FROM action_sequences
                 JOIN seats USING (match_id, seat) WHERE bot_name IS NOT NULL AND",
                "seats of bots",
            ),
            false => ("SELECT player_id, label, actions FROM action_sequences WHERE", "seats"),
        };
        let query = format!("{query} game = '{game}' ORDER BY began_at, match_id, seat");
        let mut corpus = Corpus::default();
        each_row(&database, &query, |[player, label, actions]| {
            let label = Some(label.trim()).filter(|it| !it.is_empty());
            Ok(corpus.add(player, label, actions.split_whitespace())?)
        })
        .await?;
        Ok((corpus, format!("{origin} in matches of {game}")))
    }
}
