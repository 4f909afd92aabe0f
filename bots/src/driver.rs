//! The trait that a bot for a real-time game implements.

use bastide_netcode::RealTime;
use bastide_protocol::{MatchInfo, Seat};

use crate::BotError;

/// A player of the real-time game `G`. The runner makes one for each seat, and calls it on a thread
/// that may block.
pub trait Driver<G: RealTime>: Send {
    /// The input for the next beat. If it takes longer than a beat, the last input holds meanwhile.
    fn drive(&mut self, observation: &G::Observation) -> Result<G::Input, BotError>;

    /// Called before the driver takes its seat, as [`Bot::load`](crate::Bot::load) is.
    fn load(&mut self, _upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        Ok(())
    }

    /// Called once before the first beat, also when a match is resumed in its middle. `options`
    /// hold the match's scenery.
    fn start(&mut self, _info: &MatchInfo, _seat: Seat, _options: &G::Options) {}

    /// Called once the match is finished or aborted.
    fn end(&mut self, _info: &MatchInfo) {}
}

impl<G: RealTime> Driver<G> for Box<dyn Driver<G>> {
    fn drive(&mut self, observation: &G::Observation) -> Result<G::Input, BotError> {
        (**self).drive(observation)
    }
    fn load(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        (**self).load(upcoming)
    }
    fn start(&mut self, info: &MatchInfo, seat: Seat, options: &G::Options) {
        (**self).start(info, seat, options);
    }
    fn end(&mut self, info: &MatchInfo) {
        (**self).end(info);
    }
}
