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

/// What a driver is told of a match that has no server.
#[cfg(any(feature = "motocross", feature = "urban"))]
pub(crate) fn offline<G: RealTime>(options: &G::Options, size: u32) -> Result<MatchInfo, BotError> {
    use bastide_protocol::{MatchId, Options, PlayerId, Status};
    let open = G::seating(options).map_err(BotError::new)?.open;
    let options = Options::of(options).map_err(BotError::new)?;
    let info = MatchInfo::new(MatchId::from_bits(0), G::NAME, options, size, PlayerId(0));
    Ok(MatchInfo { status: Status::Running, fast: true, open, ..info })
}
