//! The host's notice to everyone.

use std::sync::atomic::Ordering::Relaxed;

use bastide_protocol::{Encoding, ServerMessage, api::Announcement};

use super::Net;
use crate::matches::client::Client;

impl Net {
    /// Tells the clients, if it has changed.
    pub fn set_notice(&self, notice: Option<Announcement>) {
        let mut current = self.notice.lock();
        if std::mem::replace(&mut *current, notice.clone()) != notice {
            let (message, everyone) =
                (ServerMessage::Notice { notice }, self.matches.presence.everyone());
            everyone
                .iter()
                .filter(|it| it.hears_notices.load(Relaxed))
                .for_each(|it| it.send(&message));
        }
    }

    /// Tells a client the notice, now and whenever it changes.
    pub(super) fn share_notice(&self, client: &Client) {
        let current = self.notice.lock();
        if client.encoding == Encoding::Json
            && !client.hears_notices.swap(true, Relaxed)
            && current.is_some()
        {
            client.send(&ServerMessage::Notice { notice: current.clone() });
        }
    }
}
