//! Writes a tick server's reel.

use std::collections::BTreeMap;

use bastide_protocol::{Seat, limits};

use super::{Reel, chunks::Span};
use crate::{
    Listener, ReplicationSender, Steering,
    cursor::{put_block, put_varint},
    tick_rate::TickRate,
};

/// The time between a seat's recorded corrections.
const CORRECTION_US: i64 = 200_000;
/// An open match may never end, so its reel starts afresh this often, and its past can be cut off.
const RENEWAL_US: i64 = 600_000_000;

pub(crate) struct Recorder<N: ReplicationSender> {
    tick_rate: TickRate,
    /// A spectator on a perfect link, and the beat since which it has watched.
    feed: Option<(N::Feed, u64)>,
    renews: bool,
    /// What the next chunk covers, once there has been a frame.
    span: Option<Span>,
    records: Reel,
    /// The beats of the corrections that are still recent.
    corrected: BTreeMap<Seat, u64>,
}

impl<N: ReplicationSender> Recorder<N> {
    pub fn new(tick_rate: TickRate, renews: bool) -> Self {
        Self {
            tick_rate,
            feed: None,
            renews,
            span: None,
            records: Reel::default(),
            corrected: BTreeMap::new(),
        }
    }

    /// Records what a spectator is told at the beginning of `beat`.
    pub fn frame(&mut self, beat: u64, replication: &N) {
        let tick_rate @ TickRate { ticks_per_beat, .. } = self.tick_rate;
        let opening = Span { fresh: true, ticks_per_beat, first: beat, last: beat };
        let span = self.span.get_or_insert(opening);
        span.last = beat;
        let (tick, mut section) = (tick_rate.tick(beat), Vec::new());
        let (feed, _) = self.feed.get_or_insert_with(|| (replication.feed(Listener::Reel), beat));
        replication.write(feed, tick, ticks_per_beat, limits::DATAGRAM_BYTES, &mut section);
        if !section.is_empty() {
            N::handle_ack(feed, tick);
            put_varint(&mut self.records.frames, beat - span.first);
            put_block(&mut self.records.frames, &section);
        }
        self.corrected.retain(|_, &mut then| tick_rate.time_us(beat - then) < CORRECTION_US);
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
        let is_old = |since| self.renews && self.tick_rate.time_us(span.last - since) >= RENEWAL_US;
        let fresh = self.feed.take_if(|(_, since)| is_old(*since)).is_some();
        self.span = Some(Span { fresh, first: span.last, ..span });
        let Reel { frames, steering } = std::mem::take(&mut self.records);
        Some(Reel::new(span.chunk(&frames), span.chunk(&steering)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rink::{Options, Rink};
    use crate::{RealTime, ReplayPlayer, reckoning::Policy};
    use bastide_protocol::{Game, Seed, Tick};

    #[test]
    fn an_open_matchs_reel_plays_from_every_tenth_minute() {
        let mut options = Options::default();
        let scenery = Rink::scenery(&options).unwrap().unwrap();
        Rink::furnish(&mut options, &scenery).unwrap();
        let rink = Rink::new(&options, 2, &Seed::from_number(1)).unwrap();
        let (tick_rate, mut replication) = (
            TickRate::of::<Rink>(&options).unwrap(),
            Rink::replication(&options, Policy::default()).unwrap(),
        );
        let mut recorder = Recorder::new(tick_rate, true);
        let chunk = |beat| {
            rink.replicate(tick_rate.tick(beat), &mut replication);
            recorder.frame(beat, &replication);
            recorder.take().unwrap()
        };
        let chunks: Vec<_> =
            (0..70).map(|third_of_a_minute| third_of_a_minute * 667).map(chunk).collect();
        let fresh: Vec<_> = (0..70).filter(|&at| chunks[at].is_fresh()).collect();
        assert_eq!(fresh, [0, 31, 62]);
        for first in fresh {
            let frames: Vec<_> = chunks[first..].iter().flat_map(|it| it.frames.clone()).collect();
            let mut replay_player =
                ReplayPlayer::new(&frames, Rink::scene(&options).unwrap()).unwrap();
            let Tick(end) = replay_player.end();
            assert_eq!(replay_player.poses(end as f64).unwrap().len(), 2);
        }
    }
}
