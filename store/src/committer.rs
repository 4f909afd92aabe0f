//! Group commit: the writes of all matches that are waiting share one transaction.

use std::time::Duration;

use tokio::{
    sync::{mpsc, oneshot, watch},
    time::{Instant, sleep, sleep_until, timeout},
};

use crate::{
    Change, Store, Write, append::append, column::now, commit_queue::CommitQueue, error,
    write::apply,
};

/// A commit that takes longer than this pauses the matches.
const SLOW: Duration = Duration::from_secs(2);
/// One that takes longer than this is given up and made again.
const HUNG: Duration = Duration::from_secs(30);
/// After this long without a write an empty commit is tried, so that clocks stop in any outage:
/// a player who cannot sign in makes no move that would show it.
const PROBE: Duration = Duration::from_secs(1);
/// An empty commit succeeds on a full disk, so the first writes a row, and then one in so long.
const WRITING_PROBE: Duration = Duration::from_secs(5);
const RETRY: Duration = Duration::from_millis(250);

const STARTING: &str = "the server is starting";

/// Why a write will never be stored. A failure that may pass is not reported, but waited out.
#[derive(Debug, PartialEq, Eq)]
pub enum WriteError {
    /// The log has a newer owner.
    Fenced,
    /// The database has lost a commit that it confirmed, so this one would leave a hole in the log.
    Lost,
    /// The database will not take one of its rows.
    Refused(String),
}

/// Comes once a write is durable, with its changes completed by the store.
pub type Receipt = oneshot::Receiver<Result<Vec<Change>, WriteError>>;

struct Job {
    write: Write,
    done: oneshot::Sender<Result<Vec<Change>, WriteError>>,
}

/// The way to the committing task.
#[derive(Clone)]
pub struct Committer {
    /// Bounded by its senders: each match and each connection has one write at a time.
    jobs: mpsc::UnboundedSender<Job>,
    outage: watch::Receiver<Option<&'static str>>,
}

impl Committer {
    /// The committer, and the task that must run for it to work.
    pub fn new(store: Store) -> (Self, impl Future<Output = ()>) {
        let (jobs, queue) = mpsc::unbounded_channel();
        let (report, outage) = watch::channel(Some(STARTING));
        (Self { jobs, outage }, Task { store, report }.run(queue))
    }

    /// Adds a write to the next commit.
    pub fn submit(&self, write: Write) -> Receipt {
        let (done, receipt) = oneshot::channel();
        // If the task has stopped, the receipt says so by closing.
        let _ = self.jobs.send(Job { write, done });
        receipt
    }

    /// Waits until the first write has been tried.
    pub async fn started(&self) {
        let _ = self.outage().wait_for(|outage| *outage != Some(STARTING)).await;
    }

    /// Why nothing can be stored at this moment, if that is so.
    pub fn outage_now(&self) -> Option<&'static str> {
        *self.outage.borrow()
    }

    /// Why nothing can be stored, while that is so.
    pub fn outage(&self) -> watch::Receiver<Option<&'static str>> {
        self.outage.clone()
    }
}

struct Task {
    store: Store,
    report: watch::Sender<Option<&'static str>>,
}

impl Task {
    async fn run(self, mut queue: mpsc::UnboundedReceiver<Job>) {
        let mut waiting = CommitQueue::new(Instant::now());
        let _ = self.persist(&mut [], true).await;
        let mut written = Instant::now();
        let add = |waiting: &mut CommitQueue<Job>, job: Job| {
            waiting.push(job.write.label(), job, Instant::now())
        };
        loop {
            while let Ok(job) = queue.try_recv() {
                add(&mut waiting, job);
            }
            let began = Instant::now();
            if let Some(group) = waiting.poll(began) {
                self.commit(group).await;
                waiting.handle_committed(began, Instant::now());
            } else if let Some(due) = waiting.due() {
                // Writes that only join those that wait need not wake this task.
                tokio::select! {
                    () = sleep_until(due) => {}
                    Some(job) = queue.recv(), if waiting.has_only_patient() => add(&mut waiting, job),
                }
            } else {
                match timeout(PROBE, queue.recv()).await {
                    Ok(Some(job)) => add(&mut waiting, job),
                    Ok(None) => return,
                    Err(_) => {
                        let writes = written.elapsed() >= WRITING_PROBE;
                        let _ = self.persist(&mut [], writes).await;
                        written = if writes { Instant::now() } else { written };
                    }
                }
            }
        }
    }

