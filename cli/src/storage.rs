//! Where things are kept, and reading the files that users name.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bastide_server::Config;
use bastide_store::Database;

const CONFIG_BYTES: u64 = 1 << 20;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Storage")]
pub struct Place {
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
}

impl Place {
    /// The settings, and the data folder.
    pub fn resolve(self) -> Result<(Config, PathBuf)> {
        let mut config = match &self.config {
            Some(file) => {
                Config::from_toml(&read_text(file, CONFIG_BYTES)?, file.parent().unwrap_or(file))
                    .with_context(|| file.display().to_string())?
            }
            None => Config::default(),
        };
        let given = [
            (self.database.clone(), "--database".into()),
            (
                self.database.is_none().then(|| std::env::var("DATABASE_URL").ok()).flatten(),
                "the variable DATABASE_URL".into(),
            ),
            (config.database.take(), self.config.unwrap_or_default().display().to_string()),
        ];
        let mut given = given.into_iter().filter_map(|(url, origin)| Some((url?, origin)));
        (config.database, config.database_origin) = given.find(|(url, _)| !url.is_empty()).unzip();
        let own = || Some(directories::BaseDirs::new()?.data_dir().join("bastide"));
        let data = self
            .data
            .or(variable("BASTIDE_DATA").map(PathBuf::from))
            .or(config.data.take())
            .or_else(own);
        Ok((config, data.context("this user has no data folder; give one with --data")?))
    }

    pub fn database(self) -> Result<Database> {
        let (config, data) = self.resolve()?;
        Ok(config.database(&data)?)
    }
}

/// A variable of the environment. An empty one counts as unset, as it is what `NAME=$OTHER` leaves.
pub fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// A file of at most `limit` bytes. `-` is standard input.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        let source: Box<dyn Read> =
            if path == "-" { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        source.take(limit + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= limit, "it is larger than the limit of {limit} bytes");
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The text of such a file, without its byte order mark.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let bytes = read_bytes(path, limit)?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_damaged, "cannot read {}: it is not UTF-8 text; save it as UTF-8", path.display());
    Ok(text.into_owned())
}

/// A folder that cannot be written is better told before a training than after it.
pub fn check_writable(path: &Path) -> Result<()> {
    tempfile::tempfile_in(folder_of(path))
        .map(drop)
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| *it != "").unwrap_or(Path::new("."))
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
