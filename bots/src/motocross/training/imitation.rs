//! Trains the network by back-propagation on recorded riding.
//!
//! A network that has seen only good riding is lost after its first mistake. So after the first
//! lesson it rides itself, and `line` says what it would have done (Ross, Gordon and Bagnell's
//! dataset aggregation).

use bastide_motocross::{Input, Observation, Track};
use bastide_protocol::Dice;

use super::{
    Progress, Trainer,
    episode::{BIKES, Episode},
};
use crate::learning::network::Adam;
use crate::motocross::{
    LineRider,
    features::{Features, features},
    network::{self, Outputs, WEIGHTS},
    style::STYLE,
};

/// How a lesson goes.
struct Lesson {
    /// The riding on each track.
    beats: usize,
    /// One beat in so many is recorded, as neighbours are much alike.
    thinning: u32,
    /// One track in so many is ridden as a field.
    fields: usize,
    /// The spread of the error that is added to the controls, and the mean beats that one lasts.
    wobble: f32,
    wobble_beats: u32,
    /// The passes over all that has been recorded.
    epochs: usize,
    batch: usize,
    /// The first rate of learning. It falls to nothing within each lesson.
    rate: f32,
}

const LESSON: Lesson = Lesson {
    beats: 400,
    thinning: 3,
    fields: 3,
    wobble: 0.15,
    wobble_beats: 12,
    epochs: 2,
    batch: 64,
    rate: 0.006,
};

type Example = (Features, Outputs);

impl Trainer<'_> {
    pub(super) fn imitate(&mut self, weights: &mut [f32], progress: &mut impl FnMut(Progress)) {
        let teachers =
            self.in_parallel(self.tracks.len(), |at, _| LineRider::on(&self.tracks[at], STYLE));
        let example = |(seen, input): &(Observation, Input)| {
            let clamped = bastide_netcode::Controls::from(*input).into();
            (features(seen), network::from_input(clamped))
        };
        let mut examples: Vec<Example> = self.training.recorded.iter().map(example).collect();
        for lesson in 0..self.training.lessons {
            self.round += 1;
            let pupil = (lesson > 0).then_some(&*weights);
            let recordings = self.in_parallel(self.tracks.len(), |at, dice| {
                let together = (at + lesson as usize).is_multiple_of(LESSON.fields);
                record(&self.tracks[at], together, &teachers[at], pupil, dice)
            });
            examples.extend(recordings.into_iter().flatten());
            let error = fit(weights, &mut examples, &mut self.dice(self.tracks.len()));
            progress(Progress::Lesson { done: lesson + 1, examples: examples.len(), error });
        }
    }
}

/// What the teacher would do, wherever the pupil, or else the teacher, rides.
fn record(
    track: &Track,
    together: bool,
    teacher: &LineRider,
    pupil: Option<&[f32]>,
    dice: &mut Dice,
) -> Vec<Example> {
    let mut examples = Vec::new();
    let mut wobbles = [[0.0; 3]; BIKES];
    Episode::new(track, together, dice).ride(LESSON.beats, |bike, seen| {
        let (features, taught) = (features(seen), network::from_input(teacher.input(seen)));
        if !seen.crashed && dice.below(LESSON.thinning) == 0 {
            examples.push((features, taught));
        }
        if dice.below(LESSON.wobble_beats) == 0 {
            wobbles[bike] = [(); 3].map(|()| LESSON.wobble * network::normal(dice));
        }
        let outputs = pupil.map_or(taught, |weights| network::answer(weights, &features));
        network::to_input([0, 1, 2].map(|unit| outputs[unit] + wobbles[bike][unit]))
    });
    examples
}

/// Learns the examples, and returns the mean squared error of the last pass.
fn fit(weights: &mut [f32], examples: &mut [Example], dice: &mut Dice) -> f32 {
    let mut adam = Adam::new(WEIGHTS);
    let batches = LESSON.epochs * examples.len().div_ceil(LESSON.batch);
    let mut rates = (1..=batches).rev().map(|left| LESSON.rate * left as f32 / batches as f32);
    let mut error = 0.0;
    for _ in 0..LESSON.epochs {
        dice.shuffle(examples);
        error = 0.0;
        for (batch, rate) in examples.chunks(LESSON.batch).zip(&mut rates) {
            let mut gradient = [0.0; WEIGHTS];
            let learn =
                |(seen, target): &Example| network::learn(weights, seen, *target, &mut gradient);
            error += batch.iter().map(learn).sum::<f32>();
            adam.descend(weights, &gradient, rate);
        }
    }
    error / examples.len().max(1) as f32
}
