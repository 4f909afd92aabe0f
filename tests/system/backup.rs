//! Backing up, restoring, and moving between the two databases.

use bastide_client::{Client, Trust};
use bastide_protocol::{MatchSpec, Seat};

use crate::support::{
    Db, Duel, Rig, on_each_database,
    process::{Served, fail, succeed},
    take_turn,
};

on_each_database!(a_backup_of_a_running_server_is_restored_whole_and_play_goes_on);

/// The row counts of all tables, by SQLite's own list of them, so that none can be forgotten.
async fn counts(db: &Db, sqlite: &Db) -> Vec<(String, u64)> {
    let sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE '%sql%'
               AND name <> 'write_probe'";
    let mut counts = Vec::new();
    for row in sqlite.rows(sql).await.as_array().unwrap() {
        let table = row[0].as_str().unwrap();
        counts.push((table.into(), db.count(table).await));
    }
    counts
}

async fn a_backup_of_a_running_server_is_restored_whole_and_play_goes_on(db: Db) {
    // The other way round, for Postgres, is the move from a file.
    let source = Db::sqlite();
    let race = ["match", "motocross", "--fast", "--set", "laps=1", "--bots", "line"];
    succeed(&source, &race).await;
    succeed(&source, &["match", "carcassonne", "--bots", "random,greedy"]).await;
    succeed(&source, &["admin", "add", "Ada"]).await;
    let file = source.data().join("bastide.db");
    succeed(&db, &["restore", file.to_str().unwrap()]).await;
    assert_eq!(counts(&db, &source).await, counts(&source, &source).await);
    assert!(fail(&db, &["restore", file.to_str().unwrap()]).await.contains("has players already"));

    let rig = Rig::start(db).await;
    let Duel { id, users, mut tables } = rig.duel().await;
    take_turn(&mut tables[0]).await;
    let backup = rig.db.data().join("backup").to_str().unwrap().to_owned();
    succeed(&rig.db, &["backup", &backup]).await;
    assert!(fail(&rig.db, &["backup", &backup]).await.contains("exists already"));

    let copy = Db::sqlite();
    succeed(&copy, &["restore", &backup]).await;
    for sql in [
        "SELECT * FROM match_results ORDER BY match_id, seat",
        "SELECT * FROM actions WHERE player_id < 4 ORDER BY match_id, number",
        "SELECT match_id, chunk, hex(frames) FROM reels ORDER BY 1, 2",
        "SELECT * FROM passwords",
    ] {
        let rows = source.rows(sql).await;
        assert!(
            !rows[0].is_null() && same_times(copy.rows(sql).await) == same_times(rows),
            "{sql}"
        );
    }
    let served = Served::start(&copy).await;
    let client = Client::connect(&served.address, Trust::Fingerprint(rig.server.fingerprint()));
    let client = client.await.unwrap();
    client.sign_in(&users[1].token, None).await.unwrap();
    take_turn(&mut client.follow(id, Some(Seat(1)), None).await.unwrap()).await;
    client.create(MatchSpec::new("carcassonne", 2)).await.unwrap();
}

/// A time on the second may be written with its milliseconds or without.
fn same_times(rows: serde_json::Value) -> String {
    rows.to_string().replace(".000+", "+")
}

#[tokio::test]
async fn a_file_that_is_no_backup_is_named_as_such() {
    let db = Db::sqlite();
    for (content, cause) in [("", "not a database of Bastide's"), ("a,b\n1,2\n", "not a database")]
    {
        let error = fail(&db, &["restore", &db.file("backup", content)]).await;
        assert!(error.contains(cause), "{error}");
    }
    assert!(fail(&db, &["restore", "nowhere"]).await.contains("there is no file"));
}
