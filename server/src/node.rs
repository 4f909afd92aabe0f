//! What all of a server's tasks share.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bastide_protocol::{GameInfo, Options, Reason, Rejection};
use tokio::runtime::Handle;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Config,
    analysis::Analysis,
    cluster::{Cluster, Outbox, Trunks},
    doors::Doors,
    host::Hosts,
    http::Summaries,
    identity::Identity,
    load::Load,
    matchmaker::Matchmaker,
    metrics::Metrics,
    presence::Presence,
    rates::Rates,
    regions::Regions,
    review::Reviews,
    rules::Rules,
    scenery::Sceneries,
    shares::Shares,
    store::{Committer, Store},
};

pub(crate) struct Node {
    pub config: Config,
    /// Whether it runs for one command, and so has one user.
    pub is_transient: bool,
    pub games: BTreeMap<&'static str, Arc<dyn Rules>>,
    pub identity: Arc<Identity>,
    pub store: Store,
    pub committer: Committer,
    pub hosts: Hosts,
    pub presence: Presence,
    pub matchmaker: Matchmaker,
    pub rates: Rates,
    pub sceneries: Sceneries,
    pub cluster: Cluster,
    pub outbox: Outbox,
    pub trunks: Trunks,
    pub load: Load,
    pub metrics: Metrics,
    pub regions: Regions,
    pub analysis: Analysis,
    pub summaries: Summaries,
    pub reviews: Reviews,
    /// The runtime of the sockets and the database.
    pub network: Handle,
    pub shares: Shares,
    pub doors: Doors,
    pub sessions: TaskTracker,
    /// Cancelled when the server begins to shut down.
    pub stop: CancellationToken,
}

impl Node {
    pub fn rules(&self, game: &str) -> Result<&Arc<dyn Rules>, Rejection> {
        self.games.get(game).ok_or_else(|| {
            let hosted = self.games.keys().copied().collect::<Vec<_>>().join(", ");
            Reason::NotFound
                .because(format_args!("there is no game {game:.48?}; this server hosts {hosted}"))
        })
    }

    /// Why matches must wait, if they must.
    pub fn trouble(&self) -> Option<&'static str> {
        let lapse = || (!self.cluster.is_leased()).then_some("the server's database is away");
        self.committer.outage_now().or_else(lapse)
    }

    pub fn ailment(&self) -> Option<&'static str> {
        self.trouble().or(self.stop.is_cancelled().then_some(STOPPING))
    }

    /// Why newcomers had better go to another node, if they had.
    pub fn unready(&self) -> Option<&'static str> {
        let draining = self.cluster.is_draining().then_some("the node is draining");
        self.ailment().or(draining).or(self.shares.cpu.is_full().then_some("the node is busy"))
    }

    pub fn game_infos(&self) -> Vec<GameInfo> {
        let info = |(name, rules): (&&str, &Arc<dyn Rules>)| {
            let (options, seating) = rules.check(&Options::default()).ok()?;
            Some(GameInfo {
                name: name.to_string(),
                options,
                seating,
                real_time: rules.is_real_time(),
            })
        };
        self.games.iter().filter_map(info).collect()
    }
}

/// Something that will pass by itself.
pub(crate) fn unavailable(why: impl std::fmt::Display) -> Rejection {
    Reason::Unavailable.because(why).retry_after(Duration::from_millis(500))
}

pub(crate) const STOPPING: &str = "the server is stopping";
