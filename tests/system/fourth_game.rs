//! The example of a game from outside.

#[path = "../../examples/pig.rs"]
#[expect(dead_code, reason = "its `main`")]
mod pig;

use bastide_server::Config;

use crate::support::Db;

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
