//! Reads the points of a centre line, from a file of any format.

mod geojson;

mod parts;
mod rows;
mod table;
mod xml;

use super::{
    Settings,
    affine::{Xy, middle},
    crs::{Crs, is_on_globe, near},
    file::{text, unpack},
};

/// The largest file, packed or unpacked.
pub const LINE_BYTES: u64 = 64 << 20;
/// The most points: more than five hours at ten a second.
const POINTS: usize = 200_000;
const EXTENSIONS: [&str; 5] = [".gpx", ".kml", ".tcx", ".geojson", ".csv"];

/// A point, and where the file has it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Vertex {
    pub at: Xy,
    /// Its line in the file, if the format has lines.
    pub line: Option<u64>,
}

/// What a line's coordinates are.
#[derive(Clone, PartialEq)]
pub(super) enum System {
    /// Longitude and latitude.
    Degrees,
    /// A system that [`Crs::parse`] reads.
    Named(String),
    /// The heightmap's, or distances from its corner, in a unit if the file names one.
    Plane { unit_m: Option<f64> },
}

/// One way to read a file. A table may have several.
pub(super) struct Reading {
    pub vertices: Vec<Vertex>,
    pub system: System,
    /// The value of `--columns` that chooses it.
    pub columns: Option<String>,
    /// What else the file may mean, for when this makes no track.
    pub advice: Option<String>,
}

/// Every way to read the file, the likeliest first.
pub(super) fn read(bytes: &[u8], settings: &Settings) -> Result<Vec<Reading>, String> {
    let file = unpack(bytes, &EXTENSIONS, LINE_BYTES)?;
    let text = text(&file.bytes);
    let is_grid = text.get(..5).is_some_and(|it| it.eq_ignore_ascii_case("ncols"));
    if is_grid || [&b"\x89PNG"[..], b"II*\0", b"MM\0*"].iter().any(|it| file.bytes.starts_with(it))
    {
        return Err("it is a heightmap; give the heightmap first, and then the line".into());
    }
    if text.contains('\0') {
        return Err("it is not text in UTF-8, or in UTF-16 with a byte-order mark; a line is a \
                    CSV table, GPX, TCX, KML or GeoJSON"
            .into());
    }
    let start = text.trim_start();
    if start.is_empty() {
        return Err("it is empty".into());
    }
    let is_list = start.strip_prefix('[').is_some_and(|it| it.trim_start().starts_with(['[', '{']));
    let (lines, system) = if start.starts_with('<') {
        (xml::read(&text)?, System::Degrees)
    } else if start.starts_with('{') || is_list {
        geojson::read(&text)?
    } else {
        return table::read(&text, settings);
    };
    if settings.columns.is_some() {
        return Err("--columns is for a table, and this is not one".into());
    }
    Ok(vec![Reading::new(lines, system, None, settings)?])
}

impl Reading {
    fn new(
        lines: Vec<Vec<Vertex>>,
        system: System,
        columns: Option<String>,
        settings: &Settings,
    ) -> Result<Self, String> {
        check_count(lines.iter().map(Vec::len).sum())?;
        let system = settings.line_crs.clone().map_or(system, System::Named);
        let is_degrees = match &system {
            System::Named(name) => Crs::parse(name)?.is_degrees(),
            system => *system == System::Degrees,
        };
        Ok(Self {
            vertices: parts::join(lines, is_degrees, settings.part)?,
            system,
            columns,
            advice: None,
        })
    }

    /// The same points, with x for y and y for x.
    pub fn swapped(&self) -> Self {
        let swap = |it: &Vertex| Vertex { at: [it.at[1], it.at[0]], ..*it };
        let columns = self.columns.as_ref().and_then(|it| it.split_once(','));
        Self {
            vertices: self.vertices.iter().map(swap).collect(),
            system: self.system.clone(),
            columns: columns.map(|(x, y)| format!("{y},{x}")),
            advice: None,
        }
    }
}

fn check_count(points: usize) -> Result<(), String> {
    if points > POINTS {
        return Err(format!("it has more than {POINTS} points"));
    }
    Ok(())
}

/// Whether points that nothing labels are degrees: they are in range either way round, and most
/// are within `reach` of their middle, where a lap in metres would be far wider.
fn are_degrees(points: &[Xy], reach: f64) -> bool {
    let [x, y] = middle(points);
    let is_narrow = |axis: usize, middle: f64| {
        let offsets = points.iter().map(|it| near(it[axis], middle) - middle);
        4 * offsets.filter(|it| it.abs() <= reach).count() >= 3 * points.len()
    };
    (is_on_globe([x, y]) || is_on_globe([y, x])) && is_narrow(0, x) && is_narrow(1, y)
}
