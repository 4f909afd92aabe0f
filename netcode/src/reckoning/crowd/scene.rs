//! The receiver's side: contracts in, poses out, and none of them inside a wall.

use std::{cmp::Reverse, collections::BTreeMap, ops::RangeInclusive, sync::Arc, time::Duration};

use bastide_protocol::{Point, RegionId, Tick};

use super::{
    Figure, Walls,
    contract::{Contract, Motion, apart_m},
    record::{self, Record},
};
use crate::{
    EntityId, Pose, ReplicationReceiver, SectionError,
    reckoning::{
        geometry::{minus, plus},
        known_entities::KnownEntities,
    },
    replication::ENTITIES,
};

/// The time constant with which a correction is blended in, and the time after which it is done.
const BLEND_S: [f32; 2] = [0.25, 1.5];
/// A longer correction is not blended.
const SNAP_M: f32 = 4.0;

#[derive(Clone)]
struct Entity {
    start_ticks: f64,
    contract: Contract,
    /// How far from its contract it was drawn, and when.
    offset: Option<(Point, f64)>,
}

/// The figures that a receiver knows of. If the sender's ticks start again from an earlier one, as
/// after a restart, start a new scene.
#[derive(Clone)]
pub struct Scene {
    walls: Arc<dyn Walls>,
    tick_s: f64,
    /// What the server has told directly.
    entities: KnownEntities<Entity>,
    /// What each region's region update has told, and when. Of all news of one figure, the latest counts.
    relayed: BTreeMap<(EntityId, RegionId), (Tick, Entity)>,
    drawn_ticks: Option<f64>,
}

impl Scene {
    /// An empty scene, with the walls and the period that the sender has.
    pub fn new(walls: Arc<dyn Walls>, tick_period: Duration) -> Self {
        let tick_s = tick_period.as_secs_f64();
        Self {
            walls,
            tick_s,
            entities: KnownEntities::new(tick_s),
            relayed: BTreeMap::new(),
            drawn_ticks: None,
        }
    }

    fn get(&self, id: EntityId) -> Option<&Entity> {
        let relayed = self.relayed.range((id, RegionId(0))..=(id, RegionId(u32::MAX)));
        let all = self.entities.told().get(&id).into_iter().chain(relayed.map(|it| it.1));
        all.min_by_key(|(told, _)| Reverse(*told)).map(|(_, entity)| entity)
    }

    /// A figure under a new contract, to be drawn on from where the old one had it.
    fn renewed(&self, id: EntityId, tick: Tick, (age, contract): (u32, Contract)) -> Entity {
        let start_ticks = tick.0 as f64 - f64::from(age);
        let entity = Entity { start_ticks, contract, offset: None };
        let offset = self.drawn_ticks.and_then(|at| {
            let [from, to] = [self.get(id)?, &entity].map(|it| self.place(it, at, true)[0]);
            (apart_m(from, to) <= SNAP_M).then_some((minus(from, to), at))
        });
        Entity { offset, ..entity }
    }

    fn since_s(&self, then_ticks: f64, time_ticks: f64) -> f32 {
        ((time_ticks - then_ticks) * self.tick_s) as f32
    }

    /// The position and the velocity, with corrections `blended` in or not.
    fn place(&self, entity: &Entity, time_ticks: f64, blended: bool) -> [Point; 2] {
        let leader = |id| {
            let leader = self.get(id)?;
            let leads = !matches!(leader.contract.motion, Motion::Follows { .. });
            leads.then(|| self.place(leader, time_ticks, blended))
        };
        let age_s = self.since_s(entity.start_ticks, time_ticks);
        let [position, velocity] = entity.contract.at(age_s, &*self.walls, leader);
        let offset = entity.offset.map(|(it, at)| (it, self.since_s(at, time_ticks).max(0.0)));
        match offset.filter(|&(_, since_s)| blended && since_s < BLEND_S[1]) {
            Some((offset, since_s)) => {
                let drawn = plus(position, offset, (-since_s / BLEND_S[0]).exp());
                [self.walls.reach(position, drawn), velocity]
            }
            None => [position, velocity],
        }
    }

    fn pose(
        &self,
        id: EntityId,
        entity: &Entity,
        time_ticks: f64,
        blended: bool,
    ) -> (EntityId, Pose) {
        let [position, velocity] = self.place(entity, time_ticks, blended);
        (id, Figure::new(id, position).moving(velocity).looking(entity.contract.looks).pose())
    }

