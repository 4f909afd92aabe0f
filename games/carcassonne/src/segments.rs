//! The segments on the board, joined into features as tiles are laid.

use crate::{Kind, design::Segment, designs::DESIGNS};

/// A segment on the board, numbered in the order of laying.
pub(crate) type SegmentId = u16;

/// More than there are segments in all the sets together, and so more than any [`Feature::id`](crate::Feature::id).
pub const MAX_FEATURES: usize = {
    let (mut segments, mut index) = (0, 0);
    while index < DESIGNS.len() {
        segments += DESIGNS[index].copies as usize * DESIGNS[index].segments.len();
        index += 1;
    }
    (segments + 1).next_power_of_two()
};

/// One segment. The fields from `size` on describe its whole feature, and hold only at the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    /// The segment that stands for the feature.
    pub root: SegmentId,
    /// The members of a feature form a ring.
    next: SegmentId,
    /// The index of its tile on the board.
    pub tile: u8,
    pub kind: Kind,
    /// Its members, as far as a byte counts.
    size: u8,
    /// Edges of a city or road that face an empty cell, or empty cells around a cloister or garden.
    pub open: u8,
    pub pennants: u8,
    pub pieces: u8,
    /// A bit for each seat with a piece on it that votes, and for each with a pig.
    pub voters: u8,
    pub pigs: u8,
    pub landmark: bool,
    pub goods: [u8; 3],
}

impl Node {
    const BLANK: Self = Self {
        root: 0,
        next: 0,
        tile: 0,
        kind: Kind::City,
        size: 0,
        open: 0,
        pennants: 0,
        pieces: 0,
        voters: 0,
        pigs: 0,
        landmark: false,
        goods: [0; 3],
    };
}

/// Disjoint sets in which every member names its root. Joining relabels the smaller set, so
/// reading never writes, and a search can ask questions of a shared position.
#[derive(Debug)]
pub(crate) struct Segments {
    /// A power of two long, which spares every bounds check.
    nodes: [Node; MAX_FEATURES],
    len: SegmentId,
}

impl Clone for Segments {
    fn clone(&self) -> Self {
        Self { ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.len = source.len;
        self.nodes[..source.len.into()].copy_from_slice(source.used());
    }
}

impl PartialEq for Segments {
    fn eq(&self, other: &Self) -> bool {
        self.used() == other.used()
    }
}

impl Eq for Segments {}

impl Segments {
    pub fn new() -> Self {
        Self { nodes: [Node::BLANK; MAX_FEATURES], len: 0 }
    }

    fn used(&self) -> &[Node] {
        &self.nodes[..self.len.into()]
    }

    pub fn len(&self) -> SegmentId {
        self.len
    }

    /// Adds a feature of one segment.
    #[inline]
    pub fn push(&mut self, tile: u8, segment: &Segment) {
        let (id, &Segment { kind, pennant, landmark, .. }) = (self.len, segment);
        let open = if kind == Kind::Field { 0 } else { segment.points.len() as u8 };
        let (root, next, pennants) = (id, id, pennant.into());
        self[id] =
            Node { root, next, tile, kind, size: 1, open, pennants, landmark, ..Node::BLANK };
        if let Some(goods) = segment.goods {
            self[id].goods[goods as usize] = 1;
        }
        self.len += 1;
    }

    /// The root of the feature that `id` belongs to.
    #[inline]
    pub fn feature(&self, id: SegmentId) -> &Node {
        &self[self[id].root]
    }

    /// Makes one feature of those of `a` and `b`, with `closed` fewer open edges.
    #[inline]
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
            root.size = root.size.saturating_add(absorbed.size);
            root.open += absorbed.open;
            root.pennants += absorbed.pennants;
            root.pieces += absorbed.pieces;
            root.voters |= absorbed.voters;
            root.pigs |= absorbed.pigs;
            root.landmark |= absorbed.landmark;
            root.goods = [0, 1, 2].map(|goods| root.goods[goods] + absorbed.goods[goods]);
        }
        self[kept].open -= closed;
    }

    /// Every segment of the feature that `id` belongs to.
    #[inline]
    pub fn members(&self, id: SegmentId) -> impl Iterator<Item = SegmentId> {
        std::iter::successors(Some(id), move |&at| Some(self[at].next).filter(|&next| next != id))
    }
}

impl std::ops::Index<SegmentId> for Segments {
    type Output = Node;

    #[inline]
    fn index(&self, id: SegmentId) -> &Node {
        &self.nodes[usize::from(id) % MAX_FEATURES]
    }
}

impl std::ops::IndexMut<SegmentId> for Segments {
    #[inline]
    fn index_mut(&mut self, id: SegmentId) -> &mut Node {
        &mut self.nodes[usize::from(id) % MAX_FEATURES]
    }
}

/// A set of segments, for counting each feature once.
#[derive(Default)]
pub(crate) struct SegmentSet([u64; MAX_FEATURES / 64]);

impl SegmentSet {
    /// Whether `id` is new.
    #[inline]
    pub fn insert(&mut self, id: SegmentId) -> bool {
        let (word, bit) = (&mut self.0[usize::from(id) % MAX_FEATURES / 64], 1 << (id % 64));
        let new = *word & bit == 0;
        *word |= bit;
        new
    }
}
