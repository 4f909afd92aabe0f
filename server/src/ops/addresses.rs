//! Where a request or a page comes from.

use std::net::IpAddr;

use bastide_protocol::{Reason, Rejection};
use url::{Host, Url};

/// Where a request comes from.
#[derive(Clone, Copy)]
pub(crate) struct Caller {
    pub address: IpAddr,
    /// Whether nobody on the way can read it: it is encrypted, or never leaves this machine.
    pub is_secure: bool,
}

impl Caller {
    /// Refuses to deal in passwords and members' tokens where others could read them.
    pub fn require_secure(self) -> Result<(), Rejection> {
        let why = "passwords and members' tokens need an encrypted connection: use https:// or wss:// \
                   on this same port. A proxy that encrypts must send X-Forwarded-Proto, and be listed \
                   under `trusted_proxies`";
        self.is_secure.then_some(()).ok_or_else(|| Reason::Forbidden.because(why))
    }
}

pub(crate) fn parse_origin(text: &str) -> Option<Url> {
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/")
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}
