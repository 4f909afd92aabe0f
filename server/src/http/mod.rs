//! The TCP side: the pages, the API, the health check, the metrics and the WebSocket.

mod account;
mod api;
mod charts;
mod console;
mod encryption;
mod extract;
mod insights;
mod metrics;
mod openapi;
pub(crate) mod pages;
mod proxies;
mod routes;
mod sceneries;
mod tournaments;
mod websocket;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    body::{self, Bytes},
    extract::{FromRequestParts, Request, State},
    http::{HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use axum_server::{
    Handle,
    tls_rustls::{RustlsAcceptor, RustlsConfig},
};
use bastide_protocol::{Reason, Rejection};
use bastide_store::{self as store, Store, secret};
use hyper_util::rt::TokioTimer;

use tower_http::{compression::CompressionLayer, set_header::SetResponseHeaderLayer};

pub(crate) use self::encryption::redirect_port_80;
use self::{
    extract::{Shared, Viewer},
    insights::Summaries,
    pages::Pages,
};
use crate::{
    accounts::{Accounts, admission::Admission},
    analytics::{Analytics, analyses::Analyses, reviews::Reviews},
    cluster::Cluster,
    console::Console,
    imports::Imports,
    matches::Matches,
    net::{Net, session::GREETING},
    ops::{Ops, STOPPING, addresses::Caller, identity, shares::pool::Claim, unavailable},
};

/// A connection that asks for nothing is closed after this long.
const IDLE: Duration = Duration::from_secs(30);

/// A socket's buffer takes this much at once.
const SMALL_ANSWER_BYTES: usize = 256 * 1024;

/// What the handlers are given.
pub(crate) struct Http {
    ops: Arc<Ops>,
    store: Store,
    cluster: Arc<Cluster>,
    matches: Arc<Matches>,
    accounts: Arc<Accounts>,
    analytics: Arc<Analytics>,
    reviews: Arc<Reviews>,
    analyses: Arc<Analyses>,
    admission: Admission,
    console: Arc<Console>,
    imports: Imports,
    net: Arc<Net>,
    summaries: Summaries,
}

impl Http {
    pub fn new(
        (ops, store, cluster): (Arc<Ops>, Store, Arc<Cluster>),
        (matches, accounts): (Arc<Matches>, Arc<Accounts>),
        (analytics, reviews, analyses): (Arc<Analytics>, Arc<Reviews>, Arc<Analyses>),
        (imports, console): (Imports, Arc<Console>),
        net: Arc<Net>,
    ) -> Arc<Self> {
        let admission = Admission::new(accounts.clone());
        let summaries = Summaries::new();
        Arc::new(Self {
            ops,
            store,
            cluster,
            matches,
            accounts,
            analytics,
            reviews,
            analyses,
            imports,
            admission,
            console,
            net,
            summaries,
        })
    }

    fn unhealthy(&self) -> Option<&'static str> {
        self.matches.trouble().or(self.ops.stop.is_cancelled().then_some(STOPPING))
    }

    /// Why newcomers had better go to another node, if they had.
    fn unready(&self) -> Option<&'static str> {
        let draining = self.cluster.is_draining().then_some("the node is draining");
        self.unhealthy().or(draining).or(self
            .ops
            .shares
            .cpu
            .is_full()
            .then_some("the node is busy"))
    }
}

