//! Maps from OpenStreetMap extracts.
//!
//! `source` unpacks a file and `xml`, `json` or `pbf` parses it. `store` collects the elements,
//! `extract` gives the ways their places, and `drawing` turns them into a plan.

mod bounds;
mod drawing;
mod element;
mod error;
mod extract;
mod gaps;
mod geometry;
mod json;
mod outline;
mod pbf;
mod pbf_schema;
mod source;
mod store;
mod tags;
mod walkable;
mod water;
mod xml;

pub use bounds::Bounds;

use super::{Map, MapError, Omissions};
use error::ExtractError;
use extract::Extract;
use store::Store;

pub(super) fn import(
    bytes: &[u8],
    name: &str,
    wanted: Option<Bounds>,
) -> Result<(Map, Omissions), MapError> {
    wanted.map(Bounds::cell_m).transpose()?;
    let extract = Extract::new(Store::read(bytes, wanted)?, wanted).map_err(|why| match why {
        ExtractError::NoStreets if pbf::is_pbf(bytes) => ExtractError::NoStreetsInPbf,
        why => why,
    })?;
    let mut plan = drawing::draw(&extract, name)?;
    walkable::check_cells(plan.paint(), &extract)?;
    let (map, omissions) = plan.build_with_omissions()?;
    walkable::check_streets(&map)?;
    Ok((map, omissions))
}
