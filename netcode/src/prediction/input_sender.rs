//! When a client's inputs are due, and the reports that carry them.

use std::collections::VecDeque;

use super::clock::Clock;
use crate::{
    Steering,
    datagram::Beats,
    downlink::{Frame, Timing},
    tick_rate::{ACK_DELAY_US, TickRate},
    uplink::{REPEATED_BEATS, Report},
};

/// How long inputs are kept, for predicting from an old correction.
const KEPT_US: i64 = 4_000_000;
/// With each input the lead grows by at most the first part of a beat, or shrinks by the second,
/// so that no beat is left out and none is long in coming.
const LEAD_STEP_PARTS: [i64; 2] = [3, 16];

/// Standing orders are sent for so many beats after they change, and otherwise only with a report
/// that is due anyway.
const INSISTENCE: u64 = 5;

pub(super) struct InputSender<C> {
    tick_rate: TickRate,
    fast: bool,
    steers: bool,
    clock: Clock,
    /// The beat of the newest frame.
    pub newest: Option<u64>,
    pub timing: Option<Timing>,
    pub lead_us: i64,
    /// The beat whose input was asked for and is not given yet.
    pub asked: Option<u64>,
    /// The first beat that has not been asked for.
    unasked: u64,
    /// Beats and their inputs, the newest first.
    given: VecDeque<(u64, C)>,
    /// The latest beat whose input differed from the one before.
    changed: u64,
    pub acks: Beats,
    /// When a report must go.
    report_us: Option<i64>,
}

impl<C: Steering> InputSender<C> {
    pub fn new(tick_rate: TickRate, steers: bool, fast: bool) -> Self {
        Self {
            tick_rate,
            fast,
            steers,
            clock: Clock::default(),
            newest: None,
            timing: None,
            lead_us: 0,
            asked: None,
            unasked: 0,
            given: VecDeque::new(),
            changed: 0,
            acks: Beats::default(),
            report_us: None,
        }
    }

    pub fn handle_frame(&mut self, frame: &Frame, now_us: i64) {
        let repeated = self.newest == Some(frame.beat);
        let ack_delay_us = match (self.fast, self.steers) {
            // The server asks again, so the answer was lost.
            (true, true) if repeated => 0,
            // The server's first measurement, and so the first input, waits for this.
            (false, _) if self.timing.is_none() => 0,
            (_, true) if !self.tick_rate.standing => 2 * self.tick_rate.beat_us,
            _ => ACK_DELAY_US,
        };
        self.report_by(now_us + ack_delay_us);
        if self.newest.is_some_and(|newest| frame.beat < newest) {
            return;
        }
        self.newest = Some(frame.beat);
        let first_timing = frame.timing.filter(|_| self.timing.is_none());
        self.timing = frame.timing.or(self.timing);
        let trip_us = self.timing.map_or(0, |timing| timing.round_trip_us / 2);
        let (time_us, wait_us) =
            (self.tick_rate.time_us(frame.beat), i64::from(frame.wait_ms) * 1000);
        if !self.fast && self.clock.handle_frame(time_us, wait_us, trip_us, now_us) {
            // The match stood still, so the beats that were answered ahead of it come again.
            self.unasked = self.unasked.min(self.first_undue(now_us));
            self.given.retain(|&(beat, _)| beat < self.unasked);
            self.asked = self.asked.map(|asked| asked.min(self.unasked));
        }
        if let Some(timing) = first_timing.filter(|_| !self.fast) {
            self.lead_us = timing.lead_us;
            // An input that began part-way through its beat would count against the link.
            self.unasked = self.first_undue(now_us);
        }
    }

    /// The match's time at the server, as far as it is known.
    pub fn server_us(&self, now_us: i64) -> Option<i64> {
        let newest_us = self.tick_rate.time_us(self.newest?);
        Some(if self.fast { newest_us } else { self.clock.server_us(now_us) })
    }

