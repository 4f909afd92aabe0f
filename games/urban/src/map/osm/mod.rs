//! Maps from OpenStreetMap extracts.

mod bounds;
mod coast;
mod drawing;
mod element;
mod extract;
mod pbf;
mod tags;
mod xml;

pub use bounds::Bounds;

use super::{MapError, plan::Plan};

pub(super) fn plan(bytes: &[u8], name: &str, bounds: Option<Bounds>) -> Result<Plan, MapError> {
    bounds.map(Bounds::cell_m).transpose()?;
    drawing::draw(&extract::Extract::read(bytes, bounds)?, name)
}
