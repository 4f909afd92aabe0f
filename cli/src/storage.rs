//! Finds the settings, the data folder and the database, and reads rows and players from that.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use bastide_protocol::{Player, PlayerId};
use bastide_server::Config;
use bastide_store::Store;
use bastide_store::{Database, Rows};
use serde_json::Value;

use crate::{files::read_text, process::variable};

const CONFIG_BYTES: u64 = 1 << 20;

/// The flags `--data`, `--database` and `--config`, which every subcommand has.
#[derive(clap::Args)]
#[command(next_help_heading = "Storage")]
pub struct Storage {
    /// The folder for the SQLite file, known servers and tokens [default: the user's data folder]
    /// [env: BASTIDE_DATA]
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
    /// postgres://… or sqlite:PATH, in place of the file in the data folder [env: DATABASE_URL]
    #[arg(long, global = true, value_name = "URL")]
    database: Option<String>,
    /// A TOML file of the server's settings; flags override it
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    #[arg(skip)]
    pub(crate) program: &'static str,
}

impl Storage {
    /// The settings, and the data folder.
    pub fn resolve(&self) -> Result<(Config, PathBuf)> {
        let mut config = match &self.config {
            Some(file) => {
                Config::from_toml(&read_text(file, CONFIG_BYTES)?, file.parent().unwrap_or(file))
                    .with_context(|| file.display().to_string())?
            }
            None => Config::default(),
        };
        let inherited = std::env::var("DATABASE_URL").ok().filter(|_| self.database.is_none());
        let given = [
            (self.database.clone(), "--database".into()),
            (inherited, "the variable DATABASE_URL".into()),
            (config.database.take(), self.config.clone().unwrap_or_default().display().to_string()),
        ];
        let mut given = given.into_iter().filter_map(|(url, origin)| Some((url?, origin)));
        (config.database, config.database_origin) = given.find(|(url, _)| !url.is_empty()).unzip();
        let own = || Some(directories::BaseDirs::new()?.data_dir().join(self.program));
        let data = self.data.clone().or(variable("BASTIDE_DATA").map(PathBuf::from));
        let data = data.or(config.data.take()).or_else(own);
        Ok((config, data.context("this user has no data folder; give one with --data")?))
    }

    /// The database that the flags, the environment or the settings name.
    pub fn database(&self) -> Result<Database> {
        let (config, data) = self.resolve()?;
        Ok(config.database(&data)?)
    }
}

/// The one player of any kind whom `name` means: a name, or # and an id.
pub async fn find_player(store: &Store, name: &str) -> Result<Player> {
    if let Some(id) = name.strip_prefix('#').and_then(|id| id.parse().ok()) {
        let player = store.profile(PlayerId(id)).await?.map(|profile| profile.player);
        return player.with_context(|| format!("no player has the id {id}"));
    }
    match &store.players_named(name).await?[..] {
        [] => bail!("no player is named {name:?}"),
        [only] => Ok(only.clone()),
        several => {
            let ids: Vec<_> =
                several.iter().map(|it| format!("'#{}' ({:?})", it.id, it.kind)).collect();
            bail!("several players are named {name:?}; give one of {}", ids.join(", "))
        }
    }
}

/// The rows of a query, with each cell as text.
pub async fn text_rows<const N: usize>(
    database: &Database,
    query: &str,
) -> Result<Vec<[String; N]>> {
    let mut rows = Vec::new();
    each_row(database, query, |cells: [&str; N]| {
        rows.push(cells.map(String::from));
        Ok(())
    })
    .await?;
    Ok(rows)
}

/// Gives `row` the cells of each row of a query, as text.
pub(crate) async fn each_row<const N: usize>(
    database: &Database,
    query: &str,
    mut row: impl FnMut([&str; N]) -> Result<()>,
) -> Result<()> {
    let read = async |mut rows: Rows<'_>| {
        while let Some(cells) = rows.next().await? {
            let cells: Vec<_> = cells.into_iter().map(text).collect();
            row(std::array::from_fn(|at| cells[at].as_str()))?;
        }
        Ok(())
    };
    database.query(query, read).await?
}

fn text(cell: Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    }
}
