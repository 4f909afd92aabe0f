//! A server for members only, links from an admin, and a player's own data.

use bastide_protocol::{Reason, Request};
use serde_json::{Value, json};

use crate::support::{
    Db, Rig, assert_refused, on_each_database,
    process::{Served, succeed},
    soon, take_turn,
    web::Script,
};

on_each_database!(
    links_make_members_and_set_passwords_as_often_as_they_say,
    a_player_downloads_and_erases_their_data
);

const REQUESTS: &str = include_str!("../../protocol/tests/wire/client.txt");
const FOR_OUTSIDERS: [&str; 8] = [
    "POST /login",
    "GET /server",
    "POST /links/check",
    "POST /links/join",
    "POST /links/reset",
    "POST /oidc/start",
    "POST /oidc/finish",
    "POST /oidc/register",
];

/// Every method and path that the server describes, about this match, each with its pattern.
async fn routes(rig: &Rig, match_id: &str) -> Vec<(String, String)> {
    let (description, mut all) = (rig.get("/api/openapi.json", None).await.1, Vec::new());
    for (pattern, methods) in description["paths"].as_object().unwrap() {
        let (pattern, hash) = (&pattern["/api".len()..], "0".repeat(64));
        let path =
            pattern.replace("matches/{id}", &format!("matches/{match_id}")).replace("{id}", "1");
        let path = path.replace("{game}", "carcassonne").replace("{kind}", "ban");
        let path =
            path.replace("{hash}", &hash).replace("{scenery}", &hash).replace("{topic}", "funnel");
        let methods = methods.as_object().unwrap().keys().map(|it| it.to_uppercase());
        all.extend(methods.map(|it| (format!("{it} {path}"), format!("{it} {pattern}"))));
    }
    all
}

#[tokio::test(flavor = "multi_thread")]
async fn an_outsider_gets_nothing_from_a_server_for_members_and_a_player_nothing_from_the_console()
{
    let mut rig = Rig::start(Db::sqlite()).await;
    let (duel, bot) = (rig.duel().await, rig.bot("Stray").await);
    let (id, outsiders) =
        (duel.id.to_string(), [None, Some(duel.users[0].token.clone()), Some(bot.token.clone())]);
    drop((duel, bot));
    (rig.config.accounts.guests, rig.config.accounts.registration) = (false, false);
    let rig = rig.crash().await;
    let (admin, member) = (rig.member("grant", "Ada").await, rig.member("add", "Bea").await);
    rig.done("PUT /admin/notice", &admin, json!({"text": "For members"})).await;
    Script::connect(&rig).await.ask(json!({"sign_in": {"token": member.token}})).await.unwrap();

    let routes = routes(&rig, &id).await;
    assert!(routes.len() > 50);
    for (route, pattern) in &routes {
        for token in &outsiders {
            let (status, answer) = rig.call(route, token.as_deref(), Value::Null).await;
            if !FOR_OUTSIDERS.contains(&pattern.as_str()) {
                assert_eq!(status, if token.is_some() { 403 } else { 401 }, "{route}: {answer}");
            }
            assert!(status >= 400 || answer["games"] == json!([]), "{route}: {answer}");
        }
        if pattern.contains(" /admin/") || pattern == "GET /nodes" {
            assert_eq!(rig.call(route, Some(&member.token), Value::Null).await.0, 403, "{route}");
        }
    }
    assert_eq!(rig.done(&format!("GET /matches/{id}"), &member, Value::Null).await["id"], id);
    assert_ne!(rig.done("GET /server", &member, Value::Null).await["games"], json!([]));

    // The wire's own tests see to it that this file has every request.
    let mut script = Script::connect(&rig).await;
    for line in REQUESTS.lines().step_by(2) {
        let message: Value = serde_json::from_str(&line.replace("3k9d0v7qzm", &id)).unwrap();
        if let Some(request) = message.pointer("/request/request").filter(|it| *it != "ping") {
            assert!(script.ask(request.clone()).await.is_err(), "{request}");
        }
    }
    for token in outsiders.iter().flatten() {
        assert_eq!(script.ask(json!({"sign_in": {"token": token}})).await, Err(json!("forbidden")));
    }
    let mut inside = Script::connect(&rig).await;
    inside.ask(json!({"sign_in": {"token": member.token}})).await.unwrap();
    assert_eq!(inside.wait_for("notice").await["notice"]["text"], "For members");
    script.ask(json!("ping")).await.unwrap();
    assert!(script.heard[1..script.heard.len() - 1].iter().all(|it| it.get("rejected").is_some()));
    for request in [
        Request::Mute { player: admin.id, muted: true },
        Request::Ban { player: admin.id, banned: true },
    ] {
        assert_refused(member.request(request).await, Reason::Forbidden);
    }
}

#[tokio::test]
async fn the_hosts_own_bots_play_on_a_server_for_members() {
    let (db, play) = (Db::sqlite(), ["match", "carcassonne", "--bots", "random,random"]);
    succeed(&db, &play).await;
    db.execute("UPDATE players SET vouched = FALSE").await;
    let _served = Served::with(&db, "[accounts]\nmembers_only = true").await;
    succeed(&db, &play).await;
    succeed(&db, &["match", "carcassonne", "--bots", "random,greedy"]).await;
    assert_eq!(db.count("matches WHERE status = 'finished'").await, 3);
}

