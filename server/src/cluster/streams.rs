//! The streams of a trunk, whose messages are in the binary encoding. As on the clients' wire, a released variant keeps
//! its place and its fields.

use bastide_protocol::{Encoding, Epoch, Frames, MatchId, limits, write_frame};
use bastide_store::NodeId;
use bytes::Bytes;
use quinn::{RecvStream, SendStream};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

/// A stream is given up when this many messages wait for it.
const UNSENT: usize = 65_536;
const PER_WRITE: usize = 256;
/// Enough for all the regions of the largest city.
const FRAME_BYTES: usize = 8 * limits::RESPONSE_BYTES;

/// The first message of a stream.
#[derive(Serialize, Deserialize)]
pub(crate) enum Opening {
    /// It carries one match, of which this node is taken to be the owner.
    Match(NodeId, MatchId),
    /// Asks whether this node has been expelled. The answer is a `bool`.
    Standing(NodeId),
    /// From a match's owner, which wants to lease regions to this node. An empty frame accepts.
    Regions(MatchId, Epoch),
    /// From another tenant of that owner.
    Border(MatchId, Epoch, NodeId),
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
pub(crate) async fn send_frames(
    mut queue: mpsc::Receiver<Vec<u8>>,
    mut stream: SendStream,
) -> Option<()> {
    loop {
        let mut frame = Vec::new();
        write_frame(&queue.recv().await?, &mut frame);
        stream.write_chunk(frame.into()).await.ok()?;
    }
}

/// The way into a stream, which never waits.
pub(crate) struct StreamSender<T> {
    sender: mpsc::Sender<T>,
    overflow: CancellationToken,
}

impl<T: Serialize> StreamSender<T> {
    /// The sender, and the work of emptying it, which ends if anything is lost.
    pub fn new(mut stream: SendStream) -> (Self, impl Future<Output = ()>) {
        let ((sender, mut queue), overflow) = (mpsc::channel(UNSENT), CancellationToken::new());
        let sending = async move {
            let mut messages = Vec::new();
            while queue.recv_many(&mut messages, PER_WRITE).await > 0 {
                write(&mut stream, &std::mem::take(&mut messages)).await?;
            }
            Some(())
        };
        let sending = overflow.clone().run_until_cancelled_owned(sending);
        (Self { sender, overflow }, async { _ = sending.await })
    }

    pub fn send(&self, message: T) {
        if self.sender.try_send(message).is_err() {
            self.overflow.cancel();
        }
    }
}
