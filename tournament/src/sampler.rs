//! The ratings' random numbers, which are the same every time.

use std::f64::consts::TAU;

/// SplitMix64. A bootstrap takes tens of millions of numbers, and none needs to be secret.
#[derive(Default)]
pub(crate) struct Sampler(u64);

impl Sampler {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    }

    /// A number above 0 and up to 1.
    fn uniform(&mut self) -> f64 {
        ((self.word() >> 11) + 1) as f64 / (1_u64 << 53) as f64
    }

    /// A number with the mean 0 and this variance.
    pub fn noise(&mut self, variance: f64) -> f64 {
        (self.uniform() - 0.5) * (12.0 * variance).sqrt()
    }

    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut numbers: Vec<_> = (0..count).collect();
        numbers.sort_by_cached_key(|_| self.word());
        numbers
    }

    /// A number from the gamma distribution, by Marsaglia and Tsang's rejection.
    pub fn gamma(&mut self, shape: f64) -> f64 {
        if shape == 1.0 {
            return -self.uniform().ln();
        } else if shape < 1.0 {
            return self.uniform().powf(1.0 / shape) * self.gamma(shape + 1.0);
        }
        let scale = shape - 1.0 / 3.0;
        loop {
            let normal = (-2.0 * self.uniform().ln()).sqrt() * (TAU * self.uniform()).cos();
            let cube = (1.0 + normal / (9.0 * scale).sqrt()).powi(3);
            let log_odds = normal * normal / 2.0 + scale * (1.0 - cube + cube.ln());
            if cube > 0.0 && self.uniform().ln() < log_odds {
                return scale * cube;
            }
        }
    }
}
