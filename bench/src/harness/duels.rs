//! Players of Carcassonne, each with a bare connection, who do the same on every server.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use bastide_carcassonne::{Carcassonne, Move, Position};

use bastide_protocol::{
    Body, ClientMessage, Clock, Digest, Encoding, Follow, Game, MatchId, MatchSpec, Payload,
    Proposal, Rejection, Replica, Reply, Request, Seat, Seed, Seq, ServerMessage, Stream,
};

use futures_util::future::try_join_all;
use quinn::Endpoint;

use super::{ServerProcess, clients::model, link::Link};

/// The ids of requests whose answers are awaited, and of those for the overview.
const ASKED: u32 = 1;
const OVERVIEW: u32 = 2;

/// What a player is.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A client of the relay, which has no accounts.
    Anonymous,
    /// A bot with the rules, which is sent entries alone.
    Bot,
    /// A guest who does what the browser client does. It is sent JSON, with a view and the legal moves in
    /// each update, and keeps its overview up to date.
    Browser,
}

/// When a move was sent, and how long it took to be accepted.
pub type Latency = (Instant, Duration);

pub struct Duel {
    /// From asking for the match until both followed it.
    pub wait: Duration,
    pub latencies: Vec<Latency>,
}

pub struct Player {
    link: Link,
    replica: Replica<Carcassonne>,
    /// A browser has these in place of a replica.
    legal: Vec<Payload>,
    clocks: Vec<Clock>,
    has_ended: bool,
}

/// A random move that depends on the position alone, so that the relay can know it beforehand.
pub fn choice(position: &Position, turn: Seq) -> Option<Move> {
    Seed::from_number(turn.0).dice(0).pick(&position.legal()).copied()
}

impl Player {
    pub async fn pair(
        server: &ServerProcess,
        kind: Kind,
        sockets: [Endpoint; 2],
    ) -> Result<[Self; 2]> {
        let [first, second] = sockets.each_ref().map(|it| Self::connect(server, kind, it));
        Ok([first.await?, second.await?])
    }

    /// Two bots, each with a socket of its own.
    pub async fn bots(server: &ServerProcess) -> Result<[Self; 2]> {
        let socket = || super::link::socket(false);
        Self::pair(server, Kind::Bot, [socket()?, socket()?]).await
    }

    async fn connect(server: &ServerProcess, kind: Kind, socket: &Endpoint) -> Result<Self> {
        let encoding = if kind == Kind::Browser { Encoding::Json } else { Encoding::Binary };
        let link = Link::open(socket, &server.address, encoding).await?;
        let (replica, legal, clocks) = Default::default();
        let mut player = Self { link, replica, legal, clocks, has_ended: false };
        if kind != Kind::Anonymous {
            let bot = model("random").filter(|_| kind == Kind::Bot);
            player.ask(Request::SignUp { name: "Bench".into(), bot }).await?;
        }
        if kind == Kind::Browser {
            player.ask(Request::Overview).await?;
        }
        Ok(player)
    }

    /// Makes it ready for another match.
    pub fn forget_match(&mut self) {
        (self.replica, self.clocks, self.has_ended) = Default::default();
    }

    pub fn received_bytes(&self) -> u64 {
        self.link.received_bytes()
    }

    fn is_browser(&self) -> bool {
        self.link.encoding == Encoding::Json
    }

    /// Takes one message, and gives it if it is an awaited reply.
    async fn receive(&mut self) -> Result<Option<Reply>> {
        match self.link.next().await? {
            ServerMessage::Reply { id: ASKED, reply } => return Ok(Some(reply)),
            ServerMessage::Rejected { id: ASKED, rejection } => bail!(rejection),
            // An overview is refused only after it has waited for seconds.
            ServerMessage::Changed {} | ServerMessage::Rejected { .. } => {
                self.link
                    .send(&ClientMessage::Request { id: OVERVIEW, request: Request::Overview })
                    .await?;
            }
            ServerMessage::Update(update) => {
                if !self.is_browser() {
                    self.replica.handle_update(&update)?;
                }
                self.has_ended |=
                    update.entries.iter().any(|it| matches!(it.body, Body::Ended { .. }));
                (self.clocks, self.legal) = (update.clocks, update.legal.unwrap_or_default());
            }
            _ => {}
        }
        Ok(None)
    }

    async fn ask(&mut self, request: Request) -> Result<Reply> {
        self.link.send(&ClientMessage::Request { id: ASKED, request }).await?;
        loop {
            if let Some(reply) = self.receive().await? {
                return Ok(reply);
            }
        }
    }

