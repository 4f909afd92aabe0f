//! Keeps a bot online: it takes challenges, queues, and takes up its matches after a restart.

use std::{collections::HashMap, convert::Infallible, time::Duration};

use bastide_client::{Client, ClientError, Notice};
use bastide_protocol::{
    Content, Game, Invitation, Letter, MatchId, MatchInfo, Pairing, PlayerId, Reply, Request, Seat,
    limits::LISTED_OWN_MATCHES,
};
use tokio::{
    task::{Id, JoinSet},
    time::{Instant, sleep_until, timeout},
};

use crate::{BotError, Contestant};

/// The rest between quick matches, so that two idle bots do not fill a database with their games.
const REST: Duration = Duration::from_secs(5);

/// How long a seat is asked for, while the server is too busy to start its match.
const JOINING: Duration = Duration::from_secs(20);
/// A challenger who has fewer of its seats than this is a newcomer.
const FEW_SEATS: usize = 2;

/// On which terms a bot is online. A challenge beyond them is declined, with a letter that says why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Terms {
    /// Whether it asks for a quick match whenever it is idle. Not by default.
    pub queue: bool,
    /// The most seats that it holds at once. 64 by default.
    pub seats: usize,
    /// The most of those that it holds at one player's wish. 32 by default.
    pub seats_per_challenger: usize,
    /// So many of its seats are kept for challengers who have hardly any. None by default.
    pub seats_for_newcomers: usize,
    /// The shortest clock that it plays under. Two seconds by default.
    pub shortest_turn: Duration,
    /// Whether it plays by rules that came after the protocol's first version, such as Carcassonne's
    /// expansions. It does by default.
    pub later_rules: bool,
}

impl Default for Terms {
    fn default() -> Self {
        let shortest_turn = Duration::from_secs(2);
        Self {
            queue: false,
            seats: 64,
            seats_per_challenger: 32,
            seats_for_newcomers: 0,
            later_rules: true,
            shortest_turn,
        }
    }
}

/// Plays `G` as `player`, to whom the client is signed in, with a contestant from `make` for each
/// seat. Runs until the connection is lost for good, and gives the cause.
pub async fn attend<G: Game>(
    client: &Client,
    player: PlayerId,
    terms: Terms,
    make: impl FnMut() -> Result<Contestant<G>, BotError>,
) -> ClientError {
    let (games, seats, joins, challengers, loading, loaded) = Default::default();
    let mut bot = OnlineBot {
        client,
        player,
        terms,
        make,
        games,
        seats,
        joins,
        challengers,
        loading,
        loaded,
        queued: false,
    };
    let Err(end) = bot.run().await;
    end
}

struct OnlineBot<'a, G, M> {
    client: &'a Client,
    player: PlayerId,
    terms: Terms,
    make: M,
    games: JoinSet<Result<MatchInfo, ClientError>>,
    seats: HashMap<Id, HeldSeat>,
    /// The seats that it has asked for. One that is slow to come holds no other challenge up.
    joins: JoinSet<Option<(HeldSeat, Contestant<G>)>>,
    /// The bot for the next quick match. It loads before it queues, as a clock starts on pairing.
    loading: JoinSet<Result<Contestant<G>, BotError>>,
    loaded: Option<Contestant<G>>,
    challengers: HashMap<Id, PlayerId>,
    queued: bool,
}

#[derive(Clone, Copy)]
struct HeldSeat {
    match_id: MatchId,
    seat: Seat,
    challenger: Option<PlayerId>,
}

