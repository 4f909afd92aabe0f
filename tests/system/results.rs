//! Who has won, what is rated, and what SQL says of it.

use bastide_carcassonne::Carcassonne;
use bastide_protocol::{MatchId, MatchSpec, Reason, Request, Seat, Status};
use serde_json::{Value, json};

use crate::support::{
    Db, Duel, User, assert_refused, on_each_database,
    process::{Served, json_lines, succeed},
    take_turn, until, until_over,
    web::get,
};

on_each_database!(
    a_match_that_a_seat_never_began_is_not_rated,
    allies_win_together_and_are_no_opponents,
    ties_aborted_matches_and_unknown_types_are_told_rightly,
    a_rider_who_did_not_finish_has_no_time,
);

#[tokio::test]
async fn six_newcomers_stay_near_their_start_and_provisional() {
    let db = Db::sqlite();
    let served = Served::with(&db, "").await;
    let play = ["match", "carcassonne", "--bots", "random", "--copies", "6", "--server"];
    succeed(&db, &[&play[..], &[&served.address]].concat()).await;
    let board = get(&served.address, "/api/leaderboards/carcassonne", &[]).await.1;
    assert_eq!(board.as_array().unwrap().len(), 6);
    for rating in board.as_array().unwrap().iter().map(|line| &line["rating"]) {
        let moved = (rating["points"].as_i64().unwrap() - 1500).abs();
        assert!(moved <= 400 && rating["provisional"] == true, "{board}");
    }
}

#[tokio::test]
async fn a_bot_that_wins_all_its_duels_heads_the_table() {
    let db = Db::sqlite();
    for (bots, games) in [("random,random", "24"), ("greedy,random", "12")] {
        succeed(&db, &["match", "carcassonne", "--bots", bots, "--games", games]).await;
    }
    let served = Served::with(&db, "").await;
    let best = &get(&served.address, "/api/leaderboards/carcassonne", &[]).await.1[0];
    assert_eq!(
        (&best["player"]["name"], &best["rating"]["provisional"]),
        (&json!("greedy"), &json!(false))
    );
}

async fn a_match_that_a_seat_never_began_is_not_rated(db: Db) {
    let served = Served::with(&db, "").await;
    for (moves, unrated) in [(1, json!("not_played")), (2, Value::Null)] {
        let Duel { id, mut tables, .. } = served.duel().await;
        for table in &mut tables[..moves] {
            take_turn(table).await;
        }
        tables[1].leave().await.unwrap();
        until_over(&mut tables[0]).await;
        assert_eq!(tables[0].info().seats[0].new_rating.is_some(), unrated.is_null());
        let info = get(&served.address, &format!("/api/matches/{id}"), &[]).await.1;
        assert_eq!((&info["unrated"], &info["seats"][0]["rank"]), (&unrated, &json!(1)));
    }
    assert_eq!(db.count("ratings").await, 2);
}

async fn allies_win_together_and_are_no_opponents(db: Db) {
    let play = "match urban --bots squad --copies 3 --set citizens=0 --set time_limit_s=3 --json";
    let (line, table) = succeed(&db, &play.split(' ').collect::<Vec<_>>()).await;
    // Nobody gets home so soon, so Red wins.
    assert_eq!(json_lines(&line)[0]["seats"][1]["rank"], 1, "{table}");
    assert_eq!(db.count("head_to_head").await, 4);
    let sql = "SELECT side, won, drawn FROM match_results ORDER BY seat";
    assert_eq!(db.rows(sql).await, json!([[0, 0, 0], [1, 1, 0], [0, 0, 0]]));
    let sql =
        "SELECT CAST(round(rating_after - rating_before) AS INTEGER) FROM seats ORDER BY seat";
    let moves: [[i64; 1]; 3] = serde_json::from_value(db.rows(sql).await).unwrap();
    assert!(moves[0] == moves[2] && moves[0][0] < 0 && moves[1][0] > -moves[0][0], "{moves:?}");
}

async fn ties_aborted_matches_and_unknown_types_are_told_rightly(db: Db) {
    // Stewards and leaders both score nothing without a crowd.
    let play = "match urban --bots beeline --copies 2 --set scenario=protest --set citizens=0 \
                --set time_limit_s=2";
    succeed(&db, &play.split_whitespace().collect::<Vec<_>>()).await;
    assert_eq!(db.rows("SELECT rank, won FROM match_results").await, json!([[1, 0], [1, 0]]));
    assert_eq!(db.rows("SELECT sum(wins), sum(draws) FROM player_summary").await, json!([[0, 2]]));
    assert_eq!(db.count("ratings WHERE wins = 0 AND rating = 1500").await, 2);

    let served = Served::with(&db, "").await;
    let Duel { id, users, mut tables } = served.duel().await;
    take_turn(&mut tables[0]).await;
    users[0].register("Admin").await;
    succeed(&db, &["admin", "grant", "Admin"]).await;
    users[0].request(Request::Abort { match_id: id }).await.unwrap();
    db.await_count("current_types WHERE game = 'carcassonne'", 1).await;
    let sql = "SELECT matches, type, confidence FROM player_summary WHERE player = 'Admin'";
    assert_eq!(db.rows(sql).await, json!([[0, "unknown", null]]));
    for view in ["current_types", "type_history"] {
        assert_eq!(db.count(&format!("{view} WHERE confidence IS NOT NULL")).await, 0);
    }
}

