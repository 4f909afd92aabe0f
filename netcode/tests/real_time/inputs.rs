//! Inputs reach their beats, and prediction follows them.

use bastide_netcode::{Conditions, Controls, PredictionClient};
use bastide_protocol::{Detail, Seat, Tick};
use bastide_testkit::rink::{self, Input};

use crate::meet::{Meet, bad, distance_m, ms, options, perfect, pose_of, slow};

/// The share of inputs that is missing over a time, once the lead has settled.
fn missing_share(meet: &mut Meet, settling_ms: u64, time_ms: u64) -> f64 {
    meet.run(ms(settling_ms));
    meet.tick_server.take_counts();
    meet.run(ms(time_ms));
    let counts = meet.tick_server.take_counts();
    counts.missing_inputs as f64 / counts.inputs as f64
}

#[test]
fn on_a_steady_link_every_input_applies_at_its_tick_and_prediction_is_exact() {
    for round_trip_ms in [0, 40, 300] {
        let mut meet = Meet::riding(options(600), 1, false, slow(round_trip_ms));
        meet.finish();
        let (applied, client) = (meet.reel.inputs::<Controls>(Seat(0)).unwrap(), &meet.clients[0]);
        let given: Vec<_> = client.given.iter().filter(|it| it.0 < Tick(600)).copied().collect();
        assert!(given.len() > 170 && applied.ends_with(&given), "{round_trip_ms} ms");
        let stats = client.prediction.stats();
        assert!(stats.corrections > 20 && stats.worst_error_m == 0.0, "{stats:?}");
        assert!(stats.lead.abs_diff(ms(round_trip_ms + 8)) <= ms(4), "{stats:?}");
    }
}

#[test]
fn a_bad_link_costs_few_inputs_and_little_time() {
    let mean_lap_s = |meet: &Meet, seat| {
        let laps = &meet.laps(seat)[1..];
        laps.iter().map(|lap| lap.as_secs_f64()).sum::<f64>() / laps.len() as f64
    };
    let mut ideal = Meet::riding(options(6000), 1, false, perfect());
    ideal.finish();
    let mut meet = Meet::riding(options(6000), 4, false, bad());
    let missing = missing_share(&mut meet, 0, 60_000);
    let leads: Vec<_> = meet.clients.iter().map(|client| client.prediction.stats().lead).collect();
    println!("missing {missing:.4}, leads {leads:?}");
    assert!(missing < 0.015, "{missing}");
    for seat in 0..4 {
        let ratio = mean_lap_s(&meet, seat) / mean_lap_s(&ideal, 0);
        println!("lap ratio {ratio:.4}");
        assert!((ratio - 1.0).abs() < 0.01, "{ratio}");
    }
}

#[test]
fn the_lead_follows_jitter_up_and_down_without_swinging() {
    let mut meet = Meet::riding(options(100_000), 1, false, slow(100));
    let leads_ms = |meet: &mut Meet, seconds| {
        let mut lead_ms = |_| {
            meet.run(ms(100));
            meet.clients[0].prediction.stats().lead.as_millis()
        };
        (0..seconds * 10).map(&mut lead_ms).collect::<Vec<_>>()
    };
    assert!(leads_ms(&mut meet, 3)[10..].iter().all(|&lead| lead == 108));

    let mut jittery = slow(100);
    jittery.jitter = ms(40);
    meet.clients[0].up.set_conditions(jittery);
    assert!(missing_share(&mut meet, 3000, 10_000) < 0.005);
    assert!(leads_ms(&mut meet, 5).iter().all(|lead| (144..=152).contains(lead)));

    meet.clients[0].set_conditions(slow(100));
    let falling = leads_ms(&mut meet, 18);
    assert!(falling.is_sorted_by(|a, b| a >= b) && falling.ends_with(&[108]), "{falling:?}");
}

#[test]
fn a_client_that_cannot_predict_gets_a_shorter_lead_on_a_lossy_link() {
    let mut meet = Meet::riding(options(100_000), 2, false, bad());
    let person = meet.join(Some(1), Detail::Exact, bad());
    meet.run(ms(20_000));
    let [bot, person] = [0, person].map(|key| meet.clients[key].prediction.stats().lead);
    assert!(person < ms(200) && bot > ms(200), "{person:?} {bot:?}");
}

#[test]
fn a_late_input_still_takes_effect() {
    let mut meet = Meet::riding(options(300), 1, false, perfect());
    meet.clients[0].bot = |tick, _| Input { left: tick.0 as f32 / 381.0, throttle: 0.0 };
    meet.run(ms(1000));
    meet.clients[0].up.set_conditions(slow(200));
    meet.finish();
    let applied = meet.reel.inputs::<Controls>(Seat(0)).unwrap();
    // Each input's first axis is the number of its beat.
    let delays = applied.iter().map(|(tick, controls)| tick.0 as i8 / 3 - controls.0[0]);
    assert_eq!(delays.take(42).skip(38).collect::<Vec<_>>(), [4; 4]);
    assert!(meet.tick_server.take_counts().late_inputs >= 4);
}

