//! Makes a G-network of an outline, and reads the estimate from its steady state.
//!
//! Each side has a queue at each place, whose service time is its stay there. One unit of flow is
//! a whole force in every mission. The queues that follow a meeting carry only the missions in which
//! it happens, so their fire is divided by that probability.

use glam::{FloatExt, Vec2};

use super::{
    Constants, Estimate, Place,
    forces::Force,
    network::{GNetwork, Queue, Solution},
    outline::{Flight, Meeting, Outline},
    victory,
};

/// A team's way to a place, over the straight line.
const DETOUR: f32 = 1.25;
/// The shares of the march's time and of a flight's by which they vary.
const TIME_SPREAD: [f32; 2] = [0.02, 0.15];

/// The queues of all sides at one place.
struct Stage {
    travellers: Queue,
    guards: Option<Queue>,
    teams: Vec<Queue>,
}

/// One way to get home.
struct Ending {
    probability: f32,
    last: Queue,
    /// The share of those whom `last` serves that end so.
    share: f32,
    march_s: f32,
    flight_s: f32,
}

struct Builder<'a> {
    outline: &'a Outline,
    constants: &'a Constants,
    travellers: Force,
    network: GNetwork,
    /// The travellers' queues.
    places: Vec<(Vec2, Queue)>,
    endings: Vec<Ending>,
}

fn logistic(x: f32) -> f32 {
    (1.0 + (-x).exp()).recip()
}

impl Outline {
    /// Solves the network that has these constants.
    pub fn solve(&self, constants: &Constants) -> Estimate {
        let Some(travellers) = self.forces.travellers else { return Estimate::default() };
        let (network, places, endings) = Default::default();
        let mut builder =
            Builder { outline: self, constants, travellers, network, places, endings };
        builder.march();
        let solution = std::mem::take(&mut builder.network).solve();
        builder.read(&solution)
    }
}

/// A march that is over sooner than this has that much less of the meetings that are not foreseen.
const STRAY_AFTER_S: f32 = 60.0;

