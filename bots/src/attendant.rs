//! Keeps a bot online: it takes challenges, queues, and takes up its matches after a restart.

use std::{collections::HashMap, convert::Infallible, time::Duration};

use bastide_client::{Client, ClientError, Notice};
use bastide_protocol::{
    Content, Game, Letter, MatchId, MatchInfo, Pairing, PlayerId, Request, Seat,
    limits::LISTED_OWN_MATCHES,
};
use tokio::{
    task::{Id, JoinSet},
    time::{Instant, sleep_until},
};

use crate::{Bot, BotError, play};

/// The rest between quick matches, so that two idle bots do not fill a database with their games.
const REST: Duration = Duration::from_secs(5);

/// Plays `G` as `player`, to whom the client is signed in, with a bot from `make` for each seat.
/// If `queue` is set, it also asks for a quick match whenever it is idle. Runs until the connection
/// is lost for good, and gives the cause.
pub async fn attend<G: Game, B: Bot<G>>(
    client: &Client,
    player: PlayerId,
    queue: bool,
    make: impl FnMut() -> Result<B, BotError>,
) -> ClientError {
    let (games, seats) = Default::default();
    let mut attendant = Attendant { client, player, make, games, seats, queued: false };
    let Err(end) = attendant.run::<G, B>(queue).await;
    end
}

struct Attendant<'a, M> {
    client: &'a Client,
    player: PlayerId,
    make: M,
    games: JoinSet<Result<MatchInfo, ClientError>>,
    seats: HashMap<Id, (MatchId, Seat)>,
    queued: bool,
}

impl<M> Attendant<'_, M> {
    async fn run<G: Game, B: Bot<G>>(&mut self, queue: bool) -> Result<Infallible, ClientError>
    where
        M: FnMut() -> Result<B, BotError>,
    {
        let (mut notice, mut rested) = (Some(Notice::Reconnected), Instant::now());
        loop {
            for (match_id, seat) in self.seats_for::<G>(notice.take()).await? {
                if self.seats.values().any(|&held| held == (match_id, seat)) {
                    continue;
                }
                match (self.make)() {
                    Ok(bot) => {
                        let client = self.client.clone();
                        let game = self
                            .games
                            .spawn(async move { play(&client, match_id, seat, bot).await });
                        self.seats.insert(game.id(), (match_id, seat));
                    }
                    Err(why) => {
                        tracing::error!("leaving match {match_id}, as the bot cannot start: {why}");
                        self.try_request(Request::Leave { match_id, seat }).await?;
                    }
                }
            }
            tokio::select! {
                next = self.client.notice() => notice = Some(next?),
                Some(ended) = self.games.join_next_with_id() => {
                    rested = Instant::now() + REST;
                    let held = self.seats.remove(&ended.as_ref().map_or_else(|it| it.id(), |it| it.0));
                    report(held, ended.map(|(_, outcome)| outcome));
                }
                () = sleep_until(rested), if queue && !self.queued && self.games.is_empty() => {
                    rested = Instant::now() + REST;
                    self.queued = self.try_request(Request::Queue { game: G::NAME.into() }).await?;
                }
            }
        }
    }

    /// The seats that a notice leads to.
    async fn seats_for<G: Game>(
        &mut self,
        notice: Option<Notice>,
    ) -> Result<Vec<(MatchId, Seat)>, ClientError> {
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
                    own.map(|occupant| (info.id, occupant.seat))
                });
                Ok(seats.collect())
            }
            Some(Notice::Pairing(Pairing::Seated { match_id, seat })) => {
                self.queued = false;
                Ok(vec![(match_id, seat)])
            }
            Some(Notice::Letter(letter)) => self.read::<G>(letter).await.map(Vec::from_iter),
            _ => Ok(Vec::new()),
        }
    }

    async fn read<G: Game>(&self, letter: Letter) -> Result<Option<(MatchId, Seat)>, ClientError> {
        let seat = match letter.content {
            // The same account may play another game on another connection.
            Content::Invitation(invitation) if invitation.game != G::NAME => return Ok(None),
            // It takes no more seats than it could find again after a restart.
            Content::Invitation(it) if self.games.len() < LISTED_OWN_MATCHES => {
                match self.client.join(it.match_id, it.seat, it.code).await {
                    Err(ClientError::Rejected(_)) => None,
                    joined => Some((it.match_id, joined?)),
                }
            }
            Content::Text(text) => {
                tracing::info!("{:?} writes: {text:?}", letter.from.name);
                None
            }
            _ => None,
        };
        self.try_request(Request::Dismiss { letter: letter.id }).await?;
        Ok(seat)
    }

    /// Gives whether it was done. Only the loss of the connection is an error.
    async fn try_request(&self, request: Request) -> Result<bool, ClientError> {
        match self.client.request(request).await {
            Err(ClientError::Rejected(_) | ClientError::Interrupted) => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }
}

fn report(
    held: Option<(MatchId, Seat)>,
    ended: Result<Result<MatchInfo, ClientError>, tokio::task::JoinError>,
) {
    let Some((match_id, seat)) = held else { return };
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
