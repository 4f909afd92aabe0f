//! Where a request comes from, given the reverse proxies that the host trusts.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
};

use axum::{
    extract::{ConnectInfo, FromRequestParts},
    http::{HeaderMap, request::Parts},
};

use super::Http;
use crate::ops::{
    addresses::{Caller, is_loopback, parse_origin},
    config::Config,
};

/// Marks the requests of one connection.
#[derive(Clone, Copy)]
pub(super) struct Encrypted(pub bool);

pub(super) fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// The items of a header that each proxy adds to, the nearest proxy's first.
fn hops<'a>(headers: &'a HeaderMap, name: &str) -> impl Iterator<Item = &'a str> {
    // What a visitor wrote stands in the same line as what the proxy added, and may be no text.
    let items =
        headers.get_all(name).iter().flat_map(|it| it.as_bytes().split(|&byte| byte == b','));
    items.rev().map(|it| str::from_utf8(it).unwrap_or_default().trim())
}

/// Whether a request was made on this machine for this machine, and passed no proxy that says so.
pub(super) fn is_local(from: IpAddr, headers: &HeaderMap) -> bool {
    let host = text(headers, "host").and_then(|host| parse_origin(&format!("http://{host}")));
    let is_forwarded = ["forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip"]
        .iter()
        .any(|name| headers.contains_key(*name));
    from.to_canonical().is_loopback() && !is_forwarded && host.is_none_or(|it| is_loopback(&it))
}

/// Who made a request that came from `peer`.
fn caller(config: &Config, peer: IpAddr, is_encrypted: bool, headers: &HeaderMap) -> Caller {
    // Each trusted proxy vouches for the address before it. Anything further is the visitor's own word.
    let (mut address, mut forwarded) = (peer, hops(headers, "x-forwarded-for"));
    let read = |it: &str| it.parse().or_else(|_| it.parse::<SocketAddr>().map(|it| it.ip())).ok();
    while config.trusts_proxy(address)
        && let Some(earlier) = forwarded.next().and_then(read)
    {
        address = earlier;
    }
    let scheme = hops(headers, "x-forwarded-proto").next().filter(|_| config.trusts_proxy(peer));
    let is_secure = match scheme {
        Some(scheme) => ["https", "wss"].iter().any(|it| it.eq_ignore_ascii_case(scheme)),
        None => {
            let page = text(headers, "origin").and_then(parse_origin);
            let is_open_page = page.is_some_and(|it| it.scheme() == "http" && !is_loopback(&it));
            is_encrypted || (is_local(peer, headers) && !is_open_page)
        }
    };
    Caller { address, is_secure }
}

impl FromRequestParts<Arc<Http>> for Caller {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        http: &Arc<Http>,
    ) -> Result<Self, Self::Rejection> {
        let socket = parts.extensions.get::<ConnectInfo<SocketAddr>>();
        let peer = socket.map_or(Ipv4Addr::UNSPECIFIED.into(), |it| it.0.ip());
        let is_encrypted = matches!(parts.extensions.get(), Some(Encrypted(true)));
        Ok(caller(&http.ops.config, peer, is_encrypted, &parts.headers))
    }
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;

    use super::*;

    const NEAR: &str = "::ffff:127.0.0.1";
    const FAR: &str = "192.0.2.1";

    fn seen(proxies: &str, peer: &str, headers: &[(&str, &str)]) -> Caller {
        let config =
            Config::from_toml(&format!("trusted_proxies = [{proxies}]"), "".as_ref()).unwrap();
        let header = |(name, value): &(&str, &str)| {
            (name.parse().unwrap(), HeaderValue::from_bytes(value.as_bytes()).unwrap())
        };
        caller(&config, peer.parse().unwrap(), false, &headers.iter().map(header).collect())
    }

    #[test]
    fn plain_http_is_safe_on_this_machine_and_by_a_trusted_proxys_word_alone() {
        let [local, public] = [("host", "localhost:7420"), ("host", "play.example")];
        let [http, https] = ["http", "https"].map(|scheme| ("x-forwarded-proto", scheme));
        for (proxies, from, headers, is_secure) in [
            ("", NEAR, vec![local], true),
            ("", NEAR, vec![local, ("origin", "http://localhost:7420")], true),
            ("", NEAR, vec![public], false),
            ("", NEAR, vec![local, ("origin", "http://play.example")], false),
            ("", NEAR, vec![public, https], false),
            ("", FAR, vec![local], false),
            ("'127.0.0.1'", NEAR, vec![public, https], true),
            ("'127.0.0.1'", NEAR, vec![public], false),
            ("'127.0.0.1'", NEAR, vec![local, https, http], false),
            ("'127.0.0.1'", FAR, vec![public, https, ("origin", "https://play.example")], false),
            ("'192.0.2.0/24'", FAR, vec![public, https], true),
        ] {
            assert_eq!(
                seen(proxies, from, &headers).is_secure,
                is_secure,
                "{proxies} {from} {headers:?}"
            );
        }
    }

    #[test]
    fn an_address_is_believed_as_far_back_as_trusted_proxies_vouch_for_it() {
        for (proxies, forwarded, address) in [
            ("", "198.51.100.7", NEAR),
            ("'127.0.0.1'", "203.0.113.9, 198.51.100.7", "198.51.100.7"),
            ("'127.0.0.1'", "é, 198.51.100.7", "198.51.100.7"),
            ("'127.0.0.1', '10.0.0.0/8'", "10.0.0.9, [2001:db8::1]:4711, 10.1.2.3", "2001:db8::1"),
            ("'127.0.0.1'", "198.51.100.7, unknown", NEAR),
        ] {
            let caller = seen(proxies, NEAR, &[("x-forwarded-for", forwarded)]);
            assert_eq!(caller.address.to_string(), address, "{forwarded}");
        }
    }
}
