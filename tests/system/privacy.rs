//! What must stay secret: the deck, and private matches.

use std::collections::HashMap;

use bastide_carcassonne::{Carcassonne, Event, Options};
use bastide_protocol::{Body, Encoding, Game, MatchSpec, Reason, Request, Seed, Status};
use serde_json::{Value, json};

use crate::support::{
    Db, Duel, Rig, assert_refused, on_each_database, take_turn, until, until_over, web::Script,
};

on_each_database!(a_private_match_is_closed_to_all_without_its_code);

/// The first tiles of a seed's deck.
fn opening(seed: u64, tiles: usize) -> Vec<Event> {
    let mut game = Carcassonne::new(&Options::default(), 2, &Seed::from_number(seed)).unwrap();
    let mut drawn = Vec::new();
    while drawn.len() < tiles {
        let event = game.chance().inspect(|event| drawn.push(event.clone())).unwrap_or_else(|| {
            game.decide(game.position().turn(), &game.position().legal()[0]).unwrap()
        });
        game.apply(&event).unwrap();
    }
    drawn
}

/// Without what differs between any two matches.
fn anonymous(value: &Value) -> Value {
    const OWN: [&str; 7] =
        ["id", "match_id", "creator", "seed_hash", "created_at_ms", "remaining_ms", "due_at_ms"];
    match value {
        Value::Array(items) => items.iter().map(anonymous).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| !OWN.contains(&key.as_str()));
            kept.map(|(key, value)| (key.clone(), anonymous(value))).collect()
        }
        other => other.clone(),
    }
}

/// If two decks that begin alike give the same messages, those tell nothing of the rest.
#[tokio::test]
async fn nothing_sent_depends_on_the_tiles_still_in_the_deck() {
    let mut seen = HashMap::new();
    let twins =
        (0..).find_map(|seed| Some([seen.insert(format!("{:?}", opening(seed, 3)), seed)?, seed]));
    let twins = twins.unwrap();
    assert_ne!(opening(twins[0], 20), opening(twins[1], 20));

    let (rig, mut transcripts) = (Rig::start(Db::sqlite()).await, Vec::new());
    for seed in twins {
        let Duel { id, users, mut tables } = rig.duel_with(|spec| spec.seed = Some(seed)).await;
        rig.db.await_count("seats WHERE awaited", 0).await;
        let mut script = Script::connect(&rig).await;
        script.ask(json!({"sign_in": {"token": users[0].token}})).await.unwrap();
        script.ask(json!({"follow": {"match_id": id, "seat": 0, "views": true}})).await.unwrap();
        for table in &mut tables {
            take_turn(table).await;
            script.wait_for("update").await;
        }
        script.heard.push(rig.get(&format!("/api/matches/{id}"), None).await.1);
        transcripts.push(anonymous(&script.heard.into()));
    }
    assert!(transcripts[0].to_string().contains(r#""unrated":"seeded""#));
    assert_eq!(transcripts[0], transcripts[1]);
}

#[tokio::test]
async fn the_seed_is_told_only_at_the_end_and_has_the_announced_hash() {
    let rig = Rig::start(Db::sqlite()).await;
    let Duel { id, mut tables, .. } = rig.duel().await;
    let (mut script, mut native) = (Script::connect(&rig).await, rig.link().await);
    let follow = json!({"follow": {"match_id": id, "views": true}});
    script.ask(follow.clone()).await.unwrap();
    native
        .send(&serde_json::from_value(json!({"request": {"id": 1, "request": follow}})).unwrap())
        .unwrap();
    native.flush().await.unwrap();
    let mut last = None;
    for turn in 0..60 {
        last = Some(take_turn(&mut tables[turn % 2]).await);
        script.wait_for("update").await;
    }
    let mut binary = Vec::new();
    loop {
        let message = native.next().await.unwrap();
        binary.extend(Encoding::Binary.encode(&message).unwrap());
        if matches!(message, bastide_protocol::ServerMessage::Update(update) if Some(update.upto) >= last)
        {
            break;
        }
    }
    script.ask(json!("list_matches")).await.unwrap();
    for path in
        ["/api/matches".into(), format!("/api/matches/{id}"), format!("/api/matches/{id}/log")]
    {
        script.heard.push(rig.get(&path, None).await.1);
    }
    let text = json!([script.heard, rig.db.rows("SELECT * FROM matches").await]).to_string();

    tables[0].leave().await.unwrap();
    let Body::Ended { seed, .. } = until_over(&mut tables[0]).await.pop().unwrap().body else {
        panic!()
    };
    let hash = Seed::from_bytes(seed.0).hash();
    assert!(text.contains(&hash.to_string()) && !text.contains(&seed.to_string()[..16]));
    assert!(
        binary.windows(32).any(|it| it == hash.0)
            && !binary.windows(8).any(|it| it == &seed.0[..8])
    );
    assert_eq!(rig.db.rows("SELECT seed FROM matches").await, json!([[seed]]));
}

async fn a_private_match_is_closed_to_all_without_its_code(db: Db) {
    let rig = Rig::start(db).await;
    let (host, friend, stranger) =
        (rig.guest("Host").await, rig.guest("Friend").await, rig.guest("Nosy").await);
    let mut spec = MatchSpec::new("carcassonne", 2);
    spec.private = true;
    let (id, code) = host.create(spec).await.unwrap();
    let mut table = host.sit::<Carcassonne>(id).await;
    let stays_closed = async || {
        for wrong in [None, Some(""), Some("0123456789abcdef0123")] {
            let (code, query) =
                (wrong.map(String::from), wrong.map_or(String::new(), |it| format!("?code={it}")));
            assert_refused(stranger.join(id, None, code.clone()).await, Reason::CodeNeeded);
            assert_refused(
                stranger.follow::<Carcassonne>(id, None, code).await,
                Reason::CodeNeeded,
            );
            for path in
                [format!("/api/matches/{id}{query}"), format!("/api/matches/{id}/log{query}")]
            {
                let (status, body) = rig.get(&path, Some(&stranger.token)).await;
                assert_eq!((status, &body["reason"]), (403, &json!("code_needed")));
            }
        }
        let invite = Request::Invite { match_id: id, player: stranger.id, seat: None };
        assert_refused(stranger.request(invite).await, Reason::Forbidden);
        assert_refused(
            stranger.request(Request::Say { match_id: id, text: "hi".into() }).await,
            Reason::Forbidden,
        );
        assert_refused(
            stranger.request(Request::Rematch { match_id: id }).await,
            Reason::NotSeated,
        );
        assert_eq!(stranger.matches().await.unwrap(), []);
        let history = format!("/api/matches?player={}", host.id);
        assert_eq!(rig.get(&history, None).await.1, json!([]));
        assert_eq!(rig.get(&history, Some(&host.token)).await.1[0]["id"], json!(id));
    };

    stays_closed().await;
    friend.join(id, None, code.clone()).await.unwrap();
    until(&mut table, |table| table.info().status == Status::Running).await;
    stays_closed().await;
    table.leave().await.unwrap();
    stays_closed().await;

    let (status, log) =
        rig.get(&format!("/api/matches/{id}/log?code={}", code.as_ref().unwrap()), None).await;
    assert!(status == 200 && log["entries"][0]["body"]["started"].is_object());
    let mut watched = stranger.follow::<Carcassonne>(id, None, code).await.unwrap();
    assert_eq!(until_over(&mut watched).await.len(), log["entries"].as_array().unwrap().len());
}
