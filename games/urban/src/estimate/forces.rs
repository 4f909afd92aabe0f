//! What each side brings to a mission, from the scenario and the seats.

use bastide_protocol::Seat;

use crate::{
    Scenario,
    scenario::{Part, Role},
    world::{HEALTH, RECOVERY},
};

/// The share of its accuracy that a weapon has at the range where a squad stops to fire.
const AIM: f32 = 0.7;

/// Agents who move and fight as one. Its speeds and its reach are their means.
#[derive(Clone, Copy, Default)]
pub(super) struct Force {
    pub agents: f32,
    /// How many opponents they down in a second of fire.
    pub downs_per_s: f32,
    pub reach_m: f32,
    pub walk_mps: f32,
    run_mps: f32,
    stamina_s: f32,
}

#[derive(Clone)]
pub(super) struct Forces {
    pub travellers: Option<Force>,
    pub guards: Option<Force>,
    /// The interceptors of each haven, with its index. A haven may have none.
    pub teams: Vec<(usize, Force)>,
}

fn downs_per_s(role: &Role) -> f32 {
    let weapon = &role.weapon;
    // Travellers are never ordered to attack.
    if weapon.damage == 0 || (role.part == Part::Traveller && !weapon.at_will) {
        return 0.0;
    }
    AIM * weapon.accuracy / weapon.every_s / f32::from(HEALTH.div_ceil(weapon.damage))
}

impl Force {
    /// That of some agents, each given by its role.
    fn of<'a>(roles: impl Iterator<Item = &'a Role> + Clone) -> Option<Self> {
        let agents = roles.clone().count() as f32;
        let mean = |of: fn(&Role) -> f32| roles.clone().map(of).sum::<f32>() / agents;
        (agents > 0.0).then(|| Self {
            agents,
            downs_per_s: agents * mean(downs_per_s),
            reach_m: mean(|it| it.weapon.reach_m),
            walk_mps: mean(|it| it.walk_mps),
            run_mps: mean(|it| it.run_mps),
            stamina_s: mean(|it| it.stamina_s),
        })
    }

    /// How long it takes over a way, if it runs whenever it has the stamina.
    pub fn hurry_s(&self, way_m: f32) -> f32 {
        let sprint_m = way_m.min(self.run_mps * self.stamina_s);
        let lasting_mps = (self.run_mps + RECOVERY * self.walk_mps) / (1.0 + RECOVERY);
        sprint_m / self.run_mps + (way_m - sprint_m) / lasting_mps
    }

    /// The share of `target` that it downs in a second. It fires less at one that outranges it.
    pub fn fire_at(&self, target: &Self) -> f32 {
        self.downs_per_s / target.agents * (self.reach_m / target.reach_m).min(1.0).powi(2)
    }
}

impl Forces {
    pub fn new(scenario: &Scenario, seats: u32, havens: usize) -> Self {
        let members = |part| {
            let roles = (0..seats).map(|seat| scenario.role(Seat(seat)));
            let roles = roles.filter(move |role| role.part == part);
            roles.flat_map(|role| (0..role.squad as usize).map(move |member| (member, role)))
        };
        let team = |haven| {
            let own = members(Part::Interceptor).filter(move |it| it.0 % havens == haven);
            Some((haven, Force::of(own.map(|it| it.1))?))
        };
        Self {
            travellers: Force::of(members(Part::Traveller).map(|it| it.1)),
            guards: Force::of(members(Part::Guard).map(|it| it.1)),
            teams: (0..havens).filter_map(team).collect(),
        }
    }
}
