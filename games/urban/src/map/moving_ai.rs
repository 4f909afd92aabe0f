//! The grids and the route problems of the Moving AI Lab's benchmarks.

use std::collections::BTreeMap;

use encoding_rs::UTF_8;
use glam::{IVec2, Vec2};

use super::{Details, Grid, Ground, MapError, Shape, check_size, plan::Plan};

/// The lines that are not empty, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

pub(super) fn is_grid(bytes: &[u8]) -> bool {
    let head = UTF_8.decode(&bytes[..bytes.len().min(512)]).0.to_lowercase();
    !head.contains('<') && lines(&head).any(|(_, line)| line.starts_with("type"))
}

fn ground(letter: char) -> Option<Ground> {
    Some(match letter.to_ascii_uppercase() {
        '.' | 'G' => Ground::Paving,
        'S' => Ground::Sand,
        'W' => Ground::Water,
        'T' => Ground::Wall,
        '@' | 'O' => Ground::Building,
        _ => return None,
    })
}

/// The rings round all cells of one ground.
fn outlines(grid: &Grid, ground: Ground) -> Vec<Vec<Vec2>> {
    let is = |cell| grid.index(cell).is_some() && grid.ground_of(cell) == ground;
    let mut sides = BTreeMap::<[i32; 2], Vec<IVec2>>::new();
    let cells = (0..grid.size().y).flat_map(|y| (0..grid.size().x).map(move |x| IVec2::new(x, y)));
    for cell in cells.filter(|&cell| is(cell)) {
        let mut corner = cell;
        for way in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            if !is(cell - way.perp()) {
                sides.entry(corner.into()).or_default().push(way);
            }
            corner += way;
        }
    }
    let mut rings = Vec::new();
    while let Some((start, _)) = sides.first_key_value() {
        let (mut corner, mut ring, mut last) = (IVec2::from(*start), Vec::new(), IVec2::ZERO);
        while let Some(way) = sides.get_mut(&corner.to_array()).and_then(Vec::pop) {
            ring.extend((way != last).then(|| corner.as_vec2()));
            if sides[&corner.to_array()].is_empty() {
                sides.remove(&corner.to_array());
            }
            (corner, last) = (corner + way, way);
        }
        rings.push(ring);
    }
    rings
}

/// Each cell is a metre wide.
pub(super) fn plan(bytes: &[u8], name: &str) -> Result<Plan, MapError> {
    let (text, mut size) = (UTF_8.decode(bytes).0, IVec2::ZERO);
    let mut lines = lines(&text);
    for (number, line) in lines.by_ref().take_while(|(_, line)| !line.eq_ignore_ascii_case("map")) {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if let Some(axis) = ["width", "height"].iter().position(|it| it.eq_ignore_ascii_case(key)) {
            let bad = |_| MapError(format!("line {number}: the {key} is not a whole number"));
            size[axis] = value.trim().parse().map_err(bad)?;
        }
    }
    check_size(size)?;
    let mut rows = Vec::new();
    for (number, line) in lines {
        let unknown = |it| MapError(format!("line {number}: {it:?} is not one of .G@OTSW"));
        let row = line.chars().map(|letter| ground(letter).ok_or_else(|| unknown(letter)));
        let row = row.collect::<Result<Vec<_>, _>>()?;
        if row.len() != size.x as usize {
            let (cells, width) = (row.len(), size.x);
            return Err(MapError(format!(
                "line {number} has {cells} cells, and the width is {width}"
            )));
        }
        rows.push(row);
    }
    if rows.len() != size.y as usize {
        return Err(MapError(format!("it has {} rows, and its height is {}", rows.len(), size.y)));
    }
    let grid = Grid::new(size, 1.0, rows.into_iter().rev().flatten().collect());
    let mut details = Details { name: name.into(), ..Details::default() };
    let shapes = [Ground::Sand, Ground::Water, Ground::Wall, Ground::Building].map(|ground| {
        let rings = outlines(&grid, ground);
        // The last ground's count stands.
        details.buildings =
            rings.iter().filter(|it| super::halls::area_m2(it) > 0.0).count() as u32;
        Shape::area(ground, &rings)
    });
    Ok(Plan {
        details,
        size,
        cell_m: 1.0,
        shapes: shapes.into(),
        grid: Some(grid),
        ..Plan::default()
    })
}

/// Two cells to find the shortest way between.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// Where it starts, with rows counted from the south.
    pub start: IVec2,
    /// Where it ends.
    pub goal: IVec2,
}

/// The problems in a `.scen` file for `grid`.
pub fn problems(text: &str, grid: &Grid) -> Result<Vec<Problem>, MapError> {
    let mut lines = lines(text).skip_while(|(_, line)| !line.to_lowercase().starts_with("version"));
    lines.next().ok_or_else(|| MapError::new("a scenario file begins with `version 1`"))?;
    let problem = |(number, line): (usize, &str)| {
        // Counted from the end, for the map's name may hold spaces.
        let fields = line.rsplit(['\t', ' ']).filter(|field| !field.is_empty()).skip(1).take(6);
        let numbers: Vec<i32> = fields.map_while(|field| field.parse().ok()).collect();
        let &[goal_y, goal_x, y, x, height, width] = &numbers[..] else {
            return Err(MapError(format!(
                "line {number}: expected a bucket, a map, its width and height, two cells' x and y, \
                 and a length, with tabs between them"
            )));
        };
        let IVec2 { x: columns, y: rows } = grid.size();
        if (width, height) != (columns, rows) {
            return Err(MapError(format!(
                "line {number} is for a map of {width} by {height}, and this is {columns} by {rows}"
            )));
        }
        let cell = |x, y: i32| IVec2::new(x, (rows - 1).saturating_sub(y));
        Ok(Problem { start: cell(x, y), goal: cell(goal_x, goal_y) })
    };
    lines.map(problem).collect()
}