    /// Halves a group that is refused, until each write that is at fault stands alone.
    async fn commit(&self, jobs: Vec<Job>) {
        let mut groups = vec![jobs];
        while let Some(mut group) = groups.pop() {
            match self.persist(&mut group, false).await {
                Ok(()) => {
                    group.into_iter().for_each(|job| drop(job.done.send(Ok(job.write.changes))))
                }
                Err(_) if group.len() > 1 => {
                    groups.extend([group.split_off(group.len() / 2), group])
                }
                Err(error) => drop(group.pop().map(|job| job.done.send(Err(error)))),
            }
        }
    }

    /// Tries until the group is stored or refused, together with a row of its own if it `probes`.
    async fn persist(&self, group: &mut [Job], probes: bool) -> Result<(), WriteError> {
        loop {
            let attempt = timeout(HUNG, self.attempt(group, probes));
            tokio::pin!(attempt);
            let outcome = match timeout(SLOW, &mut attempt).await {
                Ok(outcome) => outcome,
                Err(_) => {
                    if matches!(*self.report.borrow(), None | Some(STARTING)) {
                        self.announce(Some("the server's database does not answer"), &"no answer");
                    }
                    attempt.await
                }
            };
            match outcome.unwrap_or(Err(sqlx::Error::PoolTimedOut)) {
                Ok(verdict) => {
                    self.announce(None, &"");
                    return verdict;
                }
                Err(error) => self.announce(Some(error::outage(&error)), &error),
            }
            sleep(RETRY).await;
        }
    }

    fn announce(&self, outage: Option<&'static str>, cause: &dyn std::fmt::Display) {
        let is_first = *self.report.borrow() == Some(STARTING);
        if self.report.send_if_modified(|known| std::mem::replace(known, outage) != outage) {
            match outage {
                Some(outage) => tracing::error!(%cause, "matches are waiting: {outage}"),
                None if is_first => {}
                None => tracing::info!("the database is back, and matches go on"),
            }
        }
    }

    /// The outer error is one that may pass.
    async fn attempt(
        &self,
        group: &mut [Job],
        probes: bool,
    ) -> sqlx::Result<Result<(), WriteError>> {
        let mut writes: Vec<_> = group.iter_mut().map(|job| &mut job.write).collect();
        let outcome = match self.transact(&mut writes, probes, false).await {
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => {
                self.transact(&mut writes, probes, true).await
            }
            outcome => outcome,
        };
        match outcome {
            Err(refusal) if error::is_permanent(&refusal) => {
                Ok(Err(WriteError::Refused(refusal.to_string())))
            }
            outcome => outcome,
        }
    }

    async fn transact(
        &self,
        writes: &mut [&mut Write],
        probes: bool,
        repeats: bool,
    ) -> sqlx::Result<Result<(), WriteError>> {
        let log = &self.store.log;
        let is_one_statement =
            !log.is_sqlite() && !writes.is_empty() && writes.iter().all(|it| it.only_appends());
        let mut db = if is_one_statement { log.connect().await? } else { log.begin().await? };
        if probes {
            let sql =
                "INSERT INTO write_probe VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET at = $1";
            db.run(sql, &[&now()]).await?;
        }
        if let Err(refusal) = append(&mut db, writes, repeats).await? {
            return Ok(Err(refusal));
        }
        apply(&mut db, writes).await?;
        db.commit().await.map(Ok)
    }
}
