//! A super-node's work: its subscription list, and the cliques that it forms from that.
//!
//! A peer stays where it is for as long as it can, since every move costs a handshake.

use std::collections::{BTreeMap, BTreeSet};

use bastide_protocol::{Clique, Point, RegionId, Seat};

use super::wire::Entry;

/// A member stays until its interest circle misses its head's by this share of their ranges.
const LOYALTY: f32 = 1.25;

pub(super) type Sight = dyn Fn(Point, Point) -> bool + Send;

pub(super) struct SuperNodeState {
    pub region: RegionId,
    pub fan_out: usize,
    pub known_entities: BTreeMap<Seat, Entry>,
    pub cliques: Vec<Clique>,
}

impl Entry {
    pub fn at(&self) -> Point {
        self.at_m.map(|it| it as f32)
    }

    pub fn away_m(&self, [x, y]: Point) -> f32 {
        (self.at()[0] - x).hypot(self.at()[1] - y)
    }

    /// The distance between two, over that at which their auras just touch.
    fn remoteness(&self, other: &Self) -> f32 {
        self.away_m(other.at()) / (self.range_m as f32 + other.range_m as f32).max(1.0)
    }
}

impl SuperNodeState {
    /// Brings the cliques level with the roster.
    pub fn plan(&mut self, sight: &Sight) {
        let (known_entities, is_full) = (&self.known_entities, self.cliques.len() >= self.fan_out);
        self.cliques.retain_mut(|Clique { head, members }| {
            let Some(head) = known_entities.get(head) else { return false };
            let stays = |it: &Entry| head.may_lead && it.remoteness(head) < LOYALTY;
            members.retain(|member| known_entities.get(member).is_some_and(stays));
            // Those who are alone make room, if they can be put anywhere else.
            !(is_full && members.is_empty())
        });
        let placed = self.cliques.iter().flat_map(|it| it.members.iter().chain([&it.head]));
        let placed: BTreeSet<_> = placed.copied().collect();
        let mut rest: Vec<_> =
            known_entities.keys().copied().filter(|it| !placed.contains(it)).collect();
        rest.sort_by_key(|seat| !known_entities[seat].may_lead);
        rest.into_iter().for_each(|seat| self.place(seat, sight));
    }

    fn place(&mut self, seat: Seat, sight: &Sight) {
        let (known_entities, own) = (&self.known_entities, &self.known_entities[&seat]);
        let overlaps = |other: &Seat| known_entities[other].remoteness(own) < 1.0;
        // A head in its line of sight counts as half as far away.
        let cost = |head: &Seat| {
            let share = if sight(own.at(), known_entities[head].at()) { 0.5 } else { 1.0 };
            (share * own.away_m(known_entities[head].at())).to_bits()
        };
        let has_slot = self.cliques.len() < self.fan_out;
        let takes = |clique: &&mut Clique| {
            known_entities[&clique.head].may_lead
                && clique.members.len() < self.fan_out
                && overlaps(&clique.head)
                && (!has_slot || clique.members.iter().all(overlaps))
        };
        if let Some(clique) = self.cliques.iter_mut().filter(takes).min_by_key(|it| cost(&it.head))
        {
            return clique.members.push(seat);
        }
        if !has_slot {
            return;
        }
        let members = self.cliques.iter().flat_map(|clique| &clique.members).copied();
        let leaders =
            members.filter(|it| !own.may_lead && known_entities[it].may_lead && overlaps(it));
        match leaders.min_by_key(cost) {
            Some(head) => {
                self.cliques.iter_mut().for_each(|it| it.members.retain(|&member| member != head));
                self.cliques.push(Clique { head, members: vec![seat] });
            }
            None => self.cliques.push(Clique { head: seat, members: Vec::new() }),
        }
    }
}
