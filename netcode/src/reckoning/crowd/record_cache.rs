//! The records of one tick, each encoded once for all listeners.

use bastide_protocol::Tick;

use super::{CrowdReplicator, contract::Contract, layer::Layer, record};
use crate::reckoning::bits::Writer;

/// In a crowd, a walk that has been restated is used again for this long. It comes into someone's view all the time.
const RESTATED_S: f32 = 1.0;

#[derive(Clone, Copy, Default)]
struct Encoded {
    /// It is out of date unless this is the cache's.
    round: u32,
    bits: u32,
    /// The record itself if it fits, as most do, and otherwise where its bytes begin.
    word: u64,
}

/// One layer's.
#[derive(Default)]
pub(super) struct RecordCache {
    /// The tick and the renewal of the layer that the records are of.
    moment: (Tick, u64),
    round: u32,
    /// By slot: for a listener without the corners, and for one with them.
    records: Vec<[Encoded; 2]>,
    bytes: Vec<u8>,
    /// By slot: a version of its contract, and what was left of that at a tick.
    rests: Vec<(u64, Tick, Option<Contract>)>,
}

impl RecordCache {
    /// Forgets the records of any other moment.
    pub fn begin(&mut self, moment: (Tick, u64), slots: usize) {
        if std::mem::replace(&mut self.moment, moment) != moment || self.round == 0 {
            self.round = self.round.checked_add(1).unwrap_or_else(|| {
                self.records.clear();
                1
            });
            self.bytes.clear();
        }
        self.records.resize(slots, Default::default());
        self.rests.resize(slots, Default::default());
    }

    /// Appends the record of a slot of `layer` to `out`. The first listener who needs it has it encoded.
    pub fn write(
        &mut self,
        (replicator, layer): (&CrowdReplicator, &Layer),
        (slot, has_corners): (u32, bool),
        out: &mut Writer,
    ) {
        let encoded = &mut self.records[slot as usize][usize::from(has_corners)];
        if encoded.round != self.round {
            let Some(entity) = layer.in_slot(slot) else { return };
            let (tick, (version, since, rest)) = (self.moment.0, &mut self.rests[slot as usize]);
            let age_s = tick.0.wrapping_sub(since.0) as f32 * replicator.tick_s;
            if *version != entity.version
                || age_s > if replicator.is_crowded() { RESTATED_S } else { 0.0 }
            {
                (*version, *since, *rest) =
                    (entity.version, tick, replicator.restated(entity, tick));
            }
            let (start, mut writer) = (self.bytes.len(), Writer::new(&mut self.bytes));
            record::write_entity(
                &mut writer,
                entity,
                rest.as_ref().map(|it| (it, *since)),
                tick,
                has_corners,
            );
            let bits = (writer.length() - 8 * start) as u32;
            let short =
                || self.bytes[start..].iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
            let word =
                if bits <= u64::BITS { short() >> (bits.wrapping_neg() % 8) } else { start as u64 };
            *encoded = Encoded { round: self.round, bits, word };
        }
        match encoded.bits {
            bits @ ..=u64::BITS => out.bits(encoded.word, bits),
            bits => out.append(&self.bytes[encoded.word as usize..], bits as usize),
        }
    }
}