impl Builder<'_> {
    fn march_s(&self, way_m: f32) -> f32 {
        way_m / self.travellers.walk_mps * self.constants.march_time
    }

    /// The way of travellers who have met nobody, and the meetings that branch from it.
    fn march(&mut self) {
        let Outline { march, meetings, forces, .. } = self.outline;
        let fire: f32 = forces.teams.iter().map(|(_, team)| team.fire_at(&self.travellers)).sum();
        let (stay_s, count) = (self.march_s(march.each_m), march.places.len());
        let exposed_s = self.march_s(march.length_m()).min(self.outline.time_limit_s);
        let fire = fire * (exposed_s / STRAY_AFTER_S).min(1.0);
        let (patrol, mut meetings) = (self.network.queue(1.0, 1.0), meetings.iter().peekable());
        // The queue before, the share of its flow that goes on, and the chance of no meeting so far.
        let (mut before, mut unmet) = (None, 1.0f32);
        for (index, &at) in march.places.iter().enumerate() {
            let queue = self.network.queue(f32::from(index == 0), stay_s);
            before.inspect(|&(before, share)| self.network.route(before, queue, share));
            self.network.fire(
                patrol,
                queue,
                fire * self.constants.stray_s / (stay_s * count as f32),
            );
            self.places.push((at, queue));
            let (came, end_m) = (unmet.max(f32::EPSILON), (index + 1) as f32 * march.each_m);
            while let Some(meeting) = meetings.next_if(|it| it.marched_m < end_m) {
                self.meeting(meeting, queue, meeting.probability / came);
                unmet = (unmet - meeting.probability).max(0.0);
            }
            before = Some((queue, unmet / came));
        }
        let march_s = self.march_s(march.length_m());
        let ending =
            |(last, share)| Ending { probability: unmet, last, share, march_s, flight_s: 0.0 };
        self.endings.extend(before.map(ending));
    }

    /// The queues of a place. The guards and the teams get `arrivals` from outside.
    fn stage(&mut self, at: Vec2, arrivals: f32, stay_s: f32) -> Stage {
        let (forces, network) = (&self.outline.forces, &mut self.network);
        let travellers = network.queue(0.0, stay_s);
        self.places.push((at, travellers));
        Stage {
            travellers,
            guards: forces.guards.map(|_| network.queue(arrivals, stay_s)),
            teams: forces.teams.iter().map(|_| network.queue(arrivals, stay_s)).collect(),
        }
    }

    /// Has a team and a force of the other side fire at each other, `weight` times as much as they can.
    fn exchange(&mut self, team: (Queue, &Force), other: (Queue, &Force), weight: f32) {
        self.network.fire(team.0, other.0, weight * team.1.fire_at(other.1));
        self.network.fire(other.0, team.0, weight * other.1.fire_at(team.1));
    }

    /// The guards' fight with the teams that are near, and the flights from it.
    fn meeting(&mut self, meeting: &Meeting, from: Queue, share: f32) {
        let (forces, odds) = (&self.outline.forces, self.constants.swerve_odds);
        let clash = self.stage(meeting.at, meeting.probability, self.constants.clash_s);
        self.network.route(from, clash.travellers, share);
        for (index, (_, team)) in forces.teams.iter().enumerate().filter(|it| meeting.teams[it.0].1)
        {
            if let Some(guards) = clash.guards.zip(forces.guards.as_ref()) {
                self.exchange((clash.teams[index], team), guards, meeting.probability.recip());
            }
        }
        for (flight, share) in meeting.flights.iter().zip([1.0, odds]) {
            self.flight(meeting, flight, &clash, share / (1.0 + odds));
        }
    }

    /// The places from a meeting to a haven, along which the teams give chase.
    fn flight(&mut self, meeting: &Meeting, flight: &Flight, clash: &Stage, share: f32) {
        let (Outline { forces, has_fog, .. }, constants) = (self.outline, self.constants);
        let (travellers, each_m) = (self.travellers, flight.way.each_m);
        let probability = meeting.probability * share;
        let keeps_on = if *has_fog { (-each_m / constants.trail_m).exp() } else { 1.0 };
        let lethality = constants.lethality * constants.rush.powf(1.0 - meeting.patience);
        let mut before = None;
        for (index, (&at, seen)) in flight.way.places.iter().zip(&flight.seen).enumerate() {
            let [enter_s, leave_s] =
                [index, index + 1].map(|it| travellers.hurry_s(it as f32 * each_m));
            let stage = self.stage(at, 0.0, leave_s - enter_s);
            match &before {
                None => self.advance(clash, &stage, [share; 2]),
                Some(before) => self.advance(before, &stage, [1.0, keeps_on]),
            }
            for (index, (_, team)) in forces.teams.iter().enumerate() {
                let way_m = (meeting.teams[index].0.distance(at) * DETOUR - team.reach_m).max(0.0);
                let lead_s = enter_s.midpoint(leave_s) - team.hurry_s(way_m);
                let exposure = if seen[index] { 1.0 } else { constants.cover };
                let presence = logistic(lead_s / constants.spread_s);
                let weight = lethality * exposure * presence / probability;
                let team = (stage.teams[index], team);
                self.exchange(team, (stage.travellers, &travellers), weight);
                if let Some(guards) = stage.guards.zip(forces.guards.as_ref()) {
                    self.exchange(team, guards, weight);
                }
            }
            before = Some(stage);
        }
        let march_s = self.march_s(meeting.marched_m);
        let wary_s = flight.way.length_m() / travellers.walk_mps * constants.flight_time;
        let flight_s = travellers.hurry_s(flight.way.length_m()).lerp(wary_s, meeting.patience);
        let ending =
            |it: Stage| Ending { probability, last: it.travellers, share: 1.0, march_s, flight_s };
        self.endings.extend(before.map(ending));
    }

    /// Routes the travellers and their guards on with one probability, and the teams with another.
    fn advance(&mut self, from: &Stage, to: &Stage, [own, teams]: [f32; 2]) {
        self.network.route(from.travellers, to.travellers, own);
        from.guards.zip(to.guards).inspect(|&(from, to)| self.network.route(from, to, own));
        from.teams
            .iter()
            .zip(&to.teams)
            .for_each(|(&from, &to)| self.network.route(from, to, teams));
    }

    fn read(&self, solution: &Solution) -> Estimate {
        let (agents, limit_s) = (self.travellers.agents, self.outline.time_limit_s);
        let place = |&(at, queue): &(Vec2, Queue)| Place {
            at,
            passing: agents * solution.served(queue),
            lost: agents * solution.removed(queue),
        };
        let places = self.places.iter().map(place).collect();
        let mut estimate = Estimate { travellers: agents as u32, places, ..Estimate::default() };
        for ending in self.endings.iter().filter(|it| it.probability > f32::EPSILON) {
            let Ending { probability, march_s, flight_s, .. } = *ending;
            let through = solution.served(ending.last) * ending.share;
            let spread_s = TIME_SPREAD[0] * march_s + TIME_SPREAD[1] * flight_s;
            let in_time = logistic((limit_s - march_s - flight_s) / spread_s);
            let time_s = (march_s + flight_s).min(limit_s);
            let chance = |share| victory::chance(self.outline, self.constants, share, time_s);
            estimate.home += agents * through * in_time;
            estimate.late += agents * through * (1.0 - in_time);
            estimate.time_s += agents * through * in_time * time_s;
            estimate.win += probability
                * (in_time * chance(through / probability) + (1.0 - in_time) * chance(0.0));
        }
        estimate.time_s =
            if estimate.home > 1e-6 { estimate.time_s / estimate.home } else { limit_s };
        estimate
    }
}
