//! The world server's side: who subscribes to which region, who relays it, and over which links.

mod links;
mod roles;

use std::{
    collections::{BTreeMap, BTreeSet},
    net::SocketAddr,
};

use bastide_protocol::{
    Area, Digest, Encoding, Epoch, MatchId, RegionId, RegionInfo, Seat, Seed, Tick,
};
use serde::{Deserialize, Serialize};

use super::{
    MOST_FAN_OUT,
    chunk::ChunkSigner,
    relay_region::{Member, RelayRegion, Verdict},
    wire::{self, Note, Notice, VERSION},
};
use crate::{InterestCircle, ReplicationSender, region::RegionTree};

/// A peer subscribes to a region this far beyond its range, in time to catch up before it sees any
/// of it, and stays until it is this far.
const MARGIN_M: [f32; 2] = [25.0, 70.0];
/// A peer from whom no datagram has come for this long is taken to have gone.
const SILENCE_US: i64 = 1_500_000;
/// After a gap this long between two issues, the server itself is why peers hear nothing.
const HITCH_US: i64 = 180_000;
/// How long one that is demoted gets no role.
const DISGRACE_US: i64 = 60_000_000;
/// How long one whose link has failed is served directly: at first, and after many doublings.
const REST_US: [i64; 2] = [2_000_000, 64_000_000];
/// A region with a higher load is not relayed, for its first chunk might not fit a message.
const MOST_LOAD: u32 = 16_384;
/// A loss of one packet in this many counts as much as twice the round trip.
const LOSS_WEIGHT: f32 = 20.0;

/// How a match's movement is relayed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RelaySettings {
    /// The most peers that one feeds, from 1 to [`MOST_FAN_OUT`].
    pub fan_out: u32,
    /// Whether there is a third level. Without it a super-node feeds all whom it can itself.
    pub cliques: bool,
    secret: Seed,
    match_id: MatchId,
    epoch: Epoch,
}

impl RelaySettings {
    /// The usual fan-out.
    pub const FAN_OUT: u32 = 40;

    /// The signing key and the tickets come from `secret`. It must be fresh, and not the match's
    /// seed, which is revealed.
    pub fn new(secret: Seed, match_id: MatchId, epoch: Epoch) -> Self {
        Self { fan_out: Self::FAN_OUT, cliques: true, secret, match_id, epoch }
    }

    fn derive(&self, number: u64) -> Digest {
        Digest::of([&self.secret.reveal().0[..], &number.to_le_bytes()].concat())
    }
}

/// The way to a peer, as the server's transport has it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// Where its packets come from.
    pub address: SocketAddr,
    /// The share of those sent there that were lost.
    pub loss: f32,
}

/// What has been counted of the relaying.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RelayCounts {
    /// The chunks that were signed.
    pub chunks: u64,
    /// Their bytes.
    pub chunk_bytes: u64,
    /// The links that were ordered.
    pub links: u64,
    /// The super-nodes that were appointed.
    pub appointments: u64,
    /// How often a peer has said that a region's updates have ceased.
    pub fallbacks: u64,
    /// The relays that were demoted.
    pub demotions: u64,
}

struct Peer {
    /// Its watch.
    key: u64,
    fingerprint: Digest,
    route: Option<Route>,
    /// `None` while it can take no part.
    interest_circle: Option<InterestCircle>,
    /// Its slow round trip, weighted by its loss.
    cost_us: i64,
    /// The one region in which it may feed others, which bounds its upload.
    lent: Option<RegionId>,
    /// How long it last had to rest, and until when.
    rest_us: (i64, i64),
}

pub(crate) struct RelayCoordinator {
    terms: RelaySettings,
    signer: ChunkSigner,
    peers: BTreeMap<Seat, Peer>,
    relay_regions: BTreeMap<RegionId, RelayRegion>,
    /// Until when. It outlasts a watch, or asking again would end it.
    disgraced: BTreeMap<Seat, i64>,
    notices: BTreeMap<Seat, Vec<Notice>>,
    /// Those who must now be told of other areas directly.
    changed: BTreeSet<Seat>,
    tickets: u64,
    /// The latest review, and the end of the server's latest hitch.
    reviewed_us: i64,
    calm_us: i64,
    pub counts: RelayCounts,
}

impl RelayCoordinator {
    pub fn new(mut terms: RelaySettings) -> Self {
        terms.fan_out = terms.fan_out.clamp(1, MOST_FAN_OUT);
        let signer = ChunkSigner::new(terms.derive(0), terms.match_id, terms.epoch);
        let (peers, relay_regions, disgraced, notices, changed, counts) = Default::default();
        let (tickets, reviewed_us, calm_us) = (0, 0, 0);
        Self {
            terms,
            signer,
            peers,
            relay_regions,
            disgraced,
            notices,
            changed,
            tickets,
            reviewed_us,
            calm_us,
            counts,
        }
    }

    fn fan_out(&self) -> usize {
        self.terms.fan_out as usize
    }

