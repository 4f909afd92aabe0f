//! Where rows of actions come from: a CSV file, or the database.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bastide_analytics::Corpus;
use bastide_store::{Database, Rows};

use super::log::Format;
use crate::{
    games::{self, Name},
    place::Place,
    sql,
};

#[derive(clap::Args)]
pub struct Source {
    /// A CSV file with a row for each action, or for each sequence of actions [default: the database]
    pub file: Option<PathBuf>,
    /// Whose actions to read from the database [default: the only game that has any]
    #[arg(long)]
    pub game: Option<Name>,
    /// Label each bot's seat with the name of its model, in place of `player_labels`
    #[arg(long, conflicts_with = "file")]
    by_bot: bool,
    #[command(flatten)]
    pub format: Format,
}

fn add(corpus: &mut Corpus, [player, label, cell]: [&str; 3]) -> Result<()> {
    Ok(corpus.add(
        player,
        Some(label.trim()).filter(|it| !it.is_empty()),
        cell.split_whitespace(),
    )?)
}

/// The rows of a file that needs no flags.
pub fn read_corpus(file: &Path) -> Result<Corpus> {
    Format::default().corpus(file)
}

/// Gives `row` the cells of each row of a query, as text.
pub async fn each_row<const N: usize>(
    database: &Database,
    query: &str,
    mut row: impl FnMut([&str; N]) -> Result<()>,
) -> Result<()> {
    let read = async |mut rows: Rows<'_>| {
        while let Some(cells) = rows.next().await? {
            let cells: Vec<_> = cells.into_iter().map(sql::plain).collect();
            row(std::array::from_fn(|at| cells[at].as_str()))?;
        }
        Ok(())
    };
    database.query(query, read).await?
}

/// The `wanted` game, or else the only one that has been played.
pub async fn played_game(database: &Database, wanted: Option<Name>) -> Result<Name> {
    let mut played = Vec::new();
    each_row(database, "SELECT DISTINCT game FROM player_days ORDER BY 1", |[game]| {
        played.push(game.to_string());
        Ok(())
    })
    .await?;
    match (wanted, &played[..]) {
        (Some(game), _) if played.iter().any(|it| it == game.word()) => Ok(game),
        (Some(game), _) => bail!("{database} holds no actions of {}", game.word()),
        (None, [only]) => games::named(only),
        (None, []) => bail!("{database} holds no actions; play some matches, or name a CSV file"),
        (None, _) => {
            bail!("{database} holds actions of {}; choose one with --game", played.join(" and "))
        }
    }
}

impl Source {
    /// The rows, and a few words on where they are from. A row of the database is a seat of a match.
    pub async fn read(&self, place: &Place) -> Result<(Corpus, String)> {
        if let Some(file) = &self.file {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            return Ok((self.format.corpus(file)?, format!("rows of {name}")));
        }
        let database = place.clone().database()?;
        let (game, mut corpus) =
            (played_game(&database, self.game).await?.word(), Corpus::default());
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
        each_row(&database, &query, |cells| add(&mut corpus, cells)).await?;
        Ok((corpus, format!("{origin} in matches of {game}")))
    }
}
