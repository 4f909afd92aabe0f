//! The API's paths about tournaments and ladders.

use std::collections::HashMap;

use axum::{
    Json,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use bastide_protocol::tournament::{
    TournamentGame, TournamentInfo, TournamentList, TournamentOrder, TournamentPage,
    TournamentSpec, TournamentStanding,
};
use bastide_store::{Cell, GameFilter, Login, csv};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Http, Refusal,
    extract::{Answer, Asked, Nothing, Own, Sent, Shared, Viewer},
    openapi::{Operation, Part},
    routes::{Access, Routes},
};
use crate::{matches::presence::Account, ops::addresses::Caller, tournaments::Asker};

/// The most games in one CSV file.
const CSV_GAMES: usize = 50_000;

pub(super) fn add_routes(routes: &mut Routes) {
    routes.section("Tournaments", Access::Visitors);
    routes.add("GET /tournaments", "Coming, running and past tournaments, and the ladders", list);
    routes.add("GET /tournaments/{id}", "A tournament, its table and its open games", page);
    routes.add("GET /tournaments/{id}/games", "Up to 1,000 of its games", games);
    routes.add("GET /tournaments/{id}/standings.csv", "Its table as CSV", standings_csv);
    routes.add(
        "GET /tournaments/{id}/games.csv",
        "Up to 50,000 of its games as CSV, a row for each seat",
        games_csv,
    );
    routes.section("Tournaments", Access::Accounts);
    routes.add("POST /tournaments", "Makes a tournament; for members", create);
    routes.add(
        "POST /tournaments/{id}/orders",
        "Enters, leaves, or gives an organiser's order",
        order,
    );
}

