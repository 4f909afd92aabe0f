//! The receiver's side: contracts in, poses out.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::SectionError;
use super::forecast::Forecast;
use super::geometry::{angles, length, minus, plus, surface, wrap};
use super::section::{self, ENTITIES};
use crate::Tick;
use crate::motion::{Course, EntityId, Pose};

/// The time constant with which a correction is blended in.
const BLEND_S: f32 = 0.08;
/// A longer correction is not blended.
const SNAP_M: f32 = 8.0;
/// How long a removal is remembered, and so how late a section may come.
const MEMORY_S: f64 = 30.0;

/// How far from its contract an entity was drawn at some time.
#[derive(Clone, Copy, Debug)]
struct Offset {
    position: [f32; 3],
    angles: [f32; 3],
    at_ticks: f64,
}

#[derive(Clone, Debug)]
struct Entity {
    /// The tick of the latest section that told of it.
    heard: Tick,
    start_ticks: f64,
    leap: bool,
    forecast: Forecast,
    offset: Option<Offset>,
}

/// The entities that a receiver knows of. If the sender's ticks start again from an earlier one,
/// as after a restart, start a new scene.
#[derive(Clone, Debug)]
pub struct Scene {
    course: Option<Arc<Course>>,
    tick_s: f64,
    entities: BTreeMap<EntityId, Entity>,
    gone: BTreeMap<EntityId, Tick>,
    newest: Tick,
    drawn_ticks: Option<f64>,
}

impl Scene {
    /// An empty scene, with the course and the period that the sender has.
    pub fn new(course: Option<Arc<Course>>, tick_period: Duration) -> Self {
        let (entities, gone) = Default::default();
        let tick_s = tick_period.as_secs_f64();
        Self { course, tick_s, entities, gone, newest: Tick(0), drawn_ticks: None }
    }

    /// Takes a section that a [`Feed`](super::Feed) wrote at `tick`. Sections may be empty, and may
    /// come in any order and more than once.
    pub fn handle_section(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), SectionError> {
        let mut records = Vec::new();
        for (id, news) in section::read(bytes)? {
            let entity = news.map(|(age, contract)| {
                let forecast = Forecast::new(&contract, self.course.as_deref())?;
                let start_ticks = tick.0 as f64 - f64::from(age);
                Ok(Entity { heard: tick, start_ticks, leap: contract.leap, forecast, offset: None })
            });
            records.push((id, entity.transpose()?));
        }
        let (newest, tick_s) = (self.newest.max(tick), self.tick_s);
        let is_recent = |tick: Tick| (newest.0 - tick.0) as f64 * tick_s < MEMORY_S;
        let strangers = records.iter().filter(|(id, _)| self.heard(*id).is_none()).count();
        let remembered = self.gone.values().filter(|tick| is_recent(**tick)).count();
        if self.entities.len() + remembered + strangers > ENTITIES {
            return Err(SectionError::TooLarge);
        }
        self.newest = newest;
        self.gone.retain(|_, tick| is_recent(*tick));
        for (id, entity) in records {
            if is_recent(tick) && self.heard(id).is_none_or(|heard| heard < tick) {
                self.replace(id, entity, tick);
            }
        }
        Ok(())
    }

    /// Each entity as it is to be drawn at a time in ticks, in the order of their ids. Corrections
    /// are blended in from where the last call had them.
    pub fn poses(&mut self, time_ticks: f64) -> Vec<(EntityId, Pose)> {
        self.drawn_ticks = Some(time_ticks).filter(|time| time.is_finite());
        self.entities.iter().map(|(id, entity)| (*id, self.drawn(entity, time_ticks))).collect()
    }

    /// Each entity exactly where its contract has it, with no blending.
    pub fn reckoned(&self, time_ticks: f64) -> Vec<(EntityId, Pose)> {
        self.entities.iter().map(|(id, entity)| (*id, self.exact(entity, time_ticks))).collect()
    }

    fn heard(&self, id: EntityId) -> Option<Tick> {
        self.entities.get(&id).map(|entity| entity.heard).or_else(|| self.gone.get(&id).copied())
    }

    fn replace(&mut self, id: EntityId, entity: Option<Entity>, tick: Tick) {
        let old = self.entities.remove(&id);
        let Some(mut entity) = entity else {
            self.gone.insert(id, tick);
            return;
        };
        if let Some((old, at_ticks)) = old.filter(|it| it.leap == entity.leap).zip(self.drawn_ticks)
        {
            let (from, to) = (self.drawn(&old, at_ticks), self.exact(&entity, at_ticks));
            let position = minus(from.position, to.position);
            let angles = minus(angles(&from), angles(&to)).map(wrap);
            entity.offset =
                (length(position) <= SNAP_M).then_some(Offset { position, angles, at_ticks });
        }
        self.gone.remove(&id);
        self.entities.insert(id, entity);
    }

    fn exact(&self, entity: &Entity, time_ticks: f64) -> Pose {
        let age_s = (time_ticks - entity.start_ticks) * self.tick_s;
        entity.forecast.pose(age_s as f32, self.course.as_deref())
    }

    fn drawn(&self, entity: &Entity, time_ticks: f64) -> Pose {
        let pose = self.exact(entity, time_ticks);
        let Some(offset) = entity.offset else { return pose };
        let since_s = ((time_ticks - offset.at_ticks) * self.tick_s).max(0.0) as f32;
        let left = (-since_s / BLEND_S).exp();
        let terrain = self.course.as_deref().map(Course::terrain);
        let position = surface(plus(pose.position, offset.position, left), terrain);
        let [yaw, pitch, roll] = plus(angles(&pose), offset.angles, left).map(wrap);
        Pose { position, yaw, pitch, roll, ..pose }
    }
}
