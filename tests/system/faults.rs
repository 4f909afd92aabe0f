//! A fault in one match or one client harms no other.

use bastide_protocol::{
    ClientMessage, Follow, MatchId, MatchSpec, Reason, Request, ServerMessage, Stream,
};
use bastide_testkit::well::{Command, Well};
use serde_json::json;

use crate::support::{
    Db, Rig, User, assert_refused, on_each_database, soon, take_turn, until, until_over,
};

on_each_database!(
    a_match_that_panics_is_aborted_alone,
    a_match_that_panics_in_recovery_is_left_as_it_is_and_harms_no_other
);

async fn well(user: &User, option: (&str, serde_json::Value)) -> MatchId {
    let mut spec = MatchSpec::new("well", 1);
    spec.options.set("tick_ms", 200);
    spec.options.set(option.0, option.1);
    user.create(spec).await.unwrap().0
}

async fn a_match_that_panics_is_aborted_alone(db: Db) {
    let rig = Rig::start(db).await;
    let mut duel = rig.duel().await;
    let user = &duel.users[0];
    let mut table = user.sit::<Well>(well(user, ("brittle", json!(false))).await).await;

    assert_refused(table.propose(Some(Command::Panic), None).await, Reason::Internal);

    until_over(&mut table).await;
    assert_eq!(table.info().abort_reason.as_deref(), Some("the game failed on the server"));
    take_turn(&mut duel.tables[0]).await;
    let statuses = rig.db.rows("SELECT game, status FROM matches ORDER BY game").await;
    assert_eq!(statuses, json!([["carcassonne", "running"], ["well", "aborted"]]));
}

async fn a_match_that_panics_in_recovery_is_left_as_it_is_and_harms_no_other(db: Db) {
    let rig = Rig::start(db).await;
    let user = rig.guest("Digger").await;
    let brittle = well(&user, ("brittle", json!(true))).await;
    user.join(brittle, None, None).await.unwrap();
    let mut sound = user.sit::<Well>(well(&user, ("brittle", json!(false))).await).await;

    let rig = rig.restart(async |_| {}).await;

    sound.propose(Some(Command::Shout(1)), None).await.unwrap();
    // Looking at it again meets the same panic, and still gets an answer.
    for _ in 0..2 {
        assert_refused(user.follow::<Well>(brittle, None, None).await, Reason::Version);
    }
    assert_eq!(rig.db.count("matches WHERE status = 'running'").await, 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_spectator_who_stops_reading_is_dropped_and_holds_nobody_up() {
    let rig =
        Rig::with(Db::sqlite(), |config| config.limits.backlog_bytes = 500_000.try_into().unwrap())
            .await;
    let user = rig.guest("Shouter").await;
    let match_id = well(&user, ("depth", json!(1000))).await;
    let mut table = user.sit::<Well>(match_id).await;
    let mut stalled = rig.link().await;
    let follow = Follow {
        match_id,
        stream: Stream::MAIN,
        seat: None,
        code: None,
        after: None,
        views: false,
    };
    stalled.send(&ClientMessage::Request { id: 1, request: Request::Follow(follow) }).unwrap();
    while !matches!(soon(stalled.next()).await.unwrap(), ServerMessage::Reply { .. }) {}

    // Several times what the spectator's windows and its backlog can hold together.
    for _ in 0..60 {
        let seq = soon(table.propose(Some(Command::Shout(100_000)), None)).await.unwrap();
        until(&mut table, |table| table.replica().last() >= Some(seq)).await;
    }

    let mut updates = 0;
    while soon(stalled.next()).await.is_ok() {
        updates += 1;
    }
    assert!(updates < 40, "{updates} updates were kept for it");
    // More has happened than one message holds, so a newcomer starts from a view.
    let mut late = rig.stranger().await.follow::<Well>(match_id, None, None).await.unwrap();
    assert_eq!(until(&mut late, |late| late.replica().last() == table.replica().last()).await, []);
}

#[tokio::test]
async fn requests_past_the_rate_are_refused_with_a_time_to_retry() {
    let rig =
        Rig::with(Db::sqlite(), |config| config.limits.requests_per_second = 5.try_into().unwrap())
            .await;
    let (hasty, patient) = (rig.stranger().await, rig.guest("Patient").await);
    let burst = async |client: &bastide_client::Client| {
        futures_util::future::join_all([(); 8].map(|()| client.request(Request::Ping))).await
    };
    assert_refused(burst(&hasty).await.pop().unwrap(), Reason::Limit);
    assert!(burst(&patient).await.iter().all(Result::is_ok));
}
