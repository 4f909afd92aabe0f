//! Reads ESRI's and GRASS's ASCII grids.

use std::{borrow::Cow, collections::BTreeMap};

use super::{Level, Raster, Window, check_sides};
use crate::track::import::{
    affine::Affine,
    file::quoted,
    number::{angle, decimal},
};

const ESRI_KEYS: [&str; 14] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "xllcentre",
    "yllcentre",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
    "nodata",
    "byteorder",
];
/// A colon follows each, which tells the key `null` from a cell.
const GRASS_KEYS: [&str; 11] = [
    "north",
    "south",
    "east",
    "west",
    "rows",
    "cols",
    "null",
    "type",
    "multiplier",
    "proj",
    "zone",
];
/// Words for a gap that need no declaring. `nan` and `inf` are read as numbers.
const GAPS: [&str; 8] = ["*", "null", "na", "n/a", "#n/a", "none", "nodata", "-nan(ind)"];
/// The most lines of title above a header.
const TITLE_LINES: usize = 50;

/// The key with which `text` begins, its value on the same line, and what follows them.
fn entry(text: &str) -> Option<(&'static str, &str, &str)> {
    let text = text.trim_start();
    let (word, rest) = text.split_at(text.find(|it: char| !it.is_ascii_alphabetic() && it != '_')?);
    let rest = rest.trim_start_matches([' ', '\t']);
    let mut keys = ESRI_KEYS.iter().chain(GRASS_KEYS.iter().filter(|_| rest.starts_with(':')));
    let key = keys.find(|it| it.eq_ignore_ascii_case(word))?;
    let rest = rest.trim_start_matches([' ', '\t', '\u{a0}', ':', '=']);
    let (value, rest) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
    Some((key, value, rest))
}

/// The text from the header on.
fn below_title(text: &str) -> Option<&str> {
    let starts = text.match_indices('\n').map(|(at, _)| at + 1).take(TITLE_LINES);
    std::iter::once(0).chain(starts).map(|at| &text[at..]).find(|it| entry(it).is_some())
}

pub(super) fn is_grid(text: &str) -> bool {
    below_title(text).is_some()
}

struct Header<'a>(BTreeMap<&'static str, &'a str>);

impl Header<'_> {
    /// The value of the first of `keys` that it has.
    fn number(&self, keys: &[&str]) -> Result<f64, String> {
        let entry = keys.iter().find_map(|key| self.0.get_key_value(*key));
        let (key, word) =
            entry.ok_or_else(|| format!("its header has no {}", keys[keys.len() - 1]))?;
        let value = decimal(word).filter(|it| it.is_finite()).or_else(|| angle(word));
        value.ok_or_else(|| format!("its {key} is {}, which is not a number", quoted(word)))
    }

    fn side(&self, keys: [&str; 2]) -> Result<usize, String> {
        match self.number(&keys)? {
            value if value.fract() == 0.0 => Ok(value as usize),
            value => Err(format!("{} is {value}, which is no whole number", keys[1])),
        }
    }

    fn to_map(&self, [columns, rows]: [usize; 2]) -> Result<Affine, String> {
        let (corner, cell) = if self.0.contains_key("north") {
            let [north, south, east, west] =
                ["north", "south", "east", "west"].map(|it| self.number(&[it]));
            let (south, west) = (south?, west?);
            ([west, south], [(east? - west) / columns as f64, (north? - south) / rows as f64])
        } else {
            let cell = [self.number(&["dx", "cellsize"])?, self.number(&["dy", "cellsize"])?];
            let edge = |axis, cell: f64| {
                let [center, centre, corner] =
                    ["center", "centre", "corner"].map(|it| format!("{axis}ll{it}"));
                let is_centre = [&center, &centre].iter().any(|it| self.0.contains_key(&it[..]));
                let value = self.number(&[&center, &centre, &corner]);
                value.map(|it| if is_centre { it - cell / 2.0 } else { it })
            };
            ([edge('x', cell[0])?, edge('y', cell[1])?], cell)
        };
        if cell.iter().any(|it| *it <= 0.0) {
            return Err(format!("its cells are {} by {}, which is no size", cell[0], cell[1]));
        }
        Ok(Affine::north_up(corner, cell, rows))
    }
}

pub(super) fn open(text: Cow<'_, str>) -> Result<Raster<'_>, String> {
    let (mut header, mut body) = (Header(BTreeMap::new()), below_title(&text).unwrap_or_default());
    while let Some((key, value, rest)) = entry(body) {
        // The same key again is the first cell, as in a grid that begins with `nodata`.
        if key == "nodata" && header.0.contains_key("nodata_value") || header.0.contains_key(key) {
            break;
        }
        header.0.insert(key, value);
        body = rest;
    }
    let sides = [header.side(["cols", "ncols"])?, header.side(["rows", "nrows"])?];
    check_sides(sides)?;
    let to_map = header.to_map(sides)?;
    let gap = ["nodata_value", "nodata", "null"].iter().find_map(|it| header.0.get(it));
    let gap = gap.map(|it| it.to_string()).unwrap_or_default();
    let no_data = decimal(&gap).map(|it| it as f32);
    let scaled = header.0.contains_key("multiplier").then(|| header.number(&["multiplier"]));
    let level = Level::Surveyed { unit_m: scaled.unwrap_or(Ok(1.0))? as f32, offset_m: 0.0 };
    let start = text.len() - body.len();
    let cells = move |window: &Window| cells(&text, start, &gap, sides, window);
    Ok(Raster { to_map, level, no_data, ..Raster::new(sides, Box::new(cells)) })
}

/// A cell's value. Old Windows programs write `1.#QNAN` and `-1.#INF`.
pub(super) fn value(word: &str) -> Option<f32> {
    let is_gap = || word.contains("1.#") || GAPS.iter().any(|it| it.eq_ignore_ascii_case(word));
    decimal(word).map(|it| it as f32).or_else(|| is_gap().then_some(f32::NAN))
}

/// Checks every cell from the byte `start` on, and keeps those in the window.
fn cells(
    text: &str,
    start: usize,
    gap: &str,
    [columns, rows]: [usize; 2],
    [across, down]: &Window,
) -> Result<Vec<f32>, String> {
    let (mut values, mut count) = (Vec::new(), 0);
    for (line, number) in text[start..].lines().zip(1 + text[..start].matches('\n').count()..) {
        // DOS ends a file with Ctrl-Z.
        for word in line.trim_end_matches('\u{1a}').split_whitespace() {
            let value = value(word).or_else(|| word.eq_ignore_ascii_case(gap).then_some(f32::NAN));
            let value =
                value.ok_or_else(|| format!("line {number}: {} is not a number", quoted(word)))?;
            if down.contains(&(count / columns)) && across.contains(&(count % columns)) {
                values.push(value);
            }
            count += 1;
        }
    }
    if count != columns * rows {
        return Err(format!("it has {count} heights, not {columns} by {rows}"));
    }
    Ok(values)
}
