//! Reads a regular grid that is written as a row of x, y and z for each cell.

use super::{Raster, Window, ascii_grid::value, check_sides};
use crate::track::import::{
    affine::{Affine, Xy},
    file::quoted,
    headings,
    number::decimal,
};

/// The most rows: a square of 5 km at 1 m.
const ROWS: usize = 25_000_000;
const TITLE_LINES: usize = 50;
/// How far from its place in the grid a rounded coordinate may be, in cells.
const ROUNDING: f64 = 0.1;

/// A line's cells. Commas part them unless they are decimal commas between other separators.
fn words(line: &str) -> Vec<&str> {
    let is_spaced = line.split_whitespace().filter(|it| decimal(it).is_some()).count() >= 2
        && !line.contains(", ");
    let separator = ['\t', ';', '|'].into_iter().find(|it| line.contains(*it));
    let mut words: Vec<_> = match separator.or((!is_spaced).then_some(',')) {
        Some(separator) => line.split(separator).map(|it| it.trim().trim_matches('"')).collect(),
        None => line.split_whitespace().collect(),
    };
    while words.pop_if(|it| it.is_empty()).is_some() {}
    words
}

/// The columns of x, y and z, if this line is a header that names them.
fn header(line: &str) -> Option<[usize; 3]> {
    let separator = ['\t', ';', '|', ','].into_iter().find(|it| line.contains(*it)).unwrap_or(' ');
    let names: Vec<_> = line
        .split(separator)
        .filter(|it| separator != ' ' || !it.is_empty() && *it != "#")
        .map(String::from)
        .collect();
    let [x, y] = *headings::pairs(&names).first()?;
    let third = || (0..3).find(|it| names.len() == 3 && ![x, y].contains(it));
    Some([x, y, names.iter().position(|it| headings::is_height(it)).or_else(third)?])
}

/// A row's place and value, by the columns that a header named, or else as its only three cells.
fn cell(line: &str, columns: Option<[usize; 3]>) -> Option<(Xy, f32)> {
    let words = words(line);
    let [x, y, z] = columns.or((words.len() == 3).then_some([0, 1, 2]))?;
    let coordinate = |column: usize| decimal(words.get(column)?).filter(|it| it.is_finite());
    Some(([coordinate(x)?, coordinate(y)?], value(words.get(z)?)?))
}

/// The lines above its first row, and the columns if one of those names them.
fn start(text: &str) -> Option<(usize, Option<[usize; 3]>)> {
    let (mut above, mut columns) = (0, None);
    for (index, line) in text.lines().take(TITLE_LINES).enumerate() {
        if cell(line, columns).is_some() {
            return Some((above, columns));
        }
        if let Some(named) = header(line) {
            (above, columns) = (index + 1, Some(named));
        } else if words(line).iter().all(|it| decimal(it).is_none()) {
            above = index + 1;
        }
    }
    None
}

pub(super) fn is_table(text: &str) -> bool {
    start(text).is_some()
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
    let (above, columns) = start(text).unwrap_or_default();
    let is_row = |line: &str| line.contains(char::is_alphanumeric);
    let lines = text.lines().zip(1..).skip(above).filter(|(line, _)| is_row(line));
    let row = |(line, number): (&str, usize)| {
        cell(line, columns)
            .ok_or_else(|| format!("line {number}: {} is not x, y and z", quoted(line)))
    };
    let rows: Vec<_> = lines.take(ROWS + 1).map(row).collect::<Result<_, _>>()?;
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
