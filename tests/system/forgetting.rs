//! Retention, and erasing a player.

use bastide_protocol::{MatchSpec, Reason, Request, Seat};
use bastide_testkit::well::{Command, Well};
use serde_json::json;

use crate::support::{
    Db, Duel, Rig, assert_refused, on_each_database,
    process::{fail, succeed},
    take_turn, until,
};

on_each_database!(
    an_erased_player_leaves_no_name_or_word_and_the_replay_still_plays,
    retention_deletes_old_actions_and_the_past_of_an_open_match_which_goes_on,
);

async fn an_erased_player_leaves_no_name_or_word_and_the_replay_still_plays(db: Db) {
    let rig = Rig::start(db).await;
    let (db, Duel { id, users: [leaver, other], mut tables }) = (&rig.db, rig.duel().await);
    let namesake = rig.guest("Zelda").await;
    leaver.register("Zelda").await;
    until(&mut tables[0], |table| table.turn().is_some()).await;
    let step = tables[0].replica().view().unwrap().legal()[0];
    tables[0].propose(Some(step), Some("as Zelda would".into())).await.unwrap();
    take_turn(&mut tables[1]).await;
    for request in [
        Request::Say { match_id: id, text: "Zelda here".into() },
        Request::Tell { player: other.id, text: "from Zelda".into() },
        Request::CreateToken { bot: "Zelda's bot".into() },
    ] {
        leaver.request(request).await.unwrap();
    }
    other.request(Request::Say { match_id: id, text: "good game".into() }).await.unwrap();
    assert!(fail(db, &["admin", "erase", "Zelda"]).await.contains(&format!("'#{}'", leaver.id)));
    let record = succeed(db, &["export", &id.to_string()]).await.0;

    for player in [leaver.id, namesake.id] {
        succeed(db, &["admin", "erase", &format!("#{player}")]).await;
    }

    until(&mut tables[1], |table| table.info().seats[0].player.name == "Erased player").await;
    assert_refused(rig.stranger().await.sign_in(&leaver.token, None).await, Reason::BadCredentials);
    let tables = match db.url {
        Some(_) => "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
        None => "SELECT name FROM sqlite_schema WHERE type = 'table'",
    };
    for table in db.rows(tables).await.as_array().unwrap() {
        let rows = db.rows(&format!("SELECT * FROM {}", table[0].as_str().unwrap())).await;
        assert!(!rows.to_string().to_lowercase().contains("zelda"), "{table}: {rows}");
    }
    for file in ["bastide.db", "bastide.db-wal"].into_iter().filter(|_| db.url.is_none()) {
        let bytes = std::fs::read(db.data().join(file)).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("Zelda here"), "{file}");
    }
    assert_eq!(db.rows("SELECT text FROM chat").await, json!([["good game"]]));
    assert_eq!(succeed(db, &["export", &id.to_string()]).await.0, record);
    succeed(db, &["replay", &db.file("record", record)]).await;
}

async fn retention_deletes_old_actions_and_the_past_of_an_open_match_which_goes_on(db: Db) {
    let rig = Rig::with(db, |config| config.analytics.retention_days = 90).await;
    let mut duel = rig.duel().await;
    take_turn(&mut duel.tables[0]).await;
    take_turn(&mut duel.tables[1]).await;
    let user = &duel.users[0];
    let (id, _) = user.create(MatchSpec::new("well", 1)).await.unwrap();
    let mut well = user.sit::<Well>(id).await;
    until(&mut well, |table| table.replica().view().is_some()).await;
    well.propose(Some(Command::Shout(1)), None).await.unwrap();
    for match_id in [id, duel.id] {
        user.request(Request::Say { match_id, text: "long ago".into() }).await.unwrap();
    }
    let moves = rig.db.count(&format!("commands WHERE match_id = '{}'", duel.id)).await;

    let ageing = async |db: &Db| {
        let old = "'2001-01-01T00:00:00+00:00'";
        let reel = (1..=5).map(|chunk| {
            let fresh_at = [old, "NULL", old, "NULL", "'2999-01-01T00:00:00+00:00'"][chunk - 1];
            format!("('{id}', 0, 1, {chunk}, '', '', {fresh_at})")
        });
        db.execute(&format!(
            "UPDATE matches SET created_at = {old}; UPDATE commands SET at = {old}; UPDATE chat SET at = {old};
             UPDATE actions SET at = {old} WHERE seat = 0; INSERT INTO reels VALUES {}",
            reel.collect::<Vec<_>>().join(",")
        ))
        .await;
        assert_eq!(db.count("actions").await, 2);
    };
    let rig = rig.restart(ageing).await;

    let db = &rig.db;
    db.await_count("reels", 3).await;
    assert_eq!(db.rows("SELECT min(chunk) FROM reels").await, json!([[3]]));
    assert_eq!(db.rows("SELECT seat FROM actions").await, json!([[1]]));
    assert_eq!(db.rows("SELECT match_id FROM chat").await, json!([[duel.id]]));
    assert_eq!(
        db.count("commands WHERE at < '2002-01-01'").await,
        moves,
        "a board game's log stays whole"
    );
    assert_eq!(db.count("player_days").await, 2);

    let rig = rig.restart(async |_| {}).await;
    let back = rig.stranger().await;
    back.sign_in(&user.token, None).await.unwrap();
    let mut well = back.follow::<Well>(id, Some(Seat(0)), None).await.unwrap();
    until(&mut well, |table| table.replica().view().is_some()).await;
    well.propose(Some(Command::Shout(1)), None).await.unwrap();
}
