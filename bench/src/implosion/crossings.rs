//! Checks a leg against the cells themselves, with none of the code by which paths are found.

use bastide_urban::{Vec2, map::Grid};

/// Whether any point of the leg is in a solid cell, or off the map.
pub fn crosses(grid: &Grid, leg: [Vec2; 2]) -> bool {
    let [mut west, mut east] = leg.map(|it| it.as_dvec2() / f64::from(grid.cell_m()));
    if west.x > east.x {
        (west, east) = (east, west);
    }
    let (columns, rows) = (i64::from(grid.size().x), i64::from(grid.size().y));
    let is_solid = |column: i64, row: i64| {
        let is_inside = (0..columns).contains(&column) && (0..rows).contains(&row);
        !is_inside || grid.grounds()[(row * columns + column) as usize].is_solid()
    };
    let y_at = |x: f64| west.y + (east.y - west.y) * (x - west.x) / (east.x - west.x);
    (west.x.floor() as i64..=east.x.floor() as i64).any(|column| {
        let [left, right] = [column as f64, column as f64 + 1.0];
        let enters = if left <= west.x { west.y } else { y_at(left) };
        let leaves = if right >= east.x { east.y } else { y_at(right) };
        let mut passed = enters.min(leaves).floor() as i64..=enters.max(leaves).floor() as i64;
        passed.any(|row| is_solid(column, row))
    })
}
