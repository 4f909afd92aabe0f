//! Who is connected, what they follow, and which bots take challenges.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use bastide_protocol::{
    Audience, BotModel, MatchId, Occupant, Player, PlayerId, Seat, ServerMessage,
};
use dashmap::DashMap;
use serde::{Deserialize, Serialize};

use crate::{
    peer::{Peer, PeerId},
    rating::Skill,
    shares::Payer,
    store::TokenId,
};

/// For whom a connection acts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Account {
    pub player: Player,
    pub token: TokenId,
    pub bot: Option<BotModel>,
    /// As in a [`Payer`]. It does not travel between nodes.
    #[serde(skip)]
    pub address: u64,
}

impl Account {
    pub fn payer(&self) -> Payer {
        Payer { address: self.address, player: Some(self.player.id) }
    }
    /// Its player in a seat. The store fills the rating in.
    pub fn occupant(&self, seat: Seat, side: Option<u32>) -> Occupant {
        let new = Occupant::new(seat, self.player.clone(), self.bot.clone(), Skill::NEW.shown());
        Occupant { side, ..new }
    }
}

type Follows = HashMap<MatchId, HashSet<Option<Seat>>>;

#[derive(Default)]
pub(crate) struct Presence {
    connections: DashMap<PeerId, Connection>,
    players: DashMap<PlayerId, HashMap<PeerId, (Arc<Peer>, TokenId)>>,
    /// Who hears a match's chat. It outlives the match's host, so that players can talk afterwards.
    rooms: DashMap<MatchId, HashMap<PeerId, Arc<Peer>>>,
    offers: DashMap<PeerId, (Player, HashSet<String>)>,
}

struct Connection {
    peer: Arc<Peer>,
    player: Option<PlayerId>,
    follows: Follows,
}

impl Presence {
    pub fn connect(&self, peer: &Arc<Peer>) {
        let connection = Connection { peer: peer.clone(), player: None, follows: Follows::new() };
        self.connections.insert(peer.id, connection);
    }

    pub fn disconnect(&self, peer: PeerId) {
        if let Some((_, mut connection)) = self.connections.remove(&peer) {
            self.forget(&mut connection);
        }
    }

    pub fn count(&self) -> usize {
        self.connections.len()
    }

    pub fn peer(&self, id: PeerId) -> Option<Arc<Peer>> {
        Some(self.connections.get(&id)?.peer.clone())
    }

    pub fn everyone(&self) -> Vec<Arc<Peer>> {
        self.connections.iter().map(|connection| connection.peer.clone()).collect()
    }

    /// Lets a connection act for `account`. If it acted for another, gives what it followed as
    /// that one, and follows no longer.
    pub fn sign_in(&self, peer: &Arc<Peer>, account: &Account) -> Follows {
        let Some(mut connection) = self.connections.get_mut(&peer.id) else {
            return Follows::new();
        };
        let player = account.player.id;
        let other = connection.player.is_some_and(|earlier| earlier != player);
        let dropped = if other { self.forget(&mut connection) } else { Follows::new() };
        connection.player = Some(player);
        self.players.entry(player).or_default().insert(peer.id, (peer.clone(), account.token));
        dropped
    }

    fn forget(&self, connection: &mut Connection) -> Follows {
        let peer = connection.peer.id;
        self.offers.remove(&peer);
        if let Some(player) = connection.player.take() {
            self.players.remove_if_mut(&player, |_, peers| {
                peers.remove(&peer);
                peers.is_empty()
            });
        }
        connection.follows.keys().for_each(|&match_id| self.leave_room(match_id, peer));
        std::mem::take(&mut connection.follows)
    }

    /// A player's connections: those that signed in with `token`, or all.
    pub fn of(&self, player: PlayerId, token: Option<TokenId>) -> Vec<Arc<Peer>> {
        let Some(peers) = self.players.get(&player) else { return Vec::new() };
        let meant = peers.values().filter(|(_, own)| token.is_none_or(|token| token == *own));
        meant.map(|(peer, _)| peer.clone()).collect()
    }

    /// Gives `false` if the connection is gone, or follows `most` other matches.
    pub fn follow(
        &self,
        peer: &Arc<Peer>,
        match_id: MatchId,
        seat: Option<Seat>,
        most: usize,
    ) -> bool {
        let Some(mut connection) = self.connections.get_mut(&peer.id) else { return false };
        if connection.follows.len() >= most && !connection.follows.contains_key(&match_id) {
            return false;
        }
        connection.follows.entry(match_id).or_default().insert(seat);
        self.rooms.entry(match_id).or_default().insert(peer.id, peer.clone());
        true
    }

    pub fn unfollow(&self, peer: PeerId, match_id: MatchId, seat: Option<Seat>) {
        let Some(mut connection) = self.connections.get_mut(&peer) else { return };
        let Some(seats) = connection.follows.get_mut(&match_id) else { return };
        seats.remove(&seat);
        if seats.is_empty() {
            connection.follows.remove(&match_id);
            self.leave_room(match_id, peer);
        }
    }

    fn leave_room(&self, match_id: MatchId, peer: PeerId) {
        self.rooms.remove_if_mut(&match_id, |_, peers| {
            peers.remove(&peer);
            peers.is_empty()
        });
    }

    pub fn is_in_room(&self, peer: PeerId, match_id: MatchId) -> bool {
        self.rooms.get(&match_id).is_some_and(|peers| peers.contains_key(&peer))
    }

    /// Tells those who follow the match from within `audience`.
    pub fn tell_room(&self, match_id: MatchId, audience: &Audience, message: &ServerMessage) {
        let room = self.rooms.get(&match_id).map(|it| it.values().cloned().collect::<Vec<_>>());
        let hears = |peer: &Arc<Peer>| {
            let connection = self.connections.get(&peer.id);
            let seats = connection.as_ref().and_then(|it| it.follows.get(&match_id));
            seats.into_iter().flatten().any(|&seat| audience.includes(seat))
        };
        room.into_iter().flatten().filter(hears).for_each(|peer| peer.send(message));
    }

    pub fn offer(&self, peer: PeerId, bot: &Player, game: String) {
        let connection = self.connections.get(&peer);
        if connection.as_ref().is_some_and(|connection| connection.player == Some(bot.id)) {
            self.offers.entry(peer).or_insert_with(|| (bot.clone(), HashSet::new())).1.insert(game);
        }
    }

    /// Each bot that takes challenges, once for each of its games.
    pub fn offers(&self) -> Vec<(Player, String)> {
        let mut offers = HashMap::new();
        for offer in &self.offers {
            let (bot, games) = offer.value();
            offers.extend(games.iter().map(|game| ((bot.id, game.clone()), bot.clone())));
        }
        offers.into_iter().map(|((_, game), bot)| (bot, game)).collect()
    }
}
