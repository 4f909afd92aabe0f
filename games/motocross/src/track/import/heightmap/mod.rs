//! Opens a heightmap in any format, and applies the user's settings to what the file says.

mod ascii_grid;
mod geo_keys;
mod geotiff;
mod pixel;
mod png;
mod srtm;
mod xyz;

use std::ops::{Range, RangeInclusive};

use super::{
    Settings,
    affine::{Affine, Xy, extent},
    crs::{Crs, is_on_globe},
    file::text,
};

/// The largest file, packed or unpacked.
pub const HEIGHTMAP_BYTES: u64 = 2 << 30;
pub(super) const EXTENSIONS: [&str; 6] = [".tif", ".tiff", ".asc", ".hgt", ".xyz", ".png"];
/// The most cells along a side of a file.
const SIDE: usize = 1_000_000;
/// The most cells under a track and its surroundings.
const WINDOW_CELLS: usize = 100_000_000;
const CELL_M: RangeInclusive<f64> = 0.01..=200.0;
/// Smaller cells in a file that names no unit are in degrees, if its corners are on the globe.
const DEGREE_CELL: f64 = 0.05;
/// Nothing real is this far from sea level, so such a value marks a gap, whatever a header says.
const NO_DATA_M: f32 = 9000.0;
/// What marks a gap in files that do not declare it, in any unit of height.
const USUAL_NO_DATA: [f32; 6] = [-999.0, -9999.0, -32767.0, -32768.0, -99999.0, -999999.0];

/// Some columns and rows of a raster, counted as the file stores them.
pub(super) type Window = [Range<usize>; 2];
/// Gives the values in a window, row by row. A gap that the format itself marks is NaN.
type Cells<'a> = Box<dyn Fn(&Window) -> Result<Vec<f32>, String> + 'a>;

/// What a file says of its place on the globe.
pub(super) enum Globe {
    Known(Box<Crs>),
    /// It has a place, which cannot be used for this reason.
    Unusable(String),
    Unknown,
}

/// What a file says of its unit of height.
enum Level {
    /// Heights above sea level.
    Surveyed { unit_m: f32, offset_m: f32 },
    /// Shades of grey, of which each is this high by default.
    Shades(f32),
    /// The user must say, for this reason.
    Unknown(&'static str),
}

impl Level {
    const METRES: Self = Self::Surveyed { unit_m: 1.0, offset_m: 0.0 };
}

/// A file's header, and the means to read its cells.
struct Raster<'a> {
    sides: [usize; 2],
    /// From columns and rows, where 0, 0 is the first cell's outer corner.
    to_map: Affine,
    globe: Globe,
    /// The metres in a unit of the map's coordinates, unless `globe` knows.
    unit_m: f64,
    level: Level,
    no_data: Option<f32>,
    cells: Cells<'a>,
}

impl<'a> Raster<'a> {
    /// One with cells of a metre, heights in metres and no place.
    fn new(sides: [usize; 2], cells: Cells<'a>) -> Self {
        let to_map = Affine::north_up([0.0; 2], [1.0; 2], sides[1]);
        let (globe, level) = (Globe::Unknown, Level::METRES);
        Self { sides, to_map, globe, unit_m: 1.0, level, no_data: None, cells }
    }

    fn open(bytes: &'a [u8], name: &str, settings: &Settings) -> Result<Self, String> {
        match bytes {
            [] => Err("it is empty".into()),
            [0x89, b'P', b'N', b'G', ..] => png::open(bytes, settings.rgb),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
                geotiff::open(bytes, settings.rgb)
            }
            _ if srtm::is_tile(bytes, name) => srtm::open(bytes, name),
            _ => match text(bytes) {
                text if ascii_grid::is_grid(&text) => ascii_grid::open(text),
                text if xyz::is_table(&text) => xyz::open(&text),
                _ => Err("it is not a GeoTIFF, a PNG, an SRTM .hgt tile, an ASCII grid with its \
                          header (ncols, nrows…) or a grid of x, y and z; `gdal_translate` \
                          converts other formats to GeoTIFF"
                    .into()),
            },
        }
    }

    fn extent(&self) -> [Xy; 2] {
        let [x, y] = self.sides.map(|it| it as f64);
        extent(&[[0.0, 0.0], [x, 0.0], [0.0, y], [x, y]].map(|it| self.to_map.apply(it)))
    }

    fn is_degrees(&self) -> bool {
        matches!(&self.globe, Globe::Known(crs) if crs.is_degrees())
    }

    /// Settles the coordinate system, the size of a cell and the corner.
    fn place(&mut self, settings: &Settings) -> Result<(), String> {
        let [corner, _] = self.extent();
        let is_fine = self.to_map.lengths().iter().all(|it| *it < DEGREE_CELL);
        if let Some(crs) = &settings.crs {
            self.globe = Globe::Known(Crs::parse(crs).map_err(|it| format!("--crs: {it}"))?.into());
        } else if settings.cell_m.is_some() {
            // The file's coordinates no longer hold.
            (self.globe, self.unit_m) = (Globe::Unknown, 1.0);
        } else if matches!(self.globe, Globe::Unknown) && is_fine && is_near_globe(corner) {
            self.globe = Globe::Known(Crs::degrees()?.into());
        }
        if let Globe::Known(crs) = &self.globe {
            self.unit_m = crs.unit_m();
        }
        if let Some(cell_m) = settings.cell_m {
            if self.is_degrees() {
                return Err("--cell-m is in metres and --crs in degrees; use --south-west".into());
            }
            let scale = |step: Xy| step.map(|it| it / step[0].hypot(step[1]));
            let cell = f64::from(cell_m) / self.unit_m;
            self.to_map.steps = self.to_map.steps.map(|step| scale(step).map(|it| it * cell));
        }
        let (corner, [now, _]) = (settings.origin.unwrap_or(corner), self.extent());
        self.to_map.origin = [0, 1].map(|it| self.to_map.origin[it] + (corner[it] - now[it]));
        if let Some(degrees) = settings.south_west {
            if matches!(self.globe, Globe::Known(_)) {
                return Err("it has its own place on the globe; leave out --south-west".into());
            }
            let scale = Affine::scaling([0.0; 2], [self.unit_m; 2]);
            (self.to_map, self.unit_m) = (self.to_map.then(&scale), 1.0);
            self.globe = Globe::Known(Crs::local(scale.apply(corner), degrees)?.into());
        }
        Ok(())
    }
}

