//! A race track's terrain and centre line, which both ends use to predict a vehicle.

use bastide_protocol::{RuleError, limits};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Terrain;

const VERSION: u32 = 1;
const POINTS: std::ops::RangeInclusive<usize> = 16..=20_000;
/// How far along the path [`Course::station`] looks from its hint, each way.
const SEARCH_M: f32 = 20.0;

/// A place told by the path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Station {
    /// The distance from the path's first point. It wraps round.
    pub along_m: f32,
    /// The distance to the left of the path.
    pub left_m: f32,
}

/// Terrain, a closed path of evenly spaced points, and what else the game wants to know of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    terrain: Terrain,
    path: Vec<[f32; 2]>,
    length_m: f32,
    details: Value,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    columns: usize,
    cell_m: f32,
    base_m: f32,
    unit_m: f32,
    path: Vec<[f32; 2]>,
    details: Value,
}

fn distance([ax, ay]: [f32; 2], [bx, by]: [f32; 2]) -> f32 {
    ((bx - ax).powi(2) + (by - ay).powi(2)).sqrt()
}

impl Course {
    /// A course whose path runs through `path` and back to its first point.
    pub fn new(terrain: Terrain, path: Vec<[f32; 2]>, details: Value) -> Result<Self, RuleError> {
        if !POINTS.contains(&path.len()) {
            let (fewest, most) = POINTS.into_inner();
            return Err(RuleError::new(format!("a path has {fewest} to {most} points")));
        }
        let [east, north] = terrain.extent_m();
        if !path.iter().all(|[x, y]| (0.0..=east).contains(x) && (0.0..=north).contains(y)) {
            return Err(RuleError::new("the path leaves the terrain"));
        }
        let steps = || path.iter().zip(path.iter().cycle().skip(1)).map(|(a, b)| distance(*a, *b));
        let length_m = steps().map(f64::from).sum::<f64>() as f32;
        let step_m = length_m / path.len() as f32;
        if !((0.25..=4.0).contains(&step_m) && steps().all(|it| (it / step_m - 1.0).abs() < 0.1)) {
            return Err(RuleError::new("a path's points are evenly spaced, 0.25 to 4 m apart"));
        }
        Ok(Self { terrain, path, length_m, details })
    }

    /// The course as scenery: the length of a JSON header in four bytes, the header, and two bytes
    /// for each height. Numbers are little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Terrain { columns, cell_m, base_m, unit_m, ref levels, .. } = self.terrain;
        let (path, details) = (self.path.clone(), self.details.clone());
        let header = Header { version: VERSION, columns, cell_m, base_m, unit_m, path, details };
        let header = serde_json::to_vec(&header).expect("numbers and JSON");
        let length = (header.len() as u32).to_le_bytes();
        let heights = levels.iter().flat_map(|level| level.to_le_bytes());
        length.into_iter().chain(header).chain(heights).collect()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RuleError> {
        if bytes.len() > limits::SCENERY_BYTES {
            let most = limits::SCENERY_BYTES;
            return Err(RuleError::new(format!("a course is at most {most} bytes")));
        }
        let (header, heights) = (bytes.split_first_chunk())
            .and_then(|(length, rest)| rest.split_at_checked(u32::from_le_bytes(*length) as usize))
            .filter(|(_, heights)| heights.len().is_multiple_of(2))
            .ok_or_else(|| RuleError::new("that is not a course, or only part of one"))?;
        let Header { version, columns, cell_m, base_m, unit_m, path, details } =
            serde_json::from_slice(header)
                .map_err(|error| RuleError::new(format!("that is not a course: {error}")))?;
        if version > VERSION {
            return Err(RuleError::new("the course was made by a newer release"));
        }
        let levels = heights.as_chunks().0.iter().map(|level| u16::from_le_bytes(*level)).collect();
        Self::new(Terrain::of_levels(columns, [cell_m, base_m, unit_m], levels)?, path, details)
    }

    /// The ground.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The path's points.
    pub fn path(&self) -> &[[f32; 2]] {
        &self.path
    }

    /// The way once round, as on a map.
    pub fn length_m(&self) -> f32 {
        self.length_m
    }

    /// The game's own facts, such as where the checkpoints are.
    pub fn details(&self) -> &Value {
        &self.details
    }

    fn step_m(&self) -> f32 {
        self.length_m / self.path.len() as f32
    }

