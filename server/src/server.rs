//! Starting a server, and stopping it.

use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use bastide_analytics::Model;
use bastide_protocol::{
    Digest, Game, RuleError, ServerMessage,
    motion::{RealTime, reckoning::Policy},
};
use bytes::Bytes;
use tokio::{
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Config, ConfigError, Database, StoreError,
    analysis::Analysis,
    cluster::{Cluster, Member, Membership, Outbox, Roll, Trunks},
    doors::Doors,
    host::{Hosts, Origin},
    http::{self, Pages, Summaries},
    identity::{self, Identity},
    load::Load,
    matchmaker::Matchmaker,
    metrics::Metrics,
    node::{Node, STOPPING, unavailable},
    presence::Presence,
    rates::Rates,
    regions::Regions,
    review::{self, Expert, Reviewer, Reviews},
    rules::{self, Rules},
    scenery::Sceneries,
    secret::Secret,
    shares::{Shares, Threads},
    store::Committer,
    transport::{self, quic},
};

/// The most that each step of a shutdown may take.
const SHUTDOWN_STEP: Duration = Duration::from_secs(3);
const MATCHMAKING: Duration = Duration::from_millis(250);
const HOUSEKEEPING: Duration = Duration::from_secs(2);

/// Why a server did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// A setting cannot be used.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The database cannot be.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A key or a certificate cannot be.
    #[error("cannot use {}: {cause}", path.display())]
    Key {
        /// Its file.
        path: PathBuf,
        /// Why.
        cause: String,
    },
    /// The address cannot be.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// Which.
        address: SocketAddr,
        /// Why.
        cause: String,
    },
    /// A game cannot be hosted.
    #[error("{0}")]
    Game(RuleError),
    /// The system gives no threads.
    #[error("cannot start the threads for real-time matches: {0}")]
    Threads(std::io::Error),
}

/// A server that is being put together.
pub struct Builder {
    config: Config,
    data: PathBuf,
    games: BTreeMap<&'static str, Arc<dyn Rules>>,
    models: Vec<(&'static str, Model)>,
    reviewers: BTreeMap<&'static str, Reviewer>,
    pages: Pages,
    resume: bool,
}

/// A running server. Dropping it stops it with no farewell, much as a crash would.
pub struct Server {
    node: Arc<Node>,
    database: Database,
    address: SocketAddr,
    endpoint: quinn::Endpoint,
    http: axum_server::Handle<SocketAddr>,
    tasks: JoinSet<()>,
    _threads: [Threads; 3],
    _claim: Option<std::fs::File>,
}

impl Builder {
    /// Hosts `G`.
    pub fn game<G: Game>(mut self) -> Self {
        self.games.insert(G::NAME, rules::of::<G>());
        self
    }

    /// Hosts `G`, whose seats steer, and tells its movement as closely as `policy` says.
    pub fn real_time<G: RealTime>(mut self, policy: Policy) -> Self {
        self.games.insert(G::NAME, rules::of_real_time::<G>(policy));
        self
    }

    /// Tells the types of `G`'s players by this model, unless the host has installed one.
    pub fn default_types<G: Game>(mut self, model: Model) -> Self {
        self.models.push((G::NAME, model));
        self
    }

    /// Has `expert` review the matches of `G` that are over, for whoever replays one.
    pub fn review<G: Game>(mut self, expert: Expert<G>) -> Self {
        self.reviewers.insert(G::NAME, review::reviewer::<G>(expert));
        self
    }

    /// Serves these files, by paths such as `index.html` and `assets/main.js`.
    pub fn pages(mut self, files: impl IntoIterator<Item = (String, Bytes)>) -> Self {
        self.pages.extend(files);
        self
    }

    /// Leaves the unfinished matches in the database alone unless someone asks for one. For a
    /// server that runs for a moment, and whose clocks must not run out on absent players. Nor
    /// does it delete what is old, or take clients or matches from other nodes.
    pub fn without_resuming(self) -> Self {
        Self { resume: false, ..self }
    }

