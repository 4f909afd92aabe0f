//! [`Client`]: a program's handle on its connection, with a method for each common request.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use bastide_protocol::{
    BotModel, ChatLine, Game, Letter, MatchId, MatchInfo, MatchSpec, Pairing, Player, RegionInfo,
    Reply, Request, Seat, tournament::TournamentNews,
};
use tokio::{
    sync::{Mutex, mpsc, oneshot},
    time::{Instant, sleep},
};

use crate::{
    BareConnection, ClientError, Table, Trust,
    channels::Channels,
    driver::{Driver, Outcome, Status, Task},
    relay::Tamper,
};

/// A request that is put off for this long is logged with the cause.
const LONG_WAIT: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(120);
const NOTICES: usize = 4096;

/// A connection to a server. Clones share it, and it closes when the last is dropped.
#[derive(Clone)]
pub struct Client {
    /// Bounded by the callers, who each wait for their answer.
    tasks: mpsc::UnboundedSender<Task>,
    notices: Arc<Mutex<mpsc::Receiver<Notice>>>,
    status: Arc<Status>,
}

/// Something that the server sent unasked, outside any table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A letter or an invitation. It comes again at each sign-in until it is dismissed.
    Letter(Letter),
    /// A line in a followed match's chat.
    Chat(ChatLine),
    /// News of the wait for a quick match.
    Pairing(Pairing),
    /// The connection is a new one. Offers and places in a queue ended with the old.
    Reconnected,
    /// News of a tournament that this connection has entered. A new connection must enter again.
    Tournament {
        /// Its id.
        id: String,
        /// The news.
        news: TournamentNews,
    },
}

/// An account that a client has opened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SignedIn {
    /// The account.
    pub player: Player,
    /// What opens it again.
    pub token: String,
}

/// The bytes of UDP payload, or of a WebSocket's frames, since the present connection was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// From the server.
    pub from_server: u64,
    /// To the server.
    pub to_server: u64,
    /// From all peers.
    pub from_peers: u64,
    /// To all peers.
    pub to_peers: u64,
}

pub(crate) fn unexpected(reply: Reply) -> ClientError {
    ClientError::protocol(format_args!("unexpected reply {reply:?}"))
}

impl Client {
    /// Connects to `address`. At `HOST:PORT` it uses QUIC, or a WebSocket if UDP does not get through. At
    /// `wss://HOST[:PORT]` it uses a WebSocket.
    pub async fn connect(address: &str, trust: Trust) -> Result<Self, ClientError> {
        Ok(Self::over(BareConnection::open(address, &trust).await?))
    }

    /// The same, and its [`Pilot`](crate::Pilot)s volunteer to share public movement with other
    /// volunteers. That spares the server's uplink, costs the client's, and shows them its address.
    pub async fn connect_as_relay(address: &str, trust: Trust) -> Result<Self, ClientError> {
        let (address, way) = crate::link::resolve(address);
        Ok(Self::over(BareConnection::open_as(&address, &trust, way, true).await?))
    }

    fn over(link: BareConnection) -> Self {
        let ((tasks, queue), (notify, notices)) =
            (mpsc::unbounded_channel(), mpsc::channel(NOTICES));
        let client = Self { tasks, notices: Mutex::new(notices).into(), status: Arc::default() };
        client.set_patience(PATIENCE);
        tokio::spawn(Driver::new(link.address(), client.status.clone(), queue, notify).run(link));
        client
    }

    /// How long to keep trying when the connection is lost, or when the server says to try later.
    /// Two minutes unless set. With zero, every failure is reported at once.
    pub fn set_patience(&self, patience: Duration) {
        self.status.patience_ms.store(patience.as_millis().try_into().unwrap_or(u64::MAX), Relaxed);
    }

    /// The smoothed time to the server and back.
    pub fn round_trip(&self) -> Duration {
        Duration::from_micros(self.status.round_trip_us.load(Relaxed))
    }

    /// What it has sent and received.
    pub fn traffic(&self) -> Traffic {
        self.channels().traffic()
    }

    /// Makes a relay dishonest, to test its peers: for each chunk it sends what `tamper` gives.
    #[doc(hidden)]
    pub fn tamper(&self, tamper: Tamper) {
        self.channels().peer_pool().map(|peer_pool| peer_pool.tamper.lock().replace(tamper));
    }

    /// Makes any request, and waits for its answer, which may be to try later.
    pub async fn request_once(&self, request: Request) -> Result<Reply, ClientError> {
        self.ask(request).await.map_err(|_| self.end())?
    }

