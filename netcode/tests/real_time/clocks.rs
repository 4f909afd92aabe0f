//! Both ends agree on the time, also when the match's clock pauses, skips or starts again.

use bastide_protocol::{Detail, Tick};

use crate::meet::{Meet, bad, ms, options, perfect, slow};

/// How far ahead of the server a client thinks it is, in ticks, looked at just after a beat.
fn error_ticks(meet: &mut Meet, key: usize) -> f64 {
    let tick = meet.post.tick();
    while meet.post.tick() == tick {
        meet.run(ms(1));
    }
    meet.clients[key].prediction.server_ticks(meet.now).unwrap() - meet.post.tick().0 as f64
}

/// Checks that from now on the clocks are right, and every input is in time and foreseen.
fn assert_in_step(meet: &mut Meet) {
    meet.tick_server.take_counts();
    let before = meet.clients[0].prediction.stats();
    meet.run(ms(2000));
    let counts = meet.tick_server.take_counts();
    assert!(counts.inputs >= 50 && counts.missing_inputs + counts.early_inputs == 0, "{counts:?}");
    assert_eq!(meet.clients[0].prediction.stats().total_error_m, before.total_error_m);
    for key in 0..meet.clients.len() {
        let error = error_ticks(meet, key);
        assert!(error.abs() < 1.0, "client {key} is {error} ticks ahead");
    }
}

fn settled() -> Meet {
    let mut meet = Meet::riding(options(100_000), 1, false, slow(100));
    meet.join(None, Detail::Predicted, slow(100));
    meet.run(ms(2000));
    meet
}

#[test]
fn riders_and_spectators_know_the_servers_tick_on_a_bad_link() {
    let mut meet = Meet::riding(options(100_000), 2, false, bad());
    meet.join(None, Detail::Predicted, bad());
    meet.run(ms(3000));
    for round in 0..60 {
        meet.run(ms(150));
        let error = error_ticks(&mut meet, round % 3);
        assert!(error.abs() < 1.5, "{error} in round {round}");
    }
}

#[test]
fn clients_fall_into_step_after_a_pause() {
    for pause_ms in [200, 700, 5000] {
        let mut meet = settled();
        meet.pause(ms(pause_ms));
        let ahead = meet.clients[0].prediction.server_ticks(meet.now).unwrap();
        assert!(ahead - (meet.post.tick().0 as f64) < 110.0);
        meet.run(ms(4000));
        assert_in_step(&mut meet);
    }
}

#[test]
fn no_input_is_missing_after_a_long_pause() {
    let mut meet = settled();
    meet.tick_server.take_counts();
    meet.pause(ms(5000));
    meet.run(ms(3000));
    assert_eq!(meet.tick_server.take_counts().missing_inputs, 0);
}

#[test]
fn a_hitch_is_counted_and_clients_fall_into_step_after_it() {
    let mut meet = settled();
    assert_eq!(meet.tick_server.take_counts().late_ticks, 0);
    meet.hitch(ms(1000));
    meet.run(ms(1));
    let counts = meet.tick_server.take_counts();
    assert!((24..=27).contains(&counts.ticks) && counts.ticks - counts.late_ticks <= 3);
    assert!((72..=78).contains(&counts.skipped_ticks), "{counts:?}");
    meet.run(ms(4000));
    assert_in_step(&mut meet);
}

#[test]
fn a_beat_is_late_from_ten_milliseconds_after_its_time() {
    for (delay_ms, late_ticks) in [(10, 0), (11, 3)] {
        let mut meet = Meet::new(options(100), 1, false);
        meet.hitch(ms(30 + delay_ms));
        meet.run(ms(0));
        let counts = meet.tick_server.take_counts();
        assert_eq!((counts.ticks, counts.late_ticks), (3, late_ticks));
    }
}

#[test]
fn after_a_crash_a_rider_is_steering_from_the_first_beat() {
    let mut meet = settled();
    meet.run(ms(700));
    meet.crash(ms(3000));
    let resumed = meet.post.tick();
    assert_eq!(resumed, Tick(204));
    meet.run(ms(1000));
    meet.join(Some(0), Detail::Predicted, slow(100));
    meet.run(ms(1500));
    assert_eq!(meet.clients[0].prediction.server_ticks(meet.now), Some(204.0));
    assert!(meet.clients[0].given.is_empty());
    assert_in_step(&mut meet);
    assert_eq!(meet.clients[0].given[0].0, resumed);
}

#[test]
fn a_match_may_end_within_a_beat() {
    let mut meet = Meet::riding(options(100), 1, false, perfect());
    meet.finish();
    assert_eq!(meet.tick_server.take_counts().ticks, 100);
    assert_eq!(meet.tick_server.poll_timeout(&meet.post), None);
}
