//! Tracks a rider's progress round the lap, and detects short cuts, leaving the track and being
//! stuck.

use bastide_netcode::Station;
use serde::{Deserialize, Serialize};

use super::Cause;
use crate::Track;

/// What a rider gets away with.
struct Tolerance {
    /// The strip beyond each edge that still counts as the track.
    verge_m: f32,
    /// The most ground gained over the distance ridden since they were last on the track.
    gain_m: f32,
    /// The furthest from the edge.
    astray_m: f32,
    /// The longest time off the track.
    astray_ticks: u32,
    /// The furthest back from the best that they have reached.
    backwards_m: f32,
    /// They are stuck if they stay this near one spot...
    stuck_m: f32,
    /// ...for this long, on the throttle.
    stuck_ticks: u32,
}

const TOLERANCE: Tolerance = Tolerance {
    verge_m: 1.0,
    gain_m: 4.0,
    astray_m: 12.0,
    astray_ticks: 300,
    backwards_m: 25.0,
    stuck_m: 1.5,
    stuck_ticks: 300,
};

/// One rider's progress. Distances count from the first crossing of the finish line, so they are
/// negative at the gate, and go on past the end of a lap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LapTracker {
    /// Where they were last on the track. It moves only by riding, so nothing can be left out.
    at_m: f64,
    /// The greatest that `at_m` has been.
    reached_m: f64,
    /// The nearest part of their stretch of the track, also while they are off it.
    beside_m: f64,
    position: [f32; 2],
    /// The distance and the time since they were last on the track.
    ridden_m: f32,
    astray_ticks: u32,
    /// Where they began to get nowhere, and for how long.
    stuck_at: [f32; 2],
    stuck_ticks: u32,
}

fn distance([ax, ay]: [f32; 2], [bx, by]: [f32; 2]) -> f32 {
    (bx - ax).hypot(by - ay)
}

impl LapTracker {
    /// For a rider who stands on the track at `position`, `at_m` into the race.
    pub fn new(at_m: f64, position: [f32; 2]) -> Self {
        let (ridden_m, astray_ticks, stuck_at, stuck_ticks) = (0.0, 0, position, 0);
        Self {
            at_m,
            reached_m: at_m,
            beside_m: at_m,
            position,
            ridden_m,
            astray_ticks,
            stuck_at,
            stuck_ticks,
        }
    }

    /// The furthest that they have come by fair means.
    pub fn reached_m(&self) -> f64 {
        self.reached_m
    }

    /// Where on the lap they were last on the track.
    pub fn along_m(&self, track: &Track) -> f32 {
        self.at_m.rem_euclid(track.course().length_m().into()) as f32
    }

    /// Takes in one tick. An error means that they must be [put back](Self::put_back).
    pub fn watch(
        &mut self,
        track: &Track,
        position: [f32; 2],
        throttle: bool,
    ) -> Result<(), Cause> {
        let (course, lap_m) = (track.course(), f64::from(track.course().length_m()));
        let along_m =
            course.station(position, Some(self.beside_m.rem_euclid(lap_m) as f32)).along_m;
        let middle = course.place(Station { along_m, left_m: 0.0 });
        let beyond_m = distance(middle, position) - track.details().width_m / 2.0;
        if beyond_m.is_nan() || beyond_m > TOLERANCE.astray_m {
            return Err(Cause::OffTrack);
        }
        let laps = ((self.beside_m - f64::from(along_m)) / lap_m).round();
        self.beside_m = laps * lap_m + f64::from(along_m);
        self.ridden_m += distance(self.position, position);
        self.position = position;
        if beyond_m > TOLERANCE.verge_m {
            self.astray_ticks += 1;
        } else if self.beside_m - self.at_m > f64::from(self.ridden_m + TOLERANCE.gain_m) {
            return Err(Cause::ShortCut);
        } else {
            (self.at_m, self.ridden_m, self.astray_ticks) = (self.beside_m, 0.0, 0);
            self.reached_m = self.reached_m.max(self.at_m);
        }
        if throttle && distance(self.stuck_at, position) < TOLERANCE.stuck_m {
            self.stuck_ticks += 1;
        } else {
            (self.stuck_at, self.stuck_ticks) = (position, 0);
        }
        self.verdict()
    }

    fn verdict(&mut self) -> Result<(), Cause> {
        if self.astray_ticks > TOLERANCE.astray_ticks {
            Err(Cause::OffTrack)
        } else if self.reached_m - self.at_m > TOLERANCE.backwards_m.into() {
            self.at_m = self.reached_m;
            Err(Cause::WrongWay)
        } else if self.stuck_ticks > TOLERANCE.stuck_ticks {
            Err(Cause::Stuck)
        } else {
            Ok(())
        }
    }

