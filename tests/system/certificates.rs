//! A certificate in the host's files as it is renewed or expires, and bots that have no UDP.

use std::{process::Stdio, time::Duration};

use bastide_client::{BareConnection, Client, Trust};
use bastide_protocol::Request;
use rcgen::{CertificateParams, KeyPair, date_time_ymd};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::{TcpListener, TcpStream},
};

use crate::support::{
    Db, Duel, Rig, User,
    process::{bastide, json_lines, succeed},
    soon, take_turn,
    web::get,
};

fn write_certificate(db: &Db, last_year: i32) {
    let (key, mut params) =
        (KeyPair::generate().unwrap(), CertificateParams::new(["127.0.0.1".into()]).unwrap());
    params.not_after = date_time_ymd(last_year, 1, 1);
    db.file("key.pem", key.serialize_pem());
    db.file("chain.pem", format!("\u{feff}{}", params.self_signed(&key).unwrap().pem()));
}

#[tokio::test]
async fn renewed_files_are_shown_without_a_restart_and_lock_no_bot_out() {
    let db = Db::sqlite();
    write_certificate(&db, 2020);
    let file = db.file(
        "settings.toml",
        "house_bots = 0\nlisten = '127.0.0.1:0'\n[tls]\ncertificate = 'chain.pem'\nkey = 'key.pem'",
    );
    let findings = soon(bastide(&db, &["doctor", "--config", &file]).output()).await.unwrap();
    assert!(
        !findings.status.success()
            && str::from_utf8(&findings.stdout).unwrap().contains("expired at 2020-01-01")
    );

    let mut serve = bastide(&db, &["serve", "--config", &file]);
    let mut server = serve.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(server.stderr.take().unwrap()).lines();
    let mut logs =
        async |text: &str| while !soon(log.next_line()).await.unwrap().unwrap().contains(text) {};
    logs("the certificate expired at 2020-01-01").await;
    let url =
        BufReader::new(server.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    let (address, trust) =
        (url.strip_prefix("https://").unwrap(), Trust::FirstUse(db.data().join("known")));
    let refusal = Client::connect(address, trust.clone()).await.err().unwrap().to_string();
    assert!(refusal.contains("clock its certificate expired"), "{refusal}");
    write_certificate(&db, 2099);
    logs("expires at 2099-01-01").await;
    let bot = async |name| User::sign_up(address, trust.clone(), name, true).await;
    let mut duel = Duel::between([bot("First").await, bot("Second").await], |_| {}).await;
    duel.users.iter().for_each(|it| it.set_patience(Duration::ZERO));

    db.file("key.pem", KeyPair::generate().unwrap().serialize_pem());
    logs("is not the key of").await;
    write_certificate(&db, 2100);
    logs("expires at 2100-01-01").await;
    let pid = rustix::process::Pid::from_raw(server.id().unwrap() as i32).unwrap();
    rustix::process::kill_process(pid, rustix::process::Signal::HUP).unwrap();
    logs("SIGHUP").await;
    take_turn(&mut duel.tables[0]).await;
    for address in [address.into(), format!("wss://{address}")] {
        Client::connect(&address, trust.clone()).await.unwrap();
    }
    let metrics = get(address, "/metrics", &[]).await.1.to_string();
    assert!(
        metrics.contains("bastide_certificate_expiry_timestamp_seconds 4102444800"),
        "{metrics}"
    );
    assert_eq!((get(address, "/healthz", &[]).await.0, get(address, "/", &[]).await.0), (200, 307));
}

#[tokio::test(flavor = "multi_thread")]
async fn where_only_tcp_gets_through_bots_play_over_a_websocket_and_check_the_same_key() {
    let rig = Rig::start(Db::sqlite()).await;
    let (listener, target) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), rig.address());
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let mut far = TcpStream::connect(&target).await.unwrap();
            tokio::spawn(async move { tokio::io::copy_bidirectional(&mut near, &mut far).await });
        }
    });
    assert!(BareConnection::open(&address, &rig.trust()).await.unwrap().is_websocket());
    assert!(!BareConnection::open(&rig.address(), &rig.trust()).await.unwrap().is_websocket());
    let url = format!("wss://{address}");
    let refusal =
        Client::connect(&url, Trust::Fingerprint(bastide_protocol::Digest::of("another"))).await;
    assert!(refusal.err().unwrap().to_string().contains("fingerprint"));

    let race = [
        "match",
        "motocross",
        "--fast",
        "--json",
        "--set",
        "laps=1",
        "--bots",
        "line",
        "--server",
        &url,
    ];
    assert!(json_lines(&succeed(&rig.db, &race).await.0)[0]["seats"][0]["race_ms"].is_u64());
    let user = async |name| {
        User::sign_up(&format!("wss://{}", rig.address()), rig.trust(), name, true).await
    };
    let mut duel = Duel::between([user("First").await, user("Second").await], |_| {}).await;
    take_turn(&mut duel.tables[0]).await;
    let _rig = rig.restart(async |_| {}).await;
    take_turn(&mut duel.tables[1]).await;
    duel.users[0].request(Request::Ping).await.unwrap();
}
