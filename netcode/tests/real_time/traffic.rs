//! What each kind of watch is sent, and what that costs.

use bastide_netcode::Conditions;
use bastide_protocol::{Detail, Tick, limits};
use bastide_testkit::rink::{self, Input, Observation};

use crate::meet::{Client, Meet, bad, distance_m, ms, options, perfect, pose_of, slow};

/// UDP payload, with what QUIC adds to each datagram.
fn payload_bytes(client: &Client) -> usize {
    client.frames.iter().map(|frame| frame.len() + 33).sum()
}

/// Follows the path in swerves, which break contracts several times a second.
fn swerve(tick: Tick, observation: &Observation) -> Input {
    let Input { left, throttle } = rink::drive(observation);
    let phase = tick.0 as f32 / 11.0 + observation.pose.position[0] / 9.0;
    Input { left: left + 0.8 * phase.sin(), throttle }
}

#[test]
fn a_rider_among_eight_stays_within_the_budget() {
    for conditions in [perfect(), bad()] {
        let mut meet = Meet::riding(options(1000), 8, false, conditions);
        meet.clients.iter_mut().for_each(|client| client.bot = swerve);
        meet.finish();
        let client = &meet.clients[0];
        let (bytes_per_s, frames_per_s) = (payload_bytes(client) / 10, client.frames.len() / 10);
        let sections_per_s = meet.reel.frames.len() / 10;
        println!("{bytes_per_s} B/s in {frames_per_s} frames; the reel has {sections_per_s} B/s");
        assert!(sections_per_s > 500 && bytes_per_s <= 2000);
        assert!((40..=56).contains(&client.prediction.stats().corrections));
    }
}

#[test]
fn a_watch_beyond_its_allowance_gets_every_other_beat() {
    let frames = |allowance| {
        let mut meet = Meet::riding(options(600), 8, false, perfect());
        meet.clients.iter_mut().for_each(|client| client.bot = swerve);
        meet.tick_server.set_allowance(allowance);
        meet.finish();
        meet.clients[0].frames.len()
    };
    assert!(frames(0) <= 102 && frames(100_000) > 110, "{} {}", frames(0), frames(100_000));
}

#[test]
fn a_spectator_of_a_still_scene_gets_only_a_heartbeat() {
    let mut meet = Meet::new(options(100_000), 8, false);
    meet.join(None, Detail::Exact, slow(100));
    meet.run(ms(1000));
    let client = &mut meet.clients[0];
    (client.frames, client.reports) = (Vec::new(), 0);
    meet.run(ms(10_200));
    let client = &mut meet.clients[0];
    assert_eq!((client.frames.len(), client.reports), (20, 20));
    assert!(client.frames.iter().all(|frame| frame.len() <= 6));
    assert_eq!(client.prediction.poses(meet.now).len(), 8);
}

#[test]
fn a_spectator_acknowledges_seldom_and_is_not_told_twice() {
    let mut meet = Meet::riding(options(1000), 2, false, perfect());
    meet.clients.iter_mut().for_each(|client| client.bot = swerve);
    let spectator = meet.join(None, Detail::Predicted, slow(100));
    meet.finish();
    let client = &meet.clients[spectator];
    assert!(client.reports <= 52, "{}", client.reports);
    // A frame's head is about as long as a record's in the reel.
    let bytes: usize = client.frames.iter().map(Vec::len).sum();
    assert!(bytes < meet.reel.frames.len() * 5 / 4, "{bytes} {}", meet.reel.frames.len());
}

#[test]
fn what_stopped_during_an_outage_is_repaired() {
    let mut meet = Meet::riding(options(100_000), 1, false, perfect());
    let [spectator, judge] =
        [Detail::Predicted, Detail::Truth].map(|it| meet.join(None, it, slow(50)));
    meet.run(ms(2000));
    meet.clients[0].bot = |_, _| Input::default();
    meet.clients[spectator].down.set_conditions(Conditions::new(ms(0), 1.0));
    meet.run(ms(10_000));
    meet.clients[spectator].down.set_conditions(slow(50));
    meet.run(ms(500));
    let (tick, truth) = meet.clients[judge].prediction.truth().unwrap();
    let seen = meet.clients[spectator].prediction.reckoned(tick.0 as f64);
    assert!(distance_m(&pose_of(&seen, 0), &pose_of(truth, 0)) < 0.3);
}

#[test]
fn exact_and_true_poses_are_those_of_the_server() {
    let mut meet = Meet::new(options(600), 16, false);
    let exact = meet.join(Some(3), Detail::Truth, perfect());
    meet.join(Some(3), Detail::Predicted, perfect());
    meet.run(ms(3015));
    let (tick, truth) = meet.clients[exact].prediction.truth().unwrap();
    assert_eq!((tick, truth.len()), (Tick(300), 16));
    let truth = pose_of(truth, 3);
    meet.run(ms(10));
    let sensed = meet.clients[1].sensed.iter().find(|sensed| sensed.0 == tick).unwrap().1.pose;
    assert!(distance_m(&truth, &sensed) < 0.002 && (truth.yaw - sensed.yaw).abs() < 0.0001);

    let client = &mut meet.clients[exact];
    let drawn = client.prediction.poses(meet.now);
    assert!(drawn.iter().map(|pose| pose.0.0).eq(0..16));
    assert!((distance_m(&pose_of(&drawn, 3), &truth) - 14.2 * 0.025).abs() < 0.03);
    assert_eq!(client.frames.len(), 101);
    assert!(client.frames.iter().all(|frame| frame.len() <= limits::DATAGRAM_BYTES));
}

#[test]
fn a_bot_senses_the_others_where_they_will_be_when_its_input_applies() {
    let mut meet = Meet::riding(options(1000), 2, false, slow(150));
    meet.finish();
    for (tick, observation) in &meet.clients[0].sensed[150..300] {
        let other = meet.clients[1].sensed.iter().find(|sensed| sensed.0 == *tick).unwrap();
        let [(_, seen)] = observation.others[..] else { panic!("there is one other") };
        // In a round trip a kart covers over 2 m.
        assert!(distance_m(&seen, &other.1.pose) < 0.6, "at {tick}");
    }
}
