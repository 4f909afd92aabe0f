//! Threads of their own for a kind of work, their priority, and the CPU time that they take.

use std::{cell::Cell, io, time::Duration};

use tokio::runtime::{Builder, Handle, Runtime};

pub(crate) struct Threads {
    runtime: Option<Runtime>,
    pub handle: Handle,
}

impl Threads {
    pub fn start(name: &str, count: usize, give_way: bool) -> io::Result<Self> {
        let mut builder = Builder::new_multi_thread();
        if give_way {
            builder.on_thread_start(lower_priority);
        }
        let runtime = builder.worker_threads(count).thread_name(name).enable_all().build()?;
        Ok(Self { handle: runtime.handle().clone(), runtime: Some(runtime) })
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        // A runtime's own drop blocks, which a task may not.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

/// Has the calling thread, and those that it starts, give way to the ones that serve moves: it gets
/// about a tenth of a core that both want. Only Linux has a priority for each thread.
pub fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, 10);
}

thread_local! {
    static LENT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// The CPU time that the calling thread has used, with what others have used for it.
pub(crate) fn cpu_time() -> Duration {
    #[cfg(unix)]
    let own = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime)
        .try_into()
        .unwrap_or_default();
    #[cfg(not(unix))]
    let own = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    LENT.get().saturating_add(own)
}

/// Counts time that other threads have used for the calling one.
pub(crate) fn lend_cpu_time(time: Duration) {
    LENT.set(LENT.get() + time);
}
