//! `bastide tournament`.

use serde_json::json;

use crate::support::{
    Db, on_each_database,
    process::{Served, bastide, fail, json_lines, succeed},
    web::get,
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

/// The arguments of a tournament of Carcassonne that prints JSON.
fn flags<'a>(words: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    ["tournament", "carcassonne", "--json"]
        .into_iter()
        .chain(words.split(' '))
        .chain(more.to_vec())
        .collect()
}

#[tokio::test]
async fn each_system_is_played_by_the_commands_own_bots() {
    let db = Db::sqlite();
    for (words, games) in [
        ("--system swiss --rounds 2 --bots random,greedy,random,random", 4),
        ("--system arena --rounds 2 --bots random,greedy", 4),
        ("--seats 3 --rounds 3 --bots random,greedy,random", 3),
    ] {
        let table = json_lines(&succeed(&db, &flags(words, &[])).await.0);
        assert!(
            table[0]["bot"] == "greedy" && table[0]["points"] == f64::from(games),
            "{words}: {table:?}"
        );
        assert!(
            table.iter().all(|it| it["games"] == games && it["rating"].is_number()),
            "{words}: {table:?}"
        );
    }
    let refused = flags("--name test --system gauntlet --elo1 -400 --bots greedy,random", &[]);
    assert!(fail(&db, &refused).await.contains("elo0 must be less"));
    let gauntlet = flags("--name test --system gauntlet --elo1 400 --bots greedy,random", &[]);
    let table = json_lines(&succeed(&db, &gauntlet).await.0);
    assert!(table[0]["passed"] == true && table[0]["games"].as_u64() < Some(40), "{table:?}");
}

#[tokio::test]
async fn a_mission_is_played_with_its_roles_in_turn() {
    let db = Db::sqlite();
    let words =
        "tournament urban --fast --seats 3 --rounds 3 --set time_limit_s=2 --set citizens=0 --bots";
    succeed(&db, &Vec::from_iter(words.split(' ').chain(["squad,beeline,beeline"]))).await;
    let roles = "SELECT count(*), count(DISTINCT role) FROM seats GROUP BY player_id";
    assert_eq!(db.rows(roles).await, json!([[3, 3], [3, 3], [3, 3]]));
}

#[tokio::test]
async fn one_that_began_here_goes_on_at_another_server_and_is_copied_back() {
    let (own, other) = (Db::sqlite(), Db::sqlite());
    let served = Served::with(&other, "").await;
    succeed(&own, &flags("--name cup --bots random,greedy --rounds 1", &[])).await;
    let elsewhere =
        flags("--name cup --bots random,greedy --rounds 2 --server", &[&served.address]);
    assert_eq!(json_lines(&succeed(&own, &elsewhere).await.0)[0]["games"], 4);
    for db in [&own, &other] {
        assert_eq!((db.count("matches").await, db.count("tournament_games").await), (2, 4));
        assert_eq!(
            db.count("tournament_standings WHERE games = 4 AND rating IS NOT NULL").await,
            2
        );
    }
    // Bots that belong to nobody put nothing on the server's list.
    assert_eq!(get(&served.address, "/api/tournaments", &[]).await.1["past"], json!([]));
}

#[tokio::test]
async fn the_host_makes_one_that_bots_enter_from_other_processes() {
    let (db, elsewhere) = (Db::sqlite(), Db::sqlite());
    let make = flags("--entry code --for bots --system swiss --rounds 1", &[]);
    assert!(fail(&db, &make).await.contains("start `bastide serve` first"));
    let served = Served::with(&db, "").await;
    assert!(
        fail(&elsewhere, &[&make[..], &["--server", &served.address]].concat())
            .await
            .contains("--token")
    );
    assert_eq!(succeed(&db, &flags("--id ladder", &[])).await.0, "");
    let at_once =
        [&make[..], &["--starts-in", "0", "--bots", "random,random,random,random"]].concat();
    assert!(json_lines(&succeed(&db, &at_once).await.0)[1..].iter().all(|it| it["games"] == 2));
    let made = json_lines(&succeed(&db, &make).await.0).remove(0);
    let [id, code, page] = ["tournament", "code", "page"].map(|key| made[key].as_str().unwrap());
    assert!(page.ends_with(&format!("{}/tournaments/{id}?code={code}", served.address)), "{page}");

    let enter = [
        "bot",
        "carcassonne",
        "--model",
        "greedy",
        "--server",
        &served.address,
        "--tournament",
        id,
    ];
    assert!(fail(&elsewhere, &enter).await.contains("needs its code"));
    let enter = [&enter[..enter.len() - 1], &[page]].concat();
    let start = async {
        db.await_count("tournament_entrants", 5).await;
        succeed(&db, &flags("--bots random --order start --id", &[id, "--code", code])).await
    };
    let ((said, _), (table, _)) = tokio::join!(succeed(&elsewhere, &enter), start);
    assert_eq!(said, "carcassonne swiss is over: place 1 of 2, with 2 points\n");
    assert_eq!(
        Vec::from_iter(json_lines(&table).iter().map(|it| it["bot"].clone())),
        ["greedy", "random"]
    );
}
