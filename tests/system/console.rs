//! What admins find and do through the API, and what is logged of it.

use bastide_protocol::{MatchSpec, Reply, Request};
use serde_json::{Value, json};

use crate::support::{
    Db, Rig, User,
    city::open_yard,
    on_each_database,
    process::{Served, succeed},
    soon,
    web::{Script, call},
};

on_each_database!(
    a_report_leads_to_the_chat_and_to_sanctions_that_end_by_themselves,
    private_matches_and_uploads_are_found_and_dealt_with,
    a_long_listing_comes_in_pages_that_a_search_looks_through,
);

/// One field of each item of a listing.
async fn listed(rig: &Rig, admin: &User, path: &str, field: &str) -> Value {
    let page = rig.done(&format!("GET /admin/{path}"), admin, Value::Null).await;
    page["items"].as_array().unwrap().iter().map(|it| it.pointer(field).cloned()).collect()
}

async fn a_report_leads_to_the_chat_and_to_sanctions_that_end_by_themselves(db: Db) {
    let rig = Rig::start(db).await;
    let (admin, duel) = (rig.member("grant", "Ada").await, rig.duel().await);
    let [victim, rude] = &duel.users;
    let say = async |user: &User, text: &str| {
        user.request(Request::Say { match_id: duel.id, text: text.into() }).await
    };
    for (user, text) in [(victim, "good luck"), (rude, "you are NAÏVE"), (victim, "well")] {
        say(user, text).await.unwrap();
    }
    let line = listed(&rig, &admin, "chat?search=naive", "/id").await[0].clone();
    let report = |player| json!({"player": player, "text": "Insults", "chat": line});
    assert_eq!(rig.call("POST /reports", Some(&victim.token), report(admin.id)).await.0, 404);
    rig.done("POST /reports", victim, report(rude.id)).await;
    assert_eq!(
        listed(&rig, &admin, "reports?open=true&search=insult", "/quote").await,
        json!(["you are NAÏVE"])
    );
    let context = rig.done(&format!("GET /admin/chat/{line}"), &admin, Value::Null).await;
    assert_eq!(
        (&context["lines"][0]["text"], &context["lines"][2]["text"]),
        (&json!("good luck"), &json!("well"))
    );
    assert_eq!(
        listed(&rig, &admin, &format!("chat?match_id={}&player={}", duel.id, rude.id), "/id").await,
        json!([line])
    );

    let end_them = async || {
        rig.db.execute("UPDATE sanctions SET until = '2020-01-01T00:00:00+00:00'").await;
        rig.db.await_count("players WHERE muted OR banned_at IS NOT NULL", 0).await;
    };
    let sanctions = format!("PUT /admin/players/{}/sanctions", rude.id);
    let mistyped = json!({"reason": "", "minute": 10});
    assert_eq!(rig.call(&format!("{sanctions}/ban"), Some(&admin.token), mistyped).await.0, 400);
    rig.done(&format!("{sanctions}/mute"), &admin, json!({"reason": "Be kind", "minutes": 120}))
        .await;
    let told = say(rude, "but").await.unwrap_err().to_string();
    assert!(told.contains("muted you until 20") && told.ends_with(": Be kind"), "{told}");
    assert_eq!(
        listed(&rig, &admin, "players?sanctioned=true&kind=guest", "/mute/reason").await,
        json!(["Be kind"])
    );
    end_them().await;
    say(rude, "sorry").await.unwrap();
    rig.done(&format!("{sanctions}/ban"), &admin, json!({"reason": "Again", "minutes": 1440}))
        .await;
    let told = rig.stranger().await.sign_in(&rude.token, None).await.unwrap_err().to_string();
    assert!(told.contains("banned this account until") && told.ends_with(": Again"), "{told}");
    end_them().await;
    rig.again(rude).await;

    let id = listed(&rig, &admin, "reports", "/id").await[0].clone();
    rig.done(&format!("POST /admin/reports/{id}/close"), &admin, json!({"text": "Dealt with"}))
        .await;
    assert_eq!(listed(&rig, &admin, "reports?open=true", "/id").await, json!([]));
    admin.request(Request::Mute { player: victim.id, muted: true }).await.unwrap();
    let actions = json!(["mute", "close_report", "ban", "mute", "grant", "add_member"]);
    assert_eq!(listed(&rig, &admin, "log", "/action").await, actions);
    let details = json!(["Dealt with", "for 1 day: Again", "for 2 hours: Be kind"]);
    assert_eq!(listed(&rig, &admin, &format!("log?player={}", rude.id), "/detail").await, details);

    let (file, restored) = (rig.db.data().join("copy").display().to_string(), Db::sqlite());
    succeed(&rig.db, &["backup", &file]).await;
    succeed(&restored, &["restore", &file]).await;
    for table in ["reports", "sanctions", "admin_actions", "service_state"] {
        assert_eq!(restored.count(table).await, rig.db.count(table).await, "{table}");
    }
}

