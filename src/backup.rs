//! `bastide backup` and `bastide restore`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bastide_server::Database;

use crate::place::{Place, folder_of};

/// The file is there only once it is whole.
pub async fn save(file: &Path, place: Place) -> Result<()> {
    ensure!(!file.exists(), "{} exists already; name a new file", file.display());
    let unwritable = || format!("cannot write {}", file.display());
    let scratch = tempfile::tempdir_in(folder_of(file)).with_context(unwritable)?;
    let draft = scratch.path().join("backup");
    let rows = place.database()?.copy_to(&Database::file(&draft)).await?;
    std::fs::rename(draft, file).with_context(unwritable)?;
    eprintln!(
        "{} holds {rows} rows, the service's key among them. Keep it private.",
        file.display()
    );
    Ok(())
}

pub async fn restore(file: &Path, place: Place) -> Result<()> {
    ensure!(file.is_file(), "there is no file {}", file.display());
    let target = place.database()?;
    let rows = Database::file(file).copy_to(&target).await?;
    eprintln!("{target} now holds the {rows} rows of {}.", file.display());
    Ok(())
}
