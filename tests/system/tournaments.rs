//! `bastide tournament`.

use serde_json::json;

use crate::support::{
    Db, on_each_database,
    process::{bastide, fail, json_lines, succeed},
};

on_each_database!(a_tournament_that_is_killed_goes_on_and_plays_each_game_once);

async fn a_tournament_that_is_killed_goes_on_and_plays_each_game_once(db: Db) {
    let command = |bots| {
        let settings = "tournament carcassonne --name cup --rounds 3 --parallel 1 --json --bots";
        settings.split(' ').chain([bots]).collect::<Vec<_>>()
    };
    let cup = command("random,greedy,utility");
    succeed(&db, &["match", "carcassonne", "--bots", "random,random"]).await;
    let mut first = bastide(&db, &cup).env("RUST_LOG", "error").spawn().unwrap();
    db.await_count("(SELECT 1 FROM tournament_games LIMIT 1) begun", 1).await;
    first.kill().await.unwrap();
    let early = db.rows("SELECT min(match_id) FROM tournament_games").await;
    assert!(db.count("tournament_games").await < 18);

    let table = json_lines(&succeed(&db, &cup).await.0);
    let early = format!("tournament_games WHERE match_id = '{}'", early[0][0].as_str().unwrap());
    assert_eq!((db.count("tournament_games").await, db.count(&early).await), (18, 1));
    assert_eq!([&table[0]["bot"], &table[2]["bot"]], ["utility", "random"]);
    assert!(table[0]["rating_low"].as_f64() > table[2]["rating_high"].as_f64(), "{table:?}");
    let stored = db.rows("SELECT max(rating) FROM tournament_entrants").await;
    assert_eq!(stored[0][0].as_f64(), table[0]["rating"].as_f64());
    // A round has one deck, on which each bot opens twice.
    let decks = "SELECT count(DISTINCT m.seed), count(*) FILTER (WHERE first_entrant = 0)
                 FROM tournament_games JOIN matches m ON m.id = match_id GROUP BY round";
    assert_eq!(db.rows(decks).await, json!([[1, 2], [1, 2], [1, 2]]));

    assert!(fail(&db, &command("random,greedy")).await.contains("\"cup\""));
    assert!(fail(&db, &command("random")).await.contains("2 to 64 bots"));
}
