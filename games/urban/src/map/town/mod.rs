//! A town from a seed: a bent grid of streets round a market square, cut by a river.

mod blocks;
mod names;
mod plot;

use std::f32::consts::TAU;

use bastide_protocol::{Dice, Seed};
use glam::Vec2;
use plot::Plot;

use super::{Details, Ground, Shape, plan::Plan};

const EXTENT_M: Vec2 = Vec2::new(760.0, 560.0);
const CELL_M: f32 = 0.5;
/// The blocks from west to east, and from south to north.
const BLOCKS: [usize; 2] = [10, 8];
/// The fields round the town.
const BELT_M: f32 = 26.0;
const RIVER_M: f32 = 20.0;
/// The widths of carriageways.
const AVENUE_M: f32 = 9.0;
const STREET_M: f32 = 5.5;
const PAVEMENT_M: f32 = 2.5;

struct Town {
    plan: Plan,
    dice: Dice,
}

/// A line of the grid, from one side of the town to the other.
struct Street {
    corners: Vec<Vec2>,
    /// `None` for the river.
    road_m: Option<f32>,
}

impl Street {
    /// From its middle to the house fronts.
    fn half_m(&self) -> f32 {
        self.road_m.map_or(RIVER_M / 2.0 + 7.0, |road_m| road_m / 2.0 + PAVEMENT_M)
    }

    /// The line, carried on out of the map.
    fn onward(&self) -> Vec<Vec2> {
        let beyond = |end: Vec2, before: Vec2| end + (end - before).normalize() * 4.0 * BELT_M;
        let (it, last) = (&self.corners, self.corners.len() - 1);
        [&[beyond(it[0], it[1])], &it[..], &[beyond(it[last], it[last - 1])]].concat()
    }
}

impl Town {
    fn index(&mut self, low: usize, high: usize) -> usize {
        low + self.dice.below((high - low + 1) as u32) as usize
    }

    fn paint(&mut self, ground: Ground, ring: &[Vec2]) {
        self.plan.shapes.push(Shape::area(ground, &[ring]));
    }

    fn draw(&mut self, ground: Ground, width_m: f32, points: &[Vec2]) {
        self.plan.shapes.push(Shape::line(ground, width_m, points));
    }

    /// The crossings, by row and then by column.
    fn crossings(&mut self) -> Vec<Vec<Vec2>> {
        let [columns, rows] = BLOCKS.map(|count| {
            let shift =
                |line| if line % count == 0 { 0.0 } else { self.dice.between([-0.16, 0.16]) };
            let shifts: Vec<_> = (0..=count).map(shift).collect();
            (0..=count).map(|line| (line as f32 + shifts[line]) / count as f32).collect::<Vec<_>>()
        });
        let phases = [(); 4].map(|()| self.dice.between([0.0, TAU]));
        let mut crossing = |share: Vec2| {
            let wave = |along: f32, across: f32, [a, b]: [f32; 2]| {
                (along * 5.0 + a).sin() * 13.0 + ((along + across) * 8.0 + b).sin() * 5.0
            };
            let bend = Vec2::new(
                wave(share.y, share.x, [phases[0], phases[1]]),
                wave(share.x, share.y, [phases[2], phases[3]]),
            );
            let jolt = Vec2::new(self.dice.between([-2.0, 2.0]), self.dice.between([-2.0, 2.0]));
            BELT_M + 14.0 + share * (EXTENT_M - 2.0 * BELT_M - 28.0) + bend + jolt
        };
        rows.iter().map(|&y| columns.iter().map(|&x| crossing(Vec2::new(x, y))).collect()).collect()
    }

    fn fields(&mut self, edge: &[Vec2]) {
        let all = Plot([Vec2::ZERO, EXTENT_M.with_y(0.0), EXTENT_M, EXTENT_M.with_x(0.0)]);
        self.paint(Ground::Grass, &all.0);
        self.paint(Ground::Paving, edge);
        for &[from, to] in edge.array_windows() {
            for _ in 0..self.index(2, 9) {
                let out = -(to - from).normalize().perp() * self.dice.between([10.0, 34.0]);
                let tree = from.lerp(to, self.dice.between([0.15, 0.85])) + out;
                self.plan.trees.push(tree);
            }
        }
    }

