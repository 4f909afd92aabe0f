//! The lag that a game is told of.

use bastide_protocol::{Detail, Seat};

use crate::meet::{Meet, ms, options, slow};

fn lag_ms(meet: &mut Meet) -> u128 {
    meet.run(ms(3000));
    meet.post.game().lags[&Seat(0)].as_millis()
}

#[test]
fn lag_is_the_lesser_of_what_the_reports_and_the_transport_show() {
    let mut meet = Meet::riding(options(100_000), 1, false, slow(300));
    assert_eq!(lag_ms(&mut meet), 0, "the transport has not measured it yet");
    meet.tick_server.handle_round_trip(0, ms(30));
    assert_eq!(lag_ms(&mut meet), 30);
    meet.tick_server.handle_round_trip(0, ms(900));
    let lag_ms = lag_ms(&mut meet);
    assert!((295..=305).contains(&lag_ms), "{lag_ms}");
}

#[test]
fn a_seat_does_not_keep_the_lag_of_a_watch_that_no_longer_steers() {
    let mut meet = Meet::riding(options(100_000), 1, false, slow(300));
    meet.tick_server.handle_round_trip(0, ms(300));
    assert!(lag_ms(&mut meet) > 290);
    meet.join(Some(0), Detail::Predicted, slow(20));
    meet.tick_server.handle_round_trip(1, ms(20));
    assert!(lag_ms(&mut meet) <= 20);
}

#[test]
fn a_fast_match_has_no_lag() {
    let mut meet = Meet::riding(options(100_000), 1, true, slow(300));
    meet.tick_server.handle_round_trip(0, ms(300));
    assert_eq!(lag_ms(&mut meet), 0);
}
