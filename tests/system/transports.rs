//! Bytes that are no message, origins, and how a client knows its server.

use std::sync::Arc;

use bastide_client::{Client, ClientError, Trust};
use bastide_protocol::{
    ALPN, ClientMessage, Digest, Encoding, Frames, Reason, Request, ServerMessage, write_frame,
};
use bastide_server::Config;
use serde_json::json;
use tokio_tungstenite::tungstenite::{self, client::IntoClientRequest};
use web_transport_quinn::{Session, proto::ConnectRequest};

use crate::support::{
    Db, Rig,
    process::{bastide, fail},
    soon, take_turn,
    web::Script,
};

/// A server with a certificate for 127.0.0.1, whose authority is in `authority.pem`.
async fn certified() -> (Rig, rustls::RootCertStore) {
    let (db, mut roots) = (Db::sqlite(), rustls::RootCertStore::empty());
    let [authority_key, key] = [(); 2].map(|()| rcgen::KeyPair::generate().unwrap());
    let mut authority = rcgen::CertificateParams::default();
    authority.distinguished_name.push(rcgen::DnType::CommonName, "Test authority");
    authority.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    let root = authority.self_signed(&authority_key).unwrap();
    let leaf = rcgen::CertificateParams::new(["127.0.0.1".into()]).unwrap();
    let leaf = leaf.signed_by(&key, &rcgen::Issuer::new(authority, authority_key)).unwrap();
    for (file, pem) in [
        ("authority.pem", root.pem()),
        ("chain.pem", leaf.pem() + &root.pem()),
        ("key.pem", key.serialize_pem()),
    ] {
        std::fs::write(db.data().join(file), pem).unwrap();
    }
    roots.add(root.into()).unwrap();
    let given =
        Config::from_toml("[tls]\ncertificate = 'chain.pem'\nkey = 'key.pem'", db.data()).unwrap();
    (Rig::with(db, |config| config.tls = given.tls).await, roots)
}

fn tls(roots: &rustls::RootCertStore, protocol: &[u8]) -> rustls::ClientConfig {
    let tls = rustls::ClientConfig::builder_with_provider(
        web_transport_quinn::crypto::default_provider(),
    );
    let tls = tls.with_safe_default_protocol_versions().unwrap();
    let mut tls = tls.with_root_certificates(roots.clone()).with_no_client_auth();
    tls.alpn_protocols = vec![protocol.into()];
    tls
}

async fn dial(rig: &Rig, roots: &rustls::RootCertStore, protocol: &[u8]) -> quinn::Connection {
    let crypto = quinn::crypto::rustls::QuicClientConfig::try_from(tls(roots, protocol)).unwrap();
    let endpoint = quinn::Endpoint::client("127.0.0.1:0".parse().unwrap()).unwrap();
    let config = quinn::ClientConfig::new(Arc::new(crypto));
    endpoint.connect_with(config, rig.server.address(), "127.0.0.1").unwrap().await.unwrap()
}

fn framed(encoding: Encoding, messages: &[ClientMessage]) -> Vec<u8> {
    let mut bytes = Vec::new();
    messages.iter().for_each(|message| write_frame(&encoding.encode(message).unwrap(), &mut bytes));
    bytes
}

fn unframed(encoding: Encoding, bytes: &[u8]) -> Vec<ServerMessage> {
    let mut frames = Frames::new(usize::MAX);
    frames.handle_bytes(bytes);
    std::iter::from_fn(|| Some(encoding.decode(&frames.poll().unwrap()?).unwrap())).collect()
}

const HELLO: ClientMessage = ClientMessage::Hello { min_version: 1, max_version: 1 };

#[tokio::test]
async fn oversized_truncated_and_senseless_messages_are_refused_and_the_match_goes_on() {
    let (rig, roots) = certified().await;
    let mut duel = rig.duel().await;
    let sign_in = Request::SignIn { token: duel.users[0].token.clone(), bot: None };
    let sign_in = ClientMessage::Request { id: 1, request: sign_in };
    let greeted = framed(Encoding::Binary, &[HELLO, sign_in.clone()]);
    let future = ClientMessage::Hello { min_version: 1000, max_version: 1001 };
    for (turn, (bytes, reason)) in [
        ([&greeted[..], &u32::MAX.to_be_bytes()].concat(), Reason::TooLarge),
        ([&greeted[..], &[0, 0, 0, 9, 1, 2]].concat(), Reason::Malformed),
        ([&greeted[..], &[0, 0, 0, 2, 1, 2]].concat(), Reason::Malformed),
        ([&greeted[..], &[0, 0, 0, 12, 1, 1, 0, 253], &[255; 8]].concat(), Reason::Malformed),
        (framed(Encoding::Binary, &[HELLO, HELLO]), Reason::Malformed),
        (framed(Encoding::Binary, &[sign_in]), Reason::Malformed),
        (framed(Encoding::Binary, &[future]), Reason::Version),
    ]
    .into_iter()
    .enumerate()
    {
        let (mut send, mut recv) = dial(&rig, &roots, ALPN).await.open_bi().await.unwrap();
        send.write_all(&bytes).await.unwrap();
        send.finish().unwrap();
        let last = unframed(Encoding::Binary, &soon(recv.read_to_end(4096)).await.unwrap()).pop();
        assert!(
            matches!(&last, Some(ServerMessage::Goodbye(why)) if why.reason == reason),
            "{turn}: {last:?}"
        );
        take_turn(&mut duel.tables[turn % 2]).await;
    }
}

