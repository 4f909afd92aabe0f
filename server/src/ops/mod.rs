//! What every other part runs within: settings, limits, keys, metrics and load.

pub(crate) mod addresses;
pub(crate) mod certificate;
pub mod config;
pub(crate) mod identity;
pub(crate) mod load;
mod load_average;
pub(crate) mod metrics;
pub(crate) mod outgoing;
pub(crate) mod patient_peers;
pub(crate) mod rates;
pub(crate) mod shares;
pub(crate) mod text;

use std::{sync::Arc, time::Duration};

use bastide_protocol::{Reason, Rejection};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use self::{
    config::Config,
    identity::Identity,
    load::Load,
    metrics::Metrics,
    rates::Rates,
    shares::{Shares, threads::Threads},
};

pub(crate) const STOPPING: &str = "the server is stopping";

/// Something that will pass by itself.
pub(crate) fn unavailable(why: impl std::fmt::Display) -> Rejection {
    Reason::Unavailable.because(why).retry_after(Duration::from_millis(500))
}

pub(crate) struct Ops {
    pub config: Config,
    /// Whether the server runs for one command, and so has one user.
    pub is_transient: bool,
    pub identity: Arc<Identity>,
    pub rates: Rates,
    pub shares: Shares,
    pub load: Load,
    pub metrics: Metrics,
    /// The runtime of the sockets and the database.
    pub network: Handle,
    /// Cancelled when the server begins to shut down.
    pub stop: CancellationToken,
}

impl Ops {
    /// It, and the threads that must live for as long.
    pub fn new(
        config: Config,
        identity: Arc<Identity>,
        games: impl Iterator<Item = &'static str>,
        is_transient: bool,
    ) -> std::io::Result<(Arc<Self>, [Threads; 3])> {
        let (shares, threads) =
            Shares::new(&config, games, identity.derive("payers"), is_transient)?;
        let (rates, load) = (Rates::new(&config.limits), Load::new(&config.load));
        let (metrics, network, stop) =
            (Metrics::new(), Handle::current(), CancellationToken::new());
        let ops =
            Self { config, is_transient, identity, rates, shares, load, metrics, network, stop };
        Ok((ops.into(), threads))
    }
}