    fn streets(&mut self, rows: &[Street], columns: &[Street], river: usize) {
        let line = |it: &Street| {
            if it.road_m == Some(STREET_M) { it.corners.clone() } else { it.onward() }
        };
        for street in rows.iter().chain(columns) {
            self.draw(Ground::Path, 2.0 * street.half_m(), &line(street));
        }
        for street in rows.iter().chain(columns) {
            street.road_m.inspect(|&road_m| self.draw(Ground::Road, road_m, &line(street)));
        }
        self.draw(Ground::Water, RIVER_M, &rows[river].onward());
        for (index, street) in columns.iter().enumerate() {
            if street.road_m == Some(AVENUE_M) || index % 3 == 1 || self.dice.chance(0.2) {
                let at = street.corners[river];
                let bank = |row: usize| at.move_towards(street.corners[row], RIVER_M / 2.0 + 1.0);
                self.draw(
                    Ground::Bridge,
                    street.half_m() * 1.3,
                    &[bank(river - 1), at, bank(river + 1)],
                );
            }
        }
        for &[from, to] in rows[river].corners.array_windows() {
            let across = (to - from).normalize().perp() * (RIVER_M / 2.0 + 2.0);
            let along = [0.25, 0.42, 0.58, 0.75].map(|share| from.lerp(to, share));
            self.plan.trees.extend(along.iter().flat_map(|&at| [at + across, at - across]));
        }
    }
}

pub(super) fn plan(seed: u64, candidate: u64, name: String) -> Plan {
    let (details, size) = (Details { name, ..Details::default() }, (EXTENT_M / CELL_M).as_ivec2());
    let plan = Plan { details, size, cell_m: CELL_M, ..Plan::default() };
    let (mut town, [wide, high]) =
        (Town { plan, dice: Seed::from_number(seed).dice(candidate) }, BLOCKS);
    let market = [town.index(4, 5), town.index(3, 4)];
    let river = if market[1] == 4 { town.index(2, 3) } else { town.index(5, 6) };
    let crossings = town.crossings();
    let road_m = |is_avenue| Some(if is_avenue { AVENUE_M } else { STREET_M });
    let row = |y: usize| Street {
        corners: crossings[y].clone(),
        road_m: road_m(y == market[1]).filter(|_| y != river),
    };
    let column = |x: usize| Street {
        corners: crossings.iter().map(|row| row[x]).collect(),
        road_m: road_m(x == market[0]),
    };
    let (rows, columns): (Vec<_>, Vec<_>) =
        ((0..=high).map(row).collect(), (0..=wide).map(column).collect());
    let outward = rows[0].corners.iter().chain(&columns[wide].corners[1..]);
    let back =
        rows[high].corners.iter().rev().skip(1).chain(columns[0].corners.iter().rev().skip(1));
    town.fields(&outward.chain(back).copied().collect::<Vec<_>>());
    town.streets(&rows, &columns, river);

    let mut names = names::names(&mut town.dice);
    for (x, y) in (0..high).flat_map(|y| (0..wide).map(move |x| (x, y))) {
        let corners =
            [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(|(x, y)| crossings[y][x]);
        let sides = [&rows[y], &columns[x + 1], &rows[y + 1], &columns[x]];
        let plot = Plot(corners).inset(sides.map(Street::half_m));
        let from_market = x.abs_diff(market[0]).max(y.abs_diff(market[1]));
        let kind = town.block(plot, from_market);
        let kind =
            kind.unwrap_or(if (river - 1..=river).contains(&y) { "Quay" } else { "Quarter" });
        let label = (plot.at(0.5, 0.5), format!("{} {kind}", names.pop().unwrap_or_default()));
        let place = if kind == "Quarter" { town.plan.labels.len() } else { 0 };
        town.plan.labels.insert(place, label);
    }
    town.plan
}
