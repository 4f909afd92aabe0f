//! The strengths under which a sparse table of wins is likeliest, by Newman's iteration.

pub(crate) const MEAN: f64 = 1500.0;
/// In a larger field, the prior's opponents are merged into groups of like strength.
const MOST_EXACT: usize = 1024;
const GROUPS: usize = 64;

/// Two entrants by index, and the wins of each over the other.
pub(crate) struct Edge {
    pub ends: [usize; 2],
    pub wins: [f64; 2],
}

/// For each entrant, its opponents with its wins and losses against them.
pub(crate) struct Graph(Vec<Vec<(usize, [f64; 2])>>);

impl Graph {
    pub fn new(entrants: usize, edges: &[Edge]) -> Self {
        let mut rows = vec![vec![]; entrants];
        for &Edge { ends: [a, b], wins: [won, lost] } in edges {
            rows[a].push((b, [won, lost]));
            rows[b].push((a, [lost, won]));
        }
        Self(rows)
    }

    /// The strengths, with half a win and half a loss of each entrant spread over all others.
    pub fn estimate(&self) -> Vec<f64> {
        let count = self.0.len();
        let prior = 0.5 / (count - 1) as f64;
        let mut strengths = vec![1.0; count];
        let prior_terms = count * if count <= MOST_EXACT { count } else { GROUPS };
        for _ in 0..(200_000_000 / (self.terms() + prior_terms)).clamp(50, 5000) {
            let change = if count <= MOST_EXACT {
                self.sweep(&mut strengths, |own, strengths| {
                    let others = strengths[..own].iter().chain(&strengths[own + 1..]);
                    sums(strengths[own], others.map(|&other| (other, [prior; 2])))
                })
            } else {
                let groups = groups(&strengths, prior);
                self.sweep(&mut strengths, |own, strengths| {
                    sums(strengths[own], groups.iter().copied())
                })
            };
            if change < 1e-5 {
                break;
            }
        }
        strengths
    }

    /// The strengths with no prior, roughly, starting from some that are near.
    pub fn refit(&self, near: &[f64]) -> Vec<f64> {
        let mut strengths = near.to_vec();
        for _ in 0..(10_000_000 / self.terms()).clamp(20, 200) {
            if self.sweep(&mut strengths, |_, _| [0.0; 2]) < 1e-4 {
                break;
            }
        }
        strengths
    }

    fn terms(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// Updates each strength in turn, and returns the largest relative change.
    fn sweep(&self, strengths: &mut [f64], prior: impl Fn(usize, &[f64]) -> [f64; 2]) -> f64 {
        let mut change = 0.0_f64;
        for (own, row) in self.0.iter().enumerate() {
            let [won, lost] =
                sums(strengths[own], row.iter().map(|&(it, wins)| (strengths[it], wins)));
            let [prior_won, prior_lost] = prior(own, strengths);
            let strength = (won + prior_won) / (lost + prior_lost);
            change = change.max((strength / strengths[own] - 1.0).abs());
            strengths[own] = strength;
        }
        change
    }
}

/// The numerator and denominator of an entrant's next strength.
fn sums(own: f64, opponents: impl Iterator<Item = (f64, [f64; 2])>) -> [f64; 2] {
    opponents.fold([0.0; 2], |[won, lost], (other, [wins, losses])| {
        let share = 1.0 / (own + other);
        [won + wins * other * share, lost + losses * share]
    })
}

/// The middle strength of each group, with the prior's wins and losses against all in it.
fn groups(strengths: &[f64], prior: f64) -> Vec<(f64, [f64; 2])> {
    let mut sorted = strengths.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let groups = sorted.chunks(sorted.len().div_ceil(GROUPS));
    groups.map(|group| (group[group.len() / 2], [prior * group.len() as f64; 2])).collect()
}

pub(crate) fn to_elo(strengths: &[f64]) -> Vec<f64> {
    let ratings = strengths.iter().map(|strength| 400.0 * strength.log10());
    let mean = ratings.clone().sum::<f64>() / strengths.len() as f64;
    ratings.map(|rating| MEAN + rating - mean).collect()
}
