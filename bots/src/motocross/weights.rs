//! The network's weights, and their file.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::network::{LAYERS, WEIGHTS};

const VERSION: u32 = 1;
/// The most that a file may hold.
const TEXT_BYTES: usize = 1 << 20;
/// No weight is larger, so no sum overflows.
const LARGEST: f32 = 1000.0;
/// Weights are kept to four decimals, which halves the file.
const STEPS: f32 = 10_000.0;

static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
    Weights::from_json(include_str!("rider.json")).expect("the shipped weights are valid")
});

/// What [`Neural`](super::Neural) has learned. The default is the shipped set. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights(pub(super) Arc<[f32]>);

/// Why a text holds no weights.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// It is not a file of weights, or a damaged one.
    #[error("those are not a rider's weights: {0}")]
    Malformed(String),
    /// It is of a version that this release cannot read.
    #[error("the weights are of version {0}, and this release reads version {VERSION}")]
    Version(u32),
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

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
        Self(
            weights
                .iter()
                .map(|it| (it.clamp(-LARGEST, LARGEST) * STEPS).round() / STEPS)
                .collect(),
        )
    }

    /// Reads what [`to_json`](Self::to_json) wrote, of at most 1 MiB.
    pub fn from_json(text: &str) -> Result<Self, WeightsError> {
        let malformed = |error: serde_json::Error| WeightsError::Malformed(error.to_string());
        if text.len() > TEXT_BYTES {
            return Err(WeightsError::Malformed(format!("they are over {TEXT_BYTES} bytes")));
        }
        let Versioned { version } = serde_json::from_str(text).map_err(malformed)?;
        if version != VERSION {
            return Err(WeightsError::Version(version));
        }
        let File { layers, weights, .. } = serde_json::from_str(text).map_err(malformed)?;
        if layers != LAYERS || weights.len() != WEIGHTS {
            let shape = format!("the network has layers of {LAYERS:?}, and {WEIGHTS} weights");
            return Err(WeightsError::Malformed(shape));
        }
        if !weights.iter().all(|weight| weight.abs() <= LARGEST) {
            return Err(WeightsError::Malformed(format!("a weight is beyond ±{LARGEST}")));
        }
        Ok(Self(weights.into()))
    }

    /// The weights as a line of JSON.
    pub fn to_json(&self) -> String {
        let file = File { version: VERSION, layers: LAYERS.into(), weights: self.0.to_vec() };
        serde_json::to_string(&file).expect("numbers") + "\n"
    }
}
