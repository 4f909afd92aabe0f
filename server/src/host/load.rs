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
    let mut record = node.record(match_id).await?;
    if !node.rules(&record.info.game)?.versions().contains(&record.game_version) {
        let version = record.game_version;
        return Err(unplayable(format_args!("it was played under version {version} of the rules")));
    }
    if !record.info.status.is_over() {
        // What was read before the old owner was fenced off may not be all that it wrote.
        let epoch = match claim(node, match_id, own).await? {
            Ok(epoch) => epoch,
            Err(other) => return Ok(Found::At(other)),
        };
        record = Record { epoch, ..node.record(match_id).await? };
    }
    let rebuilt = rebuild(node, own, record).await;
    if node.cluster.is_shared && rebuilt.as_ref().is_err_and(|it| it.retry_after_ms.is_none()) {
        node.store.release(match_id, own).await.map_err(rejection)?;
    }
    rebuilt.map(|host| Found::Here(host.into()))
}

/// Such a match stays as it is stored, for a release that can replay it.
fn unplayable(why: impl std::fmt::Display) -> Rejection {
    Reason::Version
        .because(format_args!("this server cannot replay the match, and keeps it as it is: {why}"))
}

async fn rebuild(node: &Arc<Node>, own: NodeId, record: Record) -> Result<Host, Rejection> {
    let (store, match_id) = (&node.store, record.info.id);
    let guests = match record.rematch_of.filter(|_| record.info.status == Status::Waiting) {
        Some(earlier) => Some(players(&node.record(earlier).await?.info)),
        None => None,
    };
    let options = node.furnish(&record.info).await;
    let options =
        options.map_err(|it| if it.retry_after_ms.is_some() { it } else { unplayable(it) })?;
    let mut host = Host::new(node.clone(), own, record, options, guests);
    let Record { info, transient, .. } = &host.record;
    let is_over = info.status.is_over();
    if *transient && !node.is_transient && !is_over {
        host.doom = Some("the command that played it has stopped".into());
    } else if info.seed_hash.is_some() {
        let snapshot = store.snapshot(match_id).await.map_err(rejection)?;
        let after =
            snapshot.as_ref().map_or(0, |it| it.seq.0.saturating_sub(CATCH_UP_ENTRIES as u64));
        let entries = store.entries(match_id, Seq(after), u32::MAX).await.map_err(rejection)?;
        if let Err(cause) = host.attempt(|host| host.recover(snapshot, entries)) {
            tracing::error!(id = %match_id, "the match cannot be replayed: {cause}");
            if !is_over {
                return Err(unplayable("its log or its saved state does not fit the rules"));
            }
        }
    }
    Ok(host)
}
