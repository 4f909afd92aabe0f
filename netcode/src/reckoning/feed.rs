//! Chooses which vehicles to send to one connection, within its budget.

use bastide_protocol::Tick;

use super::{VehicleReplicator, bits::Writer, deliveries::Deliveries, geometry::distance, section};
use crate::{EntityId, replication::SECTION_BYTES};

/// Brings one connection's [`Scene`](super::Scene) up to date with one [`VehicleReplicator`], over a link
/// that loses, repeats and reorders.
#[derive(Debug)]
pub struct Feed {
    skip: Option<EntityId>,
    deliveries: Deliveries,
    written: Option<Tick>,
}

impl Feed {
    /// A feed of every entity but `skip`, which the receiver predicts for itself.
    pub fn new(skip: Option<EntityId>) -> Self {
        Self { skip, deliveries: Deliveries::default(), written: None }
    }

    /// Appends a section of at most `budget_bytes` to `out`, or nothing if nothing is due: the
    /// contracts and removals that are new, or unacknowledged and last sent `resend_after` ticks
    /// ago. What has waited longest and is nearest goes first. A tick names its frame, so a second
    /// section for the same tick stays empty.
    pub fn write(
        &mut self,
        replicator: &VehicleReplicator,
        tick: Tick,
        resend_after: u64,
        budget_bytes: usize,
        out: &mut Vec<u8>,
    ) {
        if self.written == Some(tick) {
            return;
        }
        let present = replicator.entities.iter().filter(|it| Some(*it.0) != self.skip);
        self.deliveries.catch_up(present.map(|(id, it)| (*id, it.published.version)), tick);
        let position = |id| replicator.entities.get(&id).map(|entity| entity.watch.pose.position);
        let own = self.skip.and_then(position);
        let away_m = |id| own.zip(position(id)).map_or(0.0, |(own, other)| distance(own, other));
        let mut ids = self.deliveries.due(tick, resend_after, away_m);
        let mut writer = Writer::new(out);
        let start = writer.length();
        let end = start + 8 * budget_bytes.min(SECTION_BYTES);
        section::write_head(&mut writer);
        let count = writer.fill(end, &ids, |writer, &id| {
            let news = replicator.entities.get(&id).map(|entity| {
                let age = tick.0.saturating_sub(entity.published.start.0);
                (u32::try_from(age).unwrap_or(u32::MAX), &entity.published.contract)
            });
            section::write_record(writer, id, news);
        });
        ids.truncate(count);
        if ids.is_empty() {
            return writer.truncate(start);
        }
        self.deliveries.sent(tick, ids);
        self.written = Some(tick);
    }

    /// Notes that the frame written at `tick` has arrived. Any order will do, and any other tick.
    pub fn handle_ack(&mut self, tick: Tick) {
        self.deliveries.handle_ack(tick);
    }
}
