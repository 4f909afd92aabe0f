//! What the two real-time games share: their options, episodes, recordings and online policies.

mod episode;
mod policy;

use bastide_bots::Driver;
use bastide_netcode::{RealTime, reckoning::Policy};
use bastide_protocol::{Options, Seat, Seed};
pub use episode::episodes;
pub use policy::OnlinePolicy;
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    arrays::{Recorded, Shape, record},
    convert::{Scenery, from_json, invalid},
    episode::Standing,
};

/// A real-time game as arrays.
pub trait Arrays: RealTime {
    const SHAPE: Shape;
    /// The option that names its scenery.
    const SCENERY: &'static str;
    /// Its built-in bots, as a message lists them.
    const BOTS: &'static str;

    /// An observation, with what its actions refer to.
    type Sensed: Send;

    fn sensed(options: &Self::Options, seen: Self::Observation) -> Self::Sensed;
    fn observation(sensed: &Self::Sensed) -> &Self::Observation;
    /// Writes into arrays of zeros.
    fn write(options: &Self::Options, sensed: &Self::Sensed, values: &mut [f32], mask: &mut [i8]);
    fn input_of(sensed: &Self::Sensed, action: &[f32]) -> Result<Self::Input, String>;
    /// The action that comes nearest to `input`.
    fn action_of(sensed: &Self::Sensed, input: &Self::Input, action: &mut [f32]);

    /// Whether the countdown is over.
    fn has_started(sensed: &Self::Sensed) -> bool;
    fn standing(&self, seat: Seat) -> Standing;
    /// How movement is told between so many seats, if there is any to tell.
    fn reckoning(seats: usize) -> Option<Policy>;
    fn bot(name: &str, seed: &Seed) -> Option<Box<dyn Driver<Self>>>;
    /// Where everyone is, and how they have fared.
    fn summary(&self) -> Value;

    /// The scenery in a user's file, as a server would store it.
    fn import(file: &[u8]) -> PyResult<Vec<u8>> {
        Ok(file.into())
    }

    /// What a policy that asks for it gets beside its observation.
    fn model(py: Python<'_>, _options: &Self::Options) -> PyResult<Py<PyAny>> {
        Ok(py.None())
    }
}

/// `options` with `scenery` in them, or the one that they name.
pub fn furnished<G: Arrays>(
    mut options: Options,
    scenery: Option<&Scenery>,
) -> PyResult<G::Options> {
    if let Some(Scenery::Named(name)) = scenery {
        options.set(G::SCENERY, name.as_str());
    }
    let mut typed: G::Options = from_json(&serde_json::to_string(&options).map_err(invalid)?)?;
    G::seating(&typed).and_then(|_| G::check_new(&typed)).map_err(invalid)?;
    let bytes = match scenery {
        Some(Scenery::File(file)) => G::import(file)?,
        _ => G::scenery(&typed).map_err(invalid)?.unwrap_or_default(),
    };
    G::furnish(&mut typed, &bytes).map_err(invalid)?;
    Ok(typed)
}

pub fn recorded<'py, G: Arrays>(
    py: Python<'py>,
    options: &str,
    scenery: Option<Scenery>,
    lines: &[String],
) -> PyResult<Recorded<'py>> {
    #[derive(Deserialize)]
    struct Beat<V, I> {
        view: V,
        input: I,
    }
    let options = furnished::<G>(from_json(options)?, scenery.as_ref())?;
    record(py, G::SHAPE, lines, |line, values, mask, action| {
        let Beat { view, input } = serde_json::from_str(line).map_err(invalid)?;
        let sensed = G::sensed(&options, view);
        G::write(&options, &sensed, values, mask);
        G::action_of(&sensed, &input, action);
        Ok(())
    })
}
