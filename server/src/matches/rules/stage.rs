//! Any real-time game's stage. The methods are those of [`Stage`].

use std::time::Duration;

use bastide_protocol::{
    Game, Post, RuleError, Seat,
    motion::{
        Detail, RealTime, Reel, Stage, StageCounts,
        relay::{Route, Terms},
    },
    region::{RegionInfo, Sharding},
};

/// What a host does with a stage.
pub(crate) trait AnyStage: Send {
    fn watch(&mut self, key: u64, seat: Option<Seat>, channel: u8, detail: Detail);
    fn unwatch(&mut self, key: u64);
    /// A datagram that is dropped shows in the counts.
    fn handle_datagram(&mut self, key: u64, bytes: &[u8], now: Duration);
    fn poll_frame(&mut self) -> Option<(u64, Vec<u8>)>;
    fn take_counts(&mut self) -> StageCounts;
    fn share_out(&mut self, sharding: Sharding, relaying: Option<Terms>);
    fn handle_note(&mut self, key: u64, note: &[u8], now: Duration);
    fn handle_route(&mut self, key: u64, route: Route);
    fn poll_notices(&mut self) -> Option<(u64, Vec<u8>)>;
}

/// What its post does with it.
pub(super) trait Staging<G: Game>: AnyStage {
    fn poll_timeout(&self, post: &Post<G>) -> Option<Duration>;
    fn handle_time(&mut self, post: &mut Post<G>, now: Duration) -> Result<(), RuleError>;
    fn take_reel(&mut self) -> Option<Reel>;
    fn regions(&self, post: &mut Post<G>) -> Vec<RegionInfo>;
}

impl<G: RealTime> AnyStage for Stage<G> {
    fn watch(&mut self, key: u64, seat: Option<Seat>, channel: u8, detail: Detail) {
        self.watch(key, seat, channel, detail);
    }

    fn unwatch(&mut self, key: u64) {
        self.unwatch(key);
    }

    fn handle_datagram(&mut self, key: u64, bytes: &[u8], now: Duration) {
        let _ = self.handle_datagram(key, bytes, now);
    }

    fn poll_frame(&mut self) -> Option<(u64, Vec<u8>)> {
        self.poll_frame()
    }

    fn take_counts(&mut self) -> StageCounts {
        self.take_counts()
    }

    fn share_out(&mut self, sharding: Sharding, relaying: Option<Terms>) {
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

impl<G: RealTime> Staging<G> for Stage<G> {
    fn poll_timeout(&self, post: &Post<G>) -> Option<Duration> {
        self.poll_timeout(post)
    }

    fn handle_time(&mut self, post: &mut Post<G>, now: Duration) -> Result<(), RuleError> {
        self.handle_time(post, now)
    }

    fn take_reel(&mut self) -> Option<Reel> {
        self.take_reel()
    }

    fn regions(&self, post: &mut Post<G>) -> Vec<RegionInfo> {
        self.regions(post)
    }
}
