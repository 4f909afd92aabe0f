//! The API of the insights page. It never says in which match an action was, and what it knows of a
//! person it tells only them and the admins.

use axum::{Json, extract::State};
use bastide_analytics::{Model, PlayerType, Symbol};
use bastide_protocol::{
    Digest, Player, PlayerId, Reason, Rejection,
    api::{Insights, Places, PlayerInsights, TypeDiagram, TypeModel},
};
use bastide_store::{self as store, now_ms};
use quick_cache::sync::Cache;
use tokio::sync::Semaphore;

use super::{
    Http, Refusal,
    extract::{Answer, Asked, Document, Nothing, Shared, Viewer},
    routes::{Access, Routes},
};
use crate::{analytics::typing::InForce, ops::addresses::Caller};

/// What sums up many players is worked out once in this time, however many ask.
const FRESH_MS: u64 = 5000;
const CACHED: usize = 64;

/// Each key ends with the period in which it was made.
pub(crate) struct Summaries {
    /// By game, and by whether people are listed.
    games: Cache<(String, bool, u64), Insights>,
    places: Cache<(String, Digest, u64), Places>,
    /// One is made at a time, so that they never take the connections that the lobby needs.
    turn: Semaphore,
}

impl Summaries {
    pub fn new() -> Self {
        Self { games: Cache::new(CACHED), places: Cache::new(CACHED), turn: Semaphore::new(1) }
    }
}

pub(super) fn add_routes(routes: &mut Routes) {
    routes.section("Insights", Access::Visitors);
    routes.add("GET /insights/{game}", "The model of player types, and the mix of types", game);
    routes.add("GET /insights/{game}/players/{id}", "A player's types and latest actions", player);
    routes.add(
        "GET /insights/{game}/places/{scenery}",
        "Where on a track or a map players act",
        places,
    );
    routes.add(
        "GET /insights/{game}/analysis/{scenery}",
        "The game's own analysis of a track or a map, such as a city's space syntax",
        analysis,
    );
}

fn admit(http: &Http, viewer: &Viewer, game: &str) -> Result<(), Rejection> {
    if !http.ops.config.analytics.public_insights && !viewer.is_admin() {
        return Err(Reason::Forbidden.because("this server shows its insights to its admins alone"));
    }
    http.matches.games.rules(game).map(drop)
}

fn described(InForce { version, model }: InForce) -> TypeModel {
    let diagram = |own: &PlayerType| TypeDiagram {
        name: own.name.clone(),
        telling: own.telling.clone(),
        occupancy: own.hmm.occupancy(),
        transition: own.hmm.transition().into(),
        emission: own.hmm.emission().into(),
    };
    let (note, alphabet) = (model.note().into(), model.alphabet().into());
    TypeModel {
        version: version as u32,
        note,
        alphabet,
        types: model.types().iter().map(diagram).collect(),
    }
}

async fn game(
    State(http): Shared,
    viewer: Viewer,
    Asked(game, Nothing {}): Asked<String, Nothing>,
) -> Answer<Insights> {
    admit(&http, &viewer, &game)?;
    let summary = async {
        let (_turn, store) = (http.summaries.turn.acquire().await, &http.store);
        let (times_ms, mix) = store.type_mix(&game).await?;
        let (players, sceneries) = (
            store.typed_last(&game, viewer.is_admin()).await?,
            store.played_sceneries(&game).await?,
        );
        let in_force = http.analytics.typing.in_force(&game);
        let fit = store.model_fit(&game, in_force.as_ref().map_or(0, |it| it.version)).await?;
        let model = in_force.map(described);
        Ok::<_, store::Error>(Insights { model, times_ms, mix, players, sceneries, fit })
    };
    let key = (game.clone(), viewer.is_admin(), now_ms() / FRESH_MS);
    let mut insights = http.summaries.games.get_or_insert_async(&key, summary).await?;
    let is_missing = |own: &Player| insights.players.iter().all(|(listed, _)| listed.id != own.id);
    if let Some(own) = viewer.0.map(|login| login.player).filter(is_missing) {
        let latest = http.store.type_history(&game, own.id).await?.into_iter().next();
        insights.players.splice(..0, latest.map(|spell| (own, spell)));
    }
    Ok(Json(insights))
}

async fn places(
    State(http): Shared,
    viewer: Viewer,
    Asked((game, scenery), Nothing {}): Asked<(String, Digest), Nothing>,
) -> Answer<Places> {
    admit(&http, &viewer, &game)?;
    let summary = async {
        let _turn = http.summaries.turn.acquire().await;
        http.store.places(&game, scenery).await
    };
    let key = (game.clone(), scenery, now_ms() / FRESH_MS);
    Ok(Json(http.summaries.places.get_or_insert_async(&key, summary).await?))
}

async fn analysis(
    State(http): Shared,
    viewer: Viewer,
    Asked((game, scenery), Nothing {}): Asked<(String, Digest), Nothing>,
    from: Caller,
) -> Result<Document, Refusal> {
    admit(&http, &viewer, &game)?;
    let payer = http.ops.shares.payer(from.address, viewer.id());
    Ok(Document(http.analyses.clone().analysis(&game, scenery, payer).await?))
}

/// Fills in the odds and the states.
fn decode(model: &Model, insights: &mut PlayerInsights) {
    let verdict = model
        .classify(insights.sequences.iter().map(|it| it.iter().map(|(name, _)| name.as_str())));
    insights.odds = model.types().iter().map(|own| own.name.clone()).zip(verdict.odds).collect();
    insights.odds.sort_by(|a, b| b.1.total_cmp(&a.1));
    for sequence in &mut insights.sequences {
        let symbols: Vec<Symbol> = sequence.iter().map(|(name, _)| model.symbol(name)).collect();
        let (path, _) = verdict.likeliest.hmm.viterbi(&symbols).unwrap_or_default();
        for (((_, own), symbol), state) in sequence.iter_mut().zip(symbols).zip(path) {
            *own = (usize::from(symbol) < model.alphabet().len()).then_some(state as u32);
        }
    }
}

async fn player(
    State(http): Shared,
    viewer: Viewer,
    Asked((game, id), Nothing {}): Asked<(String, PlayerId), Nothing>,
) -> Answer<PlayerInsights> {
    admit(&http, &viewer, &game)?;
    let player = http.accounts.profile(id).await?.player;
    if !player.kind.is_bot() && viewer.id() != Some(id) && !viewer.is_admin() {
        let why = "a person's type and actions are shown to that person and to admins";
        return Err(Reason::Forbidden.because(why).into());
    }
    let history = http.store.type_history(&game, id).await?;
    let lines = http.store.evidence(id, &game).await?.sequences;
    let sequences =
        lines.iter().map(|line| line.split(' ').map(|name| (name.into(), None)).collect());
    let mut insights =
        PlayerInsights { player, history, odds: Vec::new(), sequences: sequences.collect() };
    let in_force = http.analytics.typing.in_force(&game);
    let decoding = tokio::task::spawn_blocking(move || {
        in_force.inspect(|it| decode(&it.model, &mut insights));
        insights
    });
    Ok(Json(decoding.await.map_err(|_| Reason::Internal.because("the model failed"))?))
}
