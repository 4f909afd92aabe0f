//! Space syntax: a map's axial lines, the graph of their crossings, and how central each line is.
//!
//! ```
//! let town = bastide_urban::Map::named("millbrook")?;
//! let lines = &town.syntax().lines;
//! let high_street = lines.iter().min_by_key(|line| line.total_depth).unwrap();
//! assert!(high_street.length_m() > 200.0);
//! # Ok::<(), bastide_urban::map::MapError>(())
//! ```
//!
//! Only sums, products, quotients and square roots choose the lines, so they are the same on every
//! machine.

mod area;
mod blocks;
mod cover;
mod discs;
mod graph;
mod links;
mod measures;
mod picture;
mod segment;
mod space;

use glam::{DVec2, Vec2};
pub use measures::{correlation, quantiles};
use serde::Serialize;
use ts_rs::TS;

use self::{area::Area, graph::Graph, segment::Segment, space::Space};
use super::{Grid, Map};

/// The most lines.
const LINES: usize = 16_000;
/// How many of the lines nearest to a point are tried for one that can be walked to.
const NEAR_LINES: usize = 16;

/// An area is past a limit. About this share of it would not be.
struct TooIntricate(f64);

impl TooIntricate {
    const BY_A_LITTLE: Self = Self(1.0);

    fn check(count: usize, most: usize) -> Result<(), Self> {
        if count <= most { Ok(()) } else { Err(Self(most as f64 / count as f64)) }
    }
}

/// Which lines count for a line's integration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Radius {
    /// All of them.
    Global,
    /// Those at most three changes of line away.
    Three,
}

/// A straight line along which one can see and walk, from wall to wall.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct AxialLine {
    /// Its western end, in metres east and north.
    pub from: [f64; 2],
    /// Its other end.
    pub to: [f64; 2],
    /// How many lines it meets.
    pub connectivity: u32,
    /// The sum of the fewest changes of line that lead to each other line.
    pub total_depth: u32,
    /// Hillier and Hanson's 1 / RRA: high if all other lines are few changes away.
    pub integration: f64,
    /// The same among the lines that are at most three changes away.
    pub integration_r3: f64,
    /// The numbers of the lines that it meets, in order.
    pub meets: Vec<u32>,
}

impl AxialLine {
    fn segment(&self) -> Segment {
        Segment { from: self.from.into(), to: self.to.into() }
    }

    /// Its integration at a radius.
    pub fn integration_at(&self, radius: Radius) -> f64 {
        match radius {
            Radius::Global => self.integration,
            Radius::Three => self.integration_r3,
        }
    }

    /// From end to end.
    pub fn length_m(&self) -> f64 {
        self.segment().way().length()
    }

    /// Its point that is nearest to another.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        self.segment().nearest(point.as_dvec2()).as_vec2()
    }

    /// Where it meets another, if it does.
    pub fn crossing(&self, other: &Self) -> Option<Vec2> {
        self.segment().crossing(&other.segment()).map(|at| at.as_vec2())
    }
}

/// The axial map of a city's connected streets.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Syntax {
    /// The longest first. Each can be reached from every other.
    pub lines: Vec<AxialLine>,
    /// How well what one sees tells where one is: r² of connectivity with integration.
    pub intelligibility: f64,
    /// r² of integration at radius 3 with global integration.
    pub synergy: f64,
    /// The side of the cells in which the lines were sought. A narrower gap counts as closed.
    pub cell_m: f64,
    /// The share of the connected streets that was analysed. Of a map that is past a limit, it is
    /// the part round the middle.
    pub coverage: f64,
}

/// The lines, and those that each meets.
fn axial_map(area: &Area) -> Result<(Vec<Segment>, Vec<Vec<u32>>), TooIntricate> {
    let ways_to_walls = space::ways_to_walls(area);
    let (space, discs) = (Space::new(area, &ways_to_walls), discs::discs(area, &ways_to_walls)?);
    drop(ways_to_walls);
    let mut graph = Graph::new(&space)?;
    cover::cover(&space, &discs)?.into_iter().try_for_each(|line| graph.add(line))?;
    if graph.lines.is_empty() {
        let line = space.line(area.middle(area.start), DVec2::X);
        line.into_iter().try_for_each(|line| graph.add(line))?;
    }
    links::complete(&mut graph)?;
    Ok((graph.lines, graph.meets))
}

impl Syntax {
    /// Analyses a map. [`Map::syntax`] does so once, and keeps the result.
    pub fn of(map: &Map) -> Self {
        let mut area = Area::of(map);
        let (segments, meets) = loop {
            match axial_map(&area) {
                Ok(found) => break found,
                Err(TooIntricate(share)) => {
                    area.keep((area.open_cells as f64 * share / 3.0) as usize + 1)
                }
            }
        };
        let mut order = Vec::from_iter(0..segments.len());
        order.sort_by_key(|&it| std::cmp::Reverse(segments[it].way().length_squared().to_bits()));
        let mut numbers = vec![0; order.len()];
        (0..).zip(&order).for_each(|(number, &line)| numbers[line] = number);
        let depths = measures::depths(&meets);
        let line = |&index: &usize| {
            let (Segment { from, to }, [global, local]) = (segments[index], depths[index]);
            let mut meets = Vec::from_iter(meets[index].iter().map(|&it| numbers[it as usize]));
            meets.sort_unstable();
            AxialLine {
                from: area.in_metres(map.grid(), from).into(),
                to: area.in_metres(map.grid(), to).into(),
                connectivity: meets.len() as u32,
                total_depth: global.total,
                integration: global.integration(),
                integration_r3: local.integration(),
                meets,
            }
        };
        let lines = Vec::from_iter(order.iter().map(line));
        let fit = |local: fn(&AxialLine) -> f64| {
            let r =
                correlation(&Vec::from_iter(lines.iter().map(|it| [local(it), it.integration])));
            r * r
        };
        Self {
            intelligibility: fit(|it| it.connectivity.into()),
            synergy: fit(|it| it.integration_r3),
            cell_m: area.cell_m(map.grid()),
            coverage: area.coverage(map),
            lines,
        }
    }

    /// For each line, the share of all that are less integrated, with half of those that are as much.
    pub fn quantiles(&self, radius: Radius) -> Vec<f64> {
        quantiles(&Vec::from_iter(self.lines.iter().map(|it| it.integration_at(radius))))
    }

    /// The number of the line that is nearest to a point and in a straight walk from it, or else of
    /// the nearest of all.
    pub fn line_at(&self, grid: &Grid, point: Vec2) -> Option<usize> {
        let away = |line: &AxialLine| line.nearest(point).distance_squared(point).to_bits();
        let mut near = Vec::from_iter(self.lines.iter().map(away).zip(0..));
        if near.len() > NEAR_LINES {
            near.select_nth_unstable(NEAR_LINES);
            near.truncate(NEAR_LINES);
        }
        near.sort_unstable();
        let is_in_reach = |&&(_, line): &&(u32, usize)| {
            let foot = self.lines[line].nearest(point);
            grid.reach(point, foot) == foot
        };
        near.iter().find(is_in_reach).or(near.first()).map(|&(_, line)| line)
    }

    /// About how many bytes of memory that of a map takes, with so many waypoints in its
    /// streets. It is known before the analysis, so a map's footprint never changes.
    pub(super) fn footprint(waypoints: usize) -> usize {
        size_of::<AxialLine>() * waypoints.min(LINES)
    }
}
