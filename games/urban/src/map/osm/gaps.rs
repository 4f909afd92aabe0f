//! Closes the gaps in an outline.
//!
//! Each loose end is joined to another, or led out of the area that the file covers, whichever
//! invents less shore and crosses fewer streets. What is led out is closed round a frame that holds
//! everything. That settles the rings' even-odd fill but for which side is which.

use glam::DVec2;
use rstar::{RTree, primitives::GeomWithData};

use super::{
    extract::OVERHANG_M,
    geometry::{Obstacles, Rect, Ring, Segment, length_m, segments},
    outline::Outline,
};

/// How many metres of invented shore are as unlikely as one that crosses a street, or a shore.
const STREET_M: f64 = 100.0;
const SHORE_M: f64 = 1000.0;
/// A metre that goes straight on counts as this much of one that turns.
const STRAIGHT_ON: f64 = 0.3;
/// A metre just outside the covered area counts as this much of one inside it.
const OUTSIDE: f64 = 0.05;
/// A line is straight while it keeps this near to the direction of its end.
const STRAIGHT_M: f64 = 2.0;
/// A loose end may be joined to this many of the nearest.
const NEIGHBOURS: usize = 8;

/// Rings that hold all of an outline.
pub(super) struct Closed {
    pub rings: Vec<Ring>,
    /// The segments that were invented, but for those round the frame.
    pub guesses: Vec<Segment>,
}

/// A piece's start has twice the piece's number, and its end the next.
struct End {
    at: DVec2,
    /// The direction in which the piece would go on.
    heading: DVec2,
    /// How long it has kept that direction.
    straight_m: f64,
}

impl End {
    fn new(at: DVec2, inward: impl Iterator<Item = DVec2> + Clone) -> Self {
        let heading = inward.clone().find_map(|it| (at - it).try_normalize()).unwrap_or_default();
        let straight = inward.take_while(|&it| heading.perp_dot(at - it).abs() < STRAIGHT_M);
        Self { at, heading, straight_m: straight.last().map_or(0.0, |it| it.distance(at)) }
    }
}

/// Where shores are closed.
pub(super) struct Surroundings<'a> {
    pub covered: Rect,
    /// It holds the covered area, the map and the outline.
    pub frame: Rect,
    pub streets: &'a Obstacles,
}

/// The ways in which the loose ends of one outline could be closed.
pub(super) struct Gaps<'a> {
    outline: &'a Outline,
    ends: Vec<End>,
    /// Pairs of ends, the likeliest first, each with its cost.
    joins: Vec<([usize; 2], f64)>,
    /// For each end, the best point of the frame to lead it to, and the cost. Empty if none is led.
    exits: Vec<(DVec2, f64)>,
    frame: Rect,
}

impl Surroundings<'_> {
    fn penalty_m(&self, shores: &Obstacles, segment: Segment) -> f64 {
        self.covered.cut(segment).map_or(0.0, |it| {
            STREET_M * self.streets.crossings(it) as f64 + SHORE_M * shores.crossings(it) as f64
        })
    }

    fn exit(&self, shores: &Obstacles, end: &End) -> (DVec2, f64) {
        let far_m = 2.0 * self.frame.low.distance(self.frame.high);
        let ways = [end.heading, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        let exits = ways.into_iter().filter(|way| *way != DVec2::ZERO).filter_map(|way| {
            let ray = self.frame.cut([end.at, end.at + way * far_m])?;
            let [inside_m, near_m] = [self.covered, self.covered.grown(OVERHANG_M)]
                .map(|area| area.cut(ray).map_or(0.0, length_m));
            let weight = match way == end.heading {
                true if inside_m <= end.straight_m => STRAIGHT_ON * STRAIGHT_ON,
                true => STRAIGHT_ON,
                false => 1.0,
            };
            let (length_m, penalty_m) = (inside_m + OUTSIDE * near_m, self.penalty_m(shores, ray));
            Some((length_m * weight + penalty_m, (ray[1], length_m + penalty_m)))
        });
        exits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or((end.at, 0.0), |(_, exit)| exit)
    }
}

/// The corners on the shorter way round a frame from one point of its edge to another.
fn corners_between(frame: Rect, from: DVec2, to: DVec2) -> Vec<DVec2> {
    let side = |point: DVec2| {
        let (low, high) = ((point - frame.low).abs(), (frame.high - point).abs());
        let distances = [low.y, high.x, high.y, low.x];
        (0..4).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(0)
    };
    let (corners, side, turns) = (frame.corners(), side(from), (side(to) + 4 - side(from)) % 4);
    match turns {
        3 => vec![corners[side]],
        _ => (1..=turns).map(|turn| corners[(side + turn) % 4]).collect(),
    }
}

