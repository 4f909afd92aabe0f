//! An expert's remarks on matches that are over. They are worked out when first asked for.

use std::{collections::BTreeMap, sync::Arc};

use bastide_protocol::{
    Entry, Game, MatchId, MatchInfo, Reason, Rejection, RuleError, Seq, api::Remark,
};
use quick_cache::sync::Cache;
use tokio::sync::{Mutex, Semaphore};

use crate::{
    node::{Node, unavailable},
    store::{StoredEntry, rejection},
};

const CACHED: usize = 256;
/// One is made at a time, and so many requests may wait.
const WAITING: usize = 8;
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
    reviewers: BTreeMap<&'static str, Reviewer>,
    made: Cache<MatchId, Vec<Remark>>,
    waiting: Semaphore,
    turn: Arc<Mutex<()>>,
}

impl Reviews {
    pub fn new(reviewers: BTreeMap<&'static str, Reviewer>) -> Self {
        let (made, waiting) = (Cache::new(CACHED), Semaphore::new(WAITING));
        Self { reviewers, made, waiting, turn: Arc::default() }
    }
}

impl Node {
    pub async fn review(self: Arc<Self>, info: MatchInfo) -> Result<Vec<Remark>, Rejection> {
        let Reviews { reviewers, made, waiting, turn } = &self.reviews;
        let reviewer = (reviewers.get(&*info.game).filter(|_| info.seed_hash.is_some()).cloned())
            .ok_or_else(|| Reason::NotFound.because("no expert reviews this match"))?;
        if let Some(remarks) = made.get(&info.id) {
            return Ok(remarks);
        }
        let _place = waiting.try_acquire().map_err(|_| unavailable("the expert is busy"))?;
        let turn = turn.clone().lock_owned().await;
        if let Some(remarks) = made.get(&info.id) {
            return Ok(remarks);
        }
        let (stored, node) =
            (self.store.entries(info.id, Seq(0), ENTRIES).await.map_err(rejection)?, self.clone());
        // It keeps the turn, and its result, even if the asker hangs up.
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            reviewer(&info, stored).inspect(|it| node.reviews.made.insert(info.id, it.clone()))
        });
        let failed = |why: &dyn std::fmt::Display| {
            Reason::Internal.because(format!("the review failed: {why}"))
        };
        work.await.map_err(|why| failed(&why))?.map_err(|why| failed(&why))
    }
}
