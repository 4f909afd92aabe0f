//! Which of a layer's figures one connection has, and which records are on their way to it.
//!
//! A figure of which the connection has the latest news takes two bits, and no work.

use std::collections::{BTreeSet, VecDeque};

use bastide_protocol::Tick;

use super::{
    layer::{Layer, Versions},
    slots::SlotSet,
};
use crate::EntityId;

/// How many frames can wait for an acknowledgement. An older one counts as lost.
const FRAMES: usize = 64;

/// A record that is to be written.
#[derive(Clone, Copy)]
pub(super) struct Due {
    pub id: EntityId,
    /// `None` for a removal.
    pub slot: Option<u32>,
    pub since: Tick,
    /// The bits of a positive float, as of the latest prioritising. The least goes first.
    pub slackness: u32,
}

struct Frame {
    tick: Tick,
    /// The layer's latest version when it was written. It has no later contract.
    version: u64,
    records: Vec<(EntityId, Option<u32>)>,
    has_arrived: bool,
    is_overdue: bool,
}

#[derive(Default)]
pub(super) struct Deliveries {
    /// Those whom the connection should have.
    pub held: SlotSet,
    /// Of those, the ones whose corners it is sure to have.
    pub cornered: SlotSet,
    /// The ones whose latest contract has not arrived.
    unconfirmed: SlotSet,
    /// The ones that are in `due`.
    queued: SlotSet,
    /// Those whose removal has not arrived.
    removed: BTreeSet<EntityId>,
    pub due: Vec<Due>,
    frames: VecDeque<Frame>,
}

impl Deliveries {
    /// Takes slots away, each with the id that it had. Nothing that was sent of them counts any more.
    pub fn remove(&mut self, gone: &[(u32, EntityId)], tick: Tick) {
        for &(slot, id) in gone {
            let Self { held, cornered, unconfirmed, queued, .. } = self;
            [held, cornered, unconfirmed, queued].into_iter().for_each(|set| set.remove(slot));
            if self.removed.insert(id) {
                self.due.push(Due { id, slot: None, since: tick, slackness: 0 });
            }
        }
        if !gone.is_empty() {
            let stays = |slot: Option<u32>| slot.is_none_or(|slot| self.held.has(slot));
            self.due.retain(|due| stays(due.slot));
            self.frames.iter_mut().for_each(|frame| frame.records.retain(|it| stays(it.1)));
        }
    }

    /// Notes a figure that is new to the connection, or has a new contract. News that replaces unsent
    /// news keeps its place in the queue, so that nothing starves.
    pub fn renew(&mut self, (slot, id): (u32, EntityId), has_new_corners: bool, tick: Tick) {
        if self.held.insert(slot) && self.removed.remove(&id) {
            self.due.retain(|due| due.id != id);
            self.frames.iter_mut().for_each(|frame| frame.records.retain(|it| it.0 != id));
        }
        if has_new_corners {
            self.cornered.remove(slot);
        }
        self.unconfirmed.insert(slot);
        if self.queued.insert(slot) {
            self.due.push(Due { id, slot: Some(slot), since: tick, slackness: 0 });
        }
    }

    pub fn handle_ack(&mut self, tick: Tick) {
        self.frames.iter_mut().for_each(|frame| frame.has_arrived |= frame.tick == tick);
    }

    /// Strikes off what has arrived, and queues again what was sent `resend_after` ticks ago. The deliveries
    /// must be level with `layer`, which is `None` only if they hold nobody.
    pub fn review(&mut self, layer: Option<&Layer>, tick: Tick, resend_after: u64) {
        let versions = |slot: Option<u32>| Some((slot?, *layer?.versions.get(slot? as usize)?));
        let (excess, queue) = (self.frames.len().saturating_sub(FRAMES), self.due.len());
        for (index, frame) in self.frames.iter_mut().enumerate().filter(|it| !it.1.has_arrived) {
            let due_at = Tick(frame.tick.0.saturating_add(resend_after));
            if frame.is_overdue || (due_at > tick && index >= excess) {
                continue;
            }
            frame.is_overdue = true;
            for &(id, slot) in &frame.records {
                let is_latest = |(slot, it): (_, Versions)| {
                    it.contract <= frame.version && self.queued.insert(slot)
                };
                if versions(slot).map_or(slot.is_none(), is_latest) {
                    self.due.push(Due { id, slot, since: due_at, slackness: 0 });
                }
            }
        }
        self.frames.iter_mut().take(excess).for_each(|it| it.records.retain(|_| it.has_arrived));
        let mut has_changed = self.due.len() > queue;
        self.frames.retain(|frame| {
            for &(id, slot) in frame.records.iter().take_while(|_| frame.has_arrived) {
                has_changed = true;
                let Some((slot, versions)) = versions(slot) else {
                    self.removed.remove(&id);
                    continue;
                };
                if versions.contract <= frame.version {
                    self.unconfirmed.remove(slot);
                }
                if versions.corners <= frame.version {
                    self.cornered.insert(slot);
                }
            }
            !frame.has_arrived && !frame.records.is_empty()
        });
        if has_changed {
            self.due.retain(|due| match due.slot {
                Some(slot) if self.unconfirmed.has(slot) => true,
                Some(slot) => {
                    self.queued.remove(slot);
                    false
                }
                None => self.removed.contains(&due.id),
            });
        }
    }

    /// Notes that the frame of `tick` holds the first `count` that were due, as they were at `version`.
    pub fn sent(&mut self, tick: Tick, count: usize, version: u64) {
        let records: Vec<_> = self.due.drain(..count).map(|it| (it.id, it.slot)).collect();
        records.iter().filter_map(|it| it.1).for_each(|slot| self.queued.remove(slot));
        if count > 0 {
            let (has_arrived, is_overdue) = (false, false);
            self.frames.push_back(Frame { tick, version, records, has_arrived, is_overdue });
        }
        if self.due.is_empty() {
            self.due.shrink_to(128);
        }
    }
}
