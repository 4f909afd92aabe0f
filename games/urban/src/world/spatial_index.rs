//! A spatial index for points that are too few or too far apart for a grid.

use glam::Vec2;

const ROW_M: f32 = 10.0;

/// By row, and in each from west to east.
pub(super) struct SpatialIndex<T>(Vec<(i32, Vec2, T)>);

fn row(north_m: f32) -> i32 {
    (north_m / ROW_M) as i32
}

impl<T> SpatialIndex<T> {
    pub fn new(all: impl Iterator<Item = (Vec2, T)>) -> Self {
        let mut all: Vec<_> = all.map(|(at, it)| (row(at.y), at, it)).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.x.total_cmp(&b.1.x)));
        Self(all)
    }

    /// Those within a distance, each with its own.
    pub fn within(&self, at: Vec2, radius_m: f32) -> impl Iterator<Item = (f32, &T)> {
        let rows = (row(at.y - radius_m)..=row(at.y + radius_m)).take_while(|_| !self.0.is_empty());
        let strips = rows.flat_map(move |row| {
            let first = self.0.partition_point(|it| (it.0, it.1.x) < (row, at.x - radius_m));
            self.0[first..].iter().take_while(move |it| it.0 == row && it.1.x <= at.x + radius_m)
        });
        strips.map(move |(_, place, it)| (place.distance(at), it)).filter(move |it| it.0 < radius_m)
    }
}
