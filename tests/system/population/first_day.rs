//! 24 newcomers come, and each gets as far as was planted. Seat 0 wins 8 of their 11 duels.

use std::time::Duration;

use bastide_carcassonne::Carcassonne;
use bastide_client::Notice;
use bastide_protocol::{MatchId, MatchSpec, Pairing, Request, Seat, Seed};
use futures_util::future::join_all;
use serde_json::json;
use tokio::time::sleep;

use super::assert_near;
use crate::support::{Db, Rig, User, notice, take_turn, web::Script};

/// Waits in the queue, gives up, and challenges another.
pub const CHALLENGER: usize = 10;
const PATIENCE: Duration = Duration::from_millis(700);

fn queue() -> Request {
    Request::Queue { game: "carcassonne".into() }
}

async fn sit([first, second]: [&User; 2]) -> MatchId {
    let (id, _) = first.create(MatchSpec::new("carcassonne", 2)).await.unwrap();
    for user in [first, second] {
        user.join(id, None, None).await.unwrap();
    }
    id
}

/// `users` are by seat.
async fn move_once(users: [&User; 2], id: MatchId) {
    let follow = async |seat: usize| {
        users[seat].follow::<Carcassonne>(id, Some(Seat(seat as u32)), None).await
    };
    for mut table in [follow(0).await.unwrap(), follow(1).await.unwrap()] {
        take_turn(&mut table).await;
    }
}

async fn finish(users: [&User; 2], match_id: MatchId, winner: usize) {
    move_once(users, match_id).await;
    let resign = Request::Resign { match_id, seat: Seat(1 - winner as u32) };
    users[1 - winner].request(resign).await.unwrap();
}

async fn challenge(from: &User, to: &User) -> (MatchId, u64, Option<String>) {
    let id = from
        .made(Request::Challenge { player: to.id, spec: MatchSpec::new("carcassonne", 2) })
        .await;
    let sent = to
        .overview()
        .await
        .invitations
        .into_iter()
        .find(|it| it.invitation.match_id == id)
        .unwrap();
    (id, sent.id, sent.invitation.code)
}

/// Gives them by their habits, all gone again.
pub async fn play(rig: &Rig) -> Vec<User> {
    let mut dice = Seed::from_number(22).dice(0);
    let mut users = Vec::new();
    for number in 0..24 {
        users.push(rig.guest(&format!("Player {number}")).await);
    }
    dice.shuffle(&mut users);
    let pair = |first: usize| [&users[first], &users[first + 1]];
    for _ in 0..2 {
        Script::connect(rig).await.ask(json!("ping")).await.unwrap();
    }

    // The first three do nothing, and the next three wait in vain.
    for user in [&users[3], &users[4], &users[5], &users[CHALLENGER]] {
        user.request(queue()).await.unwrap();
        sleep(PATIENCE).await;
        if user.id == users[5].id {
            user.close().await;
            rig.db.await_count("queue_waits WHERE outcome = 'disconnected'", 1).await;
        } else {
            user.request(Request::Unqueue).await.unwrap();
        }
    }
    let (id, _, code) = challenge(&users[CHALLENGER], &users[11]).await;
    users[11].join(id, None, code).await.unwrap();
    finish(pair(CHALLENGER), id, 0).await;

    let match_id = sit(pair(6)).await;
    users[6].request(Request::Resign { match_id, seat: Seat(0) }).await.unwrap();

    let match_id = sit(pair(8)).await;
    move_once(pair(8), match_id).await;
    for user in pair(8) {
        user.request(Request::OfferAbort { match_id, if_all_leave: false }).await.unwrap();
    }

    let mut matched = pair(12);
    join_all(matched.map(async |user| user.request(queue()).await.unwrap())).await;
    let Notice::Pairing(Pairing::Seated { match_id, seat }) = notice(matched[0]).await else {
        panic!()
    };
    matched.rotate_left(seat.index());
    finish(matched, match_id, 0).await;

    let mut winners = [0, 0, 0, 0, 0, 0, 1, 1, 1];
    dice.shuffle(&mut winners);
    for (first, winner) in [14, 16, 16, 18, 18, 20, 20, 22, 22].into_iter().zip(winners) {
        finish(pair(first), sit(pair(first)).await, winner).await;
    }
    let (_, invitation, _) = challenge(&users[20], &users[0]).await;
    users[0].request(Request::Decline { invitation }).await.unwrap();
    let (_, invitation, _) = challenge(&users[21], &users[1]).await;
    users[21].request(Request::Cancel { invitation }).await.unwrap();

    join_all(users.iter().map(|user| user.close())).await;
    users
}

pub async fn check(db: &Db) {
    let tally = async |column: &str, rest: &str| {
        db.rows(&format!("SELECT {column}, count(*) FROM {rest} GROUP BY 1 ORDER BY 1")).await
    };
    let funnel = "SELECT who, anonymous_visits, signed_up, asked, started, moved, finished_one, finished_two FROM funnel";
    assert_eq!(db.rows(funnel).await, json!([["people", 2, 24, 21, 18, 16, 14, 8]]));
    assert_eq!(
        tally("last_step", "newcomers").await,
        json!([
            ["asked", 3],
            ["finished_one", 6],
            ["finished_two", 8],
            ["moved", 2],
            ["signed_up", 3],
            ["started", 2]
        ])
    );
    assert_eq!(
        tally("outcome", "queue_waits").await,
        json!([["cancelled", 2], ["disconnected", 1], ["matched", 2], ["other_match", 1]])
    );
    let waits = "SELECT min(wait_s), count(match_id) FROM queue_waits WHERE outcome <> 'matched'";
    assert_near(&db.rows(waits).await[0][0], 0.7..5.0);
    assert_eq!(db.count("queue_waits JOIN seat_history USING (match_id, player_id)").await, 2);
    assert_eq!(
        db.rows("SELECT fate, count(*), count(answer_s) FROM challenges GROUP BY 1 ORDER BY 1")
            .await,
        json!([["accepted", 1, 1], ["cancelled", 1, 0], ["declined", 1, 1]])
    );
    assert_eq!(
        tally("end_reason", "seat_history").await,
        json!([["called_off", 3], ["declined", 1], ["resigned", 24]])
    );
    assert_eq!(
        db.count("seat_history WHERE started_at IS NOT NULL AND first_move_at IS NULL").await,
        2
    );
    let balance =
        "SELECT who, seats, seat, played, wins, fair_share FROM balance_by_seat ORDER BY seat";
    assert_eq!(
        db.rows(balance).await,
        json!([["people", 2, 0, 11, 8, 0.5], ["people", 2, 1, 11, 3, 0.5]])
    );
    assert_eq!(db.rows("SELECT resigned FROM balance ORDER BY seat").await, json!([[3], [8]]));
}