#[tokio::test]
async fn a_script_plays_over_a_websocket_and_is_told_what_it_got_wrong() {
    let rig = Rig::start(Db::sqlite()).await;
    let mut duel = rig.duel().await;
    let mut script = Script::connect(&rig).await;
    script.ask(json!({"sign_in": {"token": duel.users[0].token}})).await.unwrap();
    script.ask(json!({"follow": {"match_id": duel.id, "seat": 0, "views": true}})).await.unwrap();
    let propose = |command| json!({"propose": {"match_id": duel.id, "proposal": {"seat": 0, "id": 1, "command": command}}});
    assert_eq!(script.ask(propose(json!("north"))).await, Err(json!("malformed")));
    let step = script.last_update()["legal"][0].clone();
    assert!(script.ask(propose(step)).await.unwrap()["accepted"].is_number());

    for (text, reason) in [("x".repeat(17_000), "too_large"), ("[".repeat(9000), "malformed")] {
        let mut script = Script::connect(&rig).await;
        script.send(text).await;
        assert_eq!(script.wait_for("goodbye").await["reason"], reason);
    }
    take_turn(&mut duel.tables[1]).await;
}

#[tokio::test]
async fn a_foreign_page_cannot_open_a_websocket() {
    let rig =
        Rig::with(Db::sqlite(), |config| config.origins.push("https://friend.example".into()))
            .await;
    for (origin, status) in
        [(&*rig.server.url(), 101), ("https://friend.example", 101), ("https://foe.example", 403)]
    {
        let mut request = format!("ws://{}/ws", rig.address()).into_client_request().unwrap();
        request.headers_mut().insert("Origin", origin.parse().unwrap());
        let answered = match tokio_tungstenite::connect_async(request).await {
            Ok((_, response)) => response.status(),
            Err(tungstenite::Error::Http(response)) => response.status(),
            Err(other) => panic!("{other}"),
        };
        assert_eq!(answered, status, "{origin}");
    }
}

#[tokio::test]
async fn webtransport_shares_the_port_speaks_json_and_checks_origins() {
    let (rig, roots) = certified().await;
    let open = async |origin: &str| {
        let mut request =
            ConnectRequest::new(url::Url::parse(&format!("{}/wt", rig.server.url())).unwrap());
        request.headers.insert("origin", origin.parse().unwrap());
        soon(Session::connect(dial(&rig, &roots, b"h3").await, request)).await
    };
    assert!(open("https://foe.example").await.is_err());
    let session = open(&rig.server.url()).await.unwrap();
    let (mut send, mut recv) = session.open_bi().await.unwrap();
    send.write_all(&framed(Encoding::Json, &[HELLO])).await.unwrap();
    let mut reply = [0; 4 + r#"{"hello":{"version":1}}"#.len()];
    soon(recv.read_exact(&mut reply)).await.unwrap();
    assert_eq!(unframed(Encoding::Json, &reply), [ServerMessage::Hello { version: 1 }]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_given_certificate_serves_https_and_is_checked_by_its_authority() {
    use std::io::{Read, Write};
    let (rig, roots) = certified().await;
    let tls = rustls::ClientConnection::new(
        tls(&roots, b"http/1.1").into(),
        "127.0.0.1".try_into().unwrap(),
    );
    let mut https = rustls::StreamOwned::new(
        tls.unwrap(),
        std::net::TcpStream::connect(rig.address()).unwrap(),
    );
    https.write_all(b"GET /api/server HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n").unwrap();
    let mut page = String::new();
    https.read_to_string(&mut page).unwrap();
    assert!(
        page.starts_with("HTTP/1.1 200") && page.contains(r#""certificate_hashes":[]"#),
        "{page}"
    );

    let address = rig.address();
    let play =
        ["match", "carcassonne", "--bots", "random,random", "--authority", "--server", &address];
    assert!(fail(&rig.db, &play).await.contains("no trusted authority"));
    let mut vouched = bastide(&rig.db, &play);
    vouched.env("SSL_CERT_FILE", rig.db.data().join("authority.pem"));
    assert!(soon(vouched.output()).await.unwrap().status.success());
}

#[tokio::test]
async fn a_server_is_known_by_its_key_across_restarts_and_another_key_is_refused() {
    let rig = Rig::start(Db::sqlite()).await;
    let (fingerprint, known) = (rig.server.fingerprint(), rig.db.data().join("known"));
    let connect = async |rig: &Rig, trust| Client::connect(&rig.address(), trust).await.map(drop);
    let untrusted = |outcome| matches!(outcome, Err(ClientError::Untrusted { .. }));
    assert!(untrusted(connect(&rig, Trust::Fingerprint(Digest::of("another"))).await));
    assert!(untrusted(connect(&rig, Trust::Authority).await));

    let rig = rig.restart(async |_| {}).await;
    assert_eq!(connect(&rig, Trust::Fingerprint(fingerprint)).await, Ok(()));
    assert_eq!(connect(&rig, Trust::FirstUse(known.clone())).await, Ok(()));
    let pinned = std::fs::read_to_string(&known).unwrap();
    assert!(pinned.contains(&format!("{} {fingerprint}", rig.address())));

    let other = Rig::start(Db::sqlite()).await;
    std::fs::write(&known, pinned.replace(&rig.address(), &other.address())).unwrap();
    let refusal = connect(&other, Trust::FirstUse(known)).await.unwrap_err().to_string();
    assert!(refusal.contains("delete its line"), "{refusal}");
}

#[tokio::test]
async fn the_clients_routes_get_its_page_and_nothing_else_is_served() {
    let rig = Rig::start(Db::sqlite()).await;
    for path in ["/", "/m/3k9d0v7qzm?code=1"] {
        assert_eq!(rig.get(path, None).await, (200, json!("<title>Bastide</title>")));
    }
    for path in ["/bastide.db", "/../bastide.db", "/api/nothing"] {
        assert_eq!(rig.get(path, None).await.0, 404, "{path}");
    }
}
