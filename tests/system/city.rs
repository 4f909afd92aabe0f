//! Urban agents through the commands and the SDK.

use std::time::Duration;

use bastide_cli::SimulatedNetwork;
use bastide_client::{Client, Cue, Notice, Pilot, Trust};
use bastide_netcode::Conditions;
use bastide_protocol::{Detail, Game, MatchId, MatchSpec, Reply, Request, Seat, Seed};
use bastide_urban::{Input, Map, Observation, Options, Order, Scenario, Task, Urban, Vec2};
use serde_json::json;

use crate::support::{
    Db, Rig,
    city::{open_yard, yard},
    notice, on_each_database,
    process::{Served, fail, json_lines, succeed},
    soon, until,
};

on_each_database!(a_mission_on_a_map_of_ones_own_is_played_to_its_end_and_rated);
on_each_database!(an_open_city_outlives_a_crash_and_its_chat_carries_only_so_far);

async fn a_mission_on_a_map_of_ones_own_is_played_to_its_end_and_rated(db: Db) {
    let (grid, map) = (db.file("yard.map", yard(40, 10)), db.file("imported", ""));
    let imported =
        json_lines(&succeed(&db, &["map", "import", &grid, "-o", &map, "--json"]).await.0);
    assert_eq!((&imported[0]["name"], &imported[0]["buildings"]), (&json!("yard"), &json!(0)));
    let problems = db.file("yard.scen", "version 1\n0\tyard\t40\t10\t0\t0\t9\t0\t9\n");
    let routes = succeed(&db, &["map", "route", &map, "--scen", &problems, "--json"]).await.0;
    assert_eq!(json_lines(&routes), [json!({"length": 9.0})]);

    let rules =
        succeed(&db, &["scenario", "escort"]).await.0.replace("citizens = 600", "citizens = 9");
    let (map, scenario) =
        (format!("map={map}"), format!("scenario={}", db.file("mine.toml", &rules)));
    let mission =
        ["match", "urban", "--json", "--set", &map, "--set", &scenario, "--bots", "beeline,squad"];
    let played = json_lines(&succeed(&db, &mission).await.0).remove(0);
    let blue = &played["seats"][0];
    assert_eq!(blue["home"].as_u64().unwrap() + blue["lost"].as_u64().unwrap(), 6);
    assert_eq!(db.count("seats WHERE rating_after IS NOT NULL").await, 2);
    let id = played["match"].as_str().unwrap();
    let record = json_lines(&succeed(&db, &["export", id]).await.0).remove(0);
    assert_eq!(
        (&record["options"]["scenario"], &record["options"]["map"]),
        (&json!("mine"), &json!("yard"))
    );
    let orders = json_lines(&succeed(&db, &["export", id, "--seat", "0"]).await.0);
    assert!(orders.iter().any(|line| line["input"]["orders"][5]["task"]["go"].is_array()));

    db.file("mine.toml", rules.replace("havens = 2", "havens = 0"));
    assert!(fail(&db, &mission).await.contains("mine.toml: havens is 0"));
}

#[tokio::test]
async fn an_estimate_speaks_of_the_layout_that_a_match_of_its_seed_gets() {
    let (db, estimate) = (Db::sqlite(), ["mission", "estimate", "--json"]);
    let (file, png) = (db.file("yard.map", yard(200, 60)), db.file("danger.png", ""));
    let map = format!("map={file}");
    let seeded =
        [&estimate[..], &["--set", &map, "--seed", "7", "--seats", "2", "-o", &png]].concat();
    let line = json_lines(&succeed(&db, &seeded).await.0).remove(0);
    let yard = Map::import(&std::fs::read(file).unwrap(), "yard", None).unwrap();
    let options = Options::on(yard, Scenario::named("escort").unwrap());
    let city = Urban::new(&options, 2, &Seed::from_number(7)).unwrap();
    assert_eq!(line["layout"], json!(city.view(None).progress.layout));
    let fates: f64 = ["home", "downed", "late"].iter().map(|it| line[it].as_f64().unwrap()).sum();
    assert!((fates - 6.0).abs() < 0.01 && line["time_s"].as_f64().unwrap() > 0.0, "{line}");
    assert!(std::fs::read(png).unwrap().starts_with(b"\x89PNG"));

    for (wrong, why) in [
        (&["--set", "scenario=roam"][..], "only a mission"),
        (&["--seats", "7"], "2 to 6 seats"),
        (&["--start", "-9,5", "--haven", "90,9"], "-9,5 is off the map, which is"),
    ] {
        let error = fail(&db, &[&estimate, &["--set", &map][..], wrong].concat()).await;
        assert!(error.contains(why), "{error}");
    }
}

