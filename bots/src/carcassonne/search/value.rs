//! The weights of the [network](super::network), and their file.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::{
    encoding::{HALF, SORTS},
    network::{self, HIDDEN, LAST, OUTPUT, SKIP, SUM, WEIGHTS, WIDE},
};
use crate::learning::model_file::{self, Format, ModelError};

const FORMAT: Format =
    Format { version: 2, refusal: "that is not a value of positions", subject: "it is" };
/// No weight is larger, so no sum overflows.
const LARGEST: f32 = 100.0;
/// The width of the last hidden layer in version 1, and its number of weights.
const FIRST_LAST: usize = 16;
const FIRST_WEIGHTS: usize = (SORTS * HALF + FIRST_LAST + 1) * SUM + FIRST_LAST;

static SHIPPED: LazyLock<Value> = LazyLock::new(|| {
    Value::from_json(include_str!("value.json")).expect("the shipped value is tested")
});

/// What [`train`](super::train) has learned. The default is the shipped one. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Value(pub(super) Arc<[f32]>);

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    position_value: Vec<f32>,
}

impl Default for Value {
    fn default() -> Self {
        SHIPPED.clone()
    }
}

impl Value {
    pub(super) fn rounded(weights: &[f32]) -> Self {
        Self(model_file::rounded(weights, LARGEST))
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or an earlier one.
    pub fn from_json(text: &str) -> Result<Self, ModelError> {
        let File { version, position_value } = FORMAT.read_since(1, text)?;
        let count = if version == 1 { FIRST_WEIGHTS } else { WEIGHTS };
        if position_value.len() != count || position_value.iter().any(|it| it.abs() > LARGEST) {
            let shape = format!("a value has {count} weights within ±{LARGEST}");
            return Err(ModelError::Malformed(shape));
        }
        Ok(Self(if version == 1 { widened(&position_value) } else { position_value }.into()))
    }

    /// The value as a line of JSON.
    pub fn to_json(&self) -> String {
        let file = File { version: FORMAT.version, position_value: self.0.to_vec() };
        serde_json::to_string(&file).expect("numbers") + "\n"
    }
}

/// Weights that give the same values as those of version 1. Its rows had half the inputs and one layer, and
/// its last layer did not see the rivals.
fn widened(old: &[f32]) -> Vec<f32> {
    let (mut weights, mut old) = (vec![0.0; WEIGHTS], old.iter().copied());
    let mut copy = |to: &mut [f32], [inputs, outputs]: [usize; 2], width: usize| {
        let places = to.chunks_mut(width).take(inputs).flat_map(|row| &mut row[..outputs]);
        places.zip(&mut old).for_each(|(place, weight)| *place = weight);
    };
    for (first, second) in (0..SORTS).map(network::layers) {
        copy(&mut weights[first.range()], [HALF, SUM], WIDE);
        (0..SUM).for_each(|unit| weights[second.range()][unit * SUM + unit] = 1.0);
    }
    copy(&mut weights[HIDDEN.range()], [SUM, FIRST_LAST], LAST);
    copy(&mut weights[OUTPUT.range()], [FIRST_LAST, 1], 1);
    copy(&mut weights[SKIP.range()], [SUM, 1], 1);
    weights
}
