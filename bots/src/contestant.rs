//! A bot of any kind, ready to take a seat.

use std::{marker::PhantomData, pin::Pin};

use bastide_client::{Client, ClientError};
use bastide_protocol::{Game, MatchId, MatchInfo, Seat};

use crate::{Bot, runner};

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
        let start = |client, id, seat| Box::pin(runner::play(client, id, seat, bot)) as Playing;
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
