//! Brings a match back from the store, or finds which node has it.

use std::{sync::Arc, time::Duration};

use bastide_protocol::{Epoch, MatchId, Reason, Rejection, Status};
use bastide_store::{NodeId, Payer, Record, rejection};

use super::{
    MatchActor,
    prepare::{prepare, unplayable},
};
use crate::matches::{
    Matches, Origin,
    inbox::Inbox,
    remote,
    request::{moved, players},
};

const RETRY: Duration = Duration::from_millis(500);

/// The whole life of an actor.
pub(crate) async fn run(
    matches: Arc<Matches>,
    match_id: MatchId,
    origin: Origin,
    mut inbox: Inbox,
) {
    let asker = match origin {
        Origin::Created { record, place, guests, owner } => {
            return MatchActor::new(matches, owner, *record, guests).live(inbox, Some(place)).await;
        }
        Origin::Resumed => None,
        Origin::Asked(asker) => Some(asker),
    };
    let resumed = asker.is_none();
    let failure = loop {
        match Box::pin(load(&matches, match_id, asker)).await {
            Ok(Found::At(other)) => {
                let refusal =
                    Box::pin(remote::proxy::run(&matches, match_id, other, &mut inbox)).await.err();
                return inbox.pass_on(refusal).await;
            }
            Ok(Found::Here(actor)) => {
                let Record { info, payer, .. } = &actor.record;
                let place =
                    (!info.status.is_over()).then(|| matches.ops.shares.matches.charge(*payer, 1));
                return actor.live(inbox, place).await;
            }
            // Nobody else may ever ask for it, and its clocks must run.
            Err(passing)
                if resumed
                    && passing.retry_after_ms.is_some()
                    && !matches.ops.stop.is_cancelled() =>
            {
                while let Ok(request) = inbox.requests.try_recv() {
                    request.answer.give(Err(passing.clone()));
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
    Here(Box<MatchActor>),
    At(NodeId),
}

/// Makes `own` the owner of a match's log, or says which node is.
async fn claim(
    matches: &Arc<Matches>,
    match_id: MatchId,
    own: NodeId,
) -> Result<Result<Epoch, NodeId>, Rejection> {
    if !matches.cluster.is_shared {
        return matches.store.take_over(match_id).await.map(Ok).map_err(rejection);
    }
    let successor = matches.cluster.successor(match_id).unwrap_or(own);
    match matches.store.claim(match_id, own, successor).await.map_err(rejection)? {
        Ok(epoch) if successor == own => {
            matches.ops.metrics.take_overs.inc();
            Ok(Ok(epoch))
        }
        Ok(_) => {
            matches.hand_to(successor, match_id);
            Ok(Err(successor))
        }
        Err(other) => other.filter(|&other| other != own).map(Err).ok_or_else(moved),
    }
}

async fn load(
    matches: &Arc<Matches>,
    match_id: MatchId,
    asker: Option<Payer>,
) -> Result<Found, Rejection> {
    let turn = match asker {
        Some(asker) => Some(matches.ops.shares.loads.turn(asker).await?),
        None => None,
    };
    let own = matches.cluster.own();
    let mut record = matches.record(match_id).await?;
    if !matches.games.rules(&record.info.game)?.versions().contains(&record.game_version) {
        let version = record.game_version;
        return Err(unplayable(format_args!("it was played under version {version} of the rules")));
    }
    if !record.info.status.is_over() {
        // What was read before the old owner was fenced off may not be all that it wrote.
        let epoch = match claim(matches, match_id, own).await? {
            Ok(epoch) => epoch,
            Err(other) => return Ok(Found::At(other)),
        };
        record = Record { epoch, ..matches.record(match_id).await? };
    }
    let guests = match record.rematch_of.filter(|_| record.info.status == Status::Waiting) {
        Some(earlier) => Some(players(&matches.record(earlier).await?.info)),
        None => None,
    };
    let mut actor = Box::new(MatchActor::new(matches.clone(), own, record, guests));
    actor.is_resumed = true;
    let (record, is_over) = (&actor.record, actor.record.info.status.is_over());
    if record.info.seed_hash.is_some() && (is_over || !actor.is_costly()) {
        // A costly one waits in another line, and its actor loads it if it is still running.
        let _turn = turn.filter(|_| !actor.is_costly());
        let payer = asker.filter(|_| is_over).unwrap_or(record.payer);
        match prepare(matches.clone(), record.clone(), payer, true, actor.clock.now()).await {
            Ok(mut prepared) => {
                actor.give_grace(&mut *prepared.post);
                actor.load_post(prepared);
            }
            Err(refusal) if refusal.reason != Reason::Version => return Err(refusal),
            // Its result can still be told.
            Err(_) if is_over => {}
            Err(refusal) => {
                release(matches, match_id, own).await;
                return Err(refusal);
            }
        }
    }
    Ok(Found::Here(actor))
}

/// Lets another node try a match that this one cannot run.
pub(super) async fn release(matches: &Arc<Matches>, match_id: MatchId, own: NodeId) {
    if matches.cluster.is_shared {
        let matches = matches.clone();
        let releasing = matches
            .ops
            .network
            .clone()
            .spawn(async move { matches.store.release(match_id, own).await });
        let _ = releasing.await;
    }
}
