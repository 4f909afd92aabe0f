//! The example of a game from outside.

#[path = "../../examples/pig.rs"]
#[expect(dead_code, reason = "its `main`")]
mod pig;

use std::{env::consts::EXE_EXTENSION, path::Path};

use bastide_server::Config;
use tokio::process::Command;

use crate::support::{Db, process::json_lines, soon};

/// Holds from 10 points up, after a `pause`.
fn program(pause: &str) -> String {
    let script = format!(
        r#"while read -r line; do case $line in
            *'"pot":'?,*) echo '"roll"';;
            *'"pot":'*) {pause} echo '"hold"';;
        esac; done"#
    );
    shlex::try_join(["sh", "-c", &script]).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn programs_meet_in_its_lobby_and_finish_their_match_after_a_restart() {
    let (db, mut config) = (Db::sqlite(), Config::default());
    config.listen.set_port(0);
    let server = pig::host(config.clone(), db.data(), vec![program("sleep 1;"); 2]).await.unwrap();
    db.await_count("(SELECT 1 FROM commands WHERE kind = 'hold' LIMIT 1)", 1).await;
    server.shut_down(None).await;
    assert_eq!(db.count("matches WHERE status = 'running'").await, 1);

    let server = pig::host(config, db.data(), vec![program(""); 2]).await.unwrap();
    db.await_count("match_results WHERE game = 'pig'", 2).await;
    server.shut_down(None).await;
    assert_eq!(db.count("matches").await, 1);
    assert_eq!(db.count("match_results WHERE won = 1 AND score >= 100").await, 1);
    assert_eq!(db.count("commands WHERE timeout").await, 0);
    assert_eq!(db.count("ratings WHERE game = 'pig' AND matches = 1").await, 2);
}

/// The standard output of `examples/pig_cli.rs`, which `cargo test` builds beside the program.
async fn pig_cli(db: &Db, arguments: &[&str]) -> String {
    let examples = Path::new(env!("CARGO_BIN_EXE_bastide")).with_file_name("examples");
    let mut command = Command::new(examples.join("pig_cli").with_extension(EXE_EXTENSION));
    command.args(arguments).arg("--data").arg(db.data()).env_remove("DATABASE_URL");
    let output = soon(command.kill_on_drop(true).output()).await;
    let output = output.expect("run `cargo build --example pig_cli` first");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn a_few_lines_of_main_give_it_tournaments_and_exports() {
    let (db, bots) = (Db::sqlite(), format!("random,careful,exec:{}", program("")));
    let tournament = ["tournament", "pig", "--bots", &bots, "--rounds", "1", "--json"];
    let standings = json_lines(&pig_cli(&db, &tournament).await);
    assert_eq!(standings.len(), 3);
    for bot in standings {
        let games = ["wins", "draws", "losses"].map(|key| bot[key].as_u64().unwrap());
        assert!(games.iter().sum::<u64>() == 4 && bot["lost_turns"] == 0, "{bot}");
    }
    assert_eq!(db.count("matches WHERE game = 'pig' AND status = 'finished'").await, 6);

    let first = ["sql", "SELECT min(id) AS id FROM matches", "--json"];
    let first = json_lines(&pig_cli(&db, &first).await);
    let id = first[0]["id"].as_str().unwrap();
    let record = json_lines(&pig_cli(&db, &["export", id]).await);
    assert!(record[0]["game"] == "pig" && record[0]["events"][0]["rolled"].is_u64());
    let turns = json_lines(&pig_cli(&db, &["export", id, "--seat", "0"]).await);
    assert!(turns[1]["command"] == "roll" && turns[turns.len() - 1]["type"] == "end");
}
