//! Training [`Neural`](super::Neural): it imitates [`LineRider`](super::LineRider), then evolves.

mod episode;
mod evolution;
mod imitation;

use std::num::NonZero;

use bastide_motocross::{Input, Observation, Track};
use bastide_protocol::{Dice, Seed};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use super::{Weights, network};
use crate::BotError;

/// The seed of the first track that is trained on. Lower seeds are left for trials.
const FIRST_TRACK: u64 = 1_000_000;
const MOST_TRACKS: u32 = 500;
const MOST_LESSONS: u32 = 50;

/// How to train. The defaults made the shipped weights.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The same seed and settings give the same weights.
    pub seed: u64,
    /// How many seeded tracks to train on, from seed 1,000,000 up: 1 to 500.
    pub tracks: u32,
    /// The rounds of recording and back-propagation: 1 to 50.
    pub lessons: u32,
    /// The generations of evolution.
    pub generations: u32,
    /// More riding to learn from in each lesson, such as a person's.
    pub recorded: Vec<(Observation, Input)>,
    /// The threads to use, by default one for each core. It does not change the result.
    pub threads: NonZero<usize>,
}

impl Default for Training {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        Self { seed: 1, tracks: 96, lessons: 6, generations: 1000, recorded: Vec::new(), threads }
    }
}

/// A step of training that is complete.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// A round of recording and back-propagation.
    Lesson {
        /// The lessons so far.
        done: u32,
        /// The examples that it learned from.
        examples: usize,
        /// The mean squared error of the controls.
        error: f32,
    },
    /// A generation of evolution.
    Generation {
        /// The generations so far.
        done: u32,
        /// The mutants' mean speed along the track, less penalties. It varies with the tracks.
        speed_mps: f32,
    },
}

/// Trains a rider, and tells `progress` of each step. It fails if a setting is out of range.
pub fn train(training: &Training, mut progress: impl FnMut(Progress)) -> Result<Weights, BotError> {
    if !(1..=MOST_TRACKS).contains(&training.tracks) {
        return Err(BotError::new(format!("training takes 1 to {MOST_TRACKS} tracks")));
    }
    if !(1..=MOST_LESSONS).contains(&training.lessons) {
        return Err(BotError::new(format!("training takes 1 to {MOST_LESSONS} lessons")));
    }
    let pool = ThreadPoolBuilder::new().num_threads(training.threads.get());
    let pool = pool.build().map_err(BotError::new)?;
    let mut trainer = Trainer { training, pool, tracks: Vec::new(), round: 0 };
    let track = |at: usize, _: &mut Dice| Track::generate(FIRST_TRACK + at as u64);
    trainer.tracks = trainer.in_parallel(training.tracks as usize, track);
    let mut weights = network::random(&mut trainer.dice(0));
    trainer.imitate(&mut weights, &mut progress);
    trainer.evolve(&mut weights, &mut progress);
    Ok(Weights::rounded(&weights))
}

/// What both stages share.
struct Trainer<'a> {
    training: &'a Training,
    pool: ThreadPool,
    tracks: Vec<Track>,
    /// Counts lessons and generations, so that each has dice of its own.
    round: u64,
}

impl Trainer<'_> {
    fn dice(&self, job: usize) -> Dice {
        Seed::from_number(self.training.seed).dice(self.round << 16 | job as u64)
    }

    /// The results of so many jobs, in order. Each has its own dice, so threads change nothing.
    fn in_parallel<T: Send>(
        &self,
        jobs: usize,
        job: impl Fn(usize, &mut Dice) -> T + Sync,
    ) -> Vec<T> {
        let job = |at| job(at, &mut self.dice(at));
        self.pool.install(|| (0..jobs).into_par_iter().map(job).collect())
    }
}
