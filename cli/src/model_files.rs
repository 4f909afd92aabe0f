//! Keeps a model that learns as it plays in a file, which one process at a time may have.

use std::{
    collections::BTreeMap,
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError, Weak,
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use bastide_bots::ModelError;

use crate::files::{folder_of, read_text};

const MODEL_BYTES: u64 = 16 << 20;
/// A model that has changed is saved this often, so a crash loses no more.
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// The files of one kind of model that this process has open. Make it a `static`.
pub struct ModelFiles<M> {
    new: fn() -> M,
    read: fn(&str) -> Result<M, ModelError>,
    write: fn(&M) -> String,
    open: Mutex<BTreeMap<PathBuf, Weak<KeptModel<M>>>>,
}

/// A model whose file is kept up to date. Dropping it saves it a last time, and frees the file.
pub struct KeptModel<M> {
    model: Arc<M>,
    /// The thread that saves it, which stops when the sender is dropped.
    saving: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl<M: Send + Sync + 'static> ModelFiles<M> {
    /// `new` makes a model for a file that is not there yet. The others are its saved form.
    pub const fn new(
        new: fn() -> M,
        read: fn(&str) -> Result<M, ModelError>,
        write: fn(&M) -> String,
    ) -> Self {
        Self { new, read, write, open: Mutex::new(BTreeMap::new()) }
    }

    /// The model of this file, which is the same one under any of its paths. A file that holds no such
    /// model, or that another process has open, is refused and left as it is.
    pub fn open(&self, path: &Path) -> Result<Arc<KeptModel<M>>> {
        let opened = || {
            let path = resolved(path)?;
            let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(kept) = open.get(&path).and_then(Weak::upgrade) {
                return Ok(kept);
            }
            let kept = Arc::new(self.keep(&path)?);
            open.insert(path, Arc::downgrade(&kept));
            anyhow::Ok(kept)
        };
        opened().with_context(|| format!("cannot use {}", path.display()))
    }

    fn keep(&self, path: &Path) -> Result<KeptModel<M>> {
        // Once before it is locked, so that no lock file is left beside a file that is refused.
        self.load(path)?;
        let lock = lock(path)?;
        let stored = self.load(path)?;
        let saved = stored.as_ref().map(self.write);
        let model = Arc::new(stored.unwrap_or_else(self.new));
        let mut saver = Saver { path: path.into(), saved, is_failing: false, _lock: lock };
        let ((stop, stopped), own, write) = (mpsc::channel(), model.clone(), self.write);
        let thread = thread::Builder::new().name("model file".into()).spawn(move || {
            while stopped.recv_timeout(SAVE_EVERY) == Err(RecvTimeoutError::Timeout) {
                saver.save(write(&own));
            }
            saver.is_failing = false;
            saver.save(write(&own));
        })?;
        Ok(KeptModel { model, saving: Some((stop, thread)) })
    }

    fn load(&self, path: &Path) -> Result<Option<M>> {
        let found = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            found => found?,
        };
        ensure!(found.is_file(), "it is not an ordinary file");
        ensure!(!found.permissions().readonly(), "it is read-only");
        Ok(Some((self.read)(&read_text(path, MODEL_BYTES)?)?))
    }
}

impl<M> KeptModel<M> {
    /// The model itself.
    pub fn model(&self) -> &M {
        &self.model
    }
}

impl<M> Drop for KeptModel<M> {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.saving.take() {
            drop(stop);
            // A panic there has been printed already.
            let _ = thread.join();
        }
    }
}

struct Saver {
    path: PathBuf,
    /// What the file holds.
    saved: Option<String>,
    /// Whether the last try failed, which has then been logged.
    is_failing: bool,
    _lock: File,
}

impl Saver {
    fn save(&mut self, text: String) {
        if self.saved.as_ref() == Some(&text) {
            return;
        }
        let (outcome, path) = (replace(&self.path, &text), self.path.display());
        match (&outcome, self.is_failing) {
            (Err(why), false) => tracing::warn!("cannot save {path}, which stays as it was: {why}"),
            (Ok(()), true) => tracing::info!("{path} is saved again"),
            _ => {}
        }
        self.is_failing = outcome.is_err();
        if outcome.is_ok() {
            self.saved = Some(text);
        }
    }
}

/// The path without links, also of a file that is not there yet.
fn resolved(path: &Path) -> Result<PathBuf> {
    match path.canonicalize() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            ensure!(!path.is_symlink(), "it is a link to a file that is not there");
            let folder = folder_of(path).canonicalize().context("its folder cannot be found")?;
            Ok(folder.join(path.file_name().context("it is not the name of a file")?))
        }
        found => Ok(found?),
    }
}

/// The lock is on a file beside the model's, as each save puts a new file in that one's place.
fn lock(path: &Path) -> Result<File> {
    let path = path.with_added_extension("lock");
    let failure = || format!("cannot lock {}", path.display());
    let file = File::options().append(true).create(true).open(&path).with_context(failure)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            bail!("another process is learning into it; stop that one, or name a copy")
        }
        Err(TryLockError::Error(cause)) => Err(cause).with_context(failure),
    }
}

/// Whatever stops this, the file holds all of its old text or all of the new.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_added_extension("saving");
    let write = || {
        let mut file = File::create_new(&draft)?;
        path.metadata().ok().map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    // A process that was killed may have left its draft.
    let discard = || drop(fs::remove_file(&draft));
    discard();
    write().inspect_err(|_| discard())
}
