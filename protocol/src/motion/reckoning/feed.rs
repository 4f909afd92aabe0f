//! What one connection has been told, and what it still needs.

use std::collections::{BTreeMap, VecDeque};

use super::Reckoner;
use super::bits::Writer;
use super::geometry::distance;
use super::section::{self, SECTION_BYTES};
use crate::Tick;
use crate::motion::EntityId;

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

/// Brings one connection's [`Scene`](super::Scene) up to date with one [`Reckoner`], over a link
/// that loses, repeats and reorders.
#[derive(Debug)]
pub struct Feed {
    skip: Option<EntityId>,
    told: BTreeMap<EntityId, Told>,
    frames: VecDeque<(Tick, Vec<EntityId>)>,
    written: Option<Tick>,
}

impl Feed {
    /// A feed of every entity but `skip`, which the receiver predicts for itself.
    pub fn new(skip: Option<EntityId>) -> Self {
        Self { skip, told: BTreeMap::new(), frames: VecDeque::new(), written: None }
    }

    /// Appends a section of at most `budget_bytes` to `out`, or nothing if nothing is due: the
    /// contracts and removals that are new, or unacknowledged and last sent `resend_after` ticks
    /// ago. What has waited longest and is nearest goes first. A tick names its frame, so a second
    /// section for the same tick stays empty.
    pub fn write(
        &mut self,
        reckoner: &Reckoner,
        tick: Tick,
        resend_after: u64,
        budget_bytes: usize,
        out: &mut Vec<u8>,
    ) {
        if self.written == Some(tick) {
            return;
        }
        self.catch_up(reckoner, tick);
        let mut ids = self.due(reckoner, tick, resend_after);
        let mut writer = Writer::new(out);
        let start = writer.length();
        let end = start + 8 * budget_bytes.min(SECTION_BYTES);
        section::write_head(&mut writer);
        let fitting = ids.iter().take_while(|id| {
            let before = writer.length();
            let news = reckoner.entities.get(id).map(|entity| {
                let age = tick.0.saturating_sub(entity.published.start.0);
                (u32::try_from(age).unwrap_or(u32::MAX), &entity.published.contract)
            });
            section::write_record(&mut writer, **id, news);
            let fits = writer.length() <= end;
            if !fits {
                writer.truncate(before);
            }
            fits
        });
        let fitting = fitting.count();
        if fitting == 0 {
            return writer.truncate(start);
        }
        ids.truncate(fitting);
        self.remember(tick, ids);
    }

    /// Notes that the frame written at `tick` has arrived. Any order will do, and any other tick.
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

    fn catch_up(&mut self, reckoner: &Reckoner, tick: Tick) {
        let mut present = reckoner.entities.iter().filter(|it| Some(*it.0) != self.skip).peekable();
        let mut arrived = Vec::new();
        // Both maps are in the order of their ids, so one pass compares them.
        for (id, told) in &mut self.told {
            arrived.extend(std::iter::from_fn(|| present.next_if(|it| it.0 < id)));
            told.update(present.next_if(|it| it.0 == id).map(|it| it.1.published.version), tick);
        }
        for (id, entity) in arrived.into_iter().chain(present) {
            let delivery = Delivery::Waiting { since: tick };
            self.told.insert(*id, Told { version: Some(entity.published.version), delivery });
        }
    }

    /// The entities to write, the most urgent first.
    fn due(&self, reckoner: &Reckoner, tick: Tick, resend_after: u64) -> Vec<EntityId> {
        let position = |id| reckoner.entities.get(&id).map(|entity| entity.watch.pose.position);
        let own = self.skip.and_then(position);
        let urgency = |(id, told): (&EntityId, &Told)| {
            let waited = told.overdue(tick, resend_after)? as f32;
            let away_m = own.zip(position(*id)).map_or(0.0, |(own, other)| distance(own, other));
            Some(((waited + 1.0) / (away_m + HALF_URGENT_M), *id))
        };
        let mut due: Vec<_> = self.told.iter().filter_map(urgency).collect();
        due.sort_by(|a, b| b.0.total_cmp(&a.0));
        due.into_iter().map(|(_, id)| id).collect()
    }

    fn remember(&mut self, tick: Tick, ids: Vec<EntityId>) {
        for id in &ids {
            let Some(Told { delivery, .. }) = self.told.get_mut(id) else { continue };
            let first = if let Delivery::Sent { first, .. } = *delivery { first } else { tick };
            *delivery = Delivery::Sent { first, last: tick };
        }
        if self.frames.len() == FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back((tick, ids));
        self.written = Some(tick);
    }
}
