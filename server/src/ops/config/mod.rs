//! What a host can set. Every field is a key of the TOML file.

mod ladder;
mod limits;
mod public;

use std::{
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use bastide_netcode::{
    region::Sharding,
    relay::{MOST_FAN_OUT, RelaySettings},
};
use bastide_protocol::limits::{CATCH_UP_ENTRIES, MAX_TURN_MS, MIN_TURN_MS};
use bastide_store::{Database, StoreError};
use serde::Deserialize;

pub(crate) use self::public::is_private_url;
pub use self::{
    ladder::Ladder,
    limits::Limits,
    public::{Acme, Backups, Oidc, Proxy, Tls, domain_name},
};
use super::addresses::parse_origin;

const LEAST_TOKEN_CHARS: usize = 16;
const MOST_DAYS: u32 = 36_500;
const MOST_WORKERS: u32 = 256;
const LEAST_HOT_LOAD: u32 = 10;
const LEAST_LEASE_MS: u32 = 1500;

/// A server's settings.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The address for both UDP and TCP. Port 0 picks a free one.
    #[serde(deserialize_with = "resolved")]
    pub listen: SocketAddr,
    /// Whether the host has chosen that, so that it holds with a domain too.
    #[serde(skip)]
    pub has_listen: bool,
    /// The names for which the server gets a certificate by ACME. People reach it by the first.
    pub domains: Vec<String>,
    /// The reverse proxies whose forwarded address and scheme are believed.
    pub trusted_proxies: Vec<Proxy>,
    /// `HOST:PORT` by which people reach the server, if that is not `listen`.
    pub advertise: Option<String>,
    /// The folder for the server's SQLite file.
    pub data: Option<PathBuf>,
    /// `postgres://…` or `sqlite:PATH`, in place of the file in the data folder.
    pub database: Option<String>,
    /// Where that came from, such as `DATABASE_URL`, for an error to say.
    #[serde(skip)]
    pub database_origin: Option<String>,
    /// What Prometheus gives as a bearer token, to read `/metrics` from another machine.
    pub metrics_token: Option<String>,
    /// How many house bots the program that starts the server should run.
    pub house_bots: u32,
    /// Origins besides the server's own whose pages may connect, such as `https://example.org`.
    pub origins: Vec<String>,
    /// A certificate of the host's, in place of the server's own key.
    pub tls: Option<Tls>,
    /// Where the certificate for the `domains` comes from.
    pub acme: Acme,
    /// Where people can sign in without a password here.
    pub oidc: Option<Oidc>,
    /// The backups that the server makes.
    pub backups: Backups,
    /// Who may come in.
    pub accounts: Accounts,
    /// Clocks and logs.
    pub matches: Matches,
    /// The bots' ladders.
    pub ladder: Ladder,
    /// Actions and types.
    pub analytics: Analytics,
    /// Worlds that are cut up, as a city is.
    pub regions: Regions,
    /// Several servers on one Postgres.
    pub cluster: Cluster,
    /// The threads that run real-time matches.
    pub load: Load,
    /// Counts and rates.
    pub limits: Limits,
}

/// Which new accounts may be made, and who sees anything.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Accounts {
    /// Guests.
    pub guests: bool,
    /// Members.
    pub registration: bool,
    /// Bots that belong to no member.
    pub bots: bool,
    /// Whether only members, their bots and the host's are let in, and new members only by an admin.
    pub members_only: Option<bool>,
}

/// Clocks and logs.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Matches {
    /// The time for each turn, where the creator names none.
    pub turn_ms: u32,
    /// The timeouts in a row that forfeit a seat.
    pub forfeit_after: NonZeroU32,
    /// A match that has not filled in this time is aborted.
    pub waiting_ms: u32,
    /// A slow match has this long to fill, and as long again for its players to come.
    pub slow_waiting_ms: u32,
    /// Any other is aborted if one of its people has not come this long after it started.
    pub arrival_ms: u32,
    /// Added to each running clock after a restart, for the players to reconnect in.
    pub resume_grace_ms: u32,
    /// The wait for a quick match after which a bot is offered.
    pub bot_offer_ms: u32,
    /// Of a log that has snapshots, entries further back than this are deleted. With 0 all are kept.
    pub log_entries_kept: u32,
}

/// Actions and types.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Analytics {
    /// Older actions are deleted, and so are the older log, replay and chat of an open match that
    /// still runs. With 0 all is kept.
    pub retention_days: u32,
    /// Whether everyone may see the insights page's totals and bots, or admins alone.
    pub public_insights: bool,
}

/// Worlds that are cut up, as a city is.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Regions {
    /// The threads that tick one world together. With 0 there is one for each core.
    pub workers: u32,
    /// A region with more entities than this splits.
    pub hot_load: u32,
    /// In a cluster, a world takes one more node for each so many entities.
    pub node_load: NonZeroU32,
    /// Whether clients that volunteer may pass movement on to each other.
    pub relay: bool,
    /// Whether a super-node forms cliques, or feeds each peer itself.
    pub cliques: bool,
    /// The most peers that one feeds.
    pub fan_out: u32,
}

