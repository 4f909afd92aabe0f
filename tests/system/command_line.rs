//! The commands, as a script uses them.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::support::{
    Db, Rig, on_each_database,
    process::{Served, bastide, fail, json_lines, succeed},
    soon,
};

on_each_database!(
    matches_are_played_queried_exported_and_replayed,
    sql_cannot_write_and_keeps_text_inert
);

fn scores(line: &Value) -> Value {
    line["seats"].as_array().unwrap().iter().map(|seat| seat["score"].clone()).collect()
}

async fn matches_are_played_queried_exported_and_replayed(db: Db) {
    let served = Served::start(&db).await;
    let play = [
        "match",
        "carcassonne",
        "--bots",
        "utility,random",
        "--games",
        "4",
        "--set",
        "farms=first-edition",
    ];
    let (lines, table) =
        succeed(&db, &[&play[..], &["--json", "--server", &served.address]].concat()).await;
    let lines = json_lines(&lines);
    assert!(table.contains("| utility | 4       | 4    | 100% (51 to 100)"), "{table}");
    assert_eq!(lines.iter().filter(|line| line["seats"][0]["bot"] == "utility").count(), 2);

    for line in &lines {
        let id = line["match"].as_str().unwrap();
        let query = format!(
            "SELECT bot_name AS bot, score, rank, 0 AS lost_turns FROM seats WHERE match_id = '{id}' ORDER BY seat"
        );
        assert_eq!(
            json!(json_lines(&succeed(&db, &["sql", &query, "--format", "json"]).await.0)),
            line["seats"]
        );

        let (file, record) = (db.data().join("record.json"), succeed(&db, &["export", id]).await.0);
        std::fs::write(&file, &record).unwrap();
        let replayed = succeed(&db, &["replay", file.to_str().unwrap(), "--json"]).await.0;
        assert_eq!(
            (&json_lines(&replayed)[0]["final_scores"], &replayed),
            (&scores(line), &record)
        );
    }
    assert!(db.count("commands WHERE reasons IS NOT NULL").await > 100);
}

async fn sql_cannot_write_and_keeps_text_inert(db: Db) {
    let rig = Rig::start(db).await;
    rig.guest("=HYPERLINK(\"x\",1)").await;
    for write in [
        "DELETE FROM tokens",
        "COMMIT; DELETE FROM tokens",
        "PRAGMA query_only = OFF; DELETE FROM tokens",
    ] {
        fail(&rig.db, &["sql", write]).await;
    }
    assert_eq!(rig.db.count("tokens").await, 1);
    assert!(
        fail(&rig.db, &["sql", "SELECT nothing_here FROM players"]).await.contains("nothing_here")
    );

    let query = "SELECT name, -1 AS n, 0.5 AS x, admin, login FROM players";
    let csv = succeed(&rig.db, &["sql", query, "--format", "csv"]).await.0;
    assert_eq!(csv, "name,n,x,admin,login\n\"'=HYPERLINK(\"\"x\"\",1)\",-1,0.5,false,\n");
    let tricks = "SELECT 'a\r=1+1' AS formula, '\u{1b}[2J\u{9b}2J' AS clear";
    let csv = succeed(&rig.db, &["sql", tricks, "--format", "csv"]).await.0;
    assert_eq!(csv, "formula,clear\n\"a\n'=1+1\",\\u{1b}[2J\\u{9b}2J\n");
    let json = succeed(&rig.db, &["sql", tricks, "--json"]).await.0;
    assert!(!json.trim_end().contains(char::is_control), "{json:?}");
    assert_eq!(json_lines(&json)[0]["clear"], "\u{1b}[2J\u{9b}2J");
    let table = succeed(&rig.db, &["sql", "SELECT '\u{1b}[2J' AS clear"]).await.0;
    assert!(table.contains("\\u{1b}[2J"), "{table}");
    assert_eq!(
        succeed(&rig.db, &["sql", "SELECT id FROM matches", "--format", "csv"]).await.0,
        "id\n"
    );
}

