//! Kingma and Ba's Adam, which all training steps with.

/// How much of the gradient's mean, and of its mean square, is kept at each step.
const KEPT: [f32; 2] = [0.9, 0.999];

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
