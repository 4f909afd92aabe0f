//! Remembers where opponents were seen, and rates the danger of a place.

use std::collections::BTreeMap;

use bastide_urban::{Observation, Sighting, Vec2, map::Grid};

/// How long an opponent is remembered.
const MEMORY_S: f32 = 45.0;
/// How far from one it is dangerous.
const DREAD_M: f32 = 85.0;
/// The share of its danger that is left round a corner.
const COVERED: f32 = 0.45;
/// One that is this far from where it was thought to be is news.
const NEWS_M: f32 = 20.0;
/// How far from a suspect place it is dangerous.
const SUSPICION_M: f32 = 75.0;

#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub last: Sighting,
    pub seen_s: f32,
    /// Where it was when it was last news.
    noted_at: Vec2,
}

#[derive(Default)]
pub(super) struct Dangers {
    foes: BTreeMap<u32, Memory>,
    /// Where an ambush would lie in wait.
    pub suspects: Vec<Vec2>,
    time_s: f32,
}

impl Dangers {
    /// Takes what is seen, and says whether any of it is news.
    pub fn observe(&mut self, seen: &Observation, time_s: f32) -> bool {
        let (before, mut is_news) = (self.foes.len(), false);
        self.time_s = time_s;
        self.foes.retain(|_, memory| time_s - memory.seen_s < MEMORY_S);
        is_news |= self.foes.len() < before;
        for &last in seen.others.iter().filter(|other| other.hostile) {
            let noted = self.foes.get(&last.id).map(|memory| memory.noted_at);
            let noted = noted.filter(|at| at.distance(last.at) < NEWS_M);
            is_news |= noted.is_none();
            self.foes.insert(
                last.id,
                Memory { last, seen_s: time_s, noted_at: noted.unwrap_or(last.at) },
            );
        }
        is_news
    }

    pub fn memories(&self) -> impl Iterator<Item = &Memory> {
        self.foes.values()
    }

    /// From 0 up, where 1 is right beside one opponent in plain sight.
    pub fn at(&self, grid: &Grid, point: Vec2) -> f32 {
        let of = |memory: &Memory| {
            let nearness = (1.0 - memory.last.at.distance(point) / DREAD_M).max(0.0);
            let is_covered = nearness == 0.0 || !grid.sees(memory.last.at, point);
            let freshness = 1.0 - (self.time_s - memory.seen_s) / MEMORY_S;
            nearness * freshness * if is_covered { COVERED } else { 1.0 }
        };
        self.foes.values().map(of).sum()
    }

    /// From 0 to 1.
    pub fn suspicion(&self, point: Vec2) -> f32 {
        self.suspects.iter().map(|it| 1.0 - it.distance(point) / SUSPICION_M).fold(0.0, f32::max)
    }
}