    fn notify(&mut self, seat: Seat, notice: Notice) {
        self.notices.entry(seat).or_default().push(notice);
    }

    /// Takes a note from the watch that steers `seat`. One that makes no sense is dropped.
    pub fn handle_note(&mut self, seat: Seat, key: u64, bytes: &[u8], now_us: i64) {
        let fan_out = self.fan_out();
        match Encoding::Binary.decode(bytes) {
            Ok(Note::Volunteer { version, fingerprint }) if version >= VERSION => {
                if self.peers.contains_key(&seat) {
                    return;
                }
                let (route, interest_circle, lent) = (None, None, None);
                let peer = Peer {
                    key,
                    fingerprint,
                    route,
                    interest_circle,
                    cost_us: 0,
                    lent,
                    rest_us: (0, 0),
                };
                self.peers.insert(seat, peer);
                self.notify(seat, Notice::Welcome(self.signer.signing));
            }
            Ok(Note::Hears(region, hears)) => {
                let relay_region = self.relay_regions.get_mut(&region);
                if relay_region.is_some_and(|it| it.handle_hears(seat, hears, self.calm_us, now_us))
                {
                    self.counts.fallbacks += u64::from(!hears);
                    self.changed.insert(seat);
                }
            }
            Ok(Note::Wants(region, issue)) => {
                let top = self.relay_regions.get_mut(&region).and_then(|it| it.super_node.as_mut());
                top.filter(|top| top.seat == seat).map(|top| top.wanted.get_or_insert(issue));
            }
            Ok(Note::Cliques(region, cliques)) if cliques.len() <= fan_out => {
                if let Some(relay_region) =
                    self.relay_regions.get_mut(&region).filter(|it| it.top() == Some(seat))
                {
                    relay_region.cliques = cliques;
                }
            }
            _ => {}
        }
    }

    pub fn handle_route(&mut self, seat: Seat, route: Route) {
        self.peers.entry(seat).and_modify(|peer| peer.route = Some(route));
    }

