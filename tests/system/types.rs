//! Player types, through the commands and a running server.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{
    Db, Rig, on_each_database,
    process::{Served, bastide, fail, json_lines, succeed},
};

on_each_database!(a_model_from_a_hosts_labels_takes_over_without_a_restart);

async fn lines(db: &Db, command: &str) -> Vec<Value> {
    let output = bastide(db, &command.split(' ').collect::<Vec<_>>()).output().await.unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    json_lines(&String::from_utf8(output.stdout).unwrap())
}

fn column(lines: &[Value], key: &str) -> Value {
    lines.iter().map(|line| line[key].clone()).collect()
}

async fn a_model_from_a_hosts_labels_takes_over_without_a_restart(db: Db) {
    let served = Served::start(&db).await;
    lines(
        &db,
        &format!(
            "match carcassonne --bots farmer,blocker --games 3 --seed 7 --json --server {}",
            served.address
        ),
    )
    .await;
    db.await_count("action_batches", 0).await;
    db.await_count("current_types WHERE model_version = 1", 2).await;

    for (player, label) in [("farmer", "Peasant"), ("blocker", "Pest")] {
        succeed(&db, &["types", "label", player, label, "--game", "carcassonne"]).await;
    }
    let model = db.file("model.json", "");
    let trained = lines(&db, &format!("types train -o {model} --install --json")).await;
    assert_eq!(column(&trained, "rows"), json!([3, 3]));

    db.await_count("current_types WHERE model_version = 2", 2).await;
    let now = db.rows("SELECT type FROM current_types ORDER BY player_id").await;
    assert_eq!(now, json!([["Peasant"], ["Pest"]]));
    assert_eq!(
        column(&lines(&db, "types classify --json").await, "type"),
        json!(["Peasant", "Pest"])
    );
    assert_eq!(db.count("type_history WHERE model_version = 1 AND until IS NULL").await, 0);

    let get = |path: &str| -> Value {
        let answer =
            ureq::get(format!("http://{}/api/insights/carcassonne{path}", served.address)).call();
        serde_json::from_str(&answer.unwrap().body_mut().read_to_string().unwrap()).unwrap()
    };
    let farmer = db.rows("SELECT id FROM players WHERE name = 'farmer'").await;
    let (all, one) = (get(""), get(&format!("/players/{}", farmer[0][0])));
    let last = |(name, counts): (&Value, &Value)| (counts[60] == 1).then(|| name.clone());
    let mix = all["mix"].as_array().unwrap().iter().filter_map(|it| last((&it[0], &it[1])));
    assert_eq!(
        (&all["model"]["version"], Value::from_iter(mix)),
        (&json!(2), json!(["Peasant", "Pest"]))
    );
    assert_eq!(
        (&one["odds"][0][0], one["sequences"].as_array().unwrap().len()),
        (&json!("Peasant"), 3)
    );
    assert!(one["sequences"][0][0][1].is_u64(), "{one}");

    let mut served = served;
    served.crash(&db).await;
    assert_eq!(
        db.count("type_models WHERE game = 'carcassonne'").await,
        2,
        "the host's model stays"
    );
}

#[tokio::test]
async fn insights_can_be_kept_for_admins() {
    let rig = Rig::with(Db::sqlite(), |config| config.analytics.public_insights = false).await;
    let user = rig.guest("Ada").await;
    user.register("Ada").await;
    let scenery = format!("/places/{}", "ab".repeat(32));
    let paths = ["", "/players/1", &scenery].map(|path| format!("/api/insights/carcassonne{path}"));
    for (status, command) in [(403, "revoke"), (200, "grant")] {
        succeed(&rig.db, &["admin", command, "Ada"]).await;
        for path in &paths {
            assert_eq!(
                [rig.get(path, None).await.0, rig.get(path, Some(&user.token)).await.0],
                [403, status]
            );
        }
    }
}

#[tokio::test]
async fn riders_are_typed_on_a_track_that_the_default_model_never_saw() {
    let db = Db::sqlite();
    lines(&db, "match motocross --bots cruiser,daredevil --fast --json --seed 1 --set track=7 --set laps=2").await;
    let types = db.rows("SELECT type FROM current_types ORDER BY player_id").await;
    assert_eq!(types, json!([["cruiser"], ["daredevil"]]));
    assert_eq!(
        db.count("actions WHERE action = 'lap' AND tick > 0 AND x > 0").await,
        db.count("commands WHERE kind = 'lap'").await
    );
}

