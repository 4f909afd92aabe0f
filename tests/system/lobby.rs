//! Finding opponents, ratings, and what players say to each other.

use bastide_carcassonne::Carcassonne;
use bastide_client::Notice;
use bastide_protocol::{
    Content, MatchSpec, Pairing, Reason, Reply, Request, Seat, Status, Unrated,
};
use serde_json::json;

use crate::support::{
    Db, Duel, Rig, assert_refused, notice, on_each_database, take_turn, until_over,
};

on_each_database!(
    ratings_follow_the_ranks_of_any_number_of_seats,
    letters_and_invitations_wait_for_an_absent_player,
    a_rematch_swaps_the_seats_and_keeps_them_for_its_players,
    chat_reaches_followers_and_is_repeated_to_latecomers,
);

async fn ratings_follow_the_ranks_of_any_number_of_seats(db: Db) {
    let rig = Rig::start(db).await;
    let users = [rig.guest("A").await, rig.bot("B").await, rig.guest("C").await];
    let mut ids = Vec::new();
    for seed in [None, Some(1)] {
        let mut spec = MatchSpec::new("carcassonne", 3);
        spec.seed = seed;
        let (match_id, _) = users[0].create(spec).await.unwrap();
        for user in &users {
            user.join(match_id, None, None).await.unwrap();
        }
        for (seat, user) in (0..).map(Seat).zip(&users) {
            take_turn(&mut user.follow(match_id, Some(seat), None).await.unwrap()).await;
        }
        for seat in [2, 0] {
            users[seat]
                .request(Request::Resign { match_id, seat: Seat(seat as u32) })
                .await
                .unwrap();
        }
        ids.push(match_id);
    }

    let board = rig.get("/api/leaderboards/carcassonne", None).await.1;
    let line =
        |place: usize| (board[place]["player"]["name"].clone(), board[place]["matches"].clone());
    assert_eq!([0, 1, 2].map(line), ["B", "A", "C"].map(|name| (json!(name), json!(1))));
    let rated = users[0].follow::<Carcassonne>(ids[0], None, None).await.unwrap();
    assert_eq!(json!(rated.info().seats[1].new_rating), board[0]["rating"]);
    let seeded = users[0].follow::<Carcassonne>(ids[1], None, None).await.unwrap();
    assert_eq!(
        (seeded.info().unrated, seeded.info().seats[1].new_rating),
        (Some(Unrated::Seeded), None)
    );
    let bots = rig.db.rows("SELECT DISTINCT bot_name, bot_version FROM seats WHERE seat = 1").await;
    assert_eq!(bots, json!([["tester", "7"]]));

    let newest = rig.get("/api/matches?status=finished&game=carcassonne&limit=1", None).await.1;
    let older = rig.get(&format!("/api/matches?before={}", ids[1]), None).await.1;
    assert_eq!(
        [newest, older].map(|page| json!([page[0]["id"], page[1]])),
        [1, 0].map(|i| json!([ids[i], null]))
    );
}

async fn letters_and_invitations_wait_for_an_absent_player(db: Db) {
    let rig = Rig::start(db).await;
    let (sender, absent) = (rig.guest("Sender").await, rig.guest("Absent").await);
    absent.close().await;
    let mut spec = MatchSpec::new("carcassonne", 2);
    spec.private = true;
    let (stale, fresh) =
        (sender.create(spec.clone()).await.unwrap(), sender.create(spec).await.unwrap());
    for match_id in [stale.0, fresh.0] {
        sender.request(Request::Invite { match_id, player: absent.id, seat: None }).await.unwrap();
    }
    sender.request(Request::Abort { match_id: stale.0 }).await.unwrap();
    sender
        .request(Request::Tell { player: absent.id, text: "Come <b>back</b>".into() })
        .await
        .unwrap();
    let rig = rig.restart(async |_| {}).await;

    let back = rig.stranger().await;
    back.sign_in(&absent.token, None).await.unwrap();
    let (Notice::Letter(first), Notice::Letter(second)) =
        (notice(&back).await, notice(&back).await)
    else {
        panic!()
    };
    let Content::Invitation(invitation) = first.content else { panic!() };
    assert_eq!((invitation.match_id, invitation.code.clone()), fresh);
    assert_eq!(
        (second.from.id, second.content),
        (sender.id, Content::Text("Come <b>back</b>".into()))
    );

    back.join(invitation.match_id, None, invitation.code).await.unwrap();
    back.request(Request::Dismiss { letter: second.id }).await.unwrap();
    let again = rig.stranger().await;
    again.sign_in(&absent.token, None).await.unwrap();
    back.request(Request::Tell { player: absent.id, text: "new".into() }).await.unwrap();
    assert!(
        matches!(notice(&again).await, Notice::Letter(it) if it.content == Content::Text("new".into()))
    );
}

