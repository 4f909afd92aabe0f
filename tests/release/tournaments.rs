//! A tournament that a release left unfinished.

use serde_json::json;

use crate::{
    fixtures::Release,
    support::{
        Db, on_each_database,
        process::{json_lines, succeed},
    },
};

on_each_database!(a_tournament_goes_on_with_the_games_that_it_lacks);

async fn a_tournament_goes_on_with_the_games_that_it_lacks(db: Db) {
    for (release, db) in Release::each(db).await {
        release.load(&db).await;
        // As if the command had been killed between the two games of its first round.
        db.execute("DELETE FROM tournament_games WHERE first_entrant = 1").await;
        let games = "SELECT match_id, first_points FROM tournament_games WHERE round = 0 AND first_entrant = 0";
        let (played, matches) = (db.rows(games).await, db.count("matches").await);

        let command =
            "tournament carcassonne --bots random,greedy --rounds 2 --name Cup --resume --json";
        let table = json_lines(&succeed(&db, &Vec::from_iter(command.split(' '))).await.0);
        assert!(table[0]["bot"] == "greedy" && table[0]["games"] == 4, "{table:?}");
        assert_eq!((db.rows(games).await, db.count("matches").await), (played, matches + 3));
        let all = "SELECT round, first_entrant FROM tournament_games ORDER BY 1, 2";
        assert_eq!(db.rows(all).await, json!([[0, 0], [0, 1], [1, 0], [1, 1]]));
    }
}
