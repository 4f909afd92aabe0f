//! The network's weights, and their file.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::network::{LAYERS, WEIGHTS};
use crate::learning::model_file::{self, Format, ModelError};

const FORMAT: Format =
    Format { version: 1, refusal: "those are not a rider's weights", subject: "the weights are" };
/// The most that a file may hold.
const TEXT_BYTES: usize = 1 << 20;
/// No weight is larger, so no sum overflows.
const LARGEST: f32 = 1000.0;

static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
    Weights::from_json(include_str!("rider.json")).expect("the shipped weights are valid")
});

/// What [`Neural`](super::Neural) has learned. The default is the shipped set. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights(pub(super) Arc<[f32]>);

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    layers: Vec<usize>,
    weights: Vec<f32>,
}

impl Default for Weights {
    fn default() -> Self {
        SHIPPED.clone()
    }
}

impl Weights {
    pub(super) fn rounded(weights: &[f32]) -> Self {
        Self(model_file::rounded(weights, LARGEST))
    }

    /// Reads what [`to_json`](Self::to_json) wrote, of at most 1 MiB.
    pub fn from_json(text: &str) -> Result<Self, ModelError> {
        if text.len() > TEXT_BYTES {
            let why = format!("{}: they are over {TEXT_BYTES} bytes", FORMAT.refusal);
            return Err(ModelError::TooLarge(why));
        }
        let File { layers, weights, .. } = FORMAT.read(text)?;
        if layers != LAYERS || weights.len() != WEIGHTS {
            let shape = format!("the network has layers of {LAYERS:?}, and {WEIGHTS} weights");
            return Err(FORMAT.malformed(shape));
        }
        if !weights.iter().all(|weight| weight.abs() <= LARGEST) {
            return Err(FORMAT.malformed(format!("a weight is beyond ±{LARGEST}")));
        }
        Ok(Self(weights.into()))
    }

    /// The weights as a line of JSON.
    pub fn to_json(&self) -> String {
        let file =
            File { version: FORMAT.version, layers: LAYERS.into(), weights: self.0.to_vec() };
        serde_json::to_string(&file).expect("numbers") + "\n"
    }
}
