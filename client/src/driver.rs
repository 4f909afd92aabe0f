//! The task behind a client. It matches replies to requests, feeds the tables, and reconnects.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use bastide_protocol::{
    BotModel, ClientMessage, MatchId, MatchInfo, Occupant, Reply, Request, Seat, ServerMessage,
    Update,
};
use tokio::{
    sync::{mpsc, oneshot},
    time::Instant,
};

use crate::{
    BareConnection, ClientError, Notice,
    channels::Channels,
    link::Way,
    reconnect::{Reconnection, Sign, Watchdog},
};

pub(crate) type Outcome = Result<Reply, ClientError>;

pub(crate) enum Task {
    Ask(Request, oneshot::Sender<Outcome>),
    Feed(MatchId, Feed),
    /// A table has been dropped.
    Leave(MatchId, Option<Seat>),
    Close(oneshot::Sender<()>),
}

pub(crate) enum News {
    Info(Box<MatchInfo>),
    Seat(Seat, Option<Box<Occupant>>),
    Update(Update, Instant),
    /// Only wakes the table, to look at its count of breaks.
    Break,
}

/// The way to one table.
pub(crate) struct Feed {
    pub seat: Option<Seat>,
    pub news: mpsc::Sender<News>,
    /// Rises whenever the table may have missed something, and must follow anew.
    pub breaks: Arc<AtomicU64>,
}

impl Feed {
    fn give(&self, news: News) {
        if matches!(news, News::Break) {
            self.breaks.fetch_add(1, Relaxed);
        }
        if self.news.try_send(news).is_err() {
            self.breaks.fetch_add(1, Relaxed);
        }
    }
}

/// What the driver and the client's handles both see.
#[derive(Default)]
pub(crate) struct Status {
    pub patience_ms: AtomicU64,
    pub round_trip_us: AtomicU64,
    pub channels: Channels,
    /// Why the driver has ended.
    pub end: OnceLock<ClientError>,
}

impl Status {
    pub fn patience(&self) -> Duration {
        Duration::from_millis(self.patience_ms.load(Relaxed))
    }
}

pub(crate) struct Driver {
    /// The one that the program gave, which may be a name for all the nodes.
    address: String,
    /// Where the server has last said to go.
    redirect: Option<String>,
    status: Arc<Status>,
    tasks: mpsc::UnboundedReceiver<Task>,
    notices: mpsc::Sender<Notice>,
    credentials: Option<(String, Option<BotModel>)>,
    /// By id, which is also the order in which they were asked.
    pending: BTreeMap<u32, (Request, oneshot::Sender<Outcome>)>,
    last_id: u32,
    feeds: HashMap<MatchId, Vec<Feed>>,
    closing: Option<oneshot::Sender<()>>,
}

/// Whether doing it twice is the same as doing it once.
fn is_repeatable(request: &Request) -> bool {
    use Request::*;
    matches!(
        request,
        SignIn { .. }
            | ListGames
            | ListMatches
            | ListBots
            | ListTokens
            | ListFriends
            | Overview
            | Decline { .. }
            | Cancel { .. }
            | Enter(_)
            | Relate { .. }
            | Ping
            | Offer { .. }
            | Join { .. }
            | Resign { .. }
            | Follow(_)
            | Unfollow { .. }
            | Propose { .. }
            | Abort { .. }
            | Rematch { .. }
            | Unqueue
            | Dismiss { .. }
            | Rename { .. }
            | RevokeToken { .. }
            | Mute { .. }
            | Ban { .. }
            | Unwatch { .. }
            | Download { .. }
            | Regions { .. }
            | CreateTournament { key: Some(_), .. }
            | Tournament { .. }
            | Standings { .. }
            | TournamentGames { .. }
    )
}

