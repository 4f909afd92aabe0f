//! One link to a peer. The end that is fed chooses one of the connections that have opened, and says
//! on it which chunk it wants; the other then sends them in frames. If anything fails the line just
//! ends, for the server notices that its child hears nothing.

use std::{error::Error, sync::Arc, time::Duration};

use bastide_netcode::relay::PeerLink;
use bastide_protocol::{Frames, limits, write_frame};
use futures_util::{StreamExt, stream::FuturesUnordered};

use super::{Shared, peer_pool::Wire};

/// The end that feeds dials after this long, which spares a handshake where no NAT is in the way.
const HEAD_START: Duration = Duration::from_millis(200);

pub(super) type Failure = Box<dyn Error + Send + Sync>;

pub(super) async fn run(shared: Arc<Shared>, line: PeerLink) {
    let carrying = async {
        let (wire, wanted) = open(&shared, &line).await?;
        if line.feeds {
            feed(&shared, &line, wire, wanted).await
        } else {
            listen(&shared, &line, wire).await
        }
    };
    if let Err(why) = carrying.await {
        tracing::debug!("the link to the peer at {} has ended: {why}", line.address);
    }
}

/// Both ends dial, since either may be the one that a NAT lets through.
async fn open(shared: &Shared, line: &PeerLink) -> Result<(Wire, u64), Failure> {
    let mut calls = shared.peer_pool.expect(line)?;
    let dialling = async {
        if line.feeds {
            tokio::time::sleep(HEAD_START).await;
        }
        shared.peer_pool.dial(line).await
    };
    let (mut is_dialling, mut asked) = (true, FuturesUnordered::new());
    tokio::pin!(dialling);
    loop {
        let mut wire = tokio::select! {
            dialled = &mut dialling, if is_dialling => {
                is_dialling = false;
                let Ok(wire) = dialled else { continue };
                wire
            }
            wire = calls.next() => wire,
            Some(Some(chosen)) = asked.next() => return Ok(chosen),
        };
        if !line.feeds {
            let wanted = shared.relay.lock().wanted(line.region);
            wire.send.write_all(&wanted.to_le_bytes()).await?;
            return Ok((wire, wanted));
        }
        asked.push(async move {
            let mut wanted = [0; 8];
            wire.recv.read_exact(&mut wanted).await.ok()?;
            Some((wire, u64::from_le_bytes(wanted)))
        });
    }
}

/// A peer who reads slowly holds up this task alone, and nothing queues for it.
async fn feed(
    shared: &Shared,
    line: &PeerLink,
    mut wire: Wire,
    mut wanted: u64,
) -> Result<(), Failure> {
    let mut news = shared.news.subscribe();
    loop {
        let chunk = shared.relay.lock().poll_chunk(line.region, &mut wanted);
        let Some(chunk) = chunk else {
            news.changed().await?;
            continue;
        };
        let mut frame = Vec::new();
        match &*shared.peer_pool.tamper.lock() {
            Some(tamper) => {
                tamper(chunk.to_vec()).iter().for_each(|it| write_frame(it, &mut frame))
            }
            None => write_frame(&chunk, &mut frame),
        }
        wire.send.write_chunk(frame.into()).await?;
    }
}

async fn listen(shared: &Shared, line: &PeerLink, mut wire: Wire) -> Result<(), Failure> {
    let mut frames = Frames::new(limits::RESPONSE_BYTES);
    while let Some(read) = wire.recv.read_chunk(usize::MAX, true).await? {
        frames.handle_bytes(&read.bytes);
        while let Some(chunk) = frames.poll()? {
            shared.change(|relay, now| relay.handle_chunk(line.ticket, &chunk, now))?;
            // A backlog is hundreds of signatures.
            tokio::task::coop::consume_budget().await;
        }
        shared.news.send_replace(());
    }
    Ok(())
}
