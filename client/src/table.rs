//! [`Table`]: follows one match, and proposes its moves.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use bastide_protocol::{
    Clock, Encoding, Entry, Follow, Game, MatchId, MatchInfo, Occupant, Payload, Proposal, Reason,
    Replica, ReplicaError, Reply, Request, Seat, Seq, Status, Stream,
};
use futures_util::TryFutureExt;
use tokio::{sync::mpsc, time::Instant};

use crate::{
    Client, ClientError,
    driver::{Feed, News, Task},
    pending::Pending,
};

/// A table that falls further behind than this skips ahead by following anew.
const BACKLOG: usize = 256;

/// A match as one seat, or a spectator, knows it. It changes only during [`next`](Self::next).
pub struct Table<G: Game> {
    info: MatchInfo,
    /// Boxed, because a view can be large and a table is held across awaits.
    state: Box<State<G>>,
}

struct State<G: Game> {
    client: Client,
    follow: Follow,
    news: mpsc::Receiver<News>,
    breaks: Arc<AtomicU64>,
    /// The count of breaks when the last follow was asked for.
    mended: Option<u64>,
    /// The follow that is under way, which gives that count.
    mending: Pending<Result<u64, ClientError>>,
    /// How many follows the server has granted.
    follows: u64,
    replica: Replica<G>,
    updated_at: Instant,
    /// Entries that came before the match's first description.
    early: Option<Vec<Entry<G::Event>>>,
    /// For proposals outside turns. They start from the time, to differ from a former process's.
    last_id: u64,
}

enum Step<E> {
    Described(Box<MatchInfo>),
    Reseated(Seat, Option<Box<Occupant>>),
    Updated(Vec<Entry<E>>),
}

impl<G: Game> State<G> {
    async fn step(&mut self) -> Result<Step<G::Event>, ClientError> {
        loop {
            let breaks = self.breaks.load(Relaxed);
            if self.mended != Some(breaks) && self.news.is_empty() && !self.mending.is_started() {
                let follow = Follow { after: self.replica.last(), ..self.follow.clone() };
                let client = self.client.clone();
                let request = async move { client.request(Request::Follow(follow)).await };
                self.mending.start(request.map_ok(move |_| breaks));
            }
            if self.mending.is_started() {
                self.mended = Some(self.mending.finish().await?);
                self.follows += 1;
            }
            match self.news.recv().await.ok_or_else(|| self.client.end())? {
                // A match is over for this table only when it has missed nothing before the end.
                // If more has come, this answered another table, and the end will be told again.
                News::Info(info)
                    if info.status.is_over()
                        && (self.mended != Some(self.breaks.load(Relaxed))
                            || !self.news.is_empty()) => {}
                News::Info(info) if info.game == G::NAME => return Ok(Step::Described(info)),
                News::Info(info) => {
                    let why = format_args!("the match is of {}, not {}", info.game, G::NAME);
                    return Err(Reason::Invalid.because(why).into());
                }
                News::Seat(seat, occupant) => return Ok(Step::Reseated(seat, occupant)),
                News::Update(update, at) => match self.replica.handle_update(&update) {
                    Ok(entries) => {
                        self.updated_at = at;
                        return Ok(Step::Updated(entries));
                    }
                    Err(ReplicaError::Gap) => self.mended = None,
                    Err(ReplicaError::Restored) => (self.replica, self.mended) = Default::default(),
                    Err(ReplicaError::OldEpoch) => {}
                    Err(error) => return Err(error.into()),
                },
                News::Break => {}
            }
        }
    }
}

impl<G: Game> Drop for State<G> {
    fn drop(&mut self) {
        self.news.close();
        self.client.give(Task::Leave(self.follow.match_id, self.follow.seat));
    }
}

