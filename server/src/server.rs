//! Starting a server, and stopping it.

use std::{collections::BTreeMap, net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use bastide_analytics::Model;
use bastide_netcode::{RealTime, reckoning::Policy};
use bastide_protocol::{Digest, Game, RuleError, ServerMessage};
use bastide_store::{Committer, Database, Member, Store, StoreError, secret::Secret};
use bytes::Bytes;
use futures_util::future::BoxFuture;
use tokio::{
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::task::TaskTracker;

use crate::{
    accounts::Accounts,
    analytics::{
        Analytics,
        analyses::{self, Analyser, Analyses, Analysis},
        reviews::{self, Expert, Reviewer, Reviews},
    },
    backups::Backups,
    certificates::Certificates,
    cluster::{Cluster, mail::Outbox, members::Members, membership::Membership, trunk::Trunks},
    cluster_events::ClusterEvents,
    console::Console,
    housekeeping::Housekeeping,
    http::{self, Http, pages::Pages},
    imports::{ImportWorker, Importer, Importers, Imports},
    lobby::{Lobby, matchmaker::Matchmaker},
    matches::{
        Matches, Origin, adoption,
        rules::{self, Games},
    },
    net::{Net, quic, sockets},
    ops::{
        Ops, STOPPING,
        certificate::KeyError,
        config::{Config, ConfigError},
        identity::{self, Identity},
        patient_peers::PatientPeers,
        shares::threads::Threads,
        unavailable,
    },
    tournaments::Tournaments,
};

/// The most that each step of a shutdown may take.
const SHUTDOWN_STEP: Duration = Duration::from_secs(3);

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
    #[error(transparent)]
    Key(#[from] KeyError),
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
    games: Games,
    models: Vec<(&'static str, Model)>,
    reviewers: BTreeMap<&'static str, Reviewer>,
    analysers: BTreeMap<&'static str, Analyser>,
    importers: Importers,
    pages: Pages,
    resume: bool,
}

/// A running server. Dropping it stops it with no farewell, much as a crash would.
pub struct Server {
    ops: Arc<Ops>,
    store: Store,
    cluster: Arc<Cluster>,
    matches: Arc<Matches>,
    analytics: Arc<Analytics>,
    net: Arc<Net>,
    certificates: Arc<Certificates>,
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
        self.games.0.insert(G::NAME, rules::of::<G>());
        self
    }

    /// Hosts `G`, whose seats steer, and tells its movement as closely as `policy` says.
    pub fn real_time<G: RealTime>(mut self, policy: Policy) -> Self {
        self.games.0.insert(G::NAME, rules::of_real_time::<G>(policy));
        self
    }

    /// Tells the types of `G`'s players by this model, unless the host has installed one.
    pub fn default_types<G: Game>(mut self, model: Model) -> Self {
        self.models.push((G::NAME, model));
        self
    }

    /// Has `expert` review the matches of `G` that are over, for whoever replays one.
    pub fn review<G: Game>(mut self, expert: Expert<G>) -> Self {
        self.reviewers.insert(G::NAME, reviews::reviewer::<G>(expert));
        self
    }

    /// Serves `analysis` of each of `G`'s sceneries. It runs as slow work, and its answers are cached.
    pub fn analysis<G: Game>(mut self, analysis: Analysis<G>) -> Self {
        self.analysers.insert(G::NAME, analyses::analyser::<G>(analysis));
        self
    }

    /// Lets people make `G`'s sceneries from their own files. `worker` is started for each import.
    pub fn importer<G: Game>(mut self, importer: Importer, worker: ImportWorker) -> Self {
        self.importers.insert(G::NAME, (importer, worker));
        self
    }

    /// Serves these files, by paths such as `index.html` and `assets/main.js`.
    pub fn pages(mut self, files: impl IntoIterator<Item = (String, Bytes)>) -> Self {
        self.pages.extend(files);
        self
    }

    /// Leaves the unfinished matches in the database alone unless someone asks for one. For a
    /// server that runs for a moment, and whose clocks must not run out on absent players. Nor
    /// does it delete what is old, make backups, use the host's certificate, or take clients or matches from other nodes.
    pub fn without_resuming(self) -> Self {
        Self { resume: false, ..self }
    }

    /// Opens the database, resumes its matches and listens.
    pub fn start(self) -> BoxFuture<'static, Result<Server, StartError>> {
        // An async function is compiled again in each crate that awaits it, with all that it spawns.
        Box::pin(self.assemble())
    }

    async fn assemble(self) -> Result<Server, StartError> {
        let Self {
            mut config,
            data,
            games,
            models,
            reviewers,
            analysers,
            importers,
            pages,
            resume,
        } = self;
        if !resume {
            (config.domains, config.tls, config.backups.every_hours) = (Vec::new(), None, 0.0);
        }
        config.check()?;
        config.settle()?;
        config.data = Some(data.clone());
        for rules in games.0.values() {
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
        let (tcp, udp) = sockets::bind(listen).map_err(|cause| deaf(&sockets::advice(&cause)))?;
        let address = tcp.local_addr().map_err(|cause| deaf(&cause))?;
        config.advertise = config.public_address(address.port());
        let store = database.open().await?;
        store.migrate().await?;
        let access = config.settle_access(
            store.service_state().await.map_err(StoreError::from)?.was_members_only(),
        );
        tracing::info!("{access}");
        for (game, model) in &models {
            store.offer_model(game, model).await.map_err(StoreError::from)?;
        }
        let key = store.service_key(&Identity::fresh_key()?).await.map_err(StoreError::from)?;
        let identity = Arc::new(Identity::new(&key)?);
        let https = store.https_key(&identity::fresh_certificate(&config)?).await;
        let https = identity.https(&https.map_err(StoreError::from)?, &config)?;
        let mut heartbeat = store.heartbeat();
        let own_ip = match &mut heartbeat {
            Some(heartbeat) => heartbeat.own_ip().await.map_err(StoreError::from)?,
            None => None,
        };
        let name = format!("{own_ip:?} {address} {:?}", config.cluster.trunk);
        let patient_peers = Arc::<PatientPeers>::default();
        let endpoint = quic::endpoint(udp, &identity, &name, patient_peers.clone())
            .map_err(|cause| deaf(&cause))?;
        tracing::info!(%database, "the database is open");

        let trunks = Trunks::new(endpoint.clone(), &identity).map_err(|cause| deaf(&cause))?;
        let (outbox, posting) = Outbox::new(store.clone());
        let public = config.advertise.clone().unwrap_or(address.to_string());
        let (committer, committing) = Committer::new(store.clone());
        let (ops, _threads) =
            Ops::new(config, identity, games.names(), !resume).map_err(StartError::Threads)?;
        let cluster = Arc::new(Cluster::new(heartbeat.is_some(), Some(public), trunks, outbox));
        let certificates = Certificates::new(ops.clone(), store.clone())?;
        let analytics = Analytics::new(store.clone(), cluster.clone(), games.names().collect());
        let reviews = Reviews::new(ops.clone(), store.clone(), reviewers);
        let matches = Matches::new(
            ops.clone(),
            (store.clone(), committer.clone()),
            cluster.clone(),
            games.into(),
        );
        let matches = matches.map_err(StartError::Threads)?;
        let accounts = Accounts::new(ops.clone(), store.clone(), matches.clone());
        let lobby = Lobby::new(
            ops.clone(),
            store.clone(),
            cluster.clone(),
            matches.clone(),
            accounts.clone(),
        );
        let matchmaker = Matchmaker::new(lobby.clone(), analytics.clone());
        let console = Console::new(store.clone(), matches.clone(), accounts.clone(), lobby.clone());
        let tournaments = Tournaments::new(
            (ops.clone(), store.clone(), cluster.clone()),
            (matches.clone(), accounts.clone(), lobby.clone()),
            patient_peers,
        )?;
        let (base, play) =
            ((ops.clone(), store.clone(), cluster.clone()), (matches.clone(), accounts.clone()));
        let net = Net::new(
            base.clone(),
            play.clone(),
            (lobby.clone(), matchmaker.clone(), console.clone()),
            (analytics.clone(), tournaments.clone()),
        );
        let imports = Imports::new(ops.clone(), store.clone(), matches.clone(), importers);
        let analyses = Analyses::new(ops.clone(), matches.sceneries.clone(), analysers);
        let http = Http::new(
            base,
            play,
            (analytics.clone(), reviews, analyses),
            (imports, console),
            net.clone(),
        );

        analytics.typing.adopt_models().await.map_err(StoreError::from)?;
        let mut tasks = JoinSet::new();
        tasks.spawn(committing);
        committer.started().await;
        if let Some(heartbeat) = heartbeat {
            let events = ClusterEvents {
                ops: ops.clone(),
                cluster: cluster.clone(),
                matches: matches.clone(),
                lobby,
                matchmaker: matchmaker.clone(),
                tournaments: tournaments.clone(),
            };
            let joining = Membership::join(
                (cluster.clone(), Arc::new(events)),
                &ops.config,
                heartbeat,
                address,
                own_ip,
                resume,
            );
            tasks.spawn(joining.await?.keep(store.clone()));
            tasks.spawn(adoption::adopt(matches.clone()));
        } else if resume {
            for match_id in store.in_play().await.map_err(StoreError::from)? {
                matches.start(match_id, Origin::Resumed);
            }
        }
        let housekeeping = Housekeeping {
            ops: ops.clone(),
            store: store.clone(),
            accounts,
            matchmaker,
            certificates: certificates.clone(),
            net: net.clone(),
        };
        housekeeping.read_state().await;
        let http = http::serve(&http, tcp, https, pages).map_err(|cause| deaf(&cause))?;
        tasks.spawn(posting);
        tasks.spawn(quic::accept(net.clone(), endpoint.clone()));
        tasks.spawn(housekeeping.run());
        tasks.spawn(tournaments.run());
        tasks.spawn(certificates.clone().keep_renewing(name, cluster.is_shared));
        tasks.spawn(http::redirect_port_80(ops.clone()));
        let backups = Backups {
            ops: ops.clone(),
            cluster: cluster.clone(),
            database: database.clone(),
            store: store.clone(),
            folder: ops.config.backup_folder(&data),
        };
        tasks.spawn(backups.keep_making());
        tasks.spawn(announce_outages(committer, cluster.clone()));
        tasks.spawn(store.clone().keep_log_short());
        tasks.spawn(analytics.clone().run(resume, ops.config.analytics.retention_days));
        let server = Server {
            ops,
            store,
            cluster,
            matches,
            analytics,
            net,
            certificates,
            database,
            address,
            endpoint,
            http,
            tasks,
            _threads,
            _claim: claim,
        };
        server.database.publish_server(Some((server.address(), server.fingerprint())));
        if resume {
            // A full disk must not keep the server from starting.
            let _ =
                server.store.note_start(&server.url(), server.ops.config.is_members_only()).await;
        }
        Ok(server)
    }
}

async fn announce_outages(committer: Committer, cluster: Arc<Cluster>) {
    let mut outage = committer.outage();
    while outage.changed().await.is_ok() {
        cluster.notify_matches();
    }
}

impl Server {
    /// A server with no games yet. `data` is the folder for its SQLite file, unless
    /// `config` names another.
    pub fn builder(config: Config, data: impl Into<PathBuf>) -> Builder {
        let data = config.data.clone().unwrap_or_else(|| data.into());
        Builder {
            config,
            data,
            games: Games::default(),
            models: Vec::new(),
            reviewers: BTreeMap::new(),
            analysers: BTreeMap::new(),
            importers: Importers::new(),
            pages: Pages::new(),
            resume: true,
        }
    }

    /// Where a client on this machine reaches it.
    pub fn address(&self) -> SocketAddr {
        sockets::local_address(self.address)
    }

    /// The address to open in a browser.
    pub fn url(&self) -> String {
        self.ops.config.url(self.address())
    }

    /// Reads the files of the host's certificate again now, and not only in a few seconds.
    pub fn reload_certificate(&self) {
        self.certificates.read_files();
    }

    /// The SHA-256 of the public key by which native clients know it.
    pub fn fingerprint(&self) -> Digest {
        self.ops.identity.fingerprint()
    }

    /// A token for the house bot of this name, whose account and rating last across restarts.
    pub async fn house_token(&self, name: &str) -> Result<String, StoreError> {
        let token = Secret::token();
        self.store.house_bot(name, token.hash()).await?;
        Ok(token.0)
    }

    /// Waits until this node's term as the leader, which alone should run house bots, is not the
    /// `known` one. A term is a number, and `None` while another node leads.
    pub async fn term(&self, known: Option<u64>) -> Option<u64> {
        let term = |members: &Members| (members.leader() == members.own).then_some(members.own.0);
        let mut members = self.cluster.members.subscribe();
        members
            .wait_for(|members| term(members) != known)
            .await
            .ok()
            .and_then(|members| term(&members))
    }

    /// Stops telling other commands on this machine where it is, and waits until no client is left.
    pub async fn await_no_clients(&self) {
        self.database.publish_server(None);
        while self.matches.presence.count() > 0 {
            sleep(Duration::from_millis(20)).await;
        }
    }

    /// Hands its matches and clients to the other nodes, if there are any.
    async fn drain(&self) {
        let (cluster, shares, presence) = (&self.cluster, &self.ops.shares, &self.matches.presence);
        cluster.leave();
        let has_successors =
            || cluster.members.borrow().others().any(Member::serves) && cluster.is_leased();
        while has_successors()
            && (!cluster.is_draining() || shares.matches.held() > 0 || presence.count() > 0)
        {
            sleep(Duration::from_millis(20)).await;
        }
    }

    /// Hands its matches and clients to the other nodes, if there are any. Otherwise it lets each
    /// match finish the commit that it has begun, and says goodbye to every client, or sends them
    /// on to `successor` (`HOST:PORT`). Then it closes the database.
    pub fn shut_down(self, successor: Option<String>) -> BoxFuture<'static, ()> {
        Box::pin(self.stop(successor))
    }

    async fn stop(mut self, successor: Option<String>) {
        let _ = timeout(SHUTDOWN_STEP, self.drain()).await;
        self.ops.stop.cancel();
        self.http.graceful_shutdown(Some(SHUTDOWN_STEP));
        let finish = async |tasks: &TaskTracker| {
            tasks.close();
            let _ = timeout(SHUTDOWN_STEP, tasks.wait()).await;
        };
        finish(&self.matches.tasks).await;
        let farewell = match successor {
            Some(address) => ServerMessage::Redirect { address, match_id: None },
            None => ServerMessage::Goodbye(unavailable(STOPPING)),
        };
        self.matches.presence.everyone().iter().for_each(|client| client.close(Some(&farewell)));
        finish(&self.net.sessions).await;
        self.endpoint.close(0u8.into(), STOPPING.as_bytes());
        self.tasks.shutdown().await;
        if let Some(mut heartbeat) = self.store.heartbeat() {
            let _ =
                timeout(SHUTDOWN_STEP, heartbeat.expel(self.cluster.own(), Duration::ZERO)).await;
        }
        let _ = timeout(SHUTDOWN_STEP, self.analytics.finish()).await;
        let _ = timeout(SHUTDOWN_STEP, async {
            tokio::join!(self.endpoint.wait_idle(), self.store.close())
        })
        .await;
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.database.publish_server(None);
        self.ops.stop.cancel();
        self.http.shutdown();
        self.endpoint.close(0u8.into(), STOPPING.as_bytes());
        self.matches.presence.everyone().iter().for_each(|client| client.close(None));
    }
}
