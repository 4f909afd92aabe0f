//! The sender's side: layers of figures, and who is told of which.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bastide_protocol::{Area, Point, Seat, Tick, limits};

use super::{
    Feed, Figure, Pace, Scene, Walls,
    contract::REACH_M,
    draft::Drafter,
    layer::{Entity, Layer, LayerContext},
    record, region_update,
};
use crate::{
    EntityId, InterestCircle, Listener, Pose, RegionUpdate, ReplicationSender,
    reckoning::{Contracts, Policy, bits::Writer},
};

/// Below this the rounding of a contract alone would break it.
const FINEST_M: f32 = 0.2;
/// A snapshot is soon replaced, so it need not look far for walls.
const SNAPSHOT_REACH_M: f32 = 2.0;

/// How much of one layer a listener is told of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InterestArea {
    /// The layer's index.
    pub layer: usize,
    /// How far from the listener's nearest eye.
    pub range_m: f32,
}

impl InterestArea {
    /// All of a layer.
    pub fn whole(layer: usize) -> Self {
        Self { layer, range_m: f32::INFINITY }
    }
}

/// What one listener may know. No id may be in both of its layers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interest {
    /// What is told first.
    pub front: InterestArea,
    /// What gets the rest of a frame.
    pub back: Option<InterestArea>,
    /// Where it looks from. What is near these is more urgent.
    pub eyes: Vec<Point>,
    /// The exact pose of a seat's own figure.
    pub own: Option<Pose>,
}

impl Interest {
    /// One layer, seen from nowhere.
    pub fn of(front: InterestArea) -> Self {
        Self { front, back: None, eyes: Vec::new(), own: None }
    }
}

/// Decides each figure's contract, once for all who are told of its layer.
pub struct CrowdReplicator {
    policy: Policy,
    walls: Arc<dyn Walls>,
    pub(super) tick_s: f32,
    pub(super) layers: Vec<Layer>,
    pub(super) public: Vec<usize>,
    pub(super) interests: BTreeMap<Listener, Interest>,
    truth: Vec<(EntityId, Pose)>,
    versions: u64,
}

impl CrowdReplicator {
    /// A crowd replicator with a layer for each of `paces`. Of the policy, the contracts and the distance
    /// count, and less than 0.2 m counts as 0.2 m.
    pub fn new(
        policy: Policy,
        walls: Arc<dyn Walls>,
        tick_period: Duration,
        paces: &[Pace],
    ) -> Self {
        let (layers, tick_s) =
            (paces.iter().copied().map(Layer::new).collect(), tick_period.as_secs_f32());
        let (public, interests, truth) = Default::default();
        Self { policy, walls, tick_s, layers, public, interests, truth, versions: 0 }
    }

    /// Lets these layers travel by [relay](crate::relay), to the seats that are told of no
    /// others. Where those seats look from is then no secret. No id may be in two of the layers.
    pub fn with_public(self, layers: &[usize]) -> Self {
        Self { public: layers.into(), ..self }
    }

    /// Writes a contract, without the corners that it has passed.
    pub(super) fn write_record(
        &self,
        writer: &mut Writer,
        entity: &Entity,
        tick: Tick,
        has_corners: bool,
    ) {
        let age = tick.0.saturating_sub(entity.start.0).try_into().unwrap_or(u32::MAX);
        let rest = entity.contract.remainder(age as f32 * self.tick_s, &*self.walls);
        match rest.filter(|rest| rest.starts_clear(&*self.walls)) {
            Some(rest) => record::write(writer, entity.id, 0, &rest, has_corners),
            None => record::write(writer, entity.id, age, &entity.contract, false),
        }
    }

    /// Takes all of a layer's figures at `tick`, in the order of their ids, and replaces the
    /// contracts that they break. Any figure out of order, not finite or past the first 65,536 has
    /// gone. Between the ticks of [`Pace::Every`] they are not looked at.
    ///
    /// # Panics
    /// If there is no such layer.
    pub fn handle_figures<'a>(
        &mut self,
        layer: usize,
        tick: Tick,
        figures: impl IntoIterator<Item = Figure<'a>>,
    ) {
        let tolerance_m = self.policy.distance_m.max(FINEST_M);
        let is_brief = self.policy.contracts == Contracts::Snapshots;
        let reach_m = if is_brief { SNAPSHOT_REACH_M } else { REACH_M };
        let terms = LayerContext {
            drafter: Drafter { walls: &*self.walls, tolerance_m, reach_m },
            contracts: self.policy.contracts,
            tick_s: self.tick_s,
            versions: &mut self.versions,
        };
        self.layers[layer].handle_figures(tick, figures.into_iter(), terms);
    }

    /// Says what each listener may know. One that is left out is told of nothing.
    pub fn set_interests(&mut self, interests: impl IntoIterator<Item = (Listener, Interest)>) {
        self.interests = interests.into_iter().collect();
    }

    /// Sets the figures whose exact poses anyone may ask for, to measure the reckoning by.
    pub fn set_truth<'a>(&mut self, figures: impl IntoIterator<Item = Figure<'a>>) {
        let figures = figures.into_iter().take(limits::TRUE_POSES);
        self.truth = figures.map(|figure| (figure.id, figure.pose())).collect();
    }
}

impl ReplicationSender for CrowdReplicator {
    type Feed = Feed;
    type Scene = Scene;

    fn feed(&self, listener: Listener) -> Feed {
        Feed::new(listener)
    }

    fn write(&self, feed: &mut Feed, tick: Tick, resend: u64, budget: usize, out: &mut Vec<u8>) {
        feed.write(self, tick, resend, budget, out);
    }

    fn handle_ack(feed: &mut Feed, tick: Tick) {
        feed.handle_ack(tick);
    }

    fn contracts(&self) -> u64 {
        self.versions
    }

    fn own(&self, seat: Seat) -> Option<Pose> {
        self.interests.get(&Listener::Seat(seat))?.own
    }

    fn truth(&self) -> Vec<(EntityId, Pose)> {
        self.truth.clone()
    }

    fn interest_circle(&self, seat: Seat) -> Option<InterestCircle> {
        let interest = self.interests.get(&Listener::Seat(seat))?;
        let range_m = interest.back.iter().try_fold(interest.front.range_m, |range_m, back| {
            self.public.contains(&back.layer).then_some(range_m.max(back.range_m))
        })?;
        let interest_circle = InterestCircle { at: *interest.eyes.first()?, range_m };
        self.public.contains(&interest.front.layer).then_some(interest_circle)
    }

    fn tell(&self, region_update: &mut RegionUpdate, tick: Tick) -> Vec<Vec<u8>> {
        region_update::write(self, region_update, tick)
    }

    fn confine(feed: &mut Feed, areas: Option<Vec<Area>>) {
        feed.confine(areas);
    }
}
