//! Writes a stage's reel.

use std::collections::BTreeMap;

use super::{Reel, tape::Span};
use crate::{
    Seat, limits,
    motion::{
        Listener, Narrator, Steering,
        cursor::{put_block, put_varint},
        rhythm::Rhythm,
    },
};

/// The time between a seat's recorded corrections.
const CORRECTION_US: i64 = 200_000;

pub(in crate::motion) struct Recorder<N: Narrator> {
    rhythm: Rhythm,
    /// A spectator on a perfect link.
    feed: N::Feed,
    /// What the next chunk covers, once there has been a frame.
    span: Option<Span>,
    records: Reel,
    /// The beats of the corrections that are still recent.
    corrected: BTreeMap<Seat, u64>,
}

impl<N: Narrator> Recorder<N> {
    pub fn new(rhythm: Rhythm, narrator: &N) -> Self {
        let (feed, records) = (narrator.feed(Listener::Reel), Reel::default());
        Self { rhythm, feed, span: None, records, corrected: BTreeMap::new() }
    }

    /// Records what a spectator is told at the beginning of `beat`.
    pub fn frame(&mut self, beat: u64, narrator: &N) {
        let rhythm @ Rhythm { ticks_per_beat, .. } = self.rhythm;
        let opening = Span { fresh: true, ticks_per_beat, first: beat, last: beat };
        let span = self.span.get_or_insert(opening);
        span.last = beat;
        let (tick, mut section) = (rhythm.tick(beat), Vec::new());
        narrator.write(&mut self.feed, tick, ticks_per_beat, limits::DATAGRAM_BYTES, &mut section);
        if !section.is_empty() {
            N::handle_ack(&mut self.feed, tick);
            put_varint(&mut self.records.frames, beat - span.first);
            put_block(&mut self.records.frames, &section);
        }
        self.corrected.retain(|_, &mut then| rhythm.time_us(beat - then) < CORRECTION_US);
    }

    /// Records what `seat` does in `beat`, and at times the state from which it does so.
    pub fn steering(
        &mut self,
        beat: u64,
        seat: Seat,
        controls: &impl Steering,
        correct: impl FnOnce() -> Option<Vec<u8>>,
    ) {
        let Some(span) = &self.span else { return };
        let correction = (!self.corrected.contains_key(&seat)).then(correct).flatten();
        if correction.is_some() {
            self.corrected.insert(seat, beat);
        }
        let bytes = &mut self.records.steering;
        put_varint(bytes, beat - span.first);
        put_varint(bytes, u64::from(seat.0) << 1 | u64::from(correction.is_some()));
        controls.write(None, bytes);
        if let Some(correction) = correction {
            put_block(bytes, &correction);
        }
    }

    pub fn take(&mut self) -> Option<Reel> {
        let has_records = self.records != Reel::default();
        let span = self.span.filter(|span| span.fresh || span.first < span.last || has_records)?;
        self.span = Some(Span { fresh: false, first: span.last, ..span });
        let Reel { frames, steering } = std::mem::take(&mut self.records);
        Some(Reel::new(span.chunk(&frames), span.chunk(&steering)))
    }
}
