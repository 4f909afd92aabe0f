//! Carcassonne's expansions and secret tiles, from the lobby to SQL.

use bastide_carcassonne::{Carcassonne, Event, Position};
use bastide_client::Table;
use bastide_protocol::{MatchSpec, Options, Request, Seat};
use serde_json::{Value, json};

use crate::support::{
    Db, Duel, Rig, notice, on_each_database,
    process::{Served, bastide, first_legal, json_lines, succeed},
    soon, take_turn, until,
    web::{Script, get},
};

on_each_database!(a_match_with_every_set_is_exported_checked_and_queried);

fn everything() -> Options {
    let mut options = Options::default();
    options.set("expansions", "all");
    options.set("hand", 3);
    options
}

async fn a_match_with_every_set_is_exported_checked_and_queried(db: Db) {
    let run = async |words: &str| succeed(&db, &Vec::from_iter(words.split(' '))).await.0;
    let bots = format!("utility,utility:medium,{}", first_legal(&db, ""));
    let rules = ["--set", "expansions=river,inns,traders,abbot", "--set", "hand=3"];
    succeed(&db, &[&["match", "carcassonne", "--seed", "1", "--bots", &bots], &rules[..]].concat())
        .await;
    let id = db.rows("SELECT id FROM matches").await[0][0].as_str().unwrap().to_owned();

    let text = run(&format!("export {id}")).await;
    let (record, page) =
        (&json_lines(&text)[0], run(&format!("replay {}", db.file("game.json", &text))).await);
    assert!(page.contains("from goods") && page.contains("The seed matches"), "{page}");
    let turns = json_lines(&run(&format!("export {id} --seat 1")).await);
    let turns = Vec::from_iter(turns.iter().filter(|it| it["type"] == "turn"));
    assert!(turns.iter().all(|it| it["legal"].as_array().unwrap().contains(&it["command"])));
    let hands = &turns[turns.len() / 2]["view"]["hands"];
    assert!(hands[1][2].is_string() && hands[0] == json!([null, null, null]), "{hands}");

    let totals = "SELECT sum(points) FROM carcassonne_points GROUP BY seat ORDER BY seat";
    let scores = record["final_scores"].as_array().unwrap().iter().filter(|&it| it != 0);
    assert_eq!(db.rows(totals).await, Value::from_iter(scores.map(|it| json!([it]))));
    let count = |key: &str| {
        record["moves"].as_array().unwrap().iter().filter(|it| it.get(key).is_some()).count() as u64
    };
    for (condition, key) in [
        ("recall = 1", "recall"),
        ("goods > 0", "goods"),
        ("piece IS NOT NULL", "follower"),
        ("extra_turn = 1", "extra"),
        ("thinking_s >= 0", "rot"),
    ] {
        assert!(count(key) > 0, "{key}");
        assert_eq!(db.count(&format!("carcassonne_moves WHERE {condition}")).await, count(key));
    }
    let parts = "city_points + road_points + cloister_points + garden_points";
    assert_eq!(db.count(&format!("carcassonne_moves WHERE points <> {parts}")).await, 0);
    assert_eq!(db.count("carcassonne_points WHERE bonus = 'recall'").await, count("recall"));
    assert!(db.count("carcassonne_points WHERE goods = 'wine' AND points = 10").await > 0);
    assert_eq!(db.count("commands WHERE timeout").await, 0);
}

fn view(table: &Table<Carcassonne>) -> &Position {
    table.replica().view().unwrap()
}

