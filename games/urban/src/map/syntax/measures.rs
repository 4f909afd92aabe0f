//! Depth and integration in a graph, after Hillier and Hanson, and correlation.

/// The most steps from a line that count for its local integration.
const RADIUS: u32 = 3;

/// The lines within some number of steps of one, with itself, and the sum of their steps.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    pub lines: u32,
    pub total: u32,
}

impl Depth {
    /// 1 / RRA. It is 0 for fewer than three lines, which have no relative asymmetry. A line that
    /// meets all others would have no end of it, and is counted half a step deeper in all.
    pub fn integration(self) -> f64 {
        if self.lines < 3 {
            return 0.0;
        }
        let k = f64::from(self.lines);
        let mean_depth = f64::from(self.total).max(k - 0.5) / (k - 1.0);
        let asymmetry = 2.0 * (mean_depth - 1.0) / (k - 2.0);
        let diamond =
            2.0 * (k * (libm::log2((k + 2.0) / 3.0) - 1.0) + 1.0) / ((k - 1.0) * (k - 2.0));
        diamond / asymmetry
    }
}

/// Each line's depth in the whole graph, and within the radius.
///
/// Breadth-first searches run from 64 lines at once, a bit each. Steps are the same both ways, so
/// a search adds to the depth of the line that it comes to.
pub(super) fn depths(meets: &[Vec<u32>]) -> Vec<[Depth; 2]> {
    let mut depths = vec![[Depth::default(); 2]; meets.len()];
    for first in (0..meets.len()).step_by(64) {
        let (mut seen, mut coming) = (vec![0u64; meets.len()], vec![0u64; meets.len()]);
        let mut front = Vec::from_iter((first..meets.len()).zip((0..64).map(|bit| 1u64 << bit)));
        let mut steps = 0;
        while !front.is_empty() {
            for &(line, searches) in &front {
                seen[line] |= searches;
                for depth in &mut depths[line][..if steps <= RADIUS { 2 } else { 1 }] {
                    depth.lines += searches.count_ones();
                    depth.total += searches.count_ones() * steps;
                }
            }
            let mut next = Vec::new();
            for &(line, searches) in &front {
                for other in meets[line].iter().map(|&it| it as usize) {
                    let new = searches & !seen[other];
                    next.extend((new != 0 && coming[other] == 0).then_some(other));
                    coming[other] |= new;
                }
            }
            front = next.into_iter().map(|it| (it, std::mem::take(&mut coming[it]))).collect();
            steps += 1;
        }
    }
    depths
}

/// Pearson's correlation of pairs. It is 0 if either side never varies.
pub fn correlation(pairs: &[[f64; 2]]) -> f64 {
    if (0..2).any(|side| pairs.iter().all(|pair| pair[side] == pairs[0][side])) {
        return 0.0;
    }
    let mean = [0, 1].map(|side| pairs.iter().map(|it| it[side]).sum::<f64>() / pairs.len() as f64);
    let sum = |a: usize, b: usize| -> f64 {
        pairs.iter().map(|pair| (pair[a] - mean[a]) * (pair[b] - mean[b])).sum()
    };
    (sum(0, 1) / (sum(0, 0) * sum(1, 1)).sqrt()).clamp(-1.0, 1.0)
}

/// For each value, the share of all that are lower, with half of those that are equal.
pub fn quantiles(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let twice = |it: &f64| sorted.partition_point(|x| x < it) + sorted.partition_point(|x| x <= it);
    values.iter().map(|it| twice(it) as f64 / (2 * values.len()) as f64).collect()
}
