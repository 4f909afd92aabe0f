//! The terrain's height and normal under a tyre, and its collider for rapier.

use bastide_netcode::{Course, Terrain};
use rapier3d::{
    math::{Pose, Rotation, Vector},
    parry::utils::Array2,
    prelude::ColliderBuilder,
};

/// A tyre feels the slope over twice this length, so it rolls over the edges of triangles.
const FEEL_M: f32 = 0.25;
/// The width of a course that does not state one.
const USUAL_WIDTH_M: f32 = 9.0;

/// The width of the prepared track.
pub fn width_m(course: &Course) -> f32 {
    course.details()["width_m"].as_f64().map_or(USUAL_WIDTH_M, |width_m| width_m as f32)
}

/// How far `point` is above the ground.
pub fn clearance_m(terrain: &Terrain, point: Vector) -> f32 {
    point.z - terrain.height([point.x, point.y])
}

/// The ground's normal below `point`.
pub fn normal(terrain: &Terrain, point: Vector) -> Vector {
    let height = |east: f32, north: f32| terrain.height([point.x + east, point.y + north]);
    let east = height(FEEL_M, 0.0) - height(-FEEL_M, 0.0);
    let north = height(0.0, FEEL_M) - height(0.0, -FEEL_M);
    Vector::new(-east, -north, 2.0 * FEEL_M).normalize()
}

/// The terrain as a heightfield. Rapier's has y up, so it is turned to put its x north and its z
/// east, which also makes it split each cell along the same diagonal.
pub fn heightfield(terrain: &Terrain) -> ColliderBuilder {
    let (columns, rows) = (terrain.columns(), terrain.rows());
    let heights = (0..rows * columns).map(|at| terrain.corner(at % columns, at / columns));
    let [east, north] = terrain.extent_m();
    let middle = Vector::new(east / 2.0, north / 2.0, 0.0);
    let heights = Array2::new(columns, rows, heights.collect());
    ColliderBuilder::heightfield(heights, Vector::new(north, 1.0, east))
        .position(Pose::from_parts(middle, Rotation::from_xyzw(0.5, 0.5, 0.5, 0.5)))
}