async fn private_matches_and_uploads_are_found_and_dealt_with(db: Db) {
    let rig = Rig::start(db).await;
    let (admin, duel) =
        (rig.member("grant", "Ada").await, rig.duel_with(|spec| spec.private = true).await);
    let (id, null) = (duel.id, || Value::Null);
    let found =
        rig.done("GET /admin/matches?search=seco", &admin, null()).await["items"][0].clone();
    assert_eq!(
        (&found["info"]["id"], &found["info"]["code"], &found["private"]),
        (&json!(id), &null(), &json!(true))
    );
    let code =
        rig.done(&format!("POST /admin/matches/{id}/open"), &admin, null()).await["code"].clone();
    rig.done(&format!("GET /matches/{id}?code={}", code.as_str().unwrap()), &admin, null()).await;
    rig.done(&format!("POST /admin/matches/{id}/abort"), &admin, json!({"text": "Stuck"})).await;
    for query in
        ["status=aborted".into(), format!("player={}", duel.users[0].id), format!("search={id}")]
    {
        assert_eq!(
            listed(&rig, &admin, &format!("matches?{query}"), "/info/id").await,
            json!([id]),
            "{query}"
        );
    }
    let own = admin.create(MatchSpec::new("carcassonne", 2)).await.unwrap().0;
    admin.request(Request::Abort { match_id: own }).await.unwrap();

    let city = open_yard(&duel.users[0], 30, 0).await;
    let hash = listed(&rig, &admin, "uploads?search=first", "/scenery").await[0]
        .as_str()
        .unwrap()
        .to_owned();
    for name in ["Court", "Yard", "Yard"] {
        rig.done(
            &format!("PUT /sceneries/urban/{hash}"),
            &admin,
            json!({"name": name, "shared": true}),
        )
        .await;
    }
    assert_eq!(listed(&rig, &admin, "uploads?offered=true", "/names").await, json!([["Yard"]]));
    rig.done(&format!("DELETE /admin/uploads/{hash}/offer"), &admin, null()).await;
    rig.done("PUT /admin/hidden-sceneries/urban", &admin, json!({"names": ["millbrook"]})).await;
    let lobby = rig.get("/api/sceneries/urban", None).await.1;
    assert_eq!((&lobby["shared"], &lobby["hidden"]), (&json!([]), &json!(["millbrook"])));
    let delete = format!("DELETE /admin/uploads/{hash}");
    assert_eq!(rig.call(&delete, Some(&admin.token), null()).await.1["reason"], "taken");
    admin.request(Request::Abort { match_id: city }).await.unwrap();
    rig.done(&delete, &admin, null()).await;
    assert_eq!(rig.get(&format!("/api/scenery/{hash}"), None).await.0, 404);
    let actions = [
        "delete_scenery",
        "abort_match",
        "hide_sceneries",
        "withdraw_scenery",
        "offer_scenery",
        "offer_scenery",
        "abort_match",
        "open_match",
        "grant",
        "add_member",
    ];
    assert_eq!(listed(&rig, &admin, "log", "/action").await, json!(actions));
}

