//! What a real-time game adds to [`Game`].

use std::sync::Arc;

use super::{Controls, Course, EntityId, Pose, Sample};
use crate::{Data, Game, RuleError, Seat, Tick};

/// A ticking game whose seats steer. The server uses the methods with `self`; a client uses the
/// others, to predict its own entity and to tell its bot what it senses.
///
/// Beat `b` covers the ticks after `b * TICKS_PER_BEAT`, up to and including
/// `(b + 1) * TICKS_PER_BEAT`. One input holds for a whole beat.
pub trait RealTime: Game {
    /// The ticks from one input, or one frame of movement, to the next.
    const TICKS_PER_BEAT: u32;

    /// What a bot answers with. The default is to do nothing.
    type Input: Data + Default;
    /// What a bot is told at each beat.
    type Observation: Data;
    /// A client's copy of its own entity.
    type Predictor: Send + 'static;

    /// Clamps and rounds an input for the wire.
    fn controls(input: &Self::Input) -> Controls;

    /// What `controls` stand for. Any four bytes give a valid input.
    fn input(controls: Controls) -> Self::Input;

    /// The ground and the way over it, if the game has one. `options` are [furnished](Game::furnish).
    fn course(options: &Self::Options) -> Option<Arc<Course>>;

    /// Sets what `seat` does from the next tick on. One that has just left is set to zeros.
    fn steer(&mut self, seat: Seat, controls: Controls);

    /// Adds a sample of each entity to `samples`, in the order of their ids.
    fn sample(&self, samples: &mut Vec<Sample>);

    /// At most 255 bytes from which the client of `seat` can go on predicting, or `None` if it has
    /// no entity. Replays keep them, so they begin with a version.
    fn correction(&self, seat: Seat) -> Option<Vec<u8>>;

    /// A predictor for `seat`, which is of use after its first [`correct`](Self::correct).
    fn predictor(options: &Self::Options, seat: Seat) -> Result<Self::Predictor, RuleError>;

    /// Sets the predictor to the [`correction`](Self::correction) that was taken after `tick`.
    fn correct(predictor: &mut Self::Predictor, tick: Tick, bytes: &[u8]) -> Result<(), RuleError>;

    /// Moves the predictor on by one tick.
    fn predict(predictor: &mut Self::Predictor, controls: Controls);

    /// Where the predictor has its entity.
    fn pose(predictor: &Self::Predictor) -> Pose;

    /// What the seat senses, from its predictor, its view and where it reckons the others to be.
    fn sense(
        predictor: &Self::Predictor,
        view: &Self::View,
        others: &[(EntityId, Pose)],
    ) -> Self::Observation;
}
