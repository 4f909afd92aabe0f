//! What a stranger, an eavesdropper and an analyst cannot get at under the default settings.

use std::io::{Read, Write};

use bastide_protocol::{MatchSpec, Reason, Reply, Request};
use bastide_urban::Urban;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde_json::json;

use crate::support::{
    Db, Duel, User, assert_refused, on_each_database,
    process::{Served, fail, succeed},
    soon, take_turn, until_over,
    web::{Script, get, get_as},
};

on_each_database!(
    a_persons_type_and_actions_are_for_them_and_for_admins,
    an_erased_player_is_on_no_board_and_cannot_be_written_to,
);

/// How a browser on another machine calls the server.
const LAN: &str = "play.lan:7420";

#[tokio::test]
async fn plain_http_from_elsewhere_takes_guests_and_no_password_or_members_token() {
    let db = Db::sqlite();
    let served = Served::with(&db, "").await;
    let member = served.guest("Ada").await;
    member.register("Ada").await;
    let made = member.request(Request::CreateToken { bot: "Hers".into() }).await;
    let Ok(Reply::Token { secret, .. }) = made else { panic!("{made:?}") };

    let mut script = Script::calling(&served.address, LAN).await;
    let log_in = json!({"log_in": {"name": "Ada", "password": User::PASSWORD}});
    for request in [
        log_in.clone(),
        json!({"register": {"name": "Bo", "password": User::PASSWORD}}),
        json!({"sign_in": {"token": member.token}}),
        json!({"sign_in": {"token": secret}}),
    ] {
        assert_eq!(script.ask(request).await, Err(json!("forbidden")));
    }
    let guest = script.ask(json!({"sign_up": {"name": "Bo"}})).await.unwrap();
    let guest = guest["signed_in"]["token"].as_str().unwrap();
    script.ask(json!({"sign_in": {"token": guest}})).await.unwrap();
    for (token, status) in [(guest, 200), (&member.token, 403)] {
        let headers = [("Host", LAN), ("Authorization", &format!("Bearer {token}"))];
        assert_eq!(get(&served.address, "/api/matches", &headers).await.0, status);
    }
    assert_eq!(get(&served.address, "/api/server", &[("Host", LAN)]).await.1["secure"], false);
    Script::calling(&served.address, &served.address).await.ask(log_in).await.unwrap();
}

#[tokio::test]
async fn the_same_port_speaks_https_with_a_certificate_that_outlasts_a_restart() {
    let db = Db::sqlite();
    let mut served = Served::with(&db, "").await;
    let member = served.guest("Ada").await;
    member.register("Ada").await;
    let pem = db.rows("SELECT https_pem FROM service_key").await;
    let mut roots = rustls::RootCertStore::empty();
    roots
        .add(CertificateDer::from_pem_slice(pem[0][0].as_str().unwrap().as_bytes()).unwrap())
        .unwrap();
    served.crash(&db).await;

    let tls = rustls::ClientConfig::builder_with_provider(
        web_transport_quinn::crypto::default_provider(),
    );
    let tls = tls.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots);
    let tls = rustls::ClientConnection::new(
        tls.with_no_client_auth().into(),
        "localhost".try_into().unwrap(),
    );
    let mut https = rustls::StreamOwned::new(
        tls.unwrap(),
        std::net::TcpStream::connect(&served.address).unwrap(),
    );
    let headers =
        format!("Host: {LAN}\r\nAuthorization: Bearer {}\r\nConnection: close", member.token);
    write!(https, "GET /api/matches HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
    let mut page = String::new();
    https.read_to_string(&mut page).unwrap();
    assert!(page.starts_with("HTTP/1.1 200"), "{page}");
}

#[tokio::test]
async fn metrics_are_for_the_host_and_name_no_private_match() {
    let (db, token) = (Db::sqlite(), "a token for prometheus");
    let served = Served::with(&db, "").await;
    let (user, mut ids) = (served.guest("Ada").await, Vec::new());
    for private in [true, false] {
        let mut spec = MatchSpec::new("urban", 1);
        spec.options.set("scenario", "roam");
        spec.options.set("citizens", 0);
        spec.private = private;
        let (id, _) = user.create(spec).await.unwrap();
        let _table = user.sit::<Urban>(id).await;
        soon(async { while user.regions(id).await.unwrap().is_empty() {} }).await;
        ids.push(id.to_string());
    }
    let text = get(&served.address, "/metrics", &[]).await.1.to_string();
    assert!(!text.contains(&ids[0]) && text.contains(&ids[1]));
    let bearer = format!("Bearer {}", user.token);
    for headers in [
        [("Host", LAN), ("Accept", "*/*")],
        [("X-Forwarded-For", "192.0.2.1"), ("Authorization", &bearer)],
    ] {
        assert_eq!(get(&served.address, "/metrics", &headers).await.0, 403);
    }

    let other = Db::sqlite();
    let served = Served::with(&other, &format!("metrics_token = '{token}'")).await;
    let headers = [("Host", LAN), ("Authorization", &format!("Bearer {token}"))];
    assert_eq!(get(&served.address, "/metrics", &headers).await.0, 200);
}

