//! Ground as a grid of heights.

use bastide_protocol::RuleError;

/// The most heights along one side.
const SIDE: usize = 2049;

/// Heights on a square grid whose south-west corner is the origin. Each cell is two flat
/// triangles, split from its south-east corner to its north-west one.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    pub(crate) cell_m: f32,
    pub(crate) base_m: f32,
    pub(crate) unit_m: f32,
    pub(crate) levels: Vec<u16>,
}

impl Terrain {
    /// Terrain from rows of `columns` heights, the southern row first. Heights are rounded to a
    /// millimetre, or to 1/65535 of their range if that is more.
    pub fn new(columns: usize, cell_m: f32, heights_m: &[f32]) -> Result<Self, RuleError> {
        if !heights_m.iter().all(|height| height.is_finite()) {
            return Err(RuleError::new("a height is not a number"));
        }
        let base_m = heights_m.iter().copied().fold(f32::INFINITY, f32::min);
        let top_m = heights_m.iter().copied().fold(base_m, f32::max);
        let unit_m = ((top_m - base_m) / f32::from(u16::MAX)).max(0.001);
        let levels = heights_m.iter().map(|it| ((it - base_m) / unit_m).round() as u16).collect();
        Self::of_levels(columns, [cell_m, base_m, unit_m], levels)
    }

    pub(crate) fn of_levels(
        columns: usize,
        [cell_m, base_m, unit_m]: [f32; 3],
        levels: Vec<u16>,
    ) -> Result<Self, RuleError> {
        let rows = levels.len().checked_div(columns).unwrap_or(0);
        Self { columns, rows, cell_m, base_m, unit_m, levels }.checked()
    }

    fn checked(self) -> Result<Self, RuleError> {
        let sides = 2..=SIDE;
        if !(sides.contains(&self.columns)
            && self.levels.len().is_multiple_of(self.columns)
            && sides.contains(&self.rows()))
        {
            return Err(RuleError::new(format!("terrain is a grid with sides of 2 to {SIDE}")));
        }
        if !(0.1..=50.0).contains(&self.cell_m) {
            return Err(RuleError::new("a cell of terrain is 0.1 to 50 m wide"));
        }
        if !((0.0..=0.1).contains(&self.unit_m) && self.base_m.abs() <= 10_000.0) {
            return Err(RuleError::new(
                "terrain starts within 10 km of zero and rises 6 km at most",
            ));
        }
        Ok(self)
    }

    /// The heights from west to east.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The heights from south to north.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The distance between two neighbouring heights.
    pub fn cell_m(&self) -> f32 {
        self.cell_m
    }

    /// The north-east corner.
    pub fn extent_m(&self) -> [f32; 2] {
        [self.columns(), self.rows()].map(|side| (side - 1) as f32 * self.cell_m)
    }

    /// The height at a corner of the grid.
    #[inline]
    pub fn corner(&self, column: usize, row: usize) -> f32 {
        self.base_m + self.unit_m * f32::from(self.levels[row * self.columns + column])
    }

    /// The height at a point. Outside the grid it is that of the nearest edge.
    #[inline]
    pub fn height(&self, [x, y]: [f32; 2]) -> f32 {
        let split = |at: f32, side: usize| {
            let cells = (at / self.cell_m).max(0.0).min((side as i32 - 1) as f32);
            let cell = (cells as i32).min(side as i32 - 2);
            (cell as usize, cells - cell as f32)
        };
        let ((column, east), (row, north)) = (split(x, self.columns), split(y, self.rows()));
        let (south_east, north_west) = (self.corner(column + 1, row), self.corner(column, row + 1));
        if east + north <= 1.0 {
            self.corner(column, row) * (1.0 - east - north) + south_east * east + north_west * north
        } else {
            self.corner(column + 1, row + 1) * (east + north - 1.0)
                + south_east * (1.0 - north)
                + north_west * (1.0 - east)
        }
    }
}
