//! Builds the frames of this node's clients in a crowded match that another node hosts.

use std::{sync::Arc, time::Instant};

use bastide_protocol::MatchId;
use bytes::Bytes;
use tokio::sync::mpsc;

use crate::{
    cluster::trunk::Failure,
    matches::{
        Matches,
        client::{ClientId, send_frames},
    },
};

/// A mirror that is this many beats behind is given up, and its clients follow the match anew.
const QUEUED: usize = 128;

/// The host's next update, and the clients' datagrams since the one before.
pub(super) struct Work {
    pub update: Vec<u8>,
    pub datagrams: Vec<(ClientId, Bytes)>,
}

/// Starts a mirror of the match, unless its movement cannot be mirrored. It runs until the sender is dropped.
pub(super) async fn start(
    matches: Arc<Matches>,
    match_id: MatchId,
) -> Result<Option<mpsc::Sender<Work>>, Failure> {
    let (record, shares) = (matches.record(match_id).await?, &matches.ops.shares);
    let (rules, game) = (matches.games.rules(&record.info.game)?.clone(), record.info.game.clone());
    if !record.info.open || record.info.fast {
        return Ok(None);
    }
    let (options, scenery) = matches.sceneries.furnish(&record.info, record.payer).await?;
    let memory = shares.memory.claim(record.payer, rules.footprint(&options).state as u64)?;
    let make = move || rules.mirror(&options);
    let Some(mut mirror) = shares.work(&game, record.payer, make).await?? else { return Ok(None) };

    let (sender, mut queue) = mpsc::channel(QUEUED);
    shares.background.clone().spawn(async move {
        let (_held, mut waiting) = ((scenery, memory), Vec::new());
        // One that has fallen behind takes in all that waits, and builds frames for the last alone.
        while queue.recv_many(&mut waiting, QUEUED).await > 0 {
            let began = Instant::now();
            for Work { update, datagrams } in waiting.drain(..) {
                datagrams
                    .iter()
                    .for_each(|(client, bytes)| mirror.handle_datagram(client.0, bytes));
                if let Err(why) = mirror.handle_update(&update) {
                    return tracing::error!(id = %match_id, "its mirror failed: {why}");
                }
            }
            let addressed =
                |(client, frame)| Some((matches.presence.client(ClientId(client))?, frame));
            send_frames(
                &matches.ops.network,
                mirror.frames().into_iter().filter_map(addressed).collect(),
            );
            matches.ops.metrics.add_counts(&game, &mirror.take_counts());
            matches.ops.load.note_paced(began.elapsed());
        }
    });
    Ok(Some(sender))
}
