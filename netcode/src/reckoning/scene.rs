//! The receiver's side: contracts in, poses out.

use std::{sync::Arc, time::Duration};

use bastide_protocol::Tick;

use super::{
    extrapolation::Extrapolation,
    geometry::{angles, length, minus, plus, surface, wrap},
    known_entities::KnownEntities,
    section,
};
use crate::{Course, EntityId, Pose, ReplicationReceiver, SectionError};

/// The time constant with which a correction is blended in.
const BLEND_S: f32 = 0.08;
/// A longer correction is not blended.
const SNAP_M: f32 = 8.0;

/// How far from its contract an entity was drawn at some time.
#[derive(Clone, Copy, Debug)]
struct Offset {
    position: [f32; 3],
    angles: [f32; 3],
    at_ticks: f64,
}

#[derive(Clone, Debug)]
struct Entity {
    start_ticks: f64,
    leap: bool,
    extrapolation: Extrapolation,
    offset: Option<Offset>,
}

/// The entities that a receiver knows of. If the sender's ticks start again from an earlier one,
/// as after a restart, start a new scene.
#[derive(Clone, Debug)]
pub struct Scene {
    course: Option<Arc<Course>>,
    tick_s: f64,
    entities: KnownEntities<Entity>,
    drawn_ticks: Option<f64>,
}

impl Scene {
    /// An empty scene, with the course and the period that the sender has.
    pub fn new(course: Option<Arc<Course>>, tick_period: Duration) -> Self {
        let tick_s = tick_period.as_secs_f64();
        Self { course, tick_s, entities: KnownEntities::new(tick_s), drawn_ticks: None }
    }

    /// `entity` in place of `id`'s last contract, starting from where that was drawn.
    fn blended(&self, id: EntityId, entity: Entity) -> Entity {
        let old = self.entities.get(id).filter(|it| it.leap == entity.leap);
        let Some((old, at_ticks)) = old.zip(self.drawn_ticks) else { return entity };
        let (from, to) = (self.drawn(old, at_ticks), self.exact(&entity, at_ticks));
        let position = minus(from.position, to.position);
        let angles = minus(angles(&from), angles(&to)).map(wrap);
        let offset = (length(position) <= SNAP_M).then_some(Offset { position, angles, at_ticks });
        Entity { offset, ..entity }
    }

    fn exact(&self, entity: &Entity, time_ticks: f64) -> Pose {
        let age_s = (time_ticks - entity.start_ticks) * self.tick_s;
        entity.extrapolation.pose(age_s as f32, self.course.as_deref())
    }

    fn drawn(&self, entity: &Entity, time_ticks: f64) -> Pose {
        let pose = self.exact(entity, time_ticks);
        let Some(offset) = entity.offset else { return pose };
        let since_s = ((time_ticks - offset.at_ticks) * self.tick_s).max(0.0) as f32;
        let left = (-since_s / BLEND_S).exp();
        let position = self.settle(plus(pose.position, offset.position, left));
        let [yaw, pitch, roll] = plus(angles(&pose), offset.angles, left).map(wrap);
        Pose { position, yaw, pitch, roll, ..pose }
    }
}

impl ReplicationReceiver for Scene {
    fn handle_section(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), SectionError> {
        let mut records = Vec::new();
        for (id, news) in section::read(bytes)? {
            let entity = news.map(|(age, contract)| {
                let extrapolation = Extrapolation::new(&contract, self.course.as_deref())?;
                let start_ticks = tick.0 as f64 - f64::from(age);
                Ok(Entity { start_ticks, leap: contract.leap, extrapolation, offset: None })
            });
            records.push((id, entity.transpose()?));
        }
        self.entities.sift(tick, &mut records)?;
        for (id, entity) in records {
            self.entities.set(id, tick, entity.map(|entity| self.blended(id, entity)));
        }
        Ok(())
    }

    fn poses(&mut self, time_ticks: f64) -> Vec<(EntityId, Pose)> {
        self.drawn_ticks = Some(time_ticks).filter(|time| time.is_finite());
        self.entities.iter().map(|(id, entity)| (id, self.drawn(entity, time_ticks))).collect()
    }

    fn reckoned(&self, time_ticks: f64) -> Vec<(EntityId, Pose)> {
        self.entities.iter().map(|(id, entity)| (id, self.exact(entity, time_ticks))).collect()
    }

    fn settle(&self, position: [f32; 3]) -> [f32; 3] {
        surface(position, self.course.as_deref().map(Course::terrain))
    }
}