/// Starts serving, over HTTP and HTTPS.
pub(crate) fn serve(
    http: &Arc<Http>,
    listener: std::net::TcpListener,
    certificates: identity::Https,
    pages: Pages,
) -> std::io::Result<Handle<SocketAddr>> {
    let always =
        |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    let service = Router::new()
        .fallback_service(get(pages::serve).with_state((http.clone(), Arc::new(pages))))
        .layer(CompressionLayer::new())
        .layer(middleware::from_fn_with_state(http.clone(), in_background))
        .nest("/api", routes::all(http))
        .route("/metrics", get(metrics_page))
        .route("/ws", get(websocket::upgrade))
        .layer(middleware::from_fn_with_state(http.clone(), encryption::prefer_https))
        .route("/healthz", get(async |State(http): Shared| verdict(http.unhealthy())))
        .route("/readyz", get(async |State(http): Shared| verdict(http.unready())))
        .layer(always(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        // A private match's code is in its link.
        .layer(always(header::REFERRER_POLICY, "no-referrer"))
        .with_state(http.clone())
        .into_make_service_with_connect_info::<SocketAddr>();
    let handle = Handle::new();
    let server = axum_server::from_tcp(listener)?.handle(handle.clone());
    let mut server = server.first_request_timeout(GREETING);
    server.http_builder().http1().timer(TokioTimer::new()).header_read_timeout(IDLE);
    let tls = identity::tls(Arc::new(certificates), &[b"http/1.1", identity::ACME_ALPN]);
    let tls = RustlsConfig::from_config(tls.map_err(std::io::Error::other)?.into());
    tokio::spawn(
        server.acceptor(encryption::EitherAcceptor(RustlsAcceptor::new(tls))).serve(service),
    );
    Ok(handle)
}

/// Makes an answer, compression included, where that holds no move up. A large one is charged to its
/// address for as long as the client takes to read it.
async fn in_background(
    State(http): Shared,
    from: Caller,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let payer = http.ops.shares.payer(from.address, None);
    let memory = http.ops.shares.memory.clone();
    let answer = async move {
        let (parts, body) = next.run(request).await.into_parts();
        let bytes =
            body::to_bytes(body, usize::MAX).await.map_err(|why| Reason::Internal.because(why))?;
        let claim = || memory.claim(payer, bytes.len() as u64);
        let _memory = (bytes.len() > SMALL_ANSWER_BYTES).then(claim).transpose()?;
        Ok(Response::from_parts(parts, Bytes::from_owner(Charged { bytes, _memory }).into()))
    };
    Ok(http.ops.shares.browse(payer, answer).await?)
}

struct Charged {
    bytes: Bytes,
    _memory: Option<Claim>,
}

impl AsRef<[u8]> for Charged {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// For this machine, for whoever has the host's token, and for admins.
async fn metrics_page(
    State(http): Shared,
    from: Caller,
    request: Request,
) -> Result<String, Refusal> {
    let (mut parts, config) = (request.into_parts().0, &http.ops.config);
    // Listed origins mean a proxy, which may pass strangers' requests on as if they were local.
    let is_local = config.origins.is_empty() && proxies::is_local(from.address, &parts.headers);
    let has_token = |token: &String| secret::opens(extract::bearer(&parts.headers), token);
    if !is_local && !config.metrics_token.as_ref().is_some_and(has_token) {
        http.ops.rates.api.spend(&from.address.into())?;
        if !Viewer::from_request_parts(&mut parts, &http).await?.is_admin() {
            let why = "from another machine, give the setting `metrics_token` as a bearer token";
            return Err(Reason::Forbidden.because(why).into());
        }
    }
    Ok(metrics::text(&http))
}

fn verdict(trouble: Option<&str>) -> Result<&'static str, Refusal> {
    trouble.map_or(Ok("ok\n"), |why| Err(unavailable(why).into()))
}

/// A rejection as an HTTP response.
pub(crate) struct Refusal(Rejection);

impl From<Rejection> for Refusal {
    fn from(rejection: Rejection) -> Self {
        Self(rejection)
    }
}

impl From<store::Error> for Refusal {
    fn from(error: store::Error) -> Self {
        Self(store::rejection(error))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self.0.reason {
            Reason::NotSignedIn | Reason::BadCredentials => StatusCode::UNAUTHORIZED,
            Reason::Forbidden | Reason::CodeNeeded => StatusCode::FORBIDDEN,
            Reason::NotFound => StatusCode::NOT_FOUND,
            Reason::Limit => StatusCode::TOO_MANY_REQUESTS,
            Reason::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Reason::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        let wait = self.0.retry_after_ms.map(|ms| Duration::from_millis(ms.into()).as_secs() + 1);
        let wait = wait.map(|seconds| [(header::RETRY_AFTER, seconds)]);
        (status, wait, Json(self.0)).into_response()
    }
}
