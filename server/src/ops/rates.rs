//! Rate limits for each address and account.

use std::{
    hash::Hash,
    net::{IpAddr, Ipv6Addr},
    num::NonZeroU32,
};

use bastide_protocol::{PlayerId, Reason, Rejection};
use bastide_store::Payer;
use governor::{
    DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock,
};

use super::config::Limits;

/// An address may do as much as this many players, however many accounts it makes.
const PLAYERS_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(10).unwrap();

/// A name may be tried as often as by this many addresses, so that one alone cannot lock it.
const ADDRESSES_PER_NAME: NonZeroU32 = NonZeroU32::new(10).unwrap();

/// A rate for each of many keys.
pub(crate) struct Rate<K: Hash + Eq + Clone> {
    limiter: DefaultKeyedRateLimiter<K>,
    what: Names,
}

/// What is counted, and its key under `limits`.
type Names = (&'static str, &'static str);

fn too_many((what, key): Names, wait: std::time::Duration) -> Rejection {
    let seconds = wait.as_secs() + 1;
    let why = format_args!("too many {what}; try again in {seconds} s (limits.{key})");
    Reason::Limit.because(why).retry_after(wait + std::time::Duration::from_millis(1))
}

impl<K: Hash + Eq + Clone> Rate<K> {
    fn new(quota: Quota, what: Names) -> Self {
        Self { limiter: RateLimiter::keyed(quota), what }
    }

    pub fn spend(&self, key: &K) -> Result<(), Rejection> {
        let now = || self.limiter.clock().now();
        self.limiter
            .check_key(key)
            .map_err(|until| too_many(self.what, until.wait_time_from(now())))
    }
}

/// A rate for each player, and a higher one for each address.
pub(crate) struct PayerRate(Rate<Option<PlayerId>>, Rate<u64>);

impl PayerRate {
    fn per_minute(count: NonZeroU32, what: Names) -> Self {
        let [player, address] =
            [count, count.saturating_mul(PLAYERS_PER_ADDRESS)].map(Quota::per_minute);
        Self(Rate::new(player, what), Rate::new(address, what))
    }

    pub fn spend(&self, payer: Payer) -> Result<(), Rejection> {
        self.0.spend(&payer.player)?;
        self.1.spend(&payer.address)
    }

    fn sweep(&self) {
        self.0.limiter.retain_recent();
        self.1.limiter.retain_recent();
    }
}

/// The rate of one connection's requests.
pub(crate) struct RequestRate(DefaultDirectRateLimiter);

impl RequestRate {
    pub fn new(limits: &Limits) -> Self {
        Self(RateLimiter::direct(Quota::per_second(limits.requests_per_second)))
    }

    pub fn spend(&self) -> Result<(), Rejection> {
        let now = || self.0.clock().now();
        self.0.check().map_err(|until| {
            too_many(("requests", "requests_per_second"), until.wait_time_from(now()))
        })
    }
}

/// One customer of a network: an IPv4 address, or an IPv6 /64.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Source(IpAddr);

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl From<IpAddr> for Source {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

pub(crate) struct Rates {
    pub handshakes: Rate<Source>,
    pub matches: PayerRate,
    pub sign_ups: Rate<Source>,
    pub passwords_from: Rate<Source>,
    pub passwords_for: Rate<String>,
    pub messages: PayerRate,
    pub sceneries: PayerRate,
    pub api: Rate<Source>,
    pub exports: Rate<Source>,
}

impl Rates {
    pub fn new(limits: &Limits) -> Self {
        let passwords = limits.passwords_per_minute;
        let attempts = ("password attempts", "passwords_per_minute");
        let for_one_name = Quota::per_minute(passwords.saturating_mul(ADDRESSES_PER_NAME));
        Self {
            handshakes: Rate::new(
                Quota::per_second(limits.handshakes_per_second),
                ("connections", "handshakes_per_second"),
            ),
            matches: PayerRate::per_minute(
                limits.matches_per_minute,
                ("new matches", "matches_per_minute"),
            ),
            sign_ups: Rate::new(
                Quota::per_minute(limits.sign_ups_per_minute),
                ("new accounts", "sign_ups_per_minute"),
            ),
            passwords_from: Rate::new(Quota::per_minute(passwords), attempts),
            passwords_for: Rate::new(for_one_name, attempts),
            messages: PayerRate::per_minute(
                limits.messages_per_minute,
                ("messages", "messages_per_minute"),
            ),
            sceneries: PayerRate::per_minute(
                limits.sceneries_per_minute,
                ("new tracks or maps", "sceneries_per_minute"),
            ),
            exports: Rate::new(
                Quota::per_minute(limits.exports_per_minute),
                ("downloads and erasures", "exports_per_minute"),
            ),
            api: Rate::new(
                Quota::per_second(limits.api_requests_per_second),
                ("requests", "api_requests_per_second"),
            ),
        }
    }

    /// Forgets those who are back at their full allowance.
    pub fn sweep(&self) {
        self.handshakes.limiter.retain_recent();
        self.matches.sweep();
        self.sign_ups.limiter.retain_recent();
        self.passwords_from.limiter.retain_recent();
        self.passwords_for.limiter.retain_recent();
        self.messages.sweep();
        self.sceneries.sweep();
        self.api.limiter.retain_recent();
        self.exports.limiter.retain_recent();
    }
}
