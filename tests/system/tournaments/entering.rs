//! Who may make, see and enter a tournament, and what happens to those who do not play.

use bastide_carcassonne::Carcassonne;
use bastide_protocol::{
    Reason, Request,
    tournament::{EntrantState, TournamentOrder as Order, TournamentStatus as Status},
};
use serde_json::{Value, json};

use super::{Event, call, resign};
use crate::support::{Db, Rig, User, assert_refused, on_each_database, process::succeed};

on_each_database!(
    a_no_show_forfeits_and_is_paired_again_only_once_it_has_come_back,
    a_private_tournament_needs_its_code_and_only_its_organiser_gives_orders,
);

async fn a_no_show_forfeits_and_is_paired_again_only_once_it_has_come_back(db: Db) {
    let rig = Rig::start(db).await;
    let event = Event::on(&rig, json!({"rounds": 3, "arrival_s": 5})).await;
    let [ada, ben] = [rig.guest("Ada").await, rig.guest("=Ben").await];
    for user in [&ada, &ben] {
        event.ask(user, Order::Enter).await.unwrap();
    }
    event.start(2).await;
    let (first, seat) = call(&ada, None).await;
    let _table = ada.follow::<Carcassonne>(first, Some(seat), None).await.unwrap();
    assert_refused(ben.request(Request::Abort { match_id: first }).await, Reason::Forbidden);
    assert_refused(
        ada.request(Request::OfferAbort { match_id: first, if_all_leave: false }).await,
        Reason::Forbidden,
    );
    let shown = rig.done(&format!("GET /matches/{first}"), &ben, Value::Null).await;
    assert_eq!(shown["tournament"], event.id);

    let waiting = event.until(|it| it.note.is_some()).await;
    assert_eq!((waiting.status, waiting.games, waiting.rounds_begun), (Status::Running, 1, 1));
    let own = ben.tournament(&event.id, None, None).await.unwrap().own.unwrap();
    assert_eq!((own.state, own.points), (EntrantState::Absent, 0.0));

    event.ask(&ben, Order::Enter).await.unwrap();
    let second = call(&ada, Some(first)).await;
    // The game in play counts, and no further round is paired.
    event.order(Order::Finish).await;
    resign(&ada, second).await;
    assert_eq!(event.until(|it| it.status == Status::Finished).await.games, 2);
    let results = "SELECT player, outcome, CAST(points AS INTEGER) FROM tournament_results ORDER BY round, entrant";
    let expected = json!([
        ["Ada", "unopposed", 1],
        ["=Ben", "absent", 0],
        ["Ada", "played", 0],
        ["=Ben", "played", 1]
    ]);
    assert_eq!(rig.db.rows(results).await, expected);
    let unplayed = "SELECT unopposed, missed FROM tournament_standings ORDER BY entrant";
    assert_eq!(rig.db.rows(unplayed).await, json!([[1, 0], [0, 1]]));
    for (file, rows) in [("standings", 2), ("games", 4)] {
        let csv = rig.get(&format!("/api/tournaments/{}/{file}.csv", event.id), None).await.1;
        let csv = csv.as_str().unwrap();
        assert!(csv.lines().count() == rows + 1 && csv.contains(",'=Ben,"), "{csv}");
    }
    assert_refused(event.ask(&*rig.guest("Late").await, Order::Enter).await, Reason::NotRunning);
    assert_eq!(rig.get("/api/tournaments", None).await.1["past"][0]["id"], event.id);

    succeed(&rig.db, &["admin", "erase", "=Ben"]).await;
    assert_eq!(
        rig.db.count("tournament_standings WHERE player = 'Erased player' AND points = 1").await,
        1
    );
}

