//! Generates a track from a seed.
//!
//! A patch of cells grows on an uneven grid. Its outline cannot cross itself, and has the hairpins
//! and the long straights of a real circuit. That is bent, rounded and given obstacles; a draft
//! that is cramped or dull is thrown away.

use std::ops::Range;

use bastide_protocol::{Dice, Seed};

use super::{
    FeatureKind, Theme, Track,
    earthworks::{Plot, TrackBuilder, roadbed},
    layout::{Corner, Hill, Land, WIDTH_M, rounded, turn},
    line::{Line, Point, between, bounds, distance, legs, pinch},
    obstacle::scatter,
};

/// What a seeded track is like.
struct Parameters {
    /// The grid's columns and rows.
    grid: [i32; 2],
    /// The width of a column or a row.
    lane_m: [f32; 2],
    /// The cells in the patch.
    cells: [f32; 2],
    /// How far a corner may be moved each way.
    jitter_m: f32,
    /// The chance that a corner is left out, which makes a diagonal.
    skip: f32,
    /// The radius that a turn gets if there is room.
    radius_m: [f32; 2],
    /// The least distance between the middles of two lanes.
    clear_m: f32,
    /// The lap.
    length_m: Range<f32>,
    /// The straight before the finish line, for the gate, and after it.
    start_m: [f32; 2],
    /// The fewest corners.
    corners: usize,
    /// The fewest jumps.
    jumps: usize,
}

const PARAMETERS: Parameters = Parameters {
    grid: [5, 4],
    lane_m: [28.0, 56.0],
    cells: [7.0, 12.0],
    jitter_m: 9.0,
    skip: 0.2,
    radius_m: [10.5, 30.0],
    clear_m: 21.0,
    length_m: 600.0..880.0,
    start_m: [16.0, 60.0],
    corners: 8,
    jumps: 3,
};

type Cell = [i32; 2];

pub(super) fn generate(seed: u64) -> Track {
    let mut dice = Seed::from_number(seed).dice(0);
    loop {
        if let Some(track) = draft(seed, &mut dice) {
            return track;
        }
    }
}

fn draft(seed: u64, dice: &mut Dice) -> Option<Track> {
    let polygon = bend(&outline(&patch(dice))?, dice);
    let line = round_off(polygon, dice)?;
    let roomy = PARAMETERS.length_m.contains(&line.length_m())
        && line.tightest().1 >= WIDTH_M
        && pinch(&line.points, PARAMETERS.clear_m).is_none();
    if !roomy {
        return None;
    }
    let land = Land::new(hills(&line, dice), dice);
    let land = |point| land.height_m(point);
    let bed_m = roadbed(&line, land);
    let obstacles = scatter(&line, &bed_m, dice);
    let count = |kind| obstacles.iter().filter(|it| it.kind == kind).count();
    let (whoops, rollers) = (count(FeatureKind::Whoops), count(FeatureKind::Rollers));
    if whoops == 0 || obstacles.len() - whoops - rollers < PARAMETERS.jumps {
        return None;
    }
    let theme = *dice.pick(&[Theme::Meadow, Theme::Desert, Theme::Forest])?;
    let (name, plot) = (seed.to_string(), Plot::round(&line).ok()?);
    TrackBuilder { name, theme, width_m: WIDTH_M, line, plot, land: &land, bed_m, obstacles }
        .build()
        .ok()
}

/// Cells that branch like a tree: each new one touches just one other.
fn patch(dice: &mut Dice) -> Vec<Cell> {
    let [columns, rows] = PARAMETERS.grid;
    let grid = || (0..columns).flat_map(|x| (0..rows).map(move |y| [x, y]));
    let mut cells = vec![PARAMETERS.grid.map(|side| dice.below(side as u32) as i32)];
    for _ in 1..dice.between(PARAMETERS.cells) as usize {
        let steps =
            |[x, y]: Cell| cells.iter().map(move |it| (it[0] - x).abs() + (it[1] - y).abs());
        let buds = grid().filter(|&cell| steps(cell).filter(|&it| it <= 1).eq([1]));
        let bud = dice.pick(&buds.collect::<Vec<_>>()).copied();
        cells.extend(bud);
    }
    cells
}

