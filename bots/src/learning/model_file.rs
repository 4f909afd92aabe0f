//! Reads the files of trained models: JSON with a version, which is checked before all else.

use std::{fmt::Display, sync::Arc};

use serde::{Deserialize, de::DeserializeOwned};

/// Why a file holds no model that can be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// It is another kind of file, or a damaged one.
    #[error("{0}")]
    Malformed(String),
    /// It is of a version that this release cannot read.
    #[error("{0}")]
    Version(String),
    /// It is longer than any model of its kind.
    #[error("{0}")]
    TooLarge(String),
}

/// A kind of model file.
pub struct Format {
    pub version: u32,
    /// How a message begins that refuses a file, and one that gives its version.
    pub refusal: &'static str,
    pub subject: &'static str,
}

impl Format {
    pub fn read<T: DeserializeOwned>(&self, text: &str) -> Result<T, ModelError> {
        self.read_since(self.version, text)
    }

    /// Reads a file of any version from the `oldest` on.
    pub fn read_since<T: DeserializeOwned>(
        &self,
        oldest: u32,
        text: &str,
    ) -> Result<T, ModelError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let (Self { version, subject, .. }, malformed) = (self, |error| self.malformed(error));
        match serde_json::from_str::<Versioned>(text).map_err(malformed)?.version {
            given if (oldest..=*version).contains(&given) => {
                serde_json::from_str(text).map_err(malformed)
            }
            given => Err(ModelError::Version(format!(
                "{subject} of version {given}, and this release reads version {version}"
            ))),
        }
    }

    pub fn malformed(&self, why: impl Display) -> ModelError {
        ModelError::Malformed(format!("{}: {why}", self.refusal))
    }
}

/// Fails unless the number called `name` is within its range.
pub fn within(name: &str, number: f32, [least, most]: [f32; 2]) -> Result<(), ModelError> {
    let refusal =
        || ModelError::Malformed(format!("{name} is from {least} to {most}, not {number}"));
    (least..=most).contains(&number).then_some(()).ok_or_else(refusal)
}

/// Weights as a file keeps them: within ±`largest`, and to four decimals, which halves its size.
pub fn rounded(weights: &[f32], largest: f32) -> Arc<[f32]> {
    weights.iter().map(|it| (it.clamp(-largest, largest) * 1e4).round() / 1e4).collect()
}
