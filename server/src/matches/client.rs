//! One client's outgoing queues. Sending to them never waits.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use bastide_netcode::relay::Route;
use bastide_protocol::{Encoding, MatchId, Reason, Rejection, Reply, ServerMessage, write_frame};
use bastide_store::Transport;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::{
    runtime::Handle,
    sync::{Notify, Semaphore},
};
use web_transport_quinn::Session;

use super::{channel::Channels, remote::wire::FromMatch};
use crate::{cluster::streams::StreamSender, ops::addresses::Caller};

/// Past this many at once, a follow gets no history, only new lines.
const CHAT_READS: usize = 32;
/// Movement that waits for a WebSocket is thrown away when there is this much. It is stale by then.
const DIRECT_BYTES: usize = 8 * 1024;
/// After so many frames their connections get to send them, and moves are served.
const FRAMES_AT_ONCE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ClientId(pub u64);

/// Has the network's threads send a beat's frames. They are thus woken once, and not for each.
pub(crate) fn send_frames(network: &Handle, frames: Vec<(Arc<Client>, Vec<u8>)>) {
    if frames.is_empty() {
        return;
    }
    network.spawn(async {
        for (count, (client, frame)) in (1usize..).zip(frames) {
            client.send_datagram(frame);
            if count.is_multiple_of(FRAMES_AT_ONCE) {
                tokio::task::yield_now().await;
            }
        }
    });
}

/// The traffic classes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Class {
    Command,
    Message,
    /// Queued only where there are no datagrams.
    Direct,
}

/// What makes a [`Client`] stand for a connection to another node.
pub(crate) struct RemoteClient {
    /// Its id there.
    pub id: ClientId,
    /// The same for all who come by one stream of a trunk, and for no others.
    pub stream: u64,
    pub sender: Arc<StreamSender<FromMatch>>,
    pub route: Mutex<Option<Route>>,
}

pub(crate) struct Client {
    pub id: ClientId,
    pub encoding: Encoding,
    pub from: Caller,
    /// A permit for each chat history that is being read for it.
    pub chat_reads: Arc<Semaphore>,
    pub channels: Channels,
    /// Whether it is told the host's notice to everyone.
    pub hears_notices: AtomicBool,
    /// If it is connected to another node.
    pub remote: Option<RemoteClient>,
    /// What carries its datagrams, unless it is a WebSocket.
    quic: Option<Arc<Session>>,
    /// As its transport last measured it.
    round_trip: Mutex<Option<Duration>>,
    backlog_bytes: usize,
    /// Whole frames that wait to be written, by class.
    queues: [Queue; 3],
    closed: AtomicBool,
    closing: Notify,
}

#[derive(Default)]
struct Queue {
    frames: Mutex<Vec<u8>>,
    filled: Notify,
}

impl Client {
    pub fn new(
        encoding: Encoding,
        from: Caller,
        quic: Option<Arc<Session>>,
        backlog_bytes: usize,
    ) -> Arc<Self> {
        Arc::new(Self { quic, backlog_bytes, ..Self::bare(encoding, from) })
    }

    pub fn remote(encoding: Encoding, remote: RemoteClient) -> Arc<Self> {
        Arc::new(Self {
            remote: Some(remote),
            ..Self::bare(
                encoding,
                Caller { address: Ipv4Addr::UNSPECIFIED.into(), is_secure: false },
            )
        })
    }

