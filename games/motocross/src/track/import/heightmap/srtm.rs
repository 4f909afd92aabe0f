//! Reads SRTM's `.hgt` tiles, which have no header and are named for their south-west corner.

use super::{Globe, Raster, Window, indices};
use crate::track::import::{
    affine::{Affine, Xy},
    crs::Crs,
};

/// Columns and rows at 3 and 1 seconds of arc, and at 1 far from the equator.
const SIDES: [[usize; 2]; 3] = [[1201, 1201], [3601, 3601], [1801, 3601]];

fn sides(bytes: &[u8]) -> Option<[usize; 2]> {
    SIDES.into_iter().find(|[columns, rows]| 2 * columns * rows == bytes.len())
}

/// Its name says so, or it has a tile's size and bytes that no text has.
pub(super) fn is_tile(bytes: &[u8], name: &str) -> bool {
    name.to_lowercase().contains(".hgt") || sides(bytes).is_some() && bytes.contains(&0)
}

/// The longitude and latitude in a name such as `N47E008.hgt`.
fn corner(name: &str) -> Option<Xy> {
    let name = name.rsplit(['/', '\\']).next()?.to_ascii_uppercase();
    let degrees = |part: &[u8], [positive, negative]: [u8; 2]| {
        let value = f64::from(str::from_utf8(&part[1..]).ok()?.parse::<u8>().ok()?);
        [(positive, value), (negative, -value)].iter().find(|it| it.0 == part[0]).map(|it| it.1)
    };
    let mut words = name.as_bytes().windows(7);
    words.find_map(|it| Some([degrees(&it[3..], *b"EW")?, degrees(&it[..3], *b"NS")?]))
}

pub(super) fn open<'a>(bytes: &'a [u8], name: &str) -> Result<Raster<'a>, String> {
    let sides = sides(bytes).ok_or_else(|| {
        let size = bytes.len();
        format!("it has {size} bytes, and a whole SRTM tile has 2884802, 12970802 or 25934402")
    })?;
    let corner = corner(name).ok_or(
        "only its name says where an SRTM tile is; give it back its name, such as N47E008.hgt",
    )?;
    // The outermost heights are on the whole degrees.
    let cell = sides.map(|it| 1.0 / (it - 1) as f64);
    let to_map = Affine::north_up([0, 1].map(|it| corner[it] - cell[it] / 2.0), cell, sides[1]);
    let cells = move |window: &Window| {
        let heights: &[[u8; 2]] = bytes.as_chunks().0;
        Ok(indices(window, sides[0]).map(|it| i16::from_be_bytes(heights[it]).into()).collect())
    };
    let globe = Globe::Known(Crs::degrees()?.into());
    Ok(Raster { to_map, globe, ..Raster::new(sides, Box::new(cells)) })
}
