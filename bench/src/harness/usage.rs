//! Reads the CPU time and memory of processes.

use std::{collections::HashMap, time::Duration};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// What processes have used so far, at one moment.
pub struct Usage(System);

impl Usage {
    pub fn now() -> Self {
        let (mut system, wanted) =
            (System::new(), ProcessRefreshKind::nothing().with_cpu().with_memory());
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted.without_tasks());
        Self(system)
    }

    /// The CPU time of the calling thread, finely enough to time a few milliseconds.
    #[cfg(unix)]
    pub fn own_thread() -> Duration {
        let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
        time.try_into().unwrap_or_default()
    }

    #[cfg(not(unix))]
    pub fn own_thread() -> Duration {
        Self::now().cpu(std::process::id())
    }

    /// User and system time, in all threads.
    pub fn cpu(&self, process: u32) -> Duration {
        let found = self.0.process(Pid::from_u32(process));
        Duration::from_millis(found.map_or(0, |process| process.accumulated_cpu_time()))
    }

    pub fn resident_bytes(&self, process: u32) -> u64 {
        self.0.process(Pid::from_u32(process)).map_or(0, |process| process.memory())
    }

    /// Kills the processes that this one has started.
    pub fn kill_children(&self) {
        let own = Some(Pid::from_u32(std::process::id()));
        for child in self.0.processes().values().filter(|it| it.parent() == own) {
            child.kill();
        }
    }

    /// The time that this machine's Postgres has used since `earlier`, if it has one.
    pub fn postgres_cpu_since(&self, earlier: &Self) -> Option<Duration> {
        let times = |usage: &Self| -> HashMap<_, _> {
            let processes = usage.0.processes().iter().filter(|(_, it)| it.name() == "postgres");
            processes.map(|(&id, process)| (id, process.accumulated_cpu_time())).collect()
        };
        let (before, after) = (times(earlier), times(self));
        let used = after.iter().map(|(id, ms)| ms.saturating_sub(*before.get(id).unwrap_or(&0)));
        (!after.is_empty()).then(|| Duration::from_millis(used.sum()))
    }
}
