//! A client's estimate of the server's tick.
//!
//! The *heard* time is that which a frame arriving now by the quickest way would carry. Leads are
//! reckoned from it, so they need no guess at how the round trip divides between its directions.

use std::collections::VecDeque;

/// How long a frame counts as evidence. After a pause or a skip, the clock is right this soon.
const WINDOW_US: i64 = 1_000_000;
/// The most frames that count.
const FRAMES: usize = 64;
/// An error up to this is worked off gradually. A greater one is a step.
const STEP_US: i64 = 100_000;
/// The clock runs at most one part in this many fast or slow.
const SLEW: i64 = 25;
/// The most that one frame nudges it by.
const NUDGE_US: i64 = 3000;
/// The first few frames set it outright.
const SETTLING_FRAMES: u32 = 4;
/// It stops this far beyond the newest frame: the match may be paused.
const STALE_US: i64 = 1_000_000;

#[derive(Default)]
pub(super) struct Clock {
    /// When the latest frames came, and how long after their time. The newest is first.
    arrivals: VecDeque<(i64, i64)>,
    frames: u32,
    /// The local time less the heard time.
    offset_us: i64,
    /// The server's time less the heard time: half a round trip.
    trip_us: i64,
    /// The match's time in the newest frame.
    newest_us: i64,
}

impl Clock {
    /// Takes the newest frame, which shows `time_us` and was sent `wait_us` before that time.
    /// Says whether the clock has stepped back.
    pub fn handle_frame(&mut self, time_us: i64, wait_us: i64, trip_us: i64, now_us: i64) -> bool {
        let quiet_us = self.arrivals.front().map_or(0, |&(at_us, _)| now_us - at_us);
        self.arrivals.truncate(FRAMES - 1);
        self.arrivals.retain(|&(at_us, _)| now_us - at_us < WINDOW_US);
        let offset_us = now_us + wait_us - time_us;
        let quickest_us = self.arrivals.iter().map(|arrival| arrival.1).fold(offset_us, i64::min);
        self.arrivals.push_front((now_us, offset_us));
        self.newest_us = time_us;
        self.frames = self.frames.saturating_add(1);

        let nudge_us = (quiet_us / SLEW).clamp(0, NUDGE_US);
        let settling = self.frames <= SETTLING_FRAMES;
        let towards = |error_us: i64| {
            let steps = settling || error_us.abs() > STEP_US;
            if steps { error_us } else { error_us.clamp(-nudge_us, nudge_us) }
        };
        let change_us = towards(quickest_us - self.offset_us);
        self.offset_us += change_us;
        self.trip_us += if self.trip_us == 0 { trip_us } else { towards(trip_us - self.trip_us) };
        change_us > STEP_US
    }

    /// The heard time, whether or not the match seems to be paused.
    pub fn stamp_us(&self, now_us: i64) -> i64 {
        now_us - self.offset_us
    }

    pub fn heard_us(&self, now_us: i64) -> i64 {
        self.stamp_us(now_us).min(self.newest_us + STALE_US)
    }

    /// The local time at which `heard_us` is reached, unless that needs another frame.
    pub fn when_us(&self, heard_us: i64) -> Option<i64> {
        (heard_us <= self.newest_us + STALE_US).then_some(heard_us + self.offset_us)
    }

    /// The match's time at the server.
    pub fn server_us(&self, now_us: i64) -> i64 {
        (self.heard_us(now_us) + self.trip_us).max(self.newest_us)
    }
}
