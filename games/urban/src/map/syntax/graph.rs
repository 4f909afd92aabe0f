//! The graph of the lines' crossings as it grows, with its connected parts and its rings.

use glam::DVec2;

use super::{
    LINES, TooIntricate,
    blocks::{Blocks, Parity},
    segment::{Buckets, Segment},
    space::Space,
};

/// The most pairs of lines that meet.
const CROSSINGS: usize = 200_000;

pub(super) struct Graph<'a> {
    pub space: &'a Space<'a>,
    pub blocks: Blocks,
    pub lines: Vec<Segment>,
    pub meets: Vec<Vec<u32>>,
    crossings: usize,
    index: Buckets,
    /// For each line, the first line of its connected part, and the parity of a path along lines
    /// from the start of that to its own start.
    roots: Vec<(usize, Parity)>,
    /// For each such first line, the lines of its part.
    members: Vec<Vec<usize>>,
    parts: usize,
}

impl<'a> Graph<'a> {
    pub fn new(space: &'a Space) -> Result<Self, TooIntricate> {
        let (blocks, index) = (Blocks::new(space.area)?, Buckets::new(space.area.size));
        let (lines, meets, roots, members) = Default::default();
        Ok(Self { space, blocks, lines, meets, crossings: 0, index, roots, members, parts: 0 })
    }

    /// Whether it is connected, and has a ring round every block.
    pub fn is_whole(&self) -> bool {
        self.parts <= 1 && self.blocks.unringed() == 0
    }

    fn crossings(&mut self, line: &Segment) -> Vec<(usize, DVec2)> {
        let mut found = Vec::new();
        let looked_at = self.index.along(line, |other| {
            found.extend(line.crossing(&self.lines[other]).map(|at| (other, at)));
        });
        self.space.spend(2 * looked_at);
        found
    }

    /// The part that a line is in, and the parity of the path from that part's root along the line
    /// to the first point of `onward`, and on through the others.
    fn path_from(&self, line: usize, onward: &[DVec2]) -> (usize, Parity) {
        let (mut parity, steps) = self.blocks.parity(&[&[self.lines[line].from], onward].concat());
        self.space.spend(steps + self.blocks.unringed());
        parity.add(&self.roots[line].1);
        (self.roots[line].0, parity)
    }

    /// Whether two paths that end at the same point join two parts, or close a new ring.
    fn are_new(&self, a: &(usize, Parity), (part, mut ring): (usize, Parity)) -> bool {
        ring.add(&a.1);
        a.0 != part || self.blocks.is_new(&ring)
    }

    /// Whether it lacks a way like `path`, which leads from a point of one line to a point of another.
    pub fn lacks(&self, [a, b]: [usize; 2], path: &[DVec2]) -> bool {
        self.are_new(&self.path_from(a, path), self.path_from(b, &path[path.len() - 1..]))
    }

    /// Whether a line would join two parts, or close a new ring.
    pub fn gains_by(&mut self, line: &Segment) -> bool {
        let crossings = self.crossings(line);
        let mut paths =
            crossings.iter().map(|&(other, at)| self.path_from(other, &[at, line.from]));
        paths.next().is_some_and(|first| paths.any(|path| self.are_new(&first, path)))
    }

    /// A line that it has is not added again.
    pub fn add(&mut self, line: Segment) -> Result<(), TooIntricate> {
        let (own, crossings) = (self.lines.len(), self.crossings(&line));
        if crossings.iter().any(|&(other, _)| self.lines[other] == line) {
            return Ok(());
        }
        self.lines.push(line);
        self.index.push_segment(&line);
        self.meets.push(crossings.iter().map(|&(other, _)| other as u32).collect());
        self.roots.push((own, self.blocks.parity(&[]).0));
        self.members.push(vec![own]);
        self.parts += 1;
        self.crossings += crossings.len();
        for (other, at) in crossings {
            self.meets[other].push(own as u32);
            let ((a, mut parity), (b, rest)) =
                (self.path_from(own, &[at]), self.path_from(other, &[at]));
            parity.add(&rest);
            if a == b { self.blocks.add_ring(&parity) } else { self.join([a, b], &parity) }
        }
        TooIntricate::check(self.lines.len(), LINES)?;
        TooIntricate::check(self.crossings, CROSSINGS)?;
        self.space.check_work()
    }

    /// Makes two parts one. `between` is the parity of the path from one root to the other.
    fn join(&mut self, mut parts: [usize; 2], between: &Parity) {
        parts.sort_by_key(|&part| self.members[part].len());
        let [small, large] = parts;
        for line in std::mem::take(&mut self.members[small]) {
            self.roots[line].0 = large;
            self.roots[line].1.add(between);
            self.members[large].push(line);
        }
        self.parts -= 1;
    }
}
