//! Reads a regular grid that is written as a row of x, y and z for each cell.

use super::{Raster, Window, ascii_grid::value, check_sides};
use crate::track::import::{
    affine::{Affine, Xy},
    file::quoted,
    number::decimal,
};

/// The most rows: a square of 5 km at 1 m.
const ROWS: usize = 25_000_000;
const TITLE_LINES: usize = 50;
/// How far from its place in the grid a rounded coordinate may be, in cells.
const ROUNDING: f64 = 0.1;

fn cell(line: &str) -> Option<(Xy, f32)> {
    let has_commas = !line.contains(';') && line.matches(',').count() == 2;
    let has_commas = has_commas && (line.contains(", ") || line.split_whitespace().count() == 1);
    let is_separator = |it: char| it.is_whitespace() || it == ';' || has_commas && it == ',';
    let mut words = line.split(is_separator).filter(|it| !it.is_empty());
    let mut coordinate = || decimal(words.next()?).filter(|it| it.is_finite());
    let cell = ([coordinate()?, coordinate()?], value(words.next()?)?);
    words.next().is_none().then_some(cell)
}

pub(super) fn is_table(text: &str) -> bool {
    text.lines().take(TITLE_LINES).any(|it| cell(it).is_some())
}

/// Evenly spaced values along one axis.
struct Axis {
    first: f64,
    step: f64,
    count: usize,
}

impl Axis {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        let (first, last) = (*values.first()?, *values.last()?);
        let gaps = values.windows(2).map(|it| it[1] - it[0]);
        let least = gaps.clone().reduce(f64::min)?;
        let steps: f64 = gaps.map(|it| (it / least).round()).sum();
        let axis = Self { first, step: (last - first) / steps, count: (steps + 1.0) as usize };
        let is_even =
            |it: &f64| ((it - first) / axis.step - axis.index(*it) as f64).abs() < ROUNDING;
        (axis.count / 2 <= values.len() && values.iter().all(is_even)).then_some(axis)
    }

    fn index(&self, value: f64) -> usize {
        ((value - self.first) / self.step).round() as usize
    }
}

pub(super) fn open(text: &str) -> Result<Raster<'static>, String> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let row = |(line, number): (&str, usize)| {
        cell(line).ok_or_else(|| format!("line {number}: {} is not x, y and z", quoted(line)))
    };
    let is_title =
        |line: &str| !line.trim_start().starts_with(|it: char| it.is_numeric() || it == '-');
    let rows = lines.skip_while(|(line, _)| is_title(line)).take(ROWS + 1).map(row);
    let rows: Vec<_> = rows.collect::<Result<_, _>>()?;
    if rows.len() > ROWS {
        return Err(format!("it has more than {ROWS} rows; convert it to GeoTIFF"));
    }
    let [Some(x), Some(y)] = [0, 1].map(|axis| Axis::of(rows.iter().map(|it| it.0[axis]))) else {
        return Err("its points are not on a regular grid; `gdal_grid` makes one".into());
    };
    let sides = [x.count, y.count];
    check_sides(sides)?;
    let corner = [x.first - x.step / 2.0, y.first - y.step / 2.0];
    let to_map = Affine::north_up(corner, [x.step, y.step], y.count);
    let cells = move |[across, down]: &Window| {
        let mut values = vec![f32::NAN; across.len() * down.len()];
        for &(point, value) in &rows {
            let (column, row) = (x.index(point[0]), y.count - 1 - y.index(point[1]));
            if across.contains(&column) && down.contains(&row) {
                values[(row - down.start) * across.len() + column - across.start] = value;
            }
        }
        Ok(values)
    };
    Ok(Raster { to_map, ..Raster::new(sides, Box::new(cells)) })
}
