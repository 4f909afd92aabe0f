use bastide_motocross::{Command, Event, Motocross};
use bastide_protocol::{Game, Seat, Tick};

use crate::meeting::{Meeting, apart_m, flat_out, laps};

#[test]
fn the_countdown_begins_when_all_are_ready() {
    let mut meeting = Meeting::new(laps(1).with_time_limit_s(20), 2);
    meeting.ready(1).unwrap();
    assert!(meeting.ready(1).unwrap_err().to_string().contains("ready already"));
    meeting.ride(50, flat_out);
    assert_eq!(meeting.view.starts, None);
    assert_eq!(
        [0, 1].map(|it| Motocross::legal(&meeting.view, Seat(it))),
        [vec![Command::Ready], vec![]]
    );
    meeting.ready(0).unwrap();
    let countdown = Event::Countdown { tick: Tick(50), starts: Tick(350), closes: Tick(2350) };
    assert_eq!(meeting.events("countdown"), [countdown]);
}

#[test]
fn the_start_waits_fifteen_seconds_for_a_silent_rider() {
    let mut meeting = Meeting::new(laps(1), 2);
    meeting.ready(0).unwrap();
    meeting.ride(1500, flat_out);
    assert_eq!(meeting.view.starts, Some(Tick(1800)));
    assert!(meeting.ready(1).unwrap_err().to_string().contains("already begun"));
}

#[test]
fn the_start_does_not_wait_for_a_rider_who_left() {
    let mut meeting = Meeting::new(laps(1), 3);
    meeting.ready(1).unwrap();
    meeting.ready(2).unwrap();
    meeting.retire(0);
    assert_eq!(meeting.view.starts, Some(Tick(300)));
    assert_eq!(meeting.poses().len(), 2);
}

#[test]
fn the_gate_holds_sixteen_bikes_apart_until_it_drops() {
    let mut meeting = Meeting::started(laps(1), 16);
    let grid = meeting.poses();
    for (index, pose) in grid.iter().enumerate() {
        assert!(grid[..index].iter().all(|other| apart_m(pose, other) > 1.0));
    }
    meeting.ride(300, flat_out);
    assert!(grid.iter().zip(meeting.poses()).all(|(was, is)| apart_m(was, &is) < 0.05));
    meeting.ride(150, flat_out);
    assert!(grid.iter().zip(meeting.poses()).all(|(was, is)| apart_m(was, &is) > 5.0));
    assert_eq!(meeting.events("crashed"), []);
}