/// Several servers on one Postgres.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Cluster {
    /// `HOST:PORT` by which the other nodes reach this one, if that is neither `listen` nor the
    /// address that Postgres sees.
    pub trunk: Option<String>,
    /// A node that is silent for this long loses its matches.
    pub lease_ms: u32,
}

/// The threads that run real-time matches.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Load {
    /// How many of them work at once.
    pub pool: Pool,
    /// The share of the cores that real-time matches may have together, and of one core that an open
    /// one may need and still take players.
    pub most_percent: u32,
}

/// How many threads run real-time matches at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pool {
    /// One for each core.
    Fixed,
    /// As many as the forecast of the load calls for.
    Forecast,
}

const fn at_most(count: u32) -> NonZeroU32 {
    NonZeroU32::new(count).expect("a default limit is not 0")
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 7420).into(),
            has_listen: false,
            domains: Vec::new(),
            trusted_proxies: Vec::new(),
            acme: Acme::default(),
            oidc: None,
            backups: Backups::default(),
            advertise: None,
            data: None,
            database: None,
            database_origin: None,
            metrics_token: None,
            house_bots: 4,
            origins: Vec::new(),
            tls: None,
            accounts: Accounts::default(),
            matches: Matches::default(),
            ladder: Ladder::default(),
            analytics: Analytics::default(),
            regions: Regions::default(),
            cluster: Cluster::default(),
            load: Load::default(),
            limits: Limits::default(),
        }
    }
}

impl Default for Accounts {
    fn default() -> Self {
        Self { guests: true, registration: true, bots: true, members_only: None }
    }
}

impl Default for Matches {
    fn default() -> Self {
        Self {
            turn_ms: 120_000,
            forfeit_after: at_most(3),
            waiting_ms: 3_600_000,
            slow_waiting_ms: 14 * 86_400_000,
            arrival_ms: 300_000,
            resume_grace_ms: 10_000,
            bot_offer_ms: 10_000,
            log_entries_kept: 0,
        }
    }
}

impl Default for Analytics {
    fn default() -> Self {
        Self { retention_days: 0, public_insights: true }
    }
}

impl Default for Regions {
    fn default() -> Self {
        Self {
            workers: 0,
            hot_load: Sharding::HOT_LOAD,
            node_load: at_most(15_000),
            relay: true,
            cliques: true,
            fan_out: RelaySettings::FAN_OUT,
        }
    }
}

impl Default for Cluster {
    fn default() -> Self {
        Self { trunk: None, lease_ms: 2500 }
    }
}

impl Default for Load {
    fn default() -> Self {
        Self { pool: Pool::Fixed, most_percent: 80 }
    }
}

/// Settings that cannot be used. The message names the key.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

impl ConfigError {
    pub(crate) fn new(why: String) -> Self {
        Self(why)
    }
}

/// The address to listen on that `HOST:PORT` names. Of a name's addresses it takes one of IPv4, which
/// every client can reach.
pub fn listen_address(text: &str) -> Result<SocketAddr, ConfigError> {
    let advice = "give HOST:PORT, such as localhost:7420, or 0.0.0.0:7420 to let other machines in";
    let failed = |why: &dyn std::fmt::Display| ConfigError(format!("{advice} ({why})"));
    let addresses = text.trim().to_socket_addrs().map_err(|why| failed(&why))?;
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| failed(&"the name has no address"))
}

fn resolved<'de, D: serde::Deserializer<'de>>(from: D) -> Result<SocketAddr, D::Error> {
    listen_address(&String::deserialize(from)?).map_err(serde::de::Error::custom)
}

impl Config {
    /// The settings in a TOML file's `text`. Its relative paths start from `folder`.
    pub fn from_toml(text: &str, folder: &Path) -> Result<Self, ConfigError> {
        // The error's own text quotes the line, which may hold a password.
        let mut config: Self = toml::from_str(text).map_err(|why: toml::de::Error| {
            let before = why.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let (number, line) = before.split('\n').enumerate().last().unwrap_or_default();
            let key = line.split_once('=').map(|(key, _)| format!(", {}", key.trim()));
            ConfigError(format!(
                "line {}{}: {}",
                number + 1,
                key.unwrap_or_default(),
                why.message()
            ))
        })?;
        let files = config.tls.iter_mut().flat_map(|tls| [&mut tls.certificate, &mut tls.key]);
        let paths = files.chain(&mut config.data).chain(&mut config.backups.folder);
        paths.for_each(|path| *path = folder.join(&*path));
        config.has_listen = text.parse::<toml::Table>().is_ok_and(|it| it.contains_key("listen"));
        config.check()?;
        Ok(config)
    }

    /// The database that it names, or else the SQLite file in the folder `data`.
    pub fn database(&self, data: &Path) -> Result<Database, StoreError> {
        Database::given(self.database.as_deref(), self.database_origin.as_deref(), data)
    }