#[tokio::test]
async fn personas_and_a_program_roam_a_town_as_fast_as_they_can() {
    let db = Db::sqlite();
    let program = r#"exec:sh -c 'read start; while read tick; do echo "{\"orders\":[{\"task\":{\"head\":1}}],\"wave\":true}"; done'"#;
    let options =
        ["scenario=roam", "time_limit_s=40", "citizens=50"].map(|it| ["--set", it]).concat();
    let roam = [
        "match",
        "urban",
        "--fast",
        "--json",
        "--seed",
        "1",
        "--bots",
        "achiever,explorer",
        "--bots",
        program,
    ];
    let played = json_lines(&succeed(&db, &[&roam[..], &options].concat()).await.0).remove(0);
    assert!(played["seats"][0]["score"].as_i64() > Some(0), "{played}");
    assert!(db.count("commands WHERE kind = 'greeted' AND body LIKE '%\"seat\":2,%'").await > 10);
}

#[tokio::test]
async fn a_fight_over_slow_links_is_settled_ahead_in_the_log_and_ends_as_it_says() {
    let db = Db::sqlite();
    let attacker = |id: u32| {
        let order = format!(r#"{{\"orders\":[{{\"task\":{{\"attack\":{id}}}}}]}}"#);
        format!(r#"exec:sh -c 'read start; while read tick; do echo "{order}"; done'"#)
    };
    let rules = succeed(&db, &["scenario", "roam"]).await.0.replace("damage = 20", "damage = 100");
    let scenario = format!("scenario={}", db.file("duel.toml", rules.replace("coins = 220", "")));
    let map = format!("map={}", db.file("yard.map", yard(12, 12)));
    let options =
        [&scenario, &map, "time_limit_s=9", "citizens=0"].map(|it| ["--set", it]).concat();
    let bots = [attacker(60_008), attacker(60_000)];
    let duel = ["match", "urban", "--round-trip-ms", "500", "--bots", &bots[0], "--bots", &bots[1]];
    succeed(&db, &[&duel[..], &options].concat()).await;

    let after_script = "commands s JOIN commands b ON b.seq > s.seq AND b.kind = 'beaten'
                        WHERE s.kind = 'arbitrated' AND s.body LIKE '%\"leaves\":0%'";
    assert!(db.count(after_script).await > 0);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_slow_link_is_known_as_such_though_it_leads_to_another_node() {
    let first = Rig::start(Db::postgres().await).await;
    let id = open_yard(&first.guest("Host").await.client, 12, 0).await;
    let second = first.beside(|_| {}).await;
    let slow = Conditions::new(Duration::from_millis(500), 0.0);
    let network =
        SimulatedNetwork::start(second.address().parse().unwrap(), slow, Seed::from_number(1));
    let network = network.await.unwrap();
    let far = Client::connect(&network.address.to_string(), second.trust()).await.unwrap();
    far.sign_up("Far", None).await.unwrap();
    for client in [first.guest("Near").await.client, far] {
        let mut pilot = pilot(&client, id).await;
        tokio::spawn(async move {
            let _connected = client;
            while let Ok(Some(cue)) = pilot.next().await {
                let Cue::Beat(_) = cue else { continue };
                let foe = pilot.observation().and_then(|seen| seen.others.first().map(|it| it.id));
                pilot.steer(&Input::of(foe.map(|id| Order::new(Task::Attack(id)))));
            }
        });
    }
    first.db.await_count("(SELECT 1 FROM commands WHERE kind = 'arbitrated' LIMIT 1) s", 1).await;
}

async fn guest(served: &Served, db: &Db, name: &str) -> Client {
    let client =
        Client::connect(&served.address, Trust::FirstUse(db.data().join("known"))).await.unwrap();
    client.sign_up(name, None).await.unwrap();
    client
}

async fn pilot(client: &Client, id: MatchId) -> Pilot<Urban> {
    let seat = client.join(id, None, None).await.unwrap();
    Pilot::new(client.follow(id, Some(seat), None).await.unwrap(), Detail::Predicted).await.unwrap()
}

/// Runs to a point, and gives what is seen from there.
async fn run_to(pilot: &mut Pilot<Urban>, to: Vec2) -> Observation {
    let running = async {
        loop {
            if let Cue::Beat(_) = pilot.next().await.unwrap().unwrap() {
                let seen = pilot.observation();
                pilot.steer(&Input::of([Order::new(Task::Go(to)).running(true)]));
                if let Some(seen) =
                    seen.filter(|it| it.own.iter().any(|own| own.at.distance(to) < 1.0))
                {
                    return seen;
                }
            }
        }
    };
    soon(running).await
}

async fn next_line(client: &Client) -> String {
    loop {
        if let Notice::Chat(line) = notice(client).await {
            return line.text;
        }
    }
}

async fn an_open_city_outlives_a_crash_and_its_chat_carries_only_so_far(db: Db) {
    let mut served = Served::start(&db).await;
    let (ada, bo) = (guest(&served, &db, "Ada").await, guest(&served, &db, "Bo").await);
    let map = bastide_urban::Map::import(yard(24, 2).as_bytes(), "lane", None).unwrap();
    let rules = Scenario::text("roam").unwrap().replace("chat_m = 30", "chat_m = 8");
    let rules = rules
        .replace("return_s = 60", "return_s = 6000")
        .replace("citizens = 1500", "citizens = 2");
    let mut spec = MatchSpec::new(Urban::NAME, 1);
    spec.options.set("rules", json!(Scenario::from_toml(&rules).unwrap()));
    spec.scenery = Some(ada.upload(Urban::NAME, &map.to_bytes()).await.unwrap());
    let (id, _) = ada.create(spec).await.unwrap();
    let (mut first, mut second) = (pilot(&ada, id).await, pilot(&bo, id).await);
    let (west, east) = (Vec2::new(1.0, 1.0), Vec2::new(23.0, 1.0));
    tokio::join!(run_to(&mut first, west), run_to(&mut second, east));
    assert_eq!(first.table().info().seats.len(), 2);

    let say = async |text: &str| {
        ada.request(Request::Say { match_id: id, text: text.into() }).await.unwrap()
    };
    say("too far").await;
    let before = run_to(&mut first, east).await.sheet.unwrap();
    say("near enough").await;
    assert_eq!(next_line(&bo).await, "near enough");
    assert_eq!(db.count("chat WHERE nearby").await, 2);

    served.crash(&db).await;
    let after = run_to(&mut first, west).await.sheet.unwrap();
    assert!(before.coins > 0 && after.coins >= before.coins);
    assert!(
        db.count("commands WHERE kind = 'found' AND CAST(body AS TEXT) LIKE '%coin%'").await <= 220
    );
    let mut table = ada.follow::<Urban>(id, None, None).await.unwrap();
    bo.request(Request::Leave { match_id: id, seat: Seat(1) }).await.unwrap();
    until(&mut table, |table| table.info().seats.len() == 1).await;

    ada.request(Request::Leave { match_id: id, seat: Seat(0) }).await.unwrap();
    let found = db.count("commands WHERE kind = 'found'").await;
    db.await_count("actions WHERE action IN ('loot', 'pick_up') AND x BETWEEN 0 AND 24", found)
        .await;
}

#[tokio::test]
async fn house_bots_leave_a_city_that_nobody_else_follows_and_it_then_closes() {
    let db = Db::sqlite();
    let served = Served::start(&db).await;
    let ada = guest(&served, &db, "Ada").await;
    let Reply::Bots(bots) = ada.request(Request::ListBots).await.unwrap() else { panic!() };
    let player = bots.iter().rfind(|bot| bot.game == Urban::NAME).unwrap().player.id;
    let map = bastide_urban::Map::import(yard(24, 2).as_bytes(), "lane", None).unwrap();
    let rules = Scenario::text("roam").unwrap().replace("empty_s = 86400", "empty_s = 2");
    let mut spec = MatchSpec::new(Urban::NAME, 1);
    spec.options.set("rules", json!(Scenario::from_toml(&rules).unwrap()));
    spec.options.set("citizens", 0);
    spec.scenery = Some(ada.upload(Urban::NAME, &map.to_bytes()).await.unwrap());
    let (match_id, _) = ada.create(spec).await.unwrap();
    let mut table = ada.follow::<Urban>(match_id, None, None).await.unwrap();
    let seat = ada.join(match_id, None, None).await.unwrap();
    let own = ada.follow::<Urban>(match_id, Some(seat), None).await.unwrap();
    ada.request(Request::Invite { match_id, player, seat: None }).await.unwrap();
    until(&mut table, |table| table.info().seats.len() == 2).await;

    drop((table, own));
    db.await_count("matches WHERE status = 'finished'", 1).await;
    assert_eq!(db.count("commands WHERE kind = 'retired' AND seat = 1").await, 1);
    assert_eq!(db.count("seats WHERE seat = 0 AND score IS NOT NULL").await, 1);
}

#[tokio::test]
async fn a_mission_under_fog_cannot_be_exported_while_it_runs() {
    let db = Db::sqlite();
    let served = Served::start(&db).await;
    let (ada, bo) = (guest(&served, &db, "Ada").await, guest(&served, &db, "Bo").await);
    let (id, _) = ada.create(MatchSpec::new(Urban::NAME, 2)).await.unwrap();
    for client in [&ada, &bo] {
        client.join(id, None, None).await.unwrap();
    }
    assert!(fail(&db, &["export", &id.to_string()]).await.contains("under fog"));
    let status =
        |path| ureq::get(format!("http://{}/api/matches/{id}/{path}", served.address)).call();
    for path in ["log", "reel"] {
        assert!(matches!(status(path), Err(ureq::Error::StatusCode(403))), "{path}");
    }
}

#[tokio::test]
async fn a_map_that_is_much_smaller_than_its_box_is_reported() {
    let db = Db::sqlite();
    let street = "<osm><node id='1' lat='0' lon='0'/><node id='2' lat='0.001' lon='0.001'/>\
                  <way id='1'><nd ref='1'/><nd ref='2'/><tag k='highway' v='residential'/></way></osm>";
    let (file, map) = (db.file("street.osm", street), db.file("street.map", ""));
    for (bbox, is_trimmed) in [("0,0,0.003,0.003", true), ("0,0,0.001,0.001", false)] {
        let (_, log) = succeed(&db, &["map", "import", &file, "-o", &map, "--bbox", bbox]).await;
        assert_eq!(log.contains("trimmed: the box is"), is_trimmed, "{log}");
    }
}
