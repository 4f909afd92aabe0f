//! Shortest ways from cell to cell. A step goes to any of eight neighbours, and a diagonal one needs
//! both cells beside it open.

use std::f64::consts::SQRT_2;

use glam::{IVec2, Vec2};

use super::search;
use crate::map::Grid;

const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// The cells of the way and its length in cells, within the box of `size` cells at `corner`.
fn within(
    grid: &Grid,
    [start, goal]: [IVec2; 2],
    corner: IVec2,
    size: IVec2,
) -> Option<(Vec<IVec2>, f64)> {
    let is_open = |cell: IVec2| {
        grid.room_of(cell) > 0 && cell.cmpge(corner).all() && cell.cmplt(corner + size).all()
    };
    if !is_open(start) || !is_open(goal) {
        return None;
    }
    let number = |cell: IVec2| ((cell.y - corner.y) * size.x + cell.x - corner.x) as usize;
    let cell = |number: usize| corner + IVec2::new(number as i32 % size.x, number as i32 / size.x);
    let steps = |place| {
        let from = cell(place);
        STEPS.into_iter().map(IVec2::from).filter_map(move |step| {
            let (to, is_straight) = (from + step, step.x * step.y == 0);
            let is_clear =
                is_straight || (is_open(from.with_x(to.x)) && is_open(from.with_y(to.y)));
            (is_clear && is_open(to)).then(|| (number(to), if is_straight { 1.0 } else { SQRT_2 }))
        })
    };
    let estimate = |place| {
        let apart = (cell(place) - goal).abs();
        f64::from(apart.max_element()) + (SQRT_2 - 1.0) * f64::from(apart.min_element())
    };
    let count = size.element_product() as usize;
    let found = search(count, number(start), steps, estimate, |place| place == number(goal));
    Some((found.path?.into_iter().map(cell).collect(), found.cost))
}

/// The length of the shortest way between two cells, by plain A*. `None` if there is no way.
pub fn shortest_m(grid: &Grid, start: IVec2, goal: IVec2) -> Option<f64> {
    let (_, cells) = within(grid, [start, goal], IVec2::ZERO, grid.size())?;
    Some(cells * f64::from(grid.cell_m()))
}

/// The corners between two points that are joined within the blocks of `side` cells that hold them.
pub(super) fn detour(grid: &Grid, from: Vec2, to: Vec2, side: i32) -> Vec<Vec2> {
    if grid.is_walkable(from, to) {
        return Vec::new();
    }
    let ends @ [a, b] = [grid.cell(from), grid.cell(to)];
    let corner = a.min(b) / side * side;
    let cells = within(grid, ends, corner, a.max(b) / side * side + side - corner);
    let points = cells.into_iter().flat_map(|(cells, _)| cells).map(|cell| grid.centre(cell));
    let points: Vec<_> = [from].into_iter().chain(points).chain([to]).collect();
    let mut corners = Vec::new();
    for &[point, next] in points[1..].array_windows() {
        if !grid.is_walkable(*corners.last().unwrap_or(&from), next) {
            corners.push(point);
        }
    }
    corners
}