#[test]
fn a_missing_input_is_held_for_half_a_second_and_then_let_go() {
    let mut meet = Meet::riding(options(300), 1, false, perfect());
    meet.run(ms(1000));
    meet.tick_server.take_counts();
    meet.clients[0].up.set_conditions(Conditions::new(ms(0), 1.0));
    let (last_tick, last) = *meet.clients[0].given.last().unwrap();
    meet.finish();
    for (tick, controls) in meet.reel.inputs::<Controls>(Seat(0)).unwrap() {
        match tick.0.checked_sub(last_tick.0) {
            Some(..50) => assert_eq!(controls, last),
            Some(_) => assert_eq!(controls, Controls::default()),
            None => {}
        }
    }
    assert_eq!(meet.tick_server.take_counts().missing_inputs, (300 - last_tick.0) / 3 - 1);
}

#[test]
fn a_slow_bot_skips_beats_but_is_in_time_for_those_it_answers() {
    let mut meet = Meet::riding(options(100_000), 1, false, slow(60));
    meet.clients[0].thinking = ms(100);
    meet.run(ms(3000));
    meet.tick_server.take_counts();
    let before = meet.clients[0].prediction.stats();
    meet.run(ms(10_000));
    let after = meet.clients[0].prediction.stats();
    assert_eq!(after.inputs - before.inputs, 100);
    assert_eq!(meet.tick_server.take_counts().late_inputs, 0);
    assert_eq!(after.total_error_m, before.total_error_m);
    assert_eq!(meet.laps(0).len(), 1);
}

#[test]
fn the_newest_watch_of_a_seat_steers_it_until_it_ends() {
    let mut meet = Meet::riding(options(300), 1, false, perfect());
    meet.clients[0].bot = |_, _| Input { left: 0.0, throttle: 1.0 };
    meet.run(ms(1000));
    let second = meet.join(Some(0), Detail::Predicted, perfect());
    meet.clients[second].bot = |_, _| Input { left: 0.0, throttle: -1.0 };
    meet.run(ms(1000));
    meet.tick_server.unwatch(second as u64);
    meet.finish();
    let mut throttles: Vec<_> =
        meet.reel.inputs::<Controls>(Seat(0)).unwrap().iter().map(|input| input.1.0[1]).collect();
    throttles.dedup();
    assert_eq!(throttles, [0, 127, -127, 127]);
}

#[test]
fn a_seat_that_retires_lets_go_of_its_controls() {
    let mut meet = Meet::riding(options(100_000), 3, false, perfect());
    let spectator = meet.join(None, Detail::Truth, perfect());
    meet.run(ms(1000));
    meet.post.retire(Seat(1)).unwrap();
    meet.run(ms(5000));
    let (_, truth) = meet.clients[spectator].prediction.truth().unwrap();
    let speed_mps = |id| pose_of(truth, id).velocity.iter().map(|it| it.abs()).sum::<f32>();
    assert!(speed_mps(1) < 0.2 && speed_mps(0) > 10.0);
}

#[test]
fn a_correction_is_counted_and_blended_into_the_drawn_pose() {
    let mut meet =
        Meet::riding(rink::Options { gust_m: 1.0, ..options(1000) }, 1, false, slow(100));
    meet.clients[0].bot = |_, _| Input::default();
    meet.run(ms(500));
    let mut drawn = Vec::new();
    for _ in 0..140 {
        meet.run(ms(10));
        drawn.push(pose_of(&meet.clients[0].prediction.poses(meet.now), 0));
    }
    let steps_m = drawn.windows(2).map(|pair| distance_m(&pair[0], &pair[1]));
    assert!(steps_m.fold(0.0, f32::max) < 0.1);
    assert!((distance_m(&drawn[0], &drawn[139]) - 1.0).abs() < 0.01);
    let stats = meet.clients[0].prediction.stats();
    assert!((stats.worst_error_m - 1.0).abs() < 0.001 && stats.total_error_m < 1.001, "{stats:?}");
}

#[test]
fn the_own_entity_is_drawn_evenly_between_beats() {
    for conditions in [perfect(), slow(150)] {
        let mut meet = Meet::riding(options(10_000), 1, false, conditions);
        meet.run(ms(8000));
        let mut last = pose_of(&meet.clients[0].prediction.poses(meet.now), 0);
        for _ in 0..200 {
            meet.run(ms(7));
            let pose = pose_of(&meet.clients[0].prediction.poses(meet.now), 0);
            assert!((distance_m(&last, &pose) - 15.0 * 0.007).abs() < 0.02);
            last = pose;
        }
    }
}

#[test]
fn a_blind_cockpit_steers_and_acknowledges_but_senses_nothing() {
    let mut meet = Meet::riding(options(500), 2, false, slow(40));
    meet.clients[0].prediction =
        PredictionClient::blind(&meet.setup.options, Some(Seat(0)), 1, false).unwrap();
    assert_eq!(missing_share(&mut meet, 500, 4000), 0.0);
    let client = &mut meet.clients[0];
    assert!(client.sensed.is_empty() && client.prediction.poses(meet.now).is_empty());
    assert_eq!(
        meet.reel.inputs::<Controls>(Seat(0)).unwrap().last().unwrap().1,
        Controls([30, 100, 0, 0])
    );
}
