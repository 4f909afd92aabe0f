//! Bots that are trained, and the expert's review.

use bastide_protocol::{Request, Seat};
use serde_json::json;

use crate::support::{
    Db, Rig, on_each_database,
    process::{fail, json_lines, succeed},
    take_turn,
};

on_each_database!(a_city_agent_is_imitated_and_the_use_of_services_is_kept);

async fn run(db: &Db, words: &str) -> String {
    succeed(db, &words.split(' ').collect::<Vec<_>>()).await.0
}

async fn a_city_agent_is_imitated_and_the_use_of_services_is_kept(db: Db) {
    let roam = "match urban --fast --seed 1 --set scenario=roam";
    run(
        &db,
        &format!("{roam} --set citizens=100 --set time_limit_s=150 --bots socialiser,monster"),
    )
    .await;
    assert!(db.count("service_usage WHERE visits > 0 AND appeal BETWEEN 0 AND 1").await > 3);

    let file = db.file("twin.json", "");
    run(&db, &format!("train imitate --player socialiser -o {file}")).await;
    run(&db, &format!("{roam} --set citizens=0 --set time_limit_s=10 --bots imitation:{file}"))
        .await;
    assert_eq!(db.count("seats WHERE bot_name = 'imitation'").await, 1);
    let as_rider = ["match", "motocross", "--bots", &format!("imitation:{file}")];
    assert!(fail(&db, &as_rider).await.contains("not an imitation of a rider"));
    assert!(fail(&db, &["train", "imitate", "--player", "Nobody"]).await.contains("Nobody"));
}

#[tokio::test]
async fn an_imitation_of_a_gentle_rider_laps_another_track_at_that_riders_pace() {
    let (db, race) = (Db::sqlite(), "match motocross --fast --json --seed 1 --set laps=1");
    let file = db.file("twin.json", "");
    run(&db, &format!("{race} --bots cruiser")).await;
    run(&db, &format!("train imitate --player cruiser -o {file}")).await;
    let bots = format!("--set track=pines --bots imitation:{file},cruiser,racer");
    let seats = json_lines(&run(&db, &format!("{race} {bots}")).await).remove(0)["seats"].take();
    let [twin, cruiser, racer] = [0, 1, 2].map(|seat| seats[seat]["race_ms"].as_i64().unwrap());
    assert!(3 * (twin - cruiser).abs() < cruiser - racer, "{twin} {cruiser} {racer}");
}

#[tokio::test]
async fn a_value_that_is_trained_is_played_and_a_wrong_one_is_refused() {
    let db = Db::sqlite();
    let file = db.file("value.json", "");
    run(&db, &format!("train carcassonne --games 2 -o {file}")).await;
    let bots = format!("search:1nodes:{file},random");
    run(&db, &format!("match carcassonne --bots {bots}")).await;
    assert_eq!(db.count("seats WHERE bot_name = 'search:custom' AND rank = 1").await, 1);
    db.file("value.json", r#"{"version":1,"position_value":[1]}"#);
    assert!(fail(&db, &["match", "carcassonne", "--bots", &bots]).await.contains("weights"));
}

#[tokio::test]
async fn a_match_is_reviewed_once_it_is_over_and_not_before() {
    let rig = Rig::start(Db::sqlite()).await;
    let mut duel = rig.duel().await;
    let (path, mut moves) = (format!("/api/matches/{}/review", duel.id), Vec::new());
    for turn in 0..6 {
        moves.push(take_turn(&mut duel.tables[turn % 2]).await);
    }
    assert_eq!(rig.get(&path, None).await.0, 403);
    duel.users[0].request(Request::Resign { match_id: duel.id, seat: Seat(0) }).await.unwrap();
    rig.db.await_count("matches WHERE status = 'finished'", 1).await;
    let (_, remarks) = rig.get(&path, None).await;
    let reviewed: Vec<_> = remarks.as_array().unwrap().iter().map(|it| &it["seq"]).collect();
    assert_eq!(json!(reviewed), json!(moves));
}
