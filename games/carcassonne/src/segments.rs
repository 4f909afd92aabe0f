//! The segments on the board, joined into features as tiles are laid.

use crate::{Kind, shape::Segment};

/// A segment on the board, numbered in the order of laying. The box holds 243.
pub(crate) type SegmentId = u8;

/// One segment. The fields from `size` on describe its whole feature, and hold only at the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Node {
    /// The segment that stands for the feature.
    pub root: SegmentId,
    /// The members of a feature form a ring.
    next: SegmentId,
    /// The index of its tile on the board.
    pub tile: u8,
    size: u8,
    /// Edges of a city or road that face an empty cell, or empty cells around a cloister.
    pub open: u8,
    pub pennants: u8,
    pub followers: u8,
}

/// Disjoint sets in which every member names its root. Joining relabels the smaller set, so
/// reading never writes, and a search can ask questions of a shared position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Segments {
    /// As long as a byte can count, which spares every bounds check.
    nodes: [Node; 256],
    len: u8,
}

impl Segments {
    pub fn new() -> Self {
        Self { nodes: [Node::default(); 256], len: 0 }
    }

    pub fn len(&self) -> u8 {
        self.len
    }

    /// Adds a feature of one segment.
    pub fn push(&mut self, tile: u8, segment: &Segment) {
        let id = self.len;
        let open = if segment.kind == Kind::Field { 0 } else { segment.points.len() as u8 };
        let pennants = segment.pennant.into();
        self[id] = Node { root: id, next: id, tile, size: 1, open, pennants, followers: 0 };
        self.len += 1;
    }

    /// The root of the feature that `id` belongs to.
    pub fn feature(&self, id: SegmentId) -> &Node {
        &self[self[id].root]
    }

    pub fn feature_mut(&mut self, id: SegmentId) -> &mut Node {
        let root = self[id].root;
        &mut self[root]
    }

    /// Makes one feature of those of `a` and `b`, with `closed` fewer open edges.
    pub fn join(&mut self, a: SegmentId, b: SegmentId, closed: u8) {
        let (mut kept, mut lost) = (self[a].root, self[b].root);
        if kept != lost {
            if self[kept].size < self[lost].size {
                (kept, lost) = (lost, kept);
            }
            let mut member = lost;
            while self[member].root != kept {
                self[member].root = kept;
                member = self[member].next;
            }
            let absorbed = self[lost];
            self[lost].next = self[kept].next;
            let root = &mut self[kept];
            root.next = absorbed.next;
            root.size += absorbed.size;
            root.open += absorbed.open;
            root.pennants += absorbed.pennants;
            root.followers += absorbed.followers;
        }
        self[kept].open -= closed;
    }

    /// Every segment of the feature that `id` belongs to.
    pub fn members(&self, id: SegmentId) -> impl Iterator<Item = SegmentId> {
        std::iter::successors(Some(id), move |&at| Some(self[at].next).filter(|&next| next != id))
    }
}

impl std::ops::Index<SegmentId> for Segments {
    type Output = Node;

    fn index(&self, id: SegmentId) -> &Node {
        &self.nodes[usize::from(id)]
    }
}

impl std::ops::IndexMut<SegmentId> for Segments {
    fn index_mut(&mut self, id: SegmentId) -> &mut Node {
        &mut self.nodes[usize::from(id)]
    }
}

/// A set of segments, for counting each feature once.
#[derive(Default)]
pub(crate) struct SegmentSet([u64; 4]);

impl SegmentSet {
    /// Whether `id` is new.
    pub fn insert(&mut self, id: SegmentId) -> bool {
        let (word, bit) = (&mut self.0[usize::from(id / 64)], 1 << (id % 64));
        let new = *word & bit == 0;
        *word |= bit;
        new
    }
}
