//! What a long life brings: a client whose port changes, and counters that have grown large.

use std::sync::Arc;

use bastide_carcassonne::Carcassonne;
use bastide_client::{Client, Cue, Pilot, Trust};
use bastide_motocross::Motocross;
use bastide_netcode::{RealTime, ReplayPlayer};
use bastide_protocol::{Detail, Game, MatchSpec, Request, Seat, Tick};
use bastide_urban::{Input, Order, Task, Urban};
use tokio::{net::UdpSocket, sync::Notify};

use crate::support::{Db, Duel, Rig, city::open_yard, process::Served, soon, take_turn, until};

/// A NAT for one client, which forgets its mapping when told. Gives its address.
async fn nat(server: String, forget: Arc<Notify>) -> String {
    let bind = async || UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let (inside, mut outside) = (bind().await, bind().await);
    let address = inside.local_addr().unwrap().to_string();
    tokio::spawn(async move {
        let (mut up, mut down, mut client) = ([0; 2048], [0; 2048], None);
        loop {
            tokio::select! {
                biased;
                () = forget.notified() => outside = bind().await,
                Ok((length, from)) = inside.recv_from(&mut up) => {
                    client = Some(from);
                    outside.send_to(&up[..length], &server).await.unwrap();
                }
                Ok(length) = outside.recv(&mut down) => {
                    inside.send_to(&down[..length], client.unwrap()).await.unwrap();
                }
            }
        }
    });
    address
}

/// Goes on until it has heard of a later tick than `tick`.
async fn pass<G: RealTime>(pilot: &mut Pilot<G>, tick: Tick, input: &G::Input) {
    let passing = async {
        while pilot.prediction().tick() <= Some(tick) {
            let glance = std::time::Duration::from_millis(20);
            if let Ok(Cue::Beat(_)) =
                tokio::time::timeout(glance, pilot.next()).await.map(|it| it.unwrap().unwrap())
            {
                pilot.steer(input);
            }
        }
    };
    soon(passing).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_player_and_a_spectator_whose_ports_change_go_on_without_connecting_again() {
    let rig = Rig::start(Db::sqlite()).await;
    let Duel { id, users, tables: [_, mut rival] } = rig.duel().await;
    let forgets = [(); 2].map(|()| Arc::new(Notify::new()));
    let behind = async |forget: &Arc<Notify>| {
        let address = nat(rig.address(), forget.clone()).await;
        let client = Client::connect(&address, rig.trust()).await.unwrap();
        client.set_patience(std::time::Duration::ZERO);
        client
    };
    let (player, spectator) = (behind(&forgets[0]).await, behind(&forgets[1]).await);
    player.sign_in(&users[0].token, None).await.unwrap();
    let mut own = player.follow::<Carcassonne>(id, Some(Seat(0)), None).await.unwrap();
    let mut watched = spectator.follow::<Carcassonne>(id, None, None).await.unwrap();
    let (race, _) = player.create(MatchSpec::new(Motocross::NAME, 1)).await.unwrap();
    let seat = player.join(race, None, None).await.unwrap();
    let mut pilots = Vec::new();
    for (client, seat) in [(&player, Some(seat)), (&spectator, None)] {
        let table = client.follow::<Motocross>(race, seat, None).await.unwrap();
        pilots.push(Pilot::new(table, Detail::Truth).await.unwrap());
    }
    for _ in 0..2 {
        forgets.iter().for_each(|forget| forget.notify_one());
        take_turn(&mut own).await;
        let seq = take_turn(&mut rival).await;
        until(&mut watched, |table| table.replica().last() >= Some(seq)).await;
        for pilot in &mut pilots {
            let tick = pilot.prediction().tick().unwrap_or_default();
            pass(pilot, Tick(tick.0 + 200), &Default::default()).await;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_city_plays_on_while_its_counters_pass_32_bits() {
    const LIMIT: u64 = 1 << 32;
    let db = Db::sqlite();
    let mut served = Served::start(&db).await;
    let client =
        Client::connect(&served.address, Trust::FirstUse(db.data().join("known"))).await.unwrap();
    let token = client.sign_up("Elder", None).await.unwrap().token;
    let id = open_yard(&client, 60, 20).await;
    let seat = client.join(id, None, None).await.unwrap();
    client.close().await;
    served.child.kill().await.unwrap();
    let (tick, seq) = (LIMIT - 40, LIMIT - 2);
    db.execute(&format!(
        "UPDATE snapshots SET seq = {seq}, post = json_set(
             post, '$.book.tick', {tick}, '$.book.last', {seq}, '$.book.actions', {seq});
         UPDATE streams SET epoch = {seq} + 1; DELETE FROM commands; DELETE FROM reels"
    ))
    .await;

    let served = Served::start(&db).await;
    let trust = Trust::FirstUse(db.data().join("known"));
    let client = Client::connect(&served.address, trust).await.unwrap();
    client.sign_in(&token, None).await.unwrap();
    let table = client.follow::<Urban>(id, Some(seat), None).await.unwrap();
    let mut pilot = Pilot::new(table, Detail::Truth).await.unwrap();
    pass(&mut pilot, Tick(LIMIT + 5), &Input::of([Order::new(Task::Hold)])).await;
    let own = |pilot: &Pilot<Urban>| {
        let (tick, poses) = pilot.prediction().truth().unwrap();
        let (_, pose) = poses.iter().find(|it| it.0.0 >= bastide_urban::FIRST_AGENT).unwrap();
        (tick, bastide_urban::Vec2::from_slice(&pose.position))
    };
    let (tick, before) = own(&pilot);
    let far = bastide_urban::Vec2::splat(if before.x < 30.0 { 55.0 } else { 5.0 });
    pass(&mut pilot, Tick(tick.0 + 80), &Input::of([Order::new(Task::Go(far))])).await;
    assert!(own(&pilot).1.distance(before) > 1.0);

    for _ in 0..3 {
        client.request(Request::Say { match_id: id, text: "still here".into() }).await.unwrap();
    }
    while pilot.table().replica().last().unwrap().0 <= LIMIT {
        soon(pilot.next()).await.unwrap();
    }
    let reel = db.database().open_existing().await.unwrap().reel(id, None).await.unwrap();
    let mut replay =
        ReplayPlayer::new(&reel.frames, Urban::scene(pilot.options()).unwrap()).unwrap();
    let replayed = replay.poses(tick.0 as f64).unwrap()[0].1;
    assert!(before.distance(bastide_urban::Vec2::from_slice(&replayed.position)) < 0.6);
}
