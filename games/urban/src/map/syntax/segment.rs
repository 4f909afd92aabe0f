//! Straight segments in the cells of a [`Space`](super::space::Space), and an index of what lies near one.

use glam::{DVec2, IVec2};

/// Ends are rounded to this many parts of a cell, so that whether two segments meet is exact.
const PARTS: f64 = 64.0;
/// The cells along the side of a bucket.
const BUCKET: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

impl Segment {
    /// Its ends are rounded, and the western comes first.
    pub fn new(a: DVec2, b: DVec2) -> Self {
        let [a, b] = [a, b].map(|it| (it * PARTS + 0.5).as_ivec2().as_dvec2() / PARTS);
        if (a.x, a.y) <= (b.x, b.y) { Self { from: a, to: b } } else { Self { from: b, to: a } }
    }

    pub fn way(&self) -> DVec2 {
        self.to - self.from
    }

    /// Positive on the left, and in proportion to the distance.
    pub fn side(&self, point: DVec2) -> f64 {
        self.way().perp_dot(point - self.from)
    }

    /// Its point that is nearest to another.
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        let share = (point - self.from).dot(self.way()) / self.way().length_squared().max(1e-12);
        self.from + self.way() * share.clamp(0.0, 1.0)
    }

    /// A point that the two have in common, if there is one.
    pub fn crossing(&self, other: &Self) -> Option<DVec2> {
        let (a, b) = (other.side(self.from), other.side(self.to));
        if a * b > 0.0 || self.side(other.from) * self.side(other.to) > 0.0 {
            return None;
        }
        if a != b {
            return Some(self.from + self.way() * (a / (a - b)));
        }
        let holds = |it: &Self, point: DVec2| (point - it.from).dot(point - it.to) <= 0.0;
        [self.from, other.from].into_iter().find(|&end| holds(self, end) && holds(other, end))
    }
}

/// Numbered things, by the square buckets of cells that they touch.
pub(super) struct Buckets {
    counts: IVec2,
    buckets: Vec<Vec<u32>>,
    /// The last search that gave each thing.
    given: Vec<u32>,
    searches: u32,
}

/// Calls `visit` with each bucket that a segment touches.
fn touched(counts: IVec2, segment: &Segment, mut visit: impl FnMut(usize)) {
    const SLACK: f64 = 1e-6;
    let (from, to) = (segment.from / BUCKET, segment.to / BUCKET);
    let slope = (to.x > from.x).then(|| (to.y - from.y) / (to.x - from.x));
    for column in from.x as i32..=to.x as i32 {
        let sides = [from.x.max(column.into()), to.x.min((column + 1).into())];
        let [a, b] = slope.map_or([from.y, to.y], |it| sides.map(|x| from.y + (x - from.x) * it));
        let rows = (a.min(b) - SLACK) as i32..=((a.max(b) + SLACK) as i32).min(counts.y - 1);
        rows.for_each(|row| visit((row * counts.x + column) as usize));
    }
}

impl Buckets {
    pub fn new(cells: IVec2) -> Self {
        let counts = cells / BUCKET as i32 + 1;
        let buckets = vec![Vec::new(); counts.element_product() as usize];
        Self { counts, buckets, given: Vec::new(), searches: 0 }
    }

    /// Adds the next thing.
    pub fn push_disc(&mut self, middle: DVec2, radius: f64) {
        let [low, high] = [middle - radius, middle + radius]
            .map(|it| (it / BUCKET).as_ivec2().clamp(IVec2::ZERO, self.counts - 1));
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            self.buckets[(y * self.counts.x + x) as usize].push(self.given.len() as u32);
        }
        self.given.push(0);
    }

    /// Adds the next thing.
    pub fn push_segment(&mut self, segment: &Segment) {
        touched(self.counts, segment, |it| self.buckets[it].push(self.given.len() as u32));
        self.given.push(0);
    }

    /// Calls `visit` once with each thing that may touch a segment. Gives how many it looked at.
    pub fn along(&mut self, segment: &Segment, mut visit: impl FnMut(usize)) -> usize {
        let mut looked_at = 0;
        self.searches += 1;
        touched(self.counts, segment, |bucket| {
            looked_at += 1 + self.buckets[bucket].len();
            for &thing in &self.buckets[bucket] {
                let given = &mut self.given[thing as usize];
                if std::mem::replace(given, self.searches) != self.searches {
                    visit(thing as usize);
                }
            }
        });
        looked_at
    }
}
