//! Keeps this machine's database level with a tournament that another server holds. `bastide sql` then has
//! its results, and the same command can go on with it at any server.

use std::collections::HashSet;

use anyhow::Result;
use bastide_protocol::tournament::{TournamentGame, TournamentOrder};

use super::own_bots::Held;

/// So many fit in one request.
const SEATS_PER_REQUEST: usize = 64;

/// Hands the games with results to `take`, a page at a time. `read` gives those from a number up.
async fn each_page(
    read: impl AsyncFn(u64) -> Result<Vec<TournamentGame>>,
    mut take: impl AsyncFnMut(Vec<TournamentGame>) -> Result<()>,
) -> Result<()> {
    let mut from = 0;
    loop {
        let mut page = read(from).await?;
        let Some(last) = page.last() else { return Ok(()) };
        from = last.number + 1;
        page.retain(|it| it.ended_at_ms.is_some());
        take(page).await?;
    }
}

fn key(game: &TournamentGame) -> (u32, Vec<u32>) {
    (game.round, game.seats.iter().map(|it| it.entrant).collect())
}

async fn on_server(held: &Held<'_>, from: u64) -> Result<Vec<TournamentGame>> {
    Ok(held.client.tournament_games(&held.named.id, None, from).await?)
}

/// Gives the server the games that it lacks.
pub async fn send_games(held: &Held<'_>) -> Result<()> {
    let mut known = HashSet::new();
    let note = async |page: Vec<TournamentGame>| {
        known.extend(page.iter().map(key));
        Ok(())
    };
    each_page(async |from| on_server(held, from).await, note).await?;
    let send = async |mut page: Vec<TournamentGame>| {
        page.retain(|game| !known.contains(&key(game)));
        let seats = page.iter().map(|it| it.seats.len()).max().unwrap_or(1);
        for games in page.chunks((SEATS_PER_REQUEST / seats).max(1)) {
            held.ask(Some(TournamentOrder::AddGames(games.into()))).await?;
        }
        Ok(())
    };
    each_page(async |from| Ok(held.named.games(from).await?), send).await
}

/// Copies the games that this machine's database lacks.
pub async fn fetch_games(held: &Held<'_>) -> Result<()> {
    let keep = async |page: Vec<TournamentGame>| Ok(held.named.add_games(&page).await?);
    each_page(async |from| on_server(held, from).await, keep).await
}
