//! The trait that a bot for a turn-based game implements.

use std::time::Duration;

use bastide_protocol::{Game, MatchInfo, Seat};

/// A player of `G`. The runner makes one for each seat, and calls it on a thread that may block.
pub trait Bot<G: Game>: Send + 'static {
    /// Chooses one of `turn.legal`. An error, a panic or a late answer loses the turn.
    fn decide(&mut self, turn: &Turn<'_, G>) -> Result<Decision<G::Command>, BotError>;

    /// Called before the bot takes its seat, so that no clock runs while it loads. `upcoming` is that
    /// seat, if it is known already. A match that is resumed does not wait for this.
    fn load(&mut self, _upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        Ok(())
    }

    /// Called once before the first turn, also when a match is resumed in its middle.
    fn start(&mut self, _info: &MatchInfo, _seat: Seat) {}

    /// Called once the match is finished or aborted. The runner waits up to an hour for it.
    fn end(&mut self, _info: &MatchInfo) {}
}

/// What a bot knows when it must move.
#[non_exhaustive]
pub struct Turn<'a, G: Game> {
    /// The bot's seat.
    pub seat: Seat,
    /// All that this seat may see.
    pub view: &'a G::View,
    /// The commands to choose from. Never empty.
    pub legal: &'a [G::Command],
    /// The time to think, with the way back to the server already taken off.
    pub time: Duration,
}

impl<'a, G: Game> Turn<'a, G> {
    /// A turn as the runner would give it, for trying a bot without a server.
    pub fn new(seat: Seat, view: &'a G::View, legal: &'a [G::Command], time: Duration) -> Self {
        Self { seat, view, legal, time }
    }
}

/// A bot's move, and its reasons.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision<C> {
    /// The move.
    pub command: C,
    /// Why, for people. Stored with the move, and shown once the match is over.
    pub reasons: Option<String>,
}

impl<C> Decision<C> {
    /// A move without reasons.
    pub fn new(command: C) -> Self {
        Self { command, reasons: None }
    }

    /// The same move, explained. The runner cuts the text to the protocol's limit.
    pub fn because(self, reasons: impl Into<String>) -> Self {
        Self { reasons: Some(reasons.into()), ..self }
    }
}

/// Why a bot has no move, in words for its author.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{why}")]
pub struct BotError {
    why: String,
    /// What the replay says in its place, if that may quote something private.
    public: Option<String>,
}

impl BotError {
    /// An error that says `why`.
    pub fn new(why: impl std::fmt::Display) -> Self {
        Self { why: why.to_string(), public: None }
    }

    pub(crate) fn in_public(self, words: impl Into<String>) -> Self {
        Self { public: Some(words.into()), ..self }
    }

    pub(crate) fn public(&self) -> &str {
        self.public.as_ref().unwrap_or(&self.why)
    }
}

impl<G: Game> Bot<G> for Box<dyn Bot<G>> {
    fn decide(&mut self, turn: &Turn<'_, G>) -> Result<Decision<G::Command>, BotError> {
        (**self).decide(turn)
    }
    fn load(&mut self, upcoming: Option<(&MatchInfo, Seat)>) -> Result<(), BotError> {
        (**self).load(upcoming)
    }
    fn start(&mut self, info: &MatchInfo, seat: Seat) {
        (**self).start(info, seat);
    }
    fn end(&mut self, info: &MatchInfo) {
        (**self).end(info);
    }
}
