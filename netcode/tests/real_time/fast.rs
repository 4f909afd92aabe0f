//! Matches that tick as soon as every seat has answered.

use bastide_netcode::Conditions;
use bastide_protocol::{Detail, Seat, Tick};

use crate::meet::{Meet, bad, ms, options, perfect, slow};

#[test]
fn a_fast_match_takes_a_round_trip_for_each_beat() {
    let mut meet = Meet::riding(options(3000), 2, true, slow(2));
    let spectator = meet.join(None, Detail::Predicted, slow(2));
    assert_eq!(meet.finish(), ms(2 * 1000));
    let counts = meet.tick_server.take_counts();
    assert_eq!((counts.inputs, counts.missing_inputs), (2000, 0));
    assert_eq!((counts.late_ticks, counts.dropped_datagrams), (0, 0));
    assert!((20..=67).contains(&meet.clients[spectator].frames.len()));
}

#[test]
fn loss_slows_a_fast_match_but_changes_nothing_in_it() {
    let play = |conditions| {
        let mut meet = Meet::riding(options(900), 3, true, conditions);
        meet.finish();
        (meet.reel, meet.log)
    };
    let ideal = play(perfect());
    assert!(play(bad()) == ideal);
    assert!(play(Conditions::new(ms(4), 0.3)) == ideal);
}

#[test]
fn a_silent_seat_is_waited_for_once_and_again_when_it_is_back() {
    let mut meet = Meet::riding(options(30_000), 2, true, slow(2));
    meet.run(ms(100));
    meet.clients[1].set_conditions(Conditions::new(ms(0), 1.0));
    meet.run(ms(10));
    let stuck = meet.post.tick();
    meet.run(ms(4900));
    assert_eq!(meet.post.tick(), stuck);
    meet.run(ms(500));
    assert!(meet.post.tick() > Tick(stuck.0 + 500));

    meet.clients[1].set_conditions(slow(20));
    meet.run(ms(200));
    meet.tick_server.take_counts();
    meet.run(ms(1000));
    let counts = meet.tick_server.take_counts();
    assert_eq!((counts.ticks, counts.missing_inputs), (150, 0));
}

#[test]
fn a_seat_that_has_retired_is_not_waited_for() {
    let mut meet = Meet::new(options(300), 3, true);
    for seat in 0..2 {
        meet.join(Some(seat), Detail::Predicted, slow(2));
    }
    meet.run(ms(100));
    meet.post.retire(Seat(2)).unwrap();
    assert!(meet.finish() <= ms(200));
}

#[test]
fn with_nobody_to_wait_for_a_fast_match_keeps_to_real_time() {
    assert_eq!(Meet::new(options(300), 2, true).finish(), ms(5000 + 3000));
}
