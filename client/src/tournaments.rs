//! The client's requests about tournaments.

use bastide_protocol::{
    Reply, Request,
    tournament::{
        TournamentGame, TournamentInfo, TournamentOrder, TournamentSpec, TournamentStanding,
    },
};

use crate::{Client, ClientError, client::unexpected};

impl Client {
    async fn about_tournament(&self, request: Request) -> Result<TournamentInfo, ClientError> {
        match self.request(request).await? {
            Reply::Tournament(info) => Ok(*info),
            other => Err(unexpected(other)),
        }
    }

    /// Makes a tournament. `key` is as in [`Request::CreateTournament`].
    pub async fn create_tournament(
        &self,
        spec: TournamentSpec,
        key: Option<(String, String)>,
    ) -> Result<TournamentInfo, ClientError> {
        self.about_tournament(Request::CreateTournament { spec: spec.into(), key }).await
    }

    /// A tournament, after `order` has been carried out if there is one.
    pub async fn tournament(
        &self,
        id: &str,
        code: Option<&str>,
        order: Option<TournamentOrder>,
    ) -> Result<TournamentInfo, ClientError> {
        self.about_tournament(Request::Tournament {
            id: id.into(),
            code: code.map(Into::into),
            order,
        })
        .await
    }

    /// A tournament's table, best first.
    pub async fn standings(
        &self,
        id: &str,
        code: Option<&str>,
    ) -> Result<Vec<TournamentStanding>, ClientError> {
        match self.request(Request::Standings { id: id.into(), code: code.map(Into::into) }).await?
        {
            Reply::Standings(standings) => Ok(standings),
            other => Err(unexpected(other)),
        }
    }

    /// Up to 1,000 of a tournament's games, in order from the number `from`.
    pub async fn tournament_games(
        &self,
        id: &str,
        code: Option<&str>,
        from: u64,
    ) -> Result<Vec<TournamentGame>, ClientError> {
        match self
            .request(Request::TournamentGames { id: id.into(), code: code.map(Into::into), from })
            .await?
        {
            Reply::TournamentGames(games) => Ok(games),
            other => Err(unexpected(other)),
        }
    }
}
