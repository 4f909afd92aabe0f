//! The API's paths that import, list, save and delete people's own tracks and maps.

use std::time::Duration;

use axum::{
    Json,
    body::{self, Body, BodyDataStream},
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use bastide_protocol::{
    Digest, Reason,
    api::{SavedScenery, SceneryList},
    limits,
};
use bastide_store::{Login, Payer};
use futures_util::StreamExt;
use tokio::time::timeout;

use super::{
    Http, Refusal,
    api::{Answer, Asked, Nothing, Shared, Viewer},
};
use crate::ops::addresses::Caller;

/// The longest wait for a short body, and for the rest of one that is refused.
const READING: Duration = Duration::from_secs(20);

fn account<'a>(
    http: &Http,
    viewer: &'a Viewer,
    from: &Caller,
) -> Result<(&'a Login, Payer), Refusal> {
    let no_token = || Reason::NotSignedIn.because("this needs an account's bearer token");
    let login = viewer.0.as_ref().ok_or_else(no_token)?;
    Ok((login, http.ops.shares.payer(from.address, viewer.id())))
}

pub(super) async fn list(
    State(http): Shared,
    viewer: Viewer,
    Asked(game, Nothing {}): Asked<String, Nothing>,
) -> Answer<SceneryList> {
    Ok(Json(http.imports.list(&game, viewer.id()).await?))
}

pub(super) async fn import(
    State(http): Shared,
    (viewer, from): (Viewer, Caller),
    Asked(game, Nothing {}): Asked<String, Nothing>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let (_, payer) = account(&http, &viewer, &from)?;
    let content_type = headers.get(header::CONTENT_TYPE).and_then(|it| it.to_str().ok());
    let mut body = body.into_data_stream();
    match http.imports.import(&game, payer, content_type.unwrap_or_default(), &mut body).await {
        Ok(Ok(report)) => Ok(Json(report).into_response()),
        Ok(Err(refusal)) => Ok((StatusCode::BAD_REQUEST, Json(refusal)).into_response()),
        Err(rejection) => {
            let _ = timeout(READING, discard(body, http.imports.most_bytes())).await;
            Err(rejection.into())
        }
    }
}

/// A browser shows no answer that comes before it has sent its whole request.
async fn discard(mut body: BodyDataStream, mut most_bytes: usize) {
    while let Some(Ok(piece)) = body.next().await
        && piece.len() <= most_bytes
    {
        most_bytes -= piece.len();
    }
}

pub(super) async fn save(
    State(http): Shared,
    (viewer, from): (Viewer, Caller),
    Asked((game, hash), Nothing {}): Asked<(String, Digest), Nothing>,
    body: Body,
) -> Answer<SavedScenery> {
    let account = account(&http, &viewer, &from)?;
    let body = timeout(READING, body::to_bytes(body, limits::REQUEST_BYTES)).await;
    let unread = || Reason::Malformed.because("the body is too long, too slow or cut off");
    let body = body.ok().and_then(Result::ok).ok_or_else(unread)?;
    let saving = serde_json::from_slice(&body).map_err(|why| Reason::Malformed.because(why))?;
    Ok(Json(http.imports.save(account, &game, hash, saving).await?))
}

pub(super) async fn delete(
    State(http): Shared,
    (viewer, from): (Viewer, Caller),
    Asked((game, hash), Nothing {}): Asked<(String, Digest), Nothing>,
) -> Result<StatusCode, Refusal> {
    http.imports.delete(account(&http, &viewer, &from)?, &game, hash).await?;
    Ok(StatusCode::NO_CONTENT)
}