#[tokio::test]
async fn a_seed_repeats_a_match_on_a_server_of_its_own() {
    let db = Db::sqlite();
    let play = [
        "match",
        "carcassonne",
        "--bots",
        "utility:easy,random,greedy",
        "--games",
        "2",
        "--parallel",
        "1",
    ];
    let run = async |seed| {
        let printed = succeed(&db, &[&play[..], &["--json", "--seed", seed]].concat()).await.0;
        json_lines(&printed).iter().map(scores).collect::<Vec<_>>()
    };
    let first = run("5").await;
    assert_eq!(first, run("5").await);
    assert_ne!(first, run("50").await);
    assert_eq!(
        (db.count("matches WHERE unrated = 'seeded'").await, db.count("players").await),
        (6, 3)
    );
}

#[tokio::test]
#[ignore = "needs python3"]
async fn the_python_example_plays_and_its_command_stays_on_this_machine() {
    let (db, example) = (Db::sqlite(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py"));
    succeed(&db, &["match", "carcassonne", "--bots", &format!("exec:python3 '{example}',random")])
        .await;
    assert_eq!(db.count("commands WHERE timeout").await, 0);
    let stored = db
        .rows("SELECT bot_name, bot_version, name FROM seats JOIN players ON id = player_id")
        .await;
    assert!(stored.to_string().contains("exec") && !stored.to_string().contains("py"), "{stored}");
}

#[tokio::test]
async fn a_failure_names_its_cause() {
    let db = Db::sqlite();
    let file = |name: &str, bytes: &[u8]| {
        std::fs::write(db.data().join(name), bytes).unwrap();
        db.data().join(name).to_str().unwrap().to_string()
    };
    let illegal =
        file("illegal", br#"{"id":"g7","players":2,"moves":[{"tile":"E","x":5,"y":5,"rot":0}]}"#);
    let (empty, latin) = (file("empty", b"\n"), file("latin", b"{\"id\":\"Zo\xeb\"}"));
    let (config, weights) =
        (file("config", b"lissen = 1"), format!("utility:{},random", file("w", b"rsk = 1")));
    let with = |bots| ["match", "carcassonne", "--bots", bots];
    for (arguments, cause) in [
        (&["sql", "SELECT 1"][..], "there is no database at"),
        (&["sql", "SELECT 1", "--database", "mysql://x"], "postgres://"),
        (&["replay", &illegal], "game g7, move 1"),
        (&["replay", &empty], "holds no game"),
        (&["replay", &latin], "not UTF-8"),
        (&["serve", "--config", &config], "unknown field `lissen`"),
        (&with("clever,random"), "no bot \"clever\""),
        (&with(&weights), "unknown weight `rsk`"),
        (&with("exec:./no-such-program,random"), "cannot run"),
        (&with("random"), "2 to 6 players"),
        (&[&with("random,random")[..], &["--set", "frams=off"]].concat(), "unknown field `frams`"),
        (&["export", "0000000000"], "there is no match"),
        (&["admin", "reset-password", "nobody"], "no member"),
    ] {
        let error = fail(&db, arguments).await;
        assert!(error.contains(cause), "{arguments:?}: {error}");
    }
}

#[tokio::test]
async fn each_benchmark_ends_with_its_headline_after_its_rows() {
    let db = Db::sqlite();
    for (arguments, rows) in
        [("playouts --seconds 1 --runs 2", 2), ("turns --matches 30 --think-ms 1", 3)]
    {
        let arguments = Vec::from_iter(["bench", "--json"].into_iter().chain(arguments.split(' ')));
        let lines = json_lines(&succeed(&db, &arguments).await.0);
        assert_eq!(lines.len(), rows + 1);
        assert!(lines[rows]["headline"].as_f64().unwrap() > 0.0);
    }
}

#[tokio::test]
async fn in_the_lag_benchmark_a_script_shows_the_slow_screen_a_fall_on_time() {
    let arguments = ["bench", "lag", "--duels", "5", "--round-trip-ms", "600", "--json"];
    let lines = json_lines(&succeed(&Db::sqlite(), &arguments).await.0);
    let (rows, in_roam) = (&lines[..10], &lines[5..]);
    assert!(rows.iter().all(|row| row["screens_disagree"] == 0), "{rows:?}");
    let late_ms = |row: &serde_json::Value| row["shown_late_ms"].as_f64().unwrap();
    assert!(late_ms(&in_roam[0]) >= 600.0 && late_ms(&in_roam[1]) <= 50.0, "{in_roam:?}");
    assert_eq!((&in_roam[0]["scripted"], &in_roam[3]["scripted"]), (&0.into(), &0.into()));
}

#[tokio::test]
async fn the_implosion_benchmark_finds_walls_crossed_by_straight_lines_alone() {
    let db = Db::sqlite();
    let cell = |x, y| if x % 30 > 9 && y % 30 > 9 && x % 30 + y % 30 < 50 { '@' } else { '.' };
    let rows = (0..120).flat_map(|y| (0..120).map(move |x| cell(x, y)).chain(['\n']));
    let grid = format!("type octile\nheight 120\nwidth 120\nmap\n{}", String::from_iter(rows));
    let map = db.file("blocks.map", grid);
    let arguments = ["bench", "implosion", "--map", &map, "--pairs", "20", "--json"];
    let lines = json_lines(&succeed(&db, &arguments).await.0);
    let sum = |method: &str, key: &str| -> u64 {
        lines.iter().filter(|it| it["method"] == method).filter_map(|it| it[key].as_u64()).sum()
    };
    assert_eq!([sum("implosion", "arrivals"), sum("implosion", "cross_a_wall")], [20, 0]);
    assert_eq!(sum("straight line", "cross_a_wall"), 20);
    assert!((1..20).contains(&sum("potential field", "arrivals")));
    assert_eq!(sum("potential field", "cross_a_wall"), 0);
}

#[tokio::test]
async fn an_interrupted_benchmark_leaves_no_file_and_no_server() {
    let db = Db::sqlite();
    let mut command =
        bastide(&db, &["bench", "turns", "--matches", "2", "--only", "bots on SQLite"]);
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    while !soon(log.next_line()).await.unwrap().unwrap().contains("bots play") {}
    let files = || std::fs::read_dir(db.data()).unwrap().count();
    let before = files();
    let pid = rustix::process::Pid::from_raw(child.id().unwrap() as i32).unwrap();
    rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    // The server shares the log, which therefore ends only when both have.
    while soon(log.next_line()).await.unwrap().is_some() {}
    assert!(!child.wait().await.unwrap().success());
    assert_eq!(files(), before - 1);
}

#[tokio::test]
async fn the_hmm_benchmarks_baseline_reaches_the_same_likelihood() {
    let db = Db::sqlite();
    let file = db.file(
        "rows.csv",
        format!("player,label,actions\n1,x,{}", "a b b c a a c b a b a c c a b b b a ".repeat(30)),
    );
    let lines =
        json_lines(&succeed(&db, &["bench", "hmm", &file, "--states", "3", "--json"]).await.0);
    assert!(
        lines[0]["log_likelihood"].as_f64() < Some(0.0)
            && lines[3]["headline"].as_f64() > Some(0.0)
    );
    assert_eq!(lines[0]["log_likelihood"], lines[1]["log_likelihood"]);
}

#[tokio::test]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_database_that_no_server_has_used_is_named_as_such() {
    let error = fail(&Db::postgres().await, &["admin", "revoke", "Ada"]).await;
    assert!(error.contains("is empty; a server makes its tables"), "{error}");
}
