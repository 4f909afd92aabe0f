//! Affine transformations between a raster's cells, a map's coordinates and metres.

/// A point in any plane's coordinates: x or longitude first.
pub(super) type Xy = [f64; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Affine {
    /// Where 0, 0 goes.
    pub origin: Xy,
    /// What a step of 1 along each axis adds.
    pub steps: [Xy; 2],
}

impl Affine {
    /// One that neither turns nor shears.
    pub fn scaling(origin: Xy, [x, y]: Xy) -> Self {
        Self { origin, steps: [[x, 0.0], [0.0, y]] }
    }

    /// From the columns and rows of a raster whose first row is its northern one.
    pub fn north_up([west, south]: Xy, [width, height]: Xy, rows: usize) -> Self {
        Self::scaling([west, south + rows as f64 * height], [width, -height])
    }

    pub fn apply(&self, point: Xy) -> Xy {
        let step = self.step(point);
        [self.origin[0] + step[0], self.origin[1] + step[1]]
    }

    fn step(&self, [x, y]: Xy) -> Xy {
        [0, 1].map(|axis| x * self.steps[0][axis] + y * self.steps[1][axis])
    }

    /// This, followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self { origin: next.apply(self.origin), steps: self.steps.map(|it| next.step(it)) }
    }

    /// The same steps, placed so that `point` goes to 0, 0.
    pub fn zero_at(&self, point: Xy) -> Self {
        Self { origin: self.step(point).map(|it| -it), ..*self }
    }

    pub fn determinant(&self) -> f64 {
        let [[a, b], [c, d]] = self.steps;
        a * d - b * c
    }

    pub fn inverse(&self) -> Self {
        let [[a, b], [c, d]] = self.steps;
        let steps = [[d, -b], [-c, a]].map(|step| step.map(|it| it / self.determinant()));
        Self { origin: [0.0; 2], steps }.zero_at(self.origin)
    }

    /// How long a step along each axis becomes.
    pub fn lengths(&self) -> Xy {
        self.steps.map(|[x, y]| x.hypot(y))
    }
}

/// The least and the greatest of each coordinate.
pub(super) fn extent(points: &[Xy]) -> [Xy; 2] {
    let corner = |pick: fn(f64, f64) -> f64| {
        [0, 1].map(|axis| points.iter().map(|it| it[axis]).reduce(pick).unwrap_or_default())
    };
    [corner(f64::min), corner(f64::max)]
}

/// The middle value, or zero if there is none.
pub(super) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// A point among the others, which a few wild ones do not move.
pub(super) fn middle(points: &[Xy]) -> Xy {
    [0, 1].map(|axis| median(points.iter().map(|it| it[axis])))
}