    fn command(&self, turn: Seq) -> Result<Payload> {
        let command = match self.replica.view().and_then(|position| choice(position, turn)) {
            Some(step) => Some(Payload::new(Encoding::Binary, &step)?),
            None => Seed::from_number(turn.0).dice(0).pick(&self.legal).cloned(),
        };
        command.context("no move is legal")
    }

    /// Makes a match, and asks again for as long as the server says when to.
    async fn create(&mut self) -> Result<MatchId> {
        loop {
            let request = Request::Create(MatchSpec::new(Carcassonne::NAME, 2));
            let refusal = match self.ask(request).await {
                Ok(Reply::Created { match_id, .. }) => return Ok(match_id),
                Ok(other) => bail!("unexpected reply {other:?}"),
                Err(failure) => failure.downcast::<Rejection>()?,
            };
            let wait_ms = refusal.retry_after_ms.ok_or(refusal)?;
            tokio::time::sleep(Duration::from_millis(wait_ms.into())).await;
        }
    }

    async fn play(
        &mut self,
        match_id: MatchId,
        seat: Seat,
        think: Duration,
    ) -> Result<Vec<Latency>> {
        let mut pace = Seed::from_bytes(Digest::of(format!("{match_id}{seat}")).0).dice(0);
        let mut latencies = Vec::new();
        while !self.has_ended {
            let own_clock = self.clocks.iter().find(|it| it.seat == seat);
            let Some(turn) = own_clock.map(|it| it.turn) else {
                self.receive().await?;
                continue;
            };
            let command = Some(self.command(turn)?);
            tokio::time::sleep(think.mul_f64(0.5 + pace.unit())).await;
            let proposal = Proposal { seat, id: turn.0, turn: Some(turn), command, reasons: None };
            let sent = Instant::now();
            self.ask(Request::Propose { match_id, proposal }).await?;
            latencies.push((sent, sent.elapsed()));
        }
        Ok(latencies)
    }
}

async fn begin(players: &mut [Player; 2], relayed: Option<MatchId>) -> Result<MatchId> {
    let match_id = match relayed {
        Some(match_id) => match_id,
        None => players[0].create().await?,
    };
    for (seat, player) in (0..).map(|seat| Some(Seat(seat))).zip(&mut *players) {
        if relayed.is_none() {
            player.ask(Request::Join { match_id, seat, code: None }).await?;
        }
        let follow = Follow {
            match_id,
            stream: Stream::MAIN,
            seat,
            code: None,
            after: None,
            views: player.is_browser(),
        };
        player.ask(Request::Follow(follow)).await?;
    }
    Ok(match_id)
}

/// Makes a match, which its second player gives up at once.
pub async fn resign_at_once(players: &mut [Player; 2]) -> Result<()> {
    let match_id = begin(players, None).await?;
    players[1].ask(Request::Resign { match_id, seat: Seat(1) }).await?;
    for (seat, player) in (0..).map(|seat| Some(Seat(seat))).zip(players) {
        player.ask(Request::Unfollow { match_id, seat }).await?;
        player.forget_match();
    }
    Ok(())
}

/// Has each pair play one match after another, and gives how long the moves before `until` took.
pub async fn duel_until(
    pairs: &mut [[Player; 2]],
    think: Duration,
    until: Instant,
) -> Result<Vec<Duration>> {
    let playing = try_join_all(pairs.iter_mut().map(async |pair| {
        let mut latencies = Vec::new();
        while Instant::now() < until {
            let played = duel(pair, None, think).await?.latencies;
            latencies.extend(played.into_iter().filter(|it| it.0 < until).map(|it| it.1));
            pair.iter_mut().for_each(Player::forget_match);
        }
        anyhow::Ok(latencies)
    }));
    Ok(playing.await?.concat())
}

/// Plays a whole match: on a relay under the id given, and otherwise a new one that is rated.
pub async fn duel(
    players: &mut [Player; 2],
    relayed: Option<MatchId>,
    think: Duration,
) -> Result<Duel> {
    let asked = Instant::now();
    let match_id = begin(players, relayed).await?;
    let wait = asked.elapsed();
    let [first, second] = players;
    let (first, second) =
        (first.play(match_id, Seat(0), think), second.play(match_id, Seat(1), think));
    let (first, second) = tokio::try_join!(first, second)?;
    Ok(Duel { wait, latencies: [first, second].concat() })
}
