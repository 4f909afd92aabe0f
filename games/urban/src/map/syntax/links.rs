//! Adds the lines that make the graph connected, and that close the ring round every block.
//!
//! A flood spreads from all lines at once. Wherever two of its fronts meet there is a way from one
//! line to another, and every ring of the streets is made of such ways and of the lines.

use std::collections::{HashSet, VecDeque};

use bastide_protocol::Seed;
use glam::DVec2;

use super::{TooIntricate, area::Area, graph::Graph, segment::Segment};

/// A single line is sought in four times so many directions.
const FAN: i32 = 12;
const NO_LINE: u16 = u16::MAX;
/// In place of a side, for a cell that its line runs through.
const ON_LINE: u8 = 4;

/// How the flood came to a cell.
#[derive(Clone, Copy)]
struct Reached {
    line: u16,
    /// Which of the cell's neighbours it came from.
    side: u8,
    /// The XOR of the keys of the rays that it crossed since the line's start. Two ways between the
    /// same lines pass the blocks on the same sides if these are equal, so only one is looked at.
    rays: u32,
}

struct Flood<'a> {
    area: &'a Area,
    cells: Vec<Reached>,
    /// For each column, the row and a random key of each block whose ray runs down its west side.
    rays: Vec<Vec<(i32, u32)>>,
    queue: VecDeque<usize>,
}

/// Where a line crosses the middle of the column, or if it is steep the row, that holds a point.
fn anchor(line: &Segment, point: DVec2) -> DVec2 {
    let (way, major) = (line.way(), line.way().abs().max_position());
    line.from + way * ((point[major].floor() + 0.5 - line.from[major]) / way[major])
}

impl<'a> Flood<'a> {
    fn new(graph: &Graph<'a>) -> Self {
        let (area, dice) = (graph.space.area, &mut Seed::from_number(0).dice(0));
        let mut rays = vec![Vec::new(); area.size.x as usize];
        for point in &graph.blocks.points {
            rays[point.x as usize].push((point.y as i32, dice.below(u32::MAX)));
        }
        let cells = vec![Reached { line: NO_LINE, side: ON_LINE, rays: 0 }; area.is_open.len()];
        let mut flood = Self { area, cells, rays, queue: VecDeque::new() };
        (0..).zip(&graph.lines).for_each(|(number, line)| flood.start_from(number, line));
        flood
    }

    fn start_from(&mut self, number: u16, line: &Segment) {
        let (way, major) = (line.way(), line.way().abs().max_position());
        let index = |point: DVec2| point.y as usize * self.area.size.x as usize + point.x as usize;
        let (mut last, mut rays) = (index(line.from), 0);
        for step in 0..=way[major].abs() as u32 + 1 {
            let point = anchor(line, line.from + way / way[major].abs() * f64::from(step));
            if (point - line.from).dot(point - line.to) <= 0.0 {
                let cell = index(point);
                rays ^= self.crossed(std::mem::replace(&mut last, cell), cell);
                if self.cells[cell].line == NO_LINE {
                    self.cells[cell] = Reached { line: number, side: ON_LINE, rays };
                    self.queue.push_back(cell);
                }
            }
        }
    }

    /// The keys of the rays between two cells that touch.
    fn crossed(&self, a: usize, b: usize) -> u32 {
        if a.abs_diff(b) == self.area.size.x as usize || a == b {
            return 0;
        }
        let (a, b) = (self.area.cell(a), self.area.cell(b));
        let east = if a.x > b.x { a } else { b };
        let rays = self.rays[east.x as usize].iter().filter(|(row, _)| *row > east.y);
        rays.fold(0, |keys, (_, key)| keys ^ key)
    }