    /// Takes a seat out of everything, and gives the key of its watch.
    pub fn dismiss(&mut self, seat: Seat) -> Option<u64> {
        let key = self.peers.get(&seat)?.key;
        self.relay_regions
            .keys()
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|it| self.strike(it, seat));
        self.peers.remove(&seat);
        self.notices.remove(&seat);
        Some(key)
    }

    /// Publishes every region's next chunk, and mends the hierarchy. `link` gives the slow round trip
    /// of a watch, and when it was last heard.
    pub fn review(
        &mut self,
        region_tree: &RegionTree,
        (replication, tick): (&impl ReplicationSender, Tick),
        link: impl Fn(u64) -> Option<(i64, i64)>,
        now_us: i64,
    ) {
        if now_us - std::mem::replace(&mut self.reviewed_us, now_us) > HITCH_US {
            self.calm_us = now_us;
        }
        self.disgraced.retain(|_, until_us| now_us < *until_us);
        for (&seat, peer) in &mut self.peers {
            let link = link(peer.key).filter(|it| now_us - it.1 < SILENCE_US).zip(peer.route);
            peer.interest_circle = link.and_then(|_| replication.interest_circle(seat));
            if let Some(((round_trip_us, _), route)) = link {
                peer.cost_us = (round_trip_us as f32 * (1.0 + LOSS_WEIGHT * route.loss)) as i64;
            }
        }
        self.survey(region_tree);
        let regions: Vec<_> = self.relay_regions.keys().copied().collect();
        for &region in &regions {
            self.judge(region, now_us);
            let is_light =
                region_tree.leaves.iter().any(|it| it.id == region && it.load <= MOST_LOAD);
            self.enrol(region, is_light, now_us);
        }
        self.lend();
        regions.iter().for_each(|&region| self.elect(region, now_us));
        regions.iter().for_each(|&region| self.list(region));
        regions.iter().for_each(|&region| self.prune(region, now_us));
        regions.iter().for_each(|&region| self.link(region, now_us));
        for (&region, relay_region) in &mut self.relay_regions {
            let Some(bytes) = relay_region.publish(region, tick, replication, &self.signer) else {
                continue;
            };
            self.counts.chunks += 1;
            self.counts.chunk_bytes += bytes as u64;
            let Some(top) = &mut relay_region.super_node else { continue };
            while let Some(chunk) = top.wanted.as_mut().and_then(|it| relay_region.history.read(it))
            {
                self.notices.entry(top.seat).or_default().push(Notice::Chunk(chunk.to_vec()));
            }
        }
    }

    /// Gives each region a relay region, and closes those of regions that are no more.
    fn survey(&mut self, region_tree: &RegionTree) {
        let has_gone =
            |region: &&RegionId| region_tree.leaves.iter().all(|leaf| leaf.id != **region);
        for region in self.relay_regions.keys().filter(has_gone).copied().collect::<Vec<_>>() {
            self.enrol(region, false, 0);
            self.relay_regions.remove(&region);
        }
        for leaf in &region_tree.leaves {
            self.relay_regions.entry(leaf.id).or_insert_with(|| {
                self.changed.extend(self.peers.keys());
                RelayRegion::new(leaf.area)
            });
        }
    }

    fn judge(&mut self, region: RegionId, now_us: i64) {
        for verdict in self.relay_regions[&region].verdicts(self.fan_out(), self.calm_us, now_us) {
            match verdict {
                Verdict::Demote(seat) => {
                    self.disgraced.insert(seat, now_us + DISGRACE_US);
                    self.counts.demotions += 1;
                }
                Verdict::Rest(seat) => {
                    let both = self.peers.get_mut(&seat).zip(self.relay_regions.get_mut(&region));
                    let Some((Peer { rest_us: (span_us, until_us), .. }, relay_region)) = both
                    else {
                        continue;
                    };
                    let before_us = if now_us > *until_us + REST_US[1] { 0 } else { *span_us };
                    *span_us = (2 * before_us).clamp(REST_US[0], REST_US[1]);
                    *until_us = now_us + *span_us;
                    relay_region.resting.insert(seat, *until_us);
                }
            }
        }
    }

    /// Subscribes those who are near a region, if it is `open`, and strikes off the rest.
    fn enrol(&mut self, region: RegionId, open: bool, now_us: i64) {
        let Some(relay_region) = self.relay_regions.get_mut(&region) else { return };
        relay_region.resting.retain(|_, until_us| now_us < *until_us);
        let is_within = |seat: &Seat, peer: &Peer, margin_m: f32| {
            let is_near = |it: InterestCircle| {
                relay_region.region_update.area.away_m(it.at) < it.range_m + margin_m
            };
            open && peer.interest_circle.is_some_and(is_near)
                && !relay_region.resting.contains_key(seat)
        };
        let has_left = |seat: &&Seat| !is_within(seat, &self.peers[*seat], MARGIN_M[1]);
        let left: Vec<_> = relay_region.members.keys().filter(has_left).copied().collect();
        let near = self.peers.iter().filter(|(seat, peer)| is_within(seat, peer, MARGIN_M[0]));
        for seat in near.map(|it| *it.0).collect::<Vec<_>>() {
            relay_region
                .members
                .entry(seat)
                .or_insert_with(|| Member { since_us: now_us, ..Member::default() });
        }
        left.into_iter().for_each(|seat| self.strike(region, seat));
    }

    /// Ends a subscription. Those whom the peer has fed get other parents at the next review.
    fn strike(&mut self, region: RegionId, seat: Seat) {
        self.unlink(region, seat);
        let Some(relay_region) = self.relay_regions.get_mut(&region) else { return };
        let Some(member) = relay_region.members.remove(&seat) else { return };
        self.changed.insert(seat);
        if relay_region.top() == Some(seat) {
            self.relieve(region);
        } else if let Some(top) =
            relay_region.super_node.as_mut().filter(|_| member.listed.is_some())
        {
            top.gone.push(seat);
        }
    }

    /// A watch's key and what is to be sent to it.
    pub fn poll_notices(&mut self) -> Option<(u64, Vec<u8>)> {
        loop {
            let mut first = self.notices.first_entry()?;
            let key = self.peers.get(first.key()).map(|peer| peer.key);
            // A long backlog is cut up, to stay well within a message.
            let mut bytes = 0;
            let fits = |notice: &&Notice| {
                let has_room = bytes < 1 << 20;
                bytes += if let Notice::Chunk(chunk) = notice { chunk.len() } else { 0 };
                has_room
            };
            let count = first.get().iter().take_while(fits).count();
            let notices: Vec<_> = first.get_mut().drain(..count).collect();
            if first.get().is_empty() {
                first.remove();
            }
            if let Some(key) = key {
                return Some((key, wire::encode(&notices)));
            }
        }
    }

    /// A watch's key and the areas that it must now be told of directly, if not all.
    pub fn poll_direct(&mut self) -> Option<(u64, Option<Vec<Area>>)> {
        let mut changed = std::iter::from_fn(|| self.changed.pop_first());
        let (&seat, peer) = changed.find_map(|seat| self.peers.get_key_value(&seat))?;
        let is_direct =
            |it: &&RelayRegion| !it.members.get(&seat).is_some_and(|member| member.hears);
        let areas: Vec<_> =
            self.relay_regions.values().filter(is_direct).map(|it| it.region_update.area).collect();
        Some((peer.key, (!self.relay_regions.is_empty()).then_some(areas)))
    }

    pub fn describe(&self, info: &mut RegionInfo) {
        let Some(relay_region) = self.relay_regions.get(&info.id) else { return };
        info.subscribers = relay_region.members.len() as u32;
        info.relayed = relay_region.members.values().filter(|member| member.hears).count() as u32;
        (info.super_node, info.standby, info.cliques) =
            (relay_region.top(), relay_region.standby, relay_region.linked());
    }
}
