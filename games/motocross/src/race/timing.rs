//! Turns the passing of checkpoints and the finish line into events.

use bastide_protocol::{Seat, Tick};

use super::{
    Event, Rider, View,
    rules::{RULES, TICK_MS},
};
use crate::Track;

/// A rider at their next checkpoint, or at the finish line. The earliest sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Passing {
    race_ms: u32,
    seat: Seat,
}

impl Passing {
    /// The passing, if any, of a rider who came from one distance to another in the tick that ended
    /// at `now_ms`. Its time lies between the ticks, so that a close finish is no tie.
    pub fn of(
        seat: Seat,
        rider: &Rider,
        track: &Track,
        [from_m, to_m]: [f64; 2],
        now_ms: u32,
    ) -> Option<Self> {
        let lap_m = track.course().length_m();
        let next_m = track.details().checkpoints_m.get(rider.splits_ms.len()).unwrap_or(&lap_m);
        let mark_m = rider.laps_ms.len() as f64 * f64::from(lap_m) + f64::from(*next_m);
        (to_m >= mark_m).then(|| {
            let since_ms = ((to_m - mark_m) / (to_m - from_m)).min(1.0) * f64::from(TICK_MS);
            Self { race_ms: now_ms.saturating_sub(since_ms.round() as u32), seat }
        })
    }

    /// What the passing adds to a board that holds all earlier ones.
    pub fn events(self, view: &View, track: &Track, tick: Tick) -> Vec<Event> {
        let Self { race_ms, seat } = self;
        let rider = &view.riders[seat.index()];
        let passed = |it: &Rider| (it.laps_ms.len(), it.splits_ms.len());
        let ahead = view.riders.iter().filter(|it| !it.retired && passed(it) > passed(rider));
        let (position, lap) = (ahead.count() as u32 + 1, rider.laps_ms.len() as u32 + 1);
        let lap_ms = race_ms.saturating_sub(rider.laps_ms.iter().sum());
        if rider.splits_ms.len() < track.details().checkpoints_m.len() {
            let checkpoint = rider.splits_ms.len() as u32 + 1;
            return vec![Event::Split { seat, tick, lap, checkpoint, split_ms: lap_ms, position }];
        }
        let mut events = vec![Event::Lap { seat, tick, lap, lap_ms, position }];
        if lap == view.laps {
            let graced = Tick(tick.0 + u64::from(RULES.grace_ms.max(race_ms / 2) / TICK_MS));
            let closes = view.closes.map_or(graced, |it| it.min(graced));
            events.push(Event::Finished { seat, tick, race_ms, position, closes });
        }
        events
    }
}