impl<'a> Gaps<'a> {
    /// If `is_directed`, the end of a piece is joined only to a start. Without `surroundings`, no
    /// end is led out.
    pub fn new(
        outline: &'a Outline,
        is_directed: bool,
        surroundings: Option<&Surroundings>,
    ) -> Self {
        let ends = outline.pieces.iter().flat_map(|it| {
            let points = it.iter().copied();
            [End::new(it[0], points.clone()), End::new(it[it.len() - 1], points.rev())]
        });
        let ends: Vec<_> = ends.collect();
        let frame = surroundings.map_or(Rect::sized(DVec2::ZERO), |it| it.frame);
        let around = surroundings.map(|it| {
            let shores = outline.segments().filter(|&segment| it.covered.cut(segment).is_some());
            (it, Obstacles::new(shores.collect()))
        });
        let exits =
            around.iter().flat_map(|(it, shores)| ends.iter().map(|end| it.exit(shores, end)));
        let exits = exits.collect();
        let join = |pair: [usize; 2]| {
            let [a, b] = pair.map(|index| &ends[index]);
            let (way, length_m) = (b.at - a.at).normalize_and_length();
            let is_straight_on = way.dot(a.heading) > 0.7 && way.dot(b.heading) < -0.7;
            let penalty_m =
                around.as_ref().map_or(0.0, |(it, shores)| it.penalty_m(shores, [a.at, b.at]));
            (pair, length_m * if is_straight_on { STRAIGHT_ON } else { 1.0 } + penalty_m)
        };
        let points =
            ends.iter().enumerate().map(|(index, it)| GeomWithData::new(it.at.to_array(), index));
        let tree = RTree::bulk_load(points.collect());
        let near = ends.iter().enumerate().flat_map(|(index, end)| {
            let others = tree.nearest_neighbor_iter(end.at.to_array()).take(NEIGHBOURS);
            others.map(|it| it.data).chain([index ^ 1]).map(move |other| [index, other])
        });
        let mut near: Vec<_> =
            near.filter(|[a, b]| a != b && (!is_directed || a % 2 != b % 2)).map(join).collect();
        near.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        let successors =
            outline.successors.iter().map(|[first, next]| join([2 * first + 1, 2 * next]));
        let joins = successors.chain(near).collect();
        Self { outline, ends, joins, exits, frame }
    }

    /// For each end, the one that it is joined to.
    fn partners(&self, closing: Closing) -> Vec<Option<usize>> {
        let mut partners = vec![None; self.ends.len()];
        // For each loose end, the other end of its line and the line's length.
        let lengths_m =
            self.outline.pieces.iter().map(|it| segments(it).map(length_m).sum::<f64>());
        let mut lines: Vec<_> =
            lengths_m.flat_map(|it| [it, it]).enumerate().map(|(end, it)| (end ^ 1, it)).collect();
        for &([a, b], cost_m) in &self.joins {
            let gap_m = self.ends[a].at.distance(self.ends[b].at);
            let ((far_a, a_m), (far_b, b_m)) = (lines[a], lines[b]);
            let is_likely = match closing {
                Closing::Across => true,
                Closing::Cheapest { ring_gap } => {
                    cost_m <= self.exits[a].1 + self.exits[b].1 + STRAIGHT_M
                        && (far_a != b || gap_m <= ring_gap * a_m)
                }
            };
            if is_likely && partners[a].is_none() && partners[b].is_none() {
                (partners[a], partners[b]) = (Some(b), Some(a));
                (lines[far_a], lines[far_b]) = ((far_b, a_m + b_m), (far_a, a_m + b_m));
            }
        }
        partners
    }

    pub fn close(&self, closing: Closing) -> Closed {
        let closing = if self.exits.is_empty() { Closing::Across } else { closing };
        let (partners, pieces) = (self.partners(closing), &self.outline.pieces);
        let mut closed = Closed { rings: self.outline.rings.clone(), guesses: Vec::new() };
        let mut is_used = vec![false; pieces.len()];
        let loose = (0..partners.len()).filter(|&end| partners[end].is_none());
        for first in loose.chain(0..partners.len()) {
            let (mut ring, mut next, mut last) = (Vec::new(), Some(first), first);
            while let Some(end) = next.filter(|end| !is_used[end / 2]) {
                closed.guesses.extend(ring.last().map(|&from| [from, self.ends[end].at]));
                match end % 2 {
                    0 => ring.extend(&pieces[end / 2]),
                    _ => ring.extend(pieces[end / 2].iter().rev()),
                }
                (is_used[end / 2], last, next) = (true, end ^ 1, partners[end ^ 1]);
            }
            if ring.is_empty() {
                continue;
            }
            let [from, to] = [last, first].map(|end| self.ends[end].at);
            if next.is_some() || matches!(closing, Closing::Across) {
                closed.guesses.push([from, to]);
            } else {
                let [out, back] = [last, first].map(|end| self.exits[end].0);
                closed.guesses.extend([[from, out], [back, to]]);
                ring.extend(
                    [vec![out], corners_between(self.frame, out, back), vec![back]].concat(),
                );
            }
            closed.rings.push(ring);
        }
        closed
    }
}

/// How to choose between joining ends and leading them out.
#[derive(Clone, Copy)]
pub(super) enum Closing {
    /// Whichever costs less, but a line becomes a ring only across a gap of at most this share of
    /// its own length.
    Cheapest { ring_gap: f64 },
    /// Every end is joined.
    Across,
}
