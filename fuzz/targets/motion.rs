//! Datagrams in both directions, notes on relaying, and reels, of a race and of a city.

#![no_main]

use std::{sync::LazyLock, time::Duration};

use bastide_motocross::{Motocross, Track};
use bastide_netcode::{
    PredictionClient, RealTime, Reel, ReplayPlayer, ReplicationReceiver, TickServer,
    reckoning::Policy,
    region::Sharding,
    relay::{Relay, RelaySettings},
};
use bastide_protocol::{Detail, Digest, Epoch, MatchId, Post, Seat, Seed, Setup, Tick};
use bastide_urban::{Map, Scenario, Urban};

static RACE: LazyLock<bastide_motocross::Options> =
    LazyLock::new(|| bastide_motocross::Options::on(Track::generate(1)));
static CITY: LazyLock<bastide_urban::Options> = LazyLock::new(|| {
    let rows = format!("{}@@{}\n", ".".repeat(20), ".".repeat(18)).repeat(40);
    let text = format!("type octile\nheight 40\nwidth 40\nmap\n{rows}");
    let mut scenario = Scenario::named("roam").unwrap();
    scenario.citizens = 3;
    bastide_urban::Options::on(Map::import(text.as_bytes(), "yard", None).unwrap(), scenario)
});

/// Up to eight, each behind its length.
fn pieces(mut bytes: &[u8]) -> impl Iterator<Item = (Duration, &[u8])> {
    let next = move || {
        let length = usize::from(*bytes.split_off_first()?);
        bytes.split_off(..length.min(bytes.len()))
    };
    (1..=8).map(|step| Duration::from_millis(60 * step)).zip(std::iter::from_fn(next))
}

fn as_client<G: RealTime>(options: &G::Options, bytes: &[u8]) {
    let mut prediction =
        PredictionClient::<G>::new(options, Some(Seat(0)), 0, Detail::Predicted, false).unwrap();
    let mut scene = G::scene(options).unwrap();
    let mut relay = Relay::new::<G>(options, MatchId::from_bits(1), Digest::of("")).unwrap();
    for (now, piece) in pieces(bytes) {
        let _ = prediction.handle_datagram(piece, now);
        let _ = relay.handle_notices(piece, now);
        let _ = scene.handle_section(Tick(now.as_millis() as u64 / 10), piece);
        prediction.poses(now);
        scene.poses(now.as_millis() as f64 / 9.0);
        prediction.poll_datagram(now);
    }
}

fn as_server<G: RealTime>(options: &G::Options, bytes: &[u8]) {
    let (id, seed) = (MatchId::from_bits(1), Seed::from_number(1));
    let mut post = Post::<G>::start(Setup::new(id, options.clone(), 1, seed.clone())).unwrap();
    post.poll_commit();
    post.handle_committed(Duration::ZERO);
    let mut tick_server = TickServer::<G>::new(options, Policy::default(), false).unwrap();
    tick_server.share_out(Sharding::default(), Some(RelaySettings::new(seed, id, Epoch(1))));
    tick_server.watch(1, Some(Seat(0)), 0, Detail::Predicted);
    for (now, piece) in pieces(bytes) {
        tick_server.handle_time(&mut post, now).expect("no datagram breaks the rules");
        let _ = tick_server.handle_datagram(1, piece, now);
        tick_server.handle_note(1, piece, now);
    }
}

fn as_viewer<G: RealTime>(options: &G::Options, bytes: &[u8]) {
    let _ = Reel::new(Vec::new(), bytes.into()).inputs::<G::Controls>(Seat(0));
    if let Ok(mut replay_player) = ReplayPlayer::new(bytes, G::scene(options).unwrap()) {
        let _ = replay_player.poses(replay_player.end().0 as f64);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((role, bytes)) = bytes.split_first() else { return };
    match role % 6 {
        0 => as_client::<Urban>(&CITY, bytes),
        1 => as_server::<Urban>(&CITY, bytes),
        2 => as_viewer::<Urban>(&CITY, bytes),
        3 => as_client::<Motocross>(&RACE, bytes),
        4 => as_server::<Motocross>(&RACE, bytes),
        _ => as_viewer::<Motocross>(&RACE, bytes),
    }
});
