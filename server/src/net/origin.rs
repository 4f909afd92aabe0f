//! Which pages may open a connection.

use url::Url;

use crate::{
    cluster::Cluster,
    ops::{
        addresses::{is_loopback, parse_origin},
        config::Config,
    },
};

/// Whether a page may connect: one of this node's, of another node's, or from a listed origin.
pub(crate) fn allows_origin(
    config: &Config,
    cluster: &Cluster,
    origin: Option<&[u8]>,
    target: &str,
) -> bool {
    let page = origin.and_then(|it| str::from_utf8(it).ok()).and_then(parse_origin);
    let is_a_nodes = |page: Url| cluster.known_addresses().iter().any(|it| serves(it, &page));
    allows(config, origin, target) || page.is_some_and(is_a_nodes)
}

/// Whether `page` came from the node at `address`.
fn serves(address: &str, page: &Url) -> bool {
    parse_origin(&format!("{}://{address}", page.scheme())).is_some_and(|it| is_same(&it, page))
}

/// All names for loopback count as one.
fn is_same(a: &Url, b: &Url) -> bool {
    let are_local = is_loopback(a) && is_loopback(b);
    a == b || (are_local && a.port_or_known_default() == b.port_or_known_default())
}

/// Whether a page from `origin` may connect to `target`, the `HOST:PORT` that it asked for. A
/// client that names no origin is no browser, and lends nobody else its place on the network.
fn allows(config: &Config, origin: Option<&[u8]>, target: &str) -> bool {
    let Some(origin) = origin else { return true };
    let Some(origin) = str::from_utf8(origin).ok().and_then(parse_origin) else { return false };
    let at = |address: &str| parse_origin(&format!("{}://{address}", origin.scheme()));
    let listed = config.origins.iter().filter_map(|listed| parse_origin(listed));
    if listed.chain(config.advertise.as_deref().and_then(at)).any(|listed| listed == origin) {
        return true;
    }
    let Some(target) = at(target) else { return false };
    // Another name for a server on loopback is a stranger's, pointed here to get past this check.
    is_same(&origin, &target) && (is_loopback(&origin) || !config.listen.ip().is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_servers_own_pages_and_listed_ones_may_connect() {
        let local = Config::default();
        let mut open = Config { listen: "0.0.0.0:7420".parse().unwrap(), ..Config::default() };
        open.origins.push("https://friend.example".into());
        for (config, origin, target, allowed) in [
            (&local, "http://localhost:7420", "127.0.0.1:7420", true),
            (&local, "http://localhost:8000", "127.0.0.1:7420", false),
            (&local, "https://stranger.example", "127.0.0.1:7420", false),
            (&local, "http://rebound.example:7420", "rebound.example:7420", false),
            (&local, "null", "127.0.0.1:7420", false),
            (&open, "http://192.0.2.1:7420", "192.0.2.1:7420", true),
            (&open, "https://play.example", "play.example:443", true),
            (&open, "https://friend.example", "play.example", true),
            (&open, "http://friend.example", "play.example", false),
        ] {
            assert_eq!(allows(config, Some(origin.as_bytes()), target), allowed, "{origin}");
        }
        assert!(allows(&local, None, "anything"));
    }
}
