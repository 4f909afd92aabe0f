//! How closely two lists of figures go together.

/// Pearson's correlation. It is NaN if either list is all alike.
pub fn linear(pairs: &[[f64; 2]]) -> f64 {
    let mean = [0, 1].map(|side| pairs.iter().map(|it| it[side]).sum::<f64>() / pairs.len() as f64);
    let moment = |a: usize, b: usize| {
        pairs.iter().map(|it| (it[a] - mean[a]) * (it[b] - mean[b])).sum::<f64>()
    };
    moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt()
}

/// Spearman's, in which equal figures share their ranks.
pub fn of_ranks(pairs: &[[f64; 2]]) -> f64 {
    let rank = |own: &[f64; 2], side: usize| {
        pairs.iter().map(|other| f64::from(own[side].total_cmp(&other[side]) as i8)).sum()
    };
    linear(&Vec::from_iter(pairs.iter().map(|own| [rank(own, 0), rank(own, 1)])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_ignore_the_scale_and_share_ties() {
        assert_eq!(of_ranks(&[[1.0, 1.0], [2.0, 10.0], [3.0, 1000.0]]), 1.0);
        // The ranks are 1, 2, 3, 4 and 4, 2.5, 2.5, 1.
        let tied = of_ranks(&[[1.0, 9.0], [2.0, 5.0], [3.0, 5.0], [4.0, 0.0]]);
        assert!((tied + 0.9f64.sqrt()).abs() < 1e-12, "{tied}");
    }
}
