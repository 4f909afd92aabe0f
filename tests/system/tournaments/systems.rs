//! Each system, played by bots that enter from outside.

use bastide_bots::{Contestant, Entry, compete};
use bastide_client::Client;
use bastide_motocross::Motocross;
use bastide_protocol::{
    BotModel, Reason,
    tournament::{TournamentOrder as Order, TournamentStatus as Status},
};
use serde_json::{Value, json};

use super::{Event, assert_table_follows_from_matches, call, play_at_random, resign};
use crate::support::{Db, Rig, assert_refused, on_each_database, soon};

on_each_database!(
    a_swiss_of_bots_is_played_from_both_seats_and_uses_no_deck_twice,
    a_ladder_rates_each_version_within_the_hosts_share,
);

async fn a_swiss_of_bots_is_played_from_both_seats_and_uses_no_deck_twice(db: Db) {
    let rig = Rig::start(db).await;
    let (event, mut bots) =
        (Event::on(&rig, json!({"rounds": 2, "open_to": "bots"})).await, Vec::new());
    for name in ["A", "B", "C"] {
        bots.push(event.play(&rig.bot(name).await));
    }
    event.start(3).await;
    for bot in bots {
        let info = soon(bot).await.unwrap().unwrap();
        assert!(info.status == Status::Finished && info.own.unwrap().place.is_some());
    }
    let games = "SELECT count(*), count(DISTINCT m.seed), count(DISTINCT 3 * first_entrant + second_entrant)
                 FROM tournament_games JOIN matches m ON m.id = match_id WHERE unrated IS NULL";
    assert_eq!(rig.db.rows(games).await, json!([[4, 4, 4]]));
    let byes = "SELECT count(*), count(DISTINCT entrant) FROM tournament_results WHERE outcome = 'unopposed'";
    assert_eq!(rig.db.rows(byes).await, json!([[4, 2]]));
    assert_table_follows_from_matches(&rig.db).await;
    // Their clocks are not stored at each move, as people's are.
    assert_eq!(rig.db.count("seats WHERE due_at IS NOT NULL OR awaited").await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_arena_takes_a_late_bot_and_pauses_one_that_goes_offline() {
    let rig = Rig::start(Db::sqlite()).await;
    let event = Event::on(
        &rig,
        json!({"system": "arena", "open_to": "bots", "both_seats": false, "rest_s": 1}),
    )
    .await;
    let [first, gone, late] =
        [rig.bot("First").await, rig.bot("Gone").await, rig.bot("Late").await];
    let playing = event.play(&first);
    event.ask(&gone, Order::Enter).await.unwrap();
    gone.close().await;
    rig.db.await_count("tournament_entrants WHERE state = 'paused'", 1).await;
    event.start(2).await;
    event.until(|it| it.status == Status::Running).await;
    let _late = event.play(&late);
    event.until(|it| it.games >= 2).await;
    event.order(Order::Pause).await;
    let paused = event.until(|it| it.status == Status::Paused).await;
    event.order(Order::Start).await;
    assert!(event.until(|it| it.games > paused.games).await.ends_at_ms > paused.ends_at_ms);
    event.order(Order::Finish).await;
    assert_eq!(soon(playing).await.unwrap().unwrap().status, Status::Finished);
    assert_eq!(
        rig.db.count("tournament_results WHERE player = 'Gone' OR outcome <> 'played'").await,
        0
    );
    assert_table_follows_from_matches(&rig.db).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn in_a_small_arena_those_who_have_just_met_wait_for_other_opponents() {
    let rig = Rig::start(Db::sqlite()).await;
    let (event, mut users) = (Event::on(&rig, json!({"system": "arena"})).await, Vec::new());
    for name in ["A", "B", "C", "D"] {
        users.push(rig.guest(name).await);
        event.ask(users.last().unwrap(), Order::Enter).await.unwrap();
    }
    event.start(4).await;
    let calls = futures_util::future::join_all(users.iter().map(|user| call(user, None))).await;
    let other = calls.iter().position(|it| it.0 != calls[0].0).unwrap();
    for (games, loser) in [(1, 0), (2, other)] {
        resign(&users[loser], calls[loser]).await;
        event.until(|it| it.games == games).await;
    }
    rig.db.await_count("tournament_pairings", 4).await;
    let pairs =
        "(SELECT DISTINCT min(entrant), max(entrant) FROM tournament_seats GROUP BY pairing) pairs";
    assert_eq!(rig.db.count(pairs).await, 4);
}

async fn a_ladder_rates_each_version_within_the_hosts_share(db: Db) {
    let rig = Rig::with(db, |it| {
        (it.ladder.matches, it.ladder.rest_s, it.ladder.cpu_percent) = (1, 0, 100)
    })
    .await;
    assert_eq!(rig.get("/api/tournaments", None).await.1["ladders"], json!([]));
    let bots = [rig.bot("A").await, rig.bot("B").await, rig.bot("C").await];
    let newer = Client::connect(&rig.address(), rig.trust()).await.unwrap();
    newer
        .sign_in(&bots[0].token, Some(BotModel { name: "tester".into(), version: "8".into() }))
        .await
        .unwrap();
    let clients = bots.iter().map(|it| &it.client).chain([&newer]);
    let playing: Vec<_> =
        clients.map(|it| play_at_random(it, Entry::new("ladder", None))).collect();
    rig.db
        .await_count("tournament_standings WHERE rating_low < rating AND rating < rating_high", 4)
        .await;
    let (person, id) = (rig.member("grant", "Admin").await, "ladder-carcassonne");
    assert_refused(person.tournament(id, None, Some(Order::Enter)).await, Reason::Forbidden);
    assert_refused(person.tournament(id, None, Some(Order::Cancel)).await, Reason::Forbidden);
    person.tournament(id, None, Some(Order::Pause)).await.unwrap();
    rig.db.await_count("tournaments WHERE status = 'paused'", 1).await;
    assert!(playing.iter().all(|it| !it.is_finished()));

    let page = rig.done(&format!("GET /tournaments/{id}"), &person, Value::Null).await;
    let lines = page["standings"].as_array().unwrap();
    assert_eq!(lines.iter().filter(|it| it["player"]["name"] == "A").count(), 2);
    assert!(
        lines.is_sorted_by_key(|it| -(it["rating"]["points"].as_f64().unwrap() as i64)),
        "{lines:?}"
    );
    let together = "matches a JOIN matches b ON a.id <> b.id AND a.created_at <= b.created_at AND b.created_at < a.ended_at";
    assert_eq!(rig.db.count(together).await, 0);
    // Each version is called to its own games alone.
    let astray = "tournament_results r JOIN tournament_entrants e USING (tournament, entrant)
                  JOIN seats s ON s.match_id = r.match_id AND s.seat = r.seat WHERE s.bot_version <> e.version";
    assert_eq!(rig.db.count(astray).await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn two_riders_race_one_seed_from_both_gates_on_a_track_of_their_meeting() {
    let rig = Rig::start(Db::sqlite()).await;
    let options = json!({"track": "{seed}", "laps": 1});
    let fields = json!({"game": "motocross", "options": options, "open_to": "bots", "seats": 2, "rounds": 1});
    let event = Event::on(&rig, fields).await;
    let (riders, entry) = ([rig.bot("A").await, rig.bot("B").await], Entry::new(&event.id, None));
    assert_refused(soon(event.play(&riders[0])).await.unwrap(), Reason::Invalid);
    // A bot that cannot start resigns, and so holds nobody up.
    let broken =
        |_: &_| Err::<Contestant<Motocross>, _>(bastide_bots::BotError::new("it has no engine"));
    let racing = riders.each_ref().map(|it| compete(it, &entry, broken));
    let (ends, ()) =
        soon(async { tokio::join!(futures_util::future::join_all(racing), event.start(2)) }).await;
    assert!(ends.iter().all(|it| it.as_ref().unwrap().games == 2));
    let races = "SELECT count(*), count(DISTINCT m.seed), count(DISTINCT first_entrant) FROM tournament_games
                 JOIN matches m ON m.id = match_id WHERE m.options ->> 'track' <> '{seed}'";
    assert_eq!(rig.db.rows(races).await, json!([[2, 1, 2]]));
}
