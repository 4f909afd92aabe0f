//! Draws starts and havens for a mission.

use bastide_protocol::{Dice, Seed};
use glam::Vec2;

use super::placement::anywhere;
use crate::{Layout, Map, scenario::Mission};

/// The purpose of chance for the layout. A layout is public, so nothing secret is drawn with it.
const LAYOUT: u64 = u64::MAX;
const TRIES: usize = 400;

/// The layouts that a seed gives, one after another.
pub(crate) struct LayoutDraw<'a> {
    map: &'a Map,
    havens: usize,
    dice: Dice,
}

fn best<T>(mut make: impl FnMut() -> T, flaw: impl Fn(&T) -> f32) -> T {
    let first = make();
    (1..TRIES).map(|_| make()).fold(first, |a, b| if flaw(&b) < flaw(&a) { b } else { a })
}

impl<'a> LayoutDraw<'a> {
    pub fn new(map: &'a Map, mission: &Mission, seed: &Seed) -> Self {
        Self { map, havens: mission.havens as usize, dice: seed.dice(LAYOUT) }
    }

    /// A start, and havens at about `wanted_m` from it and half that from each other.
    pub fn next(&mut self, wanted_m: f32) -> Layout {
        let (map, dice) = (self.map, &mut self.dice);
        let off = |a: Vec2, b: Vec2, wanted_m: f32| (a.distance(b) - wanted_m).abs();
        let [start, first] =
            best(|| [(); 2].map(|()| anywhere(map, dice)), |&[a, b]| off(a, b, wanted_m));
        let (distance_m, mut havens) = (start.distance(first), vec![first]);
        while havens.len() < self.havens {
            let flaw = |&at: &Vec2| {
                let nearest_m = havens.iter().map(|it| it.distance(at)).fold(f32::MAX, f32::min);
                2.0 * off(at, start, distance_m) + (nearest_m - distance_m / 2.0).abs()
            };
            havens.push(best(|| anywhere(map, dice), flaw));
        }
        Layout { start, havens }
    }
}
