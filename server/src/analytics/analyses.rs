//! A game's own analysis of a track or a map. It is worked out when first asked for.

use std::{collections::BTreeMap, sync::Arc};

use bastide_protocol::{Digest, Game, Reason, Rejection, RuleError};
use bastide_store::Payer;
use bytes::Bytes;

use crate::{
    matches::{
        rules::LoadedOptions,
        scenery::{Sceneries, Weighed, weighed},
    },
    ops::Ops,
};

const CACHED_BYTES: u64 = 16 << 20;

/// From the default options, furnished with a scenery, to the text of a JSON object about that scenery.
pub type Analysis<G> = fn(&<G as Game>::Options) -> Result<String, RuleError>;

pub(crate) type Analyser = Arc<dyn Fn(&LoadedOptions) -> Result<String, RuleError> + Send + Sync>;

pub(crate) fn analyser<G: Game>(analysis: Analysis<G>) -> Analyser {
    Arc::new(move |options| analysis(options.of::<G>()?))
}

pub(crate) struct Analyses {
    ops: Arc<Ops>,
    sceneries: Arc<Sceneries>,
    analysers: BTreeMap<&'static str, Analyser>,
    made: Weighed<(String, Digest), Bytes>,
}

impl Analyses {
    pub fn new(
        ops: Arc<Ops>,
        sceneries: Arc<Sceneries>,
        analysers: BTreeMap<&'static str, Analyser>,
    ) -> Arc<Self> {
        Arc::new(Self { ops, sceneries, analysers, made: weighed(CACHED_BYTES) })
    }

    pub async fn analysis(
        self: Arc<Self>,
        game: &str,
        hash: Digest,
        payer: Payer,
    ) -> Result<Bytes, Rejection> {
        let analyser = (self.analysers.get(game).cloned())
            .ok_or_else(|| Reason::NotFound.because(format_args!("{game} has no analysis")))?;
        self.sceneries.require_scenery(hash).await?;
        let (key, analyses) = ((game.to_string(), hash), self.clone());
        if let Some((json, _)) = self.made.get(&key) {
            return Ok(json);
        }
        let (options, size) = self.sceneries.decoded(&key, payer).await?;
        let _memory = self.ops.shares.memory.claim(payer, size as u64)?;
        let make = move || analyser(&options).map(Bytes::from).map(|it| (it.clone(), it.len()));
        // Another may have made it while this one waited.
        let work = move || analyses.made.get_or_insert_with(&key, make);
        let made = self.ops.shares.work(game, payer, work).await?;
        let failed = |why| Reason::Internal.because(format_args!("the analysis failed: {why}"));
        Ok(made.map_err(failed)?.0)
    }
}
