//! Bradley and Terry's ratings, on Elo's scale, with intervals from a Bayesian bootstrap.
//!
//! Each entrant gets Jeffreys's half of an observation each way, spread over all others, so that a clean
//! sweep has a finite rating. Up to 500 pairs that have played, an interval is the percentiles of 1,000
//! draws. Beyond that, each end is a normal approximation from 24 to 100 draws.
//!
//! That serves round robins and gauntlets. Where winners are paired with winners, so weak a prior would
//! put the estimates too far apart, so Swisses, arenas and ladders are rated by [`posterior`].

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Entrant, Results,
    bradley_terry::{Edge, Graph, to_elo},
    posterior,
    sampler::Sampler,
    scoring::to_points,
};

const MOST_PAIRS_FOR_PERCENTILES: usize = 500;
/// Up to so many entrants, each two have their own part of the prior in every draw.
const MOST_FOR_WHOLE_PRIOR: usize = 32;
const PERCENTILE_DRAWS: usize = 1000;
/// The draws times the pairs that a normal approximation aims at.
const DRAWN_PAIRS: usize = 4_000_000;

/// A strength on Elo's scale, in whole points, with the ends of its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The estimate.
    pub points: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// Two entrants by index, and the weight of the observations in which the first scored 0, ¼, ½, ¾ and 1.
pub(crate) type Pair = (usize, usize, [f64; 5]);

impl Results {
    /// The rating of each entrant who has played a game.
    pub fn ratings(&self) -> BTreeMap<Entrant, Rating> {
        let entrants: BTreeSet<_> = self.pairs.keys().flatten().copied().collect();
        let entrants = Vec::from_iter(entrants);
        if entrants.is_empty() {
            return BTreeMap::new();
        }
        let index = |entrant| entrants.partition_point(|&other| other < entrant);
        let pairs = self.pairs.iter().map(|(&[a, b], it)| (index(a), index(b), it.map(to_points)));
        let pairs: Vec<Pair> = pairs.collect();
        if self.pairs_like_with_like {
            let ratings = posterior::ratings(entrants.len(), &pairs);
            return entrants.into_iter().zip(ratings).collect();
        }

        let observed: Vec<_> = pairs.iter().map(|pair| edge(pair, |weight| weight)).collect();
        let strengths = Graph::new(entrants.len(), &observed).estimate();
        let is_small = pairs.len() <= MOST_PAIRS_FOR_PERCENTILES;
        let count =
            if is_small { PERCENTILE_DRAWS } else { (DRAWN_PAIRS / pairs.len()).clamp(24, 100) };
        let sampler = &mut Sampler::default();
        let draws: Vec<_> = (0..count).map(|_| draw(&pairs, &strengths, sampler)).collect();

        let rated = to_elo(&strengths).into_iter().enumerate().map(|(index, points)| {
            let own: Vec<_> = draws.iter().map(|draw| draw[index]).collect();
            let [low, high] = if is_small { percentiles(own) } else { normal_ends(&own, points) };
            let [low, points, high] = [low.min(points), points, high.max(points)].map(f64::round);
            (entrants[index], Rating { points, low, high })
        });
        rated.collect()
    }
}

fn edge(&(a, b, weights): &Pair, mut weigh: impl FnMut(f64) -> f64) -> Edge {
    let mut wins = [0.0; 2];
    for (quarters, weight) in weights.into_iter().enumerate().filter(|it| it.1 > 0.0) {
        let (score, weight) = (quarters as f64 / 4.0, weigh(weight));
        wins = [wins[0] + weight * score, wins[1] + weight * (1.0 - score)];
    }
    Edge { ends: [a, b], wins }
}

/// One draw of all ratings. The exponential weights of like observations sum to one gamma number.
fn draw(pairs: &[Pair], strengths: &[f64], sampler: &mut Sampler) -> Vec<f64> {
    let mut edges: Vec<_> =
        pairs.iter().map(|pair| edge(pair, |shape| sampler.gamma(shape))).collect();
    let count = strengths.len();
    if count <= MOST_FOR_WHOLE_PRIOR {
        for ends in (0..count).flat_map(|b| (0..b).map(move |a| [a, b])) {
            let wins = [(); 2].map(|()| sampler.gamma(0.5).max(1e-9) / (count - 1) as f64);
            edges.push(Edge { ends, wins });
        }
    } else {
        // The prior is drawn as a ring in which each entrant beats the next, which keeps the graph sparse.
        let ring = sampler.permutation(count);
        for (&winner, &loser) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            edges.push(Edge { ends: [winner, loser], wins: [sampler.gamma(0.5).max(1e-9), 0.0] });
        }
    }
    to_elo(&Graph::new(count, &edges).refit(strengths))
}

fn percentiles(mut draws: Vec<f64>) -> [f64; 2] {
    draws.sort_by(f64::total_cmp);
    let tail = draws.len() / 40;
    [draws[tail], draws[draws.len() - 1 - tail]]
}

/// Each end has its own deviation, since the interval of a one-sided record is lopsided.
fn normal_ends(draws: &[f64], estimate: f64) -> [f64; 2] {
    [-1.0, 1.0].map(|sign: f64| {
        let squares: f64 =
            draws.iter().map(|draw| (sign * (draw - estimate)).max(0.0).powi(2)).sum();
        estimate + sign * 1.96 * (2.0 * squares / draws.len() as f64).sqrt()
    })
}
