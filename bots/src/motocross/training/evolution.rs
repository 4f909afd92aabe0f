//! An evolution strategy, after Salimans and others.
//!
//! Each mutation is ridden twice from the same state, once added to the weights and once taken
//! from them, so the luck of the stretch cancels. The weights move towards the better of each pair.

use bastide_protocol::Dice;

use super::{
    Progress, School,
    heat::{BIKES, Heat},
};
use crate::learning::network::Adam;
use crate::motocross::{
    features::features,
    network::{self, WEIGHTS},
};

/// How a generation goes.
struct Generation {
    /// The heats that it rides, each with a pair of mutants for every bike.
    heats: usize,
    beats: usize,
    /// One heat in so many is a field.
    fields: u32,
    /// A heat goes on from where it was, but starts afresh once in so many times.
    restarts: u32,
    /// The spread of a mutation.
    mutation: f32,
    /// A lead counts for no more than this, so that one crash does not drown all else.
    lead_m: f32,
    /// The first and the last rate of learning.
    rates: [f32; 2],
}

const GENERATION: Generation = Generation {
    heats: 8,
    beats: 200,
    fields: 5,
    restarts: 8,
    mutation: 0.02,
    lead_m: 15.0,
    rates: [0.004, 0.0005],
};

const BEAT_S: f32 = 0.03;

/// What came of one heat.
struct Outcome {
    heat: Heat,
    /// Points away from the better mutants.
    gradient: Vec<f32>,
    speed_mps: f32,
}

impl School<'_> {
    pub(super) fn evolve(&mut self, weights: &mut [f32], progress: &mut impl FnMut(Progress)) {
        let mut heats: Vec<Option<Heat>> = vec![None; self.tracks.len()];
        let mut adam = Adam::new(WEIGHTS);
        let generations = self.training.generations;
        for generation in 0..generations {
            self.round += 1;
            let track = |at| (generation as usize * GENERATION.heats + at) % self.tracks.len();
            let outcomes = self.in_parallel(GENERATION.heats, |at, dice| {
                let running =
                    heats[track(at)].clone().filter(|_| dice.below(GENERATION.restarts) > 0);
                let heat = running.unwrap_or_else(|| {
                    Heat::new(&self.tracks[track(at)], dice.below(GENERATION.fields) == 0, dice)
                });
                contest(&heat, weights, dice)
            });
            let (mut gradient, mut speed_mps) = ([0.0; WEIGHTS], 0.0);
            for (at, outcome) in outcomes.into_iter().enumerate() {
                gradient.iter_mut().zip(outcome.gradient).for_each(|(sum, slope)| *sum += slope);
                speed_mps += outcome.speed_mps / GENERATION.heats as f32;
                heats[track(at)] = Some(outcome.heat);
            }
            let [first, last] = GENERATION.rates;
            let rate = first + (last - first) * generation as f32 / generations as f32;
            adam.descend(weights, &gradient, rate);
            progress(Progress::Generation { done: generation + 1, speed_mps });
        }
    }
}

fn contest(start: &Heat, weights: &[f32], dice: &mut Dice) -> Outcome {
    let mutation = |()| weights.iter().map(|_| network::normal(dice)).collect::<Vec<_>>();
    let mutations = [(); BIKES].map(mutation);
    let [(heat, added_m), (_, taken_m)] = [GENERATION.mutation, -GENERATION.mutation].map(|size| {
        let mutants = mutations.each_ref().map(|mutation| {
            weights.iter().zip(mutation).map(|(weight, by)| weight + size * by).collect::<Vec<_>>()
        });
        let mut heat = start.clone();
        let scores_m = heat.ride(GENERATION.beats, |bike, seen| {
            network::to_input(network::answer(&mutants[bike], &features(seen)))
        });
        (heat, scores_m)
    });
    let mut gradient = vec![0.0; WEIGHTS];
    for (bike, mutation) in mutations.iter().enumerate() {
        let lead_m = (added_m[bike] - taken_m[bike]).clamp(-GENERATION.lead_m, GENERATION.lead_m);
        gradient.iter_mut().zip(mutation).for_each(|(slope, by)| *slope -= lead_m * by);
    }
    let ridden_s = (2 * BIKES * GENERATION.beats) as f32 * BEAT_S;
    Outcome { heat, gradient, speed_mps: added_m.iter().chain(&taken_m).sum::<f32>() / ridden_s }
}
