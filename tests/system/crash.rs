//! The server dies, or stops, in the middle of play.

use std::{process::Stdio, time::Duration};

use bastide_carcassonne::{Carcassonne, Event};
use bastide_client::{Client, Table, Trust};
use bastide_protocol::{Body, BotModel, Entry, Game, MatchSpec, Seat, Seed, Status};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    sync::watch,
    task::JoinSet,
};

use crate::support::{
    Db, Duel, Rig, on_each_database,
    process::{Served, bastide, fail},
    soon, take_turn, until,
};

on_each_database!(
    fifty_matches_survive_kill_9_with_no_move_lost_or_doubled,
    downtime_is_charged_to_no_clock,
);

/// Plays at random, no more moves than are `allowed` so far, and gives every entry that it was told of.
async fn witness(
    mut table: Table<Carcassonne>,
    moves: watch::Sender<u32>,
    mut allowed: watch::Receiver<u32>,
) -> Vec<Entry<Event>> {
    let (mut told, mut answered, mut made) = (Vec::new(), None, 0);
    while let Some(entries) = table.next().await.unwrap() {
        told.extend(entries);
        let Some((turn, _)) = table.turn().filter(|&(turn, _)| answered != Some(turn)) else {
            continue;
        };
        (answered, made) = (Some(turn), made + 1);
        allowed.wait_for(|&allowed| allowed >= made).await.unwrap();
        let legal = table.replica().view().unwrap().legal();
        let step = *Seed::from_number(turn.0).dice(0).pick(&legal).unwrap();
        assert_eq!(table.propose(Some(step), None).await.unwrap(), turn.next());
        moves.send_modify(|moves| *moves += 1);
    }
    assert_eq!(table.info().status, Status::Finished);
    told
}

async fn fifty_matches_survive_kill_9_with_no_move_lost_or_doubled(db: Db) {
    let mut served = Served::start(&db).await;
    let mut clients = Vec::new();
    for index in 0..10 {
        let client = Client::connect(&served.address, Trust::FirstUse(db.data().join("known")))
            .await
            .unwrap();
        let model = BotModel { name: "witness".into(), version: "1".into() };
        client.sign_up(&format!("Witness {index}"), Some(model)).await.unwrap();
        clients.push(client);
    }
    let mut tables = Vec::new();
    for index in 0..50 {
        let (id, _) = clients[0].create(MatchSpec::new(Carcassonne::NAME, 2)).await.unwrap();
        for client in [&clients[index % 10], &clients[(index + 1) % 10]] {
            let seat = client.join(id, None, None).await.unwrap();
            tables.push(client.follow::<Carcassonne>(id, Some(seat), None).await.unwrap());
        }
    }
    let (moves, allowed, mut players) =
        (watch::Sender::new(0), watch::Sender::new(0), JoinSet::new());
    for table in tables {
        let (id, playing) = (table.info().id, witness(table, moves.clone(), allowed.subscribe()));
        players.spawn(async move { (id, playing.await) });
    }

    // However fast the moves go, no match can end before the last crash.
    for (after, each_at_most) in [(300, 10), (1500, 22), (2500, 32)] {
        allowed.send_replace(each_at_most);
        soon(moves.subscribe().wait_for(|&moves| moves >= after)).await.unwrap();
        served.child.kill().await.unwrap();
        assert_eq!(db.count("matches WHERE status = 'running'").await, 50);
        served = Served::at(&db, &served.address).await;
    }
    allowed.send_replace(u32::MAX);

    let (witnessed, store) =
        (soon(players.join_all()).await, db.database().open_existing().await.unwrap());
    assert_eq!(witnessed.len(), 100);
    let ids: std::collections::BTreeSet<_> = witnessed.iter().map(|(id, _)| *id).collect();
    for (id, told) in witnessed {
        assert_eq!(told, store.public_log::<Event>(id).await.unwrap().entries);
        assert!(told.iter().map(|entry| entry.seq.0).eq(1..=told.len() as u64));
    }
    assert_eq!(db.count("matches WHERE status = 'finished'").await, 50);
    assert_eq!(db.count("commands WHERE kind = 'placed'").await, u64::from(*moves.borrow()));
    assert_eq!(db.count("commands WHERE kind IN ('placed', 'discarded')").await, 50 * 71);
    assert_eq!(db.count("commands WHERE timeout").await, 0);
    assert_eq!(db.count("ratings WHERE matches = 10").await, 10);
    assert!(db.count("commands WHERE epoch = 4").await > 0);

    db.await_count("action_batches", 0).await;
    for id in ids {
        let log = store.public_log::<Event>(id).await.unwrap();
        let seed = Seed::from_bytes(log.seed.unwrap().0);
        let (mut game, mut replayed) =
            (Carcassonne::new(&Default::default(), 2, &seed).unwrap(), Vec::new());
        for event in log.entries.iter().filter_map(|entry| entry.body.event()) {
            for action in game.actions(event) {
                replayed.push(serde_json::json!([replayed.len() + 1, action.seat, action.name]));
            }
            game.apply(event).unwrap();
        }
        let logged =
            format!("SELECT number, seat, action FROM actions WHERE match_id = '{id}' ORDER BY 1");
        assert!(replayed.len() >= 70);
        assert_eq!(db.rows(&logged).await.as_array(), Some(&replayed));
    }
}

