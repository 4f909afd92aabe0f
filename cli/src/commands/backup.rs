//! `backup` and `restore`: copy the database to a file, and back.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::{files::folder_of, storage::Storage};

/// The file is there only once it is whole.
pub async fn save(file: &Path, storage: &Storage) -> Result<()> {
    ensure!(!file.exists(), "{} exists already; name a new file", file.display());
    let unwritable = || format!("cannot write {}", file.display());
    let scratch = tempfile::tempdir_in(folder_of(file)).with_context(unwritable)?;
    let draft = scratch.path().join("backup");
    let rows = storage.database()?.back_up(&draft).await?;
    std::fs::rename(draft, file).with_context(unwritable)?;
    let file = file.display();
    eprintln!("{file} holds {rows} rows, the service's key among them. Keep it private.");
    Ok(())
}

pub async fn restore(file: &Path, storage: &Storage) -> Result<()> {
    ensure!(file.is_file(), "there is no file {}", file.display());
    let (config, data) = storage.resolve()?;
    let target = config.database(&data)?;
    // The data folder is likelier than the system's to have room for a copy.
    let scratch = std::fs::create_dir_all(&data).and_then(|()| tempfile::tempdir_in(&data));
    let scratch =
        scratch.or_else(|_| tempfile::tempdir()).context("cannot make a scratch folder")?;
    let rows = target.restore(file, scratch.path()).await?;
    eprintln!("{target} now holds the {rows} rows of {}.", file.display());
    eprintln!("Erasures, bans and changes of password since that copy was made are not in it.");
    Ok(())
}
