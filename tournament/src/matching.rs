//! The cheapest of the largest matchings of a graph.

use mwmatching::{Matching, SENTINEL};

/// The weight of an edge that costs nothing. The library sums up to four weights in an `i32`.
const FREE: u64 = (1 << 29) - 1;

/// Two vertices, and the cost of pairing them.
pub(crate) type Edge = (usize, usize, u64);

/// As many pairs as can be had, at the least cost, each with its lower vertex first. Costs are rounded
/// where they are too large to be exact.
///
/// The library's own search for the most pairs has no bound on its dual variables, which could overflow.
/// So costs are kept small beside an edge's weight, and made smaller still if someone is left over.
pub(crate) fn cheapest(vertices: usize, edges: &[Edge]) -> Vec<[usize; 2]> {
    let highest = edges.iter().map(|edge| edge.2).max().unwrap_or(0);
    let divisor = |pairs: usize| highest / (FREE / pairs as u64) + 1;
    let (fine, safe) = (divisor(2), divisor(vertices / 2 + 1));
    let pairs = heaviest(edges, fine);
    if pairs.len() < vertices / 2 && safe > fine { heaviest(edges, safe) } else { pairs }
}

fn heaviest(edges: &[Edge], divisor: u64) -> Vec<[usize; 2]> {
    let weighted = edges.iter().map(|&(a, b, cost)| (a, b, (FREE - cost / divisor) as i32));
    let mates = Matching::new(weighted.collect()).solve().into_iter().enumerate();
    mates.filter(|&(own, mate)| own < mate && mate != SENTINEL).map(<[usize; 2]>::from).collect()
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use bastide_protocol::Seed;

    use super::*;

    /// The most pairs and their least cost, with the vertices in `taken` left out.
    fn brute_force(edges: &[Edge], taken: u32) -> (usize, Reverse<u64>) {
        let extended = edges.iter().enumerate().filter_map(|(index, &(a, b, cost))| {
            let ends = 1 << a | 1 << b;
            let (pairs, rest) =
                (taken & ends == 0).then(|| brute_force(&edges[index + 1..], taken | ends))?;
            Some((pairs + 1, Reverse(rest.0 + cost)))
        });
        extended.max().unwrap_or_default()
    }

    #[test]
    fn a_matching_is_as_large_and_as_cheap_as_brute_force_finds() {
        for seed in 0..3000 {
            let dice = &mut Seed::from_number(seed).dice(0);
            let (vertices, density) = (2 + dice.below(9) as usize, dice.unit());
            let bound = [3, 100, 1 << 26][seed as usize % 3];
            let all = (0..vertices).flat_map(|b| (0..b).map(move |a| (a, b)));
            let edge = |(a, b)| dice.chance(density).then(|| (a, b, dice.below(bound).into()));
            let edges: Vec<Edge> = all.filter_map(edge).collect();
            let pairs = cheapest(vertices, &edges);
            let cost = edges.iter().filter(|it| pairs.contains(&[it.0, it.1])).map(|it| it.2).sum();
            assert_eq!((pairs.len(), Reverse(cost)), brute_force(&edges, 0), "seed {seed}");
        }
    }

    #[test]
    fn no_cost_is_high_enough_to_leave_a_pair_out() {
        let path: Vec<Edge> = (0..199).map(|a| (a, a + 1, (1 - a as u64 % 2) << 40)).collect();
        assert_eq!(cheapest(200, &path).len(), 100);
    }
}
