use std::time::Duration;

use bastide_motocross::{Event, Input, Motocross};
use bastide_protocol::{Game, Seat, Standing, Tick};

use crate::meeting::{MEADOW, Meeting, follow, laps};

fn ranks(standings: &[Standing]) -> Vec<u32> {
    standings.iter().map(|it| it.rank).collect()
}

#[test]
fn the_fastest_wins_and_the_laps_add_up_to_the_score() {
    let mut meeting = Meeting::started(laps(2), 3);
    let standings = meeting.race(&[11.0, 16.0, 13.0]);
    assert_eq!(ranks(&standings), [3, 1, 2]);
    assert_eq!(meeting.view.order, [1, 2, 0].map(Seat));
    for (rider, standing) in meeting.view.riders.iter().zip(&standings) {
        assert_eq!(rider.laps_ms.len(), 2);
        assert_eq!(rider.race_ms, Some(rider.laps_ms.iter().sum()));
        assert_eq!(standing.score, -i64::from(rider.race_ms.unwrap()));
    }
    assert_eq!(["split", "lap", "finished"].map(|it| meeting.events(it).len()), [12, 6, 3]);
    let best = meeting.events("lap").iter().filter_map(Motocross::timing).min_by_key(|it| it.1);
    assert_eq!(
        best,
        Some((Seat(1), Duration::from_millis(meeting.view.riders[1].laps_ms[1].into())))
    );

    let steady_s = MEADOW.course().length_m() / 11.0;
    let lap_s = meeting.view.riders[0].laps_ms[1] as f32 / 1000.0;
    assert!((lap_s / steady_s - 1.0).abs() < 0.06, "{lap_s} s, not about {steady_s}");
}

#[test]
fn times_fall_between_ticks() {
    let mut meeting = Meeting::started(laps(1), 3);
    meeting.race(&[14.0, 15.0, 16.0]);
    let early_ms = |event: &Event| match *event {
        Event::Split { tick, split_ms, .. } => (tick.0 - 300) * 10 - u64::from(split_ms),
        _ => unreachable!(),
    };
    let early_ms: Vec<_> = meeting.events("split").iter().map(early_ms).collect();
    assert!(
        early_ms.iter().all(|it| *it <= 10) && early_ms.iter().any(|it| it % 10 != 0),
        "{early_ms:?}"
    );
}

#[test]
fn at_the_time_limit_riders_rank_by_how_far_they_came() {
    let mut meeting = Meeting::started(laps(1).with_time_limit_s(10), 3);
    let standings = meeting.race(&[6.0, 0.0, 12.0]);
    assert_eq!(meeting.tick, Tick(1300));
    assert_eq!(ranks(&standings), [2, 3, 1]);
    assert_eq!(meeting.view.order, [2, 0, 1].map(Seat));
    let to_go_cm = meeting.view.riders[1].to_go_cm.unwrap();
    assert!((to_go_cm as f32 / 100.0 - MEADOW.course().length_m() - 6.0).abs() < 1.0);
    assert_eq!(standings[1].score, -10_000 - i64::from(to_go_cm));
}

#[test]
fn the_winner_parks_and_the_rest_have_a_time_of_grace() {
    let mut meeting = Meeting::started(laps(1), 2);
    let standings = meeting.race(&[3.0, 16.0]);
    let [Event::Finished { seat: Seat(1), position: 1, tick, closes, .. }] =
        meeting.events("finished")[..]
    else {
        panic!("{:?}", meeting.view);
    };
    assert_eq!((closes, meeting.tick), (Tick(tick.0 + 4500), closes));
    assert_eq!(ranks(&standings), [2, 1]);
    let parked = meeting.poses()[1];
    assert!(parked.velocity.iter().all(|it| it.abs() < 0.1) && parked.looks[4] == 2, "{parked:?}");
}

#[test]
fn a_leader_who_leaves_comes_last_and_the_others_move_up() {
    let mut meeting = Meeting::started(laps(1), 3);
    let speeds_mps = [17.0, 12.0, 14.0];
    meeting.ride(4200, |seat, seen| follow(seen, speeds_mps[seat]));
    assert_eq!(meeting.view.position(Seat(0)), Some(1));
    meeting.retire(0);
    assert_eq!(meeting.wires().corrections[0], None);
    assert_eq!(ranks(&meeting.race(&speeds_mps)), [3, 2, 1]);
    assert_eq!(meeting.view.order, [2, 1, 0].map(Seat));
}

#[test]
fn a_lone_rider_who_leaves_ends_the_race() {
    let mut meeting = Meeting::started(laps(1), 1);
    meeting.ride(10, |_, _| Input::default());
    meeting.retire(0);
    assert!(meeting.view.over && meeting.standings().is_some());
}