    fn bare(encoding: Encoding, from: Caller) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self {
            id: ClientId(NEXT.fetch_add(1, Relaxed)),
            encoding,
            from,
            chat_reads: Semaphore::new(CHAT_READS).into(),
            channels: Channels::default(),
            hears_notices: false.into(),
            remote: None,
            quic: None,
            round_trip: Mutex::default(),
            backlog_bytes: 0,
            queues: Default::default(),
            closed: false.into(),
            closing: Notify::new(),
        }
    }

    pub fn transport(&self) -> Transport {
        match (&self.quic, self.encoding) {
            (None, _) => Transport::WebSocket,
            (Some(_), Encoding::Json) => Transport::WebTransport,
            (Some(_), Encoding::Binary) => Transport::Quic,
        }
    }

    /// What was last [noted](Self::note_round_trip). Asking does not wait for the connection.
    pub fn round_trip(&self) -> Option<Duration> {
        *self.round_trip.lock()
    }

    pub fn note_round_trip(&self, round_trip: Duration) {
        *self.round_trip.lock() = Some(round_trip);
    }

    /// Its round trip, and the packets that have been sent to it and lost. TCP does not tell those.
    pub fn link_quality(&self) -> (Option<Duration>, [u64; 2]) {
        let Some(session) = &self.quic else { return (self.round_trip(), [0, 0]) };
        let path = quinn::Connection::stats(session).path;
        (Some(path.rtt), [path.sent_packets, path.lost_packets])
    }

    /// Tells it to follow a match anew.
    pub fn tell_moved(&self, match_id: MatchId) {
        match &self.remote {
            Some(remote) => remote.sender.send(FromMatch::Moved),
            None => self.send(&ServerMessage::Moved { match_id }),
        }
    }

    /// Says that its match has no more to tell, which only another node needs to know.
    pub fn release(&self) {
        self.remote.iter().for_each(|it| it.sender.send(FromMatch::Released(it.id)));
    }

    pub fn send(&self, message: &ServerMessage) {
        let class = match message {
            ServerMessage::Letter(_)
            | ServerMessage::Chat(_)
            | ServerMessage::Reply { reply: Reply::Piece { .. }, .. } => Class::Message,
            _ => Class::Command,
        };
        match self.encoding.encode(message) {
            Ok(bytes) => self.send_encoded(class, &bytes),
            Err(error) => tracing::error!(%error, "cannot encode a message"),
        }
    }

    /// Queues a message, or drops a client that has fallen too far behind.
    pub fn send_encoded(&self, class: Class, message: &[u8]) {
        if let Some(RemoteClient { id, sender, .. }) = &self.remote {
            return sender.send(FromMatch::Message(*id, class, message.into()));
        }
        let queue = &self.queues[class as usize];
        let mut frames = queue.frames.lock();
        if self.is_closed() {
            return;
        }
        if frames.len() > self.backlog_bytes {
            *frames = Vec::new();
            drop(frames);
            let slow = Reason::TooSlow.because("the client reads too slowly");
            return self.dismiss(slow.retry_after(Duration::from_secs(1)));
        }
        write_frame(message, &mut frames);
        drop(frames);
        queue.filled.notify_one();
    }

    /// Sends movement, which may be lost.
    pub fn send_datagram(&self, datagram: Vec<u8>) {
        if let Some(session) = &self.quic {
            return drop(session.send_datagram(datagram.into()));
        } else if let Some(RemoteClient { id, sender, .. }) = &self.remote {
            return sender.send(FromMatch::Datagram(*id, datagram));
        }
        let queue = &self.queues[Class::Direct as usize];
        let mut frames = queue.frames.lock();
        if frames.len() > DIRECT_BYTES {
            frames.clear();
        }
        write_frame(&datagram, &mut frames);
        drop(frames);
        queue.filled.notify_one();
    }

    /// How its peers could reach it, unless it is a browser.
    pub fn route(&self) -> Option<Route> {
        if let Some(remote) = &self.remote {
            return *remote.route.lock();
        }
        let connection: &quinn::Connection =
            self.quic.as_ref().filter(|_| self.encoding == Encoding::Binary)?;
        let (seen, path) = (connection.remote_address(), connection.stats().path);
        let address = SocketAddr::new(seen.ip().to_canonical(), seen.port());
        Some(Route { address, loss: path.lost_packets as f32 / path.sent_packets.max(1) as f32 })
    }

    /// Ends the connection, and says why.
    pub fn dismiss(&self, why: Rejection) {
        match &self.remote {
            Some(remote) => remote.sender.send(FromMatch::Dismissed(remote.id, why)),
            None => self.close(Some(&ServerMessage::Goodbye(why))),
        }
    }

    /// Ends the connection after what is queued, and after `last`. Only the first call counts.
    pub fn close(&self, last: Option<&ServerMessage>) {
        let mut frames = self.queues[Class::Command as usize].frames.lock();
        if !self.closed.swap(true, Relaxed)
            && let Some(Ok(last)) = last.map(|last| self.encoding.encode(last))
        {
            write_frame(&last, &mut frames);
        }
        drop(frames);
        self.queues.iter().for_each(|queue| queue.filled.notify_one());
        self.closing.notify_waiters();
    }

    /// Whether it is connected to this node by QUIC or WebTransport, and so not through a proxy.
    pub fn has_own_quic(&self) -> bool {
        self.quic.is_some()
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    pub async fn closed(&self) {
        let closing = self.closing.notified();
        if !self.is_closed() {
            closing.await;
        }
    }

    /// Gives `work` up if the connection ends first.
    pub async fn while_open<T>(
        &self,
        work: impl Future<Output = Result<T, Rejection>>,
    ) -> Result<T, Rejection> {
        tokio::select! {
            outcome = work => outcome,
            () = self.closed() => Err(Reason::Unavailable.because("the connection has ended")),
        }
    }

    /// All the frames of a class that are waiting. `None` once the client is closed and none is left.
    pub async fn take(&self, class: Class) -> Option<Vec<u8>> {
        let queue = &self.queues[class as usize];
        loop {
            {
                let mut frames = queue.frames.lock();
                if !frames.is_empty() {
                    return Some(std::mem::take(&mut frames));
                } else if self.is_closed() {
                    return None;
                }
            }
            queue.filled.notified().await;
        }
    }
}
