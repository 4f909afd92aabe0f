//! The sender's side: layers of figures, and who is told of which.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bastide_protocol::{Area, Point, RuleError, Seat, Tick, limits};
use serde::{Deserialize, Serialize};

use super::{
    Feed, Figure, Pace, Scene, Walls,
    contract::{Contract, REACH_M},
    draft::Drafter,
    export,
    feed::Shared,
    layer::{Entity, Layer, LayerContext},
    region_update,
};
use crate::{
    EntityId, InterestCircle, Listener, Pose, RegionUpdate, ReplicationSender,
    reckoning::{Contracts, Policy},
    replication::Mirrored,
};

/// Below this the rounding of a contract alone would break it.
const FINEST_M: f32 = 0.2;
/// A snapshot is soon replaced, so it need not look far for walls.
const SNAPSHOT_REACH_M: f32 = 2.0;

/// With more listeners than this, every tick has news for each, and their feeds spare effort.
const CROWDED: usize = 64;
/// A layer whose news may wait is then allowed so many times the tolerance. Each of its contracts goes to hundreds.
const CROWDED_TOLERANCE: f32 = 1.2;

/// How much of one layer a listener is told of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
    pub(super) walls: Arc<dyn Walls>,
    pub(super) tick_s: f32,
    pub(super) layers: Vec<Layer>,
    pub(super) public: Vec<usize>,
    /// In the order of the listeners.
    pub(super) interests: Vec<(Listener, Interest)>,
    /// How many have an interest, here or at the replicator that this one mirrors.
    pub(super) listeners: usize,
    pub(super) shared: Mutex<Shared>,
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
        let (public, interests, shared, truth) = Default::default();
        Self {
            policy,
            walls,
            tick_s,
            layers,
            public,
            interests,
            listeners: 0,
            shared,
            truth,
            versions: 0,
        }
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.listeners > CROWDED
    }

    pub(super) fn interest(&self, listener: Listener) -> Option<&Interest> {
        let index = self.interests.binary_search_by_key(&listener, |it| it.0).ok()?;
        Some(&self.interests[index].1)
    }

    /// Lets these layers travel by [relay](crate::relay), to the seats that are told of no
    /// others. Where those seats look from is then no secret. No id may be in two of the layers.
    pub fn with_public(self, layers: &[usize]) -> Self {
        Self { public: layers.into(), ..self }
    }

    /// A walk from where it has got to at `tick`, which spares its receiver the corners that it has passed.
    pub(super) fn restated(&self, entity: &Entity, tick: Tick) -> Option<Contract> {
        let rest = entity.contract.remainder(entity.age_s(tick, self.tick_s), &*self.walls);
        rest.filter(|rest| rest.starts_clear(&*self.walls))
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
        let is_lax = self.is_crowded() && self.layers[layer].pace != Pace::Prompt;
        let tolerance_m =
            self.policy.distance_m.max(FINEST_M) * if is_lax { CROWDED_TOLERANCE } else { 1.0 };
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
        self.interests.clear();
        self.interests.extend(interests);
        self.interests.sort_by_key(|it| it.0);
        self.listeners = self.interests.len();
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
        self.interest(Listener::Seat(seat))?.own
    }

    fn truth(&self) -> Vec<(EntityId, Pose)> {
        self.truth.clone()
    }

    fn interest_circle(&self, seat: Seat) -> Option<InterestCircle> {
        let interest = self.interest(Listener::Seat(seat))?;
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

    fn can_be_mirrored(&self) -> bool {
        !self.public.is_empty()
    }

    fn export(&self, has: &mut Mirrored, listeners: &[(Listener, bool)]) -> Vec<u8> {
        export::export(self, has, listeners)
    }

    fn import(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), RuleError> {
        export::import(self, tick, bytes)
    }
}
