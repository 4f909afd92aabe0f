//! Several nodes on one Postgres.

use bastide_carcassonne::Carcassonne;
use bastide_client::{BareConnection, Client, Notice, Pilot, Table, Trust};
use bastide_motocross::Motocross;
use bastide_protocol::{
    Content, Detail, Game, MatchSpec, Pairing, Reason, Reply, Request, Seat, ServerMessage,
};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::{
    Db, Duel, Rig, assert_refused, notice,
    process::{Served, fail, json_lines, succeed},
    proxy::Proxy,
    soon, take_turn, until,
    web::Script,
};

async fn pair() -> [Rig; 2] {
    let first = Rig::start(Db::postgres().await).await;
    let second = first.beside(|_| {}).await;
    [first, second]
}

/// A match that `host` hosts, whose second player is connected to `other`.
async fn across(host: &Rig, other: &Rig) -> Duel {
    let users = [host.guest("Near").await, other.guest("Far").await];
    // Placing goes by the load, which a test cannot hold still.
    let id = loop {
        let (id, _) = users[0].create(MatchSpec::new(Carcassonne::NAME, 2)).await.unwrap();
        let address = host.address();
        let is_there = format!(
            "streams s JOIN nodes n ON n.id = node_id WHERE match_id = '{id}' AND address = '{address}'"
        );
        if host.db.count(&is_there).await == 1 {
            break id;
        }
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    };
    Duel { id, tables: [users[0].sit(id).await, users[1].sit(id).await], users }
}

