//! The limits on what one address or one account may ask for.

use std::time::Duration;

use bastide_client::{BareConnection, Client};
use bastide_protocol::{MatchSpec, Reason, Request};

use crate::support::{Db, Rig, assert_refused, soon, take_turn};

async fn metric(rig: &Rig, name: &str) -> u64 {
    let text = rig.get("/metrics", None).await.1;
    let value = text.as_str().unwrap().lines().find_map(|line| line.strip_prefix(name));
    value.unwrap().trim().parse().unwrap()
}

#[tokio::test]
async fn an_address_has_so_many_connections_over_any_transport_and_gets_its_places_back() {
    let limit = 3.try_into().unwrap();
    let rig = Rig::with(Db::sqlite(), |config| config.limits.connections_per_address = limit).await;
    let (mut duel, third) = (rig.duel().await, rig.stranger().await);

    assert!(BareConnection::open(&rig.address(), &rig.trust()).await.is_err());
    let socket = tokio_tungstenite::connect_async(format!("ws://{}/ws", rig.address())).await;
    assert!(socket.unwrap_err().to_string().contains("429"));
    take_turn(&mut duel.tables[0]).await;

    third.close().await;
    soon(async { while BareConnection::open(&rig.address(), &rig.trust()).await.is_err() {} })
        .await;
}

#[tokio::test]
async fn under_pressure_a_newcomer_proves_its_address_and_is_then_let_in() {
    let rig = Rig::with(Db::sqlite(), |config| config.limits.unproven_handshakes = 0).await;
    rig.stranger().await.request(Request::Ping).await.unwrap();
    assert!(metric(&rig, "bastide_quic_retries_total").await > 0);
}

#[tokio::test]
async fn handshakes_past_the_rate_wait_their_turn() {
    let rate = 2.try_into().unwrap();
    let rig = Rig::with(Db::sqlite(), |config| config.limits.handshakes_per_second = rate).await;
    let (address, trust) = (rig.address(), rig.trust());
    let crowd =
        futures_util::future::join_all([(); 3].map(|()| BareConnection::open(&address, &trust)))
            .await;
    assert!(crowd.iter().all(Result::is_ok));
    assert!(metric(&rig, "bastide_refused_connections_total").await > 0);
}

#[tokio::test]
async fn an_account_has_so_many_connections_and_makes_so_many_matches() {
    let rig = Rig::with(Db::sqlite(), |config| {
        config.limits.connections_per_player = 1.try_into().unwrap();
        config.limits.matches_per_minute = 2.try_into().unwrap();
    })
    .await;
    let user = rig.guest("Eager").await;
    user.set_patience(Duration::ZERO);
    assert_refused(rig.stranger().await.sign_in(&user.token, None).await, Reason::Limit);
    user.sign_in(&user.token, None).await.unwrap();

    let create = async |client: &Client| client.create(MatchSpec::new("carcassonne", 2)).await;
    create(&user).await.and(create(&user).await).unwrap();
    assert_refused(create(&user).await, Reason::Limit);
    create(&*rig.guest("Other").await).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_busy_node_has_newcomers_to_real_time_play_wait_and_no_others() {
    let rig = Rig::with(Db::sqlite(), |config| config.load.most_percent = 1).await;
    let bot = rig.bot("Rider").await;
    bot.set_patience(Duration::ZERO);
    let crowding = async {
        loop {
            let (id, _) = bot.create(MatchSpec::new("motocross", 1)).await.unwrap();
            if let Err(refusal) = bot.join(id, None, None).await {
                return refusal;
            }
        }
    };
    let bastide_client::ClientError::Rejected(refusal) = soon(crowding).await else { panic!() };
    assert!(refusal.message.contains("too busy") && refusal.retry_after_ms.is_some(), "{refusal}");
    take_turn(&mut rig.duel().await.tables[0]).await;
}
