//! What a real-time game adds to [`Game`].

use std::time::Duration;

use bastide_protocol::{Data, Game, RuleError, Seat, Seed, Tick};

use crate::{
    EntityId, Pose, ReplicationReceiver, ReplicationSender, Steering,
    reckoning::Policy,
    region::{RegionTree, Sharding, Tenant},
};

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
    /// The form in which an input travels.
    type Controls: Steering;
    /// How the movement is told.
    type ReplicationSender: ReplicationSender;
    /// What a bot is told at each beat.
    type Observation: Data;
    /// A client's copy of its own entity.
    type Predictor: Send + 'static;

    /// Clamps and rounds an input for the wire.
    fn controls(input: &Self::Input) -> Self::Controls;

    /// What `controls` stand for. Any bytes give a valid input.
    fn input(controls: Self::Controls) -> Self::Input;

    /// `input` with what it leaves standing taken from the one before, so that each input says the whole
    /// of what the seat wants, and a lost one does no harm.
    fn completed(input: Self::Input, _earlier: &Self::Input) -> Self::Input {
        input
    }

    /// The fixed world as a JSON object, for a bot's program that asks for it.
    fn map(_options: &Self::Options) -> Option<serde_json::Value> {
        None
    }

    /// The line of chat that an input holds, if it holds one.
    fn speech(_input: &Self::Input) -> Option<&str> {
        None
    }

    /// The sender of a match's movement. `options` are [furnished](Game::furnish), as all below.
    fn replication(
        options: &Self::Options,
        policy: Policy,
    ) -> Result<Self::ReplicationSender, RuleError>;

    /// A receiver that has been told nothing.
    fn scene(
        options: &Self::Options,
    ) -> Result<<Self::ReplicationSender as ReplicationSender>::Scene, RuleError>;

    /// The entity whose exact pose a seat can ask for.
    fn entity(_options: &Self::Options, seat: Seat) -> EntityId {
        seat.into()
    }

    /// How its world is cut, if that is made of [`Regions`](crate::region::Regions).
    fn region_tree(&mut self) -> Option<&mut RegionTree> {
        None
    }

    /// What ticks some of those regions on another node, if they are
    /// [`Portable`](crate::region::Portable).
    fn tenant(
        _options: &Self::Options,
        _seed: &Seed,
        _sharding: Sharding,
    ) -> Result<Box<dyn Tenant>, RuleError> {
        Err(RuleError::new("its world cannot span nodes"))
    }

    /// Sets what `seat` does from the next tick on. One that has just left gets the default.
    fn steer(&mut self, seat: Seat, controls: Self::Controls);

    /// Says how long ago what `seat` is steering by had happened: the round trip of its link. It is the
    /// lesser of what the client's reports and its transport show, and zero in a fast match or while
    /// either is unknown. It comes before each [`steer`](Self::steer).
    fn set_lag(&mut self, _seat: Seat, _lag: Duration) {}

    /// Shows the replication sender the truth after `tick`.
    fn replicate(&self, tick: Tick, replication: &mut Self::ReplicationSender);

    /// At most 255 bytes from which the client of `seat` can go on predicting, or `None` if it has
    /// no entity. Replays keep them, so they begin with a version. A game that predicts nothing
    /// gives no bytes, which tell its predictor the time alone.
    fn correction(&self, seat: Seat) -> Option<Vec<u8>>;

    /// A predictor for `seat`, which is of use after its first [`correct`](Self::correct).
    fn predictor(options: &Self::Options, seat: Seat) -> Result<Self::Predictor, RuleError>;

    /// Sets the predictor to the [`correction`](Self::correction) that was taken after `tick`.
    fn correct(predictor: &mut Self::Predictor, tick: Tick, bytes: &[u8]) -> Result<(), RuleError>;

    /// Moves the predictor on by one tick.
    fn predict(predictor: &mut Self::Predictor, controls: Self::Controls);

    /// Where the predictor has its entity, unless the scene has that like any other.
    fn pose(predictor: &Self::Predictor) -> Option<Pose>;

    /// The `others` for [`sense`](Self::sense) at `tick`. A game may leave out those that it ignores.
    fn noticed(
        _predictor: &Self::Predictor,
        scene: &<Self::ReplicationSender as ReplicationSender>::Scene,
        tick: Tick,
    ) -> Vec<(EntityId, Pose)> {
        scene.reckoned(tick.0 as f64)
    }

    /// What the seat senses, from its predictor, its view and where it reckons the others to be.
    fn sense(
        predictor: &Self::Predictor,
        view: &Self::View,
        others: &[(EntityId, Pose)],
    ) -> Self::Observation;
}
