//! Names and passwords in Unicode's several spellings, and names that deceive.

use serde_json::{Value, json};

use crate::support::{
    Db, Rig, on_each_database,
    process::{case, succeed},
    web::Script,
};

on_each_database!(
    a_name_is_one_name_however_it_is_spelled,
    members_from_before_names_were_checked_still_log_in,
);

/// Asks on a new connection. Gives the player's id, or the reason of the refusal.
async fn ask(rig: &Rig, request: Value) -> Value {
    match Script::connect(rig).await.ask(request).await {
        Ok(reply) => reply.as_object().unwrap().values().next().unwrap()["player"]["id"].clone(),
        Err(reason) => reason,
    }
}

async fn with_password(rig: &Rig, kind: &str, name: &str, password: &str) -> Value {
    ask(rig, json!({kind: {"name": name, "password": password}})).await
}

async fn answers(rig: &Rig, folder: &str) -> Value {
    let mut answers = Vec::new();
    for line in std::fs::read_to_string(case(&format!("{folder}/a.jsonl"))).unwrap().lines() {
        answers.push(ask(rig, line.parse().unwrap()).await);
    }
    answers.into()
}

async fn start(db: Db) -> Rig {
    Rig::with(db, |config| config.limits.passwords_per_minute = 1000.try_into().unwrap()).await
}

async fn a_name_is_one_name_however_it_is_spelled(db: Db) {
    let rig = start(db).await;
    assert_eq!(answers(&rig, "login-accent-forms").await, json!([1, 1, "taken"]));
    assert_eq!(answers(&rig, "names-invisible").await, json!([2, "taken", "taken"]));
    for (name, reason) in [
        ("M\u{430}son", "taken"),
        ("Erased pl\u{430}yer", "taken"),
        ("\u{200B}\u{3164}", "invalid"),
        ("\u{202E}nosaM", "invalid"),
        ("A\u{200B}da", "invalid"),
    ] {
        assert_eq!(with_password(&rig, "register", name, "plain-words").await, reason);
        assert_eq!(ask(&rig, json!({"sign_up": {"name": name}})).await, reason);
    }
    assert_eq!(
        with_password(&rig, "log_in", "M\u{430}son", "plain-words-1").await,
        "bad_credentials"
    );
    assert_eq!(with_password(&rig, "register", "Zoe\u{308}", "cafe\u{301} noir").await, 3);
    assert_eq!(with_password(&rig, "log_in", "ZOË", "café noir").await, 3);
    assert_eq!(rig.get("/api/players?name=Zo%C3%AB", None).await.1[0]["id"], 3);

    succeed(&rig.db, &["admin", "erase", "Mason"]).await;
    assert_eq!(rig.db.count("name_keys WHERE player_id = 2").await, 0);
    assert_eq!(with_password(&rig, "register", "Mason", "plain-words").await, 4);
}

/// Of `café crème`, with the accents as characters of their own.
const DECOMPOSED_HASH: &str = "$argon2id$v=19$m=19456,t=2,p=1$wkUtez3aznKjKgRfjOhTIQ$g6hCPb7Jlghm02rEgywVzT9Q2odcuVk1twKYrpDY3uc";

async fn members_from_before_names_were_checked_still_log_in(db: Db) {
    let names = ["Rene\u{301}e", "Renée", "Mason\u{200B}", "\u{202E}adA", "Zoe\u{308}"];
    let store = async |db: &Db| {
        for (id, name) in (101..).zip(names) {
            db.execute(&format!(
                "INSERT INTO players (id, name, login, kind, created_at)
                 VALUES ({id}, '{name}', '{}', 'member', '2026-01-01T00:00:00Z');
                 INSERT INTO passwords (player_id, hash) VALUES ({id}, '{DECOMPOSED_HASH}')",
                name.to_lowercase()
            ))
            .await;
        }
    };
    let rig = start(db).await.restart(store).await;
    for (id, name) in (101..).zip(names) {
        assert_eq!(with_password(&rig, "log_in", name, "cafe\u{301} cre\u{300}me").await, id);
    }
    assert_eq!(with_password(&rig, "log_in", "Zoë", "café crème").await, 105);
    assert_eq!(with_password(&rig, "log_in", "Zoë", "cafe creme").await, "bad_credentials");
    for name in ["Mason", "Z\u{43E}ë"] {
        assert_eq!(with_password(&rig, "register", name, "plain-words").await, "taken");
    }
}