/// A tile's outer corner may be half a cell beyond a pole.
fn is_near_globe([x, y]: Xy) -> bool {
    is_on_globe([x, (y.abs() - DEGREE_CELL).max(0.0)])
}

/// A heightmap whose cells are yet to be read.
pub(super) struct Heightmap<'a> {
    raster: Raster<'a>,
    level_m: f32,
    offset_m: f32,
    /// The user's own mark of a gap.
    no_data: Option<f32>,
}

impl<'a> Heightmap<'a> {
    pub fn open(bytes: &'a [u8], name: &str, settings: &Settings) -> Result<Self, String> {
        let mut raster = Raster::open(bytes, name, settings)?;
        check_sides(raster.sides)?;
        let area = raster.to_map.determinant();
        if !area.is_normal() || !raster.to_map.origin.iter().all(|it| it.is_finite()) {
            return Err("its header gives its cells no size or no place".into());
        }
        raster.place(settings)?;
        let (level_m, offset_m) = match (&raster.level, settings.level_m) {
            (_, Some(level_m)) | (&Level::Shades(level_m), None) => (level_m, 0.0),
            (&Level::Surveyed { unit_m, offset_m }, None) => (unit_m, offset_m),
            (Level::Unknown(why), None) => return Err((*why).into()),
        };
        let map = Self { raster, level_m, offset_m, no_data: settings.no_data.map(|it| it as f32) };
        let cell_m = map.to_map().then(&map.ground_scale(map.centre())).lengths();
        if let Some(cell_m) = cell_m.iter().find(|it| !CELL_M.contains(it)) {
            let (least, most) = CELL_M.into_inner();
            return Err(format!(
                "its cells are {} m wide, not {least} to {most} m; --cell-m corrects that if it is \
                 wrong",
                (cell_m * 1e4).round() / 1e4
            ));
        }
        Ok(map)
    }

    pub fn sides(&self) -> [usize; 2] {
        self.raster.sides
    }

    /// From columns and rows to the map's coordinates.
    pub fn to_map(&self) -> Affine {
        self.raster.to_map
    }

    /// Its least and greatest coordinates.
    pub fn extent(&self) -> [Xy; 2] {
        self.raster.extent()
    }

    pub fn centre(&self) -> Xy {
        self.to_map().apply(self.sides().map(|it| it as f64 / 2.0))
    }

    pub fn contains(&self, point: Xy) -> bool {
        const ROUNDING: f64 = 1e-6;
        let cells = self.to_map().inverse().apply(point);
        (0..2).all(|it| (-ROUNDING..=self.sides()[it] as f64 + ROUNDING).contains(&cells[it]))
    }

    pub fn globe(&self) -> &Globe {
        &self.raster.globe
    }

    pub fn is_degrees(&self) -> bool {
        self.raster.is_degrees()
    }

    /// The metres in a unit of its coordinates, if they are not degrees.
    pub fn unit_m(&self) -> f64 {
        self.raster.unit_m
    }

    /// From steps in its coordinates near `point` to metres on the ground.
    pub fn ground_scale(&self, point: Xy) -> Affine {
        match self.globe() {
            Globe::Known(crs) => crs.ground_scale(point),
            _ => Affine::scaling([0.0; 2], [self.unit_m(); 2]),
        }
    }

    /// The heights in a window, row by row. A gap is NaN.
    pub fn heights_m(&self, window: &Window) -> Result<Vec<f32>, String> {
        let [columns, rows] = window.each_ref().map(Range::len);
        if columns * rows > WINDOW_CELLS {
            return Err(format!(
                "the track covers {columns} by {rows} of its cells, and {WINDOW_CELLS} is the \
                 most; resample it to larger cells"
            ));
        }
        let is_surveyed = !matches!(self.raster.level, Level::Shades(_));
        let mut values = (self.raster.cells)(window)?;
        for value in &mut values {
            let height_m = *value * self.level_m + self.offset_m;
            let is_gap = [self.raster.no_data, self.no_data].contains(&Some(*value))
                || USUAL_NO_DATA.contains(value)
                || is_surveyed && height_m.abs() >= NO_DATA_M;
            *value = if is_gap { f32::NAN } else { height_m };
        }
        Ok(values)
    }
}

fn check_sides([columns, rows]: [usize; 2]) -> Result<(), String> {
    if columns.min(rows) < 2 || columns.max(rows) > SIDE {
        return Err(format!("it is {columns} by {rows}, and a side has 2 to {SIDE} cells"));
    }
    Ok(())
}

/// The index of each cell of a window, in a raster of so many columns.
fn indices([across, down]: &Window, columns: usize) -> impl Iterator<Item = usize> {
    down.clone().flat_map(move |row| across.clone().map(move |column| row * columns + column))
}
