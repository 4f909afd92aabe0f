//! Motocross through the commands, as hosts and bot authors use them.

use serde_json::Value;

use crate::support::{
    Db, on_each_database,
    process::{fail, json_lines, succeed},
};

on_each_database!(a_race_is_stored_and_exported_to_train_on);

/// The line of one fast lap.
async fn race(db: &Db, bots: &str, track: &str) -> Value {
    let track = format!("track={track}");
    let race = ["match", "motocross", "--fast", "--json", "--set", "laps=1", "--set", &track];
    json_lines(&succeed(db, &[&race[..], &["--bots", bots, "--seed", "1"]].concat()).await.0)
        .remove(0)
}

#[track_caller]
fn assert_all_finish(race: &Value) {
    for seat in race["seats"].as_array().unwrap() {
        let race_ms = seat["race_ms"].as_i64().unwrap_or_else(|| panic!("{race}"));
        assert_eq!((&seat["laps_ms"][0], &seat["score"]), (&race_ms.into(), &(-race_ms).into()));
    }
}

async fn a_race_is_stored_and_exported_to_train_on(db: Db) {
    let race = race(&db, "line,neural", "canyon").await;
    assert_all_finish(&race);
    let id = race["match"].as_str().unwrap();
    let record = json_lines(&succeed(&db, &["export", id]).await.0).remove(0);
    assert_eq!(record["seats"][1]["score"], race["seats"][1]["score"]);

    let riding = succeed(&db, &["export", id, "--seat", "0"]).await.0;
    let lines = json_lines(&riding);
    let ticks: Vec<_> = lines.iter().filter(|line| line["type"] == "tick").collect();
    assert!((ticks.len() as i64 - race["seats"][0]["race_ms"].as_i64().unwrap() / 30).abs() <= 1);
    let speeds = ticks.iter().map(|tick| tick["view"]["speed_mps"].as_f64().unwrap());
    assert!(speeds.sum::<f64>() > 12.0 * ticks.len() as f64);
    assert_eq!(lines.last().unwrap()["type"], "end");

    let file = |name| db.data().join(name).to_str().unwrap().to_owned();
    let (recorded, weights) = (file("riding.jsonl"), file("rider.json"));
    let train = ["train", "rider", "--tracks", "1", "--lessons", "1", "--generations", "0"];
    let train = [&train[..], &["--recorded", &recorded, "-o", &weights]].concat();
    std::fs::write(&recorded, record.to_string()).unwrap();
    assert!(fail(&db, &train).await.contains("line 1"));
    std::fs::write(&recorded, riding).unwrap();
    succeed(&db, &train).await;
    let bot = format!("neural:{weights}");
    succeed(&db, &["match", "motocross", "--fast", "--set", "time_limit_s=1", "--bots", &bot])
        .await;
    assert_eq!(db.count("seats WHERE bot_name = 'neural:custom'").await, 1);
}

#[tokio::test]
#[ignore = "needs Python"]
async fn the_python_rider_finishes_a_lap() {
    assert_all_finish(&race(&Db::sqlite(), "exec:python3 examples/rider.py", "meadow").await);
}

#[tokio::test]
#[ignore = "needs REFERENCE_DATA"]
async fn both_riders_finish_on_a_track_over_real_terrain() {
    let (db, data) = (Db::sqlite(), std::env::var("REFERENCE_DATA").unwrap());
    let (map, track) =
        (format!("{data}/terrain/maungawhau_1m_cm.png"), db.data().join("hill.track"));
    let track = track.to_str().unwrap();
    succeed(&db, &["track", "import", &map, "examples/maungawhau-line.csv", "-o", track]).await;
    assert_all_finish(&race(&db, "line,neural", track).await);
}

#[tokio::test]
async fn a_wrong_track_or_file_of_weights_is_named() {
    let db = Db::sqlite();
    for (bots, option, cause) in [
        ("line", "track=moon", "meadow"),
        ("line", "track=Cargo.toml", "Cargo.toml is not what `bastide track import` writes"),
        ("line", "laps=0", "laps is 1 to 50"),
        ("neural:Cargo.toml", "laps=1", "not a rider's weights"),
    ] {
        let error = fail(&db, &["match", "motocross", "--bots", bots, "--set", option]).await;
        assert!(error.contains(cause), "{error}");
    }
}
