//! Chooses the cells that are analysed: a map's connected streets, in cells of about a metre.

use std::collections::VecDeque;

use glam::{DVec2, IVec2};

use crate::{Map, map::Grid};

/// The most cells that are analysed.
const CELLS: i32 = 7_000_000;
/// The side of the part that is taken of a map whose streets are too narrow for larger cells.
const WINDOW: i32 = 2600;
/// The longer side of a small plan.
const SMALL_PLAN: i32 = 32;

/// A grid whose cells are squares of a map's cells, with a solid one all round.
pub(super) struct Area {
    pub size: IVec2,
    pub is_open: Vec<bool>,
    pub open_cells: usize,
    /// The map's cell at the south-west corner.
    corner: IVec2,
    /// The map's cells along the side of one of these.
    factor: i32,
    /// An open cell near the middle.
    pub start: usize,
}

impl Area {
    pub fn of(map: &Map) -> Self {
        let (grid, network) = (map.grid(), map.network());
        let size = grid.size();
        let mut streets =
            Vec::from_iter(network.streets().iter().map(|&node| grid.cell(network.place(node))));
        streets.sort_by_key(|cell| cell.distance_squared(size / 2));
        let finest = (1.0 / grid.cell_m()).max(1.0) as i32;
        let factor =
            (finest..).find(|&it| (size / it).element_product() <= CELLS).unwrap_or(finest);
        let whole = Self::cut(grid, [IVec2::ZERO, size], factor, &streets);
        if factor == 1 || whole.coverage(map) >= 0.5 {
            return whole;
        }
        drop(whole);
        let low = (streets[0] - WINDOW / 2).min(size - WINDOW).max(IVec2::ZERO);
        Self::cut(grid, [low, (low + WINDOW).min(size)], 1, &streets)
    }

    /// The largest connected part of a box that holds one of the cells `streets`. A larger cell is
    /// open if all of its cells are.
    fn cut(grid: &Grid, [low, high]: [IVec2; 2], factor: i32, streets: &[IVec2]) -> Self {
        let size = (high - low) / factor + 2;
        let mut is_open = vec![false; size.element_product() as usize];
        for (y, row) in (0..size.y - 2).zip(is_open.chunks_mut(size.x as usize).skip(1)) {
            let row = &mut row[1..size.x as usize - 1];
            row.fill(true);
            for y in low.y + y * factor..low.y + (y + 1) * factor {
                let grounds = &grid.grounds()[(y * grid.size().x + low.x) as usize..];
                for (cell, part) in row.iter_mut().zip(grounds.chunks(factor as usize)) {
                    *cell &= !part.iter().any(|it| it.is_solid());
                }
            }
        }
        let mut area =
            Self { size, is_open, open_cells: 0, corner: low - factor, factor, start: 0 };
        let (mut unseen, mut most) = (area.is_open.clone(), 0);
        for &cell in streets {
            let Some(start) = area.index(cell) else { continue };
            let count = area.flood(&mut unseen, start, usize::MAX);
            if count > most {
                (most, area.start) = (count, start);
            }
        }
        area.keep(most);
        area
    }

    fn index(&self, map_cell: IVec2) -> Option<usize> {
        let cell = (map_cell - self.corner).div_euclid(IVec2::splat(self.factor));
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    /// The cells east, north, west and south of one that is not on the edge.
    pub fn neighbours(&self, index: usize) -> [usize; 4] {
        let width = self.size.x as usize;
        [index + 1, index + width, index - 1, index - width]
    }

    pub fn cell(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    pub fn middle(&self, index: usize) -> DVec2 {
        self.cell(index).as_dvec2() + 0.5
    }

    /// Clears up to `most` cells of `unseen`, the nearest to `start` first, and counts them.
    fn flood(&self, unseen: &mut [bool], start: usize, most: usize) -> usize {
        let mut queue = VecDeque::from_iter(std::mem::take(&mut unseen[start]).then_some(start));
        let mut count = queue.len();
        while let Some(index) = queue.pop_front() {
            for next in self.neighbours(index) {
                if count < most && std::mem::take(&mut unseen[next]) {
                    queue.push_back(next);
                    count += 1;
                }
            }
        }
        count
    }

    /// Makes all but so many cells solid. Those nearest to the middle on foot stay open.
    pub fn keep(&mut self, cells: usize) {
        let mut unseen = self.is_open.clone();
        self.open_cells = self.flood(&mut unseen, self.start, cells);
        self.is_open.iter_mut().zip(unseen).for_each(|(cell, is_unseen)| *cell &= !is_unseen);
    }

    /// A recess with fewer cells of street gets no line of its own. In a small plan every cell is
    /// meant, a large one has ragged walls, and larger cells make notches that the map has not.
    pub fn least_street(&self) -> f64 {
        match self.factor {
            1 if self.size.max_element() <= SMALL_PLAN => 1.0,
            1 => 2.0,
            _ => 5.0,
        }
    }

    /// A block of fewer cells, such as a kiosk or a piece of fence, needs no ring of its own.
    pub fn least_block(&self) -> usize {
        if self.factor == 1 { 1 } else { 25 }
    }

    /// The share of the streets' waypoints that are in an open cell or beside one.
    pub fn coverage(&self, map: &Map) -> f64 {
        let (network, streets) = (map.network(), map.network().streets());
        let cells = streets.iter().filter_map(|&it| self.index(map.grid().cell(network.place(it))));
        let width = self.size.x as usize;
        let is_near = |&index: &usize| {
            let rows = [index.wrapping_sub(width), index, index + width];
            let mut near =
                rows.into_iter().flat_map(|it| [it.wrapping_sub(1), it, it.wrapping_add(1)]);
            near.any(|it| self.is_open.get(it) == Some(&true))
        };
        cells.filter(is_near).count() as f64 / streets.len() as f64
    }

    pub fn cell_m(&self, grid: &Grid) -> f64 {
        f64::from(self.factor) * f64::from(grid.cell_m())
    }

    /// A point in the map's metres, without rounding.
    pub fn in_metres(&self, grid: &Grid, point: DVec2) -> DVec2 {
        (point * f64::from(self.factor) + self.corner.as_dvec2()) * f64::from(grid.cell_m())
    }
}