    /// The match's time that the inputs have reached.
    pub fn steered_us(&self, now_us: i64) -> Option<i64> {
        let newest_us = self.tick_rate.time_us(self.newest?);
        let ahead_us = self.clock.heard_us(now_us).max(newest_us) + self.lead_us;
        Some(if self.fast { newest_us } else { ahead_us - self.tick_rate.beat_us })
    }

    /// The last beat whose input is due by now.
    fn latest_due(&self, now_us: i64) -> Option<u64> {
        let beats = (self.clock.heard_us(now_us) + self.lead_us).div_euclid(self.tick_rate.beat_us);
        if self.fast { self.newest } else { u64::try_from(beats - 1).ok() }
    }

    fn first_undue(&self, now_us: i64) -> u64 {
        self.latest_due(now_us).map_or(0, |beat| beat + 1)
    }

    /// When [`ask`](Self::ask) next gives a beat.
    pub fn input_us(&self) -> Option<i64> {
        let newest = self.newest.filter(|_| self.steers && self.asked.is_none())?;
        if self.fast {
            return (newest >= self.unasked).then_some(0);
        }
        let end_us = self.tick_rate.time_us(self.unasked.max(newest) + 1);
        self.timing.and(self.clock.when_us(end_us - self.lead_us))
    }

    /// The beat to answer now. Those that a slow caller has let pass are left out.
    pub fn ask(&mut self, now_us: i64) -> Option<u64> {
        self.input_us().filter(|&at_us| at_us <= now_us)?;
        self.asked = self.latest_due(now_us);
        self.asked
    }

    /// Answers the beat that was asked for, and gives its number.
    pub fn answer(&mut self, controls: &C, now_us: i64) -> Option<u64> {
        let beat = self.asked.take()?;
        self.unasked = beat + 1;
        let controls = controls.as_read();
        if self.given.front().is_none_or(|(_, last)| *last != controls) {
            self.changed = beat;
        }
        let is_due = self.report_us.is_some_and(|at_us| at_us <= now_us + self.tick_rate.beat_us);
        if self.tick_rate.standing && !(self.fast || is_due || beat < self.changed + INSISTENCE) {
            return Some(beat);
        }
        self.given.truncate((KEPT_US / self.tick_rate.beat_us) as usize);
        self.given.push_front((beat, controls));
        let [up_us, down_us] = LEAD_STEP_PARTS.map(|parts| self.tick_rate.beat_us / parts);
        let wanted_us = self.timing.map_or(0, |timing| timing.lead_us);
        self.lead_us += (wanted_us - self.lead_us).clamp(-down_us, up_us);
        self.report_by(now_us);
        Some(beat)
    }

    /// What the server does in `beat`, if every input reaches it in time.
    pub fn controls(&self, beat: u64) -> C {
        let latest = self.given.iter().find(|&&(given, _)| given <= beat);
        let held = latest.filter(|&&(given, _)| self.tick_rate.holds(given, beat));
        held.map(|(_, controls)| controls.clone()).unwrap_or_default()
    }

    fn report_by(&mut self, at_us: i64) {
        self.report_us = Some(self.report_us.map_or(at_us, |earlier_us| earlier_us.min(at_us)));
    }

    pub fn report_us(&self) -> Option<i64> {
        self.report_us
    }

    /// The report that is due. It has the newest input, and those whose beats may not have run.
    pub fn poll_report(&mut self, now_us: i64) -> Option<Report<C>> {
        self.report_us.take_if(|at_us| *at_us <= now_us)?;
        let last = self.given.front().map_or(0, |&(beat, _)| beat);
        let first = self.newest?.clamp(last.saturating_sub(REPEATED_BEATS - 1), last);
        Some(Report {
            stamp_ms: self.clock.stamp_us(now_us).div_euclid(1000) as u16,
            acks: self.acks,
            lead_us: self.lead_us,
            inputs: self.given.iter().take_while(|(beat, _)| *beat >= first).cloned().collect(),
        })
    }
}
