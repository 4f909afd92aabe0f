//! A user's own track, from a heightmap and a centre line.

mod centre_line;
mod heightmap;
mod route;

use std::borrow::Cow;

use bastide_protocol::Seed;
use heightmap::Heightmap;

use super::{
    FeatureKind, Theme, Track, TrackError,
    earthworks::{Plot, Works, roadbed},
    inspection::{check_name, check_width},
    layout::WIDTH_M,
    line::{Line, Point},
    obstacle::{runs, scatter},
};

/// The deepest cut and the highest fill.
const EARTHWORK_M: f32 = 15.0;
/// The longest stretch of the line over gaps in the map.
const GAP_M: f32 = 25.0;

/// How [`Track::import`] reads its files, and what it builds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// What the track is called.
    pub name: String,
    /// The width of a heightmap's cell. By default 1 m for a PNG, and what a grid's header says.
    pub cell_m: Option<f32>,
    /// The metres for each unit of height. By default 0.01 for a PNG, and 1 for a grid.
    pub level_m: Option<f32>,
    /// The x and y of the heightmap's south-west corner. By default zero for a PNG, and what a
    /// grid's header says.
    pub origin: Option<[f64; 2]>,
    /// The track's width: 6 to 16 m, and 9 by default.
    pub width_m: f32,
    /// Whether to build jumps and bumps on the straights that are level enough. On by default.
    pub jumps: bool,
    /// How the surroundings look.
    pub theme: Theme,
}

impl Default for Settings {
    fn default() -> Self {
        let (name, theme) = ("own".into(), Theme::default());
        Self {
            name,
            cell_m: None,
            level_m: None,
            origin: None,
            width_m: WIDTH_M,
            jumps: true,
            theme,
        }
    }
}

impl Settings {
    fn check(&self) -> Result<(), String> {
        check_name(&self.name)?;
        check_width(self.width_m)?;
        if self.level_m.is_some_and(|it| !(1e-6..=100.0).contains(&it)) {
            return Err("a unit of height is 0.000001 to 100 m".into());
        }
        if !self.origin.iter().flatten().all(|it| it.is_finite()) {
            return Err("the origin is not a number".into());
        }
        Ok(())
    }
}

/// UTF-8, or what a byte-order mark says.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The start of a word from a file, fit for a message.
fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(24).collect::<String>())
}

impl Track {
    /// Lays a track over real ground.
    ///
    /// `heightmap` is a 16-bit grey PNG or an ESRI ASCII grid, with north at the top. `centre_line`
    /// is a CSV table of x (east) and y (north), in the map's coordinates or in metres from its
    /// south-west corner. The finish line is at its first point, and the last is joined to that.
    pub fn import(
        heightmap: &[u8],
        centre_line: &[u8],
        settings: &Settings,
    ) -> Result<Self, TrackError> {
        settings.check().map_err(TrackError::Settings)?;
        let points = centre_line::read(centre_line).map_err(TrackError::Line)?;
        let mut map = Heightmap::read(heightmap, settings).map_err(TrackError::Heightmap)?;
        let (corner, points) = locate(&points, &map).map_err(TrackError::Line)?;
        let name = |[x, y]: Point| {
            format!("{:.0}, {:.0}", corner[0] + f64::from(x), corner[1] + f64::from(y))
        };
        let line = route::through(points, settings.width_m, name).map_err(TrackError::Line)?;
        let plot = Plot::round(&line)?;
        let gaps = runs(&line, line.points.iter().map(|&it| map.is_gap(it)));
        if let Some((from_m, _)) = gaps.into_iter().find(|(from_m, to_m)| to_m - from_m > GAP_M) {
            let at = name(line.points[(from_m / line.step_m) as usize]);
            return Err(TrackError::Heightmap(format!("it has no data under the line near {at}")));
        }
        map.fill_gaps(plot.corners());
        let land = |point| map.height_m(point);
        let bed_m = roadbed(&line, land);
        check_earthworks(&line, &bed_m, land, name).map_err(TrackError::Line)?;
        let mut obstacles = scatter(&line, &bed_m, &mut Seed::from_number(0).dice(0));
        obstacles.retain(|it| settings.jumps && (plot.is_fine() || it.kind != FeatureKind::Whoops));
        let Settings { name, theme, width_m, .. } = settings.clone();
        Works { name, theme, width_m, line, plot, land: &land, bed_m, obstacles }.build()
    }
}

/// The map's south-west corner in the coordinates of `points`, and the points in metres from it.
fn locate(points: &[[f64; 2]], map: &Heightmap) -> Result<([f64; 2], Vec<Point>), String> {
    let extent_m = map.extent_m().map(f64::from);
    let is_on = |point: &[f64; 2], corner: [f64; 2]| {
        (0..2).all(|axis| (0.0..=extent_m[axis]).contains(&(point[axis] - corner[axis])))
    };
    let mut corners = [map.corner, [0.0; 2]].into_iter();
    let corner =
        corners.find(|&corner| points.iter().any(|it| is_on(it, corner))).unwrap_or(map.corner);
    if let Some([x, y]) = points.iter().find(|it| !is_on(it, corner)) {
        let ([west, south], [east, north]) = (corner, [0, 1].map(|it| corner[it] + extent_m[it]));
        return Err(format!(
            "the point {x}, {y} is outside the map, which has x from {west} to {east} and y from \
             {south} to {north}, in metres"
        ));
    }
    Ok((
        corner,
        points.iter().map(|it| [0, 1].map(|axis| (it[axis] - corner[axis]) as f32)).collect(),
    ))
}

fn check_earthworks(
    line: &Line,
    bed_m: &[f32],
    land: impl Fn(Point) -> f32,
    name: impl Fn(Point) -> String,
) -> Result<(), String> {
    let depths = line.points.iter().zip(bed_m).map(|(&at, bed_m)| (at, (bed_m - land(at)).abs()));
    match depths.max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((at, depth_m)) if depth_m > EARTHWORK_M => Err(format!(
            "it is too steep near {}, where it would need {depth_m:.0} m of cut or fill, and \
             {EARTHWORK_M} is the most; cross the slope at an angle, or check the heightmap's cell \
             size and unit of height",
            name(at)
        )),
        _ => Ok(()),
    }
}
