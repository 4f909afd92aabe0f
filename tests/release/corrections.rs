//! The results and ratings that an upgrade corrects in a release's matches.

use bastide_protocol::MatchId;
use serde_json::{Value, json};

use crate::{
    fixtures::{Contents, Release, stop},
    rows::texts,
    support::{Db, on_each_database, process::Served},
};

on_each_database!(an_upgrade_corrects_sides_results_and_ratings);

/// The seats of each side, in the finished urban matches.
const SIDES: [(&str, &[&[usize]]); 3] = [
    ("escort", &[&[0, 2], &[1]]),
    ("escort_from_file", &[&[0], &[1, 2]]),
    ("protest", &[&[0, 2], &[1, 3]]),
];

async fn an_upgrade_corrects_sides_results_and_ratings(db: Db) {
    for (release, db) in Release::each(db).await {
        let contents = release.load(&db).await;
        stop(Served::start(&db).await).await;
        assert_ratings(&db, &contents).await;
        assert_races(&db, &contents).await;
        assert_sides(&db, &contents).await;
        for view in ["current_types", "type_history", "player_summary"] {
            let wrong = format!("{view} WHERE (type = 'unknown') <> (confidence IS NULL)");
            assert_eq!(db.count(&wrong).await, 0, "{view}");
        }
    }
}

/// A column of `seats` or `match_results`, by seat.
async fn by_seat(db: &Db, column: &str, table: &str, id: MatchId) -> Vec<Value> {
    let sql = format!("SELECT {column} FROM {table} WHERE match_id = '{id}' ORDER BY seat");
    db.rows(&sql).await.as_array().unwrap().iter().map(|row| row[0].clone()).collect()
}

async fn assert_ratings(db: &Db, contents: &Contents) {
    let leaps = "SELECT match_id, player, rating_before, rating_after FROM rating_history
                 WHERE abs(rating_after - rating_before) > 400";
    assert_eq!(db.rows(leaps).await, json!([]));

    let forfeit = contents.case("never_moved");
    let not_played = texts(db, "SELECT id FROM matches WHERE unrated = 'not_played'").await;
    assert_eq!(not_played, [forfeit.to_string()]);
    assert_eq!(db.count(&format!("rating_history WHERE match_id = '{forfeit}'")).await, 0);
    let unrated = ["never_moved", "open_city", "aborted", "waiting"];
    for (case, ids) in contents.cases.iter().filter(|it| !unrated.contains(&it.0.as_str())) {
        for id in ids {
            let after = by_seat(db, "rating_after", "seats", *id).await;
            assert!(after.iter().all(Value::is_number), "{case} is not rated: {after:?}");
        }
    }

    let gains = async |case| {
        let gains = by_seat(db, "rating_after - rating_before", "seats", contents.case(case)).await;
        gains.iter().map(|gain| gain.as_f64().unwrap()).collect::<Vec<_>>()
    };
    let resigned = gains("resigned_after_both_moved").await;
    assert!(resigned[0] < 0.0 && resigned[1] > 0.0, "{resigned:?}");
    for case in ["winner_resigned", "winner_of_two_resigned", "did_not_finish"] {
        assert!(gains(case).await[0] > 0.0, "the winner of {case} lost points");
    }
    let (race, gains) = (contents.case("race_of_newcomers"), gains("race_of_newcomers").await);
    let ranks = by_seat(db, "rank", "seats", race).await;
    let mut field: Vec<_> = ranks.iter().map(Value::as_u64).zip(gains).collect();
    field.sort_by_key(|&(rank, _)| rank);
    assert!(field.is_sorted_by(|a, b| a.1 >= b.1) && field[0].1 > 0.0, "{field:?}");

    let miscounted = "ratings r WHERE matches <> (
        SELECT count(*) FROM rating_history h WHERE h.player_id = r.player_id AND h.game = r.game)";
    assert_eq!(db.count(miscounted).await, 0);
    let out_of_date = "ratings r WHERE abs(rating - (
        SELECT rating_after FROM rating_history h WHERE h.player_id = r.player_id AND h.game = r.game
        ORDER BY at DESC LIMIT 1)) > 0.01 AND player_id NOT IN (
        SELECT player_id FROM rating_history GROUP BY player_id, at HAVING count(*) > 1)";
    assert_eq!(db.count(out_of_date).await, 0);
    let duels = "SELECT wins + draws + losses FROM head_to_head WHERE player = 'invader'";
    assert_eq!(db.rows(duels).await, json!([[contents.cases["duels"].len()]]));
    assert_eq!(by_seat(db, "drawn", "match_results", contents.case("tie")).await, [1, 1]);
}

async fn assert_races(db: &Db, contents: &Contents) {
    for case in ["did_not_finish", "winner_of_two_resigned"] {
        let scores = by_seat(db, "score", "seats", contents.case(case)).await;
        assert!(scores[0].is_number() && scores[1].is_null(), "{case}: {scores:?}");
        assert_eq!(by_seat(db, "rank", "seats", contents.case(case)).await, [1, 2], "{case}");
    }
    let race = contents.case("winner_resigned");
    let by_time = "rank() OVER (ORDER BY score DESC)";
    assert_eq!(by_seat(db, "rank", "seats", race).await, by_seat(db, by_time, "seats", race).await);
    assert_eq!(by_seat(db, "won", "match_results", race).await, [1, 0, 0]);
}

async fn assert_sides(db: &Db, contents: &Contents) {
    let sided = "seats JOIN matches ON id = match_id WHERE game <> 'urban' AND side IS NOT NULL";
    assert_eq!(db.count(sided).await, 0);
    for (case, sides) in SIDES {
        let id = contents.case(case);
        let stored = by_seat(db, "side", "seats", id).await;
        assert!(stored.iter().all(|side| !side.is_null()), "{case}: {stored:?}");
        let scores = by_seat(db, "score", "seats", id).await;
        let best = scores.iter().map(Value::as_i64).max().unwrap();
        let won = by_seat(db, "won", "match_results", id).await;
        for allies in sides {
            let on_side = (0..stored.len()).filter(|&seat| stored[seat] == stored[allies[0]]);
            assert_eq!(on_side.collect::<Vec<_>>(), *allies, "{case}: {stored:?}");
            let has_won = allies.iter().any(|&seat| scores[seat].as_i64() == best);
            assert!(allies.iter().all(|&seat| won[seat] == u8::from(has_won)), "{case}: {won:?}");
        }

        // These bots have played no other match.
        let players = by_seat(db, "player_id", "seats", id).await;
        for (seat, player) in players.iter().enumerate() {
            let opponents = sides.iter().filter(|side| !side.contains(&seat));
            let mut opponents: Vec<_> =
                opponents.flat_map(|side| side.iter().map(|&it| json!([players[it]]))).collect();
            opponents.sort_by_key(|row| row[0].as_u64());
            let sql = format!(
                "SELECT opponent_id FROM head_to_head WHERE player_id = {player} ORDER BY opponent_id"
            );
            assert_eq!(db.rows(&sql).await, json!(opponents), "seat {seat} of {case}");
        }
    }
}
