//! Converts between ticks, beats and time.
//!
//! A beat's number also names the moment at which it begins. Times are signed microseconds.

use std::time::Duration;

use bastide_protocol::{RuleError, Tick};

use crate::{RealTime, steering::Wire};

/// How long a seat's last input holds when no other comes: controls, and standing orders.
const HOLD_US: [i64; 2] = [500_000, 1_500_000];
/// The longest that a watch goes without a frame.
pub(crate) const HEARTBEAT_US: i64 = 500_000;
/// The longest that a client which has no input to send keeps an acknowledgement to itself. With
/// the beat before it, that is just ahead of a crowd's next frame, on which QUIC's own then rides.
pub(crate) const ACK_DELAY_US: i64 = 265_000;
/// The greatest lead, and the greatest round trip, that a client is told of.
pub(crate) const LEAD_US: i64 = 1_000_000;

pub(crate) fn micros(time: Duration) -> i64 {
    time.as_micros() as i64
}

pub(crate) fn duration(time_us: i64) -> Duration {
    Duration::from_micros(time_us.max(0) as u64)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TickRate {
    pub tick_period: Duration,
    pub ticks_per_beat: u64,
    pub beat_us: i64,
    /// Whether an input that repeats the last need not be sent.
    pub standing: bool,
}

impl TickRate {
    pub fn of<G: RealTime>(options: &G::Options) -> Result<Self, RuleError> {
        const { assert!(G::TICKS_PER_BEAT <= 255, "a reel keeps this in a byte") };
        let tick_period = G::tick_period(options).unwrap_or_default();
        let beat = tick_period.saturating_mul(G::TICKS_PER_BEAT);
        if !(Duration::from_millis(1)..=Duration::from_millis(250)).contains(&beat) {
            return Err(RuleError::new("a beat of a real-time game lasts 1 to 250 ms"));
        }
        Ok(Self {
            tick_period,
            ticks_per_beat: G::TICKS_PER_BEAT.into(),
            beat_us: micros(beat),
            standing: G::Controls::STANDING,
        })
    }

    /// The last tick before `beat`.
    pub fn tick(&self, beat: u64) -> Tick {
        Tick(beat * self.ticks_per_beat)
    }

    /// The beat of the tick after `tick`.
    pub fn beat_after(&self, tick: Tick) -> u64 {
        tick.0 / self.ticks_per_beat
    }

    /// The match's time at the beginning of `beat`.
    pub fn time_us(&self, beat: u64) -> i64 {
        beat as i64 * self.beat_us
    }

    /// A time of the match, in ticks.
    pub fn ticks(&self, time_us: i64) -> f64 {
        (time_us * self.ticks_per_beat as i64) as f64 / self.beat_us as f64
    }

    /// Whether an input that took effect at beat `since` still holds at `beat`.
    pub fn holds(&self, since: u64, beat: u64) -> bool {
        self.time_us(beat) - self.time_us(since) < HOLD_US[usize::from(self.standing)]
    }
}
