//! Chooses a calm citizen's next destination, and the route there.

use bastide_protocol::Dice;
use glam::Vec2;

use super::{
    LastStep,
    centres::{self, CRITERIA},
    placement,
};
use crate::{Map, map::snapped};

/// How much a citizen cares for each criterion, from 0 to 1.
pub(super) type Tastes = [f32; CRITERIA];

/// The odds that a trip is a stroll, to no service.
const STROLLS: f32 = 0.1;
/// So many places are thought of for one, and the nearest beyond this distance wins.
const STROLL: (usize, f32) = (3, 30.0);
/// How far to the right of a route one walks.
const LANE_M: [f32; 2] = [0.3, 3.0];

pub(super) struct Trip {
    pub to: Vec2,
    pub centre: Option<u32>,
}

/// `corners` moved to the right where there is room, and to whole quarter metres.
fn keeping_right(map: &Map, mut from: Vec2, mut corners: Vec<Vec2>, lane_m: f32) -> Vec<Vec2> {
    let grid = map.grid();
    for index in 1..corners.len() {
        let (corner, next) = (corners[index - 1], corners[index]);
        let way = (corner - from).normalize_or_zero() + (next - corner).normalize_or_zero();
        let right = -way.normalize_or_zero().perp();
        let lanes = [1.0, 0.5, 0.25, 0.12].map(|share| snapped(corner + right * lane_m * share));
        let fits = |&lane: &Vec2| {
            grid.ground(lane).dislike() <= grid.ground(corner).dislike()
                && grid.is_roomy(from, lane)
                && grid.is_roomy(lane, next)
        };
        from = lanes.into_iter().find(fits).unwrap_or(corner);
        corners[index - 1] = from;
    }
    corners
}

impl Trip {
    /// A visit to a service, unless the map has none.
    pub fn visit(from: Vec2, tastes: &Tastes, before: &LastStep, dice: &mut Dice) -> Option<Self> {
        let LastStep { setting, centres, .. } = *before;
        let index = centres::choose(from, tastes, (setting, centres), dice)?;
        let at = setting.map.details().services[index as usize].at;
        let to = placement::beside(&setting.map, at, centres[index as usize].ring_m() + 2.0, dice);
        Some(Self { to, centre: Some(index) })
    }

    /// Mostly that, and otherwise a stroll.
    pub fn any(from: Vec2, tastes: &Tastes, before: &LastStep, dice: &mut Dice) -> Self {
        let visit = (!dice.chance(STROLLS)).then(|| Self::visit(from, tastes, before, dice));
        visit.flatten().unwrap_or_else(|| {
            let map = &before.setting.map;
            let places = std::iter::repeat_with(|| placement::anywhere(map, dice)).take(STROLL.0);
            let remoteness = |to: &Vec2| Some(to.distance(from)).filter(|&it| it > STROLL.1);
            let to = places.min_by_key(|it| remoteness(it).unwrap_or(f32::MAX).to_bits());
            Self { to: placement::beside(map, to.unwrap_or(from), 5.0, dice), centre: None }
        })
    }

    /// The corners of the way there, if there is one.
    pub fn way(&self, from: Vec2, map: &Map, dice: &mut Dice) -> Option<Vec<Vec2>> {
        Some(keeping_right(map, from, map.network().stroll(from, self.to)?, dice.between(LANE_M)))
    }
}
