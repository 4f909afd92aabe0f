//! A baseline bot that takes the shortest way by plain A*, as fast as its stamina allows.

use bastide_urban::{
    Input, Map, Observation, Order, Sighting, Task, Vec2,
    scenario::{Part, Role},
};

use super::{
    city_bot::Strategy,
    tactics::{self, Approach, best_target, escorted},
};

pub(super) struct Beeline {
    map: Map,
    role: Role,
    haven: Option<Vec2>,
}

impl Beeline {
    pub fn new(map: &Map, role: Role) -> Self {
        Self { map: map.clone(), role, haven: None }
    }
}

impl Strategy for Beeline {
    fn decide(&mut self, seen: &Observation, _time_s: f32) -> Input {
        let Some(layout) = &seen.layout else { return Input::default() };
        let haven = *self.haven.get_or_insert_with(|| {
            let approaches = Approach::all(&self.map, layout);
            let shortest = approaches.iter().min_by_key(|approach| approach.length_m.to_bits());
            shortest.map_or(layout.start, |approach| approach.short_of_haven(0.0))
        });
        let charge = escorted(&seen.others).first().map(|traveller| Task::Follow(traveller.id));
        let order = |agent: &Sighting| {
            let attack = best_target(agent, &seen.others, f32::MAX).map(|foe| Task::Attack(foe.id));
            let task = match self.role.part {
                Part::Traveller => None,
                _ => attack.or(charge),
            };
            (agent.member, Order::new(task.unwrap_or(Task::Go(haven))).running(true))
        };
        tactics::input(seen.own.iter().map(order))
    }
}