async fn a_persons_type_and_actions_are_for_them_and_for_admins(db: Db) {
    succeed(&db, &["match", "carcassonne", "--bots", "farmer,builder"]).await;
    let served = Served::with(&db, "").await;
    let Duel { users: [own, other], mut tables, .. } = served.duel().await;
    take_turn(&mut tables[0]).await;
    let admin = served.guest("Admin").await;
    admin.register("Admin").await;
    succeed(&db, &["admin", "grant", "Admin"]).await;
    db.await_count("current_types", 3).await;

    let (all, one) =
        ("/api/insights/carcassonne", format!("/api/insights/carcassonne/players/{}", own.id));
    for (viewer, sees) in
        [(None, false), (Some(&other), false), (Some(&own), true), (Some(&admin), true)]
    {
        let token = viewer.map(|viewer| viewer.token.as_str());
        assert_eq!(get_as(&served.address, &one, token).await.0, if sees { 200 } else { 403 });
        let listed = get_as(&served.address, all, token).await.1["players"].to_string();
        assert!(listed.contains("\"First\"") == sees && listed.contains("farmer"), "{listed}");
    }
    assert_eq!(get(&served.address, &format!("{all}/players/1"), &[]).await.0, 200);
}

#[tokio::test]
async fn a_guest_cannot_take_a_members_name() {
    let db = Db::sqlite();
    let served = Served::with(&db, "").await;
    succeed(&db, &["admin", "grant", "Ada"]).await;
    let guest = served.guest("Bo").await;
    for name in ["Ada", " aDA ", "Erased player"] {
        assert_refused(guest.request(Request::Rename { name: name.into() }).await, Reason::Taken);
        assert_refused(guest.sign_up(name, None).await, Reason::Taken);
    }
}

async fn an_erased_player_is_on_no_board_and_cannot_be_written_to(db: Db) {
    let served = Served::with(&db, "").await;
    let Duel { id, users: [leaver, other], mut tables } = served.duel().await;
    take_turn(&mut tables[0]).await;
    take_turn(&mut tables[1]).await;
    tables[1].leave().await.unwrap();
    until_over(&mut tables[1]).await;

    succeed(&db, &["admin", "erase", "First"]).await;

    let (match_id, _) = other.create(MatchSpec::new("carcassonne", 2)).await.unwrap();
    for request in [
        Request::Tell { player: leaver.id, text: "are you there?".into() },
        Request::Invite { match_id, player: leaver.id, seat: None },
        Request::Rematch { match_id: id },
    ] {
        assert_refused(other.request(request).await, Reason::NotFound);
    }
    assert_eq!((db.count("letters").await, db.count("matches").await), (0, 2));
    let board = get(&served.address, "/api/leaderboards/carcassonne", &[]).await.1;
    assert_eq!(
        (board.as_array().unwrap().len(), &board[0]["player"]["name"]),
        (1, &json!("Second"))
    );
    assert_eq!(get(&served.address, "/api/players?name=Erased%20player", &[]).await.1, json!([]));
}

#[tokio::test]
async fn a_malformed_address_does_not_print_its_password() {
    let db = Db::sqlite();
    let file = db.file("settings.toml", "database = postgres://ada:hunter2@localhost/play");
    for flags in
        [["--database", "postgres://localhost:1/hunter2@localhost/play"], ["--config", &file]]
    {
        let error = fail(&db, &[&["sql", "SELECT 1"], &flags[..]].concat()).await;
        assert!(!error.contains("hunter2") && error.contains("database"), "{error}");
    }
}

#[tokio::test]
#[ignore = "needs Postgres's programs, or DATABASE_URL"]
async fn an_analyst_can_create_no_table_where_postgres_lets_everyone() {
    use sqlx::{Connection, Executor, PgConnection};
    let db = Db::postgres().await;
    // The default before version 15.
    db.execute("GRANT CREATE ON SCHEMA public TO PUBLIC").await;
    let _served = Served::with(&db, "").await;
    let role = format!("tinkerer_{}", std::process::id());
    let password = succeed(&db, &["admin", "analyst", &role]).await.0;
    let mut url = url::Url::parse(db.url.as_ref().unwrap()).unwrap();
    url.set_username(&role).and(url.set_password(Some(password.trim()))).unwrap();
    let mut analyst = PgConnection::connect(url.as_str()).await.unwrap();
    analyst.execute("SET default_transaction_read_only = off").await.unwrap();
    for sql in ["CREATE TABLE mine (id INTEGER)", "CREATE TEMPORARY TABLE mine (id INTEGER)"] {
        let error = analyst.execute(sql).await.unwrap_err().to_string();
        assert!(error.contains("permission denied"), "{error}");
    }
    analyst.close().await.unwrap();
    db.execute(&format!("DROP OWNED BY {role}; DROP ROLE {role}")).await;
}
