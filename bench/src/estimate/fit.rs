//! Fits the estimate's constants to played missions, by damped least squares on their logarithms.

use bastide_urban::estimate::{Constants, Outline};

const ROUNDS: usize = 12;
/// The change of a logarithm by which slopes are measured.
const NUDGE: f64 = 0.02;
/// Keeps a step short in directions that the missions say little about.
const DAMPING: f64 = 0.5;
/// An error of this many seconds counts as much as one of a whole squad, or of a win.
const TIME_S: f32 = 200.0;

/// A mission that was played.
pub struct Sample {
    pub outline: Outline,
    pub home: f32,
    /// The mean time of an arrival, if there was one.
    pub time_s: Option<f32>,
    pub won: bool,
}

fn errors(samples: &[Sample], constants: &Constants) -> Vec<f64> {
    let of = |sample: &Sample| {
        let estimate = sample.outline.solve(constants);
        let home = (estimate.home - sample.home) / estimate.travellers as f32;
        let time = sample.time_s.map_or(0.0, |time_s| (estimate.time_s - time_s) / TIME_S);
        [home, estimate.win - f32::from(sample.won), time].map(f64::from)
    };
    samples.iter().flat_map(of).collect()
}

/// With each logarithm changed by `step` of its index.
fn moved(mut constants: Constants, step: impl Fn(usize) -> f64) -> Constants {
    for (index, (_, value)) in constants.named().into_iter().enumerate() {
        *value *= step(index).exp() as f32;
    }
    constants
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The step that best cancels `errors`, by Gauss-Seidel on the normal equations.
fn step(slopes: &[Vec<f64>], errors: &[f64]) -> Vec<f64> {
    let row = |a: &Vec<f64>| (Vec::from_iter(slopes.iter().map(|b| dot(a, b))), -dot(a, errors));
    let (rows, mut step) = (Vec::from_iter(slopes.iter().map(row)), vec![0.0; slopes.len()]);
    for _ in 0..1000 {
        for (index, (row, wanted)) in rows.iter().enumerate() {
            step[index] +=
                (wanted - dot(row, &step) - DAMPING * step[index]) / (row[index] + DAMPING);
        }
    }
    step
}

/// The constants that fit best, sought from `constants`.
pub fn fit(samples: &[Sample], mut constants: Constants) -> Constants {
    for _ in 0..ROUNDS {
        let now = errors(samples, &constants);
        let slope = |index| {
            let nudged = errors(samples, &moved(constants, |it| NUDGE * f64::from(it == index)));
            nudged.iter().zip(&now).map(|(nudged, now)| (nudged - now) / NUDGE).collect()
        };
        let step = step(&Vec::from_iter((0..Constants::COUNT).map(slope)), &now);
        let tries =
            [1.0, 0.5, 0.2].into_iter().map(|share| moved(constants, |it| share * step[it]));
        let mut better = tries.filter(|tried| {
            let errors = errors(samples, tried);
            dot(&errors, &errors) < dot(&now, &now)
        });
        let Some(better) = better.next() else { break };
        constants = better;
    }
    constants
}