impl<G: Game, M: FnMut() -> Result<Contestant<G>, BotError>> OnlineBot<'_, G, M> {
    async fn run(&mut self) -> Result<Infallible, ClientError> {
        let (mut notice, mut rested) = (Some(Notice::Reconnected), Instant::now());
        loop {
            for held in self.seats_for(notice.take()).await? {
                self.play(held, None).await?;
            }
            let is_idle = !self.queued && self.games.is_empty() && self.loading.is_empty();
            tokio::select! {
                next = self.client.notice() => notice = Some(next?),
                Some(join) = self.joins.join_next_with_id() => {
                    self.challengers.remove(&join.as_ref().map_or_else(|it| it.id(), |it| it.0));
                    if let Ok((_, Some((held, bot)))) = join {
                        self.play(held, Some(bot)).await?;
                    }
                }
                Some(Ok(bot)) = self.loading.join_next() => {
                    let failed = |why| tracing::error!("not queueing, as the bot cannot start: {why}");
                    self.loaded = bot.map_err(failed).ok();
                    rested = Instant::now() + if self.loaded.is_some() { Duration::ZERO } else { REST };
                }
                Some(ended) = self.games.join_next_with_id() => {
                    rested = Instant::now() + REST;
                    let held = self.seats.remove(&ended.as_ref().map_or_else(|it| it.id(), |it| it.0));
                    if let Some(HeldSeat { match_id, seat, .. }) = held {
                        report((match_id, seat), ended.map(|(_, outcome)| outcome));
                    }
                }
                () = sleep_until(rested), if self.terms.queue && is_idle => {
                    rested = Instant::now() + REST;
                    if self.loaded.is_some() {
                        self.queued = self.try_request(Request::Queue { game: G::NAME.into() }).await?;
                    } else {
                        let bot = (self.make)();
                        self.loading.spawn(async move { bot?.load(None).await });
                    }
                }
            }
        }
    }

    /// Plays a seat that it holds, unless it does so already.
    async fn play(
        &mut self,
        held: HeldSeat,
        bot: Option<Contestant<G>>,
    ) -> Result<(), ClientError> {
        let HeldSeat { match_id, seat, .. } = held;
        if self.seats.values().any(|it| (it.match_id, it.seat) == (match_id, seat)) {
            return Ok(());
        }
        match bot.or_else(|| self.loaded.take()).map_or_else(&mut self.make, Ok) {
            Ok(bot) => {
                let client = self.client.clone();
                let game = self.games.spawn(async move { bot.play(&client, match_id, seat).await });
                self.seats.insert(game.id(), held);
            }
            Err(why) => {
                tracing::error!("leaving match {match_id}, as the bot cannot start: {why}");
                self.try_request(Request::Leave { match_id, seat }).await?;
            }
        }
        Ok(())
    }

    /// The seats that a notice leads to.
    async fn seats_for(&mut self, notice: Option<Notice>) -> Result<Vec<HeldSeat>, ClientError> {
        match notice {
            Some(Notice::Reconnected) => {
                self.queued = false;
                self.client.request(Request::Offer { game: G::NAME.into() }).await?;
                let matches = self.client.matches().await?;
                let seats = matches.iter().filter(|info| info.game == G::NAME).flat_map(|info| {
                    let own = info
                        .seats
                        .iter()
                        .filter(|it| it.player.id == self.player && it.retired.is_none());
                    let challenger = Some(info.creator);
                    own.map(move |it| HeldSeat { match_id: info.id, seat: it.seat, challenger })
                });
                Ok(seats.collect())
            }
            Some(Notice::Pairing(Pairing::Seated { match_id, seat })) => {
                self.queued = false;
                Ok(vec![HeldSeat { match_id, seat, challenger: None }])
            }
            Some(Notice::Letter(letter)) => self.read(letter).await.map(|()| Vec::new()),
            _ => Ok(Vec::new()),
        }
    }

    async fn read(&mut self, letter: Letter) -> Result<(), ClientError> {
        let (from, dismiss) = (letter.from.id, Request::Dismiss { letter: letter.id });
        let decline = Request::Decline { invitation: letter.id };
        let unknown = self.unknown_rules(&letter).await?;
        match letter.content {
            // The same account may play another game on another connection.
            Content::Invitation(invitation) if invitation.game != G::NAME => return Ok(()),
            Content::Invitation(it)
                if let Some(why) = unknown.or_else(|| self.reason_to_decline(from, &it)) =>
            {
                tracing::info!("declining a challenge from {:?}: {why}", letter.from.name);
                let text = format!("I must decline your challenge: {why}.");
                self.try_request(Request::Tell { player: from, text }).await?;
                return self.try_request(decline).await.map(drop);
            }
            Content::Invitation(Invitation { match_id, seat, code, .. }) => {
                let (client, bot) = (self.client.clone(), (self.make)());
                let join = self.joins.spawn(async move {
                    let joined = match async { bot?.load(None).await }.await {
                        Ok(bot) => {
                            let seat = timeout(JOINING, client.join(match_id, seat, code)).await;
                            seat.ok().and_then(Result::ok).map(|seat| (seat, bot))
                        }
                        Err(why) => {
                            tracing::error!("declining {match_id}, as the bot cannot start: {why}");
                            let text = "I must decline your challenge: I cannot start.".into();
                            let _ = client.request_once(Request::Tell { player: from, text }).await;
                            None
                        }
                    };
                    let _ =
                        client.request_once(if joined.is_some() { dismiss } else { decline }).await;
                    joined.map(|(seat, bot)| {
                        (HeldSeat { match_id, seat, challenger: Some(from) }, bot)
                    })
                });
                self.challengers.insert(join.id(), from);
                return Ok(());
            }
            Content::Text(text) => tracing::info!("{:?} writes: {text:?}", letter.from.name),
            _ => {}
        }
        self.try_request(dismiss).await.map(drop)
    }

    /// Why it cannot play the match to which `letter` invites it, if that is because of its rules.
    async fn unknown_rules(&mut self, letter: &Letter) -> Result<Option<String>, ClientError> {
        let is_own_game = matches!(&letter.content, Content::Invitation(it) if it.game == G::NAME);
        if self.terms.later_rules || !is_own_game {
            return Ok(None);
        }
        let invitations = match self.client.request(Request::Overview).await {
            Ok(Reply::Overview(overview)) => overview.invitations,
            Ok(_) | Err(ClientError::Rejected(_)) => return Ok(None),
            Err(lost) => return Err(lost),
        };
        let invitation = invitations.into_iter().find(|it| it.id == letter.id);
        let needed = invitation.and_then(|it| G::requirement(&it.options.read().ok()?));
        Ok(needed.map(|it| format!("I do not play with {}", it.rules)))
    }

    fn reason_to_decline(&self, from: PlayerId, invitation: &Invitation) -> Option<String> {
        let Terms { seats, seats_per_challenger, seats_for_newcomers, shortest_turn, .. } =
            self.terms;
        let held = self.seats.values().map(|held| held.challenger);
        let held = held.chain(self.challengers.values().copied().map(Some));
        let theirs = held.clone().filter(|&challenger| challenger == Some(from)).count();
        let kept = if theirs < FEW_SEATS { 0 } else { seats_for_newcomers };
        // It takes no more seats than it could find again after a restart.
        if held.count() + kept >= seats.min(LISTED_OWN_MATCHES) {
            Some("I am playing all the matches that I can".into())
        } else if theirs >= seats_per_challenger {
            Some(format!("I hold {theirs} seats in your matches already"))
        } else if Duration::from_millis(invitation.turn_ms.into()) < shortest_turn {
            Some(format!("I need {shortest_turn:?} for a turn"))
        } else {
            None
        }
    }

    /// Gives whether it was done. Only the loss of the connection is an error.
    async fn try_request(&mut self, request: Request) -> Result<bool, ClientError> {
        match self.client.request_once(request).await {
            Err(ClientError::Rejected(_) | ClientError::Interrupted) => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }
}

/// Logs how a seat's match has ended.
pub(crate) fn report(
    (match_id, seat): (MatchId, Seat),
    ended: Result<Result<MatchInfo, ClientError>, tokio::task::JoinError>,
) {
    match ended {
        Ok(Ok(info)) => {
            if let Some((own, (score, rank))) =
                info.occupant(seat).and_then(|it| Some((it, it.score.zip(it.rank)?)))
            {
                let (name, seats) = (&own.player.name, info.seats.len());
                tracing::info!(
                    "{name} scored {score} in match {match_id}, and ranked {rank} of {seats}"
                );
            }
        }
        Ok(Err(why)) => tracing::warn!("match {match_id} was lost from sight: {why}"),
        Err(why) => tracing::error!("the runner failed in match {match_id}: {why}"),
    }
}
