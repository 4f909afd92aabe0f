//! The server's state for one rider: controls, progress and crashes.

use bastide_netcode::{Controls, Station};
use bastide_protocol::{Seat, Tick};
use serde::{Deserialize, Serialize};

use super::{Event, handling::Handling, lap_tracker::LapTracker, rules::RULES};
use crate::{
    Track,
    physics::{Input, Spot, World},
};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entrant {
    pub seat: Seat,
    pub controls: Controls,
    pub handling: Handling,
    pub tracker: LapTracker,
    /// The ticks since they crashed, while they are down.
    down_ticks: u32,
    crashes: u32,
    /// When their logged mishaps will have been paid off, at the rate that the rules allow.
    quiet_until: Tick,
}

impl Entrant {
    pub fn new(seat: Seat, track: &Track, slot: Station) -> Self {
        let course = track.course();
        Self {
            seat,
            controls: Controls::default(),
            handling: Handling::default(),
            tracker: LapTracker::new(
                f64::from(slot.along_m - course.length_m()),
                course.place(slot),
            ),
            down_ticks: 0,
            crashes: 0,
            quiet_until: Tick(0),
        }
    }

    /// Follows the rider through the step that the world has just made, and puts them back if need
    /// be. Gives the mishap, if there is one to log.
    pub fn follow(
        &mut self,
        world: &mut World,
        track: &Track,
        tick: Tick,
        lap: u32,
    ) -> Option<Event> {
        let (seat, bike) = (self.seat, self.seat.index());
        let mishap = if world.crashed(bike) {
            self.down_ticks += 1;
            if self.down_ticks > RULES.down_ticks {
                self.put_back(world, track);
            }
            if self.down_ticks != 1 {
                return None;
            }
            self.crashes += 1;
            let along_m = self.tracker.along_m(track) as u32;
            Event::Crashed { seat, tick, lap, along_m, crashes: self.crashes }
        } else {
            let Input { throttle, brake, .. } = self.controls.into();
            let cause = self
                .tracker
                .watch(track, world.place(bike), throttle - brake > RULES.throttle)
                .err()?;
            self.put_back(world, track);
            Event::PutBack { seat, tick, lap, along_m: self.tracker.along_m(track) as u32, cause }
        };
        let quiet_until = self.quiet_until.max(tick).0 + RULES.mishap_ticks;
        (quiet_until <= tick.0 + RULES.mishap_burst * RULES.mishap_ticks).then(|| {
            self.quiet_until = Tick(quiet_until);
            mishap
        })
    }

    fn put_back(&mut self, world: &mut World, track: &Track) {
        world.ghost(self.seat.index(), true);
        world.respawn(self.seat.index(), Spot::on(track.course(), self.tracker.put_back(track)));
        (self.down_ticks, self.handling.ghost_ticks) = (0, RULES.ghost_ticks);
    }
}