impl<G: Game> Table<G> {
    pub(crate) async fn open(
        client: Client,
        match_id: MatchId,
        seat: Option<Seat>,
        code: Option<String>,
    ) -> Result<Self, ClientError> {
        let ((sender, news), breaks) = (mpsc::channel(BACKLOG), Arc::<AtomicU64>::default());
        client.give(Task::Feed(match_id, Feed { seat, news: sender, breaks: breaks.clone() }));
        let mut state = Box::new(State {
            client,
            follow: Follow {
                match_id,
                stream: Stream::MAIN,
                seat,
                code,
                after: None,
                views: false,
            },
            news,
            breaks,
            mended: None,
            mending: Pending::default(),
            follows: 0,
            replica: Replica::default(),
            updated_at: Instant::now(),
            early: Some(Vec::new()),
            last_id: std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64,
        });
        loop {
            match state.step().await? {
                Step::Described(info) => return Ok(Self { info: *info, state }),
                Step::Reseated(..) => {}
                Step::Updated(entries) => state.early.get_or_insert_default().extend(entries),
            }
        }
    }

    /// Waits for a change, and gives the new entries: none, if only [`info`](Self::info) or the
    /// clocks changed. `None` once the match is over and every entry has been given, and an error
    /// if the seat was given up before the start. Safe to cancel.
    pub async fn next(&mut self) -> Result<Option<Vec<Entry<G::Event>>>, ClientError> {
        if let Some(early) = self.state.early.take() {
            return Ok(Some(early));
        }
        if self.info.status.is_over() {
            return Ok(None);
        }
        let waiting = self.seat().filter(|_| self.info.status == Status::Waiting);
        if let Some(seat) = waiting.filter(|&seat| self.info.occupant(seat).is_none()) {
            return Err(Reason::NotSeated
                .because(format_args!("seat {seat} is free again"))
                .into());
        }
        Ok(Some(match self.state.step().await? {
            Step::Described(info) => {
                self.info = *info;
                Vec::new()
            }
            Step::Reseated(seat, occupant) => {
                self.info.reseat(seat, occupant.map(|it| *it));
                Vec::new()
            }
            Step::Updated(entries) => entries,
        }))
    }

    pub(crate) fn client(&self) -> &Client {
        &self.state.client
    }

    pub(crate) fn follows(&self) -> u64 {
        self.state.follows
    }

    /// The seats and the status.
    pub fn info(&self) -> &MatchInfo {
        &self.info
    }

    /// The seat from which it is followed, or `None` for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.state.follow.seat
    }

    /// The view, the clocks and the result.
    pub fn replica(&self) -> &Replica<G> {
        &self.state.replica
    }

    /// If this seat is due: the entry at which its turn began, and the time that it has left.
    pub fn turn(&self) -> Option<(Seq, Duration)> {
        let own = self.replica().clocks().iter().find(|clock| Some(clock.seat) == self.seat());
        let &Clock { turn, remaining_ms, .. } = own.filter(|_| !self.info.status.is_over())?;
        let spent = if self.info.paused.is_some() {
            Duration::ZERO
        } else {
            self.state.updated_at.elapsed()
        };
        Some((turn, Duration::from_millis(remaining_ms.into()).saturating_sub(spent)))
    }

    /// Offers a command for this seat, or gives its turn up if there is none, and waits until it
    /// is committed. However often it must be sent, it counts once, and so does a second answer to
    /// the same turn.
    pub async fn propose(
        &mut self,
        command: Option<G::Command>,
        reasons: Option<String>,
    ) -> Result<Seq, ClientError> {
        let seat =
            self.seat().ok_or_else(|| Reason::NotSeated.because("a spectator cannot move"))?;
        let turn = self.turn().map(|(turn, _)| turn);
        self.state.last_id += 1;
        let id = turn.map_or(self.state.last_id, |turn| turn.0);
        let command = command.map(|command| Payload::new(Encoding::Binary, &command));
        let command = command.transpose().map_err(ClientError::protocol)?;
        let proposal = Proposal { seat, id, turn, command, reasons };
        match self
            .state
            .client
            .request(Request::Propose { match_id: self.info.id, proposal })
            .await?
        {
            Reply::Accepted(seq) => Ok(seq),
            other => Err(ClientError::protocol(format_args!("unexpected reply {other:?}"))),
        }
    }

    /// Gives the match up, or frees the seat if it has not started.
    pub async fn leave(&self) -> Result<(), ClientError> {
        let seat =
            self.seat().ok_or_else(|| Reason::NotSeated.because("a spectator has no seat"))?;
        self.state.client.request(Request::Leave { match_id: self.info.id, seat }).await.map(drop)
    }
}
