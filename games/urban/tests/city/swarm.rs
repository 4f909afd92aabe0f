//! A stage and its volunteers, with made-up time and links that take a step each.

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::{
    Digest, Epoch, MatchId, Post, Proposal, Seat, Seed, Setup,
    motion::{
        Cockpit, Detail, RealTime, Stage,
        relay::{Refusal, Relay, RelayCounts, Route, Terms, Ticket},
    },
    region::{RegionInfo, Sharding},
};
use bastide_urban::{Command, FIRST_AGENT, Input, Map, Options, SQUAD, Scenario, Urban, Vec2};

const STEP: Duration = Duration::from_millis(10);

/// What a peer sends for a chunk, given the chunk before it on the same link.
pub type Conduct = fn(&[u8], &[u8]) -> Vec<Vec<u8>>;

pub struct Peer {
    pub cockpit: Cockpit<Urban>,
    pub relay: Option<Relay>,
    pub input: Input,
    pub conduct: Conduct,
    pub reachable: bool,
    pub refusals: Vec<Refusal>,
    /// What the server has sent it.
    pub bytes: usize,
}

pub struct Swarm {
    pub now: Duration,
    pub peers: BTreeMap<u32, Peer>,
    pub counts: RelayCounts,
    pub stage: Stage<Urban>,
    pub post: Post<Urban>,
    /// The issue that each open link wants, and its last chunk.
    links: BTreeMap<Ticket, (u64, Vec<u8>)>,
    options: Options,
    id: MatchId,
    /// A spectator, who is served directly and told of all.
    judge: Cockpit<Urban>,
}

const JUDGE: u64 = u64::MAX;

impl Swarm {
    /// It has `seats`, and nobody watches from them yet.
    pub fn new(
        map: &Map,
        rules: Scenario,
        seats: u32,
        hot_load: u32,
        fan_out: u32,
        epoch: u64,
    ) -> Self {
        let (options, id) = (Options::on(map.clone(), rules), MatchId::from_bits(7));
        let post =
            Post::start(Setup::new(id, options.clone(), seats, Seed::from_number(1))).unwrap();
        let mut stage = Stage::new(&options, Urban::policy(), false).unwrap();
        let mut terms = Terms::new(Seed::from_number(2), id, Epoch(epoch));
        terms.fan_out = fan_out;
        stage.share_out(Sharding::default().with_hot_load(hot_load), Some(terms));
        stage.set_allowance(1_000_000);
        stage.watch(JUDGE, None, 0, Detail::Predicted);
        let judge = Cockpit::new(&options, None, 0, Detail::Predicted, false).unwrap();
        let (now, peers, counts, links) = Default::default();
        Self { now, peers, counts, stage, post, links, options, id, judge }
    }

    /// The higher its `loss`, the worse its link seems. With `None` it does not volunteer.
    pub fn enter(&mut self, seat: u32, loss: Option<f32>) {
        // It is refused unless the seat has been missed.
        let (id, command) = (self.now.as_millis() as u64, Some(Command::Ready));
        let _ = self.post.propose(Proposal {
            seat: Seat(seat),
            id,
            turn: None,
            command,
            reasons: None,
        });
        self.stage.watch(seat.into(), Some(Seat(seat)), 0, Detail::Predicted);
        let cockpit =
            Cockpit::new(&self.options, Some(Seat(seat)), 0, Detail::Predicted, false).unwrap();
        let relay = loss.map(|loss| {
            let mut relay =
                Relay::new::<Urban>(&self.options, self.id, Digest::of([seat as u8])).unwrap();
            self.stage.handle_note(seat.into(), &relay.poll_note().unwrap(), self.now);
            self.stage.handle_route(
                seat.into(),
                Route { address: ([127, 0, 0, 1], seat as u16).into(), loss },
            );
            relay
        });
        let (input, conduct): (_, Conduct) =
            (Input::of([Default::default()]), |chunk, _| vec![chunk.into()]);
        self.peers.insert(
            seat,
            Peer {
                cockpit,
                relay,
                input,
                conduct,
                reachable: true,
                refusals: Vec::new(),
                bytes: 0,
            },
        );
    }

    pub fn leave(&mut self, seat: u32) {
        self.stage.unwatch(seat.into());
        self.peers.remove(&seat);
    }

    pub fn peer(&mut self, seat: Seat) -> &mut Peer {
        self.peers.get_mut(&seat.0).unwrap()
    }

    pub fn relay(&self, seat: u32) -> &Relay {
        self.peers[&seat].relay.as_ref().unwrap()
    }