async fn a_rider_who_did_not_finish_has_no_time(db: Db) {
    let race = "match motocross --bots line,neural --fast --set time_limit_s=2 --json";
    let (line, table) = succeed(&db, &race.split(' ').collect::<Vec<_>>()).await;
    let seat = &json_lines(&line)[0]["seats"][0];
    assert!(seat["score"].is_null() && seat["rank"].is_u64(), "{seat}");
    assert!(table.contains("| -    "), "{table}");
    let sql = "SELECT rank, score FROM match_results ORDER BY rank";
    assert_eq!(db.rows(sql).await, json!([[1, null], [2, null]]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rider_who_resigns_after_finishing_keeps_the_win() {
    use bastide_bots::{Contestant, motocross::LineRider};
    use bastide_motocross::Motocross;
    let db = Db::sqlite();
    let served = Served::with(&db, "").await;
    let rider = async |name| User::sign_up(&served.address, served.trust.clone(), name, true).await;
    let (quick, slow) = (rider("Quick").await, rider("Slow").await);
    let mut spec = MatchSpec::new("motocross", 2);
    spec.options.set("laps", 1);
    spec.fast = true;
    let (id, _) = quick.create(spec).await.unwrap();
    let mut riding = tokio::task::JoinSet::new();
    for (user, line) in [(&quick, LineRider::default()), (&slow, LineRider::easy())] {
        let (seat, client) = (user.join(id, None, None).await.unwrap(), user.client.clone());
        riding.spawn(
            async move { Contestant::<Motocross>::driver(line).play(&client, id, seat).await },
        );
    }
    let mut race = quick.follow::<Motocross>(id, None, None).await.unwrap();
    until(&mut race, |it| it.replica().view().is_some_and(|view| view.riders[0].race_ms.is_some()))
        .await;

    quick.request(Request::Resign { match_id: id, seat: Seat(0) }).await.unwrap();

    until_over(&mut race).await;
    let winner = &race.info().seats[0];
    assert_eq!((winner.rank, winner.retired, winner.score.is_some()), (Some(1), None, true));
}

async fn offer(user: &User, match_id: MatchId) {
    user.request(Request::OfferAbort { match_id, if_all_leave: false }).await.unwrap();
}

#[tokio::test]
async fn one_players_standing_offer_gets_nobody_out_of_a_match() {
    let db = Db::sqlite();
    let served = Served::with(&db, "").await;
    let users = [served.guest("A").await, served.guest("B").await];
    let Duel { id, users, mut tables } =
        Duel::between(users, |spec| spec.turn_ms = Some(1000)).await;
    users[0].request(Request::OfferAbort { match_id: id, if_all_leave: true }).await.unwrap();
    take_turn(&mut tables[0]).await;
    take_turn(&mut tables[1]).await;
    drop(tables);
    db.await_count("ratings", 2).await;
}

#[tokio::test]
async fn a_match_is_called_off_only_if_all_its_players_offer_that_together() {
    let db = Db::sqlite();
    let served = Served::with(&db, "").await;
    let users = [served.guest("A").await, served.guest("B").await, served.guest("C").await];
    let (match_id, _) = users[0].create(MatchSpec::new("carcassonne", 3)).await.unwrap();
    let mut tables = Vec::new();
    for user in &users {
        tables.push(user.sit::<Carcassonne>(match_id).await);
    }
    tables[2].leave().await.unwrap();
    let stranger = served.guest("Stranger").await;
    assert_refused(
        stranger.request(Request::OfferAbort { match_id, if_all_leave: false }).await,
        Reason::NotSeated,
    );
    assert_refused(users[0].request(Request::Abort { match_id }).await, Reason::Forbidden);

    offer(&users[0], match_id).await;
    offer(&users[1], match_id).await;
    tokio::time::sleep(std::time::Duration::from_millis(10_100)).await;
    offer(&users[2], match_id).await;
    offer(&users[1], match_id).await;
    assert_eq!(db.count("matches WHERE status = 'running'").await, 1, "the first offer has lapsed");

    offer(&users[0], match_id).await;
    until_over(&mut tables[0]).await;
    assert_eq!((tables[0].info().status, db.count("ratings").await), (Status::Aborted, 0));
}
