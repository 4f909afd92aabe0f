//! Runs each import in a process of its own, so that no file can take the server's memory or stop it.
//!
//! The server writes a [`Job`] as a line of JSON, and then the request's body. The worker answers with
//! an [`Outcome`] as JSON.

use std::{
    ffi::OsString,
    io::{self, BufRead, Read, Write},
    path::PathBuf,
    process::{self, Stdio},
    thread,
    time::{Duration, Instant},
};

use bastide_protocol::{Reason, api::ImportRefusal, limits};
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{Imported, Importer, form};
use crate::ops::shares::threads::lower_priority;

/// The most that a worker may answer: a scenery and a picture, in Base64.
const OUTCOME_BYTES: u64 = 3 * limits::SCENERY_BYTES as u64;
/// How often a worker looks at its memory and its time.
const WATCH_PERIOD: Duration = Duration::from_millis(2);
/// How long a worker may wait for a core on a busy machine, in all.
const WAITING: Duration = Duration::from_secs(120);
const OUT_OF_MEMORY: i32 = 71;
const OUT_OF_TIME: i32 = 72;

pub(super) type Outcome = Result<Imported, ImportRefusal>;

/// The command that starts a process which calls [`Importer::work`].
pub struct ImportWorker {
    /// The program, which is usually the server's own.
    pub program: PathBuf,
    /// Its arguments.
    pub arguments: Vec<OsString>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub content_type: String,
    pub memory_mib: u32,
    pub seconds: u32,
}

impl Job {
    fn time(&self) -> Duration {
        Duration::from_secs(self.seconds.into())
    }

    /// Why a worker that ended with this code, or by a signal, has no outcome.
    fn refusal(&self, code: Option<i32>) -> ImportRefusal {
        const ADVICE: &str = "choose a smaller part, or import it with the command line";
        let (reason, message) = match (code, self.memory_mib, self.seconds) {
            (Some(OUT_OF_MEMORY), mib, _) => (
                Reason::TooLarge,
                format!("it needs over {mib} MiB of memory; {ADVICE} (limits.import_memory_mib)"),
            ),
            (Some(OUT_OF_TIME), _, seconds) => (
                Reason::TooLarge,
                format!("it needs over {seconds} s of a core; {ADVICE} (limits.import_seconds)"),
            ),
            _ => {
                tracing::warn!(?code, "an importer failed");
                (Reason::Invalid, "the importer failed on these files".into())
            }
        };
        ImportRefusal { reason, message, settings: Vec::new() }
    }
}

impl ImportWorker {
    /// Dropping the future kills the process.
    pub(super) async fn run(&self, job: &Job, body: Vec<u8>) -> io::Result<Outcome> {
        let mut command = tokio::process::Command::new(&self.program);
        command.args(&self.arguments).kill_on_drop(true);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (mut input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let head = serde_json::to_string(job)? + "\n";
        let write = async move {
            input.write_all(head.as_bytes()).await?;
            input.write_all(&body).await
        };
        let exchange = async {
            // A worker that stops reading says why by its exit code.
            let _ = write.await;
            let mut answer = Vec::new();
            output.take(OUTCOME_BYTES).read_to_end(&mut answer).await?;
            io::Result::Ok((child.wait().await?, answer))
        };
        match tokio::time::timeout(job.time() + WAITING, exchange).await?? {
            (status, answer) if status.success() => Ok(serde_json::from_slice(&answer)?),
            (status, _) => Ok(Err(job.refusal(status.code()))),
        }
    }
}

impl Importer {
    /// Does the one import that a server writes to standard input, and answers on standard output. It
    /// ends the process if the import goes past the server's limits.
    pub fn work(&self) -> io::Result<()> {
        let (mut input, mut head, mut body) = (io::stdin().lock(), String::new(), Vec::new());
        input.read_line(&mut head)?;
        let job: Job = serde_json::from_str(&head)?;
        let (most_bytes, most_time) = (u64::from(job.memory_mib) << 20, job.time());
        thread::Builder::new().spawn(move || watch(most_bytes, most_time))?;
        // Only now, so that the watching thread goes before this one.
        lower_priority();
        input.read_to_end(&mut body)?;
        let mut output = io::BufWriter::new(io::stdout().lock());
        serde_json::to_writer(&mut output, &self.outcome(&job.content_type, body))?;
        output.flush()
    }

    fn outcome(&self, content_type: &str, body: Vec<u8>) -> Outcome {
        let invalid = |why: &str| self.refusal(Reason::Invalid, why);
        let request = form::read(self, content_type, body.into()).now_or_never();
        let request = request.unwrap_or_else(|| Err("the request is cut off".into()));
        let request = request.map_err(|why| invalid(&why))?;
        let mut imported = (self.read)(&request).map_err(|why| invalid(&why.to_string()))?;
        if imported.scenery.len() > limits::SCENERY_BYTES {
            let mib = limits::SCENERY_BYTES >> 20;
            let why = format!("the result is over the limit of {mib} MiB; choose a smaller part");
            return Err(self.refusal(Reason::TooLarge, &why));
        }
        imported.notes.iter_mut().for_each(|note| *note = self.reword(note).0);
        Ok(imported)
    }
}

/// Ends the process at either limit. An allocator may reserve far more than it uses, so the system's
/// limit on address space would not do.
fn watch(most_bytes: u64, most_time: Duration) {
    let began = Instant::now();
    while used_time().unwrap_or_else(|| began.elapsed()) < most_time {
        if used_bytes().is_some_and(|used| used > most_bytes) {
            process::exit(OUT_OF_MEMORY);
        }
        thread::sleep(WATCH_PERIOD);
    }
    process::exit(OUT_OF_TIME);
}

/// This process's CPU time, which does not grow while matches keep it waiting.
#[cfg(unix)]
fn used_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().ok()
}

#[cfg(not(unix))]
fn used_time() -> Option<Duration> {
    None
}

/// The memory that this process has written to. Only Linux tells.
fn used_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = |key| {
        let line = status.lines().find_map(|line| line.strip_prefix(key))?;
        line.split_whitespace().next()?.parse::<u64>().ok()
    };
    Some((kib("RssAnon:")? + kib("VmSwap:").unwrap_or(0)) << 10)
}
