use bastide_motocross::Motocross;
use bastide_netcode::RealTime;
use bastide_protocol::{Game, Seat, Seed};

use crate::meeting::{Meeting, apart_m, flat_out, follow, laps};

#[test]
fn a_race_that_is_restarted_again_and_again_ends_much_the_same() {
    let speeds_mps = [16.0, 13.0, 10.0];
    let [calm, troubled] = [false, true].map(|restarts| {
        let mut meeting = Meeting::started(laps(1), 3);
        meeting.retire(2);
        while meeting.standings().is_none() {
            if restarts {
                meeting.restart();
            }
            meeting.ride(170, |seat, seen| follow(seen, speeds_mps[seat]));
        }
        meeting
    });
    assert_eq!(troubled.events("split").len(), 4);
    for (calm, troubled) in calm.view.riders.iter().zip(&troubled.view.riders).take(2) {
        assert!(
            calm.race_ms.unwrap().abs_diff(troubled.race_ms.unwrap()) < 200,
            "{calm:?} {troubled:?}"
        );
    }
}

#[test]
fn a_damaged_or_newer_save_is_refused() {
    let saved = Meeting::started(laps(1), 2).snapshot.unwrap().0.game;
    let restore =
        |version, bytes| Motocross::restore(&laps(1), &Seed::from_number(1), version, bytes);
    assert!(restore(1, &saved).is_ok());
    assert!(restore(2, &saved).is_err());
    assert!((0..saved.len()).all(|length| restore(1, &saved[..length]).is_err()));
}

#[test]
fn a_predictor_leaves_the_gate_with_the_server() {
    let mut meeting = Meeting::started(laps(1), 2);
    meeting.ride(200, flat_out);
    let correction = meeting.wires().corrections[1].clone().unwrap();
    let mut predictor = Motocross::predictor(&laps(1), Seat(1)).unwrap();
    assert!(Motocross::correct(&mut predictor, meeting.tick, &correction[..20]).is_err());
    Motocross::correct(&mut predictor, meeting.tick, &correction).unwrap();
    meeting.ride(300, flat_out);
    let controls = meeting.wires().controls[1];
    (0..300).for_each(|_| Motocross::predict(&mut predictor, controls));
    // A tick early or late would be 0.15 m.
    assert!(apart_m(&Motocross::pose(&predictor).unwrap(), &meeting.poses()[1]) < 0.05);
}
