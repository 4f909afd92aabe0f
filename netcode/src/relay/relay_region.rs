//! The server's knowledge of one region: its chunks, its subscribers and the links between them.

use std::collections::BTreeMap;

use bastide_protocol::{Area, Clique, RegionId, Seat, Tick};

use super::{
    Ticket,
    chunk::{Chunk, ChunkSigner, History},
    wire::Entry,
};
use crate::{RegionUpdate, ReplicationSender};

/// A new link has this long to open and to catch up.
pub(super) const OPENING_US: i64 = 3_000_000;
/// One that is open may fail for this long.
const GRACE_US: i64 = 1_000_000;
/// It has also failed with this many hiccups, none of them long after the one before.
const HICCUPS: u32 = 4;
const STEADY_US: i64 = 20_000_000;

pub(super) struct Link {
    pub parent: Seat,
    pub ticket: Ticket,
    pub since_us: i64,
    pub hiccups: u32,
}

#[derive(Default)]
pub(super) struct Member {
    pub link: Option<Link>,
    pub hears: bool,
    /// When that last changed.
    pub since_us: i64,
    /// What the super-node was last told of it.
    pub listed: Option<Entry>,
}

pub(super) struct SuperNode {
    pub seat: Seat,
    pub since_us: i64,
    /// The issue that it gets next, once it has said.
    pub wanted: Option<u64>,
    /// Subscribers who have gone since its list was last brought level.
    pub gone: Vec<Seat>,
}

pub(super) struct RelayRegion {
    pub region_update: RegionUpdate,
    pub history: History,
    pub members: BTreeMap<Seat, Member>,
    /// Those who are served directly for a time, and until when.
    pub resting: BTreeMap<Seat, i64>,
    pub super_node: Option<SuperNode>,
    pub standby: Option<Seat>,
    /// As the super-node gave them, so not to be trusted.
    pub cliques: Vec<Clique>,
}

/// What is done about a link that fails.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Demote(Seat),
    Rest(Seat),
}

impl RelayRegion {
    pub fn new(area: Area) -> Self {
        let (history, members, resting, super_node, standby, cliques) = Default::default();
        let region_update = RegionUpdate { area, told: Vec::new(), issue: 0 };
        Self { region_update, history, members, resting, super_node, standby, cliques }
    }

    pub fn top(&self) -> Option<Seat> {
        self.super_node.as_ref().map(|it| it.seat)
    }

    /// Makes the next issue if anyone listens, and gives its length.
    pub fn publish(
        &mut self,
        region: RegionId,
        tick: Tick,
        replication: &impl ReplicationSender,
        signer: &ChunkSigner,
    ) -> Option<usize> {
        if self.super_node.is_none() {
            (self.region_update.told, self.history) = Default::default();
            return None;
        }
        self.region_update.issue += 1;
        let (whole, sections) =
            (self.history.next == 0, replication.tell(&mut self.region_update, tick));
        let chunk = Chunk { region, issue: self.region_update.issue, tick, whole, sections };
        let bytes = signer.sign(&chunk);
        self.history.push(&chunk, &bytes);
        Some(bytes.len())
    }

    /// Takes a subscriber's word, and says whether it is news. Nobody is blamed for what happened
    /// before `calm_us`.
    pub fn handle_hears(&mut self, seat: Seat, hears: bool, calm_us: i64, now_us: i64) -> bool {
        let Some(member) = self.members.get(&seat).filter(|it| it.hears != hears) else {
            return false;
        };
        let parent = member.link.as_ref().and_then(|link| self.members.get(&link.parent));
        let fed_us = parent.filter(|it| it.hears).map_or(now_us, |it| it.since_us.max(calm_us));
        let is_hiccup = hears && fed_us + GRACE_US < member.since_us;
        let Some(member) = self.members.get_mut(&seat) else { return false };
        if let Some(link) = &mut member.link {
            let was_steady = !hears && now_us - member.since_us > STEADY_US;
            link.hiccups = if was_steady { 0 } else { link.hiccups + u32::from(is_hiccup) };
        }
        (member.hears, member.since_us) = (hears, now_us);
        true
    }

    /// Whom the cliques give each subscriber as its parent, as far as they keep to the rules.
    pub fn parents(&self, fan_out: usize) -> BTreeMap<Seat, Seat> {
        let (mut parents, Some(top)) = (BTreeMap::new(), self.top()) else {
            return BTreeMap::new();
        };
        let listed = |seat| self.members.get(&seat).filter(|_| seat != top)?.listed;
        let heads = self.cliques.iter().filter(|clique| listed(clique.head).is_some());
        let cliques: Vec<_> = heads.filter(|it| parents.insert(it.head, top).is_none()).collect();
        for Clique { head, members } in cliques {
            let room = if listed(*head).is_some_and(|it| it.may_lead) { fan_out } else { 0 };
            for &member in members.iter().filter(|&&it| listed(it).is_some()).take(room) {
                parents.entry(member).or_insert(*head);
            }
        }
        parents
    }

    /// A link has failed if its parent has heard for a while and its child has not. Either may be
    /// lying, so the parent is blamed only if no more of its children hear than do not.
    pub fn verdicts(&self, fan_out: usize, calm_us: i64, now_us: i64) -> Vec<Verdict> {
        let Some(top) = &self.super_node else { return Vec::new() };
        let (mut content, mut failed, mut verdicts) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (&seat, member) in &self.members {
            let Some(link) = &member.link else {
                // The super-node itself, or one whom it has left out though it has room.
                let is_owed = seat == top.seat || self.cliques.len() < fan_out;
                let since_us = member.since_us.max(top.since_us).max(calm_us);
                if is_owed && !member.hears && now_us > since_us + OPENING_US {
                    return vec![Verdict::Demote(top.seat)];
                }
                continue;
            };
            let is_well = member.hears && link.hiccups < HICCUPS;
            if is_well || now_us > link.since_us + OPENING_US {
                *content.entry(link.parent).or_insert(0) += if is_well { 1 } else { -1 };
                let parent = self.members.get(&link.parent).filter(|parent| parent.hears);
                let since_us =
                    parent.map_or(now_us, |it| it.since_us.max(member.since_us).max(calm_us));
                let has_failed = link.hiccups >= HICCUPS || now_us > since_us + GRACE_US;
                failed.extend((!is_well && has_failed).then_some((seat, link.parent)));
            }
        }
        for (child, parent) in failed {
            verdicts.push(if content[&parent] <= 0 {
                Verdict::Demote(parent)
            } else {
                Verdict::Rest(child)
            });
        }
        verdicts.sort();
        verdicts.dedup();
        verdicts
    }

    /// The cliques that are linked.
    pub fn linked(&self) -> Vec<Clique> {
        let mut children = BTreeMap::<_, Vec<_>>::new();
        for (&seat, member) in &self.members {
            children.entry(member.link.as_ref().map(|link| link.parent)).or_default().push(seat);
        }
        let heads = self.top().and_then(|top| children.remove(&Some(top))).unwrap_or_default();
        let clique =
            |head| Clique { head, members: children.remove(&Some(head)).unwrap_or_default() };
        heads.into_iter().map(clique).collect()
    }
}
