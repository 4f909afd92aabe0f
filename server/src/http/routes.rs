//! The table of the API's paths. A path cannot be added without saying who may use it, or without being
//! described.

use std::sync::Arc;

use axum::{
    Router,
    extract::{FromRequestParts, Request, State},
    handler::Handler,
    http::{HeaderValue, Method, header, request::Parts},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{MethodFilter, get, on},
};
use bastide_protocol::Reason;
use tower_http::{
    compression::CompressionLayer,
    cors::{AllowOrigin, CorsLayer},
};

use super::{
    Http, Refusal, account, api, charts, console,
    extract::{Admin, Document, Own, Shared, Viewer},
    in_background, insights,
    openapi::{Description, Signature},
    sceneries, tournaments,
};
use crate::{accounts::members_only, net::origin::allows_origin, ops::addresses::Caller};

/// Who may use a path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// Also outsiders of a server for members only.
    Everyone,
    /// Everyone, unless the server is for members only.
    Visitors,
    Accounts,
    Admins,
}

pub(super) struct Routes {
    http: Arc<Http>,
    router: Router<Arc<Http>>,
    description: Description,
    section: (&'static str, Access),
}

impl Routes {
    /// Sets the heading and the access of the paths that follow.
    pub fn section(&mut self, heading: &'static str, access: Access) {
        self.section = (heading, access);
    }

    /// Adds `route`, such as `GET /matches/{id}`. What reads waits in the fair queue for browsing. What
    /// writes is carried through even if its client goes away, so that nothing is done and not logged.
    pub fn add<H, T: 'static, A>(&mut self, route: &'static str, summary: &'static str, handler: H)
    where
        H: Handler<T, Arc<Http>> + Signature<A>,
    {
        self.insert(route, summary, handler, true);
    }

    /// The same for a handler that is quick, or that waits in a queue of its own.
    pub fn unqueued<H, T: 'static, A>(
        &mut self,
        route: &'static str,
        summary: &'static str,
        handler: H,
    ) where
        H: Handler<T, Arc<Http>> + Signature<A>,
    {
        self.insert(route, summary, handler, false);
    }

    fn insert<H, T: 'static, A>(
        &mut self,
        route: &'static str,
        summary: &'static str,
        handler: H,
        is_queued: bool,
    ) where
        H: Handler<T, Arc<Http>> + Signature<A>,
    {
        let (method, path) = route.split_once(' ').expect("a route is a method and a path");
        self.description.add((method, path), summary, self.section, H::describe);
        let method: Method = method.parse().expect("a route begins with a method");
        let filter = MethodFilter::try_from(method.clone()).expect("axum knows the method");
        let (http, access) = (self.http.clone(), self.section.1);
        let guarded = on(filter, handler)
            .route_layer(middleware::from_fn_with_state((http.clone(), access), guard));
        let service = match method {
            _ if !is_queued => guarded,
            Method::GET => guarded
                .route_layer(CompressionLayer::new())
                .route_layer(middleware::from_fn_with_state(http, in_background)),
            _ => guarded.route_layer(middleware::from_fn(to_the_end)),
        };
        self.router = std::mem::take(&mut self.router).route(path, service);
    }
}

/// All that is under `/api`.
pub(super) fn all(http: &Arc<Http>) -> Router<Arc<Http>> {
    let (router, description, section) = (Router::new(), Description::new(), ("", Access::Admins));
    let mut routes = Routes { http: http.clone(), router, description, section };
    for add in [
        api::add_routes,
        tournaments::add_routes,
        insights::add_routes,
        charts::add_routes,
        sceneries::add_routes,
        account::add_routes,
        console::add_routes,
    ] {
        add(&mut routes);
    }
    let description = bytes::Bytes::from(routes.description.finish().to_string());
    routes
        .router
        .route("/openapi.json", get(async move || Document(description)))
        .fallback(async || Refusal::from(Reason::NotFound.because("the API has no such path")))
        .layer(middleware::from_fn_with_state(http.clone(), metered))
        .layer(across_nodes(http.clone()))
}

async fn guard(
    State((http, access)): State<(Arc<Http>, Access)>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (mut parts, body) = request.into_parts();
    if access != Access::Everyone
        && http.ops.config.is_members_only()
        && Viewer::from_request_parts(&mut parts, &http).await?.0.is_none()
    {
        return Err(members_only().into());
    }
    match access {
        Access::Everyone | Access::Visitors => {}
        Access::Accounts => drop(Own::from_request_parts(&mut parts, &http).await?),
        Access::Admins => drop(Admin::from_request_parts(&mut parts, &http).await?),
    }
    Ok(next.run(Request::from_parts(parts, body)).await)
}

async fn to_the_end(request: Request, next: Next) -> Result<Response, Refusal> {
    let failed = |_| Reason::Internal.because("the server failed at this request").into();
    tokio::spawn(next.run(request)).await.map_err(failed)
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

async fn metered(State(http): Shared, from: Caller, request: Request, next: Next) -> Response {
    let mut response = match http.ops.rates.api.spend(&from.address.into()) {
        Ok(()) => next.run(request).await,
        Err(rejection) => Refusal::from(rejection).into_response(),
    };
    let caching = response.headers_mut().entry(header::CACHE_CONTROL);
    caching.or_insert(HeaderValue::from_static("no-store"));
    response
}
