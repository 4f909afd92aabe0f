//! A match whose world has regions: setting them up, and showing them.

use std::{sync::Arc, time::Duration};

use bastide_protocol::{Reason, Rejection, Reply};

use super::MatchActor;
use crate::matches::{
    client::ClientId, regions::RegionReport, remote::region_leases::RegionLeases,
    rules::post::AnyPost,
};

/// How often the gauges and the volunteers' routes are brought up to date.
const REPORTING: Duration = Duration::from_secs(1);

impl MatchActor {
    pub(super) fn set_post(&mut self, mut post: Box<dyn AnyPost>) {
        if let Some(tick_server) = post.tick_server() {
            let (matches, record) = (&self.matches, &self.record);
            let mut sharding = matches.regions.sharding();
            if matches.cluster.is_shared && !record.info.fast {
                let leases = RegionLeases::new(matches.clone(), record.info.id, record.epoch);
                sharding = sharding.with_tenants(Arc::new(leases));
            }
            tick_server.share_out(sharding, matches.regions.terms(record));
        }
        self.post = Some(post);
    }

    pub(super) fn regions(&mut self, client: ClientId) -> Result<Reply, Rejection> {
        if !self.followers.iter().any(|follower| follower.client.id == client) {
            return Err(Reason::Forbidden.because("follow the match first"));
        }
        let latest = self.matches.regions.latest.get(&self.record.info.id);
        Ok(Reply::Regions(latest.map(|it| it.regions.clone()).unwrap_or_default()))
    }

    pub(super) fn report_regions(&mut self, now: Duration) {
        let Some(post) = self.post.as_mut().filter(|_| now >= self.reports_at) else { return };
        self.reports_at = now + REPORTING;
        let regions = post.regions();
        if let Some(tick_server) = post.tick_server().filter(|_| !regions.is_empty()) {
            let is_public = self.record.info.code.is_none();
            self.matches
                .regions
                .latest
                .insert(self.record.info.id, RegionReport { is_public, regions });
            self.watchers.routes().for_each(|(key, route)| tick_server.handle_route(key, route));
        }
    }
}
