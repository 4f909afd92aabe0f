//! The database fails under a running server.

use std::time::Duration;

use bastide_protocol::{MatchSpec, Reason, Status};
use sqlx::{ConnectOptions, Executor, sqlite::SqliteConnectOptions};

use crate::support::{
    Db, Duel, Rig, assert_refused, proxy::Proxy, soon, take_turn, until, until_over,
};

const TURN_MS: u32 = 5000;

/// A move is made during an outage that `set_away` begins and ends, and that outlasts a turn.
async fn matches_wait_and_say_so(rig: Rig, mut set_away: impl AsyncFnMut(bool)) {
    let Duel { tables: [mut mover, mut rival], users, .. } = rig.duel().await;
    let mut idle = rig.duel_with(|spec| spec.turn_ms = Some(TURN_MS)).await;
    until(&mut rival, |table| table.replica().last().is_some()).await;
    let before = rival.replica().last();

    set_away(true).await;
    let moving = tokio::spawn(async move { take_turn(&mut mover).await });
    until(&mut rival, |table| table.info().paused.is_some()).await;
    until(&mut idle.tables[0], |table| table.info().paused.is_some()).await;
    assert!(rival.info().paused.as_ref().unwrap().contains("database"));
    assert_eq!(rig.get("/healthz", None).await.0, 503);
    users[0].set_patience(Duration::ZERO);
    assert_refused(users[0].create(MatchSpec::new("carcassonne", 2)).await, Reason::Unavailable);
    tokio::time::sleep(Duration::from_millis(TURN_MS.into())).await;
    assert_eq!(rival.replica().last(), before, "nothing is announced before it is committed");
    assert!(!moving.is_finished());

    set_away(false).await;
    take_turn(&mut idle.tables[0]).await;
    assert!(soon(moving).await.unwrap() < take_turn(&mut rival).await);
    assert_eq!((&rival.info().paused, rig.get("/healthz", None).await.0), (&None, 200));
    assert_eq!(rig.db.count("commands WHERE kind = 'placed' AND NOT timeout").await, 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn matches_wait_while_sqlite_is_locked() {
    let rig = Rig::start(Db::sqlite()).await;
    let file = SqliteConnectOptions::new().filename(rig.db.data().join("bastide.db"));
    let mut other = file.connect().await.unwrap();
    let lock = async |away| {
        other.execute(if away { "BEGIN IMMEDIATE" } else { "ROLLBACK" }).await.unwrap();
    };
    matches_wait_and_say_so(rig, lock).await;
}

async fn behind_proxy() -> (Rig, Proxy) {
    let db = Db::postgres().await;
    let proxy = Proxy::to(db.url.as_ref().unwrap()).await;
    (Rig::with(db, |config| config.database = Some(proxy.url.clone())).await, proxy)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn matches_wait_while_postgres_is_away() {
    let (rig, proxy) = behind_proxy().await;
    matches_wait_and_say_so(rig, async |away| proxy.set_away(away)).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_commit_whose_reply_is_lost_applies_once() {
    let (rig, proxy) = behind_proxy().await;
    let (first, second) = (rig.guest("First").await, rig.guest("Second").await);
    macro_rules! losing_the_reply {
        ($step:expr) => {{
            proxy.lose_next_reply();
            let outcome = $step.await;
            assert!(proxy.has_lost_it());
            outcome
        }};
    }
    let (id, _) = losing_the_reply!(first.create(MatchSpec::new("carcassonne", 2))).unwrap();
    let mut mover = losing_the_reply!(first.sit(id));
    let mut rival = losing_the_reply!(second.sit(id));
    losing_the_reply!(take_turn(&mut mover));
    take_turn(&mut rival).await;
    losing_the_reply!(rival.leave()).unwrap();

    until_over(&mut mover).await;
    let (info, db) = (mover.info(), &rig.db);
    assert_eq!(info.status, Status::Finished);
    assert_eq!((db.count("matches").await, db.count("seats").await), (1, 2));
    assert_eq!(db.count("commands").await, mover.replica().last().unwrap().0);
    assert_eq!(db.count("commands WHERE kind = 'placed'").await, 2);
    let rated = db.rows("SELECT round(rating)::int, matches FROM ratings ORDER BY player_id").await;
    let told = |seat: usize| info.seats[seat].new_rating.unwrap().points;
    assert_eq!(rated, serde_json::json!([[told(0), 1], [told(1), 1]]));
    assert!(told(0) > 1500 && info.seats[0].rating.points == 1500);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn an_outage_is_noticed_without_a_move() {
    let (rig, proxy) = behind_proxy().await;
    let Duel { tables: [mut table, _], .. } = rig.duel().await;
    for away in [true, false] {
        proxy.set_away(away);
        until(&mut table, |table| table.info().paused.is_some() == away).await;
    }
    take_turn(&mut table).await;
}
