//! Reads and writes the files that users name, with limits and with errors that name the file.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};

/// A larger file's version is its size and time alone.
const VERSIONED_BYTES: u64 = 16 << 20;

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

/// Fails unless a file can be made at `path`, which is better told before long work than after.
pub fn check_writable(path: &Path) -> Result<()> {
    tempfile::tempfile_in(folder_of(path))
        .map(drop)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Fails if `output` is one of `inputs` under any name, which writing it would destroy.
pub fn check_not_input(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let Some(written) = identity(output) else { return Ok(()) };
    for input in inputs {
        let input = input.as_ref();
        ensure!(
            identity(if input == "-" { Path::new("/dev/stdin") } else { input }).as_ref()
                != Some(&written),
            "cannot write {}: this command reads that file; give -o another name",
            output.display()
        );
    }
    Ok(())
}

/// What all the names of one regular file share.
#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<std::path::PathBuf> {
    path.canonicalize().ok().filter(|it| it.is_file())
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| *it != "").unwrap_or(Path::new("."))
}

/// Writes a whole file.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// What tells one state of a file from another.
pub(crate) fn file_version(path: &Path) -> Vec<u8> {
    let stamp = || path.metadata().map(|it| format!("{} {:?}", it.len(), it.modified().ok()));
    read_bytes(path, VERSIONED_BYTES).unwrap_or_else(|_| stamp().unwrap_or_default().into())
}