async fn a_long_listing_comes_in_pages_that_a_search_looks_through(db: Db) {
    let rig = Rig::start(db).await;
    let admin = rig.member("grant", "Ada").await;
    let guests = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
        INSERT INTO players (name, kind, created_at) SELECT 'Guest ' || i, 'guest', (SELECT min(created_at) FROM players) FROM n";
    rig.db.execute(guests).await;
    let (mut before, mut names) = (String::new(), std::collections::BTreeSet::new());
    loop {
        let page = rig
            .done(&format!("GET /admin/players?search=st%2012{before}"), &admin, Value::Null)
            .await;
        assert!(
            page["items"]
                .as_array()
                .unwrap()
                .iter()
                .all(|it| names.insert(it["player"]["name"].to_string()))
        );
        let Some(next) = page["next"].as_str() else { break };
        before = format!("&before={next}");
    }
    assert_eq!(names.len(), 111);
    for search in ["ada".into(), format!("%23{}", admin.id)] {
        assert_eq!(
            listed(&rig, &admin, &format!("players?search={search}"), "/admin").await,
            json!([true])
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_quick_match_is_on_no_track_that_the_lobby_leaves_out() {
    let rig = Rig::start(Db::sqlite()).await;
    let (admin, hidden) =
        (rig.member("grant", "Ada").await, json!({"names": ["meadow"], "instead": "canyon"}));
    rig.done("PUT /admin/hidden-sceneries/motocross", &admin, hidden).await;
    let riders = [rig.guest("First").await, rig.guest("Second").await];
    for rider in &riders {
        rider.request(Request::Queue { game: "motocross".into() }).await.unwrap();
    }
    rig.db.await_count("matches", 1).await;
    assert_eq!(listed(&rig, &admin, "matches", "/info/options/track").await, json!(["canyon"]));
}

#[tokio::test]
async fn a_notice_reaches_those_who_are_there_and_those_who_come() {
    let rig = Rig::start(Db::sqlite()).await;
    let mut early = Script::connect(&rig).await;
    succeed(&rig.db, &["admin", "notice", "Down at nine", "--minutes", "30"]).await;
    assert_eq!(early.wait_for("notice").await["notice"]["text"], "Down at nine");
    assert!(Script::connect(&rig).await.wait_for("notice").await["notice"]["until_ms"].is_u64());
    succeed(&rig.db, &["admin", "notice", "--clear"]).await;
    assert_eq!(early.wait_for("notice").await, json!({"notice": null}));
}

#[tokio::test]
async fn an_admin_is_made_before_the_first_start_and_a_house_bot_comes_back_after_a_ban() {
    let db = Db::sqlite();
    let password = succeed(&db, &["admin", "grant", "Ada"]).await.0.trim().into();
    let served = Served::start(&db).await;
    let admin = served.guest("Guest").await;
    let log_in = admin.request(Request::LogIn { name: "Ada".into(), password }).await;
    let Ok(Reply::SignedIn { token, admin: true, .. }) = log_in else { panic!("{log_in:?}") };
    let online = async || match admin.request(Request::ListBots).await {
        Ok(Reply::Bots(bots)) => Vec::from_iter(bots.iter().map(|it| it.player.id)),
        other => panic!("{other:?}"),
    };
    let bot = online().await[0];
    for (method, is_online) in [("PUT", false), ("DELETE", true)] {
        let (route, terms) =
            (format!("{method} /admin/players/{bot}/sanctions/ban"), json!({"reason": ""}));
        let terms = if is_online { Value::Null } else { terms };
        assert_eq!(call(&served.address, &route, token.as_deref(), terms).await.0, 204);
        let waiting = async {
            while online().await.contains(&bot) != is_online {
                tokio::time::sleep(std::time::Duration::from_millis(100)).await;
            }
        };
        soon(waiting).await;
    }
}
