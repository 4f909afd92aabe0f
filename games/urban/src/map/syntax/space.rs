//! The open cells with their distances to the walls, and the longest straight line through a point.

use std::cell::Cell;

use glam::{DVec2, IVec2};

use super::{TooIntricate, area::Area, segment::Segment};

/// How far, in cells, a line keeps from the walls. That is more than the rounding of its ends.
const MARGIN: f64 = 0.1;
/// The most steps of one attempt, each of a few nanoseconds. Helsinki takes a twentieth of them.
const STEPS: usize = 400_000_000;

pub(super) struct Space<'a> {
    pub area: &'a Area,
    /// For each cell, how many whole cells one can go from anywhere in it and meet no wall.
    leaps: Vec<u8>,
    steps: Cell<usize>,
}

/// The cells east and north to a wall, in half the memory of an [`IVec2`].
pub(super) type Way = [i16; 2];

pub(super) fn widened(way: Way) -> IVec2 {
    way.map(i32::from).into()
}

/// For each cell, the way to the nearest solid one, by Danielsson's two sweeps.
pub(super) fn ways_to_walls(area: &Area) -> Vec<Way> {
    const FAR: Way = [16_000; 2];
    let mut ways = Vec::from_iter(area.is_open.iter().map(|&it| if it { FAR } else { [0; 2] }));
    let (width, height) = (area.size.x as usize, area.size.y as usize);
    let mut relax = |index: usize, steps: &[[i16; 2]]| {
        let length = |way: Way| widened(way).length_squared();
        if area.is_open[index] {
            let mut best = ways[index];
            for &[x, y] in steps {
                let next =
                    index.wrapping_add_signed(isize::from(y) * width as isize + isize::from(x));
                let way = [ways[next][0] + x, ways[next][1] + y];
                best = if length(way) < length(best) { way } else { best };
            }
            ways[index] = best;
        }
    };
    let row = |y: usize| y * width + 1..(y + 1) * width - 1;
    for y in 1..height - 1 {
        row(y).for_each(|index| relax(index, &[[0, -1], [-1, 0], [-1, -1], [1, -1]]));
        row(y).rev().for_each(|index| relax(index, &[[1, 0]]));
    }
    for y in (1..height - 1).rev() {
        row(y).rev().for_each(|index| relax(index, &[[0, 1], [1, 0], [1, 1], [-1, 1]]));
        row(y).for_each(|index| relax(index, &[[-1, 0]]));
    }
    ways
}

impl<'a> Space<'a> {
    pub fn new(area: &'a Area, ways_to_walls: &[Way]) -> Self {
        // From the middles of two cells to their corners is 1.42, and the rest is a margin.
        let leaps =
            ways_to_walls.iter().map(|way| (widened(*way).as_dvec2().length() - 1.75) as u8);
        Self { area, leaps: leaps.collect(), steps: Cell::new(0) }
    }

    /// Counts work that was done.
    pub fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps);
    }

    pub fn check_work(&self) -> Result<(), TooIntricate> {
        TooIntricate::check(self.steps.get(), STEPS)
    }

    /// The last point before a wall, column by column or row by row. `way` is a unit long.
    fn reach(&self, from: DVec2, way: DVec2) -> DVec2 {
        let (major, width) = (usize::from(way.y.abs() > way.x.abs()), self.area.size.x as usize);
        let (strides, minor) = ([1, width], 1 - major);
        let (sign, slope) = (way[major].signum(), way[minor] / way[major].abs());
        let across = |gone: f64| from[minor] + slope * gone;
        let (mut gone, mut steps) = (0.0, 0);
        loop {
            steps += 1;
            let along = from[major] + sign * gone;
            let column = (along + sign * 1e-6) as u32;
            let index = |row: u32| column as usize * strides[major] + row as usize * strides[minor];
            let leap = self.leaps[index(across(gone) as u32)];
            if leap > 1 {
                gone += f64::from(leap) * way[major].abs();
                continue;
            }
            let next = gone + (f64::from(column) + sign.max(0.0) - along).abs();
            let (a, b) = (across(gone), across(next));
            let mut rows = (a.min(b) - MARGIN) as u32..(a.max(b) + MARGIN) as u32 + 1;
            if !rows.all(|row| self.area.is_open[index(row)]) {
                self.spend(2 * steps);
                return from + way * ((gone - MARGIN).max(0.0) / way[major].abs());
            }
            gone = next;
        }
    }

    /// The longest line through a point in a direction, unless the point is at a wall.
    pub fn line(&self, through: DVec2, way: DVec2) -> Option<Segment> {
        let is_open = |corner: &[f64; 2]| {
            let cell = (through + DVec2::from(*corner) * MARGIN).as_ivec2();
            let index = (cell.y * self.area.size.x + cell.x) as usize;
            self.area.is_open.get(index).is_some_and(|&it| it)
        };
        let is_clear = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].iter().all(is_open);
        let way = way.try_normalize().filter(|_| is_clear)?;
        let line = Segment::new(self.reach(through, -way), self.reach(through, way));
        (line.from != line.to).then_some(line)
    }

    /// The longest line through two points, if nothing is between them.
    pub fn line_between(&self, a: DVec2, b: DVec2) -> Option<Segment> {
        self.line(a, b - a).filter(|line| (b - line.from).dot(b - line.to) < 0.0)
    }
}
