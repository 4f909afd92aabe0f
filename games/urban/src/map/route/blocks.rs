//! A grid cut into square blocks, and each block into its connected pieces of open ground.

use std::ops::Range;

use glam::{IVec2, Vec2};

use crate::map::{Grid, MapError};

/// The most pieces in a map. A real city has one or two for each block.
const PIECES: usize = 400_000;
/// Enough room that more does not make a cell a better waypoint.
const ROOM_M: f32 = 2.0;

#[derive(Clone)]
pub(super) struct Blocks {
    /// The cells along a block's side.
    pub side: i32,
    counts: IVec2,
    /// The number of each block's first piece, and last the number of all.
    first: Vec<u32>,
    /// For each cell, 1 + the number of its piece within its block, or 0 if it is solid.
    pieces: Vec<u8>,
}

impl Blocks {
    /// The blocks, and the waypoint of each piece: on good ground, in the open, near the middle.
    pub fn new(grid: &Grid) -> Result<(Self, Vec<Vec2>), MapError> {
        let cells = grid.size().element_product() as usize;
        let side = if grid.cell_m() >= 1.0 && cells <= 1 << 22 { 8 } else { 16 };
        let counts = (grid.size() + side - 1) / side;
        let mut blocks = Self { side, counts, first: Vec::new(), pieces: vec![0; cells] };
        let (mut places, mut stack) = (Vec::new(), Vec::new());
        for block in 0..counts.element_product() {
            let first = places.len();
            blocks.first.push(first as u32);
            let low = IVec2::new(block % counts.x, block / counts.x) * side;
            let (high, middle) = ((low + side).min(grid.size()), (low + side / 2).as_vec2() - 0.5);
            for seed in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| IVec2::new(x, y)))
            {
                let (mark, mut best) = ((places.len() - first + 1) as u8, (f32::MAX, seed));
                let mut reach = |cell: IVec2, stack: &mut Vec<IVec2>| {
                    let inside = cell.cmpge(low).all() && cell.cmplt(high).all();
                    if let Some(index) =
                        grid.index(cell).filter(|_| inside && grid.room_of(cell) > 0)
                        && blocks.pieces[index] == 0
                    {
                        blocks.pieces[index] = mark;
                        stack.push(cell);
                    }
                };
                reach(seed, &mut stack);
                while let Some(cell) = stack.pop() {
                    let room_m = (f32::from(grid.room_of(cell)) * grid.cell_m()).min(ROOM_M);
                    let off = cell.as_vec2().distance_squared(middle) / (side * side) as f32;
                    let flaws = 3.0 * grid.ground_of(cell).dislike() - room_m + off;
                    best = if flaws < best.0 { (flaws, cell) } else { best };
                    for step in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                        reach(cell + step, &mut stack);
                    }
                }
                places.extend((best.0 < f32::MAX).then(|| grid.centre(best.1)));
            }
            if places.len() > PIECES {
                return Err(MapError::new(format_args!("its ground is in over {PIECES} pieces")));
            }
        }
        blocks.first.push(places.len() as u32);
        Ok((blocks, places))
    }

    /// The piece that holds a cell.
    pub fn piece(&self, grid: &Grid, cell: IVec2) -> Option<usize> {
        let own = self.pieces[grid.index(cell)?].checked_sub(1)?;
        let block = cell / self.side;
        Some(self.first[(block.y * self.counts.x + block.x) as usize] as usize + usize::from(own))
    }

    /// The pieces of the blocks that a box of cells touches, row by row.
    pub fn covering(
        &self,
        low: IVec2,
        high: IVec2,
    ) -> impl Iterator<Item = Range<usize>> + use<'_> {
        let [low, high] =
            [low, high].map(|it| (it / self.side).clamp(IVec2::ZERO, self.counts - 1));
        let first = |x, y: i32| self.first[(y * self.counts.x + x) as usize] as usize;
        (low.y..=high.y).map(move |y| first(low.x, y)..first(high.x + 1, y))
    }

    /// The pairs of pieces that touch across a block's side or its corner, each once.
    pub fn neighbours(&self, grid: &Grid) -> Vec<[usize; 2]> {
        let (mut pairs, size, side) = (Vec::new(), grid.size(), self.side);
        let mut pair = |a: IVec2, b: IVec2| {
            let pair = self.piece(grid, a).zip(self.piece(grid, b)).map(<[usize; 2]>::from);
            let is_joined = grid.room_of(a.with_x(b.x)) > 0 && grid.room_of(a.with_y(b.y)) > 0;
            pairs.extend(pair.filter(|pair| is_joined && pairs.last() != Some(pair)));
        };
        let lines = |length: i32| (side..length).step_by(side as usize);
        for x in lines(size.x) {
            (0..size.y).for_each(|y| pair(IVec2::new(x - 1, y), IVec2::new(x, y)));
        }
        for y in lines(size.y) {
            (0..size.x).for_each(|x| pair(IVec2::new(x, y - 1), IVec2::new(x, y)));
            for x in lines(size.x) {
                pair(IVec2::new(x - 1, y - 1), IVec2::new(x, y));
                pair(IVec2::new(x, y - 1), IVec2::new(x - 1, y));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}
