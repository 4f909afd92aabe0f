//! Keeps a client of an earlier version of the protocol out of matches whose rules it does not know.

use std::time::Duration;

use bastide_protocol::{
    MatchId, Options, Reason, Rejection, Request, VERSIONS, tournament::TournamentOrder,
};
use tokio::time::timeout;

use super::{Session, requests::asker};
use crate::matches::request::admits;

/// The connection's later requests wait meanwhile. While the database is away, no seat can be taken anyway.
const LOOKING_UP: Duration = Duration::from_millis(500);

impl Session {
    pub(super) fn knows_all_rules(&self) -> bool {
        self.version == *VERSIONS.end()
    }

    /// Any other fault of the request is left to the part that handles it.
    pub(super) async fn check_rules(&self, request: &Request) -> Result<(), Rejection> {
        let played = timeout(LOOKING_UP, self.game_of(request)).await.ok().flatten();
        let needed = played.and_then(|(game, options)| {
            self.net.matches.games.rules(&game).ok()?.requirement(&options)
        });
        let Some(needed) = needed.filter(|it| it.version > self.version) else { return Ok(()) };
        let bot = self.account.clone().filter(|who| who.player.kind.is_bot());
        if let (&Request::Join { match_id, .. }, Some(bot)) = (request, bot) {
            let why = format!("This bot's client cannot play with {}.", needed.rules);
            let net = self.net.clone();
            tokio::spawn(async move { net.invitations.decline_for(&bot, match_id, &why).await });
        }
        Err(Reason::Version.because(format_args!(
            "that is played with {}, which need a client of protocol version {}, and this one speaks {}",
            needed.rules, needed.version, self.version
        )))
    }

    /// The game and the options that `request` would have the client play or watch.
    async fn game_of(&self, request: &Request) -> Option<(String, Options)> {
        match request {
            Request::Join { match_id, code, .. } => self.game_in(*match_id, code.as_deref()).await,
            Request::Follow(follow) => self.game_in(follow.match_id, follow.code.as_deref()).await,
            Request::Rematch { match_id } => self.game_in(*match_id, None).await,
            Request::Challenge { spec, .. } => Some((spec.game.clone(), spec.options.clone())),
            Request::Tournament {
                id,
                code,
                order: Some(TournamentOrder::Enter | TournamentOrder::EnterAs { .. }),
            } => {
                let asker = asker(&self.net, self.account.as_ref(), code.clone()).await.ok()?;
                let rules = self.net.tournaments.find(id, &asker).await.ok()?.info.rules;
                Some((rules.game, rules.options))
            }
            _ => None,
        }
    }

    async fn game_in(&self, match_id: MatchId, code: Option<&str>) -> Option<(String, Options)> {
        let info = self.net.matches.record(match_id).await.ok()?.info;
        admits(&info, self.account.as_ref().map(|who| who.player.id), code).ok()?;
        Some((info.game, info.options))
    }
}
