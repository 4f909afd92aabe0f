use bastide_motocross::{Cause, Event, Input, Observation};
use bastide_protocol::Seed;

use crate::meeting::{Meeting, flat_out, follow, laps};

/// Rides properly, but stands the bike on its nose in the air.
fn diving(_seat: usize, seen: &Observation) -> Input {
    Input { lean: f32::from(seen.airborne), throttle: 1.0, brake: 0.0, ..follow(seen, 30.0) }
}

#[test]
fn a_crashed_rider_is_put_back_as_a_ghost_and_can_finish() {
    let mut meeting = Meeting::started(laps(1), 1);
    while meeting.events("crashed").is_empty() {
        assert!(meeting.standings().is_none(), "no crash");
        meeting.ride(1, diving);
    }
    let [Event::Crashed { along_m, crashes: 1, .. }] = meeting.events("crashed")[..] else {
        panic!()
    };
    let mut states = Vec::new();
    for _ in 0..400 {
        meeting.ride(1, |_, seen| {
            assert!(seen.crashed || (seen.along_m - along_m as f32).abs() < 1.5, "{seen:?}");
            Input { brake: 1.0, ..Input::default() }
        });
        states.push(meeting.poses()[0].looks[4]);
    }
    let spells: Vec<_> = states.chunk_by(|a, b| a == b).map(|it| (it[0], it.len())).collect();
    assert_eq!(spells, [(1, 149), (2, 201), (0, 50)]);
    meeting.race(&[14.0]);
    assert!(meeting.view.riders[0].race_ms.is_some());
}

#[test]
fn a_rider_who_never_steers_is_put_back_where_they_left_the_track() {
    let mut meeting = Meeting::started(laps(1), 1);
    meeting
        .ride(2000, |seat, seen| Input { throttle: 10.0 - seen.speed_mps, ..flat_out(seat, seen) });
    let Event::PutBack { cause, along_m, .. } = meeting.events("put_back")[0] else { panic!() };
    assert_eq!(cause, Cause::OffTrack);
    assert!((120..145).contains(&along_m), "the first turn is not at {along_m} m");
}

#[test]
fn eight_wild_riders_cause_few_events() {
    let mut meeting = Meeting::started(laps(1).with_time_limit_s(60), 8);
    let mut dice = Seed::from_number(1).dice(0);
    let mut steers = [0.0; 8];
    meeting.ride(u64::MAX, |seat, _| {
        if dice.below(20) == 0 {
            steers[seat] = 2.0 * dice.unit() as f32 - 1.0;
        }
        Input { steer: steers[seat], throttle: 1.0, ..Input::default() }
    });
    let mishaps = meeting.events("crashed").len() + meeting.events("put_back").len();
    assert!((40..=72).contains(&mishaps), "{mishaps}");
}
