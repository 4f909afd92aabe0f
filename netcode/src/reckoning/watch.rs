//! What the sender has seen of one entity, and the contract that it makes of that.

use super::{
    Contracts, Policy,
    coast::Coast,
    contract::{Contract, Kind},
    extrapolation::Extrapolation,
    geometry::{angles, distance, length, minus, mix, plus, wrap},
    mark::Mark,
    past_rides::PastRides,
    recogniser::{Evidence, Recogniser},
    ride,
};
use crate::{Course, EntityId, Pose, Sample};

/// A move that velocity does not explain is a teleport if it is longer than this, and than the
/// distance that the entity covers between samples.
const LEAP_M: f32 = 1.0;
/// Slower than this, an entity stands.
const STILL_MPS: f32 = 0.02;
/// How long a ride, and a flight, must go on to be confirmed.
const RIDE_PROOF_S: f32 = 0.3;
const FLIGHT_PROOF_S: f32 = 0.1;
/// A flight with more than this still to go is told as one, and a shorter hop as part of a ride.
const HOP_S: f32 = 0.5;
/// The time constants with which the mean velocity, the spin and the bend are smoothed.
const DRIFT_S: f32 = 2.0;
const SPIN_S: f32 = 0.02;
const BEND_S: f32 = 0.05;
/// The shares of the present turn, thrust and lift that are expected to last.
const LASTING: [f32; 3] = [1.0, 0.7, 0.5];
/// The shares of the velocity east, north and up that [`Guess::Eases`] keeps.
const EASED: [f32; 3] = [0.9965, 0.9965, 0.5];
/// How much a guess's latest miss counts in its regret.
const LESSON: f32 = 0.055;

/// The ways to carry on from the present, which compete on how well they would have done.
#[derive(Clone, Copy, Debug)]
enum Guess {
    /// It keeps its mean velocity: for what sways as it goes, like a walker.
    Drifts,
    /// It keeps its present velocity.
    Runs,
    /// As `Runs`, but climbs and falls soon end.
    Eases,
    /// It keeps its present turn and acceleration.
    Bends,
}

/// The guesses, each with the regret that it starts from. Fitted on recorded walks and karts.
const ALL: [(Guess, f32); 3] = [(Guess::Drifts, 0.035), (Guess::Eases, 0.0), (Guess::Bends, 0.055)];
const LINEAR: [(Guess, f32); 3] =
    [(Guess::Drifts, 0.035), (Guess::Runs, 0.0), (Guess::Bends, f32::INFINITY)];

