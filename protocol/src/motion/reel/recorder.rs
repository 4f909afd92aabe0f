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
/// An open match may never end, so its reel starts afresh this often, and its past can be cut off.
const RENEWAL_US: i64 = 600_000_000;

pub(in crate::motion) struct Recorder<N: Narrator> {
    rhythm: Rhythm,
    /// A spectator on a perfect link, and the beat since which it has watched.
    feed: Option<(N::Feed, u64)>,
    renews: bool,
    /// What the next chunk covers, once there has been a frame.
    span: Option<Span>,
    records: Reel,
    /// The beats of the corrections that are still recent.
    corrected: BTreeMap<Seat, u64>,
}

impl<N: Narrator> Recorder<N> {
    pub fn new(rhythm: Rhythm, renews: bool) -> Self {
        Self {
            rhythm,
            feed: None,
            renews,
            span: None,
            records: Reel::default(),
            corrected: BTreeMap::new(),
        }
    }

    /// Records what a spectator is told at the beginning of `beat`.
    pub fn frame(&mut self, beat: u64, narrator: &N) {
        let rhythm @ Rhythm { ticks_per_beat, .. } = self.rhythm;
        let opening = Span { fresh: true, ticks_per_beat, first: beat, last: beat };
        let span = self.span.get_or_insert(opening);
        span.last = beat;
        let (tick, mut section) = (rhythm.tick(beat), Vec::new());
        let (feed, _) = self.feed.get_or_insert_with(|| (narrator.feed(Listener::Reel), beat));
        narrator.write(feed, tick, ticks_per_beat, limits::DATAGRAM_BYTES, &mut section);
        if !section.is_empty() {
            N::handle_ack(feed, tick);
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
        let is_old = |since| self.renews && self.rhythm.time_us(span.last - since) >= RENEWAL_US;
        let fresh = self.feed.take_if(|(_, since)| is_old(*since)).is_some();
        self.span = Some(Span { fresh, first: span.last, ..span });
        let Reel { frames, steering } = std::mem::take(&mut self.records);
        Some(Reel::new(span.chunk(&frames), span.chunk(&steering)))
    }
}

#[cfg(all(test, feature = "test-game"))]
mod tests {
    use super::*;
    use crate::{
        Game, Seed, Tick,
        motion::{Projector, RealTime, reckoning::Policy},
        test_game::rink::{Options, Rink},
    };

    #[test]
    fn an_open_matchs_reel_plays_from_every_tenth_minute() {
        let mut options = Options::default();
        let scenery = Rink::scenery(&options).unwrap().unwrap();
        Rink::furnish(&mut options, &scenery).unwrap();
        let rink = Rink::new(&options, 2, &Seed::from_number(1)).unwrap();
        let (rhythm, mut narrator) = (
            Rhythm::of::<Rink>(&options).unwrap(),
            Rink::narrator(&options, Policy::default()).unwrap(),
        );
        let mut recorder = Recorder::new(rhythm, true);
        let chunk = |beat| {
            rink.narrate(rhythm.tick(beat), &mut narrator);
            recorder.frame(beat, &narrator);
            recorder.take().unwrap()
        };
        let chunks: Vec<_> =
            (0..70).map(|third_of_a_minute| third_of_a_minute * 667).map(chunk).collect();
        let fresh: Vec<_> = (0..70).filter(|&at| chunks[at].is_fresh()).collect();
        assert_eq!(fresh, [0, 31, 62]);
        for first in fresh {
            let frames: Vec<_> = chunks[first..].iter().flat_map(|it| it.frames.clone()).collect();
            let mut projector = Projector::new(&frames, Rink::scene(&options).unwrap()).unwrap();
            let Tick(end) = projector.end();
            assert_eq!(projector.poses(end as f64).unwrap().len(), 2);
        }
    }
}
