//! Datagrams that are stale, wrong or too many.

use bastide_netcode::{Controls, DatagramError, TickServer, reckoning::Policy};
use bastide_protocol::{Detail, Seat, Seed};
use bastide_testkit::rink::{Options, Rink};

use crate::meet::{Meet, ms, options, perfect};

const KEY: u64 = 99;
const CHANNEL: u8 = 7;

/// A match whose only seat is watched by the test itself.
fn meet() -> Meet {
    let mut meet = Meet::new(options(300), 1, false);
    meet.tick_server.watch(KEY, Some(Seat(0)), CHANNEL, Detail::Exact);
    meet.run(ms(1));
    meet
}

fn report(beat: u8, axes: [i8; 4]) -> Vec<u8> {
    [CHANNEL, 0, 0, 0, 0, 0, 0, 0, 0, beat].into_iter().chain(axes.map(i8::cast_unsigned)).collect()
}

fn send(meet: &mut Meet, bytes: &[u8]) -> Result<(), DatagramError> {
    meet.tick_server.handle_datagram(KEY, bytes, meet.now)
}

#[test]
fn the_lowest_byte_is_clamped_and_an_input_far_ahead_is_dropped() {
    let mut meet = meet();
    send(&mut meet, &report(50, [-128, 127, 0, 0])).unwrap();
    send(&mut meet, &report(51, [1; 4])).unwrap();
    meet.finish();
    let inputs = meet.reel.inputs::<Controls>(Seat(0)).unwrap();
    let clamped = Controls([-127, 127, 0, 0]);
    assert_eq!([49, 50, 51].map(|beat| inputs[beat].1), [Controls::default(), clamped, clamped]);
    assert_eq!(meet.tick_server.take_counts().early_inputs, 1);
}

#[test]
fn a_spectator_cannot_steer() {
    let mut meet = meet();
    meet.tick_server.watch(KEY, None, CHANNEL, Detail::Truth);
    send(&mut meet, &report(5, [1; 4])).unwrap();
    meet.finish();
    assert!(
        meet.reel.inputs::<Controls>(Seat(0)).unwrap().iter().all(|it| it.1 == Controls::default())
    );
}

#[test]
fn a_bad_datagram_is_refused_with_its_cause() {
    let mut meet = meet();
    let good = report(20, [1; 4]);
    let mut refusal = |bytes: &[u8]| send(&mut meet, bytes).unwrap_err().to_string();
    assert!(refusal(&[]).contains("no running watch"));
    assert!(refusal(&[&[CHANNEL + 1], &good[1..]].concat()).contains("no running watch"));
    assert!(refusal(&good[..11]).contains("cut short"));
    assert!(refusal(&[&good[..], &[0; 16]].concat()).contains("too far back"));
    assert!(refusal(&[&good[..3], &[0xff; 9]].concat()).contains("too large"));
    assert!(refusal(&[CHANNEL; 1101]).contains("at most 1100 bytes"));
    meet.tick_server.unwatch(KEY);
    assert_eq!(send(&mut meet, &good), Err(DatagramError::Stray));
    assert_eq!(meet.tick_server.take_counts().dropped_datagrams, 7);
}

#[test]
fn datagrams_beyond_the_rate_are_dropped() {
    let mut meet = meet();
    let taken =
        |meet: &mut Meet| (0..200).filter(|_| send(meet, &report(1, [0; 4])).is_ok()).count();
    assert_eq!(taken(&mut meet), 64);
    assert_eq!(send(&mut meet, &report(1, [0; 4])), Err(DatagramError::TooMany));
    meet.run(ms(255));
    assert_eq!(taken(&mut meet), 25);
}

#[test]
fn a_beat_of_no_length_is_refused() {
    let options = Options { tick_ms: 0, ..options(1) };
    assert!(TickServer::<Rink>::new(&options, Policy::default(), false).is_err());
}

#[test]
fn garbled_datagrams_never_panic_at_either_end() {
    for seed in 0..40 {
        let mut dice = Seed::from_number(seed).dice(0);
        let mut meet = Meet::new(options(100_000), 2, seed % 2 == 0);
        meet.join(
            Some(0),
            if seed % 3 == 0 { Detail::Truth } else { Detail::Predicted },
            perfect(),
        );
        meet.tick_server.watch(KEY, Some(Seat(1)), CHANNEL, Detail::Predicted);
        meet.run(ms(500));
        let mut client = meet.clients.remove(0);
        let mut garble = |samples: &[Vec<u8>]| {
            let mut bytes = dice.pick(samples).unwrap().clone();
            for _ in 0..3 {
                let index = 1 + dice.below(bytes.len() as u32 - 1) as usize;
                bytes[index] = dice.below(256) as u8;
            }
            bytes
        };
        for _ in 0..100 {
            meet.run(ms(10));
            send(&mut meet, &garble(&[[report(30, [1; 4]), vec![0; 4]].concat()])).ok();
            let prediction = &mut client.prediction;
            prediction.handle_datagram(&garble(&client.frames), meet.now).ok();
            prediction.poll_beat(meet.now);
            prediction.observation(&Default::default());
            prediction.handle_input(Controls([-128; 4]), meet.now);
            prediction.poll_datagram(meet.now);
            prediction.poses(meet.now);
        }
        assert!(meet.tick_server.poll_timeout(&meet.post).is_some(), "seed {seed}");
    }
}