impl Driver {
    pub fn new(
        address: &str,
        status: Arc<Status>,
        tasks: mpsc::UnboundedReceiver<Task>,
        notices: mpsc::Sender<Notice>,
    ) -> Self {
        let (pending, feeds) = Default::default();
        let address = address.into();
        Self {
            address,
            redirect: None,
            status,
            tasks,
            notices,
            credentials: None,
            pending,
            last_id: 0,
            feeds,
            closing: None,
        }
    }

    pub async fn run(mut self, mut link: BareConnection) {
        let end = loop {
            let trust = link.trust().clone();
            let (channels, connection) = (self.status.channels.clone(), link.carrier());
            let peer_pool = link.peer_pool();
            let way = if link.is_websocket() { Way::WebSocket } else { Way::Quic };
            let relays = peer_pool.is_some();
            let lost = tokio::select! {
                biased;
                never = channels.carry(connection, peer_pool) => never,
                lost = self.converse(&mut link) => lost,
            };
            let addresses = self.addresses(&link);
            link.close().await;
            match lost {
                Some(lost) if !lost.may_pass() || self.status.patience().is_zero() => break lost,
                Some(lost) => tracing::info!("connecting again: {lost}"),
                None => {}
            }
            let unsafe_to_repeat =
                self.pending.extract_if(.., |_, (request, _)| !is_repeatable(request));
            unsafe_to_repeat
                .for_each(|(_, (_, asker))| drop(asker.send(Err(ClientError::Interrupted))));
            let (credentials, status) = (self.credentials.clone(), self.status.clone());
            let reconnecting =
                Reconnection { addresses, trust, relays, way, credentials }.run(&status);
            tokio::pin!(reconnecting);
            let reconnected = loop {
                tokio::select! {
                    link = &mut reconnecting => break link,
                    task = self.tasks.recv() => if !self.take(task, None) {
                        break Err(ClientError::Closed);
                    },
                }
            };
            link = match reconnected {
                Ok(link) => link,
                Err(end) => break end,
            };
            tracing::info!("connected again, at {}", link.address());
            for (request, asker) in std::mem::take(&mut self.pending).into_values() {
                self.ask(request, asker, Some(&mut link));
            }
            self.feeds.values().flatten().for_each(|feed| feed.give(News::Break));
            self.notify(Notice::Reconnected);
        };
        // Dropping the channels wakes whoever waits, and they read this.
        self.status.end.get_or_init(|| end);
    }

    /// Where to look for the service, now that `link` has ended.
    fn addresses(&mut self, link: &BareConnection) -> Vec<String> {
        let mut others: Vec<_> =
            link.nodes.iter().filter(|it| *it != link.address()).cloned().collect();
        // The clients of one node thus spread over the rest.
        let turn = link.round_trip().subsec_nanos() as usize % others.len().max(1);
        others.rotate_left(turn);
        let last = [link.address().into(), self.address.clone()];
        let mut addresses: Vec<_> =
            self.redirect.take().into_iter().chain(others).chain(last).collect();
        let mut seen = HashSet::new();
        addresses.retain(|address| seen.insert(address.clone()));
        addresses
    }

    /// Gives why the connection has ended, or `None` if the server has named another.
    async fn converse(&mut self, link: &mut BareConnection) -> Option<ClientError> {
        let (mut watchdog, carrier, address) =
            (Watchdog::new(), link.carrier(), link.address().to_owned());
        loop {
            let has_choice =
                link.nodes.len() > 1 && !(self.feeds.is_empty() && self.pending.is_empty());
            tokio::select! {
                task = self.tasks.recv() => if !self.take(task, Some(link)) {
                    return Some(ClientError::Closed);
                },
                sign = watchdog.watch(&carrier, &address), if has_choice => match sign {
                    Sign::Ping => self.ask(Request::Ping, oneshot::channel().0, Some(link)),
                    Sign::Dead(lost) => return Some(lost),
                },
                message = link.next() => match message {
                    Ok(ServerMessage::Redirect { address, .. }) => {
                        self.redirect = Some(address);
                        return None;
                    }
                    Ok(ServerMessage::Nodes(nodes)) => link.nodes = nodes,
                    Ok(ServerMessage::Relay { channel, notices }) => {
                        self.status.channels.notify(channel, notices).await;
                    }
                    Ok(message) => {
                        self.status.round_trip_us.store(link.round_trip().as_micros() as u64, Relaxed);
                        self.hear(message);
                    }
                    Err(lost) => return Some(lost),
                },
            }
        }
    }

