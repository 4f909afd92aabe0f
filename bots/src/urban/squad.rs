//! A bot for a squad in a mission: travellers evade, guards escort, interceptors ambush.

use bastide_protocol::Dice;
use bastide_urban::{
    Input, Map, Observation, Order, Scenario, Sighting, Task, Vec2,
    scenario::{Part, Role},
};

use super::{
    Implosion,
    city_bot::Strategy,
    dangers::Dangers,
    navigator::{Caution, Knowledge},
    tactics::{self, Approach, best_target, escorted},
    team::{Context, Team, anchor},
};

const WARY: Caution =
    Caution { exposure: 0.25, door: 0.3, window: 0.2, ground: 0.2, danger: 3.0, suspicion: 1.5 };
const BOLD: Caution =
    Caution { exposure: 0.0, door: 0.1, window: 0.0, ground: 0.15, danger: 0.0, suspicion: 0.0 };

/// Travellers run when an opponent is this near, or their haven the second.
const ALARM_M: [f32; 2] = [45.0, 50.0];
/// Their caution wanes as the time to spare falls below this.
const SPARE_S: f32 = 120.0;
/// They turn to another haven if that costs less than this share of their own.
const FICKLE: f32 = 0.8;
/// Guards go for opponents who are this near to them.
const SCREEN_M: f32 = 50.0;
/// Interceptors go for opponents who are this near, and otherwise cut them off.
const POUNCE_M: f32 = 60.0;
/// The shares of an approach, back from its haven, within which an ambush is laid.
const AMBUSH: [f32; 2] = [0.25, 0.45];
/// How far before a haven interceptors make their last stand.
const LAST_STAND_M: f32 = 35.0;
/// How long they go by a sighting.
const SIGHTING_S: f32 = 40.0;

pub(super) struct Squad {
    role: Role,
    time_limit_s: f32,
    known: Knowledge,
    implosion: Option<Implosion>,
    dangers: Dangers,
    approaches: Vec<Approach>,
    /// Interceptors have one for each haven, and the others one.
    teams: Vec<Team>,
    haven: Option<Vec2>,
    /// A share of [`AMBUSH`].
    ambush_share: f32,
    looks: usize,
}

impl Squad {
    pub fn new(map: &Map, scenario: &Scenario, role: Role, mut dice: Dice) -> Self {
        Self {
            role,
            time_limit_s: scenario.time_limit_s as f32,
            known: Knowledge::new(map, scenario.sight_m),
            implosion: None,
            dangers: Dangers::default(),
            approaches: Vec::new(),
            teams: Vec::new(),
            haven: None,
            ambush_share: dice.unit() as f32,
            looks: 0,
        }
    }

    /// Lets its forces act in the imploded space.
    pub fn imploding(self, implosion: Option<Implosion>) -> Self {
        Self { implosion, ..self }
    }

    fn havens(&self) -> impl Iterator<Item = Vec2> {
        self.approaches.iter().map(|approach| approach.short_of_haven(0.0))
    }

    fn nearest_haven(&self, to: Vec2) -> Vec2 {
        self.havens().min_by_key(|haven| haven.distance(to).to_bits()).unwrap_or(to)
    }

    fn march(
        &mut self,
        team: usize,
        members: &[Sighting],
        goal: Vec2,
        caution: Caution,
        time_s: f32,
    ) -> Vec<Order> {
        let (known, implosion) = (&self.known, self.implosion.as_ref());
        let context = Context { known, implosion, dangers: &self.dangers, caution, time_s };
        self.teams[team].orders(members, goal, &context)
    }

    fn travel(&mut self, seen: &Observation, from: Vec2, is_news: bool, time_s: f32) -> Vec<Order> {
        let needed_s = 1.5 * from.distance(self.nearest_haven(from)) / self.role.walk_mps;
        let patience = ((self.time_limit_s - time_s - needed_s) / SPARE_S).clamp(0.0, 1.0);
        let caution = Caution {
            danger: WARY.danger * patience,
            suspicion: WARY.suspicion * patience,
            ..WARY
        };
        if is_news || self.haven.is_none() {
            let cost = |&haven: &Vec2| {
                let cost = self
                    .known
                    .course(from, haven, &self.dangers, &caution)
                    .map_or(f32::MAX, |it| it.1);
                (cost * if self.haven == Some(haven) { FICKLE } else { 1.0 }).to_bits()
            };
            self.haven = self.havens().min_by_key(cost);
            self.teams[0].reconsider();
        }
        let haven = self.haven.unwrap_or(from);
        let mut orders = self.march(0, &seen.own, haven, caution, time_s);
        for (order, agent) in orders.iter_mut().zip(&seen.own) {
            let is_near_home = agent.at.distance(haven) < ALARM_M[1];
            if is_near_home && self.known.map.grid().is_walkable(agent.at, haven) {
                order.task = Task::Go(haven);
            }
            order.run |= is_near_home || best_target(agent, &seen.others, ALARM_M[0]).is_some();
        }
        orders
    }

