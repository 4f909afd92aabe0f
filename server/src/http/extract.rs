//! What the API's handlers take from a request, and the kinds of answer that they give.

use std::{sync::Arc, time::Duration};

use axum::{
    Json,
    body::{self, Bytes},
    extract::{FromRequest, FromRequestParts, Path, Query, Request, State},
    http::{HeaderMap, header, request::Parts},
    response::{IntoResponse, NoContent, Response},
};
use bastide_protocol::{PlayerId, PlayerKind, Reason, limits};
use bastide_store::{Login, secret::Secret};
use serde::{Deserialize, de::DeserializeOwned};
use tokio::time::timeout;

use super::{Http, Refusal};
use crate::ops::addresses::Caller;

/// The longest wait for a short body, and for the rest of one that is refused.
pub(super) const READING: Duration = Duration::from_secs(20);

pub(super) type Shared = State<Arc<Http>>;
pub(super) type Answer<T> = Result<Json<T>, Refusal>;
pub(super) type Done = Result<NoContent, Refusal>;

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

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Nothing {}

/// A short body of JSON.
pub(super) struct Sent<T>(pub T);

impl<T: DeserializeOwned, S: Sync + Send> FromRequest<S> for Sent<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self, Refusal> {
        let body =
            timeout(READING, body::to_bytes(request.into_body(), limits::REQUEST_BYTES)).await;
        let unread = || Reason::Malformed.because("the body is too long, too slow or cut off");
        let body = body.ok().and_then(Result::ok).ok_or_else(unread)?;
        Ok(Self(serde_json::from_slice(&body).map_err(|why| Reason::Malformed.because(why))?))
    }
}

/// The account whose token the request bears, if it bears one.
#[derive(Clone)]
pub(super) struct Viewer(pub Option<Login>);

impl Viewer {
    pub async fn of(http: &Http, from: Caller, headers: &HeaderMap) -> Result<Self, Refusal> {
        Ok(Self(match bearer(headers) {
            Some(token) => Some(http.accounts.sign_in(from, Secret(token.into())).await?),
            None => None,
        }))
    }

    pub fn id(&self) -> Option<PlayerId> {
        self.0.as_ref().map(|login| login.player.id)
    }

    pub fn is_admin(&self) -> bool {
        self.0.as_ref().is_some_and(|login| login.admin)
    }

    pub fn guest(&self) -> Option<&Login> {
        self.0.as_ref().filter(|login| login.player.kind == PlayerKind::Guest)
    }
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

impl FromRequestParts<Arc<Http>> for Viewer {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, http: &Arc<Http>) -> Result<Self, Refusal> {
        if let Some(known) = parts.extensions.get::<Self>() {
            return Ok(known.clone());
        }
        let Ok(from) = Caller::from_request_parts(parts, http).await;
        let viewer = Self::of(http, from, &parts.headers).await?;
        parts.extensions.insert(viewer.clone());
        Ok(viewer)
    }
}

/// The account whose token the request must bear.
pub(super) struct Own(pub Login);

impl FromRequestParts<Arc<Http>> for Own {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, http: &Arc<Http>) -> Result<Self, Refusal> {
        let no_token =
            || Reason::NotSignedIn.because("this needs an account's bearer token").into();
        Viewer::from_request_parts(parts, http).await?.0.map(Self).ok_or_else(no_token)
    }
}

/// The admin whose token the request must bear.
pub(super) struct Admin(pub Login);

impl FromRequestParts<Arc<Http>> for Admin {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, http: &Arc<Http>) -> Result<Self, Refusal> {
        let admin = Viewer::from_request_parts(parts, http).await?.0.filter(|login| login.admin);
        admin.map(Self).ok_or_else(|| Reason::Forbidden.because("only an admin may do that").into())
    }
}

/// An answer that is no JSON.
pub(super) struct Binary {
    pub bytes: Bytes,
    pub caching: &'static str,
}

impl IntoResponse for Binary {
    fn into_response(self) -> Response {
        ([(header::CACHE_CONTROL, self.caching)], self.bytes).into_response()
    }
}

/// A JSON object that has been written already.
pub(super) struct Document(pub Bytes);

impl IntoResponse for Document {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/json")], self.0).into_response()
    }
}
