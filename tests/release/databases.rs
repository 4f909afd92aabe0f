//! Today's server on a release's database.

use bastide_client::Notice;
use bastide_motocross::Motocross;
use bastide_netcode::{RealTime, ReplayPlayer};
use bastide_protocol::{Content, MatchInfo, Reply, Request};
use bastide_urban::Urban;
use serde::Deserialize;

use crate::{
    answers::{Answers, get},
    fixtures::{Contents, Release, kind, stop},
    playing::{connect, play_on},
    rows::{Noted, columns, texts},
    support::{
        Db, notice, on_each_database,
        process::{Served, json_lines, succeed},
    },
};

on_each_database!(
    no_row_is_lost_and_accounts_and_running_matches_go_on,
    finished_matches_and_the_api_read_as_they_did,
    the_manuals_queries_give_rows_with_the_same_columns,
);

async fn no_row_is_lost_and_accounts_and_running_matches_go_on(db: Db) {
    for (release, db) in Release::each(db).await {
        let contents = release.load(&db).await;
        let cells = Noted::cells(&db, &contents).await;
        let served = Served::start(&db).await;
        assert_accounts_open(&served, &db, &contents).await;
        play_on(&served, &db, &contents).await;
        stop(served).await;
        cells.assert_all_are_in(&db).await;
    }
}

async fn assert_accounts_open(served: &Served, db: &Db, contents: &Contents) {
    for (role, account) in &contents.accounts {
        let player = connect(served, db).await.sign_in(&account.token, None).await.unwrap().player;
        assert_eq!(player.id, account.id, "{role}");
        let Some(password) = account.password.clone() else { continue };
        let log_in = Request::LogIn { name: player.name, password };
        let reply = connect(served, db).await.request(log_in).await.unwrap();
        let Reply::SignedIn { player, admin, .. } = reply else { panic!("{reply:?}") };
        assert_eq!((player.id, admin), (account.id, role == "admin"));
    }

    let member = connect(served, db).await;
    member.sign_in(&contents.accounts["member"].token, None).await.unwrap();
    let Notice::Letter(letter) = notice(&member).await else { panic!("a letter was waiting") };
    assert_eq!(letter.content, Content::Text("Another game?".into()));
    let duel = contents.running["carcassonne"].id;
    let _table = member.follow::<bastide_carcassonne::Carcassonne>(duel, None, None).await.unwrap();
    assert!(matches!(notice(&member).await, Notice::Chat(line) if line.text == "Back soon."));

    // Postgres counts ids apart from the rows, and must not give one out again.
    connect(served, db).await.sign_up("Newcomer", None).await.unwrap();
}

async fn finished_matches_and_the_api_read_as_they_did(db: Db) {
    for (release, db) in Release::each(db).await {
        let (contents, answers) = (release.load(&db).await, Answers::of(&release, kind(&db)));
        let served = Served::start(&db).await;
        answers.assert_api_agrees(&served, &contents).await;

        let token = &contents.accounts["admin"].token;
        let ids = texts(&db, "SELECT id FROM matches WHERE status = 'finished'").await;
        for id in &ids {
            get(&served, &format!("/api/matches/{id}/log"), token).await;
            let info = get(&served, &format!("/api/matches/{id}"), token).await;
            let info: MatchInfo = serde_json::from_slice(&info).unwrap();
            match info.game.as_str() {
                "motocross" => assert_reel_plays::<Motocross>(&served, &info, token).await,
                "urban" => assert_reel_plays::<Urban>(&served, &info, token).await,
                _ => {}
            }
        }
        stop(served).await;

        answers.assert_exports_agree(&db).await;
        let export: Vec<_> = ["export"].into_iter().chain(ids.iter().map(String::as_str)).collect();
        assert_eq!(json_lines(&succeed(&db, &export).await.0).len(), ids.len());
    }
}

async fn assert_reel_plays<G: RealTime>(served: &Served, info: &MatchInfo, token: &str) {
    let scenery = get(served, &format!("/api/scenery/{}", info.scenery.unwrap()), token).await;
    let frames = get(served, &format!("/api/matches/{}/reel", info.id), token).await;
    let mut options = info.options.read().unwrap();
    G::furnish(&mut options, &scenery).unwrap();
    let mut replay_player = ReplayPlayer::new(&frames, G::scene(&options).unwrap()).unwrap();
    let end = replay_player.end().0 as f64;
    let [middle, last] = [end / 2.0, end].map(|ticks| replay_player.poses(ticks).unwrap());
    assert!(!middle.is_empty() && middle != last, "nothing moves in the replay of {}", info.id);
}

#[derive(Deserialize)]
struct Query {
    sql: String,
    columns: Vec<String>,
}

async fn the_manuals_queries_give_rows_with_the_same_columns(db: Db) {
    for (release, db) in Release::each(db).await {
        release.load(&db).await;
        stop(Served::start(&db).await).await;
        for Query { sql, columns: old } in release.json::<Vec<_>>("queries.json") {
            let mut new = columns(&db, &sql).await;
            new.retain(|column| old.contains(column) || !sql.starts_with("SELECT *"));
            assert_eq!(new, old, "{sql}");
            assert!(!db.rows(&sql).await[0].is_null(), "no rows: {sql}");
        }
    }
}
