//! What lines must cover: the discs on the medial axis that touch walls on opposite sides.

use glam::{DVec2, IVec2};

use super::{
    TooIntricate,
    area::Area,
    space::{Way, widened},
};

/// Two walls are opposite if the cosine between the ways to them is below this: 139°. So a street
/// has discs, and the corner of a square has none.
const OPPOSITE: f64 = -0.75;
/// No disc has its middle within this share of a larger one's radius.
const SPACING: f64 = 0.7;
/// The most cells on the medial axis.
const AXIS_CELLS: usize = 600_000;

#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub middle: DVec2,
    pub radius: f64,
    /// The direction of its street, a unit long.
    pub way: DVec2,
}

impl Disc {
    /// About how many cells of street it stands for.
    pub fn length(&self) -> f64 {
        (SPACING * self.radius).max(1.0)
    }
}

/// The disc between an open cell and a neighbour, if their nearest walls are opposite.
fn between(area: &Area, ways: &[Way], [here, there]: [usize; 2], step: IVec2) -> Option<Disc> {
    let (a, b) = (widened(ways[here]), widened(ways[there]));
    let b = if area.is_open[there] { b } else { step };
    if a.dot(b) >= 0 {
        return None;
    }
    let ((a, a_length), (b, b_length)) =
        (a.as_dvec2().normalize_and_length(), b.as_dvec2().normalize_and_length());
    let b_length = if area.is_open[there] { b_length } else { 0.0 };
    // The axis is where the two walls are equally far.
    let share = ((1.0 + b_length - a_length) / 2.0).clamp(0.0, 1.0);
    let is_between = (a - b).dot(step.as_dvec2()) < 0.0;
    (is_between && a.dot(b) < OPPOSITE).then(|| Disc {
        middle: area.middle(here) + step.as_dvec2() * share,
        radius: a_length.max(b_length) - 0.5,
        way: (a - b).perp().normalize(),
    })
}

/// Whether walls are as near ahead of a disc and behind it as at its sides. It is then in the middle
/// of a crossing or a square, and tells no direction.
fn is_enclosed(area: &Area, ways: &[Way], disc: &Disc) -> bool {
    let is_closing = |sign: f64| {
        let cell = (disc.middle + disc.way * sign * disc.radius / 2.0).as_ivec2();
        let way = widened(ways[(cell.y * area.size.x + cell.x) as usize]).as_dvec2();
        way.dot(disc.way) * sign > 0.8 * way.length() && way.length() < disc.radius + 0.5
    };
    is_closing(1.0) && is_closing(-1.0)
}

/// The largest first. They overlap along every street.
pub(super) fn discs(area: &Area, ways_to_walls: &[Way]) -> Result<Vec<Disc>, TooIntricate> {
    let (mut discs, mut count) = (Vec::new(), 0);
    for here in (0..area.is_open.len()).filter(|&it| area.is_open[it]) {
        let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let mut sides = area.neighbours(here).into_iter().zip(steps);
        let disc =
            sides.find_map(|(there, step)| between(area, ways_to_walls, [here, there], step));
        let disc = disc.filter(|it| !is_enclosed(area, ways_to_walls, it));
        count += usize::from(disc.is_some());
        discs.extend(disc.filter(|_| count <= AXIS_CELLS));
    }
    TooIntricate::check(count, AXIS_CELLS)?;
    discs.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let mut is_taken = vec![false; area.is_open.len()];
    discs.retain(|disc| {
        let (cell, width) = (disc.middle.as_ivec2(), area.size.x);
        let is_new = !is_taken[(cell.y * width + cell.x) as usize];
        // A square of this half side has the area of the circle.
        let half = (0.88 * SPACING * disc.radius) as i32;
        let (low, high) = ((cell - half).max(IVec2::ZERO), (cell + half).min(area.size - 1));
        for y in (low.y..=high.y).filter(|_| is_new) {
            is_taken[(y * width + low.x) as usize..=(y * width + high.x) as usize].fill(true);
        }
        is_new
    });
    Ok(discs)
}
