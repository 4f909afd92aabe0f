//! Passes what happens in the cluster on to the parts that it concerns.

use std::sync::Arc;

use bastide_protocol::{ServerMessage, limits::LISTED_MATCHES};
use bastide_store::Report;

use crate::{
    cluster::{Cluster, members::Members, membership::Observer},
    lobby::{Lobby, matchmaker::Matchmaker},
    matches::Matches,
    ops::Ops,
    tournaments::Tournaments,
};

pub(crate) struct ClusterEvents {
    pub ops: Arc<Ops>,
    pub cluster: Arc<Cluster>,
    pub matches: Arc<Matches>,
    pub lobby: Arc<Lobby>,
    pub matchmaker: Arc<Matchmaker>,
    pub tournaments: Arc<Tournaments>,
}

impl Observer for ClusterEvents {
    fn report(&self) -> Report {
        let (presence, mut offers) = (&self.matches.presence, self.matches.presence.offers());
        offers.sort_by_key(|(bot, _)| bot.id);
        offers.truncate(LISTED_MATCHES);
        Report {
            figures: self.ops.load.report(presence.count(), self.ops.shares.matches.held()),
            offers,
            online: presence.with_overviews(),
        }
    }

    /// A kind that only a newer release knows is dropped.
    fn handle_mail(&self, body: &str) {
        if let Ok(mail) = serde_json::from_str(body) {
            self.matches.handle_mail(mail);
        } else if let Ok(mail) = serde_json::from_str(body) {
            self.lobby.messages.handle_mail(mail);
        } else if let Ok(mail) = serde_json::from_str(body) {
            self.matchmaker.handle_mail(mail);
        } else if let Ok(mail) = serde_json::from_str(body) {
            self.tournaments.connections.deliver(&mail);
        }
    }

    fn handle_members(&self, earlier: &Members, members: &Members) {
        if members.addresses() != earlier.addresses() {
            let news = ServerMessage::Nodes(members.addresses());
            self.matches.presence.everyone().iter().for_each(|client| client.send(&news));
        }
        self.matchmaker.requeue(earlier, members);
        self.redirect_clients();
    }

    fn redirect_clients(&self) {
        for client in self.matches.presence.everyone() {
            let Some(address) = self.cluster.elsewhere(client.id.0) else { return };
            client.close(Some(&ServerMessage::Redirect { address, match_id: None }));
        }
    }
}
