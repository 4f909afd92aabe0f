//! Traces the contours of a city's streets: one round them all, and one round each obstacle in them.

use std::ops::Range;

use bastide_urban::Map;
use glam::{DVec2, IVec2};

use super::{CORNERS, ImplosionError};

/// Corners are in twentieths of a cell, so that all are whole numbers.
pub const UNITS_PER_CELL: i32 = 20;
/// How far a contour keeps from the solid cells.
const CONTOUR_UNITS: i32 = 9;
/// An obstacle is its cells grown by this much, which is room enough for a walker.
const OBSTACLE_UNITS: i32 = 8;
/// A straight wall has a corner after so many cells, which keeps the triangles beside it short.
const SPACING_CELLS: i32 = 16;

pub struct Corner {
    pub at: DVec2,
    /// The obstacle's own corner beside it.
    pub foot: DVec2,
    /// The number of its contour.
    pub contour: usize,
}

/// Simple closed lines that never touch, with the streets on their left.
#[derive(Default)]
pub struct Contours {
    pub corners: Vec<Corner>,
    /// The corners of each. The first is the outer one.
    pub spans: Vec<Range<usize>>,
}

impl Contours {
    pub fn of(map: &Map) -> Result<Self, ImplosionError> {
        let (grid, mut contours) = (map.grid(), Self::default());
        let index = |cell: IVec2| (cell.y * grid.size().x + cell.x) as usize;
        let is_open = |cell: IVec2| {
            let is_inside = cell.min_element() >= 0 && cell.cmplt(grid.size()).all();
            is_inside && !grid.grounds()[index(cell)].is_solid()
        };
        let mut is_traced = vec![false; grid.grounds().len()];
        for y in 0..grid.size().y {
            for cell in (0..grid.size().x).map(|x| IVec2::new(x, y)) {
                let is_on_wall = is_open(cell) && !is_open(cell - IVec2::Y);
                if is_on_wall
                    && !is_traced[index(cell)]
                    && map.network().is_in_streets(grid.centre(cell))
                {
                    contours.trace(cell, is_open, |cell| is_traced[index(cell)] = true)?;
                }
            }
        }
        Ok(contours)
    }

    /// Follows the wall south of `start` until it is back, and tells of each cell passed eastwards.
    fn trace(
        &mut self,
        start: IVec2,
        is_open: impl Fn(IVec2) -> bool,
        mut passed: impl FnMut(IVec2),
    ) -> Result<(), ImplosionError> {
        let (first, mut cell, mut ahead) = (self.corners.len(), start, IVec2::X);
        while self.corners.len() <= CORNERS {
            if ahead == IVec2::X {
                passed(cell);
            }
            let (left, right) = (ahead.perp(), -ahead.perp());
            let end = cell + (ahead + right).max(IVec2::ZERO);
            if !is_open(cell + ahead) {
                self.add(end, left - ahead);
                ahead = left;
            } else if is_open(cell + ahead + right) {
                self.add(end, left + ahead);
                (cell, ahead) = (cell + ahead + right, right);
            } else {
                if end.dot(ahead) % SPACING_CELLS == 0 {
                    self.add(end, left);
                }
                cell += ahead;
            }
            if (cell, ahead) == (start, IVec2::X) {
                self.spans.push(first..self.corners.len());
                return Ok(());
            }
        }
        Err(ImplosionError::TooManyCorners)
    }

    fn add(&mut self, cells_corner: IVec2, away: IVec2) {
        let [at, foot] = [CONTOUR_UNITS, OBSTACLE_UNITS]
            .map(|units| (cells_corner * UNITS_PER_CELL + away * units).as_dvec2());
        self.corners.push(Corner { at, foot, contour: self.spans.len() });
    }

    /// The corner that follows this one on its contour.
    pub fn next(&self, corner: usize) -> usize {
        let span = &self.spans[self.corners[corner].contour];
        if corner + 1 == span.end { span.start } else { corner + 1 }
    }

    /// The vertex that an inner contour's obstacle collapses to. These are numbered after the corners.
    pub fn hub(&self, contour: usize) -> usize {
        self.corners.len() + contour - 1
    }
}
