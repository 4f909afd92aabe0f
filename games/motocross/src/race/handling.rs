//! Holds, ghosts and parks a bike, alike on the server and in a client's prediction.

use bastide_netcode::{Controls, EntityId, Pose};
use bastide_protocol::{Encoding, RuleError, Seat, Tick};
use serde::{Deserialize, Serialize};

use super::{View, rules::TICK_MS};
use crate::{
    Observation, Track,
    physics::{Input, Spot, World},
};

const VERSION: u8 = 1;

/// How a bike is kept from doing just what its rider asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Handling {
    /// The ticks for which the gate still holds it, or `None` before the countdown.
    pub held_ticks: Option<u16>,
    /// The ticks for which it still passes through others.
    pub ghost_ticks: u8,
    /// Whether its race is run. It then brakes to a stop, and is in nobody's way.
    pub parked: bool,
}

impl Handling {
    /// Readies a bike for the world's next step.
    pub fn steer(&mut self, world: &mut World, bike: usize, controls: Controls) {
        let stop = Input { brake: 1.0, ..Input::default() };
        world.steer(bike, if self.parked { stop } else { controls.into() });
        world.hold(bike, self.held_ticks != Some(0));
        world.ghost(bike, self.parked || self.ghost_ticks > 0);
        self.held_ticks = self.held_ticks.map(|it| it.saturating_sub(1));
        self.ghost_ticks = self.ghost_ticks.saturating_sub(1);
    }

    /// What [`Predictor::correct`] reads.
    pub fn correction(&self, world: &World, bike: usize) -> Option<Vec<u8>> {
        Encoding::Binary.encode(&(VERSION, self, world.save(bike))).ok()
    }
}

/// A client's copy of its own bike, alone on the track.
pub struct Predictor {
    pub(super) world: World,
    handling: Handling,
    seat: Seat,
    tick: Tick,
}

impl Predictor {
    pub(super) fn new(track: &Track, seat: Seat) -> Self {
        let spots: Vec<_> =
            (track.details().grid(1).into_iter()).map(|it| Spot::on(track.course(), it)).collect();
        let world = World::new(track.course(), &spots);
        Self { world, handling: Handling::default(), seat, tick: Tick(0) }
    }

    pub(super) fn correct(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), RuleError> {
        if bytes.first() != Some(&VERSION) {
            return Err(RuleError::new(format!("that is no correction of version {VERSION}")));
        }
        let (_, handling, bike): (u8, Handling, Vec<u8>) = (Encoding::Binary.decode(bytes))
            .map_err(|error| RuleError::new(format!("that is no correction: {error}")))?;
        self.world.load(0, &bike)?;
        (self.handling, self.tick) = (handling, tick);
        Ok(())
    }

    pub(super) fn step(&mut self, controls: Controls) {
        self.handling.steer(&mut self.world, 0, controls);
        self.world.step();
        self.tick.0 += 1;
    }

    pub(super) fn sense(&self, view: &View, others: &[(EntityId, Pose)]) -> Observation {
        let since = |starts: Tick| (self.tick.0 as f32 - starts.0 as f32) * TICK_MS as f32 / 1000.0;
        let time_s = view.starts.map(since);
        let done = view.riders.get(self.seat.index()).map_or(0, |it| it.laps_ms.len() as u32);
        Observation {
            time_s,
            countdown_s: time_s.map(|it| 0.0 - it.min(0.0)),
            lap: view.laps.min(done + 1),
            laps: view.laps,
            put_back: self.handling.ghost_ticks > 0,
            ..Observation::new(&self.world, 0, others)
        }
    }
}
