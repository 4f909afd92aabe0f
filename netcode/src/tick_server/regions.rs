//! A tick server whose world has regions: who ticks them, and who relays them.

use std::time::Duration;

use bastide_protocol::{Post, RegionInfo, Seat};

use super::TickServer;
use crate::{
    RealTime,
    region::Sharding,
    relay::{RelayCoordinator, RelaySettings, Route},
    tick_rate::micros,
};

/// Each region's chunk goes out this often, with news or without.
const ISSUE_US: i64 = 100_000;

impl<G: RealTime> TickServer<G> {
    /// Says how the world is cut, and whether volunteers relay it. A fast match is never relayed.
    pub fn share_out(&mut self, sharding: Sharding, relaying: Option<RelaySettings>) {
        self.sharding = Some(sharding);
        self.coordinator = relaying.filter(|_| !self.fast).map(RelayCoordinator::new);
    }

    /// Takes a note from a watch's [`Relay`](crate::relay::Relay). Only one that steers a
    /// seat is heard.
    pub fn handle_note(&mut self, key: u64, note: &[u8], now: Duration) {
        if let Some((seat, coordinator)) = self.steered(key).zip(self.coordinator.as_mut()) {
            coordinator.handle_note(seat, key, note, micros(now));
        }
    }

    /// Says where a volunteer is. It takes no part before this, so never call it for a browser.
    pub fn handle_route(&mut self, key: u64, route: Route) {
        if let Some((seat, coordinator)) = self.steered(key).zip(self.coordinator.as_mut()) {
            coordinator.handle_route(seat, route);
        }
    }

    /// The next notices for a watch's relay. None may be lost, and they must keep their order.
    pub fn poll_notices(&mut self) -> Option<(u64, Vec<u8>)> {
        self.coordinator.as_mut()?.poll_notices()
    }

    /// The world's regions, if it has any.
    pub fn regions(&self, post: &mut Post<G>) -> Vec<RegionInfo> {
        let leaves =
            post.game_mut().region_tree().into_iter().flat_map(|region_tree| &region_tree.leaves);
        let mut regions: Vec<_> = leaves.map(|leaf| leaf.info()).collect();
        if let Some(coordinator) = &self.coordinator {
            regions.iter_mut().for_each(|region| coordinator.describe(region));
        }
        regions
    }

    fn steered(&self, key: u64) -> Option<Seat> {
        self.watches.get(&key).filter(|watch| watch.steers)?.seat
    }

    /// Whichever watch of a seat was a volunteer is served directly from now on.
    pub(super) fn dismiss_relay(&mut self, seat: Seat) {
        let key = self.coordinator.as_mut().and_then(|coordinator| coordinator.dismiss(seat));
        key.and_then(|key| self.watches.get_mut(&key)).into_iter().for_each(|it| it.confine(None));
    }

    pub(super) fn tend_regions(&mut self, post: &mut Post<G>, now: Duration) {
        let tick = post.tick();
        let Some(region_tree) = post.game_mut().region_tree() else { return };
        self.sharding.take().into_iter().for_each(|sharding| region_tree.set_sharding(sharding));
        self.counts.regions += region_tree.take_counts();
        let beats = (ISSUE_US / self.tick_rate.beat_us).max(1) as u64;
        if let Some(coordinator) = self
            .coordinator
            .as_mut()
            .filter(|_| self.tick_rate.beat_after(tick).is_multiple_of(beats))
        {
            let link =
                |key| self.watches.get(&key).map(|it| (it.rtt.slow_round_trip_us(), it.heard_us()));
            coordinator.review(region_tree, (&self.replication, tick), link, micros(now));
        }
    }

    pub(super) fn confine_feeds(&mut self) {
        while let Some((key, areas)) =
            self.coordinator.as_mut().and_then(RelayCoordinator::poll_direct)
        {
            if let Some(watch) = self.watches.get_mut(&key) {
                watch.confine(areas);
            }
        }
    }
}
