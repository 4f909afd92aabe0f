//! One server for an SQLite file, and how other commands find it.

use std::{
    fs::{self, File, TryLockError},
    net::SocketAddr,
    path::PathBuf,
};

use bastide_protocol::Digest;

use crate::{Database, StoreError};

impl Database {
    /// A file beside the real one, so that a link to the database leads to the same.
    fn beside(&self, extension: &str) -> Option<PathBuf> {
        let file = self.path()?;
        Some(fs::canonicalize(file).unwrap_or(file.into()).with_added_extension(extension))
    }

    /// Makes this process an SQLite file's only server, for as long as it holds the result.
    pub fn claim(&self) -> Result<Option<File>, StoreError> {
        let Some((file, path)) = self.path().zip(self.beside("lock")) else { return Ok(None) };
        let failed = |cause| StoreError::File { path: path.clone(), cause };
        fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(failed)?;
        let lock = File::create(&path).map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => self.publish_server(None),
            Err(TryLockError::WouldBlock) => return Err(StoreError::InUse(self.to_string())),
            Err(TryLockError::Error(cause)) => return Err(failed(cause)),
        }
        // It will hold the service's key.
        let mut private = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
        if !file.exists() {
            let made = private.create_new(true).write(true).open(file);
            made.map_err(|cause| StoreError::File { path: file.into(), cause })?;
        }
        Ok(Some(lock))
    }

    /// Says where the server that has claimed it listens, or that none does. A full disk must not stop
    /// that server, so a failure only leaves it unsaid.
    pub fn publish_server(&self, server: Option<(SocketAddr, Digest)>) {
        let _ = self.beside("server").map(|path| match server {
            Some((address, fingerprint)) => fs::write(path, format!("{address} {fingerprint}")),
            None => fs::remove_file(path),
        });
    }

    /// The address and the fingerprint of the server that is using an SQLite file, once it listens.
    pub fn server(&self) -> Option<(SocketAddr, Digest)> {
        let text = fs::read_to_string(self.beside("server")?).ok()?;
        let (address, fingerprint) = text.split_once(' ')?;
        address.parse().ok().zip(fingerprint.parse().ok())
    }
}
