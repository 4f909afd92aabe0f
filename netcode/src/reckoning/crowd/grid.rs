//! A spatial index of one layer, so that a listener looks only at those who are near it.

use std::ops::Range;

use bastide_protocol::Point;

/// The cells are sized for about so many figures each.
const PER_CELL: usize = 2;
const MOST_CELLS_A_SIDE: usize = 128;

/// What a feed must know of a figure to see that it has no news.
#[derive(Clone, Copy, Default)]
pub(super) struct Listing {
    pub place: Point,
    pub slot: u32,
    pub version: u64,
}

/// Listings by square cells, row after row.
#[derive(Default)]
pub(super) struct Grid {
    corner: Point,
    per_m: f32,
    side: usize,
    /// Where each cell's listings begin.
    first: Vec<u32>,
    listings: Vec<Listing>,
}

impl Grid {
    pub fn fill(&mut self, all: impl ExactSizeIterator<Item = Listing> + Clone) {
        let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
        for Listing { place: [x, y], .. } in all.clone() {
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
        }
        self.side = (all.len() / PER_CELL).isqrt().clamp(1, MOST_CELLS_A_SIDE);
        self.corner = low;
        self.per_m = self.side as f32 / (high[0] - low[0]).max(high[1] - low[1]).max(1.0);

        let cell = |it: Listing| self.step(1, it.place[1]) * self.side + self.step(0, it.place[0]);
        let cells: Vec<_> = all.clone().map(cell).collect();
        self.first.clear();
        self.first.resize(self.side * self.side + 2, 0);
        cells.iter().for_each(|&cell| self.first[cell + 2] += 1);
        (1..self.first.len()).for_each(|cell| self.first[cell] += self.first[cell - 1]);
        self.listings.resize(all.len(), Listing::default());
        for (listing, cell) in all.zip(cells) {
            self.listings[self.first[cell + 1] as usize] = listing;
            self.first[cell + 1] += 1;
        }
    }

    /// The column or the row that is nearest to a coordinate.
    fn step(&self, axis: usize, at_m: f32) -> usize {
        (((at_m - self.corner[axis]) * self.per_m) as usize).min(self.side - 1)
    }

    /// The listings of one row that may be within `range_m` of an eye.
    fn strip(&self, row: usize, eyes: &[Point], range_m: f32) -> Range<usize> {
        let middle_m = self.corner[1] + (row as f32 + 0.5) / self.per_m;
        let (mut west_m, mut east_m) = (f32::MAX, f32::MIN);
        for &[x, y] in eyes {
            // A little over half a row, for what rounding has put just beyond one.
            let away_m = ((y - middle_m).abs() - 0.51 / self.per_m).max(0.0);
            if away_m <= range_m {
                let half_m = (range_m * range_m - away_m * away_m).sqrt();
                (west_m, east_m) = (west_m.min(x - half_m), east_m.max(x + half_m));
            }
        }
        if west_m > east_m {
            return 0..0;
        }
        let [west, east] = [west_m, east_m].map(|at_m| row * self.side + self.step(0, at_m));
        self.first[west] as usize..self.first[east + 1] as usize
    }

    /// Runs of listings that hold, once each, all who are within `range_m` of an eye, and some who are not.
    pub fn around<'a>(
        &'a self,
        eyes: &'a [Point],
        range_m: f32,
    ) -> impl Iterator<Item = &'a [Listing]> {
        let is_whole = range_m == f32::INFINITY || self.listings.is_empty();
        let rows = if is_whole {
            0..0
        } else {
            let south_m = eyes.iter().map(|eye| eye[1]).fold(f32::MAX, f32::min) - range_m;
            let north_m = eyes.iter().map(|eye| eye[1]).fold(f32::MIN, f32::max) + range_m;
            self.step(1, south_m)..self.step(1, north_m) + 1
        };
        let strips = rows.map(move |row| &self.listings[self.strip(row, eyes, range_m)]);
        strips.chain(is_whole.then_some(&self.listings[..]))
    }
}

#[cfg(test)]
mod tests {
    use bastide_protocol::Seed;

    use super::{super::contract::apart_m, *};

    #[test]
    fn it_finds_once_each_all_whom_a_scan_finds() {
        let (dice, mut grid) = (&mut Seed::from_number(1).dice(0), Grid::default());
        for (count, width_m) in [(0, 9.0), (1, 9.0), (40, 0.0), (300, 90.0), (5000, 900.0)] {
            let mut place = |width_m: f32| [0, 1].map(|_| dice.between([-width_m, width_m]));
            let listing = |slot| Listing { place: place(width_m), slot, version: 0 };
            let all: Vec<_> = (0..count).map(listing).collect();
            grid.fill(all.iter().copied());
            for trial in 0..200 {
                let eyes: Vec<_> = (0..trial % 4).map(|_| place(1.2 * width_m + 1.0)).collect();
                let range_m = [3.0, 50.0, 130.0][trial % 3];
                let is_near =
                    |it: &&Listing| eyes.iter().any(|&at| apart_m(at, it.place) <= range_m);
                let found = grid.around(&eyes, range_m).flatten().filter(is_near);
                let mut found: Vec<_> = found.map(|it| it.slot).collect();
                found.sort_unstable();
                assert!(found.into_iter().eq(all.iter().filter(is_near).map(|it| it.slot)));
            }
        }
    }
}
