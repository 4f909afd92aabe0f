//! The API's paths about the server, its matches and its players.

use axum::{Json, extract::State, http::HeaderMap};
use bastide_protocol::{
    Digest, MatchId, MatchInfo, Payload, Player, PlayerId, Reason, Seq, Status,
    api::{Board, LogEntry, LogPage, NodeInfo, Profile, Rated, Remark, ServerInfo},
    limits::LISTED_MATCHES,
};
use bastide_store::{self as store, Filter, Member};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Http, Refusal,
    extract::{Admin, Answer, Asked, Binary, Nothing, Shared, Viewer},
    routes::{Access, Routes},
};
use crate::{
    matches::request::admits,
    ops::{addresses::Caller, text},
};

const DEFAULT_LISTED: usize = 50;
const LOG_PAGE_ENTRIES: u32 = 1000;
/// An open match may have run for months. Its replay is its last hour or so, in spells of ten minutes.
const OPEN_REEL_SPELLS: u32 = 7;

pub(super) fn add_routes(routes: &mut Routes) {
    routes.section("Server", Access::Everyone);
    routes.unqueued("GET /server", "The version, the games, and the ways to get in", server);
    routes.section("Server", Access::Admins);
    routes.add("GET /nodes", "The nodes, with their load and tick times", nodes);
    routes.section("Matches", Access::Visitors);
    routes.add("GET /matches", "Matches, newest first", matches);
    routes.add("GET /matches/{id}", "One match", one_match);
    routes.add("GET /matches/{id}/log", "The public log of a match that is over", log);
    routes.add("GET /matches/{id}/reel", "The recorded movement of a match that is over", reel);
    routes.unqueued(
        "GET /matches/{id}/review",
        "The expert's remarks on a match that is over",
        review,
    );
    routes.add("GET /scenery/{hash}", "A track or a map", scenery);
    routes.section("Players", Access::Visitors);
    routes.add("GET /players", "Up to 20 players, by their name or a part of it", players);
    routes.add("GET /players/{id}", "A player's profile and ratings", profile);
    routes.add("GET /leaderboards/{game}", "The best 100 players", leaderboard);
    routes.add("GET /best-times/{game}", "The best laps, by track", best_times);
}

async fn server(State(http): Shared, from: Caller, headers: HeaderMap) -> Json<ServerInfo> {
    let config = &http.ops.config;
    let is_inside = !config.is_members_only()
        || Viewer::of(&http, from, &headers).await.is_ok_and(|it| it.0.is_some());
    Json(ServerInfo {
        secure: from.is_secure,
        members_only: config.is_members_only(),
        provider: config.oidc.as_ref().map(|it| it.label()),
        version: env!("CARGO_PKG_VERSION").into(),
        games: if is_inside { http.matches.games.infos() } else { Vec::new() },
        registration: http.ops.config.accounts.registration,
        guests: http.ops.config.accounts.guests,
        certificate_hashes: http.ops.identity.browser_hashes(time::OffsetDateTime::now_utc()),
    })
}

async fn nodes(State(http): Shared, _: Admin) -> Answer<Vec<NodeInfo>> {
    let members = http.cluster.members.borrow().clone();
    let info = |member: &Member| match member.id == members.own {
        true => NodeInfo {
            report: http
                .ops
                .load
                .report(http.matches.presence.count(), http.ops.shares.matches.held()),
            ..member.info()
        },
        false => member.info(),
    };
    Ok(Json(members.members.iter().map(info).collect()))
}

#[derive(Deserialize, JsonSchema)]
struct Listing {
    game: Option<String>,
    status: Option<Status>,
    /// Only those in which this player sits.
    player: Option<PlayerId>,
    /// The last id of the page before.
    before: Option<MatchId>,
    /// 50 by default, and 200 at most.
    limit: Option<usize>,
}

async fn matches(
    State(http): Shared,
    viewer: Viewer,
    Asked(Nothing {}, listing): Asked<Nothing, Listing>,
) -> Answer<Vec<MatchInfo>> {
    let Listing { game, status, player, before, limit } = listing;
    game.as_deref().map(|game| http.matches.games.rules(game)).transpose()?;
    let limit = limit.unwrap_or(DEFAULT_LISTED).min(LISTED_MATCHES);
    let games =
        http.matches.games.names().filter(|it| game.as_deref().is_none_or(|game| game == *it));
    let games = games.map(|game| game.to_string()).collect();
    let filter =
        Filter { games, status, player, before, viewer: viewer.id(), limit, ..Filter::default() };
    Ok(Json(http.store.matches(filter).await?))
}

#[derive(Deserialize, JsonSchema)]
struct Reading {
    /// The invitation code of a private match.
    code: Option<String>,
    /// For a log, the `next` of the page before.
    #[serde(default)]
    after: Seq,
}

