//! HTTP and HTTPS on one port, and the redirects from the first to the second.

use std::{io, net::SocketAddr, sync::Arc};

use axum::{
    Router,
    extract::{Request, State},
    http::{Uri, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use axum_server::{accept::Accept, tls_rustls::RustlsAcceptor};
use futures_util::future::BoxFuture;
use hyper_util::rt::TokioTimer;
use tokio::{net::TcpStream, time::timeout};
use tokio_util::either::Either;
use tower_http::add_extension::AddExtension;

use super::{
    Http, IDLE,
    proxies::{Encrypted, is_local, text},
};
use crate::{
    net::session::GREETING,
    ops::{
        Ops,
        addresses::{Caller, parse_origin},
    },
};

/// The first byte of a TLS handshake, with which no HTTP method begins.
const HANDSHAKE: u8 = 22;

/// Tells TLS from plain HTTP by a connection's first byte.
#[derive(Clone)]
pub(super) struct EitherAcceptor(pub RustlsAcceptor);

impl<S: Send + 'static> Accept<TcpStream, S> for EitherAcceptor {
    type Stream = Either<TcpStream, <RustlsAcceptor as Accept<TcpStream, ()>>::Stream>;
    type Service = AddExtension<S, Encrypted>;
    type Future = BoxFuture<'static, io::Result<(Self::Stream, Self::Service)>>;

    fn accept(&self, stream: TcpStream, service: S) -> Self::Future {
        let tls = self.0.clone();
        Box::pin(async move {
            let mut first = [0];
            timeout(GREETING, stream.peek(&mut first)).await??;
            if first != [HANDSHAKE] {
                return Ok((Either::Left(stream), AddExtension::new(service, Encrypted(false))));
            }
            let (stream, _) = tls.accept(stream, ()).await?;
            Ok((Either::Right(stream), AddExtension::new(service, Encrypted(true))))
        })
    }
}

/// Where the host has a certificate, nobody has cause to stay on plain HTTP.
pub(super) async fn prefer_https(
    State(http): State<Arc<Http>>,
    from: Caller,
    request: Request,
    next: Next,
) -> Response {
    let is_plain = matches!(request.extensions().get(), Some(Encrypted(false)));
    // The certificate has no name for this machine, so its Prometheus could not follow. Nor does a proxy
    // that has decrypted the request need to.
    let may_stay = match is_local(from.address, request.headers()) {
        true => request.uri().path() == "/metrics",
        false => from.is_secure,
    };
    let host = text(request.headers(), header::HOST.as_str())
        .filter(|_| is_plain && !may_stay && http.ops.config.has_certificate());
    match host.and_then(|host| parse_origin(&format!("https://{host}"))) {
        Some(own) => {
            let path = request.uri().path_and_query().map_or("/", |path| path.as_str());
            Redirect::temporary(&(own.origin().ascii_serialization() + path)).into_response()
        }
        None => next.run(request).await,
    }
}

/// Leads those who type the bare domain to HTTPS, if the server is on port 443.
pub(crate) async fn redirect_port_80(ops: Arc<Ops>) {
    let listen = ops.config.listen;
    if !ops.config.has_certificate() || listen.port() != 443 || ops.config.advertise.is_none() {
        return;
    }
    let own = ops.config.url(listen);
    let redirect = async move |uri: Uri| {
        let path = uri.path_and_query().map(|it| it.as_str()).filter(|it| it.starts_with('/'));
        Redirect::temporary(&(own + path.unwrap_or("/")))
    };
    let mut server =
        axum_server::bind(SocketAddr::new(listen.ip(), 80)).first_request_timeout(GREETING);
    server
        .http_builder()
        .http1()
        .keep_alive(false)
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE);
    if let Err(why) = server.serve(Router::new().fallback(redirect).into_make_service()).await {
        tracing::warn!("cannot listen on port 80 ({why}), so people must type https:// themselves");
    }
}
