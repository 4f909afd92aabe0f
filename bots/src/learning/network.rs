//! Dense neural network layers, their back-propagation, and the Adam optimiser.
//!
//! A model keeps all its weights in one slice, and chains layers with activations of its own. Seeded
//! training reproduces the shipped weights only while the sums here keep their order.

use std::ops::Range;

/// Where a layer of `I` inputs and `O` outputs lies among a model's weights: a row of `O` for each
/// input, and then one of biases if it has them.
#[derive(Clone, Copy)]
pub struct Layer<const I: usize, const O: usize> {
    start: usize,
    has_biases: bool,
}

impl<const I: usize, const O: usize> Layer<I, O> {
    pub const fn new(start: usize) -> Self {
        Self { start, has_biases: false }
    }

    pub const fn with_biases(start: usize) -> Self {
        Self { start, has_biases: true }
    }

    pub const fn range(self) -> Range<usize> {
        self.start..self.start + (I + self.has_biases as usize) * O
    }

    /// The weighted sums of `inputs`, before any activation.
    #[inline(always)]
    pub fn forward(self, weights: &[f32], inputs: &[f32; I]) -> [f32; O] {
        let rows = weights[self.range()].as_chunks::<O>().0;
        let mut sums = if self.has_biases { rows[I] } else { [0.0; O] };
        for (row, input) in rows.iter().zip(inputs) {
            for unit in 0..O {
                sums[unit] += row[unit] * input;
            }
        }
        sums
    }

    /// The loss's slopes at the inputs, given its `slopes` at the sums.
    #[inline]
    pub fn backward(self, weights: &[f32], slopes: &[f32; O]) -> [f32; I] {
        let rows = weights[self.range()].as_chunks::<O>().0;
        std::array::from_fn(|input| rows[input].iter().zip(slopes).map(|(a, b)| a * b).sum())
    }

    /// The layer that does the work of [`backward`](Self::backward) more quickly, among weights that
    /// [`transpose`](Self::transpose) has written.
    pub const fn transposed(self) -> Layer<O, I> {
        Layer::new(self.start)
    }

    pub fn transpose(self, weights: &[f32], transposed: &mut [f32]) {
        let columns = transposed[self.range()].as_chunks_mut::<I>().0;
        for (input, row) in weights[self.range()].as_chunks::<O>().0[..I].iter().enumerate() {
            columns.iter_mut().zip(row).for_each(|(column, weight)| column[input] = *weight);
        }
    }

    /// Adds the loss's slopes at this layer's weights to `gradient`, given its `slopes` at the sums.
    #[inline(always)]
    pub fn add_gradient(self, gradient: &mut [f32], inputs: &[f32; I], slopes: &[f32; O]) {
        let rows = gradient[self.range()].as_chunks_mut::<O>().0;
        for (row, input) in rows.iter_mut().zip(inputs.iter().chain(&[1.0])) {
            for unit in 0..O {
                row[unit] += slopes[unit] * input;
            }
        }
    }
}

/// How much of the gradient's mean, and of its mean square, is kept at each step.
const KEPT: [f32; 2] = [0.9, 0.999];

/// Kingma and Ba's optimiser.
pub struct Adam {
    moments: Vec<[f32; 2]>,
    /// The share of each moment that is still its starting value of zero.
    unfilled: [f32; 2],
}

impl Adam {
    pub fn new(weights: usize) -> Self {
        Self { moments: vec![[0.0; 2]; weights], unfilled: [1.0; 2] }
    }

    /// Moves each weight down its slope, by about `rate` at most.
    pub fn descend(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32) {
        self.unfilled = [0, 1].map(|moment| self.unfilled[moment] * KEPT[moment]);
        let filled = self.unfilled.map(|share| 1.0 - share);
        for ((weight, slope), [mean, square]) in
            weights.iter_mut().zip(gradient).zip(&mut self.moments)
        {
            *mean += (1.0 - KEPT[0]) * (slope - *mean);
            *square += (1.0 - KEPT[1]) * (slope * slope - *square);
            *weight -= rate * *mean / filled[0] / ((*square / filled[1]).sqrt() + f32::EPSILON);
        }
    }
}
