//! Builds the frames for one watching client.

use std::collections::VecDeque;

use bastide_protocol::{Area, Detail, Seat, limits};

use serde::{Deserialize, Serialize};

use crate::{
    Listener, ReplicationSender,
    datagram::Beats,
    downlink::{Frame, Timing},
    tick_rate::{ACK_DELAY_US, HEARTBEAT_US, TickRate},
};

/// After a change to what comes by relay, so many frames follow each other closely, news or none.
const REASSURANCES: u8 = 10;
/// What QUIC adds to a datagram that travels alone.
const PACKET_BYTES: usize = 33;
/// How much of its allowance a watch can save up, or owe.
const CREDIT_BYTES: f32 = 200.0;

/// A correction rides along with a frame after the first span, and forces one after the second.
const CORRECTION_US: [i64; 2] = [180_000, 210_000];
/// Timing rides along with a frame after this span.
const TIMING_US: i64 = 200_000;
const TIMING_BYTES: usize = 2;
/// The most sections that wait for an acknowledgement.
const UNACKED_SECTIONS: usize = 128;

/// The match as all watches see it now.
pub(super) struct Moment<'a, N> {
    pub beat: u64,
    pub now_us: i64,
    pub wait_ms: u32,
    pub fast: bool,
    pub allowance_bytes_per_s: u32,
    pub tick_rate: TickRate,
    pub replication: &'a N,
}

/// How one watch stands at a beat.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Standing {
    pub steers: bool,
    /// Whether a fast match waits for its input.
    pub is_asked: bool,
    /// How many beats ago its seat's latest input was meant for.
    pub input_age: u32,
    pub slow_round_trip_us: i64,
    /// Whether its round trip has been measured.
    pub is_timed: bool,
}

/// The latest frame.
#[derive(Clone, Copy)]
struct Sent {
    beat: u64,
    at_us: i64,
    /// How many frames of the same beat went before it.
    repeats: u32,
}

pub(super) struct FrameBuilder<N: ReplicationSender> {
    seat: Option<Seat>,
    channel: u8,
    detail: Detail,
    feed: N::Feed,
    /// The latest section and its beat. An acknowledgement names a beat, so each has one section.
    section: (Option<u64>, Vec<u8>),
    unacked: VecDeque<u64>,
    sent: Option<Sent>,
    corrected_us: Option<i64>,
    timed_us: Option<i64>,
    /// What was left of the allowance after the latest frame.
    credit_bytes: f32,

    /// Whether its next frame goes at once, news or none.
    hurried: bool,
    /// So many more frames come sooner, while it is not yet plain that the server has taken over.
    reassurances: u8,
}

impl<N: ReplicationSender> FrameBuilder<N> {
    pub fn new(replication: &N, seat: Option<Seat>, channel: u8, detail: Detail) -> Self {
        Self {
            seat,
            channel,
            detail,
            feed: replication.feed(Listener::of(seat)),
            section: (None, Vec::new()),
            unacked: VecDeque::new(),
            sent: None,
            corrected_us: None,
            timed_us: None,
            credit_bytes: 0.0,

            hurried: false,
            reassurances: 0,
        }
    }

    /// As [`ReplicationSender::confine`].
    pub fn confine(&mut self, areas: Option<Vec<Area>>) {
        N::confine(&mut self.feed, areas);
        (self.hurried, self.reassurances) = (true, REASSURANCES);
    }

    pub fn handle_acks(&mut self, acks: Beats, tick_rate: &TickRate) {
        for &beat in self.unacked.iter().filter(|&&beat| acks.contains(beat)) {
            N::handle_ack(&mut self.feed, tick_rate.tick(beat));
        }
        self.unacked.retain(|&beat| !acks.contains(beat));
    }

