//! Services as the centres of Ghnemat, Bertelle and Duchamp's ant model. The numbers in brackets are
//! their equations. A criterion is a [`Trade`], and a citizen is both the ant and what it carries.

use bastide_protocol::{Dice, Seed};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Setting, spatial_index::SpatialIndex};
use crate::{Map, map::Trade, scenario::Services};

pub(super) const CRITERIA: usize = Trade::Street as usize + 1;
/// Centres count their visitors and adapt once in so many steps.
pub(super) const ADAPTING_STEPS: u64 = 100;
/// The purpose of chance for the pheromones besides a centre's dominant one.
const MINOR: u64 = u64::MAX - 2;

struct Colony {
    /// k₁ and k₂, in shares of a centre's room.
    thresholds: [f32; 2],
    /// The template's amplitude α at full appeal, and the distance over which it falls by e.
    template: (f32, f32),
    /// That distance for a pheromone, and the one at which it counts as gone.
    scent_m: [f32; 2],
    /// The most centres that are summed for one place.
    summed: usize,
    /// How many places are ranked for a trip.
    choices: usize,
    /// A trip this long halves a rank, and one shorter than the second is no trip.
    trip_m: [f32; 2],
    /// The percent of appeal that comes back at each count.
    recovery: u8,
}

const COLONY: Colony = Colony {
    thresholds: [1.0, 0.03],
    template: (0.85, 4.0),
    scent_m: [12.0, 35.0],
    summed: 64,
    choices: 6,
    trip_m: [60.0, 30.0],
    recovery: 4,
};

/// What changes of a centre.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Centre {
    /// The percent of their strength that its pheromones and its template have.
    pub appeal: u8,
    pub room: u16,
    pub present: u16,
}

impl Centre {
    pub fn new(services: &Services) -> Self {
        Self { appeal: 100, room: services.room[0], present: 0 }
    }

    /// The paper's queen grows with her nest. One that is overfull also loses its appeal.
    pub fn adapted(self, present: u16, services: &Services) -> Self {
        let Self { appeal, room, .. } = self;
        let (appeal, room) = if present > room {
            let left = u32::from(appeal) * u32::from(room) / u32::from(present);
            (left.max(1) as u8, room + 1)
        } else {
            ((appeal + COLONY.recovery).min(100), room - u16::from(present < room / 4))
        };
        Self { appeal, room: room.clamp(services.room[0], services.room[1]), present }
    }

    /// r: how far from it its visitors stand.
    pub fn ring_m(self) -> f32 {
        f32::from(self.room).sqrt()
    }

    /// The shape of the template (5) and of a pheromone (6).
    fn bell(self, away_m: f32, width_m: f32) -> f32 {
        f32::from(self.appeal) / 100.0 * (-((away_m - self.ring_m()) / width_m).powi(2)).exp()
    }

    fn template(self, away_m: f32) -> f32 {
        COLONY.template.0 * self.bell(away_m, COLONY.template.1)
    }

    /// f. The centre counts as one, or nobody would be the first to stay.
    fn density(self) -> f32 {
        (1.0 + f32::from(self.present)) / f32::from(self.room)
    }

    /// The odds that one who arrives stays: depositing (2, 4).
    pub fn stays(self, away_m: f32) -> f32 {
        (self.density() / (COLONY.thresholds[1] + self.density())).powi(2) * self.template(away_m)
    }

    /// The odds that a visitor leaves when it thinks of that: picking up (1, 3).
    pub fn leaves(self, away_m: f32) -> f32 {
        let picking = (COLONY.thresholds[0] / (COLONY.thresholds[0] + self.density())).powi(2);
        picking * (1.0 - self.template(away_m))
    }
}

/// Each centre's index, and the amplitudes a of its pheromones.
pub(crate) struct Pheromones(SpatialIndex<(usize, [f32; CRITERIA])>);

impl Pheromones {
    pub(super) fn new(map: &Map, services: &Services, seed: &Seed) -> Self {
        let dice = &mut seed.dice(MINOR);
        Self(SpatialIndex::new(map.details().services.iter().enumerate().map(
            |(index, service)| {
                let mut amplitudes = [(); CRITERIA].map(|()| dice.between([0.0, 0.15]));
                let boost = services.boosts.iter().find(|it| it.service as usize == index);
                let usual = if service.trade == Trade::Street { 0.5 } else { 1.0 };
                amplitudes[service.trade as usize] = usual * boost.map_or(1.0, |it| it.strength);
                (service.at, (index, amplitudes))
            },
        )))
    }

    /// ρ (8), from the pheromones of all centres that reach a place (7).
    fn rank(&self, at: Vec2, tastes: &[f32; CRITERIA], centres: &[Centre]) -> f32 {
        let near = self.0.within(at, COLONY.scent_m[1]).take(COLONY.summed);
        let ranks = near.map(|(away_m, (index, amplitudes))| {
            let liking: f32 = amplitudes.iter().zip(tastes).map(|(a, s)| a * s).sum();
            liking * centres[*index].bell(away_m, COLONY.scent_m[0])
        });
        ranks.sum()
    }
}

/// The centre that a citizen ranks highest for its distance, of a few that it thinks of.
pub(super) fn choose(
    from: Vec2,
    tastes: &[f32; CRITERIA],
    (setting, centres): (&Setting, &[Centre]),
    dice: &mut Dice,
) -> Option<u32> {
    let (services, [halving_m, least_m]) = (&setting.map.details().services, COLONY.trip_m);
    let rated = (0..COLONY.choices.min(COLONY.choices * services.len())).map(|_| {
        let index = dice.below(services.len() as u32);
        let at = services[index as usize].at;
        let rank = setting.pheromones.rank(at, tastes, centres) / (halving_m + at.distance(from));
        (if at.distance(from) < least_m { 0.0 } else { rank }, index)
    });
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_odds_are_those_of_the_equations() {
        // f is 1, and on the ring the template is half of α.
        let centre = Centre { appeal: 50, room: 9, present: 8 };
        assert!((centre.stays(3.0) - 0.425 / 1.03f32.powi(2)).abs() < 1e-6);
        assert!((centre.leaves(7.0) - 0.25 * (1.0 - 0.425 / std::f32::consts::E)).abs() < 1e-6);
    }
}
