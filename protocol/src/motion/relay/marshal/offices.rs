//! Who may feed others, and where: the super-nodes, their standbys, and the possible heads.

use std::collections::{BTreeMap, BTreeSet};

use super::Marshal;
use crate::{
    RegionId, Seat,
    motion::relay::{
        beacon::{Beacon, SuperNode},
        wire::{Entry, Notice},
    },
};

/// A peer whose link costs more than the first does not become a head, and one that is stays so up
/// to the second.
const SLOWEST_US: [i64; 2] = [250_000, 400_000];
/// A super-node is told where a subscriber is when that has moved by this share of its range.
const MOVED: f32 = 0.35;

impl Marshal {
    /// Lends each peer to one of its regions, so that every region has enough who may feed.
    pub(super) fn lend(&mut self) {
        let fan_out = self.fan_out();
        let need = |beacon: &Beacon| (2 + 2 * beacon.members.len() / fan_out) as i64;
        let mut spare: BTreeMap<_, _> =
            self.beacons.iter().map(|(id, it)| (*id, -need(it))).collect();
        let (mut regions, mut busy) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for (&region, beacon) in &self.beacons {
            busy.extend(beacon.top().into_iter().chain(beacon.standby));
            for (&seat, member) in &beacon.members {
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
        let Some(beacon) = self.beacons.get_mut(&region) else { return };
        let Some(top) = beacon.super_node.take() else { return };
        beacon.members.values_mut().for_each(|member| member.listed = None);
        self.notify(top.seat, Notice::Relieved);
    }

    /// Sees that a region has a super-node and a standby, of those with the best links.
    pub(super) fn elect(&mut self, region: RegionId, now_us: i64) {
        let is_lent =
            |it: &Self, seat: &Seat| it.peers.get(seat).is_some_and(|it| it.lent == Some(region));
        let best = |it: &Self| {
            let beacon = &it.beacons[&region];
            let others = beacon.members.keys().filter(|&&seat| Some(seat) != beacon.top());
            let best = || {
                others.filter(|seat| is_lent(it, seat)).min_by_key(|seat| it.peers[seat].cost_us)
            };
            let standby =
                beacon.standby.filter(|seat| is_lent(it, seat) && Some(*seat) != beacon.top());
            standby.or_else(|| best().copied())
        };
        if self.beacons[&region].top().is_some_and(|top| !is_lent(self, &top)) {
            self.relieve(region);
        }
        if let Some(seat) = self.beacons[&region].top().map_or_else(|| best(self), |_| None) {
            self.unlink(region, seat);
            let Some(beacon) = self.beacons.get_mut(&region) else { return };
            beacon.super_node =
                Some(SuperNode { seat, since_us: now_us, wanted: None, gone: Vec::new() });
            let (fan_out, cliques) = (self.terms.fan_out, beacon.cliques.clone());
            self.notify(seat, Notice::Appointed { region, fan_out, cliques });
            self.counts.appointments += 1;
        }
        let standby = best(self);
        self.beacons.entry(region).and_modify(|beacon| beacon.standby = standby);
    }

    /// Tells a super-node how its subscription list has changed.
    pub(super) fn list(&mut self, region: RegionId) {
        let Some(Beacon { super_node: Some(top), members, .. }) = self.beacons.get_mut(&region)
        else {
            return;
        };
        let mut changes: Vec<_> = top.gone.drain(..).map(|seat| (seat, None)).collect();
        for (seat, member) in members.iter_mut().filter(|it| *it.0 != top.seat) {
            let peer = &self.peers[seat];
            let Some(aura) = peer.aura else { continue };
            let slowest_us = SLOWEST_US[usize::from(member.listed.is_some_and(|it| it.may_lead))];
            let may_lead =
                self.terms.cliques && peer.lent == Some(region) && peer.cost_us < slowest_us;
            let holds =
                |it: Entry| it.may_lead == may_lead && it.away_m(aura.at) < MOVED * aura.range_m;
            if !member.listed.is_some_and(holds) {
                let (at_m, range_m) = (aura.at.map(|it| it as i32), aura.range_m as u32);
                member.listed = Some(Entry { at_m, range_m, may_lead });
                changes.push((*seat, member.listed));
            }
        }
        if !changes.is_empty() {
            self.notices.entry(top.seat).or_default().push(Notice::Roster(changes));
        }
    }
}
