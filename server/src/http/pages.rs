//! The browser client's files.

use std::{collections::HashMap, sync::Arc};

use axum::{
    extract::State,
    http::{HeaderMap, StatusCode, Uri, header, uri::Authority},
    response::{IntoResponse, Response},
};
use bytes::Bytes;

use super::Http;

/// Files by their paths, which have no leading slash.
pub(crate) type Pages = HashMap<String, Bytes>;

const INDEX: &str = "index.html";

pub(super) async fn serve(
    State((http, pages)): State<(Arc<Http>, Arc<Pages>)>,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    let asked = uri.path().trim_start_matches('/');
    // The client has routes of its own, and none of them has a dot.
    let path = if asked.contains('.') { asked } else { INDEX };
    let Some(bytes) = pages.get(path) else {
        let why =
            if pages.is_empty() { "This server has no web client.\n" } else { "No such file.\n" };
        return (StatusCode::NOT_FOUND, why).into_response();
    };
    // Their names hold a hash of their contents.
    let cache = if path.starts_with("assets/") {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    let headers = [
        (header::CONTENT_TYPE, mime_guess::from_path(path).first_or_octet_stream().to_string()),
        (header::CACHE_CONTROL, cache.into()),
        (header::CONTENT_SECURITY_POLICY, policy(&headers, &http.cluster.known_addresses())),
    ];
    (headers, bytes.clone()).into_response()
}

/// Lets a page load from, and connect to, this service's nodes alone.
fn policy(headers: &HeaderMap, nodes: &[String]) -> String {
    let plain = |byte: &u8| byte.is_ascii_alphanumeric() || b".-:[]".contains(byte);
    let host = headers.get(header::HOST).map(|host| host.as_bytes());
    let hosts = host.into_iter().chain(nodes.iter().map(String::as_bytes));
    let hosts =
        hosts.filter(|it| it.iter().all(plain)).filter_map(|it| Authority::try_from(it).ok());
    let sources = |host: Authority| {
        // A policy has no way to name an IPv6 address.
        if host.host().starts_with('[') {
            return " ws: wss: http: https:".into();
        }
        // `localhost` may resolve to IPv6 and miss the server, so WebTransport dials the number.
        let dialled = host.as_str().replacen(
            "localhost",
            "127.0.0.1",
            usize::from(host.host() == "localhost"),
        );
        format!(" ws://{host} wss://{host} http://{host} https://{host} https://{dialled}")
    };
    let own: String = hosts.map(sources).collect();
    format!(
        "default-src 'self'; img-src 'self' data: blob:; connect-src 'self'{own}; \
         base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )
}
