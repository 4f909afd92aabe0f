//! A bot of any kind, ready to take a seat.

use std::{
    marker::PhantomData,
    pin::Pin,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
};

use bastide_client::{Client, ClientError};
use bastide_protocol::{Game, MatchId, MatchInfo, Seat, motion::RealTime};

use crate::{Bot, BotError, Driver, runner};

type Playing = Pin<Box<dyn Future<Output = Result<MatchInfo, ClientError>> + Send>>;

/// How a bot has kept up with its match so far.
#[derive(Debug, Default)]
pub struct Conduct {
    has_played: AtomicBool,
    lost_turns: AtomicU32,
    first_failure: OnceLock<BotError>,
}

impl Conduct {
    /// The turns on which the server moved for it, or in real time the times that it failed.
    pub fn lost_turns(&self) -> u32 {
        self.lost_turns.load(Relaxed)
    }

    /// Why it has never given a move or an input, if it was asked for one and has not.
    pub fn never_played(&self) -> Option<&BotError> {
        self.first_failure.get().filter(|_| !self.has_played())
    }

    pub(crate) fn has_played(&self) -> bool {
        self.has_played.load(Relaxed)
    }

    pub(crate) fn note_play(&self) {
        self.has_played.store(true, Relaxed);
    }

    pub(crate) fn note_lost_turn(&self) {
        self.lost_turns.fetch_add(1, Relaxed);
    }

    pub(crate) fn note_failure(&self, failure: &BotError) {
        self.first_failure.get_or_init(|| failure.clone());
    }
}

/// A bot together with the runner for its kind of game. It plays one seat of one match of `G`.
pub struct Contestant<G> {
    start: Box<dyn FnOnce(Client, MatchId, Seat, Arc<Conduct>) -> Playing + Send>,
    conduct: Arc<Conduct>,
    game: PhantomData<fn(G)>,
}

impl<G: Game> Contestant<G> {
    /// For a game of turns. A bot that fails, panics or is late loses its turn: the server moves
    /// for it. The cause is logged as a warning, and stored as that move's reasons.
    pub fn bot(bot: impl Bot<G>) -> Self {
        let start = |client, id, seat, conduct| {
            Box::pin(runner::turns::play(client, id, seat, bot, conduct)) as Playing
        };
        Self { start: Box::new(start), conduct: Arc::default(), game: PhantomData }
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
        (self.start)(client.clone(), match_id, seat, self.conduct).await
    }
}

impl<G: RealTime> Contestant<G> {
    /// For a real-time game. When the driver fails or panics, its seat does nothing for 30 beats,
    /// and the cause is logged as a warning. After five failures in a row it resigns.
    pub fn driver(driver: impl Driver<G> + 'static) -> Self {
        let start = |client, id, seat, conduct| {
            Box::pin(runner::beats::play(client, id, seat, driver, conduct)) as Playing
        };
        Self { start: Box::new(start), conduct: Arc::default(), game: PhantomData }
    }
}