    /// The frame for this moment, if there is anything to say.
    pub fn frame(
        &mut self,
        moment: &Moment<N>,
        standing: Standing,
        timing: impl FnOnce() -> Option<Timing>,
        correct: impl FnOnce(Seat) -> Option<Vec<u8>>,
    ) -> Option<Vec<u8>> {
        let asks = standing.is_asked;
        let since = |then_us: Option<i64>| then_us.map_or(i64::MAX, |then| moment.now_us - then);
        let heartbeat_us = if self.reassurances > 0 { HEARTBEAT_US / 5 } else { HEARTBEAT_US };
        let urgent = std::mem::take(&mut self.hurried)
            || since(self.sent.map(|sent| sent.at_us)) >= heartbeat_us
            || (self.timed_us.is_none() && standing.is_timed);
        if !(urgent || self.may_speak(moment, asks)) {
            return None;
        }

        let uncorrected_us = since(self.corrected_us);
        let corrects = moment.fast || uncorrected_us >= CORRECTION_US[0];
        let correction = (self.seat.filter(|_| corrects && self.detail == Detail::Predicted))
            .and_then(correct)
            .filter(|correction| correction.len() <= limits::CORRECTION_BYTES);
        let mut frame = self.exact_frame(moment, standing.input_age);
        frame.correction = correction.as_deref();
        let head_bytes = frame.write(self.channel).len() + TIMING_BYTES;
        let section = self.section(moment, standing, limits::DATAGRAM_BYTES - head_bytes);
        let has_news = !section.is_empty()
            || frame.own.is_some()
            || frame.truth.is_some()
            || (frame.correction.is_some_and(|it| !it.is_empty())
                && uncorrected_us >= CORRECTION_US[1]);
        if !(urgent || asks || has_news) {
            return None;
        }
        let has_section = !section.is_empty();
        frame.timing = (since(self.timed_us) >= TIMING_US).then(timing).flatten();
        frame.section = if has_section { &self.section.1 } else { &[] };
        let bytes = frame.write(self.channel);
        self.reassurances = self.reassurances.saturating_sub(1);

        self.corrected_us = frame.correction.map(|_| moment.now_us).or(self.corrected_us);
        self.timed_us = frame.timing.map(|_| moment.now_us).or(self.timed_us);
        self.note_sent(moment, bytes.len());
        Some(bytes)
    }

    fn may_speak(&self, moment: &Moment<N>, asks: bool) -> bool {
        let Some(sent) = self.sent else { return true };
        let (quiet_us, beat_us) = (moment.now_us - sent.at_us, moment.tick_rate.beat_us);
        if sent.beat == moment.beat {
            return asks && quiet_us >= beat_us << sent.repeats.min(3);
        }
        let exact =
            self.detail == Detail::Truth || (self.detail == Detail::Exact && self.seat.is_some());
        // A packet costs as much as several contracts, so a watch in debt gets every other beat.
        let pause_us = if !exact && self.credit_bytes(moment) < 0.0 {
            beat_us * 3 / 2
        } else if moment.fast {
            beat_us
        } else {
            0
        };
        asks || quiet_us >= pause_us
    }

    /// A frame with the exact poses that this watch gets.
    fn exact_frame<'a>(&self, moment: &Moment<N>, input_age: u32) -> Frame<'a> {
        let &Moment { beat, wait_ms, replication, .. } = moment;
        let own = self
            .seat
            .filter(|_| self.detail != Detail::Predicted)
            .and_then(|seat| Some((replication.own(seat)?, input_age)));
        let truth = (self.detail == Detail::Truth).then(|| replication.truth());
        Frame { beat, wait_ms, own, truth, ..Frame::default() }
    }

    /// This beat's reckoning section, unless the client has it already.
    fn section(&mut self, moment: &Moment<N>, standing: Standing, budget_bytes: usize) -> &[u8] {
        let &Moment { beat, tick_rate, .. } = moment;
        if self.section.0 != Some(beat) {
            let ack_delay_us = if standing.steers && !tick_rate.standing {
                tick_rate.beat_us
            } else {
                ACK_DELAY_US
            };
            let patience_us = standing.slow_round_trip_us + ack_delay_us;
            let beats = if moment.fast { 1 } else { patience_us / tick_rate.beat_us + 1 };
            let resend_after = tick_rate.tick(beats as u64).0;
            let (tick, (written, bytes)) = (tick_rate.tick(beat), &mut self.section);
            *written = Some(beat);
            bytes.clear();
            moment.replication.write(&mut self.feed, tick, resend_after, budget_bytes, bytes);
            if !bytes.is_empty() {
                self.unacked.drain(..self.unacked.len().saturating_sub(UNACKED_SECTIONS - 1));
                self.unacked.push_back(beat);
            }
        }
        let wanted = self.unacked.back() == Some(&beat) && self.section.1.len() <= budget_bytes;
        if wanted { &self.section.1 } else { &[] }
    }

    fn credit_bytes(&self, moment: &Moment<N>) -> f32 {
        let quiet_s = self.sent.map_or(0, |sent| moment.now_us - sent.at_us) as f32 / 1e6;
        (self.credit_bytes + quiet_s * moment.allowance_bytes_per_s as f32).min(CREDIT_BYTES)
    }

    fn note_sent(&mut self, moment: &Moment<N>, bytes: usize) {
        let left = self.credit_bytes(moment) - (bytes + PACKET_BYTES) as f32;
        self.credit_bytes = left.max(-CREDIT_BYTES);
        let repeated = self.sent.filter(|sent| sent.beat == moment.beat);
        let repeats = repeated.map_or(0, |sent| sent.repeats.saturating_add(1));
        self.sent = Some(Sent { beat: moment.beat, at_us: moment.now_us, repeats });
    }
}
