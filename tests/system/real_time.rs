//! The real-time host over real sockets: watching, scenery, restarts and replays.

use bastide_bots::{Contestant, motocross::LineRider};
use bastide_client::{Pilot, Table};
use bastide_motocross::{Motocross, Track};
use bastide_netcode::{Pose, RealTime, ReplayPlayer};
use bastide_protocol::{
    Detail, Digest, Game, MatchId, MatchSpec, Reason, Request, Seat, Status, Tick,
};
use serde_json::json;

use crate::support::{
    Db, Rig, User, assert_refused, on_each_database, process::Served, soon, web::Script,
};

on_each_database!(a_race_goes_on_after_kill_9_and_its_replay_is_whole, a_track_is_uploaded_once);

fn spec(time_limit_s: u32) -> MatchSpec {
    let mut spec = MatchSpec::new(Motocross::NAME, 1);
    spec.options.set("time_limit_s", time_limit_s);
    spec
}

/// Watches until the first bike is as `wanted`.
async fn see(pilot: &mut Pilot<Motocross>, wanted: impl Fn(Tick, &Pose) -> bool) -> (Tick, Pose) {
    loop {
        if let Some((tick, [(_, pose), ..])) = pilot.prediction().truth()
            && wanted(tick, pose)
        {
            return (tick, *pose);
        }
        let glance = std::time::Duration::from_millis(20);
        if let Ok(cue) = tokio::time::timeout(glance, pilot.next()).await {
            cue.unwrap().expect("the race is not over");
        }
    }
}

fn apart_m(a: &Pose, b: &Pose) -> f32 {
    (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1])
}

async fn a_race_goes_on_after_kill_9_and_its_replay_is_whole(db: Db) {
    let mut served = Served::start(&db).await;
    let trust = bastide_client::Trust::FirstUse(db.data().join("known"));
    let client = bastide_client::Client::connect(&served.address, trust).await.unwrap();
    client.sign_up("Rider", None).await.unwrap();
    let (id, _) = client.create(spec(9)).await.unwrap();
    let seat = client.join(id, None, None).await.unwrap();
    let table = client.follow::<Motocross>(id, None, None).await.unwrap();
    let mut spectator = Pilot::new(table, Detail::Truth).await.unwrap();

    let riding = Contestant::driver(LineRider::default()).play(&client, id, seat);
    let watching = async {
        let (_, gate) = see(&mut spectator, |_, _| true).await;
        let before = see(&mut spectator, |_, pose| apart_m(pose, &gate) > 25.0).await;
        served.crash(&db).await;
        let after = see(&mut spectator, |tick, _| tick.0 > before.0.0 + 100).await;
        assert!(apart_m(&after.1, &before.1) > 5.0 && apart_m(&after.1, &gate) > 25.0);
        [(Tick(0), gate), after]
    };
    let (end, sights) = soon(async { tokio::join!(riding, watching) }).await;
    assert_eq!(end.unwrap().status, Status::Finished);

    let reel = db.database().open_existing().await.unwrap().reel(id, None).await.unwrap();
    let scene = Motocross::scene(spectator.options()).unwrap();
    let mut replay = ReplayPlayer::new(&reel.frames, scene).unwrap();
    assert!(replay.end() >= Tick(1190));
    for (tick, seen) in sights {
        let replayed = replay.poses(tick.0.max(30) as f64).unwrap()[0].1;
        assert!(apart_m(&replayed, &seen) < 0.6, "at {tick:?}: {replayed:?} and {seen:?}");
    }
}

async fn a_track_is_uploaded_once(db: Db) {
    let rig = Rig::start(db).await;
    let (author, rival) = (rig.guest("Author").await, rig.guest("Rival").await);
    let bytes = Track::generate(5).course().to_bytes();
    assert_refused(
        author.upload(Motocross::NAME, &bytes[..bytes.len() / 2]).await,
        Reason::Invalid,
    );
    let mut spec = spec(1);
    spec.scenery = Some(Digest::of(&bytes));
    assert!(author.create(spec.clone()).await.is_err());

    for _ in 0..2 {
        assert_eq!(author.upload(Motocross::NAME, &bytes).await.ok(), spec.scenery);
    }
    assert_eq!(rig.db.count("sceneries").await, 1);
    let (id, _) = author.create(spec).await.unwrap();
    let rig = rig.restart(async |_| {}).await;
    let table: Table<Motocross> = soon(rival.follow(id, None, None)).await.unwrap();
    let options = rival.options::<Motocross>(table.info()).await.unwrap();
    assert!(options.furnished().unwrap().course().to_bytes() == bytes);
    drop(rig);
}

async fn watch(
    user: &User,
    match_id: MatchId,
    seat: Option<Seat>,
) -> Result<(), bastide_client::ClientError> {
    let watch = Request::Watch { match_id, seat, channel: 200, detail: Detail::Truth };
    user.request(watch).await.map(drop)
}

#[tokio::test]
async fn only_its_rider_can_steer_a_seat_and_a_private_race_is_watched_by_its_code_alone() {
    let rig = Rig::start(Db::sqlite()).await;
    let (rider, other) = (rig.guest("Rider").await, rig.guest("Other").await);
    let mut spec = spec(60);
    spec.private = true;
    let (id, code) = rider.create(spec).await.unwrap();
    let _own: Table<Motocross> = rider.sit(id).await;
    assert!(watch(&other, id, None).await.is_err());

    let _following = other.follow::<Motocross>(id, None, code).await.unwrap();
    assert_refused(watch(&other, id, Some(Seat(0))).await, Reason::Forbidden);
    watch(&other, id, None).await.unwrap();
    watch(&rider, id, Some(Seat(0))).await.unwrap();
}

#[tokio::test]
async fn a_spectators_note_does_not_end_a_fast_match_that_waits_for_its_players() {
    let rig = Rig::start(Db::sqlite()).await;
    let (bot, mut script) = (rig.bot("Rider").await, Script::connect(&rig).await);
    let mut spec = spec(9);
    spec.fast = true;
    let (id, _) = bot.create(spec).await.unwrap();
    script.ask(json!({"follow": {"match_id": id}})).await.unwrap();
    script.ask(json!({"watch": {"match_id": id, "channel": 1}})).await.unwrap();
    script.ask(json!({"relay": {"channel": 1, "note": [0]}})).await.unwrap();
    for _ in 0..2 {
        script.ask(json!({"regions": {"match_id": id}})).await.unwrap();
    }
    assert_eq!(bot.join(id, None, None).await.unwrap(), Seat(0));
}
