//! Finds where a net of springs comes to rest, by Gaussian elimination in the order of least degree.
//! No weight is ever subtracted from another, so the weakest springs keep their precision.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use glam::DVec2;

use super::{ImplosionError, SOLVER_STEPS};

#[derive(Clone, Default)]
struct Node {
    /// The stiffness of its spring to each free node.
    links: BTreeMap<u32, f64>,
    /// That of all its springs to pinned nodes, and the sum of their places weighed by it.
    anchorage: f64,
    pull: DVec2,
}

impl Node {
    fn stiffness(&self) -> f64 {
        self.anchorage + self.links.values().sum::<f64>()
    }
}

/// Springs of no length between numbered nodes, of which the first are pinned.
pub struct Springs {
    pinned: Vec<DVec2>,
    nodes: Vec<Node>,
}

impl Springs {
    pub fn new(pinned: Vec<DVec2>, count: usize) -> Self {
        Self { pinned, nodes: vec![Node::default(); count] }
    }

    pub fn join(&mut self, [a, b]: [usize; 2], stiffness: f64) {
        for (own, other) in [(a, b), (b, a)].into_iter().filter(|it| it.0 >= self.pinned.len()) {
            let node = &mut self.nodes[own];
            match self.pinned.get(other) {
                Some(&place) => {
                    node.anchorage += stiffness;
                    node.pull += place * stiffness;
                }
                None => *node.links.entry(other as u32).or_default() += stiffness,
            }
        }
    }

    /// The place of every node. Each free one is at the weighted mean of its neighbours.
    pub fn settle(mut self) -> Result<Vec<DVec2>, ImplosionError> {
        let order = self.eliminate_all()?;
        let mut places = self.pinned;
        places.resize(self.nodes.len(), DVec2::ZERO);
        for &number in order.iter().rev() {
            let node = &self.nodes[number];
            let pulls = node.links.iter().map(|(&it, &stiffness)| places[it as usize] * stiffness);
            places[number] = (node.pull + pulls.sum::<DVec2>()) / node.stiffness();
        }
        Ok(places)
    }

    /// The free nodes, in an order in which each is left with springs to later ones alone.
    fn eliminate_all(&mut self) -> Result<Vec<usize>, ImplosionError> {
        let entry = |nodes: &[Node], number: usize| Reverse((nodes[number].links.len(), number));
        let free = self.pinned.len()..self.nodes.len();
        let mut queue: BinaryHeap<_> = free.map(|it| entry(&self.nodes, it)).collect();
        let (mut order, mut is_gone, mut steps) = (Vec::new(), vec![false; self.nodes.len()], 0);
        while let Some(Reverse((degree, number))) = queue.pop() {
            if is_gone[number] || degree != self.nodes[number].links.len() {
                continue;
            }
            steps += (degree as u64).pow(2);
            if steps > SOLVER_STEPS {
                return Err(ImplosionError::TooManyObstacles);
            }
            self.eliminate(number);
            is_gone[number] = true;
            order.push(number);
            let neighbours = self.nodes[number].links.keys();
            queue.extend(neighbours.map(|&it| entry(&self.nodes, it as usize)));
        }
        Ok(order)
    }

    /// Replaces a node by springs between its neighbours, which hold them as it did.
    fn eliminate(&mut self, number: usize) {
        let gone = std::mem::take(&mut self.nodes[number]);
        let total = gone.stiffness();
        for (&neighbour, &stiffness) in &gone.links {
            let (node, share) = (&mut self.nodes[neighbour as usize], stiffness / total);
            node.links.remove(&(number as u32));
            node.anchorage += gone.anchorage * share;
            node.pull += gone.pull * share;
            for (&other, &stiffness) in gone.links.iter().filter(|it| *it.0 != neighbour) {
                *node.links.entry(other).or_default() += stiffness * share;
            }
        }
        self.nodes[number] = gone;
    }
}