    /// Gives `false` if the client is to close.
    fn take(&mut self, task: Option<Task>, link: Option<&mut BareConnection>) -> bool {
        match task {
            Some(Task::Ask(request, asker)) => self.ask(request, asker, link),
            Some(Task::Feed(match_id, feed)) => self.feeds.entry(match_id).or_default().push(feed),
            Some(Task::Leave(match_id, seat)) => {
                let feeds = self.feeds.entry(match_id).or_default();
                feeds.retain(|feed| !feed.news.is_closed());
                let wanted = feeds.iter().any(|feed| feed.seat == seat);
                if feeds.is_empty() {
                    self.feeds.remove(&match_id);
                }
                if !wanted {
                    self.ask(Request::Unfollow { match_id, seat }, oneshot::channel().0, link);
                }
            }
            Some(Task::Close(done)) => self.closing = Some(done),
            None => return false,
        }
        self.closing.is_none()
    }

    fn ask(
        &mut self,
        request: Request,
        asker: oneshot::Sender<Outcome>,
        link: Option<&mut BareConnection>,
    ) {
        self.last_id = self.last_id.wrapping_add(1);
        let (id, copy) = (self.last_id, request.clone());
        match link.map_or(Ok(()), |link| link.send(&ClientMessage::Request { id, request: copy })) {
            Ok(()) => drop(self.pending.insert(id, (request, asker))),
            Err(refusal) => drop(asker.send(Err(refusal))),
        }
    }

    fn hear(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Reply { id, reply } => self.settle(id, Ok(reply)),
            ServerMessage::Rejected { id, rejection } => self.settle(id, Err(rejection.into())),
            ServerMessage::Update(update) => {
                let feeds = self.feeds.get(&update.match_id).into_iter().flatten();
                for feed in feeds.filter(|feed| feed.seat == update.seat) {
                    feed.give(News::Update(update.clone(), Instant::now()));
                }
            }
            ServerMessage::Match(info) => {
                let feeds = self.feeds.get(&info.id).into_iter().flatten();
                feeds.for_each(|feed| feed.give(News::Info(info.clone())));
            }
            ServerMessage::Seat { match_id, seat, occupant } => {
                let feeds = self.feeds.get(&match_id).into_iter().flatten();
                feeds.for_each(|feed| feed.give(News::Seat(seat, occupant.clone())));
            }
            ServerMessage::Moved { match_id } => {
                self.feeds.get(&match_id).into_iter().flatten().for_each(|it| it.give(News::Break));
            }
            ServerMessage::Letter(letter) => self.notify(Notice::Letter(letter)),
            ServerMessage::Chat(line) => self.notify(Notice::Chat(line)),
            ServerMessage::Pairing(pairing) => self.notify(Notice::Pairing(pairing)),
            ServerMessage::Tournament { id, news } => self.notify(Notice::Tournament { id, news }),
            _ => {}
        }
    }

    fn settle(&mut self, id: u32, outcome: Outcome) {
        let Some((request, asker)) = self.pending.remove(&id) else { return };
        if let Ok(Reply::SignedIn { token: new, .. }) = &outcome {
            match (request, new.clone()) {
                (Request::SignIn { token, bot }, _)
                | (Request::SignUp { bot, .. }, Some(token)) => {
                    self.credentials = Some((token, bot));
                }
                (_, Some(token)) => self.credentials = Some((token, None)),
                (_, None) => {}
            }
        }
        let _ = asker.send(outcome);
    }

    /// A program that reads no notices loses the newest, and nothing else.
    fn notify(&self, notice: Notice) {
        let _ = self.notices.try_send(notice);
    }
}
