//! What a receiver has last heard of each entity, whatever order the news came in.

use std::collections::BTreeMap;

use bastide_protocol::Tick;

use crate::{EntityId, SectionError, replication::ENTITIES};

/// How long a removal is remembered, and so how late a section may come.
const MEMORY_S: f64 = 30.0;

#[derive(Clone, Debug)]
pub(super) struct KnownEntities<E> {
    tick_s: f64,
    /// Each with the tick of the latest section that told of it.
    present: BTreeMap<EntityId, (Tick, E)>,
    gone: BTreeMap<EntityId, Tick>,
    newest: Tick,
}

impl<E> KnownEntities<E> {
    pub fn new(tick_s: f64) -> Self {
        Self { tick_s, present: BTreeMap::new(), gone: BTreeMap::new(), newest: Tick(0) }
    }

    pub fn get(&self, id: EntityId) -> Option<&E> {
        self.present.get(&id).map(|(_, entity)| entity)
    }

    pub fn iter(&self) -> impl Iterator<Item = (EntityId, &E)> {
        self.present.iter().map(|(id, (_, entity))| (*id, entity))
    }

    /// Each entity with the tick at which it was last told of.
    pub fn told(&self) -> &BTreeMap<EntityId, (Tick, E)> {
        &self.present
    }

    /// Keeps those of a section's records that are news. An error changes nothing.
    pub fn sift<R>(
        &mut self,
        tick: Tick,
        records: &mut Vec<(EntityId, R)>,
    ) -> Result<(), SectionError> {
        let (newest, tick_s) = (self.newest.max(tick), self.tick_s);
        let is_recent = |tick: Tick| (newest.0 - tick.0) as f64 * tick_s < MEMORY_S;
        let strangers = records.iter().filter(|(id, _)| self.heard(*id).is_none()).count();
        let remembered = self.gone.values().filter(|tick| is_recent(**tick)).count();
        if self.present.len() + remembered + strangers > ENTITIES {
            return Err(SectionError::TooLarge);
        }
        self.newest = newest;
        self.gone.retain(|_, tick| is_recent(*tick));
        records.retain(|(id, _)| is_recent(tick) && self.heard(*id).is_none_or(|it| it < tick));
        Ok(())
    }

    /// `None` means that the entity has gone.
    pub fn set(&mut self, id: EntityId, tick: Tick, entity: Option<E>) {
        match entity {
            Some(entity) => {
                self.gone.remove(&id);
                self.present.insert(id, (tick, entity));
            }
            None => {
                self.present.remove(&id);
                self.gone.insert(id, tick);
            }
        }
    }

    fn heard(&self, id: EntityId) -> Option<Tick> {
        self.present.get(&id).map(|(heard, _)| heard).or_else(|| self.gone.get(&id)).copied()
    }
}
