//! A stage whose world has regions: who ticks them, and who relays them.

use std::time::Duration;

use super::Stage;
use crate::{
    Post, Seat,
    motion::{
        RealTime,
        relay::{Marshal, Route, Terms},
        rhythm::micros,
    },
    region::{RegionInfo, Sharding},
};

/// Each region's chunk goes out this often, with news or without.
const ISSUE_US: i64 = 100_000;

impl<G: RealTime> Stage<G> {
    /// Says how the world is cut, and whether volunteers relay it. A fast match is never relayed.
    pub fn share_out(&mut self, sharding: Sharding, relaying: Option<Terms>) {
        self.sharding = Some(sharding);
        self.marshal = relaying.filter(|_| !self.fast).map(Marshal::new);
    }

    /// Takes a note from a watch's [`Relay`](crate::motion::relay::Relay). Only one that steers a
    /// seat is heard.
    pub fn handle_note(&mut self, key: u64, note: &[u8], now: Duration) {
        if let Some((seat, marshal)) = self.steered(key).zip(self.marshal.as_mut()) {
            marshal.handle_note(seat, key, note, micros(now));
        }
    }

    /// Says where a volunteer is. It takes no part before this, so never call it for a browser.
    pub fn handle_route(&mut self, key: u64, route: Route) {
        if let Some((seat, marshal)) = self.steered(key).zip(self.marshal.as_mut()) {
            marshal.handle_route(seat, route);
        }
    }

    /// The next notices for a watch's relay. None may be lost, and they must keep their order.
    pub fn poll_notices(&mut self) -> Option<(u64, Vec<u8>)> {
        self.marshal.as_mut()?.poll_notices()
    }

    /// The world's regions, if it has any.
    pub fn regions(&self, post: &mut Post<G>) -> Vec<RegionInfo> {
        let leaves = post.game_mut().atlas().into_iter().flat_map(|atlas| &atlas.leaves);
        let mut regions: Vec<_> = leaves.map(RegionInfo::of).collect();
        if let Some(marshal) = &self.marshal {
            regions.iter_mut().for_each(|region| marshal.describe(region));
        }
        regions
    }

    fn steered(&self, key: u64) -> Option<Seat> {
        self.watches.get(&key).filter(|watch| watch.steers)?.seat
    }

    /// Whichever watch of a seat was a volunteer is served directly from now on.
    pub(super) fn dismiss_relay(&mut self, seat: Seat) {
        let key = self.marshal.as_mut().and_then(|marshal| marshal.dismiss(seat));
        key.and_then(|key| self.watches.get_mut(&key)).into_iter().for_each(|it| it.confine(None));
    }

    pub(super) fn tend_regions(&mut self, post: &mut Post<G>, now: Duration) {
        let tick = post.tick();
        let Some(atlas) = post.game_mut().atlas() else { return };
        self.sharding.take().into_iter().for_each(|sharding| atlas.set_sharding(sharding));
        self.counts.regions += atlas.take_counts();
        let beats = (ISSUE_US / self.rhythm.beat_us).max(1) as u64;
        if let Some(marshal) =
            self.marshal.as_mut().filter(|_| self.rhythm.beat_after(tick).is_multiple_of(beats))
        {
            let link = |key| {
                self.watches.get(&key).map(|it| (it.gauge.slow_round_trip_us(), it.heard_us()))
            };
            marshal.review(atlas, (&self.narrator, tick), link, micros(now));
        }
    }

    pub(super) fn confine_feeds(&mut self) {
        while let Some((key, areas)) = self.marshal.as_mut().and_then(Marshal::poll_direct) {
            if let Some(watch) = self.watches.get_mut(&key) {
                watch.confine(areas);
            }
        }
    }
}
