//! Who may sit and move, and what the clock does.

use bastide_carcassonne::{Carcassonne, Move};
use bastide_client::ClientError;
use bastide_protocol::{
    Body, Encoding, MatchId, MatchSpec, Payload, Proposal, Reason, Reply, Request, Retirement,
    Seat, Status,
};
use futures_util::future::join_all;
use serde_json::json;

use crate::support::{
    Db, Duel, Rig, assert_refused, on_each_database, soon, take_turn, until, until_over,
};

on_each_database!(
    a_hundred_clients_racing_for_the_last_seat_get_one_seat,
    the_token_of_someone_who_left_cannot_move_for_the_next_occupant,
    a_retried_proposal_counts_once_even_across_a_restart,
    an_expired_clock_moves_for_the_player_and_three_forfeit,
);

fn proposal(match_id: MatchId, seat: u32, id: u64, step: Move) -> Request {
    let command = Some(Payload::new(Encoding::Binary, &step).unwrap());
    Request::Propose {
        match_id,
        proposal: Proposal { seat: Seat(seat), id, turn: None, command, reasons: None },
    }
}

async fn a_hundred_clients_racing_for_the_last_seat_get_one_seat(db: Db) {
    let rig = Rig::start(db).await;
    let host = rig.guest("Host").await;
    let (id, _) = host.create(MatchSpec::new("carcassonne", 2)).await.unwrap();
    host.join(id, None, None).await.unwrap();
    let mut racers = Vec::new();
    for _ in 0..100 {
        racers.push(rig.guest("Racer").await);
    }

    let outcomes = join_all(racers.iter().map(|racer| racer.join(id, None, None))).await;

    let (seated, refused): (Vec<_>, Vec<_>) =
        racers.iter().zip(outcomes).partition(|(_, it)| it.is_ok());
    assert_eq!((seated.len(), &seated[0].1), (1, &Ok(Seat(1))));
    refused.into_iter().for_each(|(_, outcome)| assert_refused(outcome, Reason::Taken));
    let stored = rig.db.rows("SELECT player_id FROM seats ORDER BY seat").await;
    assert_eq!(stored, json!([[host.id], [seated[0].0.id]]));
}

async fn the_token_of_someone_who_left_cannot_move_for_the_next_occupant(db: Db) {
    let rig = Rig::start(db).await;
    let (leaver, next, rival) =
        (rig.guest("Leaver").await, rig.guest("Next").await, rig.guest("Rival").await);
    let (id, _) = leaver.create(MatchSpec::new("carcassonne", 2)).await.unwrap();
    leaver.sit::<Carcassonne>(id).await.leave().await.unwrap();
    let mut table = next.sit::<Carcassonne>(id).await;
    assert_eq!(table.seat(), Some(Seat(0)));
    rival.join(id, None, None).await.unwrap();
    until(&mut table, |table| table.turn().is_some()).await;
    let step = table.replica().view().unwrap().legal()[0];

    let returned = rig.stranger().await;
    returned.sign_in(&leaver.token, None).await.unwrap();
    for client in [&leaver.client, &returned] {
        assert_refused(client.request(proposal(id, 0, 1, step)).await, Reason::NotSeated);
        assert_refused(
            client.request(Request::Resign { match_id: id, seat: Seat(0) }).await,
            Reason::NotSeated,
        );
        assert_refused(
            client.follow::<Carcassonne>(id, Some(Seat(0)), None).await,
            Reason::NotSeated,
        );
    }
    assert!(matches!(next.request(proposal(id, 0, 1, step)).await, Ok(Reply::Accepted(_))));
}

async fn a_retried_proposal_counts_once_even_across_a_restart(db: Db) {
    let rig = Rig::start(db).await;
    let Duel { id, users, mut tables } = rig.duel().await;
    until(&mut tables[0], |table| table.turn().is_some()).await;
    let request = proposal(id, 0, u64::MAX, tables[0].replica().view().unwrap().legal()[0]);

    let answers = join_all([(); 5].map(|()| users[0].request(request.clone()))).await;
    assert!(
        matches!(answers[0], Ok(Reply::Accepted(_))) && answers.iter().all(|it| *it == answers[0])
    );
    // It is the first player's turn again, so only its id marks it as a repeat.
    take_turn(&mut tables[1]).await;
    assert_eq!(users[0].request(request.clone()).await, answers[0]);
    let rig = rig.restart(async |_| {}).await;
    assert_eq!(users[0].request(request).await, answers[0]);
    assert_eq!(rig.db.count("commands WHERE kind = 'placed' AND seat = 0").await, 1);
}