    /// Makes a request at once, whether or not its answer is awaited.
    pub(crate) fn ask(&self, request: Request) -> oneshot::Receiver<Outcome> {
        let (asker, outcome) = oneshot::channel();
        self.give(Task::Ask(request, asker));
        outcome
    }

    /// Makes any request, again if the server says to try later, and waits for its answer.
    pub async fn request(&self, request: Request) -> Result<Reply, ClientError> {
        let (since, mut has_told) = (Instant::now(), false);
        loop {
            let outcome = self.request_once(request.clone()).await;
            let wait = match &outcome {
                Err(ClientError::Rejected(why)) => {
                    why.retry_after_ms.map(|ms| Duration::from_millis(ms.into()))
                }
                _ => None,
            };
            match wait.filter(|&wait| since.elapsed() + wait < self.status.patience()) {
                Some(wait) => sleep(wait).await,
                None => return outcome,
            }
            if let Err(why) = outcome
                && !has_told
                && since.elapsed() > LONG_WAIT
            {
                tracing::warn!("waiting for the server: {why}");
                has_told = true;
            }
        }
    }

    /// Makes an account: a bot's if `bot` is given, and otherwise a guest's.
    pub async fn sign_up(
        &self,
        name: &str,
        bot: Option<BotModel>,
    ) -> Result<SignedIn, ClientError> {
        match self.request(Request::SignUp { name: name.into(), bot }).await? {
            Reply::SignedIn { player, token: Some(token), .. } => Ok(SignedIn { player, token }),
            other => Err(unexpected(other)),
        }
    }

    /// Opens an account. A bot says which program it is.
    pub async fn sign_in(
        &self,
        token: &str,
        bot: Option<BotModel>,
    ) -> Result<SignedIn, ClientError> {
        match self.request(Request::SignIn { token: token.into(), bot }).await? {
            Reply::SignedIn { player, .. } => Ok(SignedIn { player, token: token.into() }),
            other => Err(unexpected(other)),
        }
    }

    /// The player's own matches that are not over, and then the public ones.
    pub async fn matches(&self) -> Result<Vec<MatchInfo>, ClientError> {
        match self.request(Request::ListMatches).await? {
            Reply::Matches(matches) => Ok(matches),
            other => Err(unexpected(other)),
        }
    }

    /// Makes a match with no one in it. Gives its id, and its code if it is private.
    pub async fn create(&self, spec: MatchSpec) -> Result<(MatchId, Option<String>), ClientError> {
        match self.request(Request::Create(spec)).await? {
            Reply::Created { match_id, code } => Ok((match_id, code)),
            other => Err(unexpected(other)),
        }
    }

    /// Takes `seat`, or any that is free.
    pub async fn join(
        &self,
        match_id: MatchId,
        seat: Option<Seat>,
        code: Option<String>,
    ) -> Result<Seat, ClientError> {
        match self.request(Request::Join { match_id, seat, code }).await? {
            Reply::Joined(seat) => Ok(seat),
            other => Err(unexpected(other)),
        }
    }

    /// Follows a match from a seat that the player holds, or as a spectator.
    pub async fn follow<G: Game>(
        &self,
        match_id: MatchId,
        seat: Option<Seat>,
        code: Option<String>,
    ) -> Result<Table<G>, ClientError> {
        Table::open(self.clone(), match_id, seat, code).await
    }

    /// The regions of a match that it follows, as they were up to a second ago.
    pub async fn regions(&self, match_id: MatchId) -> Result<Vec<RegionInfo>, ClientError> {
        match self.request(Request::Regions { match_id }).await? {
            Reply::Regions(regions) => Ok(regions),
            other => Err(unexpected(other)),
        }
    }

    /// The next notice. Each goes to one caller alone. Safe to cancel.
    pub async fn notice(&self) -> Result<Notice, ClientError> {
        self.notices.lock().await.recv().await.ok_or_else(|| self.end())
    }

    /// Closes the connection for every clone, and waits until the server has been told.
    pub async fn close(&self) {
        let (done, closed) = oneshot::channel();
        self.give(Task::Close(done));
        let _ = closed.await;
    }

    /// If the driver has ended, the task's own channel says so by closing.
    pub(crate) fn give(&self, task: Task) {
        let _ = self.tasks.send(task);
    }

    pub(crate) fn channels(&self) -> &Channels {
        &self.status.channels
    }

    pub(crate) fn end(&self) -> ClientError {
        self.status.end.get().cloned().unwrap_or(ClientError::Closed)
    }
}
