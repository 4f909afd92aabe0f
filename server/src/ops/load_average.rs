//! An exponential average of busy threads, after Ahn and others, and the pool size that suits it.

use std::time::Duration;

/// How often a sample is taken.
pub(crate) const PERIOD: Duration = Duration::from_millis(400);
/// The weight of the newest sample.
const ALPHA: f32 = 0.5;
/// A pool keeps its size while its threads are expected to be busy for a share of the time between
/// these two. Otherwise it gets the size at which they would be halfway.
const DEAD_BAND: [f32; 2] = [0.3, 0.7];

/// How many threads are expected to be busy.
#[derive(Clone, Copy, Default)]
pub(crate) struct LoadAverage(pub f32);

impl LoadAverage {
    pub fn handle_sample(&mut self, busy: Duration, period: Duration) {
        self.0 = ALPHA * busy.div_duration_f32(period) + (1.0 - ALPHA) * self.0;
    }

    /// The size for a pool that has `size` now.
    pub fn pool_size(self, size: usize, most: usize) -> usize {
        let [idle, busy] = DEAD_BAND;
        if (idle..=busy).contains(&(self.0 / size as f32)) {
            return size;
        }
        ((self.0 / idle.midpoint(busy)).ceil() as usize).clamp(1, most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(samples: &[f32]) -> Vec<usize> {
        let (mut forecast, mut size) = (LoadAverage::default(), 1);
        let step = |&threads: &f32| {
            forecast.handle_sample(PERIOD.mul_f32(threads), PERIOD);
            size = forecast.pool_size(size, 8);
            size
        };
        samples.iter().map(step).collect()
    }

    #[test]
    fn a_pool_follows_a_burst_and_ignores_a_ripple() {
        assert_eq!(sizes(&[0.2, 2.8, 2.8, 2.8, 0.1, 0.1, 0.1, 0.1]), [1, 3, 5, 5, 3, 2, 1, 1]);
        assert_eq!(sizes(&[1.8, 0.7, 1.2, 0.7, 1.2, 0.7]), [2; 6]);
    }
}
