//! Dividing entrants into heats, given what it costs to have any two of them in the same one.

use crate::Format;

const MOST_PASSES: usize = 4;

/// The sizes of the heats for so many entrants, the largest first. They may leave some over.
pub(crate) fn sizes(format: &Format, entrants: usize) -> Vec<usize> {
    let seats = format.roles.len();
    let heats = entrants.div_ceil(seats);
    if entrants < heats * format.min_seats as usize {
        return vec![seats; entrants / seats];
    }
    (0..heats).map(|heat| entrants / heats + usize::from(heat < entrants % heats)).collect()
}

/// Begins each heat with the first who is left in the queue, and adds whoever costs least beside those
/// in it, the earlier of equals.
pub(crate) fn fill(
    queue: Vec<usize>,
    sizes: &[usize],
    cost: impl Fn(usize, usize) -> u64,
) -> Vec<Vec<usize>> {
    let mut queue: Vec<_> = queue.into_iter().map(|entrant| (entrant, 0)).collect();
    let heat = |&size: &usize| {
        queue.iter_mut().for_each(|(_, sum)| *sum = 0);
        let mut heat = Vec::with_capacity(size);
        while let Some(best) = (0..queue.len()).min_by_key(|&index| queue[index].1) {
            let (chosen, _) = queue.remove(best);
            heat.push(chosen);
            if heat.len() == size {
                break;
            }
            queue.iter_mut().for_each(|(other, sum)| *sum += cost(chosen, *other));
        }
        heat
    };
    sizes.iter().map(heat).collect()
}

/// Swaps entrants between heats where that lowers the cost. Each heat is tried with those that hold the
/// next `reach` entrants.
pub(crate) fn improve(heats: &mut [Vec<usize>], reach: usize, cost: impl Fn(usize, usize) -> u64) {
    let beside = |heat: &[usize], seat: usize, entrant: usize| -> u64 {
        let others = heat.iter().enumerate().filter(|&(other, _)| other != seat);
        others.map(|(_, &other)| cost(entrant, other)).sum()
    };
    for _ in 0..MOST_PASSES {
        let mut has_swapped = false;
        let mut rest = &mut *heats;
        while let Some((own, later)) = rest.split_first_mut() {
            for other in later.iter_mut().take(reach.div_ceil(own.len())) {
                for a in 0..own.len() {
                    for b in 0..other.len() {
                        let now = beside(own, a, own[a]) + beside(other, b, other[b]);
                        if beside(own, a, other[b]) + beside(other, b, own[a]) < now {
                            std::mem::swap(&mut own[a], &mut other[b]);
                            has_swapped = true;
                        }
                    }
                }
            }
            rest = later;
        }
        if !has_swapped {
            break;
        }
    }
}
