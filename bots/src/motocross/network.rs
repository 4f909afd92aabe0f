//! The neural rider's network.
//!
//! It looks at each scene and at its mirror image and takes the mean of its two answers, so what
//! it learns in a left turn it also knows in a right turn.

use bastide_motocross::Input;
use bastide_protocol::Dice;

use super::features::{EVEN, Features, INPUTS};
use crate::learning::network::Layer;

const FIRST: usize = 32;
const SECOND: usize = 16;
/// Steer; throttle or, below zero, brake; and lean.
const OUTPUTS: usize = 3;
/// The width of each layer, the inputs first.
pub const LAYERS: [usize; 4] = [INPUTS, FIRST, SECOND, OUTPUTS];
const INPUT: Layer<INPUTS, FIRST> = Layer::with_biases(0);
const HIDDEN: Layer<FIRST, SECOND> = Layer::with_biases(INPUT.range().end);
const OUTPUT: Layer<SECOND, OUTPUTS> = Layer::with_biases(HIDDEN.range().end);
pub const WEIGHTS: usize = OUTPUT.range().end;
/// What a mirror does to the outputs.
const MIRRORED: Outputs = [-1.0, 1.0, 1.0];

pub type Outputs = [f32; OUTPUTS];

pub fn to_input([steer, pace, lean]: Outputs) -> Input {
    let (steer, lean) = (steer.clamp(-1.0, 1.0), lean.clamp(-1.0, 1.0));
    Input { steer, throttle: pace.clamp(0.0, 1.0), brake: (-pace).clamp(0.0, 1.0), lean }
}

pub fn from_input(input: Input) -> Outputs {
    [input.steer, input.throttle - input.brake, input.lean]
}

/// A number from the standard normal distribution, nearly: a sum of four bytes.
pub fn normal(dice: &mut Dice) -> f32 {
    let sum: u16 = dice.below(u32::MAX).to_le_bytes().map(u16::from).iter().sum();
    (f32::from(sum) - 510.0) / 147.8
}

/// Weights to start from. Each layer has a row for each of its inputs, and then one of biases.
pub fn random(dice: &mut Dice) -> Vec<f32> {
    let layers = LAYERS.windows(2).flat_map(|pair| vec![pair[0]; (pair[0] + 1) * pair[1]]);
    layers.map(|inputs| normal(dice) / (inputs as f32).sqrt()).collect()
}

/// The slopes before a softsign, given its outputs and the slopes after it.
fn before_softsign<const N: usize>(outputs: &[f32; N], slopes: [f32; N]) -> [f32; N] {
    std::array::from_fn(|unit| slopes[unit] * (1.0 - outputs[unit].abs()).powi(2))
}

fn softsign(sum: f32) -> f32 {
    sum / (1.0 + sum.abs())
}

/// The activations for one of the two images.
struct Pass {
    inputs: Features,
    first: [f32; FIRST],
    second: [f32; SECOND],
    outputs: Outputs,
}

impl Pass {
    fn new(weights: &[f32], inputs: Features) -> Self {
        let first = INPUT.forward(weights, &inputs).map(softsign);
        let second = HIDDEN.forward(weights, &first).map(softsign);
        Self { inputs, first, second, outputs: OUTPUT.forward(weights, &second) }
    }

    fn both(weights: &[f32], features: &Features) -> ([Self; 2], Outputs) {
        let mut mirrored = *features;
        mirrored[EVEN..].iter_mut().for_each(|input| *input = -*input);
        let [plain, mirrored] = [Self::new(weights, *features), Self::new(weights, mirrored)];
        let mean =
            |unit: usize| (plain.outputs[unit] + MIRRORED[unit] * mirrored.outputs[unit]) / 2.0;
        let outputs = std::array::from_fn(mean);
        ([plain, mirrored], outputs)
    }

    fn propagate(&self, weights: &[f32], slopes: Outputs, gradient: &mut [f32]) {
        OUTPUT.add_gradient(gradient, &self.second, &slopes);
        let slopes = before_softsign(&self.second, OUTPUT.backward(weights, &slopes));
        HIDDEN.add_gradient(gradient, &self.first, &slopes);
        let slopes = before_softsign(&self.first, HIDDEN.backward(weights, &slopes));
        INPUT.add_gradient(gradient, &self.inputs, &slopes);
    }
}

pub fn answer(weights: &[f32], features: &Features) -> Outputs {
    Pass::both(weights, features).1
}

/// Adds the gradient of the squared error to `gradient`, and returns that error. To go beyond a
/// control's stop is no error if the target is at that stop.
pub fn learn(weights: &[f32], features: &Features, target: Outputs, gradient: &mut [f32]) -> f32 {
    let ([plain, mirrored], outputs) = Pass::both(weights, features);
    let errors: Outputs = std::array::from_fn(|unit| {
        let error = outputs[unit] - target[unit];
        if target[unit].abs() >= 1.0 && error * target[unit] > 0.0 { 0.0 } else { error }
    });
    plain.propagate(weights, errors, gradient);
    mirrored.propagate(
        weights,
        std::array::from_fn(|unit| errors[unit] * MIRRORED[unit]),
        gradient,
    );
    errors.iter().map(|error| error * error).sum()
}

#[cfg(test)]
mod tests {
    use bastide_protocol::Seed;

    use super::*;

    #[test]
    fn back_propagation_agrees_with_finite_differences() {
        let mut dice = Seed::from_number(0).dice(0);
        let weights = random(&mut dice);
        let (features, target) = (std::array::from_fn(|_| normal(&mut dice)), [0.9, -0.8, 0.7]);
        let mut gradient = vec![0.0; WEIGHTS];
        learn(&weights, &features, target, &mut gradient);
        for index in (0..WEIGHTS).rev().step_by(17) {
            let [more, less] = [0.005, -0.005].map(|nudge| {
                let mut nudged = weights.clone();
                nudged[index] += nudge;
                learn(&nudged, &features, target, &mut vec![0.0; WEIGHTS])
            });
            let slope = (more - less) / 0.01;
            assert!((slope - gradient[index]).abs() < 2e-4 + 0.02 * slope.abs(), "weight {index}");
        }
    }
}
