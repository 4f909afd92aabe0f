//! Turning a super-node's cliques into links. The server alone gives out addresses and tickets.

use std::collections::BTreeMap;

use bastide_protocol::{RegionId, Seat};

use super::RelayCoordinator;
use crate::relay::{PeerLink, Ticket, relay_region::Link, wire::Notice};

/// A link that is allowed stands this long, so that no super-node can keep everyone dialling.
const TENURE_US: i64 = 2_000_000;

impl RelayCoordinator {
    pub(super) fn unlink(&mut self, region: RegionId, child: Seat) {
        let member = self.relay_regions.get_mut(&region).and_then(|it| it.members.get_mut(&child));
        if let Some(Link { parent, ticket, .. }) = member.and_then(|member| member.link.take()) {
            [parent, child].into_iter().for_each(|seat| self.notify(seat, Notice::Unlink(ticket)));
        }
    }

    /// Ends the links that are no longer allowed, or no longer wanted.
    pub(super) fn prune(&mut self, region: RegionId, now_us: i64) {
        let relay_region = &self.relay_regions[&region];
        let (parents, top) = (relay_region.parents(self.fan_out()), relay_region.top());
        let ends = |child: &Seat, link: &Link| {
            let may_lead = relay_region
                .members
                .get(&link.parent)
                .and_then(|it| it.listed)
                .is_some_and(|it| it.may_lead);
            let is_head = top.is_some() && parents.get(&link.parent) == top.as_ref();
            let is_wanted =
                parents.get(child) == Some(&link.parent) || now_us < link.since_us + TENURE_US;
            !(is_wanted && (Some(link.parent) == top || (may_lead && is_head)))
        };
        let links =
            relay_region.members.iter().filter_map(|(child, it)| Some((child, it.link.as_ref()?)));
        let ended: Vec<_> =
            links.filter(|(child, link)| ends(child, link)).map(|it| *it.0).collect();
        ended.into_iter().for_each(|child| self.unlink(region, child));
    }

    /// Orders those that are missing.
    pub(super) fn link(&mut self, region: RegionId, now_us: i64) {
        let fan_out = self.fan_out();
        let Some(relay_region) = self.relay_regions.get_mut(&region) else { return };
        let mut fed = BTreeMap::new();
        for link in relay_region.members.values().filter_map(|member| member.link.as_ref()) {
            *fed.entry(link.parent).or_insert(0) += 1;
        }
        for (child, parent) in relay_region.parents(fan_out) {
            let (fed, member) =
                (fed.entry(parent).or_insert(0), relay_region.members.get_mut(&child));
            let Some(member) = member.filter(|it| it.link.is_none() && *fed < fan_out) else {
                continue;
            };
            (*fed, self.tickets) = (*fed + 1, self.tickets + 1);
            let secret = self.terms.derive(self.tickets).0;
            let ticket = Ticket(std::array::from_fn(|index| secret[index]));
            member.link = Some(Link { parent, ticket, since_us: now_us, hiccups: 0 });
            self.counts.links += 1;
            for (own, other) in [(parent, &self.peers[&child]), (child, &self.peers[&parent])] {
                let Some(address) = other.route.map(|route| route.address) else { continue };
                let line = PeerLink {
                    ticket,
                    region,
                    feeds: own == parent,
                    address,
                    fingerprint: other.fingerprint,
                };
                self.notices.entry(own).or_default().push(Notice::Link(line));
            }
        }
    }
}