#[derive(Deserialize, JsonSchema)]
struct Past {
    /// The `next` of the last page.
    before: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Code {
    /// The code of a private tournament.
    code: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Games {
    /// The code of a private tournament.
    code: Option<String>,
    /// Gives those from this number up, in order. Without it JSON has the newest first.
    from: Option<u64>,
    /// Only those below this number.
    before: Option<u64>,
    /// Only this entrant's.
    entrant: Option<u32>,
}

impl Games {
    fn split(self, Viewer(login): Viewer) -> (Asker, GameFilter) {
        let Self { code, from, before, entrant } = self;
        (Asker { login, code }, GameFilter { from, before, entrant, open: false })
    }
}

/// A CSV file.
struct Csv(String);

impl Csv {
    fn new(header: &str) -> Self {
        Self(format!("{header}\n"))
    }

    /// Adds a row, which is an array.
    fn push(&mut self, row: Value) {
        let cell = |value: &Value| match value {
            Value::Null => Cell::Null,
            Value::String(text) => Cell::Text(text.clone()),
            // A whole number needs no decimals.
            number => Cell::Literal(number.to_string().trim_end_matches(".0").into()),
        };
        self.0 += &csv::line(&Vec::from_iter(row.as_array().into_iter().flatten().map(cell)));
        self.0.push('\n');
    }
}

impl IntoResponse for Csv {
    fn into_response(self) -> Response {
        let headers = [
            (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
            (header::CONTENT_DISPOSITION, "attachment"),
        ];
        (headers, self.0).into_response()
    }
}

impl Part for Csv {
    fn describe(operation: &mut Operation<'_>) {
        operation.answer(json!({"text/csv": {}}));
    }
}

fn account(http: &Http, from: Caller, login: Login) -> Account {
    let address = http.ops.shares.payer(from.address, None).address;
    Account { player: login.player, token: login.token, bot: None, address }
}

async fn list(
    State(http): Shared,
    Viewer(login): Viewer,
    Asked(_, past): Asked<Nothing, Past>,
) -> Answer<TournamentList> {
    Ok(Json(http.net.tournaments.list(&Asker { login, code: None }, past.before.as_deref()).await?))
}

async fn page(
    State(http): Shared,
    Viewer(login): Viewer,
    Asked(id, Code { code }): Asked<String, Code>,
) -> Answer<TournamentPage> {
    Ok(Json(http.net.tournaments.page(&id, &Asker { login, code }).await?))
}

async fn games(
    State(http): Shared,
    viewer: Viewer,
    Asked(id, query): Asked<String, Games>,
) -> Answer<Vec<TournamentGame>> {
    let (asker, filter) = query.split(viewer);
    Ok(Json(http.net.tournaments.games(&id, &asker, filter).await?))
}

async fn standings_csv(
    State(http): Shared,
    Viewer(login): Viewer,
    Asked(id, Code { code }): Asked<String, Code>,
) -> Result<Csv, Refusal> {
    let mut file = Csv::new(
        "place,entrant,player_id,player,version,state,points,games,wins,draws,losses,unopposed,missed,lost_turns,\
         buchholz_cut1,buchholz,sonneborn_berger,rating,rating_low,rating_high",
    );
    for it in http.net.tournaments.standings(&id, &Asker { login, code }).await? {
        let (games, rating) = (it.wins + it.draws + it.losses, json!(it.rating));
        file.push(json!([
            it.place,
            it.entrant,
            it.player.id,
            it.player.name,
            it.version,
            it.state,
            it.points,
            games,
            it.wins,
            it.draws,
            it.losses,
            it.unopposed,
            it.missed,
            it.lost_turns,
            it.buchholz_cut1,
            it.buchholz,
            it.sonneborn_berger,
            rating["points"],
            rating["low"],
            rating["high"],
        ]));
    }
    Ok(file)
}

async fn games_csv(
    State(http): Shared,
    viewer: Viewer,
    Asked(id, query): Asked<String, Games>,
) -> Result<Csv, Refusal> {
    let (tournaments, (asker, mut filter)) = (&http.net.tournaments, query.split(viewer));
    let standings = tournaments.standings(&id, &asker).await?;
    let entrants: HashMap<u32, &TournamentStanding> =
        standings.iter().map(|it| (it.entrant, it)).collect();
    let mut file = Csv::new(
        "game,round,match_id,seat,entrant,player,version,outcome,rank,points,lost_turns,ended_at",
    );
    let (mut count, _) = (0, filter.from.get_or_insert(0));
    while count < CSV_GAMES {
        let page = tournaments.games(&id, &asker, filter).await?;
        let Some(last) = page.last() else { break };
        (count, filter.from) = (count + page.len(), Some(last.number + 1));
        for game in &page {
            let ended =
                game.ended_at_ms.and_then(|ms| chrono::DateTime::from_timestamp_millis(ms as i64));
            let ended = ended.map(|it| it.format("%FT%TZ").to_string());
            for (seat, it) in game.seats.iter().enumerate() {
                let entrant = entrants.get(&it.entrant);
                let (name, version) = entrant.map(|it| (&it.player.name, &it.version)).unzip();
                file.push(json!([
                    game.number,
                    game.round,
                    game.match_id,
                    seat,
                    it.entrant,
                    name,
                    version,
                    it.outcome,
                    it.rank,
                    it.points,
                    it.lost_turns,
                    ended,
                ]));
            }
        }
    }
    Ok(file)
}

async fn create(
    State(http): Shared,
    Own(own): Own,
    from: Caller,
    Sent(spec): Sent<TournamentSpec>,
) -> Answer<TournamentInfo> {
    Ok(Json(http.net.tournaments.create(&account(&http, from, own), spec, None).await?))
}

async fn order(
    State(http): Shared,
    Own(own): Own,
    from: Caller,
    Asked(id, Code { code }): Asked<String, Code>,
    Sent(order): Sent<TournamentOrder>,
) -> Answer<TournamentInfo> {
    Ok(Json(
        http.net.tournaments.order((&account(&http, from, own), None), &id, code, order).await?,
    ))
}