    fn centre(&self, along_m: f32) -> [f32; 2] {
        let steps = self.within_lap(along_m) / self.step_m();
        let whole = steps as u32;
        let [from, to] = [0, 1].map(|next| self.point(whole as usize + next));
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * (steps - whole as f32))
    }

    // These two mostly get what is within a lap already, and dividing is slow.
    fn within_lap(&self, along_m: f32) -> f32 {
        if (0.0..self.length_m).contains(&along_m) {
            along_m
        } else {
            along_m.rem_euclid(self.length_m)
        }
    }

    fn point(&self, index: usize) -> [f32; 2] {
        *self.path.get(index).unwrap_or_else(|| &self.path[index % self.path.len()])
    }

    /// The path's direction, as a unit vector: that of the chord from a step before to a step after.
    pub fn direction(&self, along_m: f32) -> [f32; 2] {
        let [from, to] = [-1.0, 1.0].map(|side| self.centre(along_m + side * self.step_m()));
        let length = distance(from, to).max(f32::EPSILON);
        [0, 1].map(|axis| (to[axis] - from[axis]) / length)
    }

    /// One over the radius of the path's turn, positive to the left.
    pub fn curvature(&self, along_m: f32) -> f32 {
        let [a, b] = [-1.0, 1.0].map(|side| self.direction(along_m + side * self.step_m()));
        (a[0] * b[1] - a[1] * b[0]) / (2.0 * self.step_m())
    }

    /// Where a station is.
    pub fn place(&self, Station { along_m, left_m }: Station) -> [f32; 2] {
        let ([x, y], [east, north]) = (self.centre(along_m), self.direction(along_m));
        [x - north * left_m, y + east * left_m]
    }

    /// The station of a point: by the part of the path within 20 m of `near_m`, or else by the
    /// nearest part of all, which takes longer.
    pub fn station(&self, point: [f32; 2], near_m: Option<f32>) -> Station {
        let (count, step_m) = (self.path.len(), self.step_m());
        let (first, span) = near_m.map_or((0, count), |near_m| {
            let first = self.within_lap(near_m - SEARCH_M) / step_m;
            (first as usize, (2.0 * SEARCH_M / step_m) as usize + 1)
        });
        let mut nearest = (f32::INFINITY, first);
        for index in first..first + span {
            let away_m = distance(self.point(index), point);
            nearest = if away_m < nearest.0 { (away_m, index) } else { nearest };
        }
        let mut along_m = nearest.1 as f32 * step_m;
        let mut left_m = 0.0;
        for _ in 0..3 {
            let ([x, y], [east, north]) = (self.centre(along_m), self.direction(along_m));
            let [dx, dy] = [point[0] - x, point[1] - y];
            left_m = dy * east - dx * north;
            let stretch = (1.0 - left_m * self.curvature(along_m)).max(0.3);
            along_m += ((dx * east + dy * north) / stretch).clamp(-step_m, step_m);
        }
        Station { along_m: self.within_lap(along_m), left_m }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A circle of radius 20 m, anticlockwise, on ground that rises to the east.
    fn ring() -> Course {
        let heights: Vec<f32> = (0..61 * 61).map(|index| (index % 61) as f32 * 0.1).collect();
        let path = (0..126).map(|index| index as f32 / 126.0 * std::f32::consts::TAU);
        let path = path.map(|angle| [30.0 + 20.0 * angle.cos(), 30.0 + 20.0 * angle.sin()]);
        Course::new(Terrain::new(61, 1.0, &heights).unwrap(), path.collect(), Value::Null).unwrap()
    }

    #[test]
    fn a_station_is_found_again_from_its_place() {
        let course = ring();
        for (along_m, left_m) in [(0.3, 4.0), (60.5, -5.0), (125.0, 0.0)] {
            let place = course.place(Station { along_m, left_m });
            for hint in [None, Some(along_m - 15.0)] {
                let found = course.station(place, hint);
                assert!((found.along_m - along_m).abs() < 0.01, "{found:?}");
                assert!((found.left_m - left_m).abs() < 0.01, "{found:?}");
            }
        }
        assert!((course.curvature(10.0) - 1.0 / 20.0).abs() < 0.001);
    }

    #[test]
    fn the_ground_is_flat_between_corners_and_level_beyond_the_edge() {
        let course = ring();
        for (point, height) in [([10.25, 3.1], 1.025), ([10.75, 3.9], 1.075), ([99.0, -5.0], 6.0)] {
            assert!((course.terrain().height(point) - height).abs() < 0.002, "{point:?}");
        }
    }

    #[test]
    fn a_course_reads_back_whole_or_not_at_all() {
        let bytes = ring().to_bytes();
        assert_eq!(Course::from_bytes(&bytes), Ok(ring()));
        for length in [0, 3, 100, bytes.len() - 1, bytes.len() - 2] {
            assert!(Course::from_bytes(&bytes[..length]).is_err(), "{length}");
        }
    }
}
