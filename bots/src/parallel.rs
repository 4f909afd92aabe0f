//! Training on several threads, with the same result as on one.

use std::{num::NonZero, panic, thread};

pub fn cores() -> NonZero<usize> {
    thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

/// The results of so many jobs, in order.
pub fn map<T: Send>(
    threads: NonZero<usize>,
    jobs: usize,
    job: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let share = jobs.div_ceil(threads.get()).max(1);
    let work = |first: usize| -> Vec<T> { (first..jobs.min(first + share)).map(&job).collect() };
    thread::scope(|scope| {
        let spawn = |first| scope.spawn(move || work(first));
        let threads: Vec<_> = (0..jobs).step_by(share).map(spawn).collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results.flat_map(|it| it.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
    })
}
