//! The network that turns an [`Encoded`] position into the points that each seat can expect in the end.
//!
//! Every row goes through the two layers of its sort, and a seat's rows are summed. A last hidden layer takes
//! that sum beside the mean of its rivals', and gives what it will gain beyond its points as they lie.
//!
//! The loops are compiled for the processor at hand. They keep their order, so each gives the same numbers.

use bastide_carcassonne::MAX_PLAYERS;
use bastide_protocol::Dice;
use fearless_simd::{Level, dispatch};

use super::encoding::{Encoded, INPUTS, Row, SORTS};
use crate::learning::network::Layer;

pub(super) const WIDE: usize = 64;
pub(super) const SUM: usize = 32;
const BOTH: usize = 2 * SUM;
pub(super) const LAST: usize = 32;
const PER_SORT: usize = (INPUTS + SUM) * WIDE;
pub(super) const HIDDEN: Layer<BOTH, LAST> = Layer::new(SORTS * PER_SORT);
pub(super) const OUTPUT: Layer<LAST, 1> = Layer::new(HIDDEN.range().end);
/// From a seat's sum straight to the output.
pub(super) const SKIP: Layer<SUM, 1> = Layer::new(OUTPUT.range().end);
pub(super) const WEIGHTS: usize = SKIP.range().end;
/// The points for one unit of output.
const SCALE: f32 = 10.0;
/// The rows whose outputs a [`Network`] remembers, as a power of two.
const REMEMBERED: u32 = 8;

pub(super) type Points = [f32; MAX_PLAYERS];
type Sums = [[f32; SUM]; MAX_PLAYERS];

pub(super) const fn layers(sort: usize) -> (Layer<INPUTS, WIDE>, Layer<WIDE, SUM>) {
    (Layer::new(sort * PER_SORT), Layer::new(sort * PER_SORT + INPUTS * WIDE))
}

/// Weights to start from, which value a position at its points as they lie.
pub(super) fn untrained(dice: &mut Dice) -> Vec<f32> {
    let hidden = HIDDEN.range().end;
    let weight = |index| if index < hidden { dice.between([-0.17, 0.17]) } else { 0.0 };
    (0..WEIGHTS).map(weight).collect()
}

#[inline(always)]
fn relu<const N: usize>(mut sums: [f32; N]) -> [f32; N] {
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
    sums
}

/// The slopes before a ReLU, given its outputs and the slopes after it.
#[inline(always)]
fn before_relu<const N: usize>(outputs: &[f32; N], mut slopes: [f32; N]) -> [f32; N] {
    for unit in 0..N {
        slopes[unit] = if outputs[unit] > 0.0 { slopes[unit] } else { 0.0 };
    }
    slopes
}

#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32], factor: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

#[inline(always)]
fn through(weights: &[f32], row: &Row) -> ([f32; WIDE], [f32; SUM]) {
    let (first, second) = layers(row.sort.into());
    let wide = relu(first.forward(weights, &row.inputs));
    (wide, relu(second.forward(weights, &wide)))
}

/// The last hidden layer's inputs and outputs for `seat`, and what it will gain.
#[inline(always)]
fn gain(
    weights: &[f32],
    sums: &Sums,
    players: usize,
    seat: usize,
) -> ([f32; BOTH], [f32; LAST], f32) {
    let mut both = [0.0; BOTH];
    both[..SUM].copy_from_slice(&sums[seat]);
    for rival in (0..players).filter(|&it| it != seat) {
        add(&mut both[SUM..], &sums[rival], 1.0 / (players - 1) as f32);
    }
    let last = relu(HIDDEN.forward(weights, &both));
    (
        both,
        last,
        SCALE * (OUTPUT.forward(weights, &last)[0] + SKIP.forward(weights, &sums[seat])[0]),
    )
}

#[inline(always)]
fn final_points(weights: &[f32], sums: &Sums, encoded: &Encoded) -> Points {
    let mut points = encoded.points;
    for (seat, points) in points.iter_mut().enumerate().take(encoded.players) {
        *points += gain(weights, sums, encoded.players, seat).2;
    }
    centred(points, encoded.players)
}

pub(super) fn centred(mut points: Points, players: usize) -> Points {
    let mean = points[..players].iter().sum::<f32>() / players as f32;
    points[..players].iter_mut().for_each(|it| *it -= mean);
    points
}

/// Weights, and what they made of the latest rows. A move leaves most rows as they were.
pub(super) struct Network<'a> {
    weights: &'a [f32],
    /// By the first bits of a row's digest: the digest, and the row's outputs.
    remembered: Vec<(u64, [f32; SUM])>,
}

impl<'a> Network<'a> {
    pub fn new(weights: &'a [f32]) -> Self {
        Self { weights, remembered: vec![(0, [0.0; SUM]); 1 << REMEMBERED] }
    }

    /// The seats' final points, over their mean.
    pub fn predict(&mut self, encoded: &Encoded) -> Points {
        dispatch!(Level::new(), _ => self.forward(encoded))
    }

