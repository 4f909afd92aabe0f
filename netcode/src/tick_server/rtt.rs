//! Measures a client's round trip, and the lead that its inputs need.
//!
//! A sample is the lead that an input had plus the time by which it was late. It does not depend on
//! the lead, so there is no loop through the client that could swing.

use std::{collections::VecDeque, time::Duration};

use bastide_protocol::Detail;

use crate::{
    downlink::Timing,
    tick_rate::{LEAD_US, duration},
};

/// Added to the lead, for what the samples have not shown yet.
const MARGIN_US: i64 = 8000;
/// What is assumed until a round trip has been measured.
const FIRST_ROUND_TRIP_US: i64 = 200_000;
const ROUND_TRIPS: usize = 16;

/// How much lateness a lead must cover.
#[derive(Clone, Copy)]
struct LeadMargin {
    /// How many of the latest inputs count.
    inputs: usize,
    /// The share of them that would have been in time.
    share: f32,
}

/// A client that predicts does not feel its lead, so that covers bursts of loss too.
const PREDICTING: LeadMargin = LeadMargin { inputs: 512, share: 0.995 };
/// A person who waits to see the bike turn minds delay more than a late input.
const WAITING: LeadMargin = LeadMargin { inputs: 128, share: 0.9 };

pub(super) struct RttEstimator {
    caution: LeadMargin,
    round_trips_us: VecDeque<i32>,
    leads_us: VecDeque<i32>,
    /// The median of the round trips, and a time that few of them exceed.
    usual_us: Option<[i64; 2]>,
    /// The lead that the samples call for, once that has been worked out.
    needed_us: Option<i64>,
    /// The round trip that the transport has measured, in which the client's reports have no say.
    pub transport: Duration,
}

fn keep(samples: &mut VecDeque<i32>, most: usize, sample_us: i64) {
    samples.truncate(most - 1);
    samples.push_front(sample_us.clamp(0, LEAD_US) as i32);
}

/// Where a percentile is among `count` samples in order. There must be one.
fn rank(count: usize, share: f32) -> usize {
    ((count as f32 * share) as usize).min(count - 1)
}

/// A percentile so high that few samples are above it, found in one pass.
fn high_percentile(samples: &VecDeque<i32>, share: f32) -> Option<i64> {
    let count = Some(samples.len()).filter(|&count| count > 0)?;
    let mut highest = vec![i32::MIN; count - rank(count, share)];
    for &sample in samples {
        if sample > highest[0] {
            let place = highest.partition_point(|&other| other < sample) - 1;
            highest.copy_within(1..=place, 0);
            highest[place] = sample;
        }
    }
    Some(highest[0].into())
}

impl RttEstimator {
    pub fn new(detail: Detail) -> Self {
        let caution = if detail == Detail::Predicted { PREDICTING } else { WAITING };
        Self {
            caution,
            round_trips_us: VecDeque::new(),
            leads_us: VecDeque::new(),
            usual_us: None,
            needed_us: None,
            transport: Duration::ZERO,
        }
    }

    pub fn handle_round_trip(&mut self, round_trip_us: i64) {
        // Far below zero, it comes from a client that has not yet noticed a pause.
        if round_trip_us > -50_000 {
            keep(&mut self.round_trips_us, ROUND_TRIPS, round_trip_us);
            let (mut sorted, count) = ([i32::MAX; ROUND_TRIPS], self.round_trips_us.len());
            sorted
                .iter_mut()
                .zip(&self.round_trips_us)
                .for_each(|(place, sample)| *place = *sample);
            sorted.sort_unstable();
            self.usual_us = Some([0.5, 0.85].map(|share| sorted[rank(count, share)].into()));
        }
    }

    pub fn handle_needed_lead(&mut self, lead_us: i64) {
        keep(&mut self.leads_us, self.caution.inputs, lead_us);
        self.needed_us = None;
    }

    pub fn is_ready(&self) -> bool {
        self.usual_us.is_some()
    }

    /// The usual round trip, as far as the transport bears it out.
    pub fn lag(&self) -> Duration {
        duration(self.usual_us.map_or(0, |[usual_us, _]| usual_us)).min(self.transport)
    }

    /// A time that few round trips exceed.
    pub fn slow_round_trip_us(&self) -> i64 {
        self.usual_us.map_or(FIRST_ROUND_TRIP_US, |[_, slow_us]| slow_us)
    }

    pub fn timing(&mut self) -> Option<Timing> {
        let [round_trip_us, _] = self.usual_us?;
        self.needed_us =
            self.needed_us.or_else(|| high_percentile(&self.leads_us, self.caution.share));
        let needed_us = self.needed_us.unwrap_or(round_trip_us);
        Some(Timing { round_trip_us, lead_us: (needed_us + MARGIN_US).min(LEAD_US) })
    }
}
