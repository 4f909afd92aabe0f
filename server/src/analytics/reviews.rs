//! An expert's remarks on matches that are over. They are worked out when first asked for.

use std::{collections::BTreeMap, sync::Arc};

use bastide_protocol::{
    Entry, Game, MatchId, MatchInfo, Reason, Rejection, RuleError, Seq, api::Remark,
};
use bastide_store::{Payer, Store, StoredEntry, rejection};
use quick_cache::sync::Cache;

use crate::ops::Ops;

const CACHED: usize = 256;
const ENTRIES: u32 = 10_000;

/// From a match's options, its number of seats and its public log to a remark on each move.
pub type Expert<G> =
    fn(&<G as Game>::Options, u32, &[Entry<<G as Game>::Event>]) -> Result<Vec<Remark>, RuleError>;

pub(crate) type Reviewer =
    Arc<dyn Fn(&MatchInfo, Vec<StoredEntry>) -> Result<Vec<Remark>, RuleError> + Send + Sync>;

pub(crate) fn reviewer<G: Game>(expert: Expert<G>) -> Reviewer {
    Arc::new(move |info, stored| {
        let mut log = Vec::new();
        for stored in stored {
            let logged = stored.read().map_err(RuleError::new)?;
            log.extend(logged.audience.includes(None).then_some(logged.entry));
        }
        expert(&info.options.read().map_err(RuleError::new)?, info.seats.len() as u32, &log)
    })
}

pub(crate) struct Reviews {
    ops: Arc<Ops>,
    store: Store,
    reviewers: BTreeMap<&'static str, Reviewer>,
    made: Cache<MatchId, Vec<Remark>>,
}

impl Reviews {
    pub fn new(
        ops: Arc<Ops>,
        store: Store,
        reviewers: BTreeMap<&'static str, Reviewer>,
    ) -> Arc<Self> {
        Arc::new(Self { ops, store, reviewers, made: Cache::new(CACHED) })
    }

    pub async fn review(
        self: Arc<Self>,
        info: MatchInfo,
        payer: Payer,
    ) -> Result<Vec<Remark>, Rejection> {
        let Self { reviewers, made, .. } = &*self;
        let reviewer = (reviewers.get(&*info.game).filter(|_| info.seed_hash.is_some()).cloned())
            .ok_or_else(|| Reason::NotFound.because("no expert reviews this match"))?;
        if let Some(remarks) = made.get(&info.id) {
            return Ok(remarks);
        }
        let (id, game, store, reviews) =
            (info.id, info.game.clone(), self.store.clone(), self.clone());
        let read = async move { store.entries(id, Seq(0), ENTRIES).await.map_err(rejection) };
        let stored = self.ops.shares.browse(payer, read).await?;
        // Another may have made it while this one waited.
        let work = move || reviews.made.get_or_insert_with(&id, || reviewer(&info, stored));
        let made = self.ops.shares.work(&game, payer, work).await?;
        made.map_err(|why| Reason::Internal.because(format_args!("the review failed: {why}")))
    }
}
