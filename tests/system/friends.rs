//! Friends, blocks, searching for players, and entering one city together.

use bastide_client::Notice;
use bastide_protocol::{
    ContactState, InvitationState, MatchSpec, Pairing, Reason, Relation, Reply, Request,
};
use futures_util::future::join_all;

use crate::support::{Db, Rig, User, assert_refused, notice, on_each_database};

on_each_database!(
    friends_enter_one_city_and_see_each_other_there,
    a_blocked_player_cannot_reach_whoever_blocked_them,
    a_search_finds_a_part_of_a_name_in_any_case,
);

async fn relate(user: &User, other: &User, relation: Relation) {
    user.request(Request::Relate { player: other.id, relation }).await.unwrap();
}

async fn contacts(user: &User) -> Vec<ContactState> {
    user.overview().await.contacts.into_iter().map(|it| it.state).collect()
}

async fn friends_enter_one_city_and_see_each_other_there(db: Db) {
    let rig = Rig::start(db).await;
    let (ada, bo, cy) = (rig.guest("Ada").await, rig.guest("Bo").await, rig.guest("Cy").await);
    relate(&ada, &bo, Relation::Friend).await;
    assert_eq!(contacts(&ada).await, [ContactState::Asked]);
    assert_eq!(contacts(&bo).await, [ContactState::Asking]);
    assert_eq!(ada.request(Request::ListFriends).await, Ok(Reply::Friends(Vec::new())));
    relate(&bo, &ada, Relation::Friend).await;
    assert_eq!(contacts(&ada).await, [ContactState::Friend]);

    let mut spec = MatchSpec::new("urban", 1);
    spec.options.set("scenario", "roam");
    spec.options.set("citizens", 10);
    let cities = join_all([&ada, &bo, &cy].map(|it| it.made(Request::Enter(spec.clone())))).await;
    assert_eq!(cities, [cities[0]; 3]);
    assert_eq!(ada.made(Request::Enter(spec)).await, cities[0]);
    assert_eq!((rig.db.count("matches").await, rig.db.count("seats").await), (1, 3));
    let seen = async || {
        let Ok(Reply::Friends(online)) = ada.request(Request::ListFriends).await else { panic!() };
        Vec::from_iter(online.iter().map(|it| (it.player.id, it.open_match)))
    };
    assert_eq!(seen().await, [(bo.id, None)], "he has a seat, but is not there");
    let _there = bo.follow::<bastide_urban::Urban>(cities[0], None, None).await.unwrap();
    assert_eq!(seen().await, [(bo.id, Some(cities[0]))]);
    let duel = Request::Enter(MatchSpec::new("carcassonne", 2));
    assert_refused(ada.request(duel).await, Reason::Invalid);

    relate(&bo, &ada, Relation::None).await;
    assert_eq!((contacts(&ada).await, contacts(&bo).await), (vec![], vec![]));
}

async fn a_blocked_player_cannot_reach_whoever_blocked_them(db: Db) {
    let rig = Rig::start(db).await;
    let (ada, pest) = (rig.guest("Ada").await, rig.guest("Pest").await);
    let spec = MatchSpec::new("carcassonne", 2);
    let challenge = Request::Challenge { player: ada.id, spec: spec.clone() };
    pest.made(challenge.clone()).await;
    relate(&pest, &ada, Relation::Friend).await;
    relate(&ada, &pest, Relation::Blocked).await;
    assert_eq!(pest.overview().await.invitations[0].state, InvitationState::Declined);
    assert_eq!(
        (contacts(&ada).await, contacts(&pest).await),
        (vec![ContactState::Blocked], vec![])
    );

    let (match_id, _) = ada.create(spec).await.unwrap();
    ada.join(match_id, None, None).await.unwrap();
    relate(&pest, &ada, Relation::None).await;
    for request in [
        challenge,
        Request::Tell { player: ada.id, text: "hey".into() },
        Request::Relate { player: ada.id, relation: Relation::Friend },
        Request::Join { match_id, seat: None, code: None },
    ] {
        assert_refused(pest.request(request).await, Reason::Forbidden);
    }

    let other = rig.guest("Other").await;
    for user in [&pest, &ada, &other] {
        user.request(Request::Queue { game: "carcassonne".into() }).await.unwrap();
    }
    // Without the block, the first two would be paired.
    assert!(matches!(notice(&other).await, Notice::Pairing(Pairing::Seated { .. })));
    relate(&ada, &pest, Relation::None).await;
    pest.join(match_id, None, None).await.unwrap();
}

async fn a_search_finds_a_part_of_a_name_in_any_case(db: Db) {
    let rig = Rig::start(db).await;
    rig.guest("x").await.register("Émile Badger").await;
    rig.guest("Amber Badger").await;
    for (text, count) in [("BADG", 2), ("%C3%A9mi", 1), ("amber%20b", 1), ("%25", 0)] {
        let found = rig.get(&format!("/api/players?search={text}"), None).await.1;
        assert_eq!(found.as_array().unwrap().len(), count, "{text}");
    }
}
