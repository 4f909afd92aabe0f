//! Keeps a server on one core, and its load on the others.

use std::{
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use anyhow::{Context, Result, ensure};
use tokio::{runtime, task::spawn_blocking};

use super::ServerProcess;

/// Starts a server with all its threads on the first core, and runs what `load` makes of it on the rest.
pub async fn on_one_core<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
    data: &Path,
    load: impl FnOnce(ServerProcess) -> F,
) -> Result<T> {
    let cores = core_affinity::get_core_ids().unwrap_or_default();
    ensure!(cores.len() > 1, "this benchmark needs a core for the server and one for its players");

    // A process inherits the core of the thread that starts it.
    let (own, handle, data) = (cores[0], runtime::Handle::current(), data.to_owned());
    let starting = thread::spawn(move || {
        ensure!(
            core_affinity::set_for_current(own),
            "this system cannot keep a process on one core"
        );
        handle.block_on(ServerProcess::serve("", &data, None))
    });
    let server =
        spawn_blocking(|| starting.join()).await?.ok().context("the server did not start")??;

    let (others, started) = (cores[1..].to_vec(), AtomicUsize::new(0));
    let mut players = runtime::Builder::new_multi_thread();
    players.enable_all().worker_threads(others.len()).on_thread_start(move || {
        core_affinity::set_for_current(others[started.fetch_add(1, Relaxed) % others.len()]);
    });
    let players = players.build()?;
    let outcome = players.spawn(load(server)).await;
    players.shutdown_background();
    outcome?
}
