//! The learned value of a position: the points that each seat can expect in the end.
//!
//! Every row of an [`Encoded`] position goes through the first layer of its sort. A seat's rows are
//! summed, and a second layer turns the sum into what it will gain beyond its points as they lie.

use std::sync::{Arc, LazyLock};

use bastide_carcassonne::MAX_PLAYERS;
use bastide_protocol::Dice;
use serde::{Deserialize, Serialize};

use super::encoding::{Encoded, INPUTS, Row, SORTS};
use crate::learning::{
    model_file::{self, Format, ModelError},
    network::Layer,
};

const FORMAT: Format =
    Format { version: 1, refusal: "that is not a value of positions", subject: "it is" };
const FIRST: usize = 32;
const SECOND: usize = 16;
/// It follows a first layer for each sort of row.
const HIDDEN: Layer<FIRST, SECOND> = Layer::new(SORTS * INPUTS * FIRST);
const OUTPUT: Layer<SECOND, 1> = Layer::new(HIDDEN.range().end);
/// From a seat's sum straight to the output.
const SKIP: Layer<FIRST, 1> = Layer::new(OUTPUT.range().end);
pub(super) const WEIGHTS: usize = SKIP.range().end;
/// The points for one unit of output.
const SCALE: f32 = 10.0;
/// No weight is larger, so no sum overflows.
const LARGEST: f32 = 100.0;

pub(super) type Points = [f32; MAX_PLAYERS];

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

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self, ModelError> {
        let File { position_value, .. } = FORMAT.read(text)?;
        if position_value.len() != WEIGHTS || position_value.iter().any(|it| it.abs() > LARGEST) {
            let shape = format!("a value has {WEIGHTS} weights within ±{LARGEST}");
            return Err(ModelError::Malformed(shape));
        }
        Ok(Self(position_value.into()))
    }

    /// The value as a line of JSON.
    pub fn to_json(&self) -> String {
        let file = File { version: FORMAT.version, position_value: self.0.to_vec() };
        serde_json::to_string(&file).expect("numbers") + "\n"
    }
}

/// Weights to start from, which value a position at its points as they lie.
pub(super) fn untrained(dice: &mut Dice) -> Vec<f32> {
    let hidden = HIDDEN.range().end;
    let weight = |index| if index < hidden { dice.between([-0.2, 0.2]) } else { 0.0 };
    (0..WEIGHTS).map(weight).collect()
}

fn relu(sum: f32) -> f32 {
    sum.max(0.0)
}

/// The slopes before a ReLU, given its outputs and the slopes after it.
fn before_relu<const N: usize>(outputs: &[f32; N], slopes: &[f32; N]) -> [f32; N] {
    std::array::from_fn(|unit| slopes[unit] * f32::from(outputs[unit] > 0.0))
}

fn first_layer(row: &Row) -> Layer<INPUTS, FIRST> {
    Layer::new(usize::from(row.sort) * INPUTS * FIRST)
}

fn pooled(weights: &[f32], encoded: &Encoded) -> [[f32; FIRST]; MAX_PLAYERS] {
    let mut sums = [[0.0; FIRST]; MAX_PLAYERS];
    for row in &encoded.rows {
        let first = first_layer(row).forward(weights, &row.inputs).map(relu);
        sums[usize::from(row.seat)].iter_mut().zip(first).for_each(|(sum, it)| *sum += it);
    }
    sums
}

/// The seats' final points, over their mean.
pub(super) fn predict(weights: &[f32], encoded: &Encoded) -> Points {
    let mut points = encoded.points;
    for (points, sum) in points.iter_mut().zip(&pooled(weights, encoded)).take(encoded.players) {
        let second = HIDDEN.forward(weights, sum).map(relu);
        *points += SCALE * (OUTPUT.forward(weights, &second)[0] + SKIP.forward(weights, sum)[0]);
    }
    centred(points, encoded.players)
}

pub(super) fn centred(mut points: Points, players: usize) -> Points {
    let mean = points[..players].iter().sum::<f32>() / players as f32;
    points[..players].iter_mut().for_each(|it| *it -= mean);
    points
}

/// Adds the gradient of half the squared error, in units of output, and gives that in points.
pub(super) fn learn(
    weights: &[f32],
    encoded: &Encoded,
    target: &Points,
    gradient: &mut [f32],
) -> f32 {
    let (guess, mut squares) = (predict(weights, encoded), 0.0);
    let mut at_sums = [[0.0; FIRST]; MAX_PLAYERS];
    for (seat, sum) in pooled(weights, encoded).iter().enumerate().take(encoded.players) {
        let error = (guess[seat] - target[seat]) / SCALE;
        squares += (error * SCALE).powi(2);
        let second = HIDDEN.forward(weights, sum).map(relu);
        OUTPUT.add_gradient(gradient, &second, &[error]);
        SKIP.add_gradient(gradient, sum, &[error]);
        let slopes = before_relu(&second, &OUTPUT.backward(weights, &[error]));
        HIDDEN.add_gradient(gradient, sum, &slopes);
        let (direct, hidden) =
            (SKIP.backward(weights, &[error]), HIDDEN.backward(weights, &slopes));
        at_sums[seat] = std::array::from_fn(|unit| direct[unit] + hidden[unit]);
    }
    for row in &encoded.rows {
        let first = first_layer(row).forward(weights, &row.inputs).map(relu);
        let slopes = before_relu(&first, &at_sums[usize::from(row.seat)]);
        first_layer(row).add_gradient(gradient, &row.inputs, &slopes);
    }
    squares
}

#[cfg(test)]
mod tests {
    use bastide_protocol::Seed;

    use super::*;

    #[test]
    fn back_propagation_agrees_with_finite_differences() {
        let dice = &mut Seed::from_number(0).dice(0);
        let weights: Vec<_> = (0..WEIGHTS).map(|_| dice.between([-0.2, 0.2])).collect();
        let row = |at: u8| Row {
            seat: at % 3,
            sort: at % 5,
            inputs: std::array::from_fn(|_| dice.between([0.0, 1.0])),
        };
        let encoded = Encoded { players: 3, rows: (0..8).map(row).collect(), ..Encoded::default() };
        let (target, mut gradient) = ([4.0, -1.0, -3.0, 0.0, 0.0, 0.0], vec![0.0; WEIGHTS]);
        learn(&weights, &encoded, &target, &mut gradient);
        for index in (0..WEIGHTS).rev().step_by(23) {
            let [more, less] = [0.001, -0.001].map(|nudge| {
                let mut nudged = weights.clone();
                nudged[index] += nudge;
                learn(&nudged, &encoded, &target, &mut vec![0.0; WEIGHTS]) / (2.0 * SCALE * SCALE)
            });
            let slope = (more - less) / 0.002;
            assert!((slope - gradient[index]).abs() < 2e-3 + 0.03 * slope.abs(), "weight {index}");
        }
    }
}
