//! A user's own track, from a heightmap and a centre line.

mod affine;
mod centre_line;
mod crs;
mod file;
mod headings;
mod heightmap;
mod land;
mod number;
mod placement;
mod recording;
mod route;
mod settings;

use bastide_protocol::Seed;
pub use centre_line::LINE_BYTES;
use centre_line::{Reading, System};
pub use heightmap::HEIGHTMAP_BYTES;
use heightmap::Heightmap;
use land::Land;
use placement::Placement;
use recording::Lap;
pub use settings::{RgbEncoding, Settings};

use super::{
    FeatureKind, Track, TrackError,
    earthworks::{Plot, TrackBuilder, roadbed},
    line::{Line, Point, distance},
    obstacle::scatter,
};

/// The deepest cut and the highest fill.
const EARTHWORK_M: f32 = 15.0;
/// The longest stretch of the line over gaps in the map.
const GAP_M: f32 = 25.0;
/// Two readings of a table whose points are this near to each other are the same line.
const SAME_LINE_M: f32 = 3.0;

/// An imported track, and what the import changed that its user might not expect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// The track.
    pub track: Track,
    /// Whether the line was a recording whose jitter or stops were smoothed away.
    pub is_smoothed: bool,
    /// The length of the line before and after its first lap.
    pub unused_m: f32,
    /// The length of the lap over small gaps in the heightmap, which were filled.
    pub filled_m: f32,
}

impl Track {
    /// Lays a track over real ground.
    ///
    /// `heightmap` is a GeoTIFF, a PNG, an SRTM tile, an ASCII grid or a grid of x, y and z.
    /// `centre_line` is a CSV table, GPX, TCX, KML or GeoJSON, in degrees, in the map's coordinates
    /// or in metres from its south-west corner. Either may be packed with gzip or zip. The finish
    /// line is at the first point, and the last is joined to that.
    pub fn import(
        heightmap: &[u8],
        centre_line: &[u8],
        settings: &Settings,
    ) -> Result<Imported, TrackError> {
        settings.check().map_err(TrackError::Settings)?;
        let readings = centre_line::read(centre_line, settings).map_err(TrackError::Line)?;
        let file = file::unpack(heightmap, &heightmap::EXTENSIONS, HEIGHTMAP_BYTES);
        let file = file.map_err(TrackError::Heightmap)?;
        let name = file.name.as_ref().unwrap_or(&settings.heightmap_name);
        let map = Heightmap::open(&file.bytes, name, settings).map_err(TrackError::Heightmap)?;
        let Circuit { placement, lap, line } =
            Circuit::choose(&readings, &map, settings.width_m).map_err(TrackError::Line)?;
        let name = |point| placement.name(point);

        let plot = Plot::round(&line)?;
        let land = Land::cut(&map, &placement.to_metres, plot.corners());
        let mut land = land.map_err(TrackError::Heightmap)?;
        let filled_m = check_gaps(&line, &land, name).map_err(TrackError::Heightmap)?;
        land.fill_gaps();
        let land = |point| land.height_m(point);
        let bed_m = roadbed(&line, land);
        check_earthworks(&line, &bed_m, land, name).map_err(TrackError::Line)?;
        let mut obstacles = scatter(&line, &bed_m, &mut Seed::from_number(0).dice(0));
        obstacles.retain(|it| settings.jumps && (plot.is_fine() || it.kind != FeatureKind::Whoops));
        let Settings { name, theme, width_m, .. } = settings.clone();
        let builder =
            TrackBuilder { name, theme, width_m, line, plot, land: &land, bed_m, obstacles };
        let Lap { is_smoothed, unused_m, .. } = lap;
        Ok(Imported { track: builder.build()?, is_smoothed, unused_m, filled_m })
    }
}

/// A reading of the line's file that is on the map, and that a track can follow.
struct Circuit<'a> {
    placement: Placement<'a>,
    lap: Lap,
    line: Line,
}

