//! Reads a heightmap: a 16-bit grey PNG, or an ESRI ASCII grid.

use std::{
    collections::{BTreeMap, VecDeque},
    io::Cursor,
};

use super::{Settings, quoted, text};
use crate::track::line::Point;

/// The most heights in a map: 6,000 by 6,000.
const HEIGHTS: usize = 36_000_000;
const CELL_M: std::ops::RangeInclusive<f64> = 0.05..=200.0;
/// Nothing real is this far from sea level, so such a value marks a gap, whatever a header says.
const NO_DATA_M: f32 = 9000.0;
const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// Heights at the middles of a grid's cells, the southern row first. A gap is NaN.
pub(super) struct Heightmap {
    /// The outer south-west corner, in the map's own coordinates.
    pub corner: [f64; 2],
    cell_m: [f32; 2],
    sides: [usize; 2],
    heights_m: Vec<f32>,
}

impl Heightmap {
    pub fn read(bytes: &[u8], settings: &Settings) -> Result<Self, String> {
        let mut map = if bytes.starts_with(b"\x89PNG") {
            Self::png(bytes, settings)?
        } else {
            Self::esri(&text(bytes), settings)?
        };
        // Both formats begin in the north.
        map.heights_m.reverse();
        map.heights_m.chunks_mut(map.sides[0]).for_each(<[f32]>::reverse);
        Ok(map)
    }

    fn empty(corner: [f64; 2], cell_m: [f64; 2], sides: [usize; 2]) -> Result<Self, String> {
        let [columns, rows] = sides;
        if columns.min(rows) < 2 || columns.saturating_mul(rows) > HEIGHTS {
            return Err(format!(
                "it is {columns} by {rows}, and must be from 2 by 2 to as large as 6000 by 6000"
            ));
        }
        if let Some(cell_m) = cell_m.iter().find(|it| !CELL_M.contains(it)) {
            let (least, most) = CELL_M.into_inner();
            return Err(format!(
                "its cells are {cell_m} wide, not {least} to {most} m; a map in degrees must first \
                 be projected to metres"
            ));
        }
        Ok(Self { corner, cell_m: cell_m.map(|it| it as f32), sides, heights_m: Vec::new() })
    }

    fn png(bytes: &[u8], settings: &Settings) -> Result<Self, String> {
        let damaged = |error| format!("the PNG is damaged: {error}");
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        let info = decoder.read_header_info().map_err(damaged)?;
        let (colour, depth) = (info.color_type, info.bit_depth);
        let sides = [info.width as usize, info.height as usize];
        let cell_m = f64::from(settings.cell_m.unwrap_or(1.0));
        let mut map = Self::empty(settings.origin.unwrap_or_default(), [cell_m; 2], sides)?;
        if (colour, depth) != (png::ColorType::Grayscale, png::BitDepth::Sixteen) {
            return Err(format!("the PNG must be 16-bit grey, not {}-bit {colour:?}", depth as u8));
        }
        let mut samples = vec![0; 2 * sides[0] * sides[1]];
        decoder.read_info().and_then(|mut it| it.next_frame(&mut samples)).map_err(damaged)?;
        let level_m = settings.level_m.unwrap_or(0.01);
        let height_m = |level: &[u8; 2]| f32::from(u16::from_be_bytes(*level)) * level_m;
        map.heights_m = samples.as_chunks().0.iter().map(height_m).collect();
        Ok(map)
    }

    fn esri(text: &str, settings: &Settings) -> Result<Self, String> {
        let mut words = (text.lines().zip(1..))
            .flat_map(|(line, number)| line.split_whitespace().map(move |word| (word, number)))
            .peekable();
        let mut header = BTreeMap::new();
        let key = |word: &str| KEYS.into_iter().find(|it| it.eq_ignore_ascii_case(word));
        while let Some(key) = words.peek().and_then(|(word, _)| key(word)) {
            let value = words.nth(1).ok_or_else(|| format!("it ends after {key}"))?;
            header.insert(key, number(value)?);
        }
        if header.is_empty() {
            return Err("it is neither a PNG nor an ESRI ASCII grid, which begins with ncols; \
                        `gdal_translate -of AAIGrid` converts a GeoTIFF"
                .into());
        }
        let mut map = Self::from_header(&header, settings)?;
        let (gap, level_m) = (header.get("nodata_value"), settings.level_m.unwrap_or(1.0));
        let [columns, rows] = map.sides;
        for word in words.by_ref().take(columns * rows) {
            let value = number(word)?;
            let height_m = value as f32 * level_m;
            let known = Some(&value) != gap && height_m.abs() < NO_DATA_M;
            map.heights_m.push(if known { height_m } else { f32::NAN });
        }
        match map.heights_m.len() + words.count() {
            count if count == columns * rows => Ok(map),
            count => Err(format!("it has {count} heights, not {columns} by {rows}")),
        }
    }