    fn guard(&mut self, seen: &Observation, from: Vec2, time_s: f32) -> Vec<Order> {
        let escorted = escorted(&seen.others);
        let Some(charge) = anchor(&escorted).and_then(|at| escorted.iter().find(|it| it.at == at))
        else {
            return vec![Order::default(); seen.own.len()];
        };
        let mut orders = self.march(0, &seen.own, charge.at + charge.velocity * 5.0, BOLD, time_s);
        for (order, agent) in orders.iter_mut().zip(&seen.own) {
            let is_behind = (charge.at - agent.at).dot(charge.velocity.normalize_or_zero()) > 4.0;
            order.run = is_behind || from.distance(charge.at) > 20.0;
            if let Some(foe) = best_target(agent, &seen.others, SCREEN_M) {
                *order = Order::new(Task::Attack(foe.id)).running(true);
            }
        }
        orders
    }

    fn intercept(&mut self, seen: &Observation, time_s: f32) -> Vec<Order> {
        let sightings = self.dangers.memories().filter(|it| time_s - it.seen_s < SIGHTING_S);
        let sighting = sightings
            .max_by_key(|it| (it.last.part == Part::Traveller, it.seen_s.to_bits()))
            .copied();
        let (mut orders, teams) = (vec![Order::default(); seen.own.len()], self.teams.len());
        for team in 0..teams {
            let places =
                (0..seen.own.len()).filter(|&it| seen.own[it].member as usize % teams == team);
            let members: Vec<_> = places.clone().map(|index| seen.own[index]).collect();
            let (Some(from), approach) = (anchor(&members), &self.approaches[team]) else {
                continue;
            };
            let goal = if let Some(sighting) = sighting {
                // As far towards their haven as they can have got by the time the team is there.
                let gone_m = (time_s - sighting.seen_s) * self.role.walk_mps
                    + from.distance(sighting.last.at) * 0.7;
                sighting.last.at.move_towards(self.nearest_haven(sighting.last.at), gone_m)
            } else {
                let back_m =
                    approach.length_m * (AMBUSH[0] + (AMBUSH[1] - AMBUSH[0]) * self.ambush_share);
                let are_late = time_s * self.role.walk_mps > approach.length_m - back_m;
                approach.short_of_haven(if are_late { LAST_STAND_M } else { back_m })
            };
            for (index, order) in places.zip(self.march(team, &members, goal, BOLD, time_s)) {
                orders[index] = match best_target(&seen.own[index], &seen.others, POUNCE_M) {
                    Some(foe) => Order::new(Task::Attack(foe.id)).running(true),
                    None => order.running(order.run || sighting.is_some()),
                };
            }
        }
        orders
    }
}

impl Strategy for Squad {
    fn decide(&mut self, seen: &Observation, time_s: f32) -> Input {
        let Some((layout, from)) = seen.layout.as_ref().zip(anchor(&seen.own)) else {
            return Input::default();
        };
        if self.approaches.is_empty() {
            self.approaches = Approach::all(&self.known.map, layout);
            let teams = if self.role.part == Part::Interceptor { layout.havens.len() } else { 1 };
            self.teams.resize_with(teams, Team::default);
            let shares = (2..=6).map(|tenths| tenths as f32 / 10.0);
            let suspects = self
                .approaches
                .iter()
                .flat_map(|it| shares.clone().map(|share| it.short_of_haven(it.length_m * share)));
            self.dangers.suspects = suspects.collect();
        }
        // One member looks round at each decision, and so does whoever the plan starts from.
        self.looks += 1;
        self.known.look(seen.own[self.looks % seen.own.len()].at);
        self.known.look(from);
        let is_news = self.dangers.observe(seen, time_s);
        let orders = match self.role.part {
            Part::Interceptor => self.intercept(seen, time_s),
            Part::Guard => self.guard(seen, from, time_s),
            _ => self.travel(seen, from, is_news, time_s),
        };
        tactics::input(seen.own.iter().map(|agent| agent.member).zip(orders))
    }
}
