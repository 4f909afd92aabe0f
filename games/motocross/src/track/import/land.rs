//! The heights under a track and round it, cut from a heightmap and interpolated.

use std::collections::VecDeque;

use super::{
    affine::{Affine, extent},
    heightmap::Heightmap,
};
use crate::track::line::Point;

/// The cells beyond a point that its interpolation reads, and one to spare.
const MARGIN: usize = 3;

/// Heights at the middles of a grid's cells. A gap is NaN.
pub(super) struct Land {
    /// From a track's metres to columns and rows, counted from the middle of the first cell.
    to_cells: Affine,
    sides: [usize; 2],
    heights_m: Vec<f32>,
}

impl Land {
    /// Reads the part of `map` between two corners, in the metres that `to_metres` leads to.
    pub fn cut(
        map: &Heightmap,
        to_metres: &Affine,
        [low, high]: [Point; 2],
    ) -> Result<Self, String> {
        let mut to_cells = map.to_map().then(to_metres).inverse();
        let corners = [low, [low[0], high[1]], [high[0], low[1]], high];
        let [first, last] = extent(&corners.map(|it| to_cells.apply(it.map(f64::from))));
        let window = [0, 1].map(|axis| {
            let side = map.sides()[axis];
            let [first, last] = [first, last].map(|it| (it[axis] as usize).min(side - 1));
            first.saturating_sub(MARGIN)..(last + MARGIN + 1).min(side)
        });
        to_cells.origin = [0, 1].map(|it| to_cells.origin[it] - window[it].start as f64 - 0.5);
        let sides = window.each_ref().map(|it| it.len());
        Ok(Self { to_cells, sides, heights_m: map.heights_m(&window)? })
    }

    fn cells(&self, point: Point) -> [f64; 2] {
        let cells = self.to_cells.apply(point.map(f64::from));
        [0, 1].map(|axis| cells[axis].clamp(0.0, (self.sides[axis] - 1) as f64))
    }

    /// Whether the cell at a point has no height.
    pub fn is_gap(&self, point: Point) -> bool {
        let [column, row] = self.cells(point).map(|it| it.round() as usize);
        self.heights_m[row * self.sides[0] + column].is_nan()
    }

    /// Gives each gap the height of the nearest cell that has one.
    pub fn fill_gaps(&mut self) {
        let ([columns, rows], heights_m) = (self.sides, &mut self.heights_m);
        let neighbours = |index: usize| {
            let (x, y) = (index % columns, index / columns);
            let sides = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
            let inside = sides.into_iter().filter(move |&(x, y)| x < columns && y < rows);
            inside.map(move |(x, y)| y * columns + x)
        };
        let is_gap = |index: usize| heights_m[index].is_nan();
        let mut edge: VecDeque<_> =
            (0..columns * rows).filter(|&it| !is_gap(it) && neighbours(it).any(is_gap)).collect();
        while let Some(cell) = edge.pop_front() {
            for next in neighbours(cell) {
                if heights_m[next].is_nan() {
                    heights_m[next] = heights_m[cell];
                    edge.push_back(next);
                }
            }
        }
    }

    /// The height at a point. It is bicubic, so that a coarse map shows no facets.
    pub fn height_m(&self, point: Point) -> f32 {
        let cells = self.cells(point);
        let [across, down] = [0, 1].map(|axis| {
            let (t, last) = (cells[axis].fract(), self.sides[axis] - 1);
            let weights = [
                t * (t * (2.0 - t) - 1.0),
                t * t * (3.0 * t - 5.0) + 2.0,
                t * (t * (4.0 - 3.0 * t) + 1.0),
                t * t * (t - 1.0),
            ];
            let index = |it: usize| (cells[axis] as usize + it).saturating_sub(1).min(last);
            [0, 1, 2, 3].map(|it| (index(it), weights[it] / 2.0))
        });
        let along_row = |row: usize| -> f64 {
            let height_m = |column| f64::from(self.heights_m[row * self.sides[0] + column]);
            across.iter().map(|&(column, weight)| weight * height_m(column)).sum()
        };
        down.iter().map(|&(row, weight)| weight * along_row(row)).sum::<f64>() as f32
    }
}
