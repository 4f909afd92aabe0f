//! The messages that one region sends to the others in one tick.

use bastide_protocol::{Area, Point};

/// Added to every reach, for rounding.
const SLACK_M: f32 = 0.25;

/// Messages that are addressed by place, so that a region need not know who its neighbours are.
pub struct Mail<'a, M> {
    areas: &'a [Area],
    own: usize,
    area: Area,
    /// One for each region.
    pub(super) batches: Vec<Vec<M>>,
    pub(super) hand_overs: u64,
}

impl<'a, M> Mail<'a, M> {
    pub(super) fn new(areas: &'a [Area], own: usize) -> Self {
        let batches = areas.iter().map(|_| Vec::new()).collect();
        Self { areas, own, area: areas[own], batches, hand_overs: 0 }
    }

    /// Whether something at this place belongs to the sender.
    pub fn keeps(&self, at: Point) -> bool {
        self.area.contains(at)
    }

    /// Whether it does, and no other region comes within `reach_m` of it.
    pub fn is_alone(&self, at: Point, reach_m: f32) -> bool {
        self.area.grown(-reach_m - SLACK_M).contains(at)
    }

    /// Sends an entity to the one region that it belongs to.
    pub fn hand_over(&mut self, at: Point, entity: M) {
        let alive = || self.areas.iter().position(|area| *area != Area::NOWHERE);
        let owner = self.areas.iter().position(|area| area.contains(at)).or_else(alive);
        self.batches[owner.unwrap_or(self.own)].push(entity);
        self.hand_overs += 1;
    }

    /// Sends a message to every region within `reach_m` of a place, the sender too.
    pub fn spread(&mut self, at: Point, reach_m: f32, message: impl Fn() -> M) {
        self.post(|area| area.grown(reach_m + SLACK_M).contains(at), message);
    }

    /// The same, but for the region that the place belongs to.
    pub fn show(&mut self, at: Point, reach_m: f32, message: impl Fn() -> M) {
        self.post(|area| area.grown(reach_m + SLACK_M).contains(at) && !area.contains(at), message);
    }

    fn post(&mut self, is_for: impl Fn(&Area) -> bool, message: impl Fn() -> M) {
        let batches = self.areas.iter().zip(&mut self.batches);
        batches.filter(|(area, _)| is_for(area)).for_each(|(_, batch)| batch.push(message()));
    }
}