async fn a_rematch_swaps_the_seats_and_keeps_them_for_its_players(db: Db) {
    let rig = Rig::start(db).await;
    let Duel { id: match_id, users, tables } = rig.duel().await;
    assert_refused(users[0].request(Request::Rematch { match_id }).await, Reason::NotRunning);
    tables[0].leave().await.unwrap();

    let called_off = users[1].request(Request::Rematch { match_id }).await;
    let Ok(Reply::Created { match_id: called_off, .. }) = called_off else { panic!() };
    users[1].request(Request::Abort { match_id: called_off }).await.unwrap();

    let asked = users[0].request(Request::Rematch { match_id }).await;
    let Ok(Reply::Created { match_id: sequel, .. }) = asked else { panic!() };
    let Notice::Letter(letter) = notice(&users[1]).await else { panic!() };
    assert!(matches!(letter.content, Content::Invitation(it) if it.rematch_of == Some(match_id)));
    let rig = rig.restart(async |_| {}).await;
    let stranger = rig.guest("Stranger").await;
    assert_eq!(stranger.matches().await.unwrap(), []);
    assert_refused(stranger.join(sequel, None, None).await, Reason::Taken);

    assert_eq!(users[1].request(Request::Rematch { match_id }).await, asked);
    let info = &stranger.matches().await.unwrap()[0];
    assert_eq!(info.status, Status::Running);
    assert!(info.seats.iter().map(|it| it.player.id).eq([users[1].id, users[0].id]));
}

async fn chat_reaches_followers_and_is_repeated_to_latecomers(db: Db) {
    let rig = Rig::start(db).await;
    let Duel { id: match_id, users, mut tables } = rig.duel().await;
    let lines = ["'; drop table chat; --", "good game 🏰"];
    users[0].request(Request::Say { match_id, text: lines[0].into() }).await.unwrap();
    tables[0].leave().await.unwrap();
    until_over(&mut tables[1]).await;
    users[0].request(Request::Say { match_id, text: lines[1].into() }).await.unwrap();

    let late = rig.stranger().await;
    let _watching = late.follow::<Carcassonne>(match_id, None, None).await.unwrap();
    for client in [&users[1].client, &late] {
        // A line may come both live and in the history.
        let mut heard = std::collections::BTreeMap::new();
        while heard.len() < 2 {
            let Notice::Chat(line) = notice(client).await else { panic!() };
            heard.insert(line.id, line.text);
        }
        assert!(heard.values().eq(lines));
    }
}

#[tokio::test]
async fn quick_match_pairs_people_and_offers_a_bot_to_whoever_is_left() {
    let rig = Rig::with(Db::sqlite(), |config| config.matches.bot_offer_ms = 0).await;
    let (queue, bot) = (Request::Queue { game: "carcassonne".into() }, rig.bot("Keen").await);
    bot.request(Request::Offer { game: "carcassonne".into() }).await.unwrap();
    bot.request(queue.clone()).await.unwrap();
    let (first, second) = (rig.guest("First").await, rig.guest("Second").await);

    first.request(queue.clone()).await.unwrap();
    assert!(
        matches!(notice(&first).await, Notice::Pairing(Pairing::Bot(offer)) if offer.player.id == bot.id)
    );
    second.request(queue).await.unwrap();

    for user in [&first, &second] {
        let Notice::Pairing(Pairing::Seated { match_id, seat }) = notice(user).await else {
            panic!()
        };
        let table = user.follow::<Carcassonne>(match_id, Some(seat), None).await.unwrap();
        assert_eq!((table.info().status, table.info().unrated), (Status::Running, None));
    }
    assert_eq!(rig.db.count("matches").await, 1);
}

#[tokio::test]
async fn a_pair_whose_match_cannot_be_made_yet_waits_on() {
    let rig = Rig::with(Db::sqlite(), |config| config.limits.matches = 1.try_into().unwrap()).await;
    let (blocker, pair) = (rig.duel().await, [rig.guest("One").await, rig.guest("Two").await]);
    for user in &pair {
        user.request(Request::Queue { game: "carcassonne".into() }).await.unwrap();
    }
    let early = tokio::time::timeout(std::time::Duration::from_secs(1), pair[0].notice()).await;
    assert!(early.is_err(), "{early:?}");

    blocker.tables[0].leave().await.unwrap();
    for user in &pair {
        assert!(matches!(notice(user).await, Notice::Pairing(Pairing::Seated { .. })));
    }
}
