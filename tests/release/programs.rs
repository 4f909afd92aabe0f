//! Programs that were written for a release: its examples, and clients of its protocol.

#[path = "48bcc24/examples/pig.rs"]
#[rustfmt::skip]
#[allow(dead_code, deprecated, clippy::all, reason = "it stays as it was released")]
mod pig_48bcc24;

use std::fmt::Debug;

use bastide_protocol::{ClientMessage, Encoding, ServerMessage};
use bastide_server::Config;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    answers::{Answers, assert_ok, has_fields, has_values},
    files::play,
    fixtures::{Release, kind},
    support::{Db, Rig, web::Script},
};

/// `vectors` has each message on two lines: as JSON, and as the hexadecimal of its binary encoding.
fn assert_read_and_written_alike<M: Serialize + DeserializeOwned + Debug>(vectors: &str) {
    let lines: Vec<_> = vectors.lines().collect();
    assert!(!lines.is_empty());
    for pair in lines.chunks(2) {
        let (json, hex) = (pair[0], pair[1]);
        let message: M = Encoding::Json.decode(json.as_bytes()).expect(json);
        let new: Value = serde_json::from_slice(&Encoding::Json.encode(&message).unwrap()).unwrap();
        assert_ok(json, has_values(&serde_json::from_str(json).unwrap(), &new, &[]));

        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let bytes: Vec<_> = (0..hex.len()).step_by(2).map(byte).collect();
        let message: M = Encoding::Binary.decode(&bytes).expect(json);
        assert_eq!(Encoding::Binary.encode(&message).unwrap(), bytes, "{json}");
    }
}

#[test]
fn client_messages_are_still_read() {
    for release in Release::all() {
        assert_read_and_written_alike::<ClientMessage>(&release.text("wire/client.txt"));
    }
}

#[test]
fn server_messages_keep_every_field() {
    for release in Release::all() {
        assert_read_and_written_alike::<ServerMessage>(&release.text("wire/server.txt"));
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_script_that_follows_a_match_of_each_game_gets_every_field() {
    for release in Release::all() {
        let db = Db::sqlite();
        let (contents, answers) = (release.load(&db).await, Answers::of(&release, kind(&db)));
        let rig = Rig::start(db).await;
        for (name, old) in &answers.follows {
            let (mut script, id) = (Script::connect(&rig).await, contents.running[name].id);
            let token = &contents.accounts["member"].token;
            script.ask(json!({"sign_in": {"token": token}})).await.unwrap();
            script.ask(json!({"follow": {"match_id": id, "views": true}})).await.unwrap();
            let first = |kind| script.heard.iter().find_map(|message| message.get(kind));
            let new = json!({"match": first("match"), "update": first("update")});
            assert_ok(name, has_fields(old, &new));
        }
    }
}

#[tokio::test]
#[ignore = "needs Python"]
async fn the_python_bot_and_rider_play() {
    for release in Release::all() {
        let db = Db::sqlite();
        let duel = "carcassonne --bots 'exec:python3 ../examples/bot.py',random";
        assert!(play(&release, &db, duel).await[0]["score"].as_i64() > Some(0));
        let race = "motocross --fast --set track=oval.track --set laps=1";
        let race = format!("{race} --bots 'exec:python3 ../examples/rider.py'");
        assert!(play(&release, &db, &race).await[0]["race_ms"].is_u64());
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Python"]
async fn the_fourth_game_is_hosted_and_its_python_bots_finish_a_match() {
    let (db, mut config) = (Db::sqlite(), Config::default());
    config.listen.set_port(0);
    let bot = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release/48bcc24/examples/pig.py");
    let bots = vec![shlex::try_join(["python3", bot]).unwrap(); 2];
    let server = pig_48bcc24::host(config, db.data(), bots).await.unwrap();
    db.await_count("match_results WHERE game = 'pig' AND won = 1 AND score >= 100", 1).await;
    server.shut_down(None).await;
    assert_eq!(db.count("commands WHERE timeout").await, 0);
}
