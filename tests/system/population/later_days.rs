//! Six of the newcomers come back on the second day, none on the third, and three on the fourth.

use std::time::{Duration, Instant};

use bastide_cli::SimulatedNetwork;
use bastide_client::Client;
use bastide_netcode::Conditions;
use bastide_protocol::{Request, Seed};
use futures_util::future::join_all;
use serde_json::json;
use tokio::time::sleep;

use super::assert_near;
use crate::support::{Db, Rig, User, take_turn, web::Script};

const RETURNING: std::ops::Range<usize> = 16..22;

fn stay(index: usize) -> Duration {
    Duration::from_millis([1000, 4000][index % 2])
}

/// Gives the time that each visit took, from outside.
pub async fn second(rig: &Rig, users: &[User]) -> Vec<Duration> {
    let visit = async |index: usize| {
        let (began, mut user) = (Instant::now(), rig.again(&users[index]).await);
        if index == RETURNING.start {
            let second_tab = rig.again(&user).await;
            join_all([user.close(), second_tab.close()]).await;
            user = rig.again(&user).await;
        }
        sleep(stay(index)).await;
        user.close().await;
        began.elapsed()
    };
    join_all(RETURNING.map(visit)).await
}

pub async fn fourth(rig: &Rig, users: &[User]) {
    let far_away = async {
        let mut link = Conditions::new(Duration::from_millis(200), 0.1);
        (link.burst, link.reordering) = (Duration::ZERO, 0.0);
        let link = SimulatedNetwork::start(rig.server.address(), link, Seed::from_number(1))
            .await
            .unwrap();
        let client = Client::connect(&link.address.to_string(), rig.trust()).await.unwrap();
        client.sign_in(&users[0].token, None).await.unwrap();
        let ping = async |number| {
            sleep(Duration::from_millis(30) * number).await;
            client.request(Request::Ping).await.unwrap()
        };
        join_all((0..200).map(ping)).await;
        client.close().await;
    };
    let over_tcp = async {
        let mut script = Script::connect(rig).await;
        script.ask(json!({"sign_in": {"token": users[16].token}})).await.unwrap();
        for _ in 0..130 {
            sleep(Duration::from_millis(50)).await;
            script.ask(json!("ping")).await.unwrap();
        }
    };
    let against_a_bot = async {
        // As a new browser does before its user logs in.
        let guest = rig.guest("On the way").await;
        guest.sign_in(&users[17].token, None).await.unwrap();
        guest.close().await;
        let players = [rig.again(&users[17]).await, rig.bot("Bot").await];
        let mut duel = crate::support::Duel::between(players, |_| {}).await;
        take_turn(&mut duel.tables[0]).await;
        join_all(duel.users.iter().map(|user| user.close())).await;
    };
    tokio::join!(far_away, over_tcp, against_a_bot);
}

pub async fn check(db: &Db, users: &[User], lengths: Vec<Duration>) {
    let cohorts =
        "SELECT days_later, cohort_size, players FROM cohorts WHERE who = 'people' ORDER BY 1";
    assert_eq!(db.rows(cohorts).await, json!([[0, 24, 24], [1, 24, 6], [2, 24, 0], [3, 24, 3]]));
    assert_eq!(db.count("newcomers WHERE who = 'people'").await, 24);
    let playing = "SELECT days_later, players FROM retention WHERE who = 'people' ORDER BY 1";
    assert_eq!(db.rows(playing).await, json!([[0, 16], [1, 0], [2, 0], [3, 1]]));

    let visit = async |index: usize, number: u32, columns: &str| {
        let id = users[index].id;
        db.rows(&format!(
            "SELECT {columns} FROM visits WHERE player_id = {id} AND number = {number}"
        ))
        .await[0]
            .clone()
    };
    for (index, length) in RETURNING.zip(lengths) {
        let row = visit(index, 2, "length_s, connections, away_s / 86400").await;
        assert_near(&row[0], stay(index).as_secs_f64()..length.as_secs_f64() + 1.0);
        assert_eq!(row[1], if index == RETURNING.start { 3 } else { 1 });
        assert_eq!(row[2].as_f64().map(f64::round), (index < 18).then_some(2.0));
    }
    let far_away = visit(0, 2, "transport, round_trip_ms, loss").await;
    assert_eq!(far_away[0], "quic");
    assert_near(&far_away[1], 180.0..400.0);
    assert_near(&far_away[2], 0.04..0.2);
    let over_tcp = visit(16, 3, "transport, round_trip_ms, loss").await;
    assert_eq!([&over_tcp[0], &over_tcp[2]], [&json!("websocket"), &json!(null)]);
    assert_near(&over_tcp[1], 0.0..2000.0);
    let all = "SELECT who, count(*) FROM visits GROUP BY 1 ORDER BY 1";
    assert_eq!(db.rows(all).await, json!([["anonymous", 2], ["bots", 1], ["people", 33]]));
}
