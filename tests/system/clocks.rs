//! Game clocks, and matches that wait for their people to come.

use std::time::Duration;

use bastide_carcassonne::Carcassonne;
use bastide_protocol::{MatchId, MatchSpec, Reason, Request, Retirement, Seat, Status};
use serde_json::json;

use crate::support::{
    Db, Rig, User, assert_refused, on_each_database, take_turn, until, until_over,
};

on_each_database!(
    a_game_clock_outlasts_a_crash_and_then_forfeits_its_seat,
    no_clock_runs_until_a_person_has_seen_the_start,
);

async fn time_left_ms(rig: &Rig) -> Vec<u64> {
    let rows = rig.db.rows("SELECT time_left_ms FROM seats ORDER BY seat").await;
    rows.as_array().unwrap().iter().map(|row| row[0].as_u64().unwrap()).collect()
}

async fn a_game_clock_outlasts_a_crash_and_then_forfeits_its_seat(db: Db) {
    let rig = Rig::with(db, |config| config.matches.resume_grace_ms = 0).await;
    let mut duel = rig.duel_with(|spec| spec.options.set("clock", "0.1+600")).await;
    take_turn(&mut duel.tables[0]).await;
    let before = time_left_ms(&rig).await;
    assert!((600_000..=606_000).contains(&before[0]) && before[1] == 6000, "{before:?}");

    let rig = rig.crash().await;
    let first = rig.again(&duel.users[0]).await;
    // On Postgres the match is the crashed node's until its lease has run out.
    first.set_patience(Duration::from_secs(30));
    let mut table = first.follow::<Carcassonne>(duel.id, Some(Seat(0)), None).await.unwrap();
    until_over(&mut table).await;
    let outcome = Vec::from_iter(table.info().seats.iter().map(|it| (it.retired, it.rank)));
    assert_eq!(outcome, [(None, Some(1)), (Some(Retirement::Forfeited), Some(2))]);
    assert_eq!(time_left_ms(&rig).await, [before[0], 0]);
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_game_clock_moves_with_its_match_to_another_node() {
    let first = Rig::start(Db::postgres().await).await;
    let mut duel = first.duel_with(|spec| spec.options.set("clock", "1+600")).await;
    take_turn(&mut duel.tables[0]).await;
    let _second = first.beside(|_| {}).await;
    first.server.shut_down(None).await;
    take_turn(&mut duel.tables[1]).await;
    until(&mut duel.tables[0], |table| table.turn().is_some()).await;
    assert!(duel.tables[0].turn().unwrap().1 > Duration::from_secs(500));
}

/// A match with a quick clock, which starts while its creator does not follow it.
async fn started_without(absent: &User, other: &User) -> MatchId {
    let mut spec = MatchSpec::new("carcassonne", 2);
    spec.turn_ms = Some(100);
    let (id, _) = absent.create(spec).await.unwrap();
    absent.join(id, None, None).await.unwrap();
    other.join(id, None, None).await.unwrap();
    id
}

async fn no_clock_runs_until_a_person_has_seen_the_start(db: Db) {
    let rig = Rig::with(db, |config| config.matches.resume_grace_ms = 0).await;
    let (absent, other) = (rig.guest("Absent").await, rig.guest("Other").await);
    let id = started_without(&absent, &other).await;
    let rig = rig.crash().await;
    let other = rig.again(&other).await;
    // On Postgres the match is the crashed node's until its lease has run out.
    other.set_patience(Duration::from_secs(30));
    let mut table = other.follow::<Carcassonne>(id, Some(Seat(1)), None).await.unwrap();
    until(&mut table, |table| table.info().paused.is_some()).await;
    tokio::time::sleep(Duration::from_millis(700)).await;
    assert_eq!(rig.db.count("commands WHERE timeout").await, 0);
    let seats = &rig.get(&format!("/api/matches/{id}"), None).await.1["seats"];
    assert_eq!(seats[0]["clock"]["awaited"], json!(true));

    let absent = rig.again(&absent).await;
    let _seen = absent.follow::<Carcassonne>(id, Some(Seat(0)), None).await.unwrap();
    until_over(&mut table).await;
    assert_eq!(table.info().seats[0].retired, Some(Retirement::Forfeited));
}

#[tokio::test]
async fn a_match_whose_player_does_not_come_ends_without_a_result() {
    let rig = Rig::with(Db::sqlite(), |config| config.matches.arrival_ms = 3000).await;
    let (absent, other) = (rig.guest("Absent").await, rig.guest("Other").await);
    let [left, called_off] =
        [started_without(&absent, &other).await, started_without(&absent, &other).await];
    let stranger = rig.guest("Stranger").await;
    assert_refused(stranger.request(Request::Abort { match_id: left }).await, Reason::Forbidden);
    other.request(Request::Abort { match_id: called_off }).await.unwrap();
    let mut table = other.follow::<Carcassonne>(left, Some(Seat(1)), None).await.unwrap();
    until_over(&mut table).await;
    assert_eq!(table.info().status, Status::Aborted);
    assert_eq!(table.info().abort_reason.as_deref(), Some("one of its players never came"));
}

#[tokio::test]
async fn a_bad_clock_is_refused_with_its_cause() {
    let rig = Rig::start(Db::sqlite()).await;
    let user = rig.guest("Ada").await;
    for (game, clock, cause) in [
        ("carcassonne", json!(10), "such as 10+5"),
        ("carcassonne", json!("0+5"), "from a second"),
        ("motocross", json!("10+5"), "games of turns"),
    ] {
        let mut spec = MatchSpec::new(game, 2);
        spec.options.set("clock", clock);
        let refusal = user.create(spec).await.unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
