//! A line with corners, measured along its length.

use glam::Vec2;

use crate::map::Grid;

/// A squad cuts corners as far ahead as this.
const LOOK_AHEAD_M: f32 = 22.0;

#[derive(Clone)]
pub(super) struct Path {
    /// Each corner, and how far along it is. There is at least one.
    corners: Vec<(Vec2, f32)>,
}

impl Path {
    pub fn new(start: Vec2, corners: impl IntoIterator<Item = Vec2>) -> Self {
        let mut last = (start, 0.0);
        let measured = [start].into_iter().chain(corners).map(|at| {
            last = (at, last.1 + last.0.distance(at));
            last
        });
        Self { corners: measured.collect() }
    }

    /// The line that is walked along these places, of which there must be one.
    pub fn smoothed(grid: &Grid, places: &[Vec2]) -> Self {
        let mut corner = places[0];
        let corners = places.array_windows().filter_map(|&[at, next]| {
            let is_cut = corner.distance(next) < LOOK_AHEAD_M && grid.is_walkable(corner, next);
            corner = if is_cut { corner } else { at };
            (!is_cut).then_some(at)
        });
        Self::new(places[0], corners.chain(places.last().copied()))
    }

    pub fn length_m(&self) -> f32 {
        self.corners[self.corners.len() - 1].1
    }

    /// The point so far along, or else the nearer end.
    pub fn at(&self, along_m: f32) -> Vec2 {
        let next = self.corners.partition_point(|it| it.1 <= along_m).min(self.corners.len() - 1);
        let (from, from_m) = self.corners[next.saturating_sub(1)];
        from.move_towards(self.corners[next].0, (along_m - from_m).max(0.0))
    }

    /// The point so far before the end.
    pub fn short_of_end(&self, back_m: f32) -> Vec2 {
        self.at(self.length_m() - back_m)
    }

    /// What is left from a point so far along.
    pub fn beyond(&self, along_m: f32) -> Self {
        Self::new(self.at(along_m), self.corners.iter().filter(|it| it.1 > along_m).map(|it| it.0))
    }
}
