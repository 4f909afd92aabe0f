//! Noticing that a node has died, and finding another.

use std::time::Duration;

use bastide_protocol::{BotModel, ClientMessage, Request, ServerMessage};
use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval, sleep};

use crate::{
    BareConnection, ClientError, Trust,
    driver::Status,
    link::{Carrier, Way, unreachable},
};

const FIRST_BACKOFF: Duration = Duration::from_millis(50);
const LONGEST_BACKOFF: Duration = Duration::from_secs(2);
/// Each node has this long to answer before the next is tried too.
const HEAD_START: Duration = Duration::from_millis(250);
const LOOK: Duration = Duration::from_millis(500);
/// After so many looks that find nothing new, a node is pinged, and after so many given up. Looks
/// are counted and not time, so that a client's own pause condemns no node.
const SILENT_LOOKS: [u32; 2] = [2, 5];

/// A dead node says nothing, and QUIC's own timeout is too slow for a match that can go on elsewhere.
pub(crate) struct Watchdog {
    looks: Interval,
    received_bytes: u64,
    silent_looks: u32,
}

pub(crate) enum Sign {
    Ping,
    Dead(ClientError),
}

impl Watchdog {
    pub fn new() -> Self {
        let mut looks = interval(LOOK);
        looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { looks, received_bytes: 0, silent_looks: 0 }
    }

    /// Safe to cancel.
    pub async fn watch(&mut self, carrier: &Carrier, address: &str) -> Sign {
        loop {
            self.looks.tick().await;
            let [bytes, _] = carrier.traffic();
            let is_silent = std::mem::replace(&mut self.received_bytes, bytes) == bytes;
            self.silent_looks = if is_silent { self.silent_looks + 1 } else { 0 };
            if self.silent_looks == SILENT_LOOKS[0] {
                return Sign::Ping;
            } else if self.silent_looks >= SILENT_LOOKS[1] {
                return Sign::Dead(unreachable(address, "it has fallen silent"));
            }
        }
    }
}

/// What a new link must be like.
pub(crate) struct Reconnection {
    /// In the order in which to try them.
    pub addresses: Vec<String>,
    pub trust: Trust,
    pub relays: bool,
    /// That of the first link. Trying both would leave some on a WebSocket after every restart.
    pub way: Way,
    pub credentials: Option<(String, Option<BotModel>)>,
}

impl Reconnection {
    async fn attempt(&self, address: &str) -> Result<BareConnection, ClientError> {
        let mut link = BareConnection::open_as(address, &self.trust, self.way, self.relays).await?;
        let request = match self.credentials.clone() {
            Some((token, bot)) => Request::SignIn { token, bot },
            None => Request::Ping,
        };
        link.send(&ClientMessage::Request { id: 0, request })?;
        link.flush().await?;
        // Letters may overtake the reply, and are left on their stream until it has come.
        match link.next_command().await? {
            ServerMessage::Rejected { rejection, .. } => Err(ClientError::Dismissed(rejection)),
            ServerMessage::Redirect { .. } => Err(unreachable(address, "it takes no clients")),
            _ => Ok(link),
        }
    }

    async fn persist(
        &self,
        address: &str,
        since: Instant,
        status: &Status,
    ) -> Result<BareConnection, ClientError> {
        let mut backoff = FIRST_BACKOFF;
        loop {
            match self.attempt(address).await {
                Err(failure) if failure.may_pass() && since.elapsed() < status.patience() => {}
                outcome => return outcome,
            }
            sleep(backoff).await;
            backoff = (backoff * 2).min(LONGEST_BACKOFF);
        }
    }

    /// A new link that is signed in, or the last failure once patience has run out.
    pub async fn run(self, status: &Status) -> Result<BareConnection, ClientError> {
        let (since, this) = (Instant::now(), &self);
        let start = |(place, address): (u32, usize)| async move {
            sleep(HEAD_START * place).await;
            this.persist(&this.addresses[address], since, status).await
        };
        let mut attempts: FuturesUnordered<_> =
            (0..).zip(0..self.addresses.len()).map(start).collect();
        let mut failure = ClientError::Closed;
        while let Some(outcome) = attempts.next().await {
            match outcome {
                Ok(link) => return Ok(link),
                // The service has spoken, and its other nodes would say the same.
                Err(last) if last.reason().is_some() && !last.may_pass() => return Err(last),
                Err(last) => failure = last,
            }
        }
        Err(failure)
    }
}
