//! Joins ways end to end into rings, and into the pieces that are left where a file lacks a part.

use std::collections::{HashMap, HashSet};

use glam::DVec2;

use super::{
    bounds::Place,
    extract::Line,
    geometry::{Ring, Segment, edges, segments},
};

/// The edge of an area, as far as a file has it.
#[derive(Default)]
pub(super) struct Outline {
    pub rings: Vec<Ring>,
    /// Lines that do not close. None is empty.
    pub pieces: Vec<Vec<DVec2>>,
    /// Pairs of pieces of which the second follows the first, after nodes that are missing.
    pub successors: Vec<[usize; 2]>,
}

fn length(line: &Line) -> f64 {
    line.array_windows().filter_map(|&[a, b]| Some((a? - b?).as_dvec2().length())).sum()
}

/// Joins lines that end at the same place. A chain runs the way that most of its length does.
fn chains<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<Line> {
    // A line that is there twice would cancel itself.
    let mut seen = HashSet::new();
    let mut lines: Vec<_> = lines.filter(|it| it.len() > 1 && seen.insert(*it)).map(Some).collect();
    let (mut starts, mut ends) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for (index, line) in lines.iter().flatten().enumerate() {
        starts.entry(line[0]).or_default().push(index);
        ends.entry(line[line.len() - 1]).or_default().push(index);
    }
    let mut chains = Vec::new();
    for first in 0..lines.len() {
        let Some(mut chain) = lines[first].take().cloned() else { continue };
        let mut forward = length(&chain);
        // It grows at its end, and then, turned round, at its start.
        for sign in [1.0, -1.0] {
            while let Some(&end) = chain.last().filter(|&&end| end.is_some() && end != chain[0]) {
                let mut next = |at: &mut HashMap<_, Vec<usize>>| {
                    let indices = at.get_mut(&end)?;
                    std::iter::from_fn(|| indices.pop()).find_map(|index| lines[index].take())
                };
                let [agreeing, opposed] =
                    if sign > 0.0 { [&mut starts, &mut ends] } else { [&mut ends, &mut starts] };
                let Some(line) = next(agreeing).or_else(|| next(opposed)) else { break };
                if line[0] == end {
                    chain.extend(&line[1..]);
                    forward += sign * length(line);
                } else {
                    chain.extend(line.iter().rev().skip(1));
                    forward -= sign * length(line);
                }
            }
            chain.reverse();
        }
        if forward < 0.0 {
            chain.reverse();
        }
        chains.push(chain);
    }
    chains
}

impl Outline {
    pub fn add<'a>(
        &mut self,
        lines: impl Iterator<Item = &'a Line>,
        project: impl Fn(Place) -> DVec2,
    ) {
        for mut chain in chains(lines) {
            let is_closed = chain[0].is_some() && chain.first() == chain.last();
            let gap = chain.iter().position(Option::is_none);
            if is_closed {
                chain.pop();
                chain.rotate_left(gap.unwrap_or(0));
            }
            let stretches = chain.split(Option::is_none).filter(|it| !it.is_empty());
            let stretches =
                stretches.map(|it| it.iter().flatten().map(|&it| project(it)).collect());
            if is_closed && gap.is_none() {
                self.rings.extend(stretches);
                continue;
            }
            let first = self.pieces.len();
            self.pieces.extend(stretches);
            let end = self.pieces.len();
            self.successors.extend((first + 1..end).map(|next| [next - 1, next]));
            self.successors.extend(is_closed.then(|| [end - 1, first]));
        }
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment> + Clone {
        let pieces = self.pieces.iter().flat_map(|piece| segments(piece));
        self.rings.iter().flat_map(|ring| edges(ring)).chain(pieces)
    }

    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        self.rings.iter().chain(&self.pieces).flatten().copied()
    }
}
