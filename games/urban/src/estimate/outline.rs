//! The places of a mission's network: the travellers' march, their meetings, and their flights.

use glam::Vec2;

use super::{forces::Forces, path::Path};
use crate::scenario::MissionPoints;

/// Places are about this far apart, unless a way would then have too many.
const PLACE_M: f32 = 10.0;

/// A way cut into equal stretches.
pub(super) struct Stretches {
    /// The middle of each. There is at least one.
    pub places: Vec<Vec2>,
    pub each_m: f32,
}

/// A way from a meeting to a haven.
pub(super) struct Flight {
    pub way: Stretches,
    /// For each place, whether each team sees it from where it was at the meeting.
    pub seen: Vec<Vec<bool>>,
}

/// The first sight that the sides get of each other.
pub(super) struct Meeting {
    pub probability: f32,
    /// How far the travellers have marched, and where they are.
    pub marched_m: f32,
    pub at: Vec2,
    /// From 1 if they have time to spare, to 0 if they must rush.
    pub patience: f32,
    /// Where each team is, and whether that is near enough for the guards to go for it.
    pub teams: Vec<(Vec2, bool)>,
    /// The rest of the march, and the way that they would choose now.
    pub flights: [Flight; 2],
}

/// The places of a mission's network, which do not depend on the [`Constants`](super::Constants).
pub struct Outline {
    pub(super) forces: Forces,
    pub(super) points: MissionPoints,
    pub(super) time_limit_s: f32,
    pub(super) has_fog: bool,
    /// The travellers' way while they have met nobody.
    pub(super) march: Stretches,
    pub(super) meetings: Vec<Meeting>,
    /// The length of the shortest way to a haven.
    pub(super) shortest_m: f32,
}

impl Stretches {
    /// Of a path, up to the edge of the haven at its end. They are `most` at most.
    pub fn new(path: &Path, haven_m: f32, most: usize) -> Self {
        let length_m = (path.length_m() - haven_m).max(1.0);
        let count = ((length_m / PLACE_M).ceil() as usize).min(most);
        let each_m = length_m / count as f32;
        Self { places: (0..count).map(|it| path.at((it as f32 + 0.5) * each_m)).collect(), each_m }
    }

    pub fn length_m(&self) -> f32 {
        self.each_m * self.places.len() as f32
    }
}
