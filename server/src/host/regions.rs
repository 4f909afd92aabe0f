//! A match whose world has regions: setting them up, and showing them.

use std::{sync::Arc, time::Duration};

use bastide_protocol::{Reason, Rejection, Reply};

use super::Host;
use crate::{cluster::Lessor, peer::PeerId, regions::Survey, rules::AnyPost};

/// How often the gauges and the volunteers' routes are brought up to date.
const SURVEY: Duration = Duration::from_secs(1);

impl Host {
    pub(super) fn set_post(&mut self, mut post: Box<dyn AnyPost>) {
        if let Some(stage) = post.stage() {
            let (node, record) = (&self.node, &self.record);
            let mut sharding = node.regions.sharding();
            if node.cluster.is_shared && !record.info.fast {
                let lessor = Lessor::new(node.clone(), record.info.id, record.epoch);
                sharding = sharding.with_tenants(Arc::new(lessor));
            }
            stage.share_out(sharding, node.regions.terms(record));
        }
        self.post = Some(post);
    }

    pub(super) fn regions(&mut self, peer: PeerId) -> Result<Reply, Rejection> {
        if !self.followers.iter().any(|follower| follower.peer.id == peer) {
            return Err(Reason::Forbidden.because("follow the match first"));
        }
        let latest = self.node.regions.latest.get(&self.record.info.id);
        Ok(Reply::Regions(latest.map(|it| it.regions.clone()).unwrap_or_default()))
    }

    pub(super) fn survey(&mut self, now: Duration) {
        let Some(post) = self.post.as_mut().filter(|_| now >= self.surveys_at) else { return };
        self.surveys_at = now + SURVEY;
        let regions = post.regions();
        if let Some(stage) = post.stage().filter(|_| !regions.is_empty()) {
            let is_public = self.record.info.code.is_none();
            self.node.regions.latest.insert(self.record.info.id, Survey { is_public, regions });
            self.watchers.routes().for_each(|(key, route)| stage.handle_route(key, route));
        }
    }
}
