//! Replays of real-time matches. They need no physics, so tuning a game never breaks one.

mod chunks;
mod recorder;
mod replay_player;

pub(super) use recorder::Recorder;
pub use replay_player::ReplayPlayer;

use bastide_protocol::{RuleError, Seat, Tick};

use crate::{Controls, RealTime, ReplicationReceiver, Steering, cursor::Malformed};

/// Why a reel cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReelError {
    /// A chunk has a version that this release does not know.
    #[error("the replay is damaged, or was made by a newer release")]
    Version,
    /// A chunk does not begin where the one before it ended.
    #[error("a part of the replay is missing")]
    Gap,
    /// It does not keep to the format.
    #[error("the replay is damaged: {0}")]
    Malformed(&'static str),
    /// The game could not read its options or a correction, or the scene its contracts.
    #[error("the replay's movement is unreadable: {0}")]
    Unreadable(#[from] RuleError),
}

impl From<Malformed> for ReelError {
    fn from(Malformed(why): Malformed) -> Self {
        Self::Malformed(why)
    }
}

/// The record of a match's movement, or a chunk of it. Chunks are joined by concatenating each half.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reel {
    /// What a spectator saw. A [`ReplayPlayer`] needs no more.
    pub frames: Vec<u8>,
    /// The inputs that were applied, and the seats' corrections.
    pub steering: Vec<u8>,
}

/// One beat of one seat.
struct Step<'a, C> {
    tick: Tick,
    controls: C,
    correction: Option<&'a [u8]>,
}

impl Reel {
    /// The reel with these halves.
    pub fn new(frames: Vec<u8>, steering: Vec<u8>) -> Self {
        Self { frames, steering }
    }

    /// Whether it can be played without the chunks before it.
    pub fn is_fresh(&self) -> bool {
        chunks::chunks(&self.frames).is_ok()
    }

    /// Adds the chunk that follows.
    pub fn append(&mut self, chunk: &Self) {
        self.frames.extend(&chunk.frames);
        self.steering.extend(&chunk.steering);
    }

    /// What `seat` did in each beat, with the tick after which it applied. Of
    /// [`Orders`](super::Orders) it gives the changes alone.
    pub fn inputs<C: Steering>(&self, seat: Seat) -> Result<Vec<(Tick, C)>, ReelError> {
        Ok(self.steps(seat)?.into_iter().map(|step| (step.tick, step.controls)).collect())
    }

    /// For each beat from the seat's first correction on: the tick before it, what the seat would
    /// have sensed then on a perfect link, and what it did. `view` gives the seat's view at a tick,
    /// and is asked in order. Nothing follows an error.
    pub fn decisions<'a, G: RealTime<Controls = Controls>>(
        &'a self,
        options: &G::Options,
        seat: Seat,
        mut view: impl FnMut(Tick) -> G::View + 'a,
    ) -> Result<impl Iterator<Item = Result<Decision<G>, ReelError>> + 'a, ReelError> {
        let mut replay_player = ReplayPlayer::new(&self.frames, G::scene(options)?)?;
        let mut predictor = G::predictor(options, seat)?;
        let mut decide = move |Step { tick, controls, correction }| {
            if let Some(correction) = correction {
                G::correct(&mut predictor, tick, correction)?;
            }
            let mut others = replay_player.seek(tick.0 as f64)?.reckoned(tick.0 as f64);
            others.retain(|&(id, _)| id != seat.into());
            let observation = G::sense(&predictor, &view(tick), &others);
            (0..G::TICKS_PER_BEAT).for_each(|_| G::predict(&mut predictor, controls));
            Ok((tick, observation, G::input(controls)))
        };
        let steps = self.steps(seat)?.into_iter().skip_while(|step| step.correction.is_none());
        Ok(steps.scan(false, move |failed, step| {
            let decision: Result<_, _> = (!*failed).then(|| decide(step))?;
            *failed = decision.is_err();
            Some(decision)
        }))
    }

    fn steps<C: Steering>(&self, seat: Seat) -> Result<Vec<Step<'_, C>>, ReelError> {
        let mut steps = Vec::new();
        for (span, mut records) in chunks::chunks(&self.steering)? {
            while !records.is_empty() {
                let tick = Tick(chunks::record_beat(&span, &mut records)? * span.ticks_per_beat);
                let head = records.varint()?;
                let controls = C::read(None, &mut records)?;
                let correction = (head & 1 == 1).then(|| records.block()).transpose()?;
                if head >> 1 == seat.0 {
                    steps.push(Step { tick, controls, correction });
                }
            }
        }
        Ok(steps)
    }
}

/// A tick, what a seat sensed after it, and what the seat then did.
pub type Decision<G> = (Tick, <G as RealTime>::Observation, <G as RealTime>::Input);