#[tokio::test]
async fn hands_outlast_a_crash_and_reach_nobody_else_while_the_match_runs() {
    let db = Db::sqlite();
    let mut served = Served::with(&db, "").await;
    let users = [served.guest("First").await, served.guest("Second").await];
    let adjust = |spec: &mut MatchSpec| spec.options.set("hand", 3);
    let Duel { id, mut tables, users } = Duel::between(users, adjust).await;
    let mut spectator = users[1].follow::<Carcassonne>(id, None, None).await.unwrap();
    for seat in [0, 1, 0] {
        take_turn(&mut tables[seat]).await;
    }
    let hand = Vec::from_iter(view(&tables[0]).secret_tiles(Seat(0)));
    served.crash(&db).await;
    let last = take_turn(&mut tables[1]).await;

    let mut again = users[0].follow::<Carcassonne>(id, Some(Seat(0)), None).await.unwrap();
    until(&mut again, |table| table.turn().is_some()).await;
    assert!(Vec::from_iter(view(&again).secret_tiles(Seat(0))).starts_with(&hand));
    assert_eq!([0, 1].map(|seat| view(&again).secret_tiles(Seat(seat)).count()), [3, 0]);
    let heard = until(&mut spectator, |table| table.replica().last() >= Some(last)).await;
    assert!(heard.iter().all(|it| !matches!(it.body.event(), Some(Event::Dealt { .. }))));
    assert_eq!(view(&spectator).secret_tiles(Seat(0)).count(), 0);
    for part in ["log", "review"] {
        assert_ne!(get(&served.address, &format!("/api/matches/{id}/{part}"), &[]).await.0, 200);
    }
    assert_eq!(db.count("match_logs").await, 0);
    let record = &json_lines(&succeed(&db, &["export", &id.to_string()]).await.0)[0];
    assert_eq!((record["moves"].as_array().unwrap().len(), record.get("seed")), (4, None));
}

#[tokio::test]
async fn a_client_of_the_first_version_is_kept_from_them_and_plays_the_base_game() {
    let rig = Rig::start(Db::sqlite()).await;
    let (host, mut spec) = (rig.guest("Host").await, MatchSpec::new("carcassonne", 2));
    let (base, _) = host.create(spec.clone()).await.unwrap();
    spec.options = everything();
    let (expanded, _) = host.create(spec.clone()).await.unwrap();
    let mut old = Script::speaking(&rig.address(), &rig.address(), 1).await;
    old.ask(json!({"sign_up": {"name": "Old"}})).await.unwrap();
    for request in [
        json!({"join": {"match_id": expanded}}),
        json!({"follow": {"match_id": expanded}}),
        json!({"challenge": {"player": host.id, "spec": spec}}),
    ] {
        assert_eq!(old.ask(request).await, Err(json!("version")));
        assert!(old.heard.last().unwrap().to_string().contains("played with expansions"));
    }
    old.ask(json!({"join": {"match_id": base}})).await.unwrap();
    assert_eq!(rig.db.count("seats").await, 1);

    let mut bot = Script::speaking(&rig.address(), &rig.address(), 1).await;
    let account = bot
        .ask(json!({"sign_up": {"name": "Old bot", "bot": {"name": "old", "version": "1"}}}))
        .await;
    let player =
        serde_json::from_value(account.unwrap()["signed_in"]["player"]["id"].take()).unwrap();
    bot.ask(json!({"offer": {"game": "carcassonne"}})).await.unwrap();
    let id = host.made(Request::Challenge { player, spec }).await;
    assert_eq!(bot.ask(json!({"join": {"match_id": id}})).await, Err(json!("version")));
    assert!(format!("{:?}", notice(&host).await).contains("cannot play with expansions"));
    rig.db.await_count("matches WHERE status = 'aborted'", 1).await;
}

#[tokio::test]
async fn a_program_that_is_online_plays_them_only_if_its_author_says_so() {
    let db = Db::sqlite();
    let served = Served::with(&db, "").await;
    let (person, model) = (served.guest("Person").await, first_legal(&db, ""));
    for (name, flags) in [("Plain", &[][..]), ("Ready", &["--expansions"])] {
        let online = [
            "bot",
            "carcassonne",
            "--no-queue",
            "--model",
            &model,
            "--name",
            name,
            "--server",
            &served.address,
        ];
        let _bot =
            bastide(&db, &[&online, flags].concat()).env("RUST_LOG", "error").spawn().unwrap();
        let listed = async {
            loop {
                if let Ok(bastide_protocol::Reply::Bots(bots)) =
                    person.request(Request::ListBots).await
                    && let Some(bot) = bots.iter().find(|it| it.player.name == name)
                {
                    return bot.player.id;
                }
                tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            }
        };
        let (player, mut spec) = (soon(listed).await, MatchSpec::new("carcassonne", 2));
        spec.options = everything();
        let id = person.made(Request::Challenge { player, spec }).await;
        if flags.is_empty() {
            assert!(
                format!("{:?}", notice(&person).await).contains("I do not play with expansions")
            );
            db.await_count("matches WHERE status = 'aborted'", 1).await;
        } else {
            let mut table = person.follow(id, Some(Seat(0)), None).await.unwrap();
            take_turn(&mut table).await;
            take_turn(&mut table).await;
        }
    }
    assert_eq!(db.count("commands WHERE timeout").await, 0);
}
