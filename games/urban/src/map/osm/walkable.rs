//! Refuses an imported map that nobody could walk in.

use glam::IVec2;

use super::{
    error::ExtractError,
    extract::Extract,
    geometry::{Rect, length_m, spread},
    tags,
};
use crate::map::{Grid, Ground, Map};

/// The least ground that the streets must lead to.
const OPEN_M2: f32 = 100.0;
/// A map is flooded if more than this share of its streets is under water, and this length.
const FLOODED_PERCENT: usize = 75;
const FLOODED_M: f64 = 50.0;
/// How many points stand for the streets.
const PROBES: usize = 4096;

pub(super) fn check_cells(grid: &Grid, extract: &Extract) -> Result<(), ExtractError> {
    let (area, project) = (Rect::sized(extract.bounds.extent_m()), extract.bounds.projection());
    let streets = extract.segments(|it| it.has("highway") && tags::is_on_land(it));
    let streets: Vec<_> = streets.filter_map(|it| area.cut(it.map(project))).collect();
    let points = spread(&streets, PROBES);
    let wet = points.iter().filter(|it| grid.ground(it.as_vec2()) == Ground::Water).count();
    let percent = 100 * wet / points.len().max(1);
    if percent > FLOODED_PERCENT && streets.into_iter().map(length_m).sum::<f64>() > FLOODED_M {
        return Err(ExtractError::Flooded(percent));
    }
    let cells = grid.grounds();
    let open_m2 = cells.iter().filter(|it| !it.is_solid()).count() as f32 * grid.cell_m().powi(2);
    if open_m2 < OPEN_M2 {
        let [water, buildings] = [Ground::Water, Ground::Building]
            .map(|ground| 100 * cells.iter().filter(|&&it| it == ground).count() / cells.len());
        return Err(ExtractError::NoGround { water, buildings, open_m2 });
    }
    Ok(())
}

pub(super) fn check_streets(map: &Map) -> Result<(), ExtractError> {
    let (grid, size) = (map.grid(), map.grid().size());
    let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
    let mut reached = cells.filter(|&cell| map.network().is_in_streets(grid.centre(cell)));
    let needed = (OPEN_M2 / grid.cell_m().powi(2)) as usize;
    reached.nth(needed - 1).map(drop).ok_or(ExtractError::Enclosed(OPEN_M2))
}
