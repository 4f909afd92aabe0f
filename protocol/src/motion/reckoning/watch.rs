//! What the sender has seen of one entity, and the contract that it makes of that.

use super::coast::Coast;
use super::contract::{Contract, Kind};
use super::forecast::Forecast;
use super::geometry::{angles, distance, length, minus, mix, plus, wrap};
use super::{Contracts, Policy};
use crate::motion::{Course, Pose, Sample};

/// A move that velocity does not explain is a teleport if it is longer than this, and than the
/// distance that the entity covers between samples.
const LEAP_M: f32 = 1.0;
/// Slower than this, an entity stands.
const STILL_MPS: f32 = 0.02;

/// The ways to carry on from the present, which compete on how well they would have done.
#[derive(Clone, Copy, Debug)]
enum Guess {
    /// It keeps its mean velocity: for what sways as it goes, like a walker.
    Drifts,
    /// It keeps its present velocity.
    Runs,
    /// It keeps its present turn and acceleration.
    Bends,
}

const GUESSES: [Guess; 3] = [Guess::Drifts, Guess::Runs, Guess::Bends];

#[derive(Debug)]
pub(super) struct Watch {
    pub pose: Pose,
    /// Flips at each teleport.
    pub leap: bool,
    airborne: bool,
    /// The time since it appeared or teleported.
    known_s: f32,
    drift: [f32; 3],
    spin: [f32; 3],
    bend: [f32; 3],
    /// What each guess was at the last update, `guessed_s` ago, and how badly it has done so far.
    guessed: Option<[Coast; 3]>,
    guessed_s: f32,
    regrets: [f32; 3],
}

impl Watch {
    pub fn new(sample: &Sample) -> Self {
        Self {
            pose: sample.pose,
            leap: false,
            airborne: sample.airborne,
            known_s: 0.0,
            drift: sample.pose.velocity,
            spin: [0.0; 3],
            bend: [0.0; 3],
            guessed: None,
            guessed_s: 0.0,
            regrets: [0.0; 3],
        }
    }

    /// Takes the next sample, `step_s` after the last.
    pub fn observe(&mut self, sample: &Sample, step_s: f32) {
        let (last, pose, step_s) = (self.pose, sample.pose, step_s.max(1e-6));
        let expected = plus(last.position, mix(last.velocity, pose.velocity, 0.5), step_s);
        let covered_m = length(last.velocity).max(length(pose.velocity)) * step_s;
        if distance(expected, pose.position) > LEAP_M.max(covered_m) {
            *self = Self { leap: !self.leap, regrets: self.regrets, ..Self::new(sample) };
            return;
        }
        self.known_s += step_s;
        self.guessed_s += step_s;
        let rate = |change: [f32; 3]| change.map(|it| it / step_s);
        let weight = |memory_s: f32| 1.0 - (-step_s / memory_s).exp();
        let moved = rate(minus(pose.position, last.position));
        self.drift = mix(self.drift, moved, weight(0.6).max(step_s / self.known_s));
        let turned = rate(minus(angles(&pose), angles(&last)).map(wrap));
        self.spin = mix(self.spin, turned, weight(0.02));
        let ([ax, ay, az], [bx, by, bz]) = (last.velocity, pose.velocity);
        let turn = (ax * by - ay * bx).atan2(ax * bx + ay * by + STILL_MPS);
        let bent = rate([turn, bx.hypot(by) - ax.hypot(ay), bz - az]);
        self.bend = mix(self.bend, bent, weight(0.05));
        (self.pose, self.airborne) = (pose, sample.airborne);
    }

    /// The contract to publish now, and what it means.
    pub fn propose(&mut self, policy: &Policy, course: Option<&Course>) -> (Contract, Forecast) {
        let (kind, coast) = match policy.contracts {
            Contracts::Snapshots => {
                (Kind::Linear, Coast { velocity: self.pose.velocity, ..Coast::still(&self.pose) })
            }
            Contracts::All if self.airborne => (Kind::Flies, self.coast(Guess::Runs)),
            _ => self.best_guess(policy),
        };
        let mut rows = coast.to_rows(kind, course.map(Course::terrain));
        let stands = kind != Kind::Flies && rows[2..].iter().all(|row| *row == [0; 3]);
        rows.truncate(if stands { 2 } else { rows.len() });
        let kind = if stands { Kind::Hold } else { kind };
        let contract = Contract { kind, leap: self.leap, looks: self.pose.looks, rows };
        let forecast = Forecast::new(&contract, course).expect("only a ride needs a course");
        (contract, forecast)
    }

    fn coast(&self, guess: Guess) -> Coast {
        let still = Coast::still(&self.pose);
        let runs = Coast { velocity: self.pose.velocity, spin: self.spin, ..still };
        match guess {
            _ if length(self.pose.velocity) < STILL_MPS => Coast { spin: self.spin, ..still },
            Guess::Drifts => Coast { velocity: self.drift, ..still },
            Guess::Runs => runs,
            Guess::Bends => {
                Coast { bend: [self.bend[0] * 1.0, self.bend[1] * 0.7, self.bend[2] * 0.5], ..runs }
            }
        }
    }

    fn best_guess(&mut self, policy: &Policy) -> (Kind, Coast) {
        let guesses = GUESSES.map(|guess| self.coast(guess));
        if let Some(guessed) = self.guessed.replace(guesses) {
            for (regret, coast) in self.regrets.iter_mut().zip(guessed) {
                let miss = policy.miss(coast.at(self.guessed_s), &self.pose);
                *regret += (miss.ln_1p() - *regret) * 0.1;
            }
        }
        self.guessed_s = 0.0;
        let allowed = if policy.contracts == Contracts::All { 3 } else { 2 };
        let bias = [-0.05, 0.0, -0.0];
        let regret = |index: &usize| self.regrets[*index] + bias[*index];
        let best = (0..allowed).min_by(|a, b| regret(a).total_cmp(&regret(b))).unwrap_or(0);
        (if best == 2 { Kind::Curved } else { Kind::Linear }, guesses[best])
    }
}
