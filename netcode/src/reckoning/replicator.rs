//! The sender's side: one contract for each entity, whoever is listening.

use std::{cell::LazyCell, collections::BTreeMap, sync::Arc, time::Duration};

use bastide_protocol::{Seat, Tick, limits};
use serde::Serialize;

use super::{
    Contracts, Feed, Policy, Scene,
    contract::{Contract, Kind},
    extrapolation::Extrapolation,
    geometry::{angles, surface},
    neighbours::Neighbours,
    past_rides::PastRides,
    watch::Watch,
};
use crate::{Course, EntityId, Listener, Pose, ReplicationSender, Sample, replication::ENTITIES};

const SNAPSHOT_PERIOD: Duration = Duration::from_millis(50);
/// A contract is renewed this long before it runs out, so that the next one arrives in time.
const RENEWAL_S: f32 = 0.5;

/// How many contracts of each kind have been published.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Updates {
    /// It stays where it is.
    pub hold: u64,
    /// It keeps its velocity.
    pub linear: u64,
    /// It keeps turning and accelerating.
    pub curved: u64,
    /// It rides the track.
    pub rides: u64,
    /// It flies, lands and goes on.
    pub flies: u64,
}

impl Updates {
    /// All kinds together.
    pub fn total(&self) -> u64 {
        self.hold + self.linear + self.curved + self.rides + self.flies
    }

    fn count(&mut self, kind: Kind) {
        *match kind {
            Kind::Hold => &mut self.hold,
            Kind::Linear => &mut self.linear,
            Kind::Curved => &mut self.curved,
            Kind::Rides => &mut self.rides,
            Kind::Flies => &mut self.flies,
        } += 1;
    }
}

/// A contract in force.
#[derive(Debug)]
pub(super) struct Published {
    pub contract: Contract,
    pub extrapolation: Extrapolation,
    pub start: Tick,
    /// Unique among the contracts of one replicator.
    pub version: u64,
}

#[derive(Debug)]
pub(super) struct Entity {
    pub watch: Watch,
    pub published: Published,
    seen: Tick,
}

/// Decides each entity's contract, from its past alone.
#[derive(Debug)]
pub struct VehicleReplicator {
    policy: Policy,
    course: Option<Arc<Course>>,
    tick_period: Duration,
    tick: Option<Tick>,
    pub(super) entities: BTreeMap<EntityId, Entity>,
    samples: Vec<Sample>,
    past_rides: PastRides,
    updates: Updates,
}

impl VehicleReplicator {
    /// A replicator with no entities. Every [`Scene`](super::Scene) needs the same course and period.
    pub fn new(policy: Policy, course: Option<Arc<Course>>, tick_period: Duration) -> Self {
        let (entities, samples, past_rides, updates) = Default::default();
        Self { policy, course, tick_period, tick: None, entities, samples, past_rides, updates }
    }

    /// The contracts published so far.
    pub fn updates(&self) -> Updates {
        self.updates
    }

    /// Takes the truth at `tick`, and replaces the contracts that it breaks. An entity without a
    /// sample, or with one that is not finite, has gone. Only the first 65,536 samples count. If
    /// `tick` is no later than the last, every entity starts afresh.
    pub fn handle_samples(&mut self, tick: Tick, samples: &[Sample]) {
        let last = self.tick.replace(tick).filter(|last| *last < tick);
        if last.is_none() {
            self.entities.clear();
        }
        let snapshot = |tick: Tick| {
            self.tick_period.as_nanos().saturating_mul(tick.0.into()) / SNAPSHOT_PERIOD.as_nanos()
        };
        let snapshot_due = last.map(snapshot) != Some(snapshot(tick));
        let samples = &samples[..samples.len().min(ENTITIES)];
        samples.clone_into(&mut self.samples);
        let near_m = self.policy.near_m;
        let neighbours = LazyCell::new(|| Neighbours::new(samples, near_m));
        for sample in samples.iter().filter(|sample| is_finite(sample)) {
            let is_near = || near_m > 0.0 && neighbours.any_near(sample);
            self.handle_sample(tick, *sample, snapshot_due, is_near);
        }
        self.entities.retain(|_, entity| entity.seen == tick);
        self.past_rides.close(|id| !self.entities.get(&id).is_some_and(|it| it.watch.rides()));
    }

    fn handle_sample(
        &mut self,
        tick: Tick,
        mut sample: Sample,
        snapshot_due: bool,
        is_near: impl Fn() -> bool,
    ) {
        let (policy, course) = (self.policy, self.course.as_deref());
        let since = |then: Tick| (tick.0 - then.0) as f32 * self.tick_period.as_secs_f32();
        // No receiver draws anything under the ground, so no contract could do better than this.
        sample.pose.position = surface(sample.pose.position, course.map(Course::terrain));
        let mut publish = |watch: &mut Watch, past_rides: &PastRides| {
            let (contract, extrapolation) = watch.propose(&policy, course, past_rides);
            self.updates.count(contract.kind);
            Published { contract, extrapolation, start: tick, version: self.updates.total() }
        };
        let Some(entity) = self.entities.get_mut(&sample.id) else {
            let mut watch = Watch::new(&sample);
            let published = publish(&mut watch, &self.past_rides);
            self.entities.insert(sample.id, Entity { watch, published, seen: tick });
            return;
        };
        if entity.seen == tick {
            return;
        }
        entity.watch.observe(&sample, since(entity.seen));
        if let Some(course) = course.filter(|_| policy.contracts == Contracts::All) {
            entity.watch.follow(course, since(entity.seen), &mut self.past_rides);
        }
        entity.seen = tick;

        let Published { contract, extrapolation, start, .. } = &entity.published;
        let (age_s, truth) = (since(*start), &sample.pose);
        let reckoned = extrapolation.at(age_s, course);
        let moves = contract.kind != Kind::Hold;
        let strays = if policy.contracts == Contracts::Snapshots {
            let finest = Policy { distance_m: 0.0, angle_deg: 0.0, ..policy };
            snapshot_due && (moves || finest.miss(reckoned, truth) > 1.0)
        } else {
            policy.tightened().miss(reckoned, truth) > 1.0
                && (policy.miss(reckoned, truth) > 1.0 || is_near())
        };
        if strays
            || (moves && age_s > extrapolation.life_s - RENEWAL_S)
            || contract.looks[4] != truth.looks[4]
            || contract.leap != entity.watch.leap
        {
            entity.published = publish(&mut entity.watch, &self.past_rides);
        }
    }
}

impl ReplicationSender for VehicleReplicator {
    type Feed = Feed;
    type Scene = Scene;

    fn feed(&self, listener: Listener) -> Feed {
        Feed::new(if let Listener::Seat(seat) = listener { Some(seat.into()) } else { None })
    }

    fn write(&self, feed: &mut Feed, tick: Tick, resend: u64, budget: usize, out: &mut Vec<u8>) {
        feed.write(self, tick, resend, budget, out);
    }

    fn handle_ack(feed: &mut Feed, tick: Tick) {
        feed.handle_ack(tick);
    }

    fn contracts(&self) -> u64 {
        self.updates.total()
    }

    fn own(&self, seat: Seat) -> Option<Pose> {
        self.samples.iter().find(|sample| sample.id == seat.into()).map(|sample| sample.pose)
    }

    fn truth(&self) -> Vec<(EntityId, Pose)> {
        self.samples.iter().take(limits::TRUE_POSES).map(|it| (it.id, it.pose)).collect()
    }
}

fn is_finite(Sample { pose, .. }: &Sample) -> bool {
    [pose.position, pose.velocity, angles(pose)].as_flattened().iter().all(|it| it.is_finite())
}
