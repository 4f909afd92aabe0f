//! Trains the network by an evolution strategy, after Salimans and others.
//!
//! Each mutation is ridden twice from the same state, once added to the weights and once taken
//! from them, so the luck of the stretch cancels. The weights move towards the better of each pair.

use bastide_protocol::Dice;

use super::{
    Progress, Trainer,
    episode::{BIKES, Episode},
};
use crate::learning::network::Adam;
use crate::motocross::{
    features::features,
    network::{self, WEIGHTS},
};

/// How a generation goes.
struct Generation {
    /// The episodes that it rides, each with a pair of mutants for every bike.
    episodes: usize,
    beats: usize,
    /// One episode in so many is a field.
    fields: u32,
    /// An episode goes on from where it was, but starts afresh once in so many times.
    restarts: u32,
    /// The spread of a mutation.
    mutation: f32,
    /// A lead counts for no more than this, so that one crash does not drown all else.
    lead_m: f32,
    /// The first and the last rate of learning.
    rates: [f32; 2],
}

const GENERATION: Generation = Generation {
    episodes: 8,
    beats: 200,
    fields: 5,
    restarts: 8,
    mutation: 0.02,
    lead_m: 15.0,
    rates: [0.004, 0.0005],
};

const BEAT_S: f32 = 0.03;

/// What came of one episode.
struct Outcome {
    episode: Episode,
    /// Points away from the better mutants.
    gradient: Vec<f32>,
    speed_mps: f32,
}

impl Trainer<'_> {
    pub(super) fn evolve(&mut self, weights: &mut [f32], progress: &mut impl FnMut(Progress)) {
        let mut episodes: Vec<Option<Episode>> = vec![None; self.tracks.len()];
        let mut adam = Adam::new(WEIGHTS);
        let generations = self.training.generations;
        for generation in 0..generations {
            self.round += 1;
            let track = |at| (generation as usize * GENERATION.episodes + at) % self.tracks.len();
            let outcomes = self.in_parallel(GENERATION.episodes, |at, dice| {
                let running =
                    episodes[track(at)].clone().filter(|_| dice.below(GENERATION.restarts) > 0);
                let episode = running.unwrap_or_else(|| {
                    Episode::new(&self.tracks[track(at)], dice.below(GENERATION.fields) == 0, dice)
                });
                try_mutations(&episode, weights, dice)
            });
            let (mut gradient, mut speed_mps) = ([0.0; WEIGHTS], 0.0);
            for (at, outcome) in outcomes.into_iter().enumerate() {
                gradient.iter_mut().zip(outcome.gradient).for_each(|(sum, slope)| *sum += slope);
                speed_mps += outcome.speed_mps / GENERATION.episodes as f32;
                episodes[track(at)] = Some(outcome.episode);
            }
            let [first, last] = GENERATION.rates;
            let rate = first + (last - first) * generation as f32 / generations as f32;
            adam.descend(weights, &gradient, rate);
            progress(Progress::Generation { done: generation + 1, speed_mps });
        }
    }
}

fn try_mutations(start: &Episode, weights: &[f32], dice: &mut Dice) -> Outcome {
    let mutation = |()| weights.iter().map(|_| network::normal(dice)).collect::<Vec<_>>();
    let mutations = [(); BIKES].map(mutation);
    let [(episode, added_m), (_, taken_m)] =
        [GENERATION.mutation, -GENERATION.mutation].map(|size| {
            let mutants = mutations.each_ref().map(|mutation| {
                weights
                    .iter()
                    .zip(mutation)
                    .map(|(weight, by)| weight + size * by)
                    .collect::<Vec<_>>()
            });
            let mut episode = start.clone();
            let scores_m = episode.ride(GENERATION.beats, |bike, seen| {
                network::to_input(network::answer(&mutants[bike], &features(seen)))
            });
            (episode, scores_m)
        });
    let mut gradient = vec![0.0; WEIGHTS];
    for (bike, mutation) in mutations.iter().enumerate() {
        let lead_m = (added_m[bike] - taken_m[bike]).clamp(-GENERATION.lead_m, GENERATION.lead_m);
        gradient.iter_mut().zip(mutation).for_each(|(slope, by)| *slope -= lead_m * by);
    }
    let ridden_s = (2 * BIKES * GENERATION.beats) as f32 * BEAT_S;
    Outcome { episode, gradient, speed_mps: added_m.iter().chain(&taken_m).sum::<f32>() / ridden_s }
}