#[tokio::test]
async fn a_server_for_members_stays_so_until_its_settings_open_it() {
    let mut rig = Rig::with(Db::sqlite(), |config| config.accounts.members_only = Some(true)).await;
    for (setting, status) in [(None, 401), (Some(false), 200), (None, 200)] {
        rig.config.accounts.members_only = setting;
        rig = rig.crash().await;
        assert_eq!(rig.get("/api/matches", None).await.0, status);
    }
}

async fn links_make_members_and_set_passwords_as_often_as_they_say(db: Db) {
    let early = succeed(&db, &["admin", "invite"]).await.0;
    let rig = Rig::with(db, |config| config.accounts.members_only = Some(true)).await;
    let admin = rig.member("grant", "Ada").await;
    let secret = |link: &str| link.trim().split_once('#').unwrap().1.to_owned();
    let join = async |secret: &str, name: &str| {
        rig.call(
            "POST /links/join",
            None,
            json!({"secret": secret, "name": name, "password": "long enough"}),
        )
        .await
    };
    assert_eq!(join(&secret(&early), "ADA").await.1["reason"], "taken");
    let (bea, too_late) =
        (join(&secret(&early), "Bea").await.1, join(&secret(&early), "Cem").await);
    assert_eq!((&bea["player"]["kind"], too_late.0), (&json!("member"), 404));

    let link = rig
        .done("POST /admin/invitations", &admin, json!({"note": "Club", "uses": 3, "days": 1}))
        .await;
    let club = secret(link["path"].as_str().unwrap());
    assert_eq!(join(&club, "Cem").await.0, 200);
    let listed = rig.done("GET /admin/invitations", &admin, Value::Null).await;
    assert_eq!((listed.as_array().unwrap().len(), &listed[0]["uses_left"]), (1, &json!(2)));
    rig.done(&format!("DELETE /admin/invitations/{}", listed[0]["id"]), &admin, Value::Null).await;
    assert_eq!(join(&club, "Dan").await.0, 404);

    let displaced = succeed(&rig.db, &["admin", "reset-link", "bea"]).await.0;
    assert!(displaced.starts_with(&format!("{}/reset#", rig.server.url())));
    let link = rig
        .done(
            &format!("POST /admin/players/{}/reset-link", bea["player"]["id"]),
            &admin,
            Value::Null,
        )
        .await;
    let link = secret(link["path"].as_str().unwrap());
    let reset = async |secret: &str, password: &str| {
        rig.call("POST /links/reset", None, json!({"secret": secret, "password": password})).await.0
    };
    assert_eq!(rig.call("POST /links/check", None, json!({"secret": link})).await.1["name"], "Bea");
    assert_eq!(
        (join(&link, "Eve").await.0, reset(&secret(&displaced), "a new password").await),
        (404, 404)
    );
    assert_eq!((reset(&link, "short").await, reset(&link, "a new password").await), (400, 200));
    assert_eq!(reset(&link, "yet another one").await, 404);
    assert_eq!(rig.call("GET /account", bea["token"].as_str(), Value::Null).await.0, 401);
    let log_in = json!({"name": "bea", "password": "a new password"});
    assert_eq!(rig.call("POST /login", None, log_in).await.1["player"], bea["player"]);
    let cem = rig.done("GET /admin/players?search=cem", &admin, Value::Null).await;
    assert_eq!(cem["items"][0]["invitation"], json!([listed[0]["id"], "Club"]));

    let stale = secret(&succeed(&rig.db, &["admin", "invite"]).await.0);
    rig.db.execute("UPDATE account_links SET expires_at = '2020-01-01T00:00:00+00:00'").await;
    assert_eq!(join(&stale, "Fay").await.0, 404);
}

async fn a_player_downloads_and_erases_their_data(db: Db) {
    let rig = Rig::start(db).await;
    let mut duel = rig.duel().await;
    take_turn(&mut duel.tables[0]).await;
    let [own, other] = &duel.users;
    own.register("Ada").await;
    for (user, text) in [(own, "my \"line\""), (other, "their line")] {
        user.request(Request::Say { match_id: duel.id, text: text.into() }).await.unwrap();
    }
    rig.done("POST /reports", other, json!({"player": own.id, "text": "their report"})).await;
    let data = rig.done("GET /account/export", own, Value::Null).await;
    assert_eq!(
        (&data["account"][0]["name"], &data["chat"][0]["text"]),
        (&json!("Ada"), &json!("my \"line\""))
    );
    assert_eq!((&data["matches"][0]["match_id"], &data["cut"]), (&json!(duel.id), &json!([])));
    assert!(!data.to_string().contains("their") && !data.to_string().contains("argon"), "{data}");

    for password in [Value::Null, json!("not the password")] {
        assert_eq!(
            rig.call("POST /account/erase", Some(&own.token), json!({"password": password}))
                .await
                .0,
            403
        );
    }
    rig.done("POST /account/erase", own, json!({"password": crate::support::User::PASSWORD})).await;
    soon(async { while own.notice().await.is_ok() {} }).await;
    assert_eq!((rig.db.count("chat").await, rig.db.count("reports").await), (1, 0));
    for (flags, status) in
        [("TRUE, muted = FALSE", 403), ("FALSE, muted = TRUE", 403), ("FALSE, muted = FALSE", 204)]
    {
        rig.db.execute(&format!("UPDATE players SET admin = {flags}")).await;
        assert_eq!(rig.call("POST /account/erase", Some(&other.token), json!({})).await.0, status);
    }
    assert_eq!(rig.db.count("players WHERE name <> 'Erased player'").await, 0);
}
