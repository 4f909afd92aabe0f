//! The settings of a server that others rely on: certificates, proxies, sign-in and backups.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    num::NonZeroU32,
    path::PathBuf,
};

use ipnet::IpNet;
use serde::Deserialize;
use url::{Host, Url};

use super::{Config, ConfigError, at_most};
use crate::ops::addresses::{is_loopback, parse_origin};

const HTTPS_PORT: u16 = 443;
const MOST_DOMAINS: usize = 100;
const MOST_BACKUP_HOURS: f64 = 24.0 * 365.0;

/// PEM files.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tls {
    /// The chain, with the server's certificate first.
    pub certificate: PathBuf,
    /// Its private key.
    pub key: PathBuf,
}

/// The authority that gives a certificate for the `domains`.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Acme {
    /// The address of its directory.
    pub directory: String,
    /// Where it may write to the host.
    pub email: Option<String>,
}

/// An OpenID Connect provider at which people can sign in.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Oidc {
    /// Its issuer, exactly as it spells that.
    pub issuer: String,
    /// What it knows this server as.
    pub client_id: String,
    /// And the secret that it has given, unless the client is a public one.
    pub client_secret: Option<String>,
    /// What the button calls it, if not by its host name.
    pub name: Option<String>,
    /// Whether all whom it knows may become members, also where registration is closed.
    #[serde(default)]
    pub admits_all: bool,
}

/// The backups that the server makes by itself.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Backups {
    /// The time between two. With 0 it makes none.
    pub every_hours: f64,
    /// How many it keeps.
    pub kept: NonZeroU32,
    /// Where, if not in `backups` in the data folder.
    pub folder: Option<PathBuf>,
}

/// The address of a reverse proxy, or a network of them.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Proxy(IpNet);

impl TryFrom<String> for Proxy {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let network =
            text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
        network
            .map(Self)
            .map_err(|_| format!("{text:?} is not an address, or a network such as 10.0.0.0/8"))
    }
}

impl Default for Acme {
    fn default() -> Self {
        Self { directory: instant_acme::LetsEncrypt::Production.url().into(), email: None }
    }
}

impl Default for Backups {
    fn default() -> Self {
        Self { every_hours: 24.0, kept: at_most(3), folder: None }
    }
}

impl Oidc {
    /// What people call it.
    pub fn label(&self) -> String {
        let host = || Some(Url::parse(&self.issuer).ok()?.host_str()?.into());
        self.name.clone().or_else(host).unwrap_or_default()
    }
}

/// A domain in the form that certificates have: in small letters and in ASCII.
pub fn domain_name(text: &str) -> Result<String, ConfigError> {
    let is_plain = |name: &str| {
        let is_label = |it: &str| {
            !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
        };
        name.split('.').all(is_label)
    };
    match Host::parse(text.trim().trim_end_matches('.')) {
        Ok(Host::Domain(name)) if is_plain(&name) => Ok(name),
        _ => Err(ConfigError(format!(
            "{text:?} is not a domain such as play.example.org; give it without https:// or a port"
        ))),
    }
}

/// Whether what is sent there is safe from eavesdroppers.
pub(crate) fn is_private_url(text: &str) -> bool {
    Url::parse(text)
        .is_ok_and(|url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url)))
}

