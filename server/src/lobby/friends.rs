//! Making friends, blocking, and finding which friends are online.

use std::sync::Arc;

use bastide_protocol::{ContactState, OnlineFriend, PlayerId, Reason, Rejection, Relation};
use bastide_store::rejection;

use super::Lobby;
use crate::matches::presence::Account;

/// The most players that one may have befriended, asked or blocked.
const RELATIONS: u32 = 1000;

pub(crate) async fn relate(
    lobby: &Lobby,
    who: &Account,
    other: PlayerId,
    relation: Relation,
) -> Result<(), Rejection> {
    let own = who.player.id;
    if other == own {
        return Err(Reason::Invalid.because("that is you"));
    }
    let is_bot = lobby.accounts.profile(other).await?.player.kind.is_bot();
    if relation != Relation::Friend {
        lobby.ops.rates.messages.spend(who.payer())?;
    } else if is_bot || who.player.kind.is_bot() {
        return Err(Reason::Invalid.because("only people have friends"));
    } else {
        lobby.accounts.writer(who).await?;
        lobby.messages.check_receiver(own, other).await?;
    }
    if !lobby.store.relate(own, other, relation, RELATIONS).await.map_err(rejection)? {
        let why = format_args!("you may befriend or block {RELATIONS} players; remove one first");
        return Err(Reason::Limit.because(why));
    }
    lobby.matches.outdate_overviews(vec![own, other]);
    Ok(())
}

pub(crate) async fn online(
    lobby: Arc<Lobby>,
    own: PlayerId,
) -> Result<Vec<OnlineFriend>, Rejection> {
    let mut friends = lobby.store.contacts(own).await.map_err(rejection)?;
    let is_online = |id| {
        !lobby.matches.presence.of(id, None).is_empty()
            || (lobby.cluster.members.borrow().others())
                .any(|node| node.report.online.binary_search(&id).is_ok())
    };
    friends.retain(|it| it.state == ContactState::Friend && is_online(it.player.id));
    if friends.is_empty() {
        return Ok(Vec::new());
    }
    let ids = Vec::from_iter(friends.iter().map(|it| it.player.id));
    let seats = lobby.store.open_seats(&ids).await.map_err(rejection)?;
    // A seat is kept for whoever is away. Other nodes do not say which matches their clients follow.
    let is_there = |id, match_id| {
        let presence = &lobby.matches.presence;
        let clients = presence.of(id, None);
        clients.is_empty() || clients.iter().any(|it| presence.is_in_room(it.id, match_id))
    };
    let open_match = |id| seats.iter().find(|it| it.0 == id && is_there(id, it.1)).map(|it| it.1);
    let friends = friends.into_iter().map(|it| it.player);
    Ok(friends.map(|player| OnlineFriend { open_match: open_match(player.id), player }).collect())
}