#[derive(Debug)]
pub(super) struct Watch {
    pub pose: Pose,
    /// Flips at each teleport.
    pub leap: bool,
    id: EntityId,
    mark: Option<Mark>,
    ride: Recogniser,
    flight: Recogniser,
    /// The age of its contract, and how long those before it lasted.
    age_s: f32,
    life_s: f32,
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
            id: sample.id,
            mark: None,
            ride: Recogniser::new(RIDE_PROOF_S),
            flight: Recogniser::new(FLIGHT_PROOF_S),
            age_s: 0.0,
            life_s: 0.5,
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
        self.age_s += step_s;
        self.guessed_s += step_s;
        let rate = |change: [f32; 3]| change.map(|it| it / step_s);
        let weight = |memory_s: f32| 1.0 - (-step_s / memory_s).exp();
        let moved = rate(minus(pose.position, last.position));
        self.drift = mix(self.drift, moved, weight(DRIFT_S).max(step_s / self.known_s));
        let turned = rate(minus(angles(&pose), angles(&last)).map(wrap));
        self.spin = mix(self.spin, turned, weight(SPIN_S));
        let ([ax, ay, az], [bx, by, bz]) = (last.velocity, pose.velocity);
        let turn = (ax * by - ay * bx).atan2(ax * bx + ay * by + STILL_MPS);
        let bent = rate([turn, bx.hypot(by) - ax.hypot(ay), bz - az]);
        self.bend = mix(self.bend, bent, weight(BEND_S));
        self.pose = pose;
        let flies = if sample.airborne { Evidence::Strong } else { Evidence::Against };
        self.flight.observe(flies, step_s);
    }

    /// Tells the sample that was just observed by the course, and keeps it if it is part of a ride.
    pub fn follow(&mut self, course: &Course, step_s: f32, past_rides: &mut PastRides) {
        let mark = Mark::new(&self.pose, course, self.mark.as_ref().map(|it| (it, step_s)));
        self.mark = Some(mark);
        self.ride.observe(mark.rides(), step_s);
        if self.rides() {
            past_rides.extend(self.id, mark, step_s, course);
        }
    }

    pub fn rides(&self) -> bool {
        self.ride.is_confirmed()
    }

    /// The contract to publish now, and what it means.
    pub fn propose(
        &mut self,
        policy: &Policy,
        course: Option<&Course>,
        past_rides: &PastRides,
    ) -> (Contract, Extrapolation) {
        self.life_s += (std::mem::take(&mut self.age_s) - self.life_s) * 0.2;
        let (kind, rows) = match course.and_then(|course| self.ride_rows(course, past_rides)) {
            Some(rows) => (Kind::Rides, rows),
            None => self.coast_rows(policy, course),
        };
        let contract = Contract { kind, leap: self.leap, looks: self.pose.looks, rows };
        let extrapolation =
            Extrapolation::new(&contract, course).expect("only a ride needs a course");
        (contract, extrapolation)
    }

    /// A ride, if it is on one that trails foretell. Knots cost bytes, so they reach only about
    /// twice as far as its contracts have lasted.
    fn ride_rows(&self, course: &Course, past_rides: &PastRides) -> Option<Vec<[i32; 3]>> {
        let mark = self.mark.filter(|_| self.ride.is_assumed())?;
        let landing_s = || self.coast(Guess::Runs).landing_s(course.terrain(), 2.0 * HOP_S);
        if self.flight.is_confirmed() && landing_s() > HOP_S {
            return None;
        }
        let knots = past_rides.foretell(self.id, mark, course, 2.0 * self.life_s + 0.4);
        (knots.len() > 2).then(|| ride::to_rows(&knots))
    }

    fn coast_rows(&mut self, policy: &Policy, course: Option<&Course>) -> (Kind, Vec<[i32; 3]>) {
        let (kind, coast) = match policy.contracts {
            Contracts::Snapshots => {
                (Kind::Linear, Coast { velocity: self.pose.velocity, ..Coast::still(&self.pose) })
            }
            Contracts::All if self.flight.is_assumed() => (Kind::Flies, self.coast(Guess::Runs)),
            _ => self.best_guess(policy),
        };
        let mut rows = coast.to_rows(kind, course.map(Course::terrain));
        let stands = kind != Kind::Flies && rows[2..].iter().all(|row| *row == [0; 3]);
        rows.truncate(if stands { 2 } else { rows.len() });
        (if stands { Kind::Hold } else { kind }, rows)
    }

    fn coast(&self, guess: Guess) -> Coast {
        let still = Coast::still(&self.pose);
        let runs = Coast { velocity: self.pose.velocity, spin: self.spin, ..still };
        match guess {
            _ if length(self.pose.velocity) < STILL_MPS => Coast { spin: self.spin, ..still },
            Guess::Drifts => Coast { velocity: self.drift, ..still },
            Guess::Runs => runs,
            Guess::Eases => {
                Coast { velocity: [0, 1, 2].map(|at| runs.velocity[at] * EASED[at]), ..runs }
            }
            Guess::Bends => Coast { bend: [0, 1, 2].map(|at| self.bend[at] * LASTING[at]), ..runs },
        }
    }

    fn best_guess(&mut self, policy: &Policy) -> (Kind, Coast) {
        let allowed = if policy.contracts == Contracts::All { ALL } else { LINEAR };
        let guesses = allowed.map(|(guess, _)| self.coast(guess));
        if let Some(guessed) = self.guessed.replace(guesses) {
            for (regret, coast) in self.regrets.iter_mut().zip(guessed) {
                let miss = policy.miss(coast.at(self.guessed_s), &self.pose);
                *regret += (miss.ln_1p() - *regret) * LESSON;
            }
        }
        self.guessed_s = 0.0;
        let regret = |index: &usize| self.regrets[*index] + allowed[*index].1;
        let best = (0..allowed.len()).min_by(|a, b| regret(a).total_cmp(&regret(b))).unwrap_or(0);
        (if best == 2 { Kind::Curved } else { Kind::Linear }, guesses[best])
    }
}