async fn a_private_tournament_needs_its_code_and_only_its_organiser_gives_orders(db: Db) {
    let rig = Rig::start(db).await;
    let event =
        Event::on(&rig, json!({"private": true, "open_to": "people", "system": "arena"})).await;
    let [ada, ben, stranger] =
        [rig.guest("Ada").await, rig.guest("Ben").await, rig.guest("Eve").await];
    for path in ["", "/games", "/standings.csv", "/games.csv"] {
        let route = format!("GET /tournaments/{}{path}?code=wrong", event.id);
        assert_eq!(
            rig.call(&route, Some(&stranger.token), Value::Null).await.1["reason"],
            "code_needed"
        );
    }
    assert_refused(
        stranger.tournament(&event.id, None, Some(Order::Enter)).await,
        Reason::CodeNeeded,
    );
    assert_refused(event.ask(&*rig.bot("Bot").await, Order::Enter).await, Reason::Forbidden);
    for user in [&ada, &ben, &stranger] {
        assert_eq!(rig.done("GET /tournaments", user, Value::Null).await["coming"], json!([]));
        event.ask(user, Order::Enter).await.unwrap();
    }
    assert_eq!(rig.done("GET /tournaments", &ada, Value::Null).await["coming"][0]["id"], event.id);
    for order in
        [Order::Start, Order::Cancel, Order::Remove { entrant: 1 }, Order::EnterAs { entrant: 1 }]
    {
        assert_refused(event.ask(&ada, order).await, Reason::Forbidden);
    }
    event.order(Order::Remove { entrant: 2 }).await;
    assert_refused(event.ask(&stranger, Order::Enter).await, Reason::Forbidden);

    event.start(2).await;
    let (match_id, _) = call(&ada, None).await;
    assert_refused(stranger.follow::<Carcassonne>(match_id, None, None).await, Reason::CodeNeeded);
    stranger.follow::<Carcassonne>(match_id, None, event.code.clone()).await.unwrap();
    // The host's command line is as good as an admin.
    let table =
        succeed(&rig.db, &["tournament", "carcassonne", "--id", &event.id, "--order", "pause"])
            .await
            .0;
    assert!(table.contains("removed"), "{table}");
    let admin = rig.member("grant", "Admin").await;
    let seen = admin.tournament(&event.id, None, Some(Order::Cancel)).await.unwrap();
    assert_eq!(seen.code, None);
    event.until(|it| it.status == Status::Cancelled).await;
    assert_eq!(rig.db.rows("SELECT status FROM matches").await, json!([["aborted"]]));
    assert_eq!(
        rig.db.count("admin_actions WHERE action = 'order_tournament' AND detail = 'cancel'").await,
        1
    );
    assert_eq!(rig.db.count("tournament_pairings").await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tournament_that_cannot_be_held_is_refused_with_the_cause() {
    let rig =
        Rig::with(Db::sqlite(), |it| it.limits.tournaments_per_player = 1.try_into().unwrap())
            .await;
    let member = rig.member("add", "Olga").await;
    let refusal = async |token: &str, fields: Value| {
        let mut spec = json!({"title": "Cup", "game": "carcassonne", "system": "swiss"});
        spec.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        rig.call("POST /tournaments", Some(token), spec).await.1["message"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    };
    assert!(refusal(&rig.guest("Guest").await.token, json!({})).await.contains("only a member"));
    for (fields, cause) in [
        (json!({"title": " "}), "a title has 1 to 48"),
        (json!({"game": "chess"}), "there is no game"),
        (json!({"rounds": 51}), "from 1 to 50"),
        (json!({"round": 5}), "unknown field `round`"),
        (json!({"seats": 7}), "for 2 to 6 players"),
        (json!({"seats": 3, "both_seats": true}), "games of two"),
        (json!({"starts_at_ms": 1}), "has passed"),
        (json!({"starts_at_ms": u64::MAX}), "within a year"),
        (json!({"options": {"clock": "soon"}}), "bad option"),
        (json!({"system": "ladder"}), "one ladder"),
        (json!({"system": "gauntlet", "open_to": "people"}), "bots alone"),
        (json!({"system": "gauntlet", "test": {"elo1": -5}}), "elo0 must be less"),
        (json!({"game": "urban", "options": {"scenario": "roam"}}), "fixed seats"),
        (json!({"game": "motocross", "scenery": "0".repeat(64)}), "no such"),
        (json!({"own_bots": {"seed": 1, "parallel": 1, "fast": false}}), "go together"),
    ] {
        let message = refusal(&member.token, fields.clone()).await;
        assert!(message.contains(cause), "{fields}: {message}");
    }
    assert_eq!(refusal(&member.token, json!({})).await, "");
    assert!(refusal(&member.token, json!({})).await.contains("limits.tournaments_per_player"));
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_command_with_its_code_takes_up_a_tournament_of_its_own_bots() {
    let rig = Rig::start(Db::sqlite()).await;
    let (own, other, id, code) =
        (rig.bot("Own").await, rig.bot("Other").await, "3k9d0v7qzm", "c".repeat(20));
    let own_bots = json!({"seed": 1, "parallel": 1, "fast": false});
    let spec =
        json!({"title": "Cup", "game": "carcassonne", "system": "swiss", "own_bots": own_bots});
    let make = async |who: &User, code: &str| {
        who.create_tournament(
            serde_json::from_value(spec.clone()).unwrap(),
            Some((id.into(), code.into())),
        )
        .await
    };
    make(&own, &code).await.unwrap();
    assert_refused(make(&other, &"d".repeat(20)).await, Reason::Taken);
    for order in
        [Order::Enter, Order::EnterAs { entrant: 0 }, Order::AddGames(vec![]), Order::Start]
    {
        assert_refused(other.tournament(id, None, Some(order)).await, Reason::Forbidden);
    }
    let ask = async |order| own.tournament(id, Some(&code), Some(order)).await;
    assert_refused(ask(Order::EnterAs { entrant: 64 }).await, Reason::Forbidden);
    ask(Order::EnterAs { entrant: 0 }).await.unwrap();
    let bye = |round: u32, entrant: u32| {
        let seat =
            json!({"entrant": entrant, "outcome": "unopposed", "points": 1, "lost_turns": 0});
        let game = json!({"number": 0, "round": round, "seats": [seat], "ended_at_ms": 1});
        Order::AddGames(vec![serde_json::from_value(game).unwrap()])
    };
    for unfit in [bye(50, 0), bye(0, 1)] {
        assert_refused(ask(unfit).await, Reason::Invalid);
    }
    for _ in 0..2 {
        assert_eq!(ask(bye(0, 0)).await.unwrap().games, 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_heat_is_made_again_without_one_who_never_came_and_gives_points_by_place() {
    let rig = Rig::start(Db::sqlite()).await;
    let at_once = bastide_store::now_ms() + 2000;
    let event =
        Event::on(&rig, json!({"rounds": 1, "seats": 4, "arrival_s": 5, "starts_at_ms": at_once}))
            .await;
    let mut users = Vec::new();
    for name in ["Ada", "Ben", "Cy", "Away"] {
        users.push(rig.guest(name).await);
    }
    for user in &users {
        event.ask(user, Order::Enter).await.unwrap();
    }
    let mut tables = Vec::new();
    for user in &users[..3] {
        let (match_id, seat) = call(user, None).await;
        tables.push(user.follow::<Carcassonne>(match_id, Some(seat), None).await.unwrap());
    }
    for user in &users[..2] {
        resign(user, call(user, Some(tables[0].info().id)).await).await;
    }
    event.until(|it| it.status == Status::Finished).await;
    let table = "SELECT player, CAST(round(3 * points) AS INTEGER), state FROM tournament_standings ORDER BY place";
    let expected = json!([
        ["Cy", 3, "active"],
        ["Ben", 2, "active"],
        ["Ada", 1, "active"],
        ["Away", 0, "absent"]
    ]);
    assert_eq!(rig.db.rows(table).await, expected);
}
