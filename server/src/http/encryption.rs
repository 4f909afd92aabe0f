//! HTTP and HTTPS on one port, and which requests are safe from eavesdroppers.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
};

use axum::{
    extract::{ConnectInfo, FromRequestParts, Request, State},
    http::{HeaderMap, header, request::Parts},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use axum_server::{accept::Accept, tls_rustls::RustlsAcceptor};
use futures_util::future::BoxFuture;
use tokio::{net::TcpStream, time::timeout};
use tokio_util::either::Either;
use tower_http::add_extension::AddExtension;

use super::Http;
use crate::{
    net::session::GREETING,
    ops::{
        addresses::{Caller, is_loopback, parse_origin},
        config::Config,
    },
};

/// The first byte of a TLS handshake, with which no HTTP method begins.
const HANDSHAKE: u8 = 22;

/// Marks the requests of one connection.
#[derive(Clone, Copy)]
pub(super) struct Encrypted(bool);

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

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Whether a request was made on this machine for this machine, and passed no proxy that says so.
pub(super) fn is_local(from: IpAddr, headers: &HeaderMap) -> bool {
    let host = text(headers, "host").and_then(|host| parse_origin(&format!("http://{host}")));
    let is_forwarded = ["forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip"]
        .iter()
        .any(|name| headers.contains_key(*name));
    from.to_canonical().is_loopback() && !is_forwarded && host.is_none_or(|it| is_loopback(&it))
}

/// Whether a request that came as plain HTTP was encrypted wherever it left a machine.
fn is_safe_in_plain(config: &Config, from: IpAddr, headers: &HeaderMap) -> bool {
    let is_near = from.to_canonical().is_loopback();
    let has_proxy =
        config.origins.iter().filter_map(|it| parse_origin(it)).any(|it| it.scheme() == "https");
    let page = text(headers, "origin").and_then(parse_origin).filter(|page| !is_loopback(page));
    // A browser lets a page from HTTPS open nothing that is not encrypted.
    let schemes = [text(headers, "x-forwarded-proto"), page.as_ref().map(|page| page.scheme())];
    if schemes.iter().any(Option::is_some) {
        return (is_near || has_proxy)
            && schemes.iter().flatten().all(|it| ["https", "wss"].contains(it));
    }
    is_local(from, headers) || (is_near && has_proxy)
}

impl FromRequestParts<Arc<Http>> for Caller {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        http: &Arc<Http>,
    ) -> Result<Self, Self::Rejection> {
        let socket = parts.extensions.get::<ConnectInfo<SocketAddr>>();
        let address = socket.map_or(Ipv4Addr::UNSPECIFIED.into(), |it| it.0.ip());
        let is_secure = matches!(parts.extensions.get(), Some(Encrypted(true)))
            || is_safe_in_plain(&http.ops.config, address, &parts.headers);
        Ok(Self { address, is_secure })
    }
}

/// Where the host has given a certificate, nobody has cause to stay on plain HTTP.
pub(super) async fn prefer_https(
    State(http): State<Arc<Http>>,
    request: Request,
    next: Next,
) -> Response {
    let is_plain = matches!(request.extensions().get(), Some(Encrypted(false)));
    let host = text(request.headers(), header::HOST.as_str())
        .filter(|_| is_plain && http.ops.config.tls.is_some());
    match host.and_then(|host| parse_origin(&format!("https://{host}"))) {
        Some(own) => {
            let path = request.uri().path_and_query().map_or("/", |path| path.as_str());
            Redirect::temporary(&(own.origin().ascii_serialization() + path)).into_response()
        }
        None => next.run(request).await,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_safe_on_this_machine_and_behind_a_known_proxy_alone() {
        let proxied = Config { origins: vec!["https://play.example".into()], ..Config::default() };
        let (plain, near, far) = (Config::default(), "::ffff:127.0.0.1", "192.0.2.1");
        let [local, public] = [("host", "localhost:7420"), ("host", "play.example")];
        let [http, https] = ["http", "https"].map(|scheme| ("x-forwarded-proto", scheme));
        for (config, from, headers, is_safe) in [
            (&plain, near, vec![local], true),
            (&plain, near, vec![local, ("origin", "http://localhost:7420")], true),
            (&plain, near, vec![public], false),
            (&plain, near, vec![local, ("origin", "http://play.example")], false),
            (&plain, near, vec![public, https], true),
            (&plain, far, vec![local], false),
            (&plain, far, vec![public, https], false),
            (&proxied, near, vec![public], true),
            (&proxied, near, vec![public, http], false),
            (&proxied, far, vec![public], false),
            (&proxied, far, vec![public, https], true),
            (&proxied, far, vec![public, ("origin", "https://play.example")], true),
        ] {
            let map =
                headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
            assert_eq!(
                is_safe_in_plain(config, from.parse().unwrap(), &map.collect()),
                is_safe,
                "{from} {headers:?}"
            );
        }
    }
}
