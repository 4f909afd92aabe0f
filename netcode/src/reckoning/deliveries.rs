//! Which version of each vehicle's contract one connection has, and which are on their way.

use std::collections::{BTreeMap, VecDeque};

use bastide_protocol::Tick;

use crate::EntityId;

/// How many frames can wait for an acknowledgement. An older one counts as lost.
const FRAMES: usize = 256;
/// Something this far from the connection's own entity is half as urgent as something beside it.
const HALF_URGENT_M: f32 = 20.0;

/// How far the latest news of an entity has got.
#[derive(Clone, Copy, Debug)]
enum Delivery {
    Waiting { since: Tick },
    Sent { first: Tick, last: Tick },
    Acknowledged,
}

#[derive(Debug)]
struct Told {
    /// The version of the contract, or `None` once the entity has gone.
    version: Option<u64>,
    delivery: Delivery,
}

impl Told {
    fn update(&mut self, version: Option<u64>, tick: Tick) {
        // News that replaces unsent news keeps its place in the queue, so that nothing starves.
        if self.version != version && !matches!(self.delivery, Delivery::Waiting { .. }) {
            self.delivery = Delivery::Waiting { since: tick };
        }
        self.version = version;
    }

    /// For how many ticks it has been due, if it is.
    fn overdue(&self, tick: Tick, resend_after: u64) -> Option<u64> {
        match self.delivery {
            Delivery::Waiting { since } => Some(tick.0.saturating_sub(since.0)),
            Delivery::Sent { last, .. } => tick.0.checked_sub(last.0.saturating_add(resend_after)),
            Delivery::Acknowledged => None,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Deliveries {
    told: BTreeMap<EntityId, Told>,
    frames: VecDeque<(Tick, Vec<EntityId>)>,
}

impl Deliveries {
    /// Takes the version of each entity that the connection should have, in the order of the ids.
    pub fn catch_up(&mut self, present: impl Iterator<Item = (EntityId, u64)>, tick: Tick) {
        let (mut present, mut new) = (present.peekable(), Vec::new());
        // Both are in order, so one pass compares them.
        for (&id, told) in &mut self.told {
            new.extend(std::iter::from_fn(|| present.next_if(|it| it.0 < id)));
            told.update(present.next_if(|it| it.0 == id).map(|it| it.1), tick);
        }
        for (id, version) in new.into_iter().chain(present) {
            let delivery = Delivery::Waiting { since: tick };
            self.told.insert(id, Told { version: Some(version), delivery });
        }
    }

    /// The entities to write. What has waited longest and is nearest comes first.
    pub fn due(
        &self,
        tick: Tick,
        resend_after: u64,
        away_m: impl Fn(EntityId) -> f32,
    ) -> Vec<EntityId> {
        let urgency = |(&id, told): (&EntityId, &Told)| {
            let waited = told.overdue(tick, resend_after)? as f32;
            Some(((waited + 1.0) / (away_m(id) + HALF_URGENT_M), id))
        };
        let mut due: Vec<_> = self.told.iter().filter_map(urgency).collect();
        due.sort_by(|a, b| b.0.total_cmp(&a.0));
        due.into_iter().map(|(_, id)| id).collect()
    }

    /// Notes what the frame of `tick` holds.
    pub fn sent(&mut self, tick: Tick, ids: Vec<EntityId>) {
        for id in &ids {
            let Some(Told { delivery, .. }) = self.told.get_mut(id) else { continue };
            let first = if let Delivery::Sent { first, .. } = *delivery { first } else { tick };
            *delivery = Delivery::Sent { first, last: tick };
        }
        if self.frames.len() == FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back((tick, ids));
    }

    pub fn handle_ack(&mut self, tick: Tick) {
        let index = self.frames.iter().rposition(|(written, _)| *written == tick);
        let Some((_, ids)) = index.and_then(|index| self.frames.remove(index)) else { return };
        for id in ids {
            let Some(told) = self.told.get_mut(&id) else { continue };
            if matches!(told.delivery, Delivery::Sent { first, .. } if first <= tick) {
                told.delivery = Delivery::Acknowledged;
                if told.version.is_none() {
                    self.told.remove(&id);
                }
            }
        }
    }
}
