//! Gives the browser client's files: the embedded ones, or those in a folder.

use std::path::Path;

use anyhow::{Context, Result};
use bytes::Bytes;
use walkdir::WalkDir;

#[cfg(feature = "web")]
pub fn embedded() -> Vec<(String, Bytes)> {
    #[derive(rust_embed::Embed)]
    #[folder = "$OUT_DIR/web/dist"]
    struct Built;

    let file = |path: &str| Some((path.into(), Bytes::from_owner(Built::get(path)?.data)));
    Built::iter().filter_map(|path| file(&path)).collect()
}

#[cfg(not(feature = "web"))]
pub fn embedded() -> Vec<(String, Bytes)> {
    Vec::new()
}

pub fn read(folder: &Path) -> Result<Vec<(String, Bytes)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry.context("cannot read the web client")?;
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            files.push((path, std::fs::read(entry.path())?.into()));
        }
    }
    Ok(files)
}
