//! Matches whose clients or regions are at other nodes.

mod clients;
pub(super) mod leased_regions;
mod mirror;
pub(super) mod proxy;
pub(super) mod region_leases;
pub(super) mod wire;

use std::sync::Arc;

use super::Matches;
use crate::cluster::streams::{Opening, Reader, write};

/// Answers the streams of a node that has been verified.
pub(crate) async fn serve(matches: Arc<Matches>, connection: quinn::Connection) {
    while let Ok((mut send, recv)) = connection.accept_bi().await {
        let (matches, mut reader) = (matches.clone(), Reader::new(recv));
        tokio::spawn(async move {
            match reader.next().await {
                Some(Opening::Match(owner, match_id)) if owner == matches.cluster.own() => {
                    clients::serve(matches, match_id, send, reader).await;
                }
                Some(Opening::Standing(asker)) => {
                    let is_gone = matches.cluster.members.borrow().member(asker).is_none();
                    write(&mut send, &[is_gone && matches.cluster.is_leased()]).await;
                }
                Some(Opening::Regions(match_id, epoch)) => {
                    if let Err(why) =
                        leased_regions::serve(matches, (match_id, epoch), send, reader).await
                    {
                        tracing::warn!(id = %match_id, "its regions are given up: {why}");
                    }
                }
                Some(Opening::Border(match_id, epoch, from)) => {
                    leased_regions::listen(&matches, (match_id, epoch), from, reader).await;
                }
                _ => {}
            }
        });
    }
}
