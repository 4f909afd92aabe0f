//! Running one job for each region, on threads that the caller lends.

use std::{cmp::Reverse, sync::Mutex};

use super::RegionTree;

/// Threads for a tick.
pub trait Workers: Send + Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// Calls `job` with each number below the count, side by side, and waits for all. A panic in
    /// one of them is the caller's.
    fn run(&self, job: &(dyn Fn(usize) + Sync));
}

/// Does `job` for the item of each leaf. A worker takes its own and then the others', each from the
/// heaviest down, so that nobody begins a long job when the rest are nearly done.
pub(super) fn share<I: Send, O: Send>(
    RegionTree { leaves, sharding, .. }: &RegionTree,
    items: impl Iterator<Item = I>,
    job: impl Fn(usize, I) -> O + Sync,
) -> Vec<O> {
    let Some(workers) = sharding.workers.as_ref().filter(|_| leaves.len() > 1) else {
        return items.enumerate().map(|(index, item)| job(index, item)).collect();
    };
    let slots: Vec<_> = items.map(|item| Mutex::new((Some(item), None))).collect();
    let mut order: Vec<_> = (0..slots.len()).collect();
    order.sort_by_key(|&index| Reverse((leaves[index].effort, leaves[index].load)));
    workers.run(&|worker| {
        let own = order.iter().filter(|&&index| leaves[index].worker == worker);
        for &index in own.chain(&order) {
            if let Ok(mut slot) = slots[index].try_lock()
                && let Some(item) = slot.0.take()
            {
                slot.1 = Some(job(index, item));
            }
        }
    });
    let outputs = slots.into_iter().map(|slot| slot.into_inner().ok()?.1);
    outputs.collect::<Option<_>>().expect("the workers have run every job")
}