/// The corners of a patch, anticlockwise, unless it touches itself.
fn outline(cells: &[Cell]) -> Option<Vec<Cell>> {
    let sides = |&[x, y]: &Cell| {
        let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        [0, 1, 2, 3].map(|side| (corners[side], corners[(side + 1) % 4]))
    };
    let all: Vec<_> = cells.iter().flat_map(sides).collect();
    let outer: Vec<_> = all.iter().filter(|(from, to)| !all.contains(&(*to, *from))).collect();
    let (mut side, mut corners) = (outer[0], Vec::new());
    for _ in 0..outer.len() {
        let mut onward = outer.iter().filter(|next| next.0 == side.1);
        let next = *onward.next().filter(|_| onward.next().is_none())?;
        if side.0[0] != next.1[0] && side.0[1] != next.1[1] {
            corners.push(side.1);
        }
        side = next;
    }
    Some(corners)
}

/// The outline on a map, with little left of the grid's right angles.
fn bend(outline: &[Cell], dice: &mut Dice) -> Vec<Point> {
    let lanes = PARAMETERS
        .grid
        .map(|side| (0..side).map(|_| dice.between(PARAMETERS.lane_m)).collect::<Vec<_>>());
    let (shear, taper) = (dice.between([-0.3, 0.3]), dice.between([-0.002, 0.002]));
    let mirror = if dice.below(2) == 0 { 1.0 } else { -1.0 };
    let mut polygon = Vec::new();
    for corner in outline {
        let [x, y] = [0, 1].map(|axis| {
            let on_grid_m: f32 = lanes[axis][..corner[axis] as usize].iter().sum();
            on_grid_m + dice.between([-PARAMETERS.jitter_m, PARAMETERS.jitter_m])
        });
        if dice.between([0.0, 1.0]) >= PARAMETERS.skip {
            polygon.push([mirror * (x + shear * y), y * (1.0 + taper * (x - 100.0))]);
        }
    }
    polygon
}

/// The line round a polygon, starting on its longest side, unless that is too short.
fn round_off(mut polygon: Vec<Point>, dice: &mut Dice) -> Option<Line> {
    let count = Some(polygon.len()).filter(|&it| it >= PARAMETERS.corners)?;
    let sides = legs(&polygon).map(|(from, to)| distance(from, to)).enumerate();
    let longest = sides.max_by(|a, b| a.1.total_cmp(&b.1))?.0;
    polygon.rotate_left((longest + 1) % count);
    let at = |index: usize| polygon[index % count];
    // The length of side that a turn takes for each metre of its radius.
    let bite =
        |index: usize| (turn(at(index + count - 1), at(index), at(index + 1)).abs() / 2.0).tan();
    let room_m =
        |index: usize| distance(at(index), at(index + 1)) / (bite(index) + bite(index + 1));
    let [tightest_m, widest_m] = PARAMETERS.radius_m;
    let corner = |index: usize| {
        // Squaring favours tight turns; a slight bend is always a fast one.
        let wish_m = tightest_m + (widest_m - tightest_m) * dice.between([0.0, 1.0]).powi(2);
        let wish_m = wish_m.max(tightest_m / bite(index).max(0.1));
        let radius_m = wish_m.min(room_m(index)).min(room_m(index + count - 1));
        (radius_m >= tightest_m).then_some((at(index), radius_m))
    };
    let corners: Vec<Corner> = (0..count).map(corner).collect::<Option<_>>()?;
    let ((last, last_m), (first, first_m)) = (corners[count - 1], corners[0]);
    let (side_m, finish_m) =
        (distance(last, first), last_m * bite(count - 1) + PARAMETERS.start_m[0]);
    (finish_m + PARAMETERS.start_m[1] + first_m * bite(0) <= side_m)
        .then(|| rounded(between(last, first, finish_m / side_m), &corners))
}

fn hills(line: &Line, dice: &mut Dice) -> Vec<Hill> {
    let [low, high] = bounds(&line.points);
    let hill = |_| {
        let radius_m = dice.between([55.0, 120.0]);
        let top = [0, 1].map(|axis| dice.between([low[axis], high[axis]]));
        Hill { top, radius_m, height_m: radius_m * dice.between([-0.05, 0.11]) }
    };
    (0..3).map(hill).collect()
}