impl Config {
    /// Whether the forwarded address and scheme of a request from there are believed.
    pub(crate) fn trusts_proxy(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|proxy| proxy.0.contains(&address.to_canonical()))
    }

    /// Whether only members see anything. That is so by default where nobody else could get an account.
    pub fn is_members_only(&self) -> bool {
        self.accounts.members_only.unwrap_or(!self.accounts.guests && !self.accounts.registration)
    }

    /// Whether browsers are shown a certificate from an authority.
    pub fn has_certificate(&self) -> bool {
        self.tls.is_some() || !self.domains.is_empty()
    }

    /// Where a server listens: at `listen` if that is set, and otherwise for everyone on the port of HTTPS
    /// if it has a domain.
    pub fn listen_address(&self) -> SocketAddr {
        if self.domains.is_empty() || self.has_listen || self.listen != Self::default().listen {
            return self.listen;
        }
        let has_ipv6 = UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0)).is_ok();
        let everyone: IpAddr =
            if has_ipv6 { Ipv6Addr::UNSPECIFIED.into() } else { Ipv4Addr::UNSPECIFIED.into() };
        SocketAddr::new(everyone, HTTPS_PORT)
    }

    /// `HOST:PORT` by which people reach a server that listens on `port`, if the settings say.
    pub fn public_address(&self, port: u16) -> Option<String> {
        self.advertise.clone().or_else(|| Some(format!("{}:{port}", self.domains.first()?)))
    }

    /// The address for browsers of a server that this machine reaches at `local`.
    pub fn url(&self, local: SocketAddr) -> String {
        let proxied = self.origins.first().filter(|_| !self.trusted_proxies.is_empty());
        let scheme = if self.has_certificate() { "https" } else { "http" };
        let own = || {
            format!("{scheme}://{}", self.public_address(local.port()).unwrap_or(local.to_string()))
        };
        let url = proxied.cloned().unwrap_or_else(own);
        parse_origin(&url).map_or(url, |it| it.origin().ascii_serialization())
    }

    /// The folder for scheduled backups, given the data folder.
    pub fn backup_folder(&self, data: &std::path::Path) -> PathBuf {
        self.backups.folder.clone().unwrap_or_else(|| data.join("backups"))
    }

    /// Fills in what follows from other settings.
    pub(crate) fn settle(&mut self) -> Result<(), ConfigError> {
        self.domains = self.domains.iter().map(|it| domain_name(it)).collect::<Result<_, _>>()?;
        self.listen = self.listen_address();
        Ok(())
    }

    /// Closes every way in if the server is for members only, and gives a sentence on who gets in. A database
    /// that `was_members_only` stays so until the settings say otherwise, so that forgetting them, as after
    /// a restore, shows outsiders nothing.
    pub fn settle_access(&mut self, was_members_only: bool) -> String {
        let is_inherited =
            was_members_only && !self.is_members_only() && self.accounts.members_only.is_none();
        if is_inherited || self.is_members_only() {
            self.accounts = super::Accounts {
                members_only: Some(true),
                guests: false,
                registration: false,
                bots: false,
            };
        }
        match (is_inherited, self.is_members_only()) {
            (true, _) => "only members see anything, as at the last start. To open it, set `accounts.members_only = false`",
            (_, true) => "only members see anything",
            _ => "anyone who reaches it sees its public matches, their chat and its players",
        }
        .into()
    }

    pub(super) fn check_public(&self) -> Result<(), ConfigError> {
        for domain in &self.domains {
            domain_name(domain).map_err(|why| ConfigError(format!("domains: {why}")))?;
        }
        Err(ConfigError(if self.tls.is_some() && !self.domains.is_empty() {
            "give either a domain, to get a certificate, or your own under [tls], and not both"
                .into()
        } else if self.domains.len() > MOST_DOMAINS {
            format!("domains may have {MOST_DOMAINS} names at most")
        } else if !is_private_url(&self.acme.directory) {
            "acme.directory must be an https:// address".into()
        } else if self.oidc.as_ref().is_some_and(|it| !is_private_url(&it.issuer)) {
            "oidc.issuer must be an https:// address, or http:// on this machine".into()
        } else if !(0.0..=MOST_BACKUP_HOURS).contains(&self.backups.every_hours) {
            format!("backups.every_hours must be at most {MOST_BACKUP_HOURS}; 0 makes none")
        } else {
            return Ok(());
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Config {
        let mut config = Config::from_toml(text, "".as_ref()).unwrap();
        config.settle().unwrap();
        config.settle_access(false);
        config
    }

    #[test]
    fn a_domain_is_served_to_everyone_on_the_port_of_https_unless_listen_says_otherwise() {
        let config = read("domains = ['Spiel.Müller.example.']");
        assert!(config.listen.ip().is_unspecified() && config.listen.port() == 443);
        assert_eq!(config.url(config.listen), "https://spiel.xn--mller-kva.example");
        let config = read("domains = ['a.example']\nlisten = '127.0.0.1:7420'");
        assert_eq!(config.url(config.listen), "https://a.example:7420");
        for text in ["https://a.example", "a.example:443", "192.0.2.1", "*.example", ""] {
            assert!(domain_name(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_server_without_guests_and_registration_is_for_members_unless_it_says_otherwise() {
        let closed = "[accounts]\nguests = false\nregistration = false\n";
        assert!(read(closed).is_members_only() && !read(closed).accounts.bots);
        assert!(!read(&format!("{closed}members_only = false")).is_members_only());
        assert!(!read("[accounts]\nmembers_only = true").accounts.guests);
    }
}