async fn play_round(tables: &mut [Table<Carcassonne>; 2]) {
    take_turn(&mut tables[0]).await;
    let seq = take_turn(&mut tables[1]).await;
    until(&mut tables[0], |table| table.replica().last() >= Some(seq)).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn two_nodes_have_one_key_one_lobby_one_queue_and_one_post() {
    let [first, second] = pair().await;
    assert_eq!(first.server.fingerprint(), second.server.fingerprint());
    let Duel { id, users: [near, far], mut tables } = across(&first, &second).await;
    play_round(&mut tables).await;
    assert_refused(second.guest("Late").await.join(id, None, None).await, Reason::Taken);

    far.request(Request::Say { match_id: id, text: "over here".into() }).await.unwrap();
    for user in [&near, &far] {
        assert!(matches!(notice(user).await, Notice::Chat(line) if line.text == "over here"));
    }
    near.request(Request::Tell { player: far.id, text: "hello".into() }).await.unwrap();
    let Notice::Letter(letter) = notice(&far).await else { panic!("no letter") };
    assert_eq!(letter.content, Content::Text("hello".into()));

    let bot = second.bot("Bot").await;
    bot.request(Request::Offer { game: Carcassonne::NAME.into() }).await.unwrap();
    soon(async { while near.request(Request::ListBots).await.unwrap() == Reply::Bots(vec![]) {} })
        .await;

    let waiters = [first.guest("One").await, second.guest("Two").await];
    let queue = async |client: &Client| {
        client.request(Request::Queue { game: Carcassonne::NAME.into() }).await.unwrap();
        let Notice::Pairing(Pairing::Seated { match_id, .. }) = notice(client).await else {
            panic!()
        };
        match_id
    };
    let (one, two) = tokio::join!(queue(&waiters[0]), queue(&waiters[1]));
    assert_eq!(one, two);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_script_plays_in_json_and_a_rider_is_sent_frames_through_another_node() {
    let [first, second] = pair().await;
    let Duel { id, users, mut tables } = across(&first, &second).await;
    take_turn(&mut tables[0]).await;
    let mut script = Script::connect(&second).await;
    assert_eq!(script.wait_for("nodes").await, json!([first.address(), second.address()]));
    script.ask(json!({"sign_in": {"token": users[1].token}})).await.unwrap();
    script.ask(json!({"follow": {"match_id": id, "seat": 1, "views": true}})).await.unwrap();
    let update = script.last_update();
    let proposal = json!({"seat": 1, "id": 7, "command": update["legal"][0]});
    script.ask(json!({"propose": {"match_id": id, "proposal": proposal}})).await.unwrap();
    take_turn(&mut tables[0]).await;

    let (race, _) = users[0].create(MatchSpec::new(Motocross::NAME, 2)).await.unwrap();
    let tables = [users[0].sit::<Motocross>(race).await, users[1].sit(race).await];
    for table in tables {
        let mut pilot = Pilot::new(table, Detail::Predicted).await.unwrap();
        while pilot.stats().round_trip.is_none() {
            soon(pilot.next()).await.unwrap();
            pilot.steer(&Default::default());
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_drain_moves_matches_and_clients_and_can_be_undone() {
    let [first, second] = pair().await;
    let Duel { mut tables, users, .. } = across(&first, &second).await;
    play_round(&mut tables).await;

    let nodes = json_lines(&succeed(&first.db, &["nodes", "--drain", "1", "--json"]).await.0);
    assert_eq!((&nodes[0]["draining"], &nodes[0]["report"]["matches"]), (&json!(true), &json!(0)));
    play_round(&mut tables).await;
    assert_eq!(notice(&users[0]).await, Notice::Reconnected);
    assert_eq!(first.db.count("streams WHERE node_id = 1").await, 0);
    assert_eq!(
        [first.get("/readyz", None).await.0, first.get("/healthz", None).await.0],
        [503, 200]
    );
    assert!(fail(&first.db, &["nodes", "--drain", "2"]).await.contains("no other node"));

    let mut link = second.link().await;
    succeed(&first.db, &["nodes", "--resume", "1"]).await;
    while !matches!(soon(link.next()).await.unwrap(), ServerMessage::Nodes(_)) {}
    second.server.shut_down(None).await;
    play_round(&mut tables).await;
    assert_eq!(first.db.count("commands WHERE kind = 'placed' AND NOT timeout").await, 6);
    assert_eq!(first.db.count("nodes").await, 1);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_node_that_cannot_reach_postgres_loses_its_matches_and_sends_its_clients_on() {
    let db = Db::postgres().await;
    let proxy = Proxy::to(db.url.as_ref().unwrap()).await;
    let first = Rig::with(db, |config| config.database = Some(proxy.url.clone())).await;
    let second = first.beside(|_| {}).await;
    let Duel { mut tables, users: _users, .. } = across(&first, &second).await;
    play_round(&mut tables).await;

    proxy.set_away(true);
    play_round(&mut tables).await;
    assert_eq!(first.db.count("nodes WHERE id = 1").await, 0);

    proxy.set_away(false);
    first.db.await_count("nodes WHERE id > 2", 1).await;
    play_round(&mut tables).await;
    assert_eq!(first.db.count("commands WHERE kind = 'placed'").await, 6);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn a_frozen_node_that_wakes_writes_nothing_and_the_house_bots_go_on_elsewhere() {
    let db = Db::postgres().await;
    let frozen = Served::start(&db).await;
    let client =
        Client::connect(&frozen.address, Trust::FirstUse(db.data().join("known"))).await.unwrap();
    client.sign_up("Player", None).await.unwrap();
    let Reply::Bots(bots) = client.request(Request::ListBots).await.unwrap() else { panic!() };
    let bot = bots.iter().find(|bot| bot.game == Carcassonne::NAME).unwrap().player.id;
    let (match_id, _) = client.create(MatchSpec::new(Carcassonne::NAME, 2)).await.unwrap();
    client.join(match_id, None, None).await.unwrap();
    client.request(Request::Invite { match_id, player: bot, seat: None }).await.unwrap();
    let mut table = client.follow(match_id, Some(Seat(0)), None).await.unwrap();
    take_turn(&mut table).await;
    let _other = Served::start(&db).await;
    // A node that names both to a newcomer has told its clients too.
    let mut link = BareConnection::open(&frozen.address, &Trust::FirstUse(db.data().join("known")))
        .await
        .unwrap();
    while !matches!(soon(link.next()).await.unwrap(), ServerMessage::Nodes(_)) {}
    take_turn(&mut table).await;

    let process = Pid::from_raw(frozen.child.id().unwrap() as i32).unwrap();
    kill_process(process, Signal::STOP).unwrap();
    take_turn(&mut table).await;
    take_turn(&mut table).await;
    let written = db.count("commands WHERE epoch = 1").await;
    kill_process(process, Signal::CONT).unwrap();
    db.await_count("nodes WHERE id > 2", 1).await;
    take_turn(&mut table).await;
    take_turn(&mut table).await;
    assert_eq!(db.count("commands WHERE epoch = 1").await, written);
    assert_eq!(db.count("commands WHERE timeout").await, 0);
}

#[tokio::test]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn three_nodes_lose_nothing_that_was_announced_through_every_fault() {
    let db = Db::postgres().await;
    let mut bench =
        crate::support::process::bastide(&db, &["bench", "failover", "--matches", "12"]);
    let output = bench.output().await.unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.contains("are in the log"), "{log}");
}

#[tokio::test]
async fn only_an_admin_sees_the_nodes_and_anyone_the_metrics() {
    let rig = Rig::start(Db::sqlite()).await;
    let Duel { users: [admin, other], mut tables, .. } = rig.duel().await;
    take_turn(&mut tables[0]).await;
    admin.register("Admin").await;
    succeed(&rig.db, &["admin", "grant", "Admin"]).await;
    assert_eq!(rig.get("/api/nodes", Some(&other.token)).await.0, 403);
    let report = &rig.get("/api/nodes", Some(&admin.token)).await.1[0]["report"];
    assert_eq!((&report["matches"], &report["connections"]), (&json!(1), &json!(2)));
    let metrics = rig.get("/metrics", None).await.1;
    for sample in ["bastide_matches 1", "bastide_ready 1", "bastide_commands_total 1"] {
        assert!(metrics.as_str().unwrap().lines().any(|line| line == sample), "{sample}");
    }
    assert!(fail(&rig.db, &["nodes"]).await.contains("only servers on Postgres"));
}
