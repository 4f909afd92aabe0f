//! One watching client: whether it steers, how its link is, and where its frames are built.

use bastide_protocol::{Area, Detail, Seat, limits};

use super::{
    buffer::InputBuffer,
    frame_builder::{FrameBuilder, Moment, Standing},
    mirror::{Briefing, MirrorAddress},
    rtt::RttEstimator,
};
use crate::{ReplicationSender, Steering, datagram::Beats, tick_rate::TickRate};

/// How many datagrams a watch may send at once, as it seems to after a hitch.
const BURST_DATAGRAMS: f32 = 64.0;

pub(super) enum Frames<N: ReplicationSender> {
    Here(Box<FrameBuilder<N>>),
    /// With the areas that the mirror has yet to confine them to.
    Mirrored(MirrorAddress, Option<Option<Vec<Area>>>),
}

pub(super) struct Watch<N: ReplicationSender> {
    pub seat: Option<Seat>,
    pub channel: u8,
    /// Higher for a newer watch.
    pub serial: u64,
    pub steers: bool,
    pub rtt: RttEstimator,
    pub frames: Frames<N>,
    detail: Detail,
    /// How many more datagrams the client could send at that time.
    tokens: (f32, i64),
}

impl<N: ReplicationSender> Watch<N> {
    pub fn new(
        frames: Frames<N>,
        seat: Option<Seat>,
        channel: u8,
        detail: Detail,
        serial: u64,
    ) -> Self {
        let (rtt, tokens) = (RttEstimator::new(detail), (BURST_DATAGRAMS, 0));
        Self { seat, channel, serial, steers: false, rtt, frames, detail, tokens }
    }

    /// When its latest datagram came.
    pub fn heard_us(&self) -> i64 {
        self.tokens.1
    }

    /// As [`ReplicationSender::confine`].
    pub fn confine(&mut self, areas: Option<Vec<Area>>) {
        match &mut self.frames {
            Frames::Here(builder) => builder.confine(areas),
            Frames::Mirrored(_, untold) => *untold = Some(areas),
        }
    }

    /// Whether one more datagram is within the client's rate.
    pub fn admit(&mut self, now_us: i64) -> bool {
        let (tokens, then_us) = self.tokens;
        let earned = (now_us - then_us).max(0) as f32 / 1e6 * limits::DATAGRAMS_PER_SECOND as f32;
        let tokens = (tokens + earned).min(BURST_DATAGRAMS);
        self.tokens = (if tokens >= 1.0 { tokens - 1.0 } else { tokens }, now_us);
        tokens >= 1.0
    }

    pub fn handle_acks(&mut self, acks: Beats, tick_rate: &TickRate) {
        if let Frames::Here(builder) = &mut self.frames {
            builder.handle_acks(acks, tick_rate);
        }
    }

    /// `buffer` is that of its seat.
    fn standing(&self, beat: u64, buffer: Option<&InputBuffer<impl Steering>>) -> Standing {
        Standing {
            steers: self.steers,
            is_asked: self.steers && buffer.is_some_and(|it| it.is_awaited() && !it.has(beat)),
            input_age: buffer
                .and_then(InputBuffer::reached)
                .map_or(0, |it| beat.saturating_sub(it) as u32),
            slow_round_trip_us: self.rtt.slow_round_trip_us(),
            is_timed: self.rtt.is_ready(),
        }
    }

    /// The frame for this moment, if it is built here and there is anything to say.
    pub fn frame(
        &mut self,
        moment: &Moment<N>,
        buffer: Option<&InputBuffer<impl Steering>>,
        correct: impl FnOnce(Seat) -> Option<Vec<u8>>,
    ) -> Option<Vec<u8>> {
        let standing = self.standing(moment.beat, buffer);
        let Frames::Here(builder) = &mut self.frames else { return None };
        let frame = builder.frame(moment, standing, || self.rtt.timing(), correct)?;
        if moment.fast {
            // An answer that was asked for is never beyond the rate.
            self.tokens.0 += 1.0;
        }
        Some(frame)
    }

    /// If a mirror builds its frames: which, and what that must know of it at `beat`.
    pub fn briefing(
        &mut self,
        beat: u64,
        buffer: Option<&InputBuffer<impl Steering>>,
        correct: impl FnOnce(Seat) -> Option<Vec<u8>>,
    ) -> Option<(u64, Briefing)> {
        let Frames::Mirrored(MirrorAddress { mirror, client }, untold) = &mut self.frames else {
            return None;
        };
        let (mirror, client, areas) = (*mirror, *client, untold.take());
        let &mut Self { seat, channel, serial, detail, .. } = self;
        let correction = seat.filter(|_| detail == Detail::Predicted).and_then(correct);
        let (standing, timing) = (self.standing(beat, buffer), self.rtt.timing());
        Some((
            mirror,
            Briefing { serial, client, channel, seat, detail, standing, timing, correction, areas },
        ))
    }
}
