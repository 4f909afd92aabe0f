//! A bot of any kind, ready to take a seat.

use std::{marker::PhantomData, pin::Pin};

use bastide_client::{Client, ClientError};
use bastide_protocol::{Game, MatchId, MatchInfo, Seat, motion::RealTime};

use crate::{Bot, Driver, runner};

type Playing = Pin<Box<dyn Future<Output = Result<MatchInfo, ClientError>> + Send>>;

/// A bot together with the runner for its kind of game. It plays one seat of one match of `G`.
pub struct Contestant<G> {
    start: Box<dyn FnOnce(Client, MatchId, Seat) -> Playing + Send>,
    game: PhantomData<fn(G)>,
}

impl<G: Game> Contestant<G> {
    /// For a game of turns. A bot that fails, panics or is late loses its turn: the server moves
    /// for it. The cause is logged as a warning, and stored as that move's reasons.
    pub fn bot(bot: impl Bot<G>) -> Self {
        let start =
            |client, id, seat| Box::pin(runner::turns::play(client, id, seat, bot)) as Playing;
        Self { start: Box::new(start), game: PhantomData }
    }

    /// Plays `seat`, which the client's player must hold, until the match is over. Gives the match
    /// as it ended.
    pub async fn play(
        self,
        client: &Client,
        match_id: MatchId,
        seat: Seat,
    ) -> Result<MatchInfo, ClientError> {
        (self.start)(client.clone(), match_id, seat).await
    }
}

impl<G: RealTime> Contestant<G> {
    /// For a real-time game. When the driver fails or panics, its seat does nothing for 30 beats,
    /// and the cause is logged as a warning. After five failures in a row it resigns.
    pub fn driver(driver: impl Driver<G> + 'static) -> Self {
        let start =
            |client, id, seat| Box::pin(runner::beats::play(client, id, seat, driver)) as Playing;
        Self { start: Box::new(start), game: PhantomData }
    }
}
