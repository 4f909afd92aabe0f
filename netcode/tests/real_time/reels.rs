//! Replays and exports.

use bastide_netcode::{Controls, RealTime, Reel, ReelError, ReplayPlayer, reckoning::Scene};
use bastide_protocol::{Detail, Seat, Tick};
use bastide_testkit::rink::{Rink, View};

use crate::meet::{Meet, distance_m, ms, options, perfect, pose_of};

fn replay_player<'a>(meet: &Meet, frames: &'a [u8]) -> Result<ReplayPlayer<'a, Scene>, ReelError> {
    ReplayPlayer::new(frames, Rink::scene(&meet.setup.options).unwrap())
}

/// A match of six seconds whose server crashed twice.
fn crashed() -> Meet {
    let mut meet = Meet::riding(options(600), 2, false, perfect());
    for time_ms in [2500, 1900] {
        meet.run(ms(time_ms));
        meet.crash(ms(500));
        for seat in 0..2 {
            meet.join(Some(seat), Detail::Predicted, perfect());
        }
    }
    meet.finish();
    meet
}

#[test]
fn a_replay_shows_what_happened_in_any_order() {
    let mut meet = Meet::riding(options(600), 2, false, perfect());
    meet.finish();
    let mut replay_player = replay_player(&meet, &meet.reel.frames).unwrap();
    assert_eq!(replay_player.end(), Tick(600));
    let sensed = &meet.clients[1].sensed;
    for (tick, observation) in sensed.iter().chain(sensed.iter().rev().step_by(20)) {
        let shown = pose_of(&replay_player.poses(tick.0 as f64).unwrap(), 1);
        assert!(distance_m(&shown, &observation.pose) < 0.5, "at {tick}");
    }
    assert_eq!(replay_player.poses(1e9), replay_player.poses(600.0));
}

#[test]
fn chunks_join_up_across_crashes() {
    let meet = crashed();
    let ticks = meet.reel.inputs::<Controls>(Seat(1)).unwrap().into_iter().map(|input| input.0.0);
    assert!(ticks.eq((0..600).step_by(3)));
    let mut replay_player = replay_player(&meet, &meet.reel.frames).unwrap();
    let decisions = meet.reel.decisions::<Rink>(&meet.setup.options, Seat(1), |_| View::default());
    for (tick, observation, _) in decisions.unwrap().map(Result::unwrap) {
        let shown = pose_of(&replay_player.poses(tick.0 as f64).unwrap(), 1);
        assert!(distance_m(&shown, &observation.pose) < 0.5, "at {tick}");
    }
}

#[test]
fn an_export_gives_what_a_bot_sensed_and_did() {
    let mut meet = Meet::riding(options(600), 3, true, perfect());
    meet.finish();
    let mut asked = Vec::new();
    let view = |tick| {
        asked.push(tick);
        View::default()
    };
    let decisions = meet.reel.decisions::<Rink>(&meet.setup.options, Seat(2), view).unwrap();
    let (sensed, given): (Vec<_>, Vec<_>) = (decisions.map(Result::unwrap))
        .map(|(tick, observation, input)| ((tick, observation), (tick, Rink::controls(&input))))
        .unzip();
    assert_eq!(sensed.len(), 200);
    assert!(sensed == meet.clients[2].sensed[..200] && given == meet.clients[2].given[..200]);
    assert!(asked.into_iter().eq(given.iter().map(|input| input.0)));
}

#[test]
fn a_missing_chunk_or_a_newer_version_is_named() {
    let mut meet = Meet::riding(options(600), 1, false, perfect());
    let chunks = [0; 3].map(|_| {
        meet.run(ms(1100));
        std::mem::take(&mut meet.reel)
    });
    let mut gapped = chunks[0].clone();
    gapped.append(&chunks[2]);
    assert_eq!(gapped.inputs::<Controls>(Seat(0)), Err(ReelError::Gap));
    assert_eq!(replay_player(&meet, &chunks[1].frames).err(), Some(ReelError::Gap));
    gapped.frames[0] = 2;
    assert_eq!(replay_player(&meet, &gapped.frames).err(), Some(ReelError::Version));
}

#[test]
fn a_damaged_reel_never_panics() {
    let mut meet = Meet::riding(options(60), 2, false, perfect());
    meet.finish();
    let export = |reel: Reel| {
        let decisions = reel.decisions::<Rink>(&meet.setup.options, Seat(0), |_| View::default());
        decisions?.try_for_each(|decision| decision.map(drop))
    };
    let Reel { frames, steering, .. } = meet.reel.clone();
    let flips = |bytes: Vec<u8>| {
        (0..bytes.len()).map(move |index| {
            let mut bytes = bytes.clone();
            bytes[index] ^= 0xd5;
            bytes
        })
    };
    let reels = (flips(frames.clone()).map(|frames| Reel::new(frames, steering.clone())))
        .chain(flips(steering.clone()).map(|steering| Reel::new(frames.clone(), steering)));
    assert!(reels.map(export).filter(Result::is_err).count() > 20);
    let cut = Reel::new(frames.clone(), steering[..steering.len() - 1].to_vec());
    assert_eq!(export(cut), Err(ReelError::Malformed("it is cut short")));
}
