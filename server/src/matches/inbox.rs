//! The queue of requests to one match.

use std::sync::Arc;

use bastide_protocol::{MatchId, Rejection};
use tokio::sync::mpsc::{self, error::TrySendError};

use super::{Matches, request::MatchRequest};
use crate::ops::unavailable;

/// Past this many requests that a match has not read, more are refused. Nobody ever waits for a match.
pub(super) const INBOX: usize = 4096;

/// An actor's requests. Closing or dropping it takes the actor out of the registry.
pub(crate) struct Inbox {
    /// Boxed, since a channel keeps room for dozens.
    pub requests: mpsc::Receiver<Box<MatchRequest>>,
    pub matches: Arc<Matches>,
    pub match_id: MatchId,
}

impl Inbox {
    /// Takes no more requests. Those that are in can still be read.
    pub fn close(&mut self) {
        self.requests.close();
        self.matches.inboxes.remove_if(&self.match_id, |_, inbox| inbox.is_closed());
    }

    /// Closes, and gives what is in to whoever has the match next, or else the `refusal`.
    pub async fn pass_on(&mut self, refusal: Option<Rejection>) {
        self.close();
        while let Some(request) = self.requests.recv().await {
            match &refusal {
                Some(refusal) => request.answer.give(Err(refusal.clone())),
                None => self.matches.send(self.match_id, *request),
            }
        }
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.close();
    }
}

/// Gives the request back if the actor has left.
pub(super) fn deliver(
    inbox: &mpsc::Sender<Box<MatchRequest>>,
    request: MatchRequest,
) -> Option<MatchRequest> {
    match inbox.try_send(request.into()).err()? {
        TrySendError::Closed(request) => return Some(*request),
        TrySendError::Full(request) => {
            request
                .answer
                .give(Err(unavailable(format_args!("{INBOX} requests are waiting for the match"))));
        }
    }
    None
}