#[tokio::test]
async fn a_file_from_a_spreadsheet_trains_the_model_of_a_clean_one() {
    let (db, rows) =
        (Db::sqlite(), [("Ada", "hunter", "walk hit hit "), ("Zoë", "talker", "walk say ")]);
    let table = |row: &dyn Fn(&str, &str, String) -> String| -> String {
        rows.iter().map(|(player, label, actions)| row(player, label, actions.repeat(20))).collect()
    };
    let clean = format!(
        "player,label,actions\n{}",
        table(&|player, label, actions| format!("{player},{label},{actions}\n"))
    );
    let saved = table(&|player, label, actions| {
        format!("{}\t{label}\t\"{player}\"\r\n\t\t\r\n", actions.to_uppercase())
    });
    let saved = format!("\u{feff}Our players\r\nActions\tLabel\tPlayer\r\n{saved}");
    let saved: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (model, mut results) = (db.file("model.json", ""), Vec::new());
    for content in [clean.as_bytes(), &saved] {
        let file = db.file("players.csv", content);
        lines(&db, &format!("types train {file} -o {model} --json")).await;
        let types = lines(&db, &format!("types classify {file} --model {model} --json")).await;
        results.push((types, std::fs::read_to_string(&model).unwrap()));
    }
    assert_eq!(results[0], results[1]);
    assert_eq!(column(&results[0].0, "type"), json!(["hunter", "talker"]));

    let unlabelled = db.file(
        "new.csv",
        format!("player,actions\n{}", table(&|player, _, actions| format!("{player},{actions}\n"))),
    );
    assert_eq!(
        lines(&db, &format!("types classify {unlabelled} --model {model} --json")).await,
        results[0].0
    );
    let clusters = lines(&db, &format!("types train {unlabelled} -o {model} --json")).await;
    assert_eq!(column(&clusters, "type"), json!(["cluster 1", "cluster 2"]));
    for (content, cause) in [
        (&b"player,label\nAda,hunter"[..], "a header with the columns player, actions"),
        (b"player,label,actions\n", "no rows"),
        (b"player,label,actions\nAda,hunter,walk\n,talker,say", "line 3: it names no player"),
        (b"player,label,actions\nAda,hunter,walk", "at least 2 labels"),
        (b"player,label,actions\nZo\xeb,talker,say", "save it as UTF-8"),
    ] {
        let error =
            fail(&db, &["types", "train", &db.file("bad.csv", content), "-o", &model]).await;
        assert!(error.contains(cause), "{error}");
    }
    assert!(fail(&db, &["types", "install", &model]).await.contains("not those of any game"));
}

#[tokio::test]
#[ignore = "needs REFERENCE_DATA"]
async fn starcraft_players_are_told_apart_over_three_seeds() {
    let folder = PathBuf::from(
        std::env::var_os("REFERENCE_DATA").expect("REFERENCE_DATA names the data folder"),
    );
    let [train, test] =
        ["train", "test"].map(|it| folder.join(format!("players/{it}.csv")).display().to_string());
    let command =
        format!("types evaluate {train} --test {test} --seeds 3 --methods mapping,knn --json");
    let [ours, nearest, _] = &lines(&Db::sqlite(), &command).await[..] else {
        panic!("three methods")
    };
    assert!(
        ours["right"].as_f64() >= Some(154.0) && ours["right_first"].as_f64() >= Some(137.0),
        "{ours}"
    );
    assert_eq!((&nearest["rows"], &nearest["right"]), (&json!(155), &json!(153.0)));
}

#[tokio::test]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn personas_with_unseen_seeds_are_typed_as_they_roam() {
    let db = Db::postgres().await;
    let bots = "killer,achiever,explorer,socialiser --copies 3";
    lines(
        &db,
        &format!(
            "match urban --bots {bots} --set scenario=roam --set citizens=0 --seed 1 --fast --json"
        ),
    )
    .await;
    let right = db.count("current_types JOIN seats USING (player_id) WHERE type = bot_name").await;
    assert!(right >= 10, "{right} of 12");
}
