//! Who may feed others, and where: the super-nodes, their standbys, and the possible heads.

use std::collections::{BTreeMap, BTreeSet};

use bastide_protocol::{RegionId, Seat};

use super::RelayCoordinator;
use crate::relay::{
    relay_region::{RelayRegion, SuperNode},
    wire::{Entry, Notice},
};

/// A peer whose link costs more than the first does not become a head, and one that is stays so up
/// to the second.
const SLOWEST_US: [i64; 2] = [250_000, 400_000];
/// A super-node is told where a subscriber is when that has moved by this share of its range.
const MOVED: f32 = 0.35;

impl RelayCoordinator {
    /// Lends each peer to one of its regions, so that every region has enough who may feed.
    pub(super) fn lend(&mut self) {
        let fan_out = self.fan_out();
        let need =
            |relay_region: &RelayRegion| (2 + 2 * relay_region.members.len() / fan_out) as i64;
        let mut spare: BTreeMap<_, _> =
            self.relay_regions.iter().map(|(id, it)| (*id, -need(it))).collect();
        let (mut regions, mut busy) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for (&region, relay_region) in &self.relay_regions {
            busy.extend(relay_region.top().into_iter().chain(relay_region.standby));
            for (&seat, member) in &relay_region.members {
                regions.entry(seat).or_default().push(region);
                busy.extend(member.link.as_ref().map(|link| link.parent));
            }
        }
        regions.retain(|seat, _| !self.disgraced.contains_key(seat));
        for (seat, peer) in &mut self.peers {
            peer.lent =
                peer.lent.filter(|lent| regions.get(seat).is_some_and(|it| it.contains(lent)));
            peer.lent.inspect(|&lent| *spare.entry(lent).or_default() += 1);
        }
        for (seat, regions) in regions {
            let neediest = regions.into_iter().min_by_key(|region| spare[region]);
            let Some((peer, to)) = self.peers.get_mut(&seat).zip(neediest) else { continue };
            if peer
                .lent
                .is_none_or(|from| !busy.contains(&seat) && spare[&to] < (spare[&from] - 1).min(0))
            {
                peer.lent.replace(to).inspect(|&from| *spare.entry(from).or_default() -= 1);
                *spare.entry(to).or_default() += 1;
            }
        }
    }

    pub(super) fn relieve(&mut self, region: RegionId) {
        let Some(relay_region) = self.relay_regions.get_mut(&region) else { return };
        let Some(top) = relay_region.super_node.take() else { return };
        relay_region.members.values_mut().for_each(|member| member.listed = None);
        self.notify(top.seat, Notice::Relieved);
    }

    /// Sees that a region has a super-node and a standby, of those with the best links.
    pub(super) fn elect(&mut self, region: RegionId, now_us: i64) {
        let is_lent =
            |it: &Self, seat: &Seat| it.peers.get(seat).is_some_and(|it| it.lent == Some(region));
        let best = |it: &Self| {
            let relay_region = &it.relay_regions[&region];
            let others =
                relay_region.members.keys().filter(|&&seat| Some(seat) != relay_region.top());
            let best = || {
                others.filter(|seat| is_lent(it, seat)).min_by_key(|seat| it.peers[seat].cost_us)
            };
            let standby = relay_region
                .standby
                .filter(|seat| is_lent(it, seat) && Some(*seat) != relay_region.top());
            standby.or_else(|| best().copied())
        };
        if self.relay_regions[&region].top().is_some_and(|top| !is_lent(self, &top)) {
            self.relieve(region);
        }
        if let Some(seat) = self.relay_regions[&region].top().map_or_else(|| best(self), |_| None) {
            self.unlink(region, seat);
            let Some(relay_region) = self.relay_regions.get_mut(&region) else { return };
            relay_region.super_node =
                Some(SuperNode { seat, since_us: now_us, wanted: None, gone: Vec::new() });
            let (fan_out, cliques) = (self.terms.fan_out, relay_region.cliques.clone());
            self.notify(seat, Notice::Appointed { region, fan_out, cliques });
            self.counts.appointments += 1;
        }
        let standby = best(self);
        self.relay_regions.entry(region).and_modify(|relay_region| relay_region.standby = standby);
    }

    /// Tells a super-node how its subscription list has changed.
    pub(super) fn list(&mut self, region: RegionId) {
        let Some(RelayRegion { super_node: Some(top), members, .. }) =
            self.relay_regions.get_mut(&region)
        else {
            return;
        };
        let mut changes: Vec<_> = top.gone.drain(..).map(|seat| (seat, None)).collect();
        for (seat, member) in members.iter_mut().filter(|it| *it.0 != top.seat) {
            let peer = &self.peers[seat];
            let Some(interest_circle) = peer.interest_circle else { continue };
            let slowest_us = SLOWEST_US[usize::from(member.listed.is_some_and(|it| it.may_lead))];
            let may_lead =
                self.terms.cliques && peer.lent == Some(region) && peer.cost_us < slowest_us;
            let holds = |it: Entry| {
                it.may_lead == may_lead
                    && it.away_m(interest_circle.at) < MOVED * interest_circle.range_m
            };
            if !member.listed.is_some_and(holds) {
                let (at_m, range_m) =
                    (interest_circle.at.map(|it| it as i32), interest_circle.range_m as u32);
                member.listed = Some(Entry { at_m, range_m, may_lead });
                changes.push((*seat, member.listed));
            }
        }
        if !changes.is_empty() {
            self.notices.entry(top.seat).or_default().push(Notice::KnownEntities(changes));
        }
    }
}
