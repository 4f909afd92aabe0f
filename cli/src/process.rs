//! This process's environment, limits and signals.

use anyhow::Result;

/// A variable of the environment. An empty one counts as unset, as it is what `NAME=$OTHER` leaves.
pub fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// This program's file. On Linux it is the one that is running, even once an upgrade has replaced it.
pub fn own_program() -> std::io::Result<std::path::PathBuf> {
    let running = std::path::Path::new("/proc/self/exe");
    if running.exists() { Ok(running.into()) } else { std::env::current_exe() }
}

/// Keeps `exec:` bots from reading this process's environment and memory in /proc.
pub fn hide_memory() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
}

/// Raises the limit on open files: each WebSocket is one, and the usual soft limit is 1,024.
pub fn raise_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let limit = getrlimit(Resource::Nofile);
        let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
    }
}

/// Resolves at Ctrl-C or SIGTERM. They are caught from this call on.
#[cfg(unix)]
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Has an item for each SIGHUP, which is caught from this call on.
#[cfg(unix)]
pub fn hangups() -> Result<impl futures_util::Stream<Item = ()> + Unpin> {
    let mut hangups = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
    Ok(futures_util::stream::poll_fn(move |context| hangups.poll_recv(context)))
}

/// Never has an item.
#[cfg(not(unix))]
pub fn hangups() -> Result<impl futures_util::Stream<Item = ()> + Unpin> {
    Ok(futures_util::stream::pending())
}

/// Resolves at Ctrl-C.
#[cfg(not(unix))]
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
