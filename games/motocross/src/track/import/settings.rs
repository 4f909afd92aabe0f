//! The settings of an import.

use serde::Deserialize;

use super::crs::is_on_globe;
use crate::track::{
    Theme,
    layout::WIDTH_M,
    validation::{check_name, check_width},
};

/// How a picture's red, green and blue make a height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RgbEncoding {
    /// Mapbox's and MapTiler's: tenths of a metre above -10,000 m.
    TerrainRgb,
    /// Mapzen's: 256ths of a metre above -32,768 m.
    Terrarium,
}

/// How [`Track::import`](crate::Track::import) reads its files, and what it builds. A refusal
/// calls a setting by its flag in `bastide track import`, such as `--south-west`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// What the track is called.
    pub name: String,
    /// The name of the heightmap's file, which is all that says where an SRTM tile is.
    pub heightmap_name: String,
    /// The width of a heightmap's cell. By default what the file says, or else 1 m.
    pub cell_m: Option<f32>,
    /// The metres for each unit of height. By default 0.01 for a 16-bit PNG, and otherwise what the
    /// file says, or else 1. A picture of 8 bits or fewer has no default.
    pub level_m: Option<f32>,
    /// A value that marks a cell without a height, besides what the file says.
    pub no_data: Option<f64>,
    /// How a coloured picture holds its heights.
    pub rgb: Option<RgbEncoding>,
    /// The x and y of the heightmap's south-west corner. By default what the file says, or else
    /// zero.
    pub origin: Option<[f64; 2]>,
    /// The longitude and latitude of that corner, for a heightmap that has no place on the globe.
    pub south_west: Option<[f64; 2]>,
    /// The heightmap's coordinate system, as `EPSG:27700` or a PROJ string.
    pub crs: Option<String>,
    /// The line's coordinate system, if it is neither the heightmap's nor GPS's degrees.
    pub line_crs: Option<String>,
    /// The columns of a table that hold x and y, or longitude and latitude: each a heading, or a
    /// number from 1.
    pub columns: Option<[String; 2]>,
    /// Which line to take from a file that has several, from 1.
    pub part: Option<usize>,
    /// The track's width: 6 to 16 m, and 9 by default.
    pub width_m: f32,
    /// Whether to build jumps and bumps on the straights that are level enough. On by default.
    pub jumps: bool,
    /// How the surroundings look.
    pub theme: Theme,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "own".into(),
            heightmap_name: String::new(),
            cell_m: None,
            level_m: None,
            no_data: None,
            rgb: None,
            origin: None,
            south_west: None,
            crs: None,
            line_crs: None,
            columns: None,
            part: None,
            width_m: WIDTH_M,
            jumps: true,
            theme: Theme::default(),
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), String> {
        check_name(&self.name)?;
        check_width(self.width_m)?;
        if self.level_m.is_some_and(|it| !(1e-6..=100.0).contains(&it)) {
            return Err("a unit of height is 0.000001 to 100 m".into());
        }
        if self.cell_m.is_some_and(|it| !(it.is_finite() && it > 0.0)) {
            return Err("a cell's width is a number above 0".into());
        }
        if !self.origin.iter().flatten().all(|it| it.is_finite()) {
            return Err("the origin is not a number".into());
        }
        if self.south_west.is_some_and(|it| !is_on_globe(it)) {
            return Err("--south-west is a longitude and then a latitude, in degrees".into());
        }
        if self.south_west.is_some() && self.crs.is_some() {
            return Err("--south-west and --crs both place the heightmap; give one".into());
        }
        Ok(())
    }
}
