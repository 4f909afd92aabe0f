//! Finds a gap's neighbours without a search.

use bastide_carcassonne::Cell;

/// The side of the square. A board that is wider wraps round, and may hide a gap.
const SIDE: usize = 64;
const STEPS: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// The numbers of gaps, by their cells. What earlier positions have left in it does no harm.
pub(super) struct Grid([u8; SIDE * SIDE]);

impl Grid {
    pub fn new() -> Self {
        Self([0; _])
    }

    #[inline(always)]
    fn place(cell: Cell) -> usize {
        cell.x as usize % SIDE * SIDE + cell.y as usize % SIDE
    }

    #[inline(always)]
    pub fn set(&mut self, cell: Cell, number: usize) {
        self.0[Self::place(cell)] = number as u8;
    }

    /// The one of `gaps` that lies on that `side` of a cell.
    #[inline(always)]
    pub fn beside<'a, T>(
        &self,
        gaps: &'a [T],
        cell_of: impl Fn(&T) -> Cell,
        Cell { x, y }: Cell,
        side: usize,
    ) -> Option<&'a T> {
        let cell = Cell { x: x + STEPS[side].0, y: y + STEPS[side].1 };
        gaps.get(usize::from(self.0[Self::place(cell)])).filter(|gap| cell_of(gap) == cell)
    }
}
