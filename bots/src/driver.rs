//! The one trait that a bot for a real-time game implements.

use bastide_protocol::{MatchInfo, Seat, motion::RealTime};

use crate::BotError;

/// A player of the real-time game `G`. The runner makes one for each seat, and calls it on a thread
/// that may block.
pub trait Driver<G: RealTime>: Send {
    /// The input for the next beat. If it takes longer than a beat, the last input holds meanwhile.
    fn drive(&mut self, observation: &G::Observation) -> Result<G::Input, BotError>;

    /// Called once before the first beat, also when a match is resumed in its middle. `options`
    /// hold the match's scenery.
    fn start(&mut self, _info: &MatchInfo, _seat: Seat, _options: &G::Options) {}

    /// Called once the match is finished or aborted.
    fn end(&mut self, _info: &MatchInfo) {}
}
