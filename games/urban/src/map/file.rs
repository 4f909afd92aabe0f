//! A map as bytes: a line with the format's version, and then gzipped JSON.

use std::{
    io::{Read, Write},
    sync::{Arc, OnceLock},
};

use bastide_protocol::limits;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Details, Grid, Ground, Map, MapError, Parts, Shape, check_size};
use crate::map::route::Network;

pub(super) const MAGIC: &str = "bastide map ";
const VERSION: &str = "1";
const JSON_BYTES: u64 = 64 << 20;
/// An empty list is three bytes of JSON, and takes many times that in memory.
const LISTS: usize = 2_000_000;
/// A run is its length times this, plus the number of its ground.
const GROUNDS: u32 = 32;
pub(super) const PLACES: usize = 50_000;
pub(super) const DISTRICTS: usize = 250;

/// The JSON in a map's file.
#[derive(Serialize, Deserialize, TS)]
pub struct MapFile {
    details: Details,
    /// The side of a cell.
    cell_m: f32,
    /// The columns and the rows.
    size: [i32; 2],
    /// The cells in rows from the south. Each run is 32 times its length, plus its ground's number.
    runs: Vec<u32>,
    shapes: Vec<Shape>,
    /// Where trees are drawn, as one line of a shape. They are in nobody's way.
    trees: Vec<i32>,
}

/// Why a file holds no map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapFileError {
    /// It is another kind of file.
    #[error("it is not what `bastide map import` writes")]
    NotAMap,
    /// It is of a version that this release cannot read.
    #[error("the map was made by a newer release")]
    Version,
    /// It holds more than a map may.
    #[error("{0}")]
    TooLarge(String),
    /// It is cut off, or its parts do not agree.
    #[error("the map is cut off or damaged: {0}")]
    Damaged(String),
    /// Its grid has too few or too many cells, or no ground that can be walked.
    #[error(transparent)]
    Grid(#[from] MapError),
}

fn damaged(why: impl std::fmt::Display) -> MapFileError {
    MapFileError::Damaged(why.to_string())
}

impl MapFile {
    fn grid(&self) -> Result<Grid, MapFileError> {
        let size = IVec2::from(self.size);
        check_size(size)?;
        if !(0.1..=4.0).contains(&self.cell_m) {
            return Err(damaged("a cell is 0.1 to 4 m wide"));
        }
        let cells = self.runs.iter().map(|run| u64::from(run / GROUNDS)).sum::<u64>();
        if cells != size.element_product() as u64 {
            return Err(damaged("its runs do not fill it"));
        }
        let mut grounds = Vec::with_capacity(cells as usize);
        for run in &self.runs {
            let ground = Ground::ALL.get((run % GROUNDS) as usize);
            let ground = *ground.ok_or_else(|| damaged("a ground is unknown"))?;
            grounds.extend(std::iter::repeat_n(ground, (run / GROUNDS) as usize));
        }
        Ok(Grid::new(size, self.cell_m, grounds))
    }
}

fn check(details: &Details, grid: &Grid) -> Result<(), MapFileError> {
    let Details { name, credit, services, doors, windows, districts, .. } = details;
    if services.len().max(doors.len()).max(windows.len()) > PLACES || districts.len() > DISTRICTS {
        return Err(damaged(format_args!("it has over {PLACES} places or {DISTRICTS} districts")));
    }
    let names = services.iter().flat_map(|it| &it.name).chain(districts.iter().map(|it| &it.name));
    if names.chain([name]).chain(credit).any(|it| it.chars().count() > limits::NAME_CHARS) {
        return Err(damaged(format_args!("a name is over {} characters", limits::NAME_CHARS)));
    }
    let places = services.iter().map(|it| it.at).chain(districts.iter().map(|it| it.at));
    let mut places = places.chain(doors.iter().flat_map(|it| [it.outside, it.inside]));
    let is_far = |it: &super::Door| it.outside.distance(it.inside) > 8.0;
    if !places.all(|at: Vec2| at.is_finite() && grid.is_free(at)) || doors.iter().any(is_far) {
        return Err(damaged("a place is inside a wall"));
    }
    Ok(())
}

impl Map {
    /// The map as a file, which is also a match's scenery.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Parts { details, grid, shapes, trees, .. } = &*self.0;
        let runs = grid.grounds().chunk_by(|a, b| a == b);
        let file = MapFile {
            details: details.clone(),
            cell_m: grid.cell_m(),
            size: grid.size().into(),
            runs: runs.map(|run| run.len() as u32 * GROUNDS + run[0] as u32).collect(),
            shapes: shapes.clone(),
            trees: trees.clone(),
        };
        let json = serde_json::to_vec(&file).expect("a map has no keys but names");
        let mut zip =
            GzEncoder::new(format!("{MAGIC}{VERSION}\n").into_bytes(), Compression::default());
        zip.write_all(&json).and_then(|()| zip.finish()).expect("memory takes all that is written")
    }

    /// The map in such a file, which anyone may have made.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MapFileError> {
        let rest = bytes.strip_prefix(MAGIC.as_bytes()).ok_or(MapFileError::NotAMap)?;
        let zipped =
            rest.strip_prefix(format!("{VERSION}\n").as_bytes()).ok_or(MapFileError::Version)?;
        let mut json = Vec::new();
        GzDecoder::new(zipped).take(JSON_BYTES + 1).read_to_end(&mut json).map_err(damaged)?;
        if json.len() as u64 > JSON_BYTES {
            let why = format!("the map unpacks to more than {JSON_BYTES} bytes");
            return Err(MapFileError::TooLarge(why));
        }
        if json.iter().filter(|&&byte| byte == b'[').count() > LISTS {
            let why = format!("the map has more than {LISTS} lines and points");
            return Err(MapFileError::TooLarge(why));
        }
        let file: MapFile = serde_json::from_slice(&json).map_err(damaged)?;
        drop(json);
        let grid = Arc::new(file.grid()?);
        check(&file.details, &grid)?;
        let (network, MapFile { details, shapes, trees, .. }) = (Network::new(&grid)?, file);
        Ok(Self(Arc::new(Parts { details, grid, network, shapes, trees, syntax: OnceLock::new() })))
    }
}
