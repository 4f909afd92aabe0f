//! The connections of this node that have entered a tournament, and the news that they are sent.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
    time::Duration,
};

use bastide_protocol::{
    Reason, Rejection, ServerMessage,
    tournament::{Call, EntrantState, TournamentNews},
};
use bastide_store::{TournamentRecord, WaitingSeat, rejection, secret};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Tournaments;
use crate::{
    matches::client::{Client, ClientId},
    ops::patient_peers::{PatientPeer, PatientPeers},
};

const TOURNAMENTS_PER_CONNECTION: usize = 16;

/// What nodes tell each other about a tournament, which each names by its id.
#[derive(Serialize, Deserialize)]
pub(crate) enum TournamentMail {
    /// These entrants have seats.
    #[serde(rename = "tournament_calls")]
    Calls(String, Vec<(u32, Call)>),
    /// Something has changed for these entrants, or for all.
    #[serde(rename = "tournament_changed")]
    Changed(String, Option<Vec<u32>>),
}

/// A connection's part in one tournament.
pub(super) struct Entered {
    pub client: Arc<Client>,
    /// The tournament's.
    pub name: String,
    pub entrant: u32,
    /// Whether the entrant is paused when the connection ends.
    pub pauses: bool,
}

pub(crate) struct Connections {
    lists: Mutex<Lists>,
    patient_peers: Arc<PatientPeers>,
}

#[derive(Default)]
struct Lists {
    by_client: HashMap<ClientId, HashMap<String, Entered>>,
    by_entrant: HashMap<String, HashMap<u32, Vec<Arc<Client>>>>,
    patient: HashMap<ClientId, PatientPeer>,
}

/// What tells a connection from those of other nodes, and of earlier runs of this one.
fn number(client: ClientId) -> u64 {
    static OFFSET: LazyLock<u64> = LazyLock::new(|| u64::from_le_bytes(secret::random()));
    OFFSET.wrapping_add(client.0)
}

impl Lists {
    fn unlist(&mut self, id: &str, entered: &Entered) {
        let Some(entrants) = self.by_entrant.get_mut(id) else { return };
        let clients = entrants.entry(entered.entrant).or_default();
        clients.retain(|it| it.id != entered.client.id);
        if clients.is_empty() {
            entrants.remove(&entered.entrant);
        }
        if entrants.is_empty() {
            self.by_entrant.remove(id);
        }
    }
}

impl Connections {
    pub(super) fn new(patient_peers: Arc<PatientPeers>) -> Self {
        Self { lists: Mutex::default(), patient_peers }
    }

    /// The number under which a connection enters, unless it is in too many other tournaments.
    pub(super) fn number(&self, client: ClientId, id: &str) -> Result<u64, Rejection> {
        let is_full =
            |own: &HashMap<_, _>| own.len() >= TOURNAMENTS_PER_CONNECTION && !own.contains_key(id);
        if self.lists.lock().by_client.get(&client).is_some_and(is_full) {
            let why =
                format_args!("a connection may be in {TOURNAMENTS_PER_CONNECTION} tournaments");
            return Err(Reason::Limit.because(why));
        }
        Ok(number(client))
    }

    pub(super) fn add(&self, id: &str, entered: Entered) {
        let (mut lists, client, entrant) =
            (self.lists.lock(), entered.client.clone(), entered.entrant);
        if let Some(earlier) =
            lists.by_client.entry(client.id).or_default().insert(id.into(), entered)
        {
            lists.unlist(id, &earlier);
        }
        // A browser has no route.
        let peer = client.route().and_then(|route| self.patient_peers.add(route.address));
        lists.patient.extend(peer.map(|peer| (client.id, peer)));
        lists.by_entrant.entry(id.into()).or_default().entry(entrant).or_default().push(client);
    }

    fn remove(&self, client: ClientId) -> Vec<Entered> {
        let mut lists = self.lists.lock();
        lists.patient.remove(&client);
        let own = lists.by_client.remove(&client).unwrap_or_default();
        own.iter().for_each(|(id, entered)| lists.unlist(id, entered));
        own.into_values().collect()
    }

    /// Sends the news to those whom it concerns on this node.
    pub fn deliver(&self, mail: &TournamentMail) {
        let (TournamentMail::Calls(id, _) | TournamentMail::Changed(id, _)) = mail;
        let lists = self.lists.lock();
        let Some(entrants) = lists.by_entrant.get(id) else { return };
        let send = |entrant: &u32, news| {
            let message = ServerMessage::Tournament { id: id.clone(), news };
            entrants.get(entrant).into_iter().flatten().for_each(|client| client.send(&message));
        };
        match mail {
            TournamentMail::Calls(_, calls) => {
                calls
                    .iter()
                    .for_each(|(to, call)| send(to, TournamentNews::Call(call.clone().into())));
            }
            TournamentMail::Changed(_, Some(some)) => {
                some.iter().for_each(|to| send(to, TournamentNews::Changed))
            }
            TournamentMail::Changed(_, None) => {
                entrants.keys().for_each(|to| send(to, TournamentNews::Changed))
            }
        }
    }
}

impl Tournaments {
    /// Sends news to the entrants' connections, at any node.
    pub(super) fn tell(&self, mail: TournamentMail) {
        self.connections.deliver(&mail);
        self.cluster.mail_others(&mail);
    }

    /// The calls to an entrant's seats, or to those of all bots that have been awaited for `waited`.
    pub(super) async fn calls(
        &self,
        record: &TournamentRecord,
        entrant: Option<u32>,
        waited: Duration,
    ) -> Result<Vec<(u32, Call)>, Rejection> {
        let seats =
            self.store.waiting_seats(&record.name, entrant, waited).await.map_err(rejection)?;
        let mut calls = Vec::new();
        for WaitingSeat { entrant, match_id, seat, seed } in seats {
            let (info, seed) = (
                self.matches.record(match_id).await?.info,
                record.info.rules.own_bots.map(|_| seed),
            );
            calls.push((entrant, Call { info, seat, seed }));
        }
        Ok(calls)
    }

    /// A connection has ended, or acts for another account now.
    pub fn disconnect(&self, client: ClientId) {
        for Entered { name, entrant, .. } in
            self.connections.remove(client).into_iter().filter(|it| it.pauses)
        {
            let (store, from) = (self.store.clone(), [EntrantState::Active]);
            // If this fails, the bot is paused when it misses a game.
            self.ops.network.spawn(async move {
                let connection = Some(number(client));
                store
                    .set_entrant_state((&name, entrant), &from, EntrantState::Paused, connection)
                    .await
            });
        }
    }
}