    pub fn regions(&mut self) -> Vec<RegionInfo> {
        self.stage.regions(&mut self.post)
    }

    pub fn run(&mut self, milliseconds: u32) {
        (0..milliseconds / 10).for_each(|_| self.step());
    }

    fn step(&mut self) {
        self.now += STEP;
        let now = self.now;
        self.carry();
        for (&seat, Peer { cockpit, relay, input, .. }) in &mut self.peers {
            if let Some(relay) = relay {
                relay.show(cockpit, now);
                std::iter::from_fn(|| relay.poll_note())
                    .for_each(|it| self.stage.handle_note(seat.into(), &it, now));
            }
            if cockpit.poll_beat(now).is_some() {
                cockpit.handle_input(Urban::controls(input), now);
            }
            if let Some(report) = cockpit.poll_datagram(now) {
                self.stage.handle_datagram(seat.into(), &report, now).unwrap();
            }
        }
        if let Some(report) = self.judge.poll_datagram(now) {
            self.stage.handle_datagram(JUDGE, &report, now).unwrap();
        }
        if self.post.poll_commit().is_some() {
            self.stage.take_reel();
            self.post.handle_committed(now);
        }
        self.stage.handle_time(&mut self.post, now).unwrap();
        while let Some((key, frame)) = self.stage.poll_frame() {
            if key == JUDGE {
                self.judge.handle_datagram(&frame, now).unwrap();
            } else if let Some(peer) = self.peers.get_mut(&(key as u32)) {
                peer.bytes += frame.len();
                peer.cockpit.handle_datagram(&frame, now).unwrap();
            }
        }
        while let Some((key, notices)) = self.stage.poll_notices() {
            if let Some(peer) = self.peers.get_mut(&(key as u32)) {
                peer.bytes += notices.len();
                peer.relay.as_mut().unwrap().handle_notices(&notices, now).unwrap();
            }
        }
        let new = self.stage.take_counts().relay;
        self.counts.demotions += new.demotions;
        self.counts.fallbacks += new.fallbacks;
        self.counts.links += new.links;
    }

    /// A link carries chunks if both ends have its ticket.
    fn carry(&mut self) {
        let mut on_the_way = Vec::new();
        for parent in self.peers.values().filter(|it| it.reachable) {
            let Some(relay) = &parent.relay else { continue };
            for line in relay.lines().values().filter(|line| line.feeds) {
                let seat = u32::from(line.address.port());
                let child = self
                    .peers
                    .get(&seat)
                    .filter(|it| it.reachable)
                    .and_then(|it| it.relay.as_ref());
                let Some(child) = child.filter(|it| it.lines().contains_key(&line.ticket)) else {
                    continue;
                };
                let (wanted, last) = self
                    .links
                    .entry(line.ticket)
                    .or_insert((child.wanted(line.region), Vec::new()));
                while let Some(chunk) = relay.poll_chunk(line.region, wanted) {
                    on_the_way.extend(
                        (parent.conduct)(&chunk, last)
                            .into_iter()
                            .map(|it| (seat, line.ticket, it)),
                    );
                    *last = chunk.to_vec();
                }
            }
        }
        for (seat, ticket, chunk) in on_the_way {
            let peer = self.peers.get_mut(&seat).unwrap();
            peer.refusals
                .extend(peer.relay.as_mut().unwrap().handle_chunk(ticket, &chunk, self.now).err());
        }
    }

    fn places(&self, cockpit: &Cockpit<Urban>) -> BTreeMap<u32, Vec2> {
        let poses = cockpit.reckoned(self.post.tick().0 as f64).into_iter();
        poses.map(|(id, pose)| (id.0, Vec2::from_slice(&pose.position))).collect()
    }

    /// The most that any peer has anything in its view away from where the judge has it. It is
    /// infinite if one of the two lacks it.
    pub fn worst_m(&self, view_m: f32) -> f32 {
        let truth = self.places(&self.judge);
        let worst_m = |(seat, peer): (&u32, &Peer)| {
            let (seen, eye) = (self.places(&peer.cockpit), truth[&(FIRST_AGENT + seat * SQUAD)]);
            let off_m = |all: &BTreeMap<u32, Vec2>, other: &BTreeMap<u32, Vec2>| {
                let near = all.iter().filter(|it| it.1.distance(eye) < view_m - 5.0);
                near.map(|(id, at)| other.get(id).map_or(f32::INFINITY, |it| it.distance(*at)))
                    .fold(0.0, f32::max)
            };
            off_m(&truth, &seen).max(off_m(&seen, &truth))
        };
        self.peers.iter().map(worst_m).fold(0.0, f32::max)
    }
}
