//! A tournament through crashes, lost nodes and aborted matches.

use bastide_protocol::{
    Request,
    tournament::{TournamentOrder as Order, TournamentStatus as Status},
};
use serde_json::json;

use super::{Event, assert_table_follows_from_matches, call, resign};
use crate::support::{Db, Rig, User, on_each_database, process::Served, soon};

on_each_database!(an_aborted_match_is_played_again_and_a_pairing_never_has_two);

#[tokio::test(flavor = "multi_thread")]
async fn a_killed_server_loses_no_result_and_pairs_nobody_twice() {
    let db = Db::sqlite();
    let mut served = Served::with(&db, "").await;
    let organiser = served.guest("Olga").await;
    organiser.register("Olga").await;
    let (event, mut bots) = (Event::by(organiser, json!({"rounds": 3})).await, Vec::new());
    for name in ["A", "B", "C", "D"] {
        bots.push(
            event.play(&User::sign_up(&served.address, served.trust.clone(), name, true).await),
        );
    }
    event.start(4).await;
    db.await_count("(SELECT 1 FROM tournament_games LIMIT 1) begun", 1).await;
    served.crash(&db).await;
    for bot in bots {
        assert_eq!(soon(bot).await.unwrap().unwrap().status, Status::Finished);
    }
    let pairs = "SELECT count(*), count(DISTINCT (1 << first_entrant) + (1 << second_entrant)) FROM tournament_games";
    assert_eq!(db.rows(pairs).await, json!([[6, 6]]));
    assert_table_follows_from_matches(&db).await;
}

async fn an_aborted_match_is_played_again_and_a_pairing_never_has_two(db: Db) {
    let rig = Rig::start(db).await;
    let event = Event::on(&rig, json!({"rounds": 1})).await;
    let [ada, ben] = [rig.guest("Ada").await, rig.guest("Ben").await];
    for user in [&ada, &ben] {
        event.ask(user, Order::Enter).await.unwrap();
    }
    event.start(2).await;
    let (first, _) = call(&ada, None).await;
    // As if another node had taken the tournament over, and had then died.
    rig.db.execute("UPDATE tournaments SET epoch = epoch + 1").await;
    rig.db.await_count("tournaments WHERE epoch = 3", 1).await;
    rig.member("grant", "Admin").await.request(Request::Abort { match_id: first }).await.unwrap();
    resign(&ada, call(&ada, Some(first)).await).await;
    assert_eq!(event.until(|it| it.status == Status::Finished).await.games, 1);
    let matches =
        "SELECT attempt, status FROM tournament_matches JOIN matches ON id = match_id ORDER BY 1";
    assert_eq!(rig.db.rows(matches).await, json!([[0, "aborted"], [1, "finished"]]));
    assert_table_follows_from_matches(&rig.db).await;
}