    /// A circle that holds a figure, as its centre and radius.
    fn whereabouts(&self, entity: &Entity, time_ticks: f64) -> (Point, f32) {
        let own = |it: &Entity| {
            (it.contract.from, it.contract.range_m(self.since_s(it.start_ticks, time_ticks)))
        };
        let Motion::Follows { leader, offset } = entity.contract.motion else { return own(entity) };
        match self.get(leader).filter(|it| !matches!(it.contract.motion, Motion::Follows { .. })) {
            Some(leader) => (leader.contract.from, own(leader).1 + apart_m(offset, [0.0; 2])),
            None => own(entity),
        }
    }

    /// As [`reckoned`](ReplicationReceiver::reckoned), for the figures with these `ids`. With places and a
    /// distance, it leaves out those that cannot be so `near` to any, at a fraction of the cost.
    pub fn reckoned_among(
        &self,
        ids: RangeInclusive<EntityId>,
        near: Option<(&[Point], f32)>,
        time_ticks: f64,
    ) -> Vec<(EntityId, Pose)> {
        let direct = self.entities.told().range(ids.clone()).map(|(id, it)| (*id, &it.1));
        let keys = (*ids.start(), RegionId(0))..=(*ids.end(), RegionId(u32::MAX));
        let relayed = self.relayed.range(keys).map(|(key, it)| (key.0, &it.1));
        let may_be_near = |(_, entity): &(_, &Entity)| {
            near.is_none_or(|(places, near_m)| {
                let (centre, radius_m) = self.whereabouts(entity, time_ticks);
                places.iter().any(|&place| apart_m(place, centre) <= near_m + radius_m)
            })
        };
        let mut ids: Vec<_> = direct.chain(relayed).filter(may_be_near).map(|it| it.0).collect();
        ids.sort();
        ids.dedup();
        let pose = |id| Some(self.pose(id, self.get(id)?, time_ticks, false));
        ids.into_iter().filter_map(pose).collect()
    }

    fn all(&self, time_ticks: f64, blended: bool) -> Vec<(EntityId, Pose)> {
        let direct = self.entities.told().iter().map(|(id, it)| (*id, it));
        let mut all: Vec<_> =
            direct.chain(self.relayed.iter().map(|(key, it)| (key.0, it))).collect();
        all.sort_by_key(|&(id, (told, _))| (id, Reverse(*told)));
        all.dedup_by_key(|it| it.0);
        all.into_iter()
            .map(|(id, (_, entity))| self.pose(id, entity, time_ticks, blended))
            .collect()
    }

    /// The contract of a record that walks on, if the corners that it speaks of are here.
    fn resumed(&self, id: EntityId, record: Record) -> Option<(u32, Contract)> {
        let Record::WalksOn { age, looks, speed_mps, later, offset } = record else { return None };
        let Motion::Walks { corners, .. } = &self.entities.get(id)?.contract.motion else {
            return None;
        };
        let next = corners.len().checked_sub(later + 1)?;
        let motion = Motion::Walks { speed_mps, corners: corners.clone(), next };
        Some((age, Contract { from: plus(corners[next], offset, 1.0), looks, motion }))
    }
}

impl ReplicationReceiver for Scene {
    fn handle_section(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), SectionError> {
        let mut records = record::read(bytes)?;
        self.entities.sift(tick, &mut records)?;
        for (id, record) in records {
            let news = match record {
                Record::Gone => None,
                Record::Whole(age, contract) => Some((age, contract)),
                walks_on => self.resumed(id, walks_on),
            };
            self.entities.set(id, tick, news.map(|news| self.renewed(id, tick, news)));
        }
        Ok(())
    }

    fn handle_region_update(
        &mut self,
        region: RegionId,
        tick: Tick,
        bytes: &[u8],
    ) -> Result<(), SectionError> {
        let records = record::read(bytes)?;
        if self.relayed.len() + records.len() > 4 * ENTITIES {
            return Err(SectionError::TooLarge);
        }
        for (id, record) in records {
            match record {
                Record::Whole(age, contract) => self
                    .relayed
                    .insert((id, region), (tick, self.renewed(id, tick, (age, contract)))),
                _ => self.relayed.remove(&(id, region)),
            };
        }
        Ok(())
    }

    fn forget(&mut self, region: RegionId) {
        self.relayed.retain(|key, _| key.1 != region);
    }

    fn is_clear(&self, from: Point, to: Point) -> bool {
        self.walls.reach(from, to) == to
    }

    fn poses(&mut self, time_ticks: f64) -> Vec<(EntityId, Pose)> {
        self.drawn_ticks = Some(time_ticks).filter(|time| time.is_finite());
        self.all(time_ticks, true)
    }

    fn reckoned(&self, time_ticks: f64) -> Vec<(EntityId, Pose)> {
        self.all(time_ticks, false)
    }
}
