//! What travels on a trunk, in the binary encoding. As on the clients' wire, a released variant keeps
//! its place and its fields.

use bastide_protocol::{
    Audience, Encoding, Epoch, Follow, Frames, MatchId, PlayerId, Rejection, Reply, Seat, limits,
    motion::{Detail, relay::Route},
    write_frame,
};
use bytes::Bytes;
use quinn::{RecvStream, SendStream};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::NodeId;
use crate::{
    host::SeatingAction,
    peer::{Class, PeerId},
    presence::Account,
};

/// A stream is given up when this many messages wait for it.
const UNSENT: usize = 65_536;
const PER_WRITE: usize = 256;
/// Enough for all the regions of the largest city.
const FRAME_BYTES: usize = 8 * limits::RESPONSE_BYTES;

/// The first message of a stream.
#[derive(Serialize, Deserialize)]
pub(crate) enum Opening {
    /// It carries one match, of which this node is taken to be the host.
    Match(NodeId, MatchId),
    /// Asks whether this node has been expelled. The answer is a `bool`.
    Standing(NodeId),
    /// From a match's host, which wants to lease regions to this node. An empty frame accepts.
    Regions(MatchId, Epoch),
    /// From another tenant of that host.
    Border(MatchId, Epoch, NodeId),
}

/// To a match's host. A peer's id is that of the node by which it entered.
#[derive(Serialize, Deserialize)]
pub(crate) enum Up {
    Order(u64, Deed),
    Datagram(PeerId, Vec<u8>),
    Note(PeerId, u8, Vec<u8>),
    Route(PeerId, Route),
    Unwatch(PeerId, u8),
    Gone(PeerId),
}

/// An [`Action`](crate::host::Action) in transit.
#[derive(Serialize, Deserialize)]
pub(crate) enum Deed {
    Follow(PeerId, Encoding, Option<Account>, Follow),
    Unfollow(PeerId, Option<Seat>),
    Watch(PeerId, Option<Seat>, u8, Detail),
    Regions(PeerId),
    /// A proposal, in the encoding of its command.
    Propose(PlayerId, Encoding, Vec<u8>),
    Seating(SeatingAction),
    Speak(PlayerId),
}

/// From a match's host.
#[derive(Serialize, Deserialize)]
pub(crate) enum Down {
    Answer(u64, Result<Reply, Rejection>, Option<Audience>),
    Message(PeerId, Class, Vec<u8>),
    Datagram(PeerId, Vec<u8>),
    /// It follows no longer from this seat.
    Dropped(PeerId, Option<Seat>),
    Dismissed(PeerId, Rejection),
    /// The match is over, and it has been told all.
    Released(PeerId),
    Moved,
}

pub(crate) struct Reader {
    stream: RecvStream,
    frames: Frames,
}

impl Reader {
    pub fn new(stream: RecvStream) -> Self {
        Self { stream, frames: Frames::new(FRAME_BYTES) }
    }

    /// `None` at the stream's end, whatever the cause. Safe to cancel.
    pub async fn next<T: DeserializeOwned>(&mut self) -> Option<T> {
        Encoding::Binary.decode(&self.frame().await?).ok()
    }

    pub async fn frame(&mut self) -> Option<Bytes> {
        loop {
            if let Some(bytes) = self.frames.poll().ok()? {
                return Some(bytes);
            }
            self.frames.handle_bytes(&self.stream.read_chunk(usize::MAX, true).await.ok()??.bytes);
        }
    }
}

pub(crate) async fn write<T: Serialize>(stream: &mut SendStream, messages: &[T]) -> Option<()> {
    let mut frames = Vec::new();
    for message in messages {
        write_frame(&Encoding::Binary.encode(message).ok()?, &mut frames);
    }
    stream.write_chunk(frames.into()).await.ok()
}

/// Writes what comes from `queue` as frames, until either end is closed.
pub(crate) async fn pour(mut queue: mpsc::Receiver<Vec<u8>>, mut stream: SendStream) -> Option<()> {
    loop {
        let mut frame = Vec::new();
        write_frame(&queue.recv().await?, &mut frame);
        stream.write_chunk(frame.into()).await.ok()?;
    }
}

/// The way into a stream, which never waits.
pub(crate) struct Spout<T> {
    sender: mpsc::Sender<T>,
    burst: CancellationToken,
}

impl<T: Serialize> Spout<T> {
    /// The spout, and the work of emptying it, which ends if anything is lost.
    pub fn new(mut stream: SendStream) -> (Self, impl Future<Output = ()>) {
        let ((sender, mut queue), burst) = (mpsc::channel(UNSENT), CancellationToken::new());
        let pouring = async move {
            let mut messages = Vec::new();
            while queue.recv_many(&mut messages, PER_WRITE).await > 0 {
                write(&mut stream, &std::mem::take(&mut messages)).await?;
            }
            Some(())
        };
        let pouring = burst.clone().run_until_cancelled_owned(pouring);
        (Self { sender, burst }, async { _ = pouring.await })
    }

    pub fn send(&self, message: T) {
        if self.sender.try_send(message).is_err() {
            self.burst.cancel();
        }
    }
}
