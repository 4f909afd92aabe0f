//! Chooses where citizens and squads start.

use std::f32::consts::TAU;

use bastide_protocol::Dice;
use glam::Vec2;

use super::Setting;
use crate::{Layout, Map, ids, map::snapped, scenario::Part};

/// A purpose of chance that belongs to no entity.
const AMBUSH: u64 = u64::MAX - 1;
/// How far from a service the city is lively.
const LIVELY_M: f32 = 90.0;
/// How far from the heart of an open city its players appear.
const ENTRY_M: f32 = 45.0;
/// That has room for so many agents. In a fuller city they appear as much further out.
const ENTRY_ROOM: f32 = 32.0;

fn in_disc(dice: &mut Dice, radius_m: f32) -> Vec2 {
    Vec2::from_angle(dice.between([0.0, TAU])) * radius_m * dice.between([0.0, 1.0]).sqrt()
}

/// A free place near a free one, in a straight line from it.
pub(super) fn beside(map: &Map, at: Vec2, radius_m: f32, dice: &mut Dice) -> Vec2 {
    let places = std::iter::repeat_with(|| snapped(at + in_disc(dice, radius_m)));
    places.take(6).find(|&place| map.grid().is_roomy(at, place)).unwrap_or(at)
}

/// The waypoint of the streets that is nearest to a point.
fn street_near(map: &Map, point: Vec2) -> Vec2 {
    let network = map.network();
    let street = network.streets()[0];
    network.place(network.nearest(point, network.place(street)).unwrap_or(street))
}

/// A waypoint in the lively parts of the streets.
pub(super) fn anywhere(map: &Map, dice: &mut Dice) -> Vec2 {
    let (network, services) = (map.network(), &map.details().services);
    let mut place =
        || match dice.pick(services).filter(|_| dice.below(services.len() as u32 + 8) >= 8) {
            Some(service) => street_near(map, service.at + in_disc(dice, LIVELY_M)),
            None => network
                .place(network.streets()[dice.below(network.streets().len() as u32) as usize]),
        };
    let first = place();
    if map.grid().ground(first).is_street() { first } else { place() }
}

/// The middle of the services, or of the map.
pub(super) fn centre(map: &Map) -> Vec2 {
    let median = |axis: usize| {
        let mut all: Vec<_> = map.details().services.iter().map(|it| it.at[axis]).collect();
        all.sort_by(f32::total_cmp);
        all.get(all.len() / 2).copied().unwrap_or(map.grid().extent_m()[axis] / 2.0)
    };
    street_near(map, Vec2::new(median(0), median(1)))
}

/// Where an agent appears. That of the interceptors is their secret.
pub(super) fn entry(setting: &Setting, id: u32, step: u64, company: usize) -> Vec2 {
    let radius_m = ENTRY_M * (company as f32 / ENTRY_ROOM).max(1.0).sqrt();
    let (map, dice) = (&setting.map, &mut setting.dice(id, step));
    let at = match (&setting.layout, setting.scenario.role(ids::member(id).0).part) {
        (Some(Layout { start, havens }), Part::Interceptor) => {
            let way = havens.iter().sum::<Vec2>() / havens.len() as f32 - *start;
            let astray = in_disc(&mut setting.seed.dice(AMBUSH), 0.15 * way.length());
            street_near(map, *start + way * 0.65 + astray)
        }
        (Some(layout), _) => layout.start,
        (None, _) => street_near(map, setting.centre + in_disc(dice, radius_m)),
    };
    beside(map, at, 4.0, dice)
}