impl<'a> Circuit<'a> {
    fn new(placement: Placement<'a>, width_m: f32) -> Result<Self, String> {
        let lap = Lap::of(placement.points.clone())?;
        let line = route::through(lap.points.clone(), width_m, |it| placement.name(it))?;
        Ok(Self { placement, lap, line })
    }

    /// The one circuit that the readings make. Two different ones are the user's to choose from.
    fn choose(readings: &[Reading], map: &'a Heightmap, width_m: f32) -> Result<Self, String> {
        let (mut circuits, mut faults) = (Vec::new(), Vec::new());
        for reading in readings {
            let columns = reading.columns.as_deref().unwrap_or_default();
            let advised =
                |why: String, advice: Option<String>| match reading.advice.clone().or(advice) {
                    Some(advice) => format!("{why}; {advice}"),
                    None => why,
                };
            match Placement::new(reading, map).map(|it| Self::new(it, width_m)) {
                Ok(Ok(circuit)) => circuits.push((columns, circuit)),
                Ok(Err(why)) => faults.push((true, columns, advised(why, None))),
                Err(why) => faults.push((false, columns, advised(why, swap_advice(reading, map)))),
            }
        }
        let mut circuits = circuits.into_iter();
        let Some((columns, circuit)) = circuits.next() else {
            // A reading that is on the map is likelier to be the one that was meant.
            let fault = faults.iter().find(|it| it.0).or(faults.first());
            let (_, columns, why) = fault.ok_or("it has no points")?;
            return Err(if faults.iter().all(|it| it.1 == *columns) {
                why.clone()
            } else {
                format!("{why} (read as --columns {columns}, which names x and then y)")
            });
        };
        match circuits.find(|it| !it.1.is_same(&circuit)) {
            Some((other, _)) if other == columns => Err("its numbers, such as 1,234, could be \
                read in two ways; save them without marks between thousands"
                .into()),
            Some((other, _)) => Err(format!(
                "it could be read in two ways; say which columns are x (east) and y (north), with \
                 --columns {columns} or --columns {other}"
            )),
            None => Ok(circuit),
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        let to_ours = other.placement.to_metres.inverse().then(&self.placement.to_metres);
        let theirs = other.placement.points.iter().map(|it| to_ours.apply(it.map(f64::from)));
        let mut pairs = self.placement.points.iter().zip(theirs);
        pairs.all(|(ours, theirs)| distance(*ours, theirs.map(|it| it as f32)) < SAME_LINE_M)
    }
}

/// What to tell the user of a line that would be on the map with its coordinates the other way round.
fn swap_advice(reading: &Reading, map: &Heightmap) -> Option<String> {
    let swapped = reading.swapped();
    Placement::new(&swapped, map).ok()?;
    let what = if reading.system == System::Degrees { "latitude and longitude" } else { "x and y" };
    let flag = swapped.columns.map(|it| format!(", with --columns {it}")).unwrap_or_default();
    Some(format!("{what} may be swapped: the line is on the map the other way round{flag}"))
}

/// The metres of the line that are over gaps, if none of those is long.
fn check_gaps(line: &Line, land: &Land, name: impl Fn(Point) -> String) -> Result<f32, String> {
    // Begin where there is a height, so that a gap at the finish line is measured whole.
    let mut points = line.points.clone();
    points.rotate_left(line.points.iter().position(|it| !land.is_gap(*it)).unwrap_or(0));
    let runs = points.chunk_by(|a, b| land.is_gap(*a) == land.is_gap(*b));
    let gaps: Vec<_> = runs.filter(|it| land.is_gap(it[0])).collect();
    let length_m = |gap: &[Point]| (gap.len() - 1) as f32 * line.step_m;
    match gaps.iter().find(|it| length_m(it) > GAP_M) {
        Some(gap) => Err(format!(
            "it has no data under the line for {:.0} m, beginning near {}",
            length_m(gap),
            name(gap[0])
        )),
        None => Ok(gaps.iter().fold(0.0, |sum_m, it| sum_m + length_m(it) + line.step_m)),
    }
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
