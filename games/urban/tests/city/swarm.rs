//! A tick server and its volunteers, with made-up time and links that take a step each.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bastide_netcode::{
    PredictionClient, RealTime, TickServer,
    region::Sharding,
    relay::{Refusal, Relay, RelayCounts, RelaySettings, Route, Ticket, VerifiedChunks},
};
use bastide_protocol::{
    Detail, Digest, Epoch, MatchId, Post, Proposal, RegionInfo, Seat, Seed, Setup,
};
use bastide_urban::{Command, FIRST_AGENT, Input, Map, Options, SQUAD, Scenario, Urban, Vec2};

const STEP: Duration = Duration::from_millis(10);

/// What a peer sends for a chunk, given the chunk before it on the same link.
pub type Conduct = fn(&[u8], &[u8]) -> Vec<Vec<u8>>;

pub struct Peer {
    pub prediction: PredictionClient<Urban>,
    pub relay: Option<Relay>,
    pub input: Input,
    pub conduct: Conduct,
    pub reachable: bool,
    pub refusals: Vec<Refusal>,
    /// What the server has sent it.
    pub bytes: usize,
    pub frames: usize,
}

pub struct Swarm {
    pub now: Duration,
    pub peers: BTreeMap<u32, Peer>,
    pub counts: RelayCounts,
    pub tick_server: TickServer<Urban>,
    pub post: Post<Urban>,
    /// The issue that each open link wants, and its last chunk.
    links: BTreeMap<Ticket, (u64, Vec<u8>)>,
    options: Options,
    id: MatchId,
    verified: Arc<VerifiedChunks>,
    /// A spectator, who is served directly and told of all.
    judge: PredictionClient<Urban>,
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
        let mut tick_server = TickServer::new(&options, Urban::policy(), false).unwrap();
        let mut terms = RelaySettings::new(Seed::from_number(2), id, Epoch(epoch));
        terms.fan_out = fan_out;
        tick_server.share_out(Sharding::default().with_hot_load(hot_load), Some(terms));
        tick_server.set_allowance(1_000_000);
        tick_server.watch(JUDGE, None, 0, Detail::Predicted);
        let judge = PredictionClient::new(&options, None, 0, Detail::Predicted, false).unwrap();
        let (now, peers, counts, links, verified) = Default::default();
        Self { now, peers, counts, tick_server, post, links, options, id, verified, judge }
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
        self.tick_server.watch(seat.into(), Some(Seat(seat)), 0, Detail::Predicted);
        let prediction =
            PredictionClient::new(&self.options, Some(Seat(seat)), 0, Detail::Predicted, false)
                .unwrap();
        let relay = loss.map(|loss| {
            let mut relay =
                Relay::new::<Urban>(&self.options, self.id, Digest::of(seat.to_le_bytes()))
                    .unwrap()
                    .with_verified(self.verified.clone());
            self.tick_server.handle_note(seat.into(), &relay.poll_note().unwrap(), self.now);
            self.tick_server.handle_route(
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
                prediction,
                relay,
                input,
                conduct,
                reachable: true,
                refusals: Vec::new(),
                bytes: 0,
                frames: 0,
            },
        );
    }

    /// Spares a newcomer the work of reckoning.
    pub fn blind(&mut self, seat: Seat) {
        self.peer(seat).prediction =
            PredictionClient::blind(&self.options, Some(seat), 0, false).unwrap();
    }

    pub fn leave(&mut self, seat: u32) {
        self.tick_server.unwatch(seat.into());
        self.peers.remove(&seat);
    }

    pub fn peer(&mut self, seat: Seat) -> &mut Peer {
        self.peers.get_mut(&seat.0).unwrap()
    }

    pub fn relay(&self, seat: u32) -> &Relay {
        self.peers[&seat].relay.as_ref().unwrap()
    }

    pub fn regions(&mut self) -> Vec<RegionInfo> {
        self.tick_server.regions(&mut self.post)
    }

    pub fn run(&mut self, milliseconds: u32) {
        (0..milliseconds / 10).for_each(|_| self.step());
    }

    fn step(&mut self) {
        self.now += STEP;
        let now = self.now;
        self.carry();
        for (&seat, Peer { prediction, relay, input, .. }) in &mut self.peers {
            if let Some(relay) = relay {
                relay.show(prediction, now);
                std::iter::from_fn(|| relay.poll_note())
                    .for_each(|it| self.tick_server.handle_note(seat.into(), &it, now));
            }
            if prediction.poll_beat(now).is_some() {
                prediction.handle_input(Urban::controls(input), now);
            }
            if let Some(report) = prediction.poll_datagram(now) {
                self.tick_server.handle_datagram(seat.into(), &report, now).unwrap();
            }
        }
        if let Some(report) = self.judge.poll_datagram(now) {
            self.tick_server.handle_datagram(JUDGE, &report, now).unwrap();
        }
        if self.post.poll_commit().is_some() {
            self.tick_server.take_reel();
            self.post.handle_committed(now);
        }
        self.tick_server.handle_time(&mut self.post, now).unwrap();
        while let Some((key, frame)) = self.tick_server.poll_frame() {
            if key == JUDGE {
                self.judge.handle_datagram(&frame, now).unwrap();
            } else if let Some(peer) = self.peers.get_mut(&(key as u32)) {
                peer.bytes += frame.len();
                peer.frames += 1;
                peer.prediction.handle_datagram(&frame, now).unwrap();
            }
        }
        while let Some((key, notices)) = self.tick_server.poll_notices() {
            if let Some(peer) = self.peers.get_mut(&(key as u32)) {
                peer.bytes += notices.len();
                peer.relay.as_mut().unwrap().handle_notices(&notices, now).unwrap();
            }
        }
        let new = self.tick_server.take_counts().relay;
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

    fn places(&self, prediction: &PredictionClient<Urban>) -> BTreeMap<u32, Vec2> {
        let poses = prediction.reckoned(self.post.tick().0 as f64).into_iter();
        poses.map(|(id, pose)| (id.0, Vec2::from_slice(&pose.position))).collect()
    }

    /// The most that any peer has anything in its view away from where the judge has it. It is
    /// infinite if one of the two lacks it.
    pub fn worst_m(&self, view_m: f32) -> f32 {
        let truth = self.places(&self.judge);
        let worst_m = |(seat, peer): (&u32, &Peer)| {
            let (seen, eye) = (self.places(&peer.prediction), truth[&(FIRST_AGENT + seat * SQUAD)]);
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
