//! A race's public state, built from its events: laps, splits and order.

use bastide_protocol::{RuleError, Seat, Tick};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Event, Unfinished};

/// What every seat and spectator knows. Where the bikes are travels apart from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct View {
    /// The laps to ride.
    pub laps: u32,
    /// The last tick at which the gate holds the bikes, once the countdown has begun.
    pub starts: Option<Tick>,
    /// The tick at which the race ends at the latest, once the countdown has begun.
    pub closes: Option<Tick>,
    /// Whether the race is over.
    pub over: bool,
    /// The riders, by seat.
    pub riders: Vec<Rider>,
    /// The seats, the leader first, as of the checkpoints that they last passed.
    pub order: Vec<Seat>,
}

/// One rider's line on the timing board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Rider {
    /// Whether they have said that they can start.
    pub ready: bool,
    /// The time of each completed lap. Their sum is the race time at which the next began.
    pub laps_ms: Vec<u32>,
    /// The time into the running lap at each checkpoint passed in it.
    pub splits_ms: Vec<u32>,
    /// Their crashes, as of the last that was logged.
    pub crashes: u32,
    /// Their race time, once they have finished.
    pub race_ms: Option<u32>,
    /// How far they had still to ride, if the race closed before they finished.
    pub to_go_cm: Option<u32>,
    /// Whether they have left the race.
    pub retired: bool,
}

impl Rider {
    /// Whether they have neither finished nor left.
    pub fn is_racing(&self) -> bool {
        self.race_ms.is_none() && !self.retired
    }
}

impl View {
    pub(super) fn new(laps: u32, seats: u32) -> Self {
        let riders = vec![Rider::default(); seats as usize];
        let order = (0..seats).map(Seat).collect();
        Self { laps, starts: None, closes: None, over: false, riders, order }
    }

    /// The place of `seat` in the order, from 1.
    pub fn position(&self, seat: Seat) -> Option<u32> {
        self.order.iter().position(|&it| it == seat).map(|index| index as u32 + 1)
    }

    /// Whether the start still waits for `seat`.
    pub(super) fn awaits(&self, seat: Seat) -> bool {
        let rider = self.riders.get(seat.index());
        self.starts.is_none() && rider.is_some_and(|it| !it.ready && !it.retired)
    }

    pub(super) fn observe(&mut self, event: &Event) -> Result<(), RuleError> {
        if self.over {
            return Err(RuleError::new("the race is over"));
        }
        match *event {
            Event::Ready { seat, .. } => self.rider(seat)?.ready = true,
            Event::Countdown { starts, closes, .. } => {
                (self.starts, self.closes) = (Some(starts), Some(closes));
            }
            Event::Split { seat, lap, checkpoint, split_ms, position, .. } => {
                let rider = self.on_lap(seat, lap)?;
                if checkpoint as usize != rider.splits_ms.len() + 1 {
                    return Err(RuleError::new(format!("checkpoint {checkpoint} is not the next")));
                }
                rider.splits_ms.push(split_ms);
                self.place(seat, position);
            }
            Event::Lap { seat, lap, lap_ms, position, .. } => {
                let rider = self.on_lap(seat, lap)?;
                rider.laps_ms.push(lap_ms);
                rider.splits_ms.clear();
                self.place(seat, position);
            }
            Event::Finished { seat, race_ms, position, closes, .. } => {
                self.rider(seat)?.race_ms = Some(race_ms);
                self.closes = Some(closes);
                self.place(seat, position);
            }
            Event::Crashed { seat, lap, crashes, .. } => self.on_lap(seat, lap)?.crashes = crashes,
            Event::PutBack { seat, lap, .. } => _ = self.on_lap(seat, lap)?,
            Event::Withdrew { seat, position, .. } => {
                self.rider(seat)?.retired = true;
                self.place(seat, position);
            }
            Event::Closed { ref unfinished, .. } => self.close(unfinished)?,
        }
        Ok(())
    }

    fn close(&mut self, unfinished: &[Unfinished]) -> Result<(), RuleError> {
        let finishers = self.riders.iter().filter(|it| it.race_ms.is_some() && !it.retired).count();
        for (position, &Unfinished { seat, to_go_cm }) in (finishers as u32 + 1..).zip(unfinished) {
            self.rider(seat)?.to_go_cm = Some(to_go_cm);
            self.place(seat, position);
        }
        self.over = true;
        Ok(())
    }

    fn rider(&mut self, seat: Seat) -> Result<&mut Rider, RuleError> {
        self.riders.get_mut(seat.index()).ok_or_else(|| RuleError::new(format!("no seat {seat}")))
    }

    fn on_lap(&mut self, seat: Seat, lap: u32) -> Result<&mut Rider, RuleError> {
        let started = self.starts.is_some();
        Some(self.rider(seat)?)
            .filter(|it| started && it.is_racing() && it.laps_ms.len() + 1 == lap as usize)
            .ok_or_else(|| RuleError::new(format!("seat {seat} is not on lap {lap}")))
    }

    fn place(&mut self, seat: Seat, position: u32) {
        self.order.retain(|&it| it != seat);
        self.order.insert((position as usize).saturating_sub(1).min(self.order.len()), seat);
    }
}
