//! The datagram from a client.

use crate::{
    Steering,
    cursor::{Cursor, Malformed, put_varint},
    datagram::{Beats, span_byte, span_us},
};

/// The inputs in one report are for this many beats in a row, at most.
pub(crate) const REPEATED_BEATS: u64 = 16;

/// What a client has received, and what it wants to do.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Report<C> {
    /// The low bits of the match's time as the client hears it, which is one trip old.
    pub stamp_ms: u16,
    /// The beats whose reckoning sections have arrived.
    pub acks: Beats,
    /// The lead with which the newest input was asked for.
    pub lead_us: i64,
    /// Beats and their inputs, the newest first.
    pub inputs: Vec<(u64, C)>,
}

impl<C: Steering> Report<C> {
    pub fn write(&self, channel: u8) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(64);
        bytes.push(channel);
        bytes.extend(self.stamp_ms.to_le_bytes());
        put_varint(&mut bytes, self.acks.newest);
        bytes.extend(self.acks.bits.to_le_bytes());
        if let Some((beat, controls)) = self.inputs.first() {
            bytes.push(span_byte(self.lead_us));
            put_varint(&mut bytes, *beat);
            controls.write(None, &mut bytes);
        }
        for [(later_beat, later), (beat, controls)] in self.inputs.array_windows() {
            let head = bytes.len();
            bytes.push(((later_beat - beat - 1) << 4) as u8);
            let changes = controls.write(Some(later), &mut bytes);
            bytes[head] |= changes;
        }
        bytes
    }

    pub fn read(mut cursor: Cursor) -> Result<Self, Malformed> {
        let stamp_ms = u16::from_le_bytes(cursor.array()?);
        let newest = cursor.beat()?;
        let acks = Beats { newest, bits: u32::from_le_bytes(cursor.array()?) };
        if cursor.is_empty() {
            return Ok(Self { stamp_ms, acks, ..Self::default() });
        }
        let lead_us = span_us(cursor.byte()?);
        let newest = cursor.beat()?;
        let (mut beat, mut controls) = (newest, C::read(None, &mut cursor)?);
        let mut inputs = vec![(beat, controls.clone())];
        while !cursor.is_empty() {
            let head = cursor.byte()?;
            beat = (beat.checked_sub(u64::from(head >> 4) + 1))
                .filter(|beat| newest - beat < REPEATED_BEATS)
                .ok_or(Malformed("an input is from too far back"))?;
            controls = C::read(Some((&controls, head & 15)), &mut cursor)?;
            inputs.push((beat, controls.clone()));
        }
        Ok(Self { stamp_ms, acks, lead_us, inputs })
    }
}
