//! What `bastide match` and `bastide tournament` count, when they are stopped and when bots fail.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{
    Db,
    process::{Served, bastide, fail, first_legal, json_lines, succeed},
    soon,
};

/// The first two matches end, and the others never would.
async fn interrupt(db: &Db, flags: &[&str]) -> String {
    let mark = db.data().join("stall");
    let bots = first_legal(db, &format!("[ $n = 3 ] && [ -e {0} ] && read never;", mark.display()))
        + ",random";
    let play = ["match", "carcassonne", "--games", "1000", "--parallel", "2", "--turn-ms", "60000"];
    let mut command = bastide(db, &[&play[..], &["--bots", &bots], flags].concat());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    db.await_count("(SELECT 1 FROM matches WHERE status = 'finished' LIMIT 2) ended", 2).await;
    std::fs::write(mark, "").unwrap();
    let pid = rustix::process::Pid::from_raw(child.id().unwrap() as i32).unwrap();
    db.await_count("matches WHERE status = 'running'", 2).await;
    rustix::process::kill_process(pid, rustix::process::Signal::INT).unwrap();
    let output = soon(child.wait_with_output()).await.unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn ctrl_c_prints_the_tally_and_its_unfinished_games_count_for_nothing() {
    let db = Db::sqlite();
    let served = Served::with(&db, "").await;
    let printed = interrupt(&db, &["--server", &served.address]).await;
    assert_eq!(db.count("matches WHERE ended_at IS NULL").await, 0);
    assert!(db.count("matches WHERE status = 'aborted'").await > 0);
    let finished = db.count("matches WHERE status = 'finished'").await;
    let row = printed.lines().find(|line| line.starts_with("| random")).expect(&printed);
    assert_eq!(row.split('|').nth(2).unwrap().trim(), finished.to_string());
    assert_eq!(db.rows("SELECT DISTINCT matches FROM ratings").await, json!([[finished]]));
}

#[tokio::test]
async fn the_games_of_a_killed_command_are_aborted() {
    tokio::join!(kill_a_command(false), kill_a_command(true));
}

async fn kill_a_command(beside_a_server: bool) {
    let db = Db::sqlite();
    let running = if beside_a_server { Some(Served::with(&db, "").await) } else { None };
    succeed(&db, &["match", "carcassonne", "--bots", "random,random", "--seed", "1"]).await;
    let bots = first_legal(&db, "[ $n = 3 ] && read never;") + ",random";
    let mut child = bastide(&db, &["match", "carcassonne", "--turn-ms", "5000", "--bots", &bots])
        .spawn()
        .unwrap();
    let moves =
        "commands c JOIN matches m ON m.id = match_id WHERE status = 'running' AND kind = 'placed'";
    db.await_count(moves, 4).await;
    child.kill().await.unwrap();
    let _served = match running {
        Some(served) => served,
        None => Served::with(&db, "").await,
    };
    db.await_count("matches WHERE status = 'aborted'", 1).await;
    assert_eq!(db.count("ratings").await, 0);
}

#[tokio::test]
async fn beside_a_running_server_matches_are_played_on_it() {
    let db = Db::sqlite();
    let _served = Served::with(&db, "[accounts]\nbots = false").await;
    succeed(&db, &["match", "carcassonne", "--bots", "random,greedy", "--games", "2"]).await;
    assert_eq!((db.count("match_results").await, db.count("ratings").await), (4, 2));
}

#[tokio::test]
async fn a_bot_keeps_its_account_with_and_without_the_servers_address() {
    let db = Db::sqlite();
    let served = Served::with(&db, "").await;
    let play = |bots| ["match", "carcassonne", "--bots", bots, "--server", &served.address];
    succeed(&db, &play("random,greedy")).await;
    succeed(&db, &play("random,farmer")[..4]).await;
    succeed(&db, &play("farmer,greedy")).await;
    assert_eq!(db.count("players").await, 3);
}

#[tokio::test]
async fn two_commands_at_once_both_keep_their_results() {
    let db = Db::sqlite();
    let play = |bots, games| ["match", "carcassonne", "--bots", bots, "--games", games];
    let (short, long) = (play("random,greedy", "4"), play("utility,farmer", "12"));
    tokio::join!(succeed(&db, &short), succeed(&db, &long));
    assert_eq!(db.count("matches WHERE status = 'finished'").await, 16);
}

#[tokio::test]
async fn lost_turns_are_counted_in_tables_and_json() {
    let db = Db::sqlite();
    let mark = db.data().join("failed").display().to_string();
    let bots =
        first_legal(&db, &format!("[ $n = 5 ] && mkdir {mark} 2>/dev/null && exit;")) + ",random";
    let (line, table) = succeed(&db, &["match", "carcassonne", "--json", "--bots", &bots]).await;
    let seats = &json_lines(&line)[0]["seats"];
    assert_eq!([&seats[0]["lost_turns"], &seats[1]["lost_turns"]], [1, 0]);
    assert!(
        table.contains("lost turns |") && table.contains("| 0        | 1          |"),
        "{table}"
    );

    std::fs::remove_dir(mark).unwrap();
    let cup = ["tournament", "carcassonne", "--rounds", "1", "--json", "--bots", &bots];
    let lines = json_lines(&succeed(&db, &cup).await.0);
    let lost = |line: &Value| line["lost_turns"] == u32::from(line["bot"] != "random");
    assert!(lines.len() == 2 && lines.iter().all(lost), "{lines:?}");
}

#[tokio::test]
async fn a_bot_that_cannot_start_is_neither_rated_nor_counted() {
    let db = Db::sqlite();
    for command in [
        &["match", "carcassonne", "--bots", "exec:sh no-such-script,random"][..],
        &["tournament", "carcassonne", "--bots", "exec:sh no-such-script,random"],
        &["match", "motocross", "--bots", "exec:sh no-such-script,line"],
    ] {
        let error = fail(&db, command).await;
        assert!(error.contains("exec:sh no-such-script never played"), "{error}");
    }
    assert_eq!((db.count("ratings").await, db.count("tournament_games").await), (0, 0));
}

#[tokio::test]
async fn a_tournament_does_not_reprint_the_results_of_a_program_that_may_have_changed() {
    let db = Db::sqlite();
    let module = db.file("module.sh", ":");
    let bots = first_legal(&db, &format!(". {module};")) + ",random";
    let cup = async |flags: &[&str]| {
        let cup = ["tournament", "carcassonne", "--rounds", "1", "--json", "--bots", &bots];
        let output = soon(bastide(&db, &[&cup[..], flags].concat()).output()).await.unwrap();
        (output.status.success(), db.count("tournament_games").await)
    };
    assert_eq!(cup(&[]).await, (true, 2));
    db.file("module.sh", ": changed");
    assert_eq!(cup(&[]).await, (true, 4));
    assert_eq!(cup(&["--resume"]).await, (true, 4));
    assert_eq!(cup(&["--name", "cup"]).await, (true, 6));
    assert_eq!(cup(&["--name", "cup"]).await, (false, 6));
    assert_eq!(cup(&["--name", "cup", "--resume"]).await, (true, 6));
}

#[tokio::test]
async fn a_program_is_handed_none_of_our_credentials() {
    let db = Db::sqlite();
    let seen = db.data().join("seen");
    let bots = first_legal(&db, &format!("[ $n = 1 ] && env > {};", seen.display())) + ",random";
    let mut play = bastide(&db, &["match", "carcassonne", "--bots", &bots]);
    play.env("DATABASE_URL", format!("sqlite:{}/secret.db", db.data().display()));
    play.envs(["BASTIDE_TOKEN", "PGPASSWORD", "POSTGRES_PASSWORD"].map(|name| (name, "secret")));
    assert!(soon(play.env("OWN_SETTING", "kept").output()).await.unwrap().status.success());
    let seen = std::fs::read_to_string(seen).unwrap();
    let leaked: Vec<_> = seen
        .lines()
        .filter(|line| line.contains("=secret") || line.contains("secret.db"))
        .collect();
    assert!(seen.contains("OWN_SETTING=kept") && leaked.is_empty(), "{leaked:?}");
}
