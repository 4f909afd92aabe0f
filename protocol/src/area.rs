//! Rectangles of the plane.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Metres east and north of a map's south-west corner.
pub type Point = [f32; 2];

const FAR_M: f32 = 1e9;

/// A rectangle, with its western and southern edges. The outer regions reach far beyond any map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Area {
    /// Its south-west corner.
    pub min: [f32; 2],
    /// Its north-east corner.
    pub max: [f32; 2],
}

impl Area {
    /// The whole plane.
    pub const EVERYWHERE: Self = Self { min: [-FAR_M; 2], max: [FAR_M; 2] };
    /// It contains no point.
    pub const NOWHERE: Self = Self { min: [FAR_M; 2], max: [-FAR_M; 2] };

    /// Whether a point lies in it.
    #[inline]
    pub fn contains(&self, [x, y]: Point) -> bool {
        (x >= self.min[0]) & (x < self.max[0]) & (y >= self.min[1]) & (y < self.max[1])
    }

    /// With each edge moved out, or in if `by_m` is negative.
    #[inline]
    pub fn grown(self, by_m: f32) -> Self {
        Self { min: self.min.map(|it| it - by_m), max: self.max.map(|it| it + by_m) }
    }

    /// How far a point is from the nearest one in it.
    pub fn away_m(&self, at: Point) -> f32 {
        let [x, y] = [0, 1].map(|i| (self.min[i] - at[i]).max(at[i] - self.max[i]).max(0.0));
        (x * x + y * y).sqrt()
    }

    /// Its two parts, cut where the coordinate `axis` is `at_m`.
    pub fn halves(self, axis: usize, at_m: f32) -> [Self; 2] {
        let [mut low, mut high] = [self; 2];
        (low.max[axis], high.min[axis]) = (at_m, at_m);
        [low, high]
    }

    /// The least that holds both.
    pub fn with(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// Whether they share a stretch of border. A corner is not enough.
    pub fn borders(&self, other: &Self) -> bool {
        let [x, y] = [0, 1].map(|i| self.max[i].min(other.max[i]) - self.min[i].max(other.min[i]));
        x.min(y) == 0.0 && x.max(y) > 0.0
    }
}
