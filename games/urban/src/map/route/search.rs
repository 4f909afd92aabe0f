//! A* over anything whose places are numbered.

use std::{cmp::Reverse, collections::BinaryHeap};

/// What a [`search`] came to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// From the start to the goal, both included, or `None` if there is no way.
    pub path: Option<Vec<usize>>,
    /// What that costs.
    pub cost: f64,
    /// How many places it looked at.
    pub effort: u32,
}

/// The cheapest way from `start` to a place that `is_goal`, among `count` places. `steps` gives the
/// neighbours of a place with their costs, and `estimate` must not overrate the rest of the way, or
/// else the way found is only a good one. Nothing is negative.
pub fn search<S: Iterator<Item = (usize, f64)>>(
    count: usize,
    start: usize,
    mut steps: impl FnMut(usize) -> S,
    estimate: impl Fn(usize) -> f64,
    is_goal: impl Fn(usize) -> bool,
) -> Found {
    const DONE: u32 = 1 << 31;
    // Zeros cost nothing to make, so each holds the place before it plus one, and 0 means unseen.
    let (mut costs, mut before) = (vec![0.0; count], vec![0u32; count]);
    // Numbers that are not negative sort as their bits do.
    let (mut open, mut effort) = (BinaryHeap::from([Reverse((0, start as u32))]), 0);
    before[start] = start as u32 + 1;
    while let Some(Reverse((_, place))) = open.pop() {
        let place = place as usize;
        if before[place] & DONE != 0 {
            continue;
        }
        if is_goal(place) {
            let back = |&it: &usize| (it != start).then(|| (before[it] & !DONE) as usize - 1);
            let mut path: Vec<_> = std::iter::successors(Some(place), back).collect();
            path.reverse();
            return Found { path: Some(path), cost: costs[place], effort };
        }
        before[place] |= DONE;
        effort += 1;
        for (next, step) in steps(place) {
            let cost = costs[place] + step;
            if before[next] == 0 || (before[next] & DONE == 0 && cost < costs[next]) {
                (costs[next], before[next]) = (cost, place as u32 + 1);
                open.push(Reverse(((cost + estimate(next)).to_bits(), next as u32)));
            }
        }
    }
    Found { path: None, cost: f64::INFINITY, effort }
}
