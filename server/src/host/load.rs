//! Brings a match back from the store, or finds which node has it.

use std::{sync::Arc, time::Duration};

use bastide_protocol::{Epoch, MatchId, Reason, Rejection, Seq, Status, limits::CATCH_UP_ENTRIES};

use super::{Allowance, Host, Origin, moved, players, proxy, registry::Inbox};
use crate::{
    cluster::{Mail, NodeId},
    metrics::Tally,
    node::Node,
    store::{Record, rejection},
};

const RETRY: Duration = Duration::from_millis(500);

/// The whole life of a host.
pub(super) async fn host(node: Arc<Node>, match_id: MatchId, origin: Origin, mut inbox: Inbox) {
    let turn = match origin {
        Origin::Created { record, options, allowance, guests, owner } => {
            let host = Host::new(node, owner, *record, options, guests);
            return host.live(inbox, Some(allowance)).await;
        }
        Origin::Resumed => None,
        Origin::Asked(turn) => Some(turn),
    };
    let resumed = turn.is_none();
    let failure = loop {
        match Box::pin(load(&node, match_id)).await {
            Ok(Found::At(other)) => {
                drop(turn);
                let refusal = Box::pin(proxy::run(&node, match_id, other, &mut inbox)).await.err();
                return inbox.pass_on(refusal).await;
            }
            Ok(Found::Here(host)) => {
                drop(turn);
                let info = &host.record.info;
                let counted =
                    (!info.status.is_over()).then(|| Allowance::granted(&node, info.creator));
                return host.live(inbox, counted).await;
            }
            // Nobody else may ever ask for it, and its clocks must run.
            Err(passing)
                if resumed && passing.retry_after_ms.is_some() && !node.stop.is_cancelled() =>
            {
                while let Ok(order) = inbox.orders.try_recv() {
                    order.answer.give(Err(passing.clone()));
                }
                tokio::time::sleep(RETRY).await;
            }
            Err(failure) => break failure,
        }
    };
    if resumed {
        tracing::warn!(id = %match_id, "the match is not resumed: {failure}");
    }
    inbox.pass_on(Some(failure)).await;
}

enum Found {
    Here(Box<Host>),
    At(NodeId),
}

/// Makes `own` the owner of a match's log, or says which node is.
async fn claim(
    node: &Arc<Node>,
    match_id: MatchId,
    own: NodeId,
) -> Result<Result<Epoch, NodeId>, Rejection> {
    if !node.cluster.is_shared {
        return node.store.take_over(match_id).await.map(Ok).map_err(rejection);
    }
    let heir = node.cluster.successor(match_id).unwrap_or(own);
    match node.store.claim(match_id, own, heir).await.map_err(rejection)? {
        Ok(epoch) if heir == own => {
            node.metrics.count(Tally::TakeOvers);
            Ok(Ok(epoch))
        }
        Ok(_) => {
            node.mail(heir, Mail::Adopt(match_id));
            Ok(Err(heir))
        }
        Err(other) => other.filter(|&other| other != own).map(Err).ok_or_else(moved),
    }
}

async fn load(node: &Arc<Node>, match_id: MatchId) -> Result<Found, Rejection> {
    let own = node.cluster.own();
    let (store, mut record) = (&node.store, node.record(match_id).await?);
    if record.game_version > node.rules(&record.info.game)?.version() {
        return Err(Reason::Version.because("a newer release of the server played this match"));
    }
    if !record.info.status.is_over() {
        // What was read before the old owner was fenced off may not be all that it wrote.
        let epoch = match claim(node, match_id, own).await? {
            Ok(epoch) => epoch,
            Err(other) => return Ok(Found::At(other)),
        };
        record = Record { epoch, ..node.record(match_id).await? };
    }
    let guests = match record.rematch_of.filter(|_| record.info.status == Status::Waiting) {
        Some(earlier) => Some(players(&node.record(earlier).await?.info)),
        None => None,
    };
    let options = node.furnish(&record.info).await?;
    if record.info.seed_hash.is_none() {
        return Ok(Found::Here(Host::new(node.clone(), own, record, options, guests).into()));
    }
    let snapshot = store.snapshot(match_id).await.map_err(rejection)?;
    let after = snapshot.as_ref().map_or(0, |it| it.seq.0.saturating_sub(CATCH_UP_ENTRIES as u64));
    let entries = store.entries(match_id, Seq(after), u32::MAX).await.map_err(rejection)?;
    let mut host = Host::new(node.clone(), own, record, options, guests);
    host.guarded(|host| host.recover(snapshot, entries));
    Ok(Found::Here(host.into()))
}