    /// Opens the database, resumes its matches and listens.
    pub async fn start(self) -> Result<Server, StartError> {
        let Self { config, data, games, models, reviewers, pages, resume } = self;
        config.check()?;
        for rules in games.values() {
            rules.try_out().map_err(StartError::Game)?;
        }
        let database = config.database(&data)?;
        // Before the claim, so that not even a lock file is left beside another's database.
        database.schema().await?;
        let claim = database.claim()?;
        let listen = config.listen;
        let deaf = |cause: &dyn std::fmt::Display| StartError::Listen {
            address: listen,
            cause: cause.to_string(),
        };
        let (tcp, udp) = transport::bind(listen).map_err(|cause| deaf(&cause))?;
        let address = tcp.local_addr().map_err(|cause| deaf(&cause))?;
        let store = database.open().await?;
        store.migrate().await?;
        for (game, model) in &models {
            store.offer_model(game, model).await.map_err(StoreError::from)?;
        }
        let key = store.service_key(&Identity::fresh_key()?).await.map_err(StoreError::from)?;
        let identity = Arc::new(Identity::new(&key, config.tls.as_ref())?);
        let https = store.https_key(&identity::fresh_certificate(&config)?).await;
        let https = identity.https(&https.map_err(StoreError::from)?)?;
        let mut pulse = store.pulse();
        let own_ip = match &mut pulse {
            Some(pulse) => pulse.own_ip().await.map_err(StoreError::from)?,
            None => None,
        };
        let name = format!("{own_ip:?} {address} {:?}", config.cluster.trunk);
        let endpoint = quic::endpoint(udp, &identity, &name).map_err(|cause| deaf(&cause))?;
        tracing::info!(%database, "the database is open");

        let (outbox, posting) = Outbox::new(store.clone());
        let public = config.advertise.clone().unwrap_or(address.to_string());
        let (committer, committing) = Committer::new(store.clone());
        let shares =
            Shares::new(&config, games.keys().copied(), identity.derive("payers"), !resume);
        let (shares, _threads) = shares.map_err(StartError::Threads)?;
        let node = Arc::new(Node {
            rates: Rates::new(&config.limits),
            doors: Doors::default(),
            cluster: Cluster::new(pulse.is_some(), Some(public)),
            outbox,
            trunks: Trunks::new(endpoint.clone(), &identity).map_err(|cause| deaf(&cause))?,
            load: Load::new(&config.load),
            regions: Regions::new(&config.regions, resume).map_err(StartError::Threads)?,
            is_transient: !resume,
            config,
            games,
            identity,
            store,
            committer,
            hosts: Hosts::new(),
            presence: Presence::default(),
            matchmaker: Matchmaker::new(),
            sceneries: Sceneries::new(),
            metrics: Metrics::default(),
            analysis: Analysis::default(),
            summaries: Summaries::new(),
            reviews: Reviews::new(reviewers),
            network: tokio::runtime::Handle::current(),
            shares,
            sessions: TaskTracker::new(),
            stop: CancellationToken::new(),
        });
        node.adopt_models().await.map_err(StoreError::from)?;
        let mut tasks = JoinSet::new();
        tasks.spawn(committing);
        node.committer.started().await;
        if let Some(pulse) = pulse {
            let membership = Membership::join(&node, pulse, address, own_ip, resume).await;
            tasks.spawn(membership.map_err(StoreError::from)?.keep());
        } else if resume {
            let unfinished = node.store.in_play().await.map_err(StoreError::from)?;
            unfinished.into_iter().for_each(|match_id| drop(node.host(match_id, Origin::Resumed)));
        }
        let http = http::serve(&node, tcp, https, pages).map_err(|cause| deaf(&cause))?;
        tasks.spawn(posting);
        tasks.spawn(quic::accept(node.clone(), endpoint.clone()));
        tasks.spawn(keep_house(node.clone()));
        tasks.spawn(node.store.clone().keep_log_short());
        tasks.spawn(node.clone().analyse(resume));
        let server =
            Server { node, database, address, endpoint, http, tasks, _threads, _claim: claim };
        server.database.publish_server(Some((server.address(), server.fingerprint())));
        Ok(server)
    }
}

async fn keep_house(node: Arc<Node>) {
    let pairing = async {
        loop {
            sleep(MATCHMAKING).await;
            node.make_matches().await;
        }
    };
    let sweeping = async {
        loop {
            sleep(HOUSEKEEPING).await;
            node.rates.sweep();
            node.shut_out().await;
        }
    };
    let heeding = async {
        let mut outage = node.committer.outage();
        while outage.changed().await.is_ok() {
            node.cluster.stir();
        }
    };
    tokio::join!(pairing, sweeping, heeding, node.forecast_load());
}

impl Server {
    /// A server with no games yet. `data` is the folder for its SQLite file, unless
    /// `config` names another.
    pub fn builder(config: Config, data: impl Into<PathBuf>) -> Builder {
        let data = config.data.clone().unwrap_or_else(|| data.into());
        Builder {
            config,
            data,
            games: BTreeMap::new(),
            models: Vec::new(),
            reviewers: BTreeMap::new(),
            pages: Pages::new(),
            resume: true,
        }
    }

