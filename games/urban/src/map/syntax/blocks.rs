//! The blocks that one can walk round, and which of them no ring of lines tells apart yet.
//!
//! A ray runs south from each block. A ring goes round a block if it crosses its ray an odd number
//! of times.

use glam::DVec2;

use super::{TooIntricate, area::Area};

/// The most blocks.
const BLOCKS: usize = 8000;

/// For each block, whether a path crosses its ray an odd number of times.
#[derive(Clone)]
pub(super) struct Parity(Vec<u64>);

impl Parity {
    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own ^= other);
    }

    fn is_odd(&self, block: usize) -> bool {
        self.0[block / 64] >> (block % 64) & 1 == 1
    }
}

pub(super) struct Blocks {
    /// The middle of a cell of each, from west to east. The first is the outside, and has no ray.
    pub points: Vec<DVec2>,
    /// The sets of two or more that are inside the same rings.
    together: Vec<Vec<usize>>,
}

impl Blocks {
    /// Solid cells that touch at a corner are one block, for nobody can pass between them.
    pub fn new(area: &Area) -> Result<Self, TooIntricate> {
        let (mut is_seen, width) = (area.is_open.clone(), area.size.x as usize);
        let (mut points, mut stack) = (Vec::new(), Vec::new());
        for first in 0..is_seen.len() {
            if is_seen[first] {
                continue;
            }
            let mut cells = 0;
            stack.push(first);
            // Whole runs are filled. One that wraps into the next row is part of the outside.
            while let Some(start) = stack.pop() {
                if is_seen[start] {
                    continue;
                }
                let low = is_seen[..start].iter().rposition(|&it| it).map_or(0, |it| it + 1);
                let high = is_seen[start..]
                    .iter()
                    .position(|&it| it)
                    .map_or(is_seen.len(), |it| start + it);
                is_seen[low..high].fill(true);
                cells += high - low;
                let below = low.saturating_sub(width + 1)..(high + 1).saturating_sub(width);
                for row in [below, low + width - 1..(high + width + 1).min(is_seen.len())] {
                    let begins = |&it: &usize| !is_seen[it] && (it == row.start || is_seen[it - 1]);
                    stack.extend(row.clone().filter(begins));
                }
            }
            points.extend((first == 0 || cells >= area.least_block()).then(|| area.middle(first)));
        }
        TooIntricate::check(points.len(), BLOCKS)?;
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let together = Vec::from_iter((points.len() > 1).then(|| (0..points.len()).collect()));
        Ok(Self { points, together })
    }

    /// Also counts the steps that it took.
    pub fn parity(&self, path: &[DVec2]) -> (Parity, usize) {
        let mut parity = Parity(vec![0; self.points.len().div_ceil(64)]);
        let mut steps = 2 * parity.0.len();
        for &[a, b] in path.array_windows() {
            let (west, east) = if a.x < b.x { (a, b) } else { (b, a) };
            let [low, high] =
                [west, east].map(|end| self.points.partition_point(|it| it.x < end.x));
            for block in low..high {
                let is_north = (east - west).perp_dot(self.points[block] - west) > 0.0;
                parity.0[block / 64] ^= u64::from(is_north) << (block % 64);
            }
            steps += 10 + high - low;
        }
        (parity, steps)
    }

    /// How many blocks have no ring of their own yet.
    pub fn unringed(&self) -> usize {
        self.together.iter().map(Vec::len).sum()
    }

    /// Whether a ring goes between blocks that no other has.
    pub fn is_new(&self, ring: &Parity) -> bool {
        let is_split =
            |set: &Vec<usize>| set.iter().any(|&it| ring.is_odd(it) != ring.is_odd(set[0]));
        ring.0.iter().any(|&word| word != 0) && self.together.iter().any(is_split)
    }

    pub fn add_ring(&mut self, ring: &Parity) {
        if self.is_new(ring) {
            let inside = |set: &mut Vec<usize>| set.extract_if(.., |it| ring.is_odd(*it)).collect();
            let parts: Vec<Vec<usize>> = self.together.iter_mut().map(inside).collect();
            self.together.extend(parts);
            self.together.retain(|set| set.len() > 1);
        }
    }
}
