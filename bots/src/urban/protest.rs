//! A bot for either side of a protest: leaders look for an audience, and stewards for trouble.

use bastide_protocol::Dice;
use bastide_urban::{
    Input, Map, Observation, Order, Sighting, Task, Vec2, moods::Behaviour, scenario::Part,
};

use super::{city_bot::Strategy, tactics};

/// How one part chooses where to stand.
struct SpotRules {
    /// It counts the citizens within this range of a spot.
    reach_m: f32,
    /// What each is worth: calm, wary, fleeing, watching, chanting, rioting.
    worth: [f32; 6],
    /// A spot that is this far off is worth half.
    far_m: f32,
    /// The time between two choices.
    every_s: f32,
}

const LEADING: SpotRules =
    SpotRules { reach_m: 28.0, worth: [1.0, 0.0, 0.0, 2.0, 2.0, 0.3], far_m: 50.0, every_s: 8.0 };
const STEWARDING: SpotRules =
    SpotRules { reach_m: 10.0, worth: [0.0, 0.3, 2.0, 0.1, 1.0, 3.0], far_m: 40.0, every_s: 2.0 };
/// The spots that are compared, besides the one that an agent has.
const SPOTS: usize = 24;
/// After so long an audience is tired, and a leader looks for another.
const SPEECH_S: f32 = 70.0;
/// A spot this near to another is the same.
const SAME_M: f32 = 15.0;

#[derive(Clone, Copy)]
struct Stand {
    at: Vec2,
    since_s: f32,
}

pub(super) struct Protester {
    map: Map,
    leads: bool,
    /// Whether it looks at the crowd at all. If not, leaders speak where they are, and stewards
    /// shadow them.
    is_adaptive: bool,
    dice: Dice,
    stands: Vec<Option<Stand>>,
    /// Where leaders have worn their audience out, the latest last.
    spent: Vec<Vec2>,
    chosen_s: f32,
}

impl Protester {
    pub fn new(map: &Map, part: Part, is_adaptive: bool, dice: Dice) -> Self {
        let (stands, spent) = Default::default();
        let (map, leads) = (map.clone(), part == Part::Leader);
        Self { map, leads, is_adaptive, dice, stands, spent, chosen_s: f32::MIN }
    }

    /// Each agent in turn takes the best spot among the citizens whom no other has taken.
    fn choose(&mut self, seen: &Observation, rules: &SpotRules, time_s: f32) {
        let worth = |(&at, &mood): (&Vec2, &Behaviour)| {
            let is_tired = mood == Behaviour::Calm
                && self.spent.iter().any(|spot| spot.distance(at) < rules.reach_m);
            let worth = rules.worth.get(mood as usize).filter(|&&it| it > 0.0 && !is_tired);
            worth.map(|&worth| (at, worth))
        };
        let mut crowd: Vec<_> = seen.citizens.iter().zip(&seen.moods).filter_map(worth).collect();
        for ally in seen.others.iter().filter(|it| !it.hostile && it.id < seen.own[0].id) {
            crowd.retain(|(at, _)| at.distance(ally.at) > rules.reach_m);
        }
        for agent in &seen.own {
            self.stands.resize(self.stands.len().max(agent.member as usize + 1), None);
            let held = &mut self.stands[agent.member as usize];
            if let Some(over) = held.take_if(|it| self.leads && time_s - it.since_s > SPEECH_S) {
                self.spent.drain(..self.spent.len().saturating_sub(5));
                self.spent.push(over.at);
                crowd.retain(|(at, _)| at.distance(over.at) > rules.reach_m);
            }
            let merit = |spot: &Vec2| {
                let near = crowd.iter().filter(|(at, _)| at.distance(*spot) < rules.reach_m);
                let worth: f32 = near.map(|(_, worth)| worth).sum();
                (worth.max(0.0) / (1.0 + spot.distance(agent.at) / rules.far_m)).to_bits()
            };
            let spots = (0..SPOTS).filter_map(|_| self.dice.pick(&crowd).map(|(at, _)| *at));
            let spots = spots.filter(|&at| self.map.network().are_joined(agent.at, at));
            let best =
                spots.chain(held.map(|it| it.at)).filter(|it| merit(it) > 0).max_by_key(merit);
            *held = best.map(|at| {
                let kept = held.filter(|it| it.at.distance(at) < SAME_M);
                Stand { at, since_s: kept.map_or(time_s, |it| it.since_s) }
            });
            crowd.retain(|(at, _)| best.is_none_or(|spot| at.distance(spot) > rules.reach_m));
        }
    }
}

impl Strategy for Protester {
    fn decide(&mut self, seen: &Observation, time_s: f32) -> Input {
        let rules = if self.leads { &LEADING } else { &STEWARDING };
        if self.is_adaptive && (time_s - self.chosen_s).abs() >= rules.every_s {
            self.chosen_s = time_s;
            self.choose(seen, rules, time_s);
        }
        let leaders: Vec<_> = seen.others.iter().filter(|it| it.hostile && !self.leads).collect();
        let order = |agent: &Sighting| {
            let stand = self.stands.get(agent.member as usize).copied().flatten();
            let leader = leaders.get(agent.member as usize % leaders.len().max(1));
            let order = match (stand, leader) {
                (Some(Stand { at, .. }), _) => {
                    Order::new(Task::Go(at)).running(at.distance(agent.at) > SAME_M)
                }
                (None, Some(leader)) => Order::new(Task::Follow(leader.id)),
                (None, None) => Order::default(),
            };
            (agent.member, order)
        };
        let mut input = tactics::input(seen.own.iter().map(order));
        input.wave = self.leads;
        input
    }
}
