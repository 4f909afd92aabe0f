//! What a narrator and the relay know of each other.

use crate::{
    motion::EntityId,
    region::{Area, Point},
};

/// Any so many issues in a row tell of every entity, so a newcomer needs no more than those, and can
/// have them from a peer.
pub(super) const CYCLE: u64 = 300;

/// What a seat sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aura {
    /// From where.
    pub at: Point,
    /// How far.
    pub range_m: f32,
}

/// The public news of one area: what has changed since the issue before, and a share of the rest.
pub struct Bulletin {
    pub(crate) area: Area,
    /// The version of each entity's contract that the issues so far add up to, by id.
    pub(crate) told: Vec<(EntityId, u64)>,
    /// The number of the latest issue, from 1.
    pub(super) issue: u64,
}

impl Bulletin {
    /// Whether it is an entity's turn to be told of, changed or not.
    pub(crate) fn repeats(&self, id: EntityId) -> bool {
        (self.issue + u64::from(id.0)).is_multiple_of(CYCLE)
    }
}
