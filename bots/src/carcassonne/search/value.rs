//! The learned value of a position: the points that each seat can expect in the end.
//!
//! Every row of a [`Survey`] goes through the first layer of its sort. A seat's rows are summed, and a
//! second layer turns the sum into what that seat will gain beyond its points as they lie.

use std::sync::{Arc, LazyLock};

use bastide_carcassonne::MAX_PLAYERS;
use bastide_protocol::Dice;
use serde::{Deserialize, Serialize};

use super::survey::{INPUTS, Row, SORTS, Survey};
use crate::{BotError, model_file};

const VERSION: u32 = 1;
const FIRST: usize = 32;
const SECOND: usize = 16;
/// Where the second layer begins among the weights, where the output's from that do, and where the
/// output's from the sum.
const STARTS: [usize; 3] = {
    let second = SORTS * INPUTS * FIRST;
    [second, second + FIRST * SECOND, second + FIRST * SECOND + SECOND]
};
pub(super) const WEIGHTS: usize = STARTS[2] + FIRST;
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
    /// To four decimals, which halves the file.
    pub(super) fn rounded(weights: &[f32]) -> Self {
        Self(weights.iter().map(|it| (it.clamp(-LARGEST, LARGEST) * 1e4).round() / 1e4).collect())
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self, BotError> {
        let File { position_value, .. } = model_file::read(text, VERSION, "a value of positions")?;
        if position_value.len() != WEIGHTS || position_value.iter().any(|it| it.abs() > LARGEST) {
            return Err(BotError::new(format!("a value has {WEIGHTS} weights within ±{LARGEST}")));
        }
        Ok(Self(position_value.into()))
    }

    /// The value as a line of JSON.
    pub fn to_json(&self) -> String {
        let file = File { version: VERSION, position_value: self.0.to_vec() };
        serde_json::to_string(&file).expect("numbers") + "\n"
    }
}

/// Weights to start from, which value a position at its points as they lie.
pub(super) fn untrained(dice: &mut Dice) -> Vec<f32> {
    let weight = |index| if index < STARTS[1] { dice.between([-0.2, 0.2]) } else { 0.0 };
    (0..WEIGHTS).map(weight).collect()
}

fn layer<const N: usize>(weights: &[f32], inputs: &[f32]) -> [f32; N] {
    let mut sums = [0.0; N];
    for (row, input) in weights.as_chunks::<N>().0.iter().zip(inputs) {
        for unit in 0..N {
            sums[unit] += row[unit] * input;
        }
    }
    sums.map(|sum| sum.max(0.0))
}

fn blame<const N: usize>(gradient: &mut [f32], inputs: &[f32], slopes: [f32; N]) {
    for (row, input) in gradient.as_chunks_mut::<N>().0.iter_mut().zip(inputs) {
        for unit in 0..N {
            row[unit] += slopes[unit] * input;
        }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn start_of(row: &Row) -> usize {
    usize::from(row.sort) * INPUTS * FIRST
}

fn pooled(weights: &[f32], survey: &Survey) -> [[f32; FIRST]; MAX_PLAYERS] {
    let mut sums = [[0.0; FIRST]; MAX_PLAYERS];
    for row in &survey.rows {
        let first: [f32; FIRST] = layer(&weights[start_of(row)..], &row.inputs);
        sums[usize::from(row.seat)].iter_mut().zip(first).for_each(|(sum, it)| *sum += it);
    }
    sums
}

/// The seats' final points, over their mean.
pub(super) fn judge(weights: &[f32], survey: &Survey) -> Points {
    let mut points = survey.points;
    for (points, sum) in points.iter_mut().zip(&pooled(weights, survey)).take(survey.players) {
        let second: [f32; SECOND] = layer(&weights[STARTS[0]..], sum);
        *points += SCALE * (dot(&second, &weights[STARTS[1]..]) + dot(sum, &weights[STARTS[2]..]));
    }
    centred(points, survey.players)
}

pub(super) fn centred(mut points: Points, players: usize) -> Points {
    let mean = points[..players].iter().sum::<f32>() / players as f32;
    points[..players].iter_mut().for_each(|it| *it -= mean);
    points
}

/// Adds the gradient of half the squared error, in units of output, and gives that in points.
pub(super) fn learn(
    weights: &[f32],
    survey: &Survey,
    target: &Points,
    gradient: &mut [f32],
) -> f32 {
    let (guess, mut squares) = (judge(weights, survey), 0.0);
    let mut at_sums = [[0.0; FIRST]; MAX_PLAYERS];
    for (seat, sum) in pooled(weights, survey).iter().enumerate().take(survey.players) {
        let error = (guess[seat] - target[seat]) / SCALE;
        squares += (error * SCALE).powi(2);
        let second: [f32; SECOND] = layer(&weights[STARTS[0]..], sum);
        blame(&mut gradient[STARTS[1]..], &[error], second);
        blame(&mut gradient[STARTS[2]..], &[error], *sum);
        let slopes: [f32; SECOND] = std::array::from_fn(|unit| {
            error * weights[STARTS[1] + unit] * f32::from(second[unit] > 0.0)
        });
        blame(&mut gradient[STARTS[0]..], sum, slopes);
        at_sums[seat] = std::array::from_fn(|unit| {
            error * weights[STARTS[2] + unit] + dot(&slopes, &weights[STARTS[0] + unit * SECOND..])
        });
    }
    for row in &survey.rows {
        let first: [f32; FIRST] = layer(&weights[start_of(row)..], &row.inputs);
        let slope =
            |unit: usize| at_sums[usize::from(row.seat)][unit] * f32::from(first[unit] > 0.0);
        blame::<FIRST>(&mut gradient[start_of(row)..], &row.inputs, std::array::from_fn(slope));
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
        let survey = Survey { players: 3, rows: (0..8).map(row).collect(), ..Survey::default() };
        let (target, mut gradient) = ([4.0, -1.0, -3.0, 0.0, 0.0, 0.0], vec![0.0; WEIGHTS]);
        learn(&weights, &survey, &target, &mut gradient);
        for index in (0..WEIGHTS).rev().step_by(23) {
            let [more, less] = [0.001, -0.001].map(|nudge| {
                let mut nudged = weights.clone();
                nudged[index] += nudge;
                learn(&nudged, &survey, &target, &mut vec![0.0; WEIGHTS]) / (2.0 * SCALE * SCALE)
            });
            let slope = (more - less) / 0.002;
            assert!((slope - gradient[index]).abs() < 2e-3 + 0.03 * slope.abs(), "weight {index}");
        }
    }
}