async fn an_expired_clock_moves_for_the_player_and_three_forfeit(db: Db) {
    let rig = Rig::start(db).await;
    let mut duel = rig.duel_with(|spec| spec.turn_ms = Some(100)).await;
    let entries = until_over(&mut duel.tables[1]).await;

    let timeouts =
        entries.iter().filter(|entry| matches!(entry.body, Body::Moved { timeout: true, .. }));
    assert_eq!(timeouts.count(), 5);
    assert_eq!(duel.tables[1].info().seats[0].retired, Some(Retirement::Forfeited));
    let seats = rig.db.rows("SELECT retired, rank FROM seats ORDER BY seat").await;
    assert_eq!(seats, json!([["forfeited", 2], [null, 1]]));
    assert_eq!(rig.db.count("commands WHERE timeout AND kind = 'placed' AND seat = 0").await, 3);
}

#[tokio::test]
async fn moves_out_of_turn_or_against_the_rules_are_refused_and_the_match_goes_on() {
    let rig = Rig::start(Db::sqlite()).await;
    let Duel { id, users, mut tables } = rig.duel().await;
    until(&mut tables[0], |table| table.turn().is_some()).await;
    let step = tables[0].replica().view().unwrap().legal()[0];

    assert_refused(users[1].request(proposal(id, 1, 1, step)).await, Reason::OutOfTurn);
    assert_refused(users[1].request(proposal(id, 0, 1, step)).await, Reason::NotSeated);
    assert_refused(
        rig.stranger().await.request(proposal(id, 0, 1, step)).await,
        Reason::NotSignedIn,
    );
    assert_refused(
        users[0].request(proposal(id, 0, 1, Move { x: i32::MAX, ..step })).await,
        Reason::Illegal,
    );
    assert_refused(tables[0].propose(Some(step), Some("nul\0".into())).await, Reason::Invalid);
    assert_refused(tables[0].propose(Some(step), Some("x".repeat(20_000))).await, Reason::TooLarge);

    take_turn(&mut tables[0]).await;
    take_turn(&mut tables[1]).await;
    assert_eq!(rig.db.count("commands WHERE kind = 'placed'").await, 2);
}

#[tokio::test]
async fn a_bad_match_is_refused_with_its_cause() {
    let rig =
        Rig::with(Db::sqlite(), |config| config.limits.matches_per_player = 1.try_into().unwrap())
            .await;
    let user = rig.guest("Maker").await;
    let refusal = async |spec| match user.create(spec).await {
        Err(ClientError::Rejected(why)) => why.message,
        other => panic!("{other:?}"),
    };
    let good = MatchSpec::new("carcassonne", 2);
    assert!(refusal(MatchSpec::new("chess", 2)).await.contains("hosts carcassonne"));
    assert!(refusal(MatchSpec::new("carcassonne", 7)).await.contains("2 to 6 players"));
    let mut spec = good.clone();
    spec.options.set("farms", "ancient");
    assert!(refusal(spec).await.contains("first-edition"));

    let (match_id, _) = user.create(good.clone()).await.unwrap();
    assert!(refusal(good).await.contains("may have 1 matches"));
    assert_refused(user.join(match_id, Some(Seat(u32::MAX)), None).await, Reason::Invalid);
}

#[tokio::test]
async fn a_match_that_nobody_joins_expires() {
    let rig = Rig::with(Db::sqlite(), |config| config.matches.waiting_ms = 200).await;
    let user = rig.guest("Lonely").await;
    let (id, _) = user.create(MatchSpec::new("carcassonne", 2)).await.unwrap();
    let mut table = user.follow::<Carcassonne>(id, None, None).await.unwrap();
    until_over(&mut table).await;
    assert_eq!(table.info().status, Status::Aborted);
    assert_refused(user.join(id, None, None).await, Reason::NotRunning);
}

#[tokio::test]
async fn a_table_whose_seat_is_freed_says_so() {
    let rig = Rig::start(Db::sqlite()).await;
    let user = rig.guest("Fickle").await;
    let (id, _) = user.create(MatchSpec::new("carcassonne", 2)).await.unwrap();
    let mut table = user.sit::<Carcassonne>(id).await;
    table.leave().await.unwrap();
    let end = soon(async {
        loop {
            table.next().await?;
        }
    });
    assert_refused::<()>(end.await, Reason::NotSeated);
}

#[tokio::test]
async fn two_tables_of_one_client_both_get_the_whole_of_a_finished_match() {
    let rig = Rig::start(Db::sqlite()).await;
    let Duel { id, users: [user, _], tables: [own, other] } = rig.duel().await;
    other.leave().await.unwrap();
    drop(own);
    let follow = |seat| user.follow::<Carcassonne>(id, seat, None);
    let (seated, watching) = tokio::join!(follow(Some(Seat(0))), follow(None));
    for mut table in [seated.unwrap(), watching.unwrap()] {
        until_over(&mut table).await;
        assert!(table.replica().standings().is_some());
    }
}
