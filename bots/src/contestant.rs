//! Pairs a bot of either kind with the runner that plays its seat.

use std::{pin::Pin, sync::Arc};

use bastide_client::{Client, ClientError};
use bastide_netcode::RealTime;
use bastide_protocol::{Game, MatchId, MatchInfo, Seat};

use crate::{Bot, BotError, Conduct, Driver, runner};

type Playing = Pin<Box<dyn Future<Output = Result<MatchInfo, ClientError>> + Send>>;

/// A [`Bot`] or a [`Driver`], with its runner.
trait Player<G>: Send {
    fn load(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError>;
    fn play(self: Box<Self>, _: Client, _: MatchId, _: Seat, _: Arc<Conduct>) -> Playing;
}

struct InTurns<B>(B);

impl<G: Game, B: Bot<G>> Player<G> for InTurns<B> {
    fn load(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        self.0.load(upcoming)
    }

    fn play(
        self: Box<Self>,
        client: Client,
        id: MatchId,
        seat: Seat,
        how: Arc<Conduct>,
    ) -> Playing {
        Box::pin(runner::turns::play(client, id, seat, self.0, how))
    }
}

struct InRealTime<D>(D);

impl<G: RealTime, D: Driver<G> + 'static> Player<G> for InRealTime<D> {
    fn load(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        self.0.load(upcoming)
    }

    fn play(
        self: Box<Self>,
        client: Client,
        id: MatchId,
        seat: Seat,
        how: Arc<Conduct>,
    ) -> Playing {
        Box::pin(runner::beats::play(client, id, seat, self.0, how))
    }
}

/// A bot together with the runner for its kind of game. It plays one seat of one match of `G`.
pub struct Contestant<G> {
    player: Box<dyn Player<G>>,
    conduct: Arc<Conduct>,
}

impl<G: Game> Contestant<G> {
    /// For a game of turns. A bot that fails, panics or is late loses its turn: the server moves
    /// for it. The cause is logged as a warning, and stored as that move's reasons.
    pub fn bot(bot: impl Bot<G>) -> Self {
        Self { player: Box::new(InTurns(bot)), conduct: Arc::default() }
    }

    /// The same, called `label` in warnings, and not by its account's name.
    pub fn labelled(self, label: &str) -> Self {
        self.conduct.label.get_or_init(|| label.into());
        self
    }

    /// Waits for the bot to [load](Bot::load). Call it before taking the seat.
    pub async fn load(mut self, upcoming: Option<(MatchInfo, Seat)>) -> Result<Self, BotError> {
        let loading = tokio::task::spawn_blocking(move || {
            let loaded = self.player.load(upcoming.as_ref().map(|(info, seat)| (info, *seat)));
            loaded.inspect_err(|why| self.conduct.note_failure(why)).map(|()| self)
        });
        loading.await.map_err(|_| BotError::new("it panicked"))?
    }

    /// What goes on telling how it keeps up, once it plays.
    pub fn conduct(&self) -> Arc<Conduct> {
        self.conduct.clone()
    }

    /// Plays `seat`, which the client's player must hold, until the match is over. Gives the match
    /// as it ended.
    pub async fn play(
        self,
        client: &Client,
        match_id: MatchId,
        seat: Seat,
    ) -> Result<MatchInfo, ClientError> {
        self.player.play(client.clone(), match_id, seat, self.conduct).await
    }
}

impl<G: RealTime> Contestant<G> {
    /// For a real-time game. When the driver fails or panics, its seat does nothing for 30 beats,
    /// and the cause is logged as a warning. After five failures in a row it resigns.
    pub fn driver(driver: impl Driver<G> + 'static) -> Self {
        Self { player: Box::new(InRealTime(driver)), conduct: Arc::default() }
    }
}
