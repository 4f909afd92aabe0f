//! Rectangles, segments and rings in the plane, in metres. Rings are filled by the even-odd rule.

use std::ops::Range;

use glam::DVec2;
use rstar::{
    AABB, RTree, SelectionFunction,
    primitives::{GeomWithData, Rectangle},
};

pub(super) type Segment = [DVec2; 2];
/// Its last point is joined to its first.
pub(super) type Ring = Vec<DVec2>;

pub(super) fn segments(line: &[DVec2]) -> impl Iterator<Item = Segment> + Clone {
    line.array_windows().copied()
}

pub(super) fn edges(ring: &[DVec2]) -> impl Iterator<Item = Segment> + Clone {
    segments(ring).chain(ring.last().zip(ring.first()).map(|(&a, &b)| [a, b]))
}

pub(super) fn length_m([a, b]: Segment) -> f64 {
    a.distance(b)
}

/// Positive if the ring runs anticlockwise.
pub(super) fn area_m2(ring: &[DVec2]) -> f64 {
    segments(ring).map(|[a, b]| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}

/// A point just to the right of a segment's middle.
pub(super) fn right_of([a, b]: Segment) -> DVec2 {
    a.midpoint(b) - (b - a).normalize_or_zero().perp() * 0.001
}

/// At most `count` points at even steps along segments, and none closer than a metre.
pub(super) fn spread(segments: &[Segment], count: usize) -> Vec<DVec2> {
    let step_m = (segments.iter().copied().map(length_m).sum::<f64>() / count as f64).max(1.0);
    let (mut points, mut next_m) = (Vec::new(), step_m / 2.0);
    for &[a, b] in segments {
        let length_m = a.distance(b);
        while next_m < length_m {
            points.push(a.lerp(b, next_m / length_m));
            next_m += step_m;
        }
        next_m -= length_m;
    }
    points
}

#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub low: DVec2,
    pub high: DVec2,
}

impl Rect {
    pub fn sized(extent: DVec2) -> Self {
        Self { low: DVec2::ZERO, high: extent }
    }

    pub fn around(points: impl Iterator<Item = DVec2>) -> Option<Self> {
        points.map(|point| Self { low: point, high: point }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn grown(self, by_m: f64) -> Self {
        Self { low: self.low - by_m, high: self.high + by_m }
    }

    /// Whether it meets the rectangle round some points.
    pub fn touches(self, points: impl Iterator<Item = DVec2>) -> bool {
        Self::around(points)
            .is_some_and(|it| it.low.cmple(self.high).all() && self.low.cmple(it.high).all())
    }

    /// Anticlockwise from the south-west.
    pub fn corners(self) -> [DVec2; 4] {
        [self.low, self.low.with_x(self.high.x), self.high, self.low.with_y(self.high.y)]
    }

    /// The part of a segment that is inside.
    pub fn cut(self, [a, b]: Segment) -> Option<Segment> {
        let (mut enters, mut leaves) = (0f64, 1f64);
        for axis in 0..2 {
            let step = b[axis] - a[axis];
            let [low, high] = [self.low, self.high].map(|side| side[axis] - a[axis]);
            if step != 0.0 {
                enters = enters.max((low / step).min(high / step));
                leaves = leaves.min((low / step).max(high / step));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enters <= leaves).then(|| [a.lerp(b, enters), a.lerp(b, leaves)])
    }

    /// A ring that fills the same part of the rectangle, and nothing outside it.
    pub fn clip(self, mut ring: Ring) -> Ring {
        for (axis, side, inward) in
            [(0, self.low, 1.0), (1, self.low, 1.0), (0, self.high, -1.0), (1, self.high, -1.0)]
        {
            let depth = |point: DVec2| (point[axis] - side[axis]) * inward;
            let mut kept = Vec::new();
            for [a, b] in edges(&ring) {
                kept.extend((depth(a) >= 0.0).then_some(a));
                if (depth(a) >= 0.0) != (depth(b) >= 0.0) {
                    kept.push(a.lerp(b, depth(a) / (depth(a) - depth(b))));
                }
            }
            ring = kept;
        }
        ring
    }
}

/// Points that are tested against rings all at once, each with a value.
pub(super) struct Probes<T>(Vec<(DVec2, T)>);

impl<T> Probes<T> {
    pub fn new(points: impl Iterator<Item = (DVec2, T)>) -> Self {
        let mut points: Vec<_> = points.collect();
        points.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        Self(points)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The values of those that the rings fill. An edge meets only the points level with it.
    pub fn inside(&self, rings: &[Ring]) -> impl Iterator<Item = &T> {
        let level = |y: f64| self.0.partition_point(|it| it.0.y < y);
        let span = Rect::around(rings.iter().flatten().copied());
        let (first, end) = span.map_or((0, 0), |it| (level(it.low.y), level(it.high.y)));
        let mut is_inside = vec![false; end - first];
        for [a, b] in rings.iter().flat_map(|ring| edges(ring)) {
            for index in level(a.y.min(b.y))..level(a.y.max(b.y)) {
                let point = self.0[index].0;
                is_inside[index - first] ^= point.x < a.lerp(b, (point.y - a.y) / (b.y - a.y)).x;
            }
        }
        self.0[first..end].iter().zip(is_inside).filter_map(|(it, is)| is.then_some(&it.1))
    }
}

/// Segments that follow each other, and the rectangle round them.
type Run = GeomWithData<Rectangle<[f64; 2]>, Range<usize>>;

/// Segments, indexed to count those that another crosses.
pub(super) struct Obstacles {
    segments: Vec<Segment>,
    runs: RTree<Run>,
}

/// Selects the runs whose rectangles a segment meets.
struct Along(Segment);

impl SelectionFunction<Run> for Along {
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 2]>) -> bool {
        Rect { low: envelope.lower().into(), high: envelope.upper().into() }.cut(self.0).is_some()
    }
}

impl Obstacles {
    /// Counting stops here, which bounds its cost.
    const MOST: usize = 32;
    const RUN: usize = 32;

    pub fn new(segments: Vec<Segment>) -> Self {
        let lines = segments.chunk_by(|a, b| a[1].abs_diff_eq(b[0], 0.001));
        let runs = lines.flat_map(|line| line.chunks(Self::RUN)).scan(0, |end, run| {
            let Rect { low, high } = Rect::around(run.iter().flatten().copied())?;
            *end += run.len();
            Some(Run::new(Rectangle::from_corners(low.into(), high.into()), *end - run.len()..*end))
        });
        Self { runs: RTree::bulk_load(runs.collect()), segments }
    }

    /// Segments that only touch do not cross.
    pub fn crossings(&self, segment: Segment) -> usize {
        let parts = |[a, b]: Segment, [c, d]: Segment| {
            (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < -1e-6
        };
        let runs = self.runs.locate_with_selection_function(Along(segment));
        let near = runs.flat_map(|run| &self.segments[run.data.clone()]);
        near.filter(|&&it| parts(segment, it) && parts(it, segment)).take(Self::MOST).count()
    }
}
