//! Any real-time game's tick server. The methods are those of [`TickServer`].

use std::time::Duration;

use bastide_netcode::{
    Mirror, MirrorAddress, RealTime, Reel, TickCounts, TickServer,
    region::Sharding,
    relay::{RelaySettings, Route},
};
use bastide_protocol::{Detail, Game, Post, RegionInfo, RuleError, Seat};

/// What an actor does with a tick server.
pub(crate) trait AnyTickServer: Send {
    fn watch(
        &mut self,
        key: u64,
        seat: Option<Seat>,
        channel: u8,
        detail: Detail,
        mirror: Option<MirrorAddress>,
    );
    fn unwatch(&mut self, key: u64);
    /// A datagram that is dropped shows in the counts.
    fn handle_datagram(&mut self, key: u64, bytes: &[u8], now: Duration);
    fn handle_round_trip(&mut self, key: u64, round_trip: Duration);
    fn poll_frame(&mut self) -> Option<(u64, Vec<u8>)>;
    fn take_mirror_updates(&mut self) -> Vec<(u64, Vec<u8>)>;
    fn take_counts(&mut self) -> TickCounts;
    fn share_out(&mut self, sharding: Sharding, relaying: Option<RelaySettings>);
    fn handle_note(&mut self, key: u64, note: &[u8], now: Duration);
    fn handle_route(&mut self, key: u64, route: Route);
    fn poll_notices(&mut self) -> Option<(u64, Vec<u8>)>;
}

/// Any real-time game's [`Mirror`].
pub(crate) trait AnyMirror: Send {
    fn handle_update(&mut self, bytes: &[u8]) -> Result<(), RuleError>;
    fn handle_datagram(&mut self, client: u64, bytes: &[u8]);
    fn frames(&mut self) -> Vec<(u64, Vec<u8>)>;
    fn take_counts(&mut self) -> TickCounts;
}

impl<G: RealTime> AnyMirror for Mirror<G> {
    fn handle_update(&mut self, bytes: &[u8]) -> Result<(), RuleError> {
        self.handle_update(bytes)
    }

    fn handle_datagram(&mut self, client: u64, bytes: &[u8]) {
        self.handle_datagram(client, bytes);
    }

    fn frames(&mut self) -> Vec<(u64, Vec<u8>)> {
        self.frames()
    }

    fn take_counts(&mut self) -> TickCounts {
        self.take_counts()
    }
}

/// What its post does with it.
pub(super) trait Ticking<G: Game>: AnyTickServer {
    fn poll_timeout(&self, post: &Post<G>) -> Option<Duration>;
    fn handle_time(&mut self, post: &mut Post<G>, now: Duration) -> Result<(), RuleError>;
    fn build_more_frames(&mut self, post: &Post<G>, now: Duration) -> bool;
    fn take_reel(&mut self) -> Option<Reel>;
    fn regions(&self, post: &mut Post<G>) -> Vec<RegionInfo>;
}

impl<G: RealTime> AnyTickServer for TickServer<G> {
    fn watch(
        &mut self,
        key: u64,
        seat: Option<Seat>,
        channel: u8,
        detail: Detail,
        mirror: Option<MirrorAddress>,
    ) {
        match mirror {
            Some(address) => self.watch_by_mirror(key, seat, channel, detail, address),
            None => self.watch(key, seat, channel, detail),
        }
    }

    fn take_mirror_updates(&mut self) -> Vec<(u64, Vec<u8>)> {
        self.take_mirror_updates()
    }

    fn unwatch(&mut self, key: u64) {
        self.unwatch(key);
    }

    fn handle_datagram(&mut self, key: u64, bytes: &[u8], now: Duration) {
        let _ = self.handle_datagram(key, bytes, now);
    }

    fn handle_round_trip(&mut self, key: u64, round_trip: Duration) {
        self.handle_round_trip(key, round_trip);
    }

    fn poll_frame(&mut self) -> Option<(u64, Vec<u8>)> {
        self.poll_frame()
    }

    fn take_counts(&mut self) -> TickCounts {
        self.take_counts()
    }

    fn share_out(&mut self, sharding: Sharding, relaying: Option<RelaySettings>) {
        self.share_out(sharding, relaying);
    }

    fn handle_note(&mut self, key: u64, note: &[u8], now: Duration) {
        self.handle_note(key, note, now);
    }

    fn handle_route(&mut self, key: u64, route: Route) {
        self.handle_route(key, route);
    }

    fn poll_notices(&mut self) -> Option<(u64, Vec<u8>)> {
        self.poll_notices()
    }
}

impl<G: RealTime> Ticking<G> for TickServer<G> {
    fn poll_timeout(&self, post: &Post<G>) -> Option<Duration> {
        self.poll_timeout(post)
    }

    fn handle_time(&mut self, post: &mut Post<G>, now: Duration) -> Result<(), RuleError> {
        self.handle_time(post, now)
    }

    fn build_more_frames(&mut self, post: &Post<G>, now: Duration) -> bool {
        self.build_more_frames(post, now)
    }

    fn take_reel(&mut self) -> Option<Reel> {
        self.take_reel()
    }

    fn regions(&self, post: &mut Post<G>) -> Vec<RegionInfo> {
        self.regions(post)
    }
}
