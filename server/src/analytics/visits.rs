//! Reports this node's connections to the store, which makes visits of them. No address is among what it reports.

use std::{collections::HashMap, sync::Arc};

use bastide_protocol::{Encoding, PlayerId};
use bastide_store::{self as store, Store, VisitPart, now_ms};
use parking_lot::Mutex;

use super::backlog::Backlog;
use crate::matches::client::{Client, ClientId};

/// A connection that lasts is reported this often, so a crash takes no more than this off its visit.
const REPORT_MS: u64 = 60_000;
/// Anyone can open a page, so no more visits without an account are kept in a minute.
const ANONYMOUS_PER_MINUTE: u32 = 600;

struct Connection {
    client: Arc<Client>,
    player: Option<PlayerId>,
    /// Up to when it has been reported, or else when it began.
    since_ms: u64,
    /// The packets sent and lost by then, if it has been reported.
    reported: Option<[u64; 2]>,
}

impl Connection {
    fn report(&mut self, now_ms: u64) -> VisitPart {
        let (round_trip, packets) = self.client.link_quality();
        let earlier = self.reported.replace(packets);
        let [sent, lost] = earlier.unwrap_or_default();
        VisitPart {
            player: self.player,
            transport: self.client.transport(),
            from_ms: std::mem::replace(&mut self.since_ms, now_ms).min(now_ms),
            until_ms: now_ms,
            is_first: earlier.is_none(),
            changes_account: false,
            round_trip_us: round_trip.and_then(|it| it.as_micros().try_into().ok()),
            packets: packets[0].saturating_sub(sent),
            lost_packets: packets[1].saturating_sub(lost),
        }
    }
}

#[derive(Default)]
pub(crate) struct Visits {
    open: Mutex<HashMap<ClientId, Connection>>,
    /// A minute, and the visits without an account that ended in it.
    anonymous: Mutex<(u64, u32)>,
    unstored: Backlog<VisitPart>,
}

impl Visits {
    pub fn connect(&self, client: &Arc<Client>) {
        let connection =
            Connection { client: client.clone(), player: None, since_ms: now_ms(), reported: None };
        self.open.lock().insert(client.id, connection);
    }

    /// The time before a connection's first sign-in belongs to that player's visit.
    pub fn sign_in(&self, client: ClientId, player: PlayerId) {
        let mut open = self.open.lock();
        let Some(connection) = open.get_mut(&client) else { return };
        if connection.player.is_some_and(|earlier| earlier != player) {
            self.unstored.push(VisitPart { changes_account: true, ..connection.report(now_ms()) });
            connection.reported = None;
        }
        connection.player = Some(player);
    }

    pub fn disconnect(&self, client: ClientId) {
        let Some(mut connection) = self.open.lock().remove(&client) else { return };
        let is_page = connection.client.encoding == Encoding::Json;
        if connection.player.is_some() || (is_page && self.admits_anonymous()) {
            self.unstored.push(connection.report(now_ms()));
        }
    }

    fn admits_anonymous(&self) -> bool {
        let (mut counted, minute) = (self.anonymous.lock(), now_ms() / 60_000);
        *counted = (minute, if counted.0 == minute { counted.1 + 1 } else { 1 });
        counted.1 <= ANONYMOUS_PER_MINUTE
    }

    /// Stores what has ended, and what is new or due of the connections that last.
    pub async fn store(&self, store: &Store) -> store::Result<()> {
        let now_ms = now_ms();
        for connection in self.open.lock().values_mut().filter(|it| it.player.is_some()) {
            if connection.reported.is_none() || connection.since_ms + REPORT_MS <= now_ms {
                self.unstored.push(connection.report(now_ms));
            }
        }
        while let Some(parts) = self.unstored.oldest() {
            store.note_visits(&parts).await?;
            self.unstored.remove(parts.len());
        }
        Ok(())
    }
}
