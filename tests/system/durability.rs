//! Nothing is lost under the default settings, whatever the database is like.

use std::time::Duration;

use bastide_carcassonne::Carcassonne;
use bastide_protocol::{Game, Reason, Request, RuleError, Seat, Seating, Seed};
use bastide_server::{Config, Server};
use serde_json::json;

use crate::support::{
    Db, Duel, assert_refused, on_each_database,
    process::{Served, bastide, fail, succeed},
    soon, take_turn, until,
    web::get,
};

on_each_database!(
    another_applications_database_is_refused_and_left_alone,
    a_match_that_cannot_be_replayed_waits_for_a_server_that_can,
    a_new_model_keeps_the_types_of_players_whose_actions_are_gone,
    a_crash_while_pairing_leaves_no_seat_to_strangers,
);

async fn another_applications_database_is_refused_and_left_alone(db: Db) {
    db.file("bastide.db", "");
    db.execute("CREATE TABLE invoices (id INTEGER)").await;
    let url = db.url.clone().unwrap_or(format!("sqlite:{}/bastide.db", db.data().display()));
    for command in [
        "serve --listen 127.0.0.1:0",
        "tournament carcassonne --bots random,greedy",
        "admin add Ada",
    ] {
        let mut command = bastide(&db, &command.split(' ').collect::<Vec<_>>());
        let output = tokio::time::timeout(
            Duration::from_secs(30),
            command.env("DATABASE_URL", &url).output(),
        );
        let error = String::from_utf8(output.await.unwrap().unwrap().stderr).unwrap();
        assert!(error.contains("DATABASE_URL") && error.contains("\"invoices\""), "{error}");
    }
    let tables =
        if db.url.is_some() { "pg_tables WHERE schemaname = 'public'" } else { "sqlite_schema" };
    assert_eq!(db.count(tables).await, 1);
}

async fn a_match_that_cannot_be_replayed_waits_for_a_server_that_can(db: Db) {
    let mut served = Served::with(&db, "").await;
    let Duel { id, users, mut tables } = served.duel().await;
    take_turn(&mut tables[0]).await;
    drop(tables);
    users[0].register("Admin").await;
    let damage = "UPDATE commands SET seq = -seq WHERE seq = 2";
    let repair = "UPDATE commands SET seq = -seq WHERE seq < 0";
    let [older, same] =
        [0, 1].map(|version| format!("UPDATE matches SET game_version = {version}"));
    for (damage, repair) in [(damage, repair), (&older, &same)] {
        db.execute(damage).await;
        served.crash(&db).await;
        assert_refused(users[1].follow::<Carcassonne>(id, None, None).await, Reason::Version);
        assert_eq!(db.count("matches WHERE status = 'running'").await, 1);
        db.execute(repair).await;
    }
    take_turn(&mut users[1].follow(id, Some(Seat(1)), None).await.unwrap()).await;

    succeed(&db, &["admin", "grant", "Admin"]).await;
    db.execute(&older).await;
    served.crash(&db).await;
    assert_refused(users[1].follow::<Carcassonne>(id, None, None).await, Reason::Version);
    assert_refused(users[1].request(Request::Abort { match_id: id }).await, Reason::Version);
    assert_refused(users[0].follow::<Carcassonne>(id, None, None).await, Reason::Version);
    users[0].request(Request::Abort { match_id: id }).await.unwrap();
    assert_eq!(db.count("matches WHERE status = 'aborted'").await, 1);
}

async fn a_new_model_keeps_the_types_of_players_whose_actions_are_gone(db: Db) {
    succeed(
        &db,
        &["match", "carcassonne", "--bots", "farmer,builder", "--games", "4", "--seed", "1"],
    )
    .await;
    let sql = "SELECT player, type FROM current_types WHERE type <> 'unknown' ORDER BY player";
    let types = db.rows(sql).await;
    assert_eq!(types.as_array().unwrap().len(), 2);
    db.execute(
        "DELETE FROM actions WHERE player_id = (SELECT id FROM players WHERE name = 'farmer')",
    )
    .await;
    succeed(&db, &["types", "install", "src/games/types/carcassonne.json"]).await;

    let _served = Served::with(&db, "").await;

    db.await_count("current_types WHERE player = 'builder' AND model_version = 2", 1).await;
    assert_eq!(db.rows(sql).await, types);
}

async fn a_crash_while_pairing_leaves_no_seat_to_strangers(db: Db) {
    let mut served = Served::with(&db, "").await;
    let mut users = Vec::new();
    for number in 0..60 {
        users.push(served.guest(&format!("Guest {number}")).await);
    }
    let queue =
        users.iter().map(|user| user.request(Request::Queue { game: "carcassonne".into() }));
    futures_util::future::try_join_all(queue).await.unwrap();
    while db.count("matches").await == 0 {}
    served.crash(&db).await;

    assert_eq!(db.count("seats").await, 2 * db.count("matches").await);
    db.await_count("matches WHERE status <> 'running'", 0).await;
}

#[tokio::test]
async fn health_fails_when_the_disk_is_full_at_the_start() {
    let db = Db::sqlite();
    let mut served = Served::with(&db, "").await;
    served.duel().await;
    served.child.kill().await.unwrap();
    // SQLite's log is longer than this already, so nothing can be added to it.
    let mut serve = tokio::process::Command::new("sh");
    serve.args([
        "-c",
        "trap '' XFSZ; ulimit -f 128; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_bastide"),
    ]);
    serve.args(["serve", "--listen", "127.0.0.1:0", "--house-bots", "0", "--data"]).arg(db.data());
    serve.env_remove("DATABASE_URL").kill_on_drop(true);
    let served = Served::by(&db, serve).await;
    assert_eq!(get(&served.address, "/healthz", &[]).await.0, 503);
}

