//! The models, sceneries, exports and settings that a release wrote or documented.

use serde_json::Value;

use crate::{
    answers::{assert_ok, has_values},
    fixtures::Release,
    support::{
        Db,
        process::{bastide, json_lines},
        soon,
    },
};

/// Runs a command in the folder of the release's files, and gives its output.
async fn run(release: &Release, db: &Db, words: &str) -> String {
    let words = shlex::split(words).unwrap();
    let mut command = bastide(db, &words.iter().map(String::as_str).collect::<Vec<_>>());
    let output = soon(command.current_dir(release.path("files")).output()).await.unwrap();
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Plays a match in which no bot may fail, and gives its seats.
pub async fn play(release: &Release, db: &Db, words: &str) -> Vec<Value> {
    let line = run(release, db, &format!("match {words} --seed 1 --json")).await;
    assert_eq!(db.count("commands WHERE timeout").await, 0, "{words}");
    assert_eq!(db.count("seats WHERE retired IS NOT NULL").await, 0, "{words}");
    json_lines(&line)[0]["seats"].as_array().unwrap().clone()
}

#[tokio::test]
async fn weights_of_the_utility_and_search_bots_play() {
    for release in Release::all() {
        let bots = "carcassonne --bots utility:utility.toml,search:1nodes:value.json";
        for seat in play(&release, &Db::sqlite(), bots).await {
            assert!(seat["score"].as_i64() > Some(10), "{seat}");
        }
    }
}

#[tokio::test]
async fn a_neural_rider_and_an_imitation_race_on_an_imported_track() {
    for release in Release::all() {
        let (db, race) = (Db::sqlite(), "motocross --fast --set track=oval.track --set laps=1");
        let bots = "--set time_limit_s=40 --bots imitation:like-line.json,neural:rider.json";
        let seats = play(&release, &db, &format!("{race} {bots}")).await;
        assert!(seats[0]["race_ms"].is_u64(), "{seats:?}");
        assert!(db.count("actions WHERE seat = 1").await > 0, "the neural rider does nothing");
    }
}

#[tokio::test]
async fn an_imitation_roams_an_imported_map_and_a_scenario_is_played_on_it() {
    for release in Release::all() {
        let (db, city) = (Db::sqlite(), "urban --fast --set map=blocks.map --set citizens=10");
        let roam =
            "--set scenario=roam --set time_limit_s=20 --bots imitation:like-socialiser.json";
        play(&release, &db, &format!("{city} {roam}")).await;
        assert!(db.count("actions WHERE action <> 'idle'").await > 0);
        let mission = "--set scenario=mission.toml --set time_limit_s=60 --bots squad,squad";
        let seats = play(&release, &db, &format!("{city} {mission}")).await;
        assert!(seats[1]["role"] == "Blue" && seats[1]["home"].as_u64() > Some(0), "{seats:?}");
    }
}

#[tokio::test]
async fn a_model_of_types_tells_the_types_that_it_learned_and_is_installed() {
    for release in Release::all() {
        let db = Db::sqlite();
        let classify = "types classify sequences.csv --model types.json --json";
        let rows = json_lines(&run(&release, &db, classify).await);
        let right = rows.iter().filter(|row| row["type"] == row["player"]).count();
        assert!(2 * right > rows.len(), "{rows:?}");
        play(&release, &db, "carcassonne --bots random,random").await;
        run(&release, &db, "types install types.json").await;
        assert_eq!(db.count("type_models WHERE game = 'carcassonne' AND shipped IS NULL").await, 1);
    }
}

#[tokio::test]
async fn a_record_is_replayed_and_exported_riding_is_trained_on() {
    for release in Release::all() {
        let db = Db::sqlite();
        let replayed = json_lines(&run(&release, &db, "replay record.json --json").await);
        assert_ok("the record", has_values(&release.json("files/record.json"), &replayed[0], &[]));
        let train = "train rider --tracks 1 --lessons 1 --generations 0 --recorded riding.jsonl";
        run(&release, &db, &format!("{train} -o '{}'", db.file("rider.json", ""))).await;
    }
}

#[tokio::test]
async fn the_manuals_settings_are_accepted() {
    for release in Release::all() {
        let words = "carcassonne --bots random,random --config settings.toml";
        play(&release, &Db::sqlite(), words).await;
    }
}
