//! Which entities are near another, without comparing every pair.

use super::geometry::distance;
use crate::Sample;

/// Samples sorted by the square that they are in.
pub(super) struct Neighbours<'a> {
    reach_m: f32,
    squares: Vec<([i32; 2], &'a Sample)>,
}

fn square(sample: &Sample, side_m: f32) -> [i32; 2] {
    [0, 1].map(|axis| (sample.pose.position[axis] / side_m).floor() as i32)
}

impl<'a> Neighbours<'a> {
    pub fn new(samples: &'a [Sample], reach_m: f32) -> Self {
        let mut squares: Vec<_> = samples.iter().map(|it| (square(it, reach_m), it)).collect();
        squares.sort_unstable_by_key(|(square, _)| *square);
        Self { reach_m, squares }
    }

    pub fn any_near(&self, sample: &Sample) -> bool {
        let [column, row] = square(sample, self.reach_m);
        (column.saturating_sub(1)..=column.saturating_add(1)).any(|column| {
            let first = self.squares.partition_point(|it| it.0 < [column, row.saturating_sub(1)]);
            self.squares[first..]
                .iter()
                .take_while(|it| it.0 <= [column, row.saturating_add(1)])
                .filter(|(_, other)| other.id != sample.id)
                .any(|(_, other)| {
                    distance(other.pose.position, sample.pose.position) < self.reach_m
                })
        })
    }
}
