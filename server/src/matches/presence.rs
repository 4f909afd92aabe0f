//! Who is connected, what they follow, and which bots take challenges.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use bastide_protocol::{
    Audience, BotModel, MatchId, Occupant, Player, PlayerId, Seat, ServerMessage,
};
use bastide_store::{Payer, TokenId, rating::Skill};
use dashmap::DashMap;
use serde::{Deserialize, Serialize};

use super::client::{Client, ClientId};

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
    /// An account that acts on no connection, as when the server seats it.
    pub fn offline(player: Player, bot: Option<BotModel>, address: u64) -> Self {
        Self { player, token: TokenId(0), bot, address }
    }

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
    connections: DashMap<ClientId, Connection>,
    players: DashMap<PlayerId, HashMap<ClientId, (Arc<Client>, TokenId)>>,
    /// Who hears a match's chat. It outlives the match's actor, so that players can talk afterwards.
    rooms: DashMap<MatchId, HashMap<ClientId, Arc<Client>>>,
    offers: DashMap<ClientId, (Player, HashSet<String>)>,
    /// The connections that have asked for their player's overview, and whether theirs is current.
    overviews: DashMap<ClientId, (PlayerId, bool)>,
}

struct Connection {
    client: Arc<Client>,
    player: Option<PlayerId>,
    follows: Follows,
}

impl Presence {
    pub fn connect(&self, client: &Arc<Client>) {
        let connection =
            Connection { client: client.clone(), player: None, follows: Follows::new() };
        self.connections.insert(client.id, connection);
    }

    pub fn disconnect(&self, client: ClientId) {
        if let Some((_, mut connection)) = self.connections.remove(&client) {
            self.forget(&mut connection);
        }
    }

    pub fn count(&self) -> usize {
        self.connections.len()
    }

    pub fn client(&self, id: ClientId) -> Option<Arc<Client>> {
        Some(self.connections.get(&id)?.client.clone())
    }

    pub fn everyone(&self) -> Vec<Arc<Client>> {
        self.connections.iter().map(|connection| connection.client.clone()).collect()
    }

    /// Lets a connection act for `account`. If it acted for another, gives what it followed as
    /// that one, and follows no longer.
    pub fn sign_in(&self, client: &Arc<Client>, account: &Account) -> Follows {
        let Some(mut connection) = self.connections.get_mut(&client.id) else {
            return Follows::new();
        };
        let player = account.player.id;
        let other = connection.player.is_some_and(|earlier| earlier != player);
        let dropped = if other { self.forget(&mut connection) } else { Follows::new() };
        connection.player = Some(player);
        self.players.entry(player).or_default().insert(client.id, (client.clone(), account.token));
        dropped
    }

    fn forget(&self, connection: &mut Connection) -> Follows {
        let client = connection.client.id;
        self.offers.remove(&client);
        self.overviews.remove(&client);
        if let Some(player) = connection.player.take() {
            self.players.remove_if_mut(&player, |_, clients| {
                clients.remove(&client);
                clients.is_empty()
            });
        }
        connection.follows.keys().for_each(|&match_id| self.leave_room(match_id, client));
        std::mem::take(&mut connection.follows)
    }

    /// A player's connections: those that signed in with `token`, or all.
    pub fn of(&self, player: PlayerId, token: Option<TokenId>) -> Vec<Arc<Client>> {
        let Some(clients) = self.players.get(&player) else { return Vec::new() };
        let meant = clients.values().filter(|(_, own)| token.is_none_or(|token| token == *own));
        meant.map(|(client, _)| client.clone()).collect()
    }

    /// Gives `false` if the connection is gone, or follows `most` other matches.
    pub fn follow(
        &self,
        client: &Arc<Client>,
        match_id: MatchId,
        seat: Option<Seat>,
        most: usize,
    ) -> bool {
        let Some(mut connection) = self.connections.get_mut(&client.id) else { return false };
        if connection.follows.len() >= most && !connection.follows.contains_key(&match_id) {
            return false;
        }
        connection.follows.entry(match_id).or_default().insert(seat);
        self.rooms.entry(match_id).or_default().insert(client.id, client.clone());
        true
    }

    pub fn unfollow(&self, client: ClientId, match_id: MatchId, seat: Option<Seat>) {
        let Some(mut connection) = self.connections.get_mut(&client) else { return };
        let Some(seats) = connection.follows.get_mut(&match_id) else { return };
        seats.remove(&seat);
        if seats.is_empty() {
            connection.follows.remove(&match_id);
            self.leave_room(match_id, client);
        }
    }

    fn leave_room(&self, match_id: MatchId, client: ClientId) {
        self.rooms.remove_if_mut(&match_id, |_, clients| {
            clients.remove(&client);
            clients.is_empty()
        });
    }

    /// How many matches a connection follows.
    pub fn followed(&self, client: ClientId) -> usize {
        self.connections.get(&client).map_or(0, |it| it.follows.len())
    }

    pub fn is_in_room(&self, client: ClientId, match_id: MatchId) -> bool {
        self.rooms.get(&match_id).is_some_and(|clients| clients.contains_key(&client))
    }

    /// Tells those who follow the match from within `audience`.
    pub fn tell_room(&self, match_id: MatchId, audience: &Audience, message: &ServerMessage) {
        let room = self.rooms.get(&match_id).map(|it| it.values().cloned().collect::<Vec<_>>());
        let hears = |client: &Arc<Client>| {
            let connection = self.connections.get(&client.id);
            let seats = connection.as_ref().and_then(|it| it.follows.get(&match_id));
            seats.into_iter().flatten().any(|&seat| audience.includes(seat))
        };
        room.into_iter().flatten().filter(hears).for_each(|client| client.send(message));
    }

    /// Call it before reading the overview, so that no change falls between the two.
    pub fn keep_overview(&self, client: ClientId, player: PlayerId) {
        let connection = self.connections.get(&client);
        if connection.as_ref().is_some_and(|connection| connection.player == Some(player)) {
            self.overviews.insert(client, (player, true));
        }
    }

    /// Leaves out the connections that follow the match `known`.
    pub fn outdate_overviews(&self, players: &[PlayerId], known: Option<MatchId>) {
        let clients = players.iter().flat_map(|&player| self.of(player, None));
        for client in clients.filter(|it| !known.is_some_and(|id| self.is_in_room(it.id, id))) {
            if self.overviews.get_mut(&client.id).is_some_and(|mut it| std::mem::take(&mut it.1)) {
                client.send(&ServerMessage::Changed {});
            }
        }
    }

    /// In order.
    pub fn with_overviews(&self) -> Vec<PlayerId> {
        Vec::from_iter(BTreeSet::from_iter(self.overviews.iter().map(|it| it.0)))
    }

    pub fn offer(&self, client: ClientId, bot: &Player, game: String) {
        let connection = self.connections.get(&client);
        if connection.as_ref().is_some_and(|connection| connection.player == Some(bot.id)) {
            self.offers
                .entry(client)
                .or_insert_with(|| (bot.clone(), HashSet::new()))
                .1
                .insert(game);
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