    /// Starts afresh in the middle of the track, where they left it or turned round.
    pub fn put_back(&mut self, track: &Track) -> Station {
        let station = Station { along_m: self.along_m(track), left_m: 0.0 };
        let fresh = Self::new(self.at_m, track.course().place(station));
        *self = Self { reached_m: self.reached_m, ..fresh };
        station
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::*;

    static TRACK: LazyLock<Track> = LazyLock::new(|| Track::named("pines").unwrap());
    /// The middle of a hairpin to the right, whose legs are 24 m apart.
    const HAIRPIN_M: f32 = 214.0;

    fn place(along_m: f32, left_m: f32) -> [f32; 2] {
        TRACK.course().place(Station { along_m, left_m })
    }

    fn at(along_m: f32) -> LapTracker {
        LapTracker::new(along_m.into(), place(along_m, 0.0))
    }

    /// Rides straight to a point at 10 m/s.
    fn ride(tracker: &mut LapTracker, to: [f32; 2]) -> Result<(), Cause> {
        let from = tracker.position;
        let ticks = (distance(from, to) * 10.0).ceil();
        (1..=ticks as u32).try_for_each(|tick| {
            let position = [0, 1].map(|it| from[it] + (to[it] - from[it]) * tick as f32 / ticks);
            tracker.watch(&TRACK, position, true)
        })
    }

    fn follow(
        tracker: &mut LapTracker,
        mut metres: impl Iterator<Item = i32>,
        left_m: f32,
    ) -> Result<(), Cause> {
        metres.try_for_each(|along_m| ride(tracker, place(along_m as f32, left_m)))
    }

    #[test]
    fn progress_runs_on_over_the_line_along_either_verge() {
        for left_m in [-5.3, 5.3] {
            let mut tracker = at(-6.0);
            assert_eq!(follow(&mut tracker, -6..=800, left_m), Ok(()));
            assert!((tracker.reached_m() - 800.0).abs() < 0.3, "{tracker:?}");
        }
    }

    #[test]
    fn no_cut_across_a_hairpin_gains_ground() {
        for before_m in (16..80).step_by(4).map(|it| it as f32) {
            let mut tracker = at(HAIRPIN_M - before_m);
            let onward = (HAIRPIN_M + before_m) as i32..(HAIRPIN_M + before_m) as i32 + 40;
            let cause = follow(&mut tracker, onward, 0.0).unwrap_err();
            assert!(matches!(cause, Cause::ShortCut | Cause::OffTrack), "{before_m}");
            assert!(tracker.put_back(&TRACK).along_m < HAIRPIN_M - before_m + 7.0, "{before_m}");
        }
    }

    #[test]
    fn running_wide_is_forgiven_but_not_for_long() {
        let mut tracker = at(10.0);
        assert_eq!(
            follow(&mut tracker, 10..30, -8.0).and_then(|()| follow(&mut tracker, 30..=40, 0.0)),
            Ok(())
        );
        assert_eq!(follow(&mut tracker, 40..80, -8.0), Err(Cause::OffTrack));
        assert!((tracker.reached_m() - 40.0).abs() < 0.3);
    }

    #[test]
    fn riding_back_gains_nothing_and_ends_where_it_began() {
        let mut tracker = at(5.0);
        assert_eq!(follow(&mut tracker, (-15..5).rev().chain(-15..=5), 0.0), Ok(()));
        assert_eq!(follow(&mut tracker, (-40..5).rev(), 0.0), Err(Cause::WrongWay));
        assert!((tracker.put_back(&TRACK).along_m - 5.0).abs() < 0.1);
        assert!((tracker.reached_m() - 5.0).abs() < 0.1);
    }

    #[test]
    fn only_a_rider_on_the_throttle_is_stuck() {
        let stand = |throttle| {
            let mut tracker = at(50.0);
            (0..1000).try_for_each(|_| tracker.watch(&TRACK, place(50.0, 0.0), throttle))
        };
        assert_eq!([false, true].map(stand), [Ok(()), Err(Cause::Stuck)]);
    }

    #[test]
    fn a_position_that_is_no_number_is_off_the_track() {
        assert_eq!(at(50.0).watch(&TRACK, [f32::NAN; 2], false), Err(Cause::OffTrack));
    }
}
