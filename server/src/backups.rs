//! The backups that the leading node makes on a schedule.

use std::{
    error::Error,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bastide_store::{Database, Store, now_ms};
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

use crate::{cluster::Cluster, ops::Ops};

/// No backup is made this soon after a start or a failure.
const REST: Duration = Duration::from_secs(600);
const LOOK: Duration = Duration::from_secs(60);

pub(crate) struct Backups {
    pub ops: Arc<Ops>,
    pub cluster: Arc<Cluster>,
    pub database: Database,
    pub store: Store,
    pub folder: PathBuf,
}

/// Deletes all but the newest of the files that a service has written.
fn prune(folder: &Path, prefix: &str, kept: usize) -> std::io::Result<()> {
    let is_own = |name: &str| {
        let time = name.strip_prefix(prefix).and_then(|it| it.strip_suffix(".db"));
        time.is_some_and(|it| chrono::NaiveDateTime::parse_from_str(it, TIME).is_ok())
    };
    let names = fs::read_dir(folder)?.flatten().filter_map(|it| it.file_name().into_string().ok());
    let mut names = Vec::from_iter(names.filter(|it| is_own(it)));
    names.sort();
    names.iter().rev().skip(kept).try_for_each(|name| fs::remove_file(folder.join(name)))
}

const TIME: &str = "%Y%m%dT%H%M%SZ";

impl Backups {
    /// Runs for as long as the server does.
    pub async fn keep_making(self) {
        let period = Duration::from_secs_f64(self.ops.config.backups.every_hours * 3600.0);
        let (this, mut wait) = (Arc::new(self), REST);
        while !period.is_zero() {
            sleep(wait.min(period)).await;
            wait = LOOK;
            let is_due = |last: u64| now_ms().abs_diff(last) >= period.as_millis() as u64;
            let state = this.store.service_state().await;
            if !this.cluster.leads()
                || !state.is_ok_and(|it| it.last_backup_ms().is_none_or(is_due))
            {
                continue;
            }
            let making = this.ops.shares.background.spawn(this.clone().make());
            match AbortOnDropHandle::new(making).await.unwrap_or_else(|panic| Err(panic.into())) {
                Ok((file, rows)) => {
                    tracing::info!("the backup {} has {rows} rows, and opens", file.display())
                }
                Err(why) => {
                    this.ops.metrics.backup_failures.inc();
                    tracing::error!("cannot make a backup in {}: {why}", this.folder.display());
                    wait = REST;
                }
            }
        }
    }

    async fn make(self: Arc<Self>) -> Result<(PathBuf, u64), Box<dyn Error + Send + Sync>> {
        // Several services may share a folder, and each deletes only its own.
        let prefix = format!("bastide-{:.8}-", self.ops.identity.fingerprint());
        let scratch = self.folder.join(format!("{prefix}unfinished"));
        let _ = fs::remove_dir_all(&scratch);
        fs::create_dir_all(&scratch)?;
        let file = self.folder.join(format!("{prefix}{}.db", chrono::Utc::now().format(TIME)));
        let rows = self.write(&scratch.join("backup"), &file).await;
        fs::remove_dir_all(scratch)?;
        let rows = rows?;
        self.store.note_backup().await?;
        prune(&self.folder, &prefix, self.ops.config.backups.kept.get() as usize)?;
        Ok((file, rows))
    }

    async fn write(&self, draft: &Path, file: &Path) -> Result<u64, Box<dyn Error + Send + Sync>> {
        // The copy and its log each grow to the database's size, and a full disk would pause every match.
        let (needed, free) =
            (3 * self.store.size_bytes().await?, fs4::available_space(&self.folder)?);
        if free < needed {
            return Err(format!(
                "it needs {} MiB free, and the disk has {}",
                needed >> 20,
                free >> 20
            )
            .into());
        }
        let rows = self.database.back_up(draft).await?;
        fs::rename(draft, file)?;
        Ok(rows)
    }
}