    /// The middles of the cells from one back to its line, and then the point of the line there.
    fn way_back(&self, mut cell: usize, lines: &[Segment]) -> Vec<DVec2> {
        let mut path = vec![self.area.middle(cell)];
        while self.cells[cell].side != ON_LINE {
            cell = self.area.neighbours(cell)[usize::from(self.cells[cell].side)];
            path.push(self.area.middle(cell));
        }
        path.push(anchor(&lines[usize::from(self.cells[cell].line)], self.area.middle(cell)));
        path
    }
}

/// The lines through a point in all directions, the longest first.
fn fan(graph: &Graph, through: DVec2) -> Vec<Segment> {
    let ways = (-FAN..FAN).flat_map(|it| [[FAN, it], [-it, FAN]]);
    let ways = ways.map(|way| DVec2::from(way.map(f64::from)));
    let mut lines = Vec::from_iter(ways.filter_map(|way| graph.space.line(through, way)));
    lines.sort_by(|a, b| b.way().length_squared().total_cmp(&a.way().length_squared()));
    lines
}

/// Lines along a path, each of which goes as far along it as it can.
fn legs(graph: &Graph, mut path: &[DVec2]) -> Vec<Segment> {
    let mut legs = Vec::new();
    while let [start, rest @ ..] = path {
        let ahead = rest.iter().enumerate().filter(|(_, point)| *point != start);
        let lines =
            ahead.map_while(|(at, &point)| Some((at, graph.space.line_between(*start, point)?)));
        let leg = lines.last();
        legs.extend(leg.map(|(_, line)| line));
        path = &rest[leg.map_or(0, |(at, _)| at)..];
    }
    legs
}

/// Makes a way like `path` between two lines: of one line if it can, or else of few. The last resort
/// always works: the row or the column of each step.
fn link(graph: &mut Graph, ends: [usize; 2], path: &[DVec2]) -> Result<(), TooIntricate> {
    let cells = &path[1..path.len() - 1];
    for line in fan(graph, cells[cells.len() / 2]) {
        if graph.gains_by(&line) {
            graph.add(line)?;
            if !graph.lacks(ends, path) {
                return Ok(());
            }
        }
    }
    legs(graph, path).into_iter().try_for_each(|line| graph.add(line))?;
    let across = |line: usize| [DVec2::Y, DVec2::X][graph.lines[line].way().abs().max_position()];
    let steps = cells.array_windows().map(|&[a, b]| (a, b - a));
    let steps =
        steps.chain([(cells[0], across(ends[0])), (cells[cells.len() - 1], across(ends[1]))]);
    for (through, way) in steps {
        if graph.lacks(ends, path) {
            graph.space.line(through, way).into_iter().try_for_each(|line| graph.add(line))?;
        }
    }
    Ok(())
}

/// The shortest ways come first.
pub(super) fn complete(graph: &mut Graph) -> Result<(), TooIntricate> {
    let (mut flood, mut tried) = (Flood::new(graph), HashSet::new());
    while let Some(here) = flood.queue.pop_front().filter(|_| !graph.is_whole()) {
        let own = flood.cells[here];
        for (side, there) in (0..).zip(flood.area.neighbours(here)) {
            if !flood.area.is_open[there] {
                continue;
            }
            let (other, rays) = (flood.cells[there], own.rays ^ flood.crossed(here, there));
            let ends = [own.line, other.line].map(usize::from);
            if other.line == NO_LINE {
                flood.cells[there] = Reached { line: own.line, side: (side + 2) % 4, rays };
                flood.queue.push_back(there);
            } else if (own.line, rays) != (other.line, other.rays)
                && tried.insert((
                    own.line.min(other.line),
                    own.line.max(other.line),
                    rays ^ other.rays,
                ))
            {
                let mut path = flood.way_back(here, &graph.lines);
                path.reverse();
                path.extend(flood.way_back(there, &graph.lines));
                if graph.lacks(ends, &path) {
                    link(graph, ends, &path)?;
                }
                graph.space.check_work()?;
            }
        }
    }
    if graph.is_whole() { Ok(()) } else { Err(TooIntricate::BY_A_LITTLE) }
}