async fn downtime_is_charged_to_no_clock(db: Db) {
    let rig = Rig::with(db, |config| config.matches.resume_grace_ms = 0).await;
    let Duel { id, users, mut tables } = rig.duel_with(|spec| spec.turn_ms = Some(4000)).await;
    take_turn(&mut tables[0]).await;

    let rig = rig.restart(async |_| tokio::time::sleep(Duration::from_millis(4500)).await).await;

    let back = rig.stranger().await;
    back.sign_in(&users[1].token, None).await.unwrap();
    assert_eq!(back.matches().await.unwrap()[0].id, id);
    let seq = take_turn(&mut back.follow(id, Some(Seat(1)), None).await.unwrap()).await;
    // The first player's client has followed the redirect by itself.
    let entries = until(&mut tables[0], |table| table.replica().last() >= Some(seq)).await;
    assert!(matches!(entries[0].body, Body::Moved { seat: Seat(1), timeout: false, .. }));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_server_on_one_sqlite_file_is_refused() {
    let rig = Rig::start(Db::sqlite()).await;
    let mut duel = rig.duel().await;
    let error = fail(&rig.db, &["serve", "--listen", "127.0.0.1:0"]).await;
    assert!(error.contains("another server is using"), "{error}");
    take_turn(&mut duel.tables[0]).await;
    assert_eq!(rig.db.count("streams WHERE epoch = 1").await, 1);
}

#[tokio::test]
async fn the_match_command_rides_out_a_crash() {
    let db = Db::sqlite();
    let mut served = Served::start(&db).await;
    let arguments =
        ["match", "carcassonne", "--bots", "random,greedy", "--games", "12", "--parallel", "4"];
    let mut command = bastide(&db, &arguments);
    command
        .args(["--json", "--server", &served.address])
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    soon(lines.next_line()).await.unwrap().unwrap();

    served.crash(&db).await;

    assert!(soon(child.wait()).await.unwrap().success());
    assert_eq!(db.count("matches WHERE status = 'finished'").await, 12);
    assert_eq!(db.count("commands WHERE timeout").await, 0);
}

#[tokio::test]
async fn sigterm_says_goodbye_and_exits_cleanly() {
    let db = Db::sqlite();
    let mut served = Served::start(&db).await;
    let client =
        Client::connect(&served.address, Trust::FirstUse(db.data().join("known"))).await.unwrap();
    client.set_patience(Duration::ZERO);
    let id = rustix::process::Pid::from_raw(served.child.id().unwrap() as i32).unwrap();
    rustix::process::kill_process(id, rustix::process::Signal::TERM).unwrap();
    let end = soon(client.notice()).await.unwrap_err().to_string();
    assert!(end.contains("the server is stopping"), "{end}");
    assert!(soon(served.child.wait()).await.unwrap().success());
}
