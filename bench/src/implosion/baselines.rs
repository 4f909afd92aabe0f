//! A walker in a plain potential field, and one that cuts the corners of a path.

use bastide_urban::{Vec2, map::Grid};

/// A wall's push begins at this distance, and at the wall is this share of the goal's pull. It is the
/// weaker, so that it keeps nobody out of a doorway.
const PUSH_M: f32 = 2.0;
const PUSH: f32 = 0.7;
/// Short enough that the straight line of a step cuts no corner that the walker slid round.
const STEP_CELLS: f32 = 0.4;
const ARRIVED_M: f32 = 2.0;
/// A walker who gets no nearer to the goal by a tenth of a step in so many steps is trapped.
const PATIENCE: u32 = 250;

/// Where a walker goes whom the goal pulls and the walls push, and who slides along those that it meets.
pub fn descend(grid: &Grid, [from, to]: [Vec2; 2]) -> Vec<Vec2> {
    let (mut path, mut at, mut nearest_m, mut idle) = (vec![from], from, f32::MAX, 0);
    let step_m = STEP_CELLS * grid.cell_m();
    while idle < PATIENCE {
        let (way, left_m) = (to - at).normalize_and_length();
        if left_m < ARRIVED_M && grid.is_walkable(at, to) {
            path.push(to);
            break;
        }
        let is_nearer = left_m < nearest_m - step_m / 10.0;
        (nearest_m, idle) = if is_nearer { (left_m, 0) } else { (nearest_m, idle + 1) };
        at = grid.slide(at, (way + push(grid, at)).normalize_or_zero() * step_m);
        path.push(at);
    }
    path
}

fn push(grid: &Grid, at: Vec2) -> Vec2 {
    let slope = |axis: Vec2| grid.room_m(at + axis * PUSH_M) - grid.room_m(at - axis * PUSH_M);
    match 1.0 - grid.room_m(at) / PUSH_M {
        ..=0.0 => Vec2::ZERO,
        nearness => Vec2::new(slope(Vec2::X), slope(Vec2::Y)).normalize_or_zero() * PUSH * nearness,
    }
}

/// The path of one who always goes straight to the point of `path` after which it loses sight of it.
pub fn cut_corners(grid: &Grid, path: &[Vec2]) -> Vec<Vec2> {
    let mut corners = Vec::from_iter(path.first().copied());
    for &[point, next] in path.array_windows() {
        if !grid.is_walkable(corners[corners.len() - 1], next) {
            corners.push(point);
        }
    }
    corners.extend(path.last());
    corners
}
