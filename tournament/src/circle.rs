//! The pairs of a round robin, indexed by the first cycle that they lack and listed by the circle method.
//!
//! Entrants are named by their position in the order of numbers, and a pair has the lower one first.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    iter,
    ops::Range,
};

use crate::bit_set::BitSet;

#[derive(Default)]
pub(crate) struct Circle {
    /// For each position, the later positions by the first cycle in which they have yet to meet it.
    due: Vec<BTreeMap<u32, BitSet>>,
}

impl Circle {
    /// Makes room for an entrant who has met nobody.
    pub fn insert(&mut self, position: usize) {
        for (own, row) in self.due.iter_mut().enumerate() {
            row.values_mut().for_each(|others| others.shift_from(position));
            if own < position {
                row.entry(0).or_default().insert(position);
            }
        }
        let later = (position + 1..=self.due.len()).collect();
        self.due.insert(position, BTreeMap::from([(0, later)]));
    }

    /// Moves a pair on from one cycle to a later one.
    pub fn advance(&mut self, [a, b]: [usize; 2], from: u32, to: u32) {
        let row = &mut self.due[a];
        let others = row.entry(from).or_default();
        others.remove(b);
        if others.is_empty() {
            row.remove(&from);
        }
        row.entry(to).or_default().insert(b);
    }

    /// The first cycle that any two of these lack.
    pub fn first_cycle(&self, among: &BitSet) -> Option<u32> {
        let rows = self.due.iter().enumerate().filter(|&(own, _)| among.contains(own));
        let firsts = rows.filter_map(|(own, row)| {
            let later = own + 1..self.due.len();
            row.iter().find(|(_, others)| others.first_shared(among, later.clone()).is_some())
        });
        firsts.map(|(&cycle, _)| cycle).min()
    }

    /// The first of `among` in the range with which `own` lacks a cycle up to this one.
    fn first_due(
        &self,
        own: usize,
        cycle: u32,
        among: &BitSet,
        range: Range<usize>,
    ) -> Option<usize> {
        let sets = self.due[own].range(..=cycle);
        sets.filter_map(|(_, others)| others.first_shared(among, range.clone())).min()
    }

    /// The pairs with one from each set that lack a cycle up to this one.
    pub fn between(&self, sets: [&BitSet; 2], cycle: u32) -> impl Iterator<Item = [usize; 2]> {
        let count = self.due.len();
        let rows = (0..count).filter_map(move |own| {
            Some((own, sets[1 - sets.iter().position(|set| set.contains(own))?]))
        });
        rows.flat_map(move |(own, others)| {
            let after = move |&last: &usize| self.first_due(own, cycle, others, last + 1..count);
            iter::successors(after(&own), after).map(move |other| [own, other])
        })
    }

    /// Up to `most` pairs of the free that lack a cycle up to this one, in the order of the circle method.
    ///
    /// An odd number of positions is on the circle, where two meet in the round that is their sum. The one
    /// that an even field has left over meets whoever would meet itself.
    pub fn pairs(
        &self,
        cycle: u32,
        mut free: BitSet,
        is_simultaneous: bool,
        most: usize,
    ) -> Vec<[usize; 2]> {
        let count = self.due.len();
        let circle = count.saturating_sub(1) | 1;
        let head = |own: usize, free: &BitSet, range: Range<usize>| {
            let other = self.first_due(own, cycle, free, range.clone())?;
            let round = (own + if other == circle { own } else { other }) % circle;
            Some(Reverse((round, own, other, range.end)))
        };
        // An entrant's later opponents form three runs, in each of which the rounds rise.
        let mut heads = BinaryHeap::new();
        for own in (0..circle).filter(|&own| free.contains(own)) {
            let wrap = (circle - own).max(own + 1);
            let runs = [own + 1..wrap, wrap..circle, circle..count];
            heads.extend(runs.into_iter().filter_map(|run| head(own, &free, run)));
        }
        let mut pairs = vec![];
        while pairs.len() < most
            && let Some(Reverse((_, own, other, end))) = heads.pop()
        {
            if free.contains(own) && free.contains(other) {
                pairs.push([own, other]);
                if !is_simultaneous {
                    free.remove(own);
                    free.remove(other);
                }
            }
            if free.contains(own) {
                heads.extend(head(own, &free, other + 1..end));
            }
        }
        pairs
    }
}
