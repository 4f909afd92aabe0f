//! The JSON API.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Json, Router,
    extract::{ConnectInfo, FromRequestParts, Path, Query, Request, State},
    http::{HeaderMap, HeaderValue, Method, header, request::Parts},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, post, put},
};
use bastide_protocol::{
    Digest, MatchId, MatchInfo, Payload, Player, PlayerId, Reason, Seq, Status,
    api::{Board, LogEntry, LogPage, NodeInfo, Profile, Rated, Remark, ServerInfo},
    limits::LISTED_MATCHES,
};
use bastide_store::{self as store, Filter, Login, Member, secret::Secret};
use serde::{Deserialize, de::DeserializeOwned};
use tower_http::{
    compression::CompressionLayer,
    cors::{AllowOrigin, CorsLayer},
};

use super::{Http, Refusal, in_background};
use crate::{
    http::{insights, sceneries},
    matches::request::admits,
    net::origin::allows_origin,
    ops::{addresses::Caller, text},
};

const DEFAULT_LISTED: usize = 50;
const LOG_PAGE_ENTRIES: u32 = 1000;
/// An open match may have run for months. Its replay is its last hour or so, in spells of ten minutes.
const OPEN_REEL_SPELLS: u32 = 7;

pub(super) type Shared = State<Arc<Http>>;
pub(super) type Answer<T> = Result<Json<T>, Refusal>;

pub(super) fn routes(http: &Arc<Http>) -> Router<Arc<Http>> {
    Router::new()
        .route("/matches", get(matches))
        .route("/matches/{id}", get(one_match))
        .route("/matches/{id}/log", get(log))
        .route("/matches/{id}/reel", get(reel))
        .route("/scenery/{hash}", get(scenery))
        .route("/sceneries/{game}", get(sceneries::list))
        .route("/best-times/{game}", get(best_times))
        .route("/players", get(players))
        .route("/players/{id}", get(profile))
        .route("/leaderboards/{game}", get(leaderboard))
        .route("/nodes", get(nodes))
        .nest("/insights", insights::routes())
        .layer(CompressionLayer::new())
        .layer(middleware::from_fn_with_state(http.clone(), in_background))
        .route("/server", get(server))
        .route("/matches/{id}/review", get(review))
        .route("/imports/{game}", post(sceneries::import))
        .route("/sceneries/{game}/{hash}", put(sceneries::save).delete(sceneries::delete))
        .fallback(async || Refusal::from(Reason::NotFound.because("the API has no such path")))
        .layer(middleware::from_fn_with_state(http.clone(), metered))
        .layer(across_nodes(http.clone()))
}

/// Lets a page go on at this node when the one that served it has gone.
fn across_nodes(http: Arc<Http>) -> CorsLayer {
    let allows = move |origin: &HeaderValue, _: &Parts| {
        allows_origin(&http.ops.config, &http.cluster, Some(origin.as_bytes()), "")
    };
    let layer = CorsLayer::new().allow_origin(AllowOrigin::predicate(allows));
    let layer = layer.allow_methods([Method::GET, Method::POST, Method::PUT, Method::DELETE]);
    layer.allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE])
}

async fn metered(
    State(http): Shared,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match http.ops.rates.api.spend(&from.ip().into()) {
        Ok(()) => next.run(request).await,
        Err(rejection) => Refusal::from(rejection).into_response(),
    };
    let caching = response.headers_mut().entry(header::CACHE_CONTROL);
    caching.or_insert(HeaderValue::from_static("no-store"));
    response
}

/// The path's parameters and the query, refused in the API's own form if they cannot be read.
pub(super) struct Asked<P, Q>(pub P, pub Q);

impl<P: DeserializeOwned + Send, Q: DeserializeOwned, S: Sync + Send> FromRequestParts<S>
    for Asked<P, Q>
{
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        let invalid = |why: String| Reason::Invalid.because(why);
        let path =
            Path::from_request_parts(parts, state).await.map_err(|it| invalid(it.body_text()))?;
        let query = Query::try_from_uri(&parts.uri).map_err(|it| invalid(it.body_text()))?;
        Ok(Self(path.0, query.0))
    }
}

#[derive(Deserialize)]
pub(super) struct Nothing {}

/// The account whose token the request bears, if it bears one.
pub(super) struct Viewer(pub Option<Login>);

impl Viewer {
    pub fn id(&self) -> Option<PlayerId> {
        self.0.as_ref().map(|login| login.player.id)
    }

    pub fn is_admin(&self) -> bool {
        self.0.as_ref().is_some_and(|login| login.admin)
    }
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

impl FromRequestParts<Arc<Http>> for Viewer {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, http: &Arc<Http>) -> Result<Self, Refusal> {
        let Ok(from) = Caller::from_request_parts(parts, http).await;
        Ok(Self(match bearer(&parts.headers) {
            Some(token) => Some(http.accounts.sign_in(from, Secret(token.into())).await?),
            None => None,
        }))
    }
}

async fn server(State(http): Shared, from: Caller) -> Json<ServerInfo> {
    Json(ServerInfo {
        secure: from.is_secure,
        version: env!("CARGO_PKG_VERSION").into(),
        games: http.matches.games.infos(),
        registration: http.ops.config.accounts.registration,
        guests: http.ops.config.accounts.guests,
        certificate_hashes: http.ops.identity.browser_hashes(time::OffsetDateTime::now_utc()),
    })
}

async fn nodes(State(http): Shared, viewer: Viewer) -> Answer<Vec<NodeInfo>> {
    if !viewer.is_admin() {
        return Err(Reason::Forbidden.because("only an admin may see the nodes").into());
    }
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

#[derive(Deserialize)]
struct Listing {
    game: Option<String>,
    status: Option<Status>,
    player: Option<PlayerId>,
    before: Option<MatchId>,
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
        Filter { games, status, player, before, viewer: viewer.id(), limit, in_play: false };
    Ok(Json(http.store.matches(filter).await?))
}

#[derive(Deserialize)]
struct Reading {
    code: Option<String>,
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
) -> Result<Vec<u8>, Refusal> {
    let info = may_replay(&http, id, viewer.id(), &reading).await?;
    Ok(http.store.reel(id, info.open.then_some(OPEN_REEL_SPELLS)).await?.frames)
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
) -> Result<impl IntoResponse, Refusal> {
    let forever = [(header::CACHE_CONTROL, "max-age=31536000, immutable")];
    Ok((forever, http.matches.sceneries.scenery(hash).await?))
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

#[derive(Deserialize)]
struct Named {
    name: Option<String>,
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