async fn one_match(
    State(http): Shared,
    viewer: Viewer,
    Asked(id, reading): Asked<MatchId, Reading>,
) -> Answer<MatchInfo> {
    let mut info = http.matches.record(id).await?.info;
    admits(&info, viewer.id(), reading.code.as_deref())?;
    info.paused = http.matches.trouble().filter(|_| !info.status.is_over()).map(String::from);
    info.slowed = http.ops.load.slowed.get(&id).map(|why| why.clone());
    Ok(Json(info))
}

async fn may_replay(
    http: &Http,
    id: MatchId,
    viewer: Option<PlayerId>,
    reading: &Reading,
) -> Result<MatchInfo, Refusal> {
    let info = http.matches.record(id).await?.info;
    admits(&info, viewer, reading.code.as_deref())?;
    if !info.status.is_over() {
        return Err(Reason::Forbidden.because("the log can be read once the match is over").into());
    }
    Ok(info)
}

async fn reel(
    State(http): Shared,
    viewer: Viewer,
    Asked(id, reading): Asked<MatchId, Reading>,
) -> Result<Binary, Refusal> {
    let info = may_replay(&http, id, viewer.id(), &reading).await?;
    let bytes = http.store.reel(id, info.open.then_some(OPEN_REEL_SPELLS)).await?.frames.into();
    Ok(Binary { bytes, caching: "no-store" })
}

async fn review(
    State(http): Shared,
    viewer: Viewer,
    Asked(id, reading): Asked<MatchId, Reading>,
    from: Caller,
) -> Answer<Vec<Remark>> {
    let payer = http.ops.shares.payer(from.address, viewer.id());
    let own = http.clone();
    let read = async move { may_replay(&own, id, payer.player, &reading).await.map_err(|it| it.0) };
    let info = http.ops.shares.browse(payer, read).await?;
    Ok(Json(http.reviews.clone().review(info, payer).await?))
}

async fn scenery(
    State(http): Shared,
    Asked(hash, Nothing {}): Asked<Digest, Nothing>,
) -> Result<Binary, Refusal> {
    let bytes = http.matches.sceneries.scenery(hash).await?;
    Ok(Binary { bytes, caching: "private, max-age=31536000, immutable" })
}

async fn best_times(
    State(http): Shared,
    Asked(game, Nothing {}): Asked<String, Nothing>,
) -> Answer<Vec<Board>> {
    http.matches.games.rules(&game)?;
    Ok(Json(http.store.boards(&game).await?))
}

async fn log(
    State(http): Shared,
    viewer: Viewer,
    Asked(id, reading): Asked<MatchId, Reading>,
) -> Answer<LogPage> {
    may_replay(&http, id, viewer.id(), &reading).await?;
    let stored = http.store.entries(id, reading.after, LOG_PAGE_ENTRIES).await?;
    let (is_full, mut page) =
        (stored.len() == LOG_PAGE_ENTRIES as usize, LogPage { entries: Vec::new(), next: None });
    for stored in stored {
        let at_ms = stored.at_ms();
        let logged =
            stored.read::<Payload>().map_err(|error| store::Error::Decode(error.into()))?;
        let (seq, body, reasons) = (logged.entry.seq, logged.entry.body, logged.reasons);
        page.next = is_full.then_some(seq);
        page.entries.extend(logged.audience.includes(None).then_some(LogEntry {
            seq,
            body,
            reasons,
            at_ms,
        }));
    }
    Ok(Json(page))
}

#[derive(Deserialize, JsonSchema)]
struct Named {
    /// A whole name. Give either this or `search`.
    name: Option<String>,
    /// A part of a name.
    search: Option<String>,
}

async fn players(
    State(http): Shared,
    Asked(Nothing {}, named): Asked<Nothing, Named>,
) -> Answer<Vec<Player>> {
    Ok(Json(match (named.name, named.search) {
        (Some(name), None) => http.store.players_named(text::name(&name)?).await?,
        (None, Some(part)) => http.store.search_players(text::name(&part)?).await?,
        _ => return Err(Reason::Invalid.because("give either `name` or `search`").into()),
    }))
}

async fn profile(
    State(http): Shared,
    Asked(id, Nothing {}): Asked<PlayerId, Nothing>,
) -> Answer<Profile> {
    Ok(Json(http.accounts.profile(id).await?))
}

async fn leaderboard(
    State(http): Shared,
    Asked(game, Nothing {}): Asked<String, Nothing>,
) -> Answer<Vec<Rated>> {
    http.matches.games.rules(&game)?;
    Ok(Json(http.store.leaderboard(&game).await?))
}
