//! Finds types among unlabelled players, by k-means on their actions and pairs of actions.

use bastide_protocol::{Dice, Seed};
use rayon::prelude::*;

use crate::{Corpus, Error, corpus::Names, limits, ngrams::shares};

/// Only the most common n-grams are compared.
const FEATURES: usize = 200;
const MOST_CHOSEN: usize = 8;
const STARTS: usize = 8;
const ROUNDS: usize = 50;
/// The centres are found, and judged, on a sample of this many rows.
const SAMPLE: usize = 1000;

type Point = Vec<f64>;

fn squared(a: &Point, b: &Point) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

fn nearest(point: &Point, centres: &[Point]) -> (usize, f64) {
    let distances = centres.iter().map(|centre| squared(point, centre)).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

fn members<'a>(points: &'a [Point], centres: &[Point]) -> Vec<Vec<&'a Point>> {
    let mut groups = vec![Vec::new(); centres.len()];
    points.iter().for_each(|point| groups[nearest(point, centres).0].push(point));
    groups
}

/// Lloyd's algorithm from a k-means++ start. `None` if fewer than `count` points differ.
fn centres(points: &[Point], count: usize, dice: &mut Dice) -> Option<Vec<Point>> {
    let mut centres = vec![dice.pick(points)?.clone()];
    while centres.len() < count {
        let weights: Vec<_> = points.iter().map(|point| nearest(point, &centres).1).collect();
        let mut draw = dice.unit() * weights.iter().sum::<f64>();
        let drawn = weights.iter().position(|weight| {
            draw -= weight;
            draw < 0.0
        });
        centres.push(points[drawn?].clone());
    }
    for _ in 0..ROUNDS {
        let mean = |(group, centre): (&Vec<&Point>, &Point)| match group.len() {
            0 => centre.clone(),
            size => (0..centre.len())
                .map(|at| group.iter().map(|it| it[at]).sum::<f64>() / size as f64)
                .collect(),
        };
        let moved: Vec<_> = members(points, &centres).iter().zip(&centres).map(mean).collect();
        if std::mem::replace(&mut centres, moved) == centres {
            break;
        }
    }
    Some(centres)
}

/// Rousseeuw's silhouette: how much nearer a point is to its own group than to the next, in all.
fn silhouette(groups: &[Vec<&Point>]) -> f64 {
    let mut total = 0.0;
    for (own, group) in groups.iter().enumerate().filter(|(_, group)| group.len() > 1) {
        for point in group {
            let sum =
                |group: &[&Point]| group.iter().map(|it| squared(point, it).sqrt()).sum::<f64>();
            let within = sum(group) / (group.len() - 1) as f64;
            let others = groups.iter().enumerate().filter(|(at, it)| *at != own && !it.is_empty());
            let next = others.map(|(_, it)| sum(it) / it.len() as f64).fold(f64::MAX, f64::min);
            total += (next - within) / next.max(within);
        }
    }
    total
}

/// The corpus with the labels `cluster 1`, `cluster 2`… in place of its own, the largest first.
/// Without a `count`, it makes the 2 to 8 clusters that stand apart best.
pub fn cluster(corpus: &Corpus, count: Option<usize>, seed: u64) -> Result<Corpus, Error> {
    let counts = count.map_or(2..=MOST_CHOSEN, |count| count.max(2)..=count.max(2));
    if *counts.end() > limits::TYPES {
        return Err(Error::Types);
    }
    let mut clustered = Corpus { labels: Names::default(), ..corpus.clone() };
    let sequences = corpus.rows.iter().map(|row| &row.actions[..]);
    let sequences: Vec<_> = sequences.filter(|actions| !actions.is_empty()).collect();
    let mut grams = Vec::from_iter(shares(&sequences, 2));
    grams.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
    grams.truncate(FEATURES);
    // With roots the distance is Hellinger's, in which common actions do not drown rare ones.
    let point = |actions| {
        let own = shares(&[actions], 2);
        grams.iter().map(|(gram, _)| own.get(gram).map_or(0.0, |share| share.sqrt())).collect()
    };
    let (seed, mut sample) = (Seed::from_number(seed), sequences.clone());
    seed.dice(0).shuffle(&mut sample);
    let sample: Vec<Point> = sample.into_iter().take(SAMPLE).map(point).collect();

    let judged = |count: usize| {
        let mut dice = seed.dice(count as u64);
        let spread =
            |centres: &[Point]| sample.iter().map(|it| nearest(it, centres).1).sum::<f64>();
        let tried = (0..STARTS).filter_map(|_| centres(&sample, count, &mut dice));
        let (_, best) = tried.map(|it| (spread(&it), it)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((-silhouette(&members(&sample, &best)), best))
    };
    let best = counts.clone().into_par_iter().filter_map(judged).collect::<Vec<_>>();
    let best = best.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, centres) = best.ok_or(Error::TooFewRows(*counts.start()))?;

    let found: Vec<_> = sequences.par_iter().map(|&it| nearest(&point(it), &centres).0).collect();
    let size = |centre: &usize| found.iter().filter(|&it| it == centre).count();
    let mut order: Vec<_> = (0..centres.len()).filter(|centre| size(centre) > 0).collect();
    order.sort_by_cached_key(|centre| std::cmp::Reverse(size(centre)));
    for number in 1..=order.len() {
        clustered.labels.intern(&format!("cluster {number}"), limits::TYPES, Error::Types)?;
    }
    for (row, centre) in clustered.rows.iter_mut().filter(|row| !row.actions.is_empty()).zip(&found)
    {
        row.label = order.iter().position(|it| it == centre);
    }
    Ok(clustered)
}
