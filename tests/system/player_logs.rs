//! Players' logs as games and data tools export them, through `bastide types`.

use serde_json::{Value, json};

use crate::support::{
    Db,
    process::{fail, json_lines, succeed},
};

fn fixture(name: &str) -> String {
    format!("{}/tests/system/fixtures/player_logs/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn text(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// The model of a file, whose training must not warn.
async fn model(db: &Db, file: &str) -> Value {
    let model = db.file("model.json", "");
    let (_, log) = succeed(db, &["types", "train", file, "-o", &model, "--note", ""]).await;
    assert!(!log.to_lowercase().contains("warn"), "{log}");
    serde_json::from_str(&std::fs::read_to_string(model).unwrap()).unwrap()
}

fn types(model: &Value) -> Value {
    model["types"].as_array().unwrap().iter().map(|it| json!([it["name"], it["rows"]])).collect()
}

#[tokio::test]
async fn every_export_of_the_same_play_trains_the_model_that_an_earlier_release_did() {
    let (db, events) = (Db::sqlite(), text("one-row-per-event.csv"));
    let expected: Value = serde_json::from_str(&text("clean-model.json")).unwrap();
    let rows: Vec<_> = events.lines().skip(1).collect();
    let shuffled: Vec<_> = (0..rows.len()).map(|at| rows[(at * 77 + 5) % rows.len()]).collect();
    let shuffled = db.file("log.csv", format!("user_id,persona,ts,event\n{}", shuffled.join("\n")));
    let files = ["clean.csv", "one-row-per-event.csv", "list-cells.csv"].map(fixture);
    for file in files.iter().chain([&shuffled]) {
        let trained = model(&db, file).await;
        for part in ["alphabet", "thresholds", "least_actions", "types"] {
            assert_eq!(trained[part], expected[part], "{file}");
        }
    }
}

#[tokio::test]
async fn spaces_missing_labels_and_unicode_forms_add_no_actions_or_types() {
    let db = Db::sqlite();
    for (file, first_action, first_type) in [
        ("names-with-spaces.csv", "walk around", "killer"),
        ("missing-label.csv", "walk", "killer"),
        ("accent-forms.csv", "walk", "méchant"),
    ] {
        let model = model(&db, &fixture(file)).await;
        let alphabet = model["alphabet"].as_array().unwrap();
        assert_eq!((alphabet.len(), &alphabet[0]), (7, &json!(first_action)), "{file}");
        assert_eq!(types(&model), json!([[first_type, 4], ["talker", 4]]), "{file}");
    }
}

#[tokio::test]
async fn an_event_log_is_classified_and_evaluated_by_player() {
    let (db, model, mut results) = (Db::sqlite(), fixture("clean-model.json"), Vec::new());
    let renamed = text("one-row-per-event.csv").replacen("player", "who", 1);
    let renamed = db.file("renamed.csv", renamed);
    let error = fail(&db, &["types", "classify", &renamed, "--model", &model]).await;
    assert!(error.contains("--player-column"), "{error}");
    for (file, heading) in [(&fixture("clean.csv"), "player"), (&renamed, "who")] {
        let flags = [file, "--player-column", heading, "--json"];
        let classify = [&["types", "classify", "--model", &model], &flags[..]].concat();
        let evaluate = ["types", "evaluate", "--test", file, "--methods", "knn", "--seeds", "1"];
        let evaluate = [&evaluate[..], &flags].concat();
        results.push([succeed(&db, &classify).await.0, succeed(&db, &evaluate).await.0]);
    }
    assert_eq!(results[0], results[1]);
    assert_eq!(json_lines(&results[1][0]).len(), 8);
}

#[tokio::test]
async fn a_row_without_an_action_and_a_mistyped_label_are_reported() {
    let (db, model) = (Db::sqlite(), fixture("clean-model.json"));
    let file = db.file("log.csv", "player,action,label\nAda,walk,spy\nAda,NULL\nBo,chat,Spy.\n");
    let (_, log) = succeed(&db, &["types", "classify", &file, "--model", &model]).await;
    assert!(log.contains("1 in all, the first on line 3"), "{log}");
    assert!(log.contains(r#""spy" and "spy." count as two"#), "{log}");
}

/// That model has `épée` and a label in both forms, and `écrit` in the decomposed form alone.
#[tokio::test]
async fn an_earlier_releases_model_knows_its_actions_in_either_unicode_form() {
    let (db, model) = (Db::sqlite(), fixture("both-forms-model.json"));
    let composed = "walk épée écrit épée ".repeat(6);
    let rows = format!("player,actions\nA,{composed}\nB,{}", composed.replace('é', "e\u{301}"));
    let file = db.file("log.csv", rows);
    let (out, _) = succeed(&db, &["types", "classify", &file, "--model", &model, "--json"]).await;
    let [a, b] = &json_lines(&out)[..] else { panic!("{out}") };
    assert_eq!((&a["actions"], &b["actions"]), (&json!(24), &json!(24)));
    assert_eq!((&a["type"], &a["confidence"]), (&b["type"], &b["confidence"]));
}

#[tokio::test]
async fn rows_that_only_the_file_orders_are_reported() {
    let (db, model) = (Db::sqlite(), fixture("clean-model.json"));
    let file = db.file("log.csv", "player,time,action\nAda,5,walk\nAda,5,chat\nAda,5,walk\n");
    let (_, log) = succeed(&db, &["types", "classify", &file, "--model", &model]).await;
    assert!(log.contains("such rows are taken in the order of the file"), "{log}");
}

#[tokio::test]
async fn no_command_writes_over_its_input() {
    let db = Db::sqlite();
    let (file, other_name) = (db.file("input", "precious"), db.file("./input", "precious"));
    for command in [
        &["types", "train"][..],
        &["map", "import"],
        &["map", "draw"],
        &["track", "import", "hill.asc"],
        &["track", "draw"],
        &["train", "rider", "--recorded"],
    ] {
        let error = fail(&db, &[command, &[&file, "-o", &other_name]].concat()).await;
        assert!(error.contains("this command reads that file"), "{error}");
    }
    assert_eq!(std::fs::read_to_string(file).unwrap(), "precious");
}