    #[inline(always)]
    fn forward(&mut self, encoded: &Encoded) -> Points {
        let mut sums = Sums::default();
        for row in &encoded.rows {
            let digest = digest(row);
            let known = &mut self.remembered[(digest >> (u64::BITS - REMEMBERED)) as usize];
            if known.0 != digest {
                *known = (digest, through(self.weights, row).1);
            }
            add(&mut sums[usize::from(row.seat)], &known.1, 1.0);
        }
        final_points(self.weights, &sums, encoded)
    }
}

#[inline(always)]
fn digest(row: &Row) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
        product as u64 ^ (product >> 64) as u64
    };
    let word = |a: f32, b: f32| u64::from(a.to_bits()) | u64::from(b.to_bits()) << 32;
    // Four chains, so that the processor need not wait for each product.
    let mut chains = [u64::from(row.sort), 0, 0, 0];
    for (index, &[a, b, c, d]) in row.inputs.as_chunks().0.iter().enumerate() {
        chains[index % 4] = fold(word(a, b), word(c, d) ^ chains[index % 4]);
    }
    fold(fold(chains[0], chains[1]), fold(chains[2], chains[3]))
}

/// Sums the gradient of half the squared error, in units of output, over some positions.
pub(super) struct Gradient<'a> {
    weights: &'a [f32],
    /// The same with the layers turned round that slopes go back through.
    transposed: Vec<f32>,
    pub slopes: Vec<f32>,
    outputs: Vec<([f32; WIDE], [f32; SUM])>,
}

impl<'a> Gradient<'a> {
    pub fn new(weights: &'a [f32]) -> Self {
        let mut transposed = vec![0.0; WEIGHTS];
        (0..SORTS).for_each(|sort| layers(sort).1.transpose(weights, &mut transposed));
        HIDDEN.transpose(weights, &mut transposed);
        Self { weights, transposed, slopes: vec![0.0; WEIGHTS], outputs: Vec::new() }
    }

    /// Adds a position, and gives its squared error in points.
    pub fn learn(&mut self, encoded: &Encoded, target: &Points) -> f32 {
        dispatch!(Level::new(), _ => self.backward(encoded, target))
    }

    #[inline(always)]
    fn backward(&mut self, encoded: &Encoded, target: &Points) -> f32 {
        let (Self { weights, transposed, slopes: gradient, outputs }, players) =
            (self, encoded.players);
        let (mut sums, mut at_sums, mut squares) = (Sums::default(), Sums::default(), 0.0);
        outputs.clear();
        for row in &encoded.rows {
            let output = outputs.push_mut(through(weights, row));
            add(&mut sums[usize::from(row.seat)], &output.1, 1.0);
        }
        let guess = final_points(weights, &sums, encoded);
        for seat in 0..players {
            let ((both, last, _), error) =
                (gain(weights, &sums, players, seat), (guess[seat] - target[seat]) / SCALE);
            squares += (error * SCALE).powi(2);
            OUTPUT.add_gradient(gradient, &last, &[error]);
            SKIP.add_gradient(gradient, &sums[seat], &[error]);
            let slopes = before_relu(&last, OUTPUT.backward(weights, &[error]));
            HIDDEN.add_gradient(gradient, &both, &slopes);
            let at_both = HIDDEN.transposed().forward(transposed, &slopes);
            add(&mut at_sums[seat], &weights[SKIP.range()], error);
            add(&mut at_sums[seat], &at_both[..SUM], 1.0);
            for rival in (0..players).filter(|&it| it != seat) {
                add(&mut at_sums[rival], &at_both[SUM..], 1.0 / (players - 1) as f32);
            }
        }
        for (row, (wide, output)) in encoded.rows.iter().zip(outputs.iter()) {
            let (first, second) = layers(row.sort.into());
            let slopes = before_relu(output, at_sums[usize::from(row.seat)]);
            second.add_gradient(gradient, wide, &slopes);
            let slopes = before_relu(wide, second.transposed().forward(transposed, &slopes));
            first.add_gradient(gradient, &row.inputs, &slopes);
        }
        squares
    }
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
        let (target, mut gradient) = ([4.0, -1.0, -3.0, 0.0, 0.0, 0.0], Gradient::new(&weights));
        gradient.learn(&encoded, &target);
        for index in (0..WEIGHTS).rev().step_by(23) {
            let [more, less] = [0.001, -0.001].map(|nudge| {
                let mut nudged = weights.clone();
                nudged[index] += nudge;
                let guess = Network::new(&nudged).predict(&encoded);
                guess.iter().zip(target).map(|(a, b)| ((a - b) / SCALE).powi(2) / 2.0).sum::<f32>()
            });
            let slope = (more - less) / 0.002;
            assert!(
                (slope - gradient.slopes[index]).abs() < 2e-3 + 0.03 * slope.abs(),
                "weight {index}"
            );
        }
    }
}