#[tokio::test]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn commits_are_durable_whatever_postgres_is_set_to_and_a_lost_one_leaves_no_hole() {
    let db = Db::postgres().await;
    let name = db.rows("SELECT current_database()::text").await;
    db.execute(&format!("ALTER DATABASE {} SET synchronous_commit = off", name[0][0])).await;
    let served = Served::with(&db, "").await;
    db.execute(
        "ALTER TABLE log_entries ADD setting TEXT DEFAULT current_setting('synchronous_commit')",
    )
    .await;
    let Duel { mut tables, .. } = served.duel().await;
    let lost = take_turn(&mut tables[0]).await;
    assert_eq!(db.rows("SELECT DISTINCT setting FROM log_entries").await, json!([["on"]]));

    // As after a switch to a standby that lags.
    until(&mut tables[1], |table| table.turn().is_some()).await;
    db.execute(&format!("DELETE FROM commands WHERE seq >= {lost}")).await;
    let step = tables[1].replica().view().unwrap().legal()[0];
    assert_refused(soon(tables[1].propose(Some(step), None)).await, Reason::OutOfTurn);

    assert_eq!(take_turn(&mut tables[0]).await, lost);
    assert_eq!(db.rows("SELECT max(seq) = count(*) FROM commands").await, json!([[true]]));
}

#[tokio::test]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_database_that_cannot_hold_all_text_is_refused() {
    let db = Db::postgres().await;
    let (url, name) = (
        db.url.clone().unwrap() + "_latin",
        db.rows("SELECT current_database() || '_latin'").await,
    );
    db.execute(&format!(
        "CREATE DATABASE {} ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0",
        name[0][0]
    ))
    .await;
    let error =
        fail(&db, &["match", "carcassonne", "--bots", "random,random", "--database", &url]).await;
    assert!(error.contains("LATIN1") && error.contains("UTF8"), "{error}");
    db.execute(&format!("DROP DATABASE {} WITH (FORCE)", name[0][0])).await;
}

/// Ticks, and saves only if `SAVES`. It never restores.
#[derive(Clone)]
struct Forgetful<const SAVES: bool>;

impl<const SAVES: bool> Game for Forgetful<SAVES> {
    const NAME: &'static str = "forgetful";
    const VERSION: u32 = 1;
    type Options = std::collections::BTreeMap<String, u8>;
    type Command = ();
    type Event = ();
    type View = ();

    fn seating(_: &Self::Options) -> Result<Seating, RuleError> {
        Ok(Seating::fixed(1, 1))
    }
    fn new(_: &Self::Options, _: u32, _: &Seed) -> Result<Self, RuleError> {
        Ok(Self)
    }
    fn due(&self) -> Vec<Seat> {
        Vec::new()
    }
    fn decide(&self, _: Seat, (): &()) -> Result<(), RuleError> {
        Ok(())
    }
    fn fallback(&self, _: Seat) -> Option<()> {
        None
    }
    fn chance(&self) -> Option<()> {
        None
    }
    fn apply(&mut self, (): &()) -> Result<(), RuleError> {
        Ok(())
    }
    fn is_over(&self) -> bool {
        false
    }
    fn score(&self, _: Seat) -> i64 {
        0
    }
    fn view(&self, _: Option<Seat>) {}
    fn observe((): &mut (), (): &()) -> Result<(), RuleError> {
        Ok(())
    }
    fn legal((): &(), _: Seat) -> Vec<()> {
        Vec::new()
    }
    fn kind((): &()) -> &'static str {
        "nothing"
    }
    fn tick_period(_: &Self::Options) -> Option<Duration> {
        Some(Duration::from_millis(50))
    }
    fn save(&self) -> Option<Vec<u8>> {
        SAVES.then(Vec::new)
    }
}

#[tokio::test]
async fn a_ticking_game_that_could_not_recover_is_refused_at_the_start() {
    let (db, mut config) = (Db::sqlite(), Config::default());
    config.listen.set_port(0);
    let builder = || Server::builder(config.clone(), db.data());
    for (builder, lacking) in [
        (builder().game::<Forgetful<false>>(), "`save`"),
        (builder().game::<Forgetful<true>>(), "`restore`"),
    ] {
        let error = builder.start().await.err().expect("a refusal").to_string();
        assert!(error.contains("forgetful") && error.contains(lacking), "{error}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_goes_on_after_each_restore_of_one_backup() {
    let db = Db::sqlite();
    let mut served = Served::with(&db, "").await;
    let Duel { mut tables, .. } = served.duel().await;
    let backup = db.data().join("backup").display().to_string();
    succeed(&db, &["backup", &backup]).await;
    let first = take_turn(&mut tables[0]).await;
    for _ in 0..2 {
        served.crash(&db).await;
        take_turn(&mut tables[1]).await;
        served.child.kill().await.unwrap();
        let copy = Db::sqlite();
        succeed(&copy, &["restore", &backup]).await;
        for file in ["bastide.db-wal", "bastide.db-shm"] {
            std::fs::remove_file(db.data().join(file)).unwrap();
        }
        std::fs::copy(copy.data().join("bastide.db"), db.data().join("bastide.db")).unwrap();
        served = Served::at(&db, &served.address).await;
        for table in &mut tables {
            until(table, |table| table.replica().last().is_some_and(|last| last < first)).await;
        }
        assert_eq!(take_turn(&mut tables[0]).await, first);
    }
}