    fn from_header(header: &BTreeMap<&str, f64>, settings: &Settings) -> Result<Self, String> {
        let get = |key: &str| {
            let value = header.get(key).copied().filter(|it| it.is_finite());
            value.ok_or_else(|| format!("its header has no {key}"))
        };
        let side = |key| match get(key)? {
            value if value.fract() == 0.0 => Ok(value as usize),
            value => Err(format!("{key} is {value}, which is no whole number")),
        };
        let sides = [side("ncols")?, side("nrows")?];
        let cell = |key| get(key).or_else(|_| get("cellsize"));
        let cell_m = settings.cell_m.map_or([cell("dx")?, cell("dy")?], |it| [it.into(); 2]);
        let edge = |corner, centre, cell_m: f64| {
            get(centre).map(|it| it - cell_m / 2.0).or_else(|_| get(corner))
        };
        let west = edge("xllcorner", "xllcenter", cell_m[0])?;
        let south = edge("yllcorner", "yllcenter", cell_m[1])?;
        Self::empty(settings.origin.unwrap_or([west, south]), cell_m, sides)
    }

    /// From its west edge to its east, and from south to north.
    pub fn extent_m(&self) -> Point {
        [0, 1].map(|axis| self.sides[axis] as f32 * self.cell_m[axis])
    }

    /// A distance from the corner as a number of cells from the middle of the first.
    fn cells(&self, point: Point, axis: usize) -> f32 {
        (point[axis] / self.cell_m[axis] - 0.5).clamp(0.0, (self.sides[axis] - 1) as f32)
    }

    /// Whether the cell at a point, in metres from the corner, has no height.
    pub fn is_gap(&self, point: Point) -> bool {
        let [column, row] = [0, 1].map(|axis| self.cells(point, axis).round() as usize);
        self.heights_m[row * self.sides[0] + column].is_nan()
    }

    /// Gives each gap between two corners the height of the nearest cell that has one.
    pub fn fill_gaps(&mut self, [low, high]: [Point; 2]) {
        let [across, up] = [0, 1].map(|axis| {
            let (first, last) = (self.cells(low, axis) as usize, self.cells(high, axis) as usize);
            first.saturating_sub(2)..(last + 3).min(self.sides[axis])
        });
        let (columns, heights_m) = (self.sides[0], &mut self.heights_m);
        let neighbours = |(x, y): (usize, usize)| {
            let sides = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
            sides.into_iter().filter(|(x, y)| across.contains(x) && up.contains(y))
        };
        let index = |(x, y): (usize, usize)| y * columns + x;
        let is_gap = |cell| heights_m[index(cell)].is_nan();
        let cells = up.clone().flat_map(|y| across.clone().map(move |x| (x, y)));
        let mut shore: VecDeque<_> =
            cells.filter(|&it| !is_gap(it) && neighbours(it).any(is_gap)).collect();
        while let Some(cell) = shore.pop_front() {
            for next in neighbours(cell) {
                if heights_m[index(next)].is_nan() {
                    heights_m[index(next)] = heights_m[index(cell)];
                    shore.push_back(next);
                }
            }
        }
    }

    /// The height at a point, in metres from the corner. It is bicubic, so that a coarse map shows
    /// no facets.
    pub fn height_m(&self, point: Point) -> f32 {
        let [across, up] = [0, 1].map(|axis| {
            let cells = self.cells(point, axis);
            let (t, last) = (cells.fract(), self.sides[axis] - 1);
            let weights = [
                t * (t * (2.0 - t) - 1.0),
                t * t * (3.0 * t - 5.0) + 2.0,
                t * (t * (4.0 - 3.0 * t) + 1.0),
                t * t * (t - 1.0),
            ];
            [0, 1, 2, 3]
                .map(|it| ((cells as usize + it).saturating_sub(1).min(last), weights[it] / 2.0))
        });
        let along_row = |row: usize| -> f32 {
            across
                .iter()
                .map(|(column, it)| it * self.heights_m[row * self.sides[0] + column])
                .sum()
        };
        up.iter().map(|&(row, weight)| weight * along_row(row)).sum()
    }
}

/// A word of a grid and its line, as a number. Some locales write a decimal comma.
fn number((word, line): (&str, usize)) -> Result<f64, String> {
    let parsed = word.parse().or_else(|_| word.replace(',', ".").parse());
    parsed.map_err(|_| format!("line {line}: {} is not a number", quoted(word)))
}