    /// Where a client on this machine reaches it.
    pub fn address(&self) -> SocketAddr {
        let ip = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) | IpAddr::V6(Ipv6Addr::UNSPECIFIED) => {
                Ipv4Addr::LOCALHOST.into()
            }
            ip => ip,
        };
        SocketAddr::new(ip, self.address.port())
    }

    /// The address to open in a browser.
    pub fn url(&self) -> String {
        let config = &self.node.config;
        let scheme = if config.tls.is_some() { "https" } else { "http" };
        format!(
            "{scheme}://{}",
            config.advertise.clone().unwrap_or_else(|| self.address().to_string())
        )
    }

    /// The SHA-256 of the public key by which native clients know it.
    pub fn fingerprint(&self) -> Digest {
        self.node.identity.fingerprint()
    }

    /// A token for the house bot of this name, whose account and rating last across restarts.
    pub async fn house_token(&self, name: &str) -> Result<String, StoreError> {
        let token = Secret::token();
        self.node.store.house_bot(name, token.hash()).await?;
        Ok(token.0)
    }

    /// Waits until this node's term as the leader, which alone should run house bots, is not the
    /// `known` one. A term is a number, and `None` while another node leads.
    pub async fn term(&self, known: Option<u64>) -> Option<u64> {
        let term = |roll: &Roll| (roll.leader() == roll.own).then_some(roll.own.0);
        let mut roll = self.node.cluster.roll.subscribe();
        roll.wait_for(|roll| term(roll) != known).await.ok().and_then(|roll| term(&roll))
    }

    /// Stops telling other commands on this machine where it is, and waits until no client is left.
    pub async fn await_no_clients(&self) {
        self.database.publish_server(None);
        while self.node.presence.count() > 0 {
            sleep(Duration::from_millis(20)).await;
        }
    }

    /// Hands its matches and clients to the other nodes, if there are any.
    async fn drain(&self) {
        let Node { cluster, shares, presence, .. } = &*self.node;
        cluster.leave();
        let has_heirs =
            || cluster.roll.borrow().others().any(Member::serves) && cluster.is_leased();
        while has_heirs()
            && (!cluster.is_draining() || shares.matches.held() > 0 || presence.count() > 0)
        {
            sleep(Duration::from_millis(20)).await;
        }
    }

    /// Hands its matches and clients to the other nodes, if there are any. Otherwise it lets each
    /// match finish the commit that it has begun, and says goodbye to every client, or sends them
    /// on to `successor` (`HOST:PORT`). Then it closes the database.
    pub async fn shut_down(mut self, successor: Option<String>) {
        let _ = timeout(SHUTDOWN_STEP, self.drain()).await;
        let node = self.node.clone();
        node.stop.cancel();
        self.http.graceful_shutdown(Some(SHUTDOWN_STEP));
        let finish = async |tasks: &TaskTracker| {
            tasks.close();
            let _ = timeout(SHUTDOWN_STEP, tasks.wait()).await;
        };
        finish(&node.hosts.tasks).await;
        let farewell = match successor {
            Some(address) => ServerMessage::Redirect { address, match_id: None },
            None => ServerMessage::Goodbye(unavailable(STOPPING)),
        };
        node.presence.everyone().iter().for_each(|peer| peer.close(Some(&farewell)));
        finish(&node.sessions).await;
        self.endpoint.close(0u8.into(), STOPPING.as_bytes());
        self.tasks.shutdown().await;
        if let Some(mut pulse) = node.store.pulse() {
            let _ = timeout(SHUTDOWN_STEP, pulse.expel(node.cluster.own(), Duration::ZERO)).await;
        }
        let _ = timeout(SHUTDOWN_STEP, node.finish_analysis()).await;
        let _ = timeout(SHUTDOWN_STEP, async {
            tokio::join!(self.endpoint.wait_idle(), node.store.close())
        })
        .await;
    }
}

/// A QUIC endpoint on loopback with the server's own settings and nothing behind it, and its
/// fingerprint. For the baselines of benchmarks; no part of the stable API.
#[doc(hidden)]
pub fn bare_endpoint() -> Result<(quinn::Endpoint, Digest), Box<dyn std::error::Error + Send + Sync>>
{
    let identity = Arc::new(Identity::new(&Identity::fresh_key()?, None)?);
    let (_, udp) = transport::bind((Ipv4Addr::LOCALHOST, 0).into())?;
    Ok((quic::endpoint(udp, &identity, "")?, identity.fingerprint()))
}

impl Drop for Server {
    fn drop(&mut self) {
        self.database.publish_server(None);
        self.node.stop.cancel();
        self.http.shutdown();
        self.endpoint.close(0u8.into(), STOPPING.as_bytes());
        self.node.presence.everyone().iter().for_each(|peer| peer.close(None));
    }
}