    /// Fails if a setting cannot be used.
    pub fn check(&self) -> Result<(), ConfigError> {
        let bad_origin = |origin: &&String| parse_origin(origin).is_none();
        let bad_address =
            |address: &&String| address.contains('/') || bad_origin(&&format!("http://{address}"));
        Err(ConfigError(if !(MIN_TURN_MS..=MAX_TURN_MS).contains(&self.matches.turn_ms) {
            format!("matches.turn_ms must be from {MIN_TURN_MS} to {MAX_TURN_MS}")
        } else if (1..CATCH_UP_ENTRIES).contains(&(self.matches.log_entries_kept as usize)) {
            format!("matches.log_entries_kept must be at least {CATCH_UP_ENTRIES}; 0 keeps all")
        } else if self.metrics_token.as_ref().is_some_and(|it| it.len() < LEAST_TOKEN_CHARS) {
            format!("metrics_token must have at least {LEAST_TOKEN_CHARS} characters")
        } else if self.analytics.retention_days > MOST_DAYS {
            format!("analytics.retention_days must be at most {MOST_DAYS}; 0 keeps everything")
        } else if self.regions.workers > MOST_WORKERS {
            format!("regions.workers must be at most {MOST_WORKERS}; 0 is one for each core")
        } else if self.regions.hot_load < LEAST_HOT_LOAD {
            format!("regions.hot_load must be at least {LEAST_HOT_LOAD}")
        } else if !(1..=MOST_FAN_OUT).contains(&self.regions.fan_out) {
            format!("regions.fan_out must be from 1 to {MOST_FAN_OUT}")
        } else if self.cluster.lease_ms < LEAST_LEASE_MS {
            format!("cluster.lease_ms must be at least {LEAST_LEASE_MS}")
        } else if !(MIN_TURN_MS..=MAX_TURN_MS).contains(&self.ladder.turn_ms) {
            format!("ladder.turn_ms must be from {MIN_TURN_MS} to {MAX_TURN_MS}")
        } else if !(1..=100).contains(&self.ladder.cpu_percent) {
            "ladder.cpu_percent must be from 1 to 100".into()
        } else if self.ladder.rest_s > 86_400 {
            "ladder.rest_s must be at most 86400".into()
        } else if !(1..=100).contains(&self.load.most_percent) {
            "load.most_percent must be from 1 to 100".into()
        } else if let Some(address) = self.cluster.trunk.iter().find(bad_address) {
            format!("cluster.trunk: {address:?} is not HOST:PORT")
        } else if let Some(origin) = self.origins.iter().find(bad_origin) {
            format!("origins: {origin:?} is not an origin such as \"https://example.org\"")
        } else if let Some(address) = self.advertise.iter().find(bad_address) {
            format!("advertise: {address:?} is not HOST:PORT")
        } else {
            return self.check_public();
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Config, String> {
        Config::from_toml(text, Path::new("etc")).map_err(|error| error.to_string())
    }

    #[test]
    fn a_file_from_windows_reads_like_a_clean_one() {
        let config = read("\u{feff}house_bots = 1\r\n\r\n[matches]\r\nturn_ms = 5000\r\n").unwrap();
        assert_eq!((config.house_bots, config.matches.turn_ms), (1, 5000));
        assert_eq!(config.matches.forfeit_after.get(), 3);
    }

    #[test]
    fn paths_start_from_the_files_folder() {
        let config = read("data = 'kept'\n[tls]\ncertificate = 'a.pem'\nkey = 'b.pem'").unwrap();
        assert_eq!(config.data.unwrap(), Path::new("etc/kept"));
        assert_eq!(config.tls.unwrap().key, Path::new("etc/b.pem"));
    }

    #[test]
    fn the_address_to_listen_on_may_have_a_name() {
        assert_eq!(read("listen = 'localhost:7420'").unwrap().listen, Config::default().listen);
        assert!(read("listen = '7420'").err().unwrap().contains("listen: give HOST:PORT"));
    }

    #[test]
    fn a_broken_line_is_not_quoted() {
        let error = read("house_bots = 1\ndatabase = \"postgres://a:secret\\x@b/c").err().unwrap();
        assert!(error.starts_with("line 2, database") && !error.contains("secret"), "{error}");
    }

    #[test]
    fn a_bad_setting_is_named() {
        for (text, named) in [
            ("Listen = '127.0.0.1:1'", "unknown field `Listen`"),
            ("[matches]\nturn_ms = 1", "matches.turn_ms"),
            ("[limits]\nconnections = 0", "connections"),
            ("[regions]\nfan_out = 0", "regions.fan_out"),
            ("origins = ['example.org']", "origins"),
            ("trusted_proxies = ['proxy.example']", "trusted_proxies"),
            ("domains = ['https://example.org']", "domains"),
            ("[oidc]\nissuer = 'http://id.example'\nclient_id = 'a'", "oidc.issuer"),
            ("[backups]\nevery_hours = -1", "backups.every_hours"),
            ("advertise = 'http://example.org'", "advertise"),
        ] {
            let error = read(text).err().unwrap();
            assert!(error.contains(named), "{error}");
        }
    }
}
