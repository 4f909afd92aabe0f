//! A bot that plays a random legal move, in any game.

use bastide_protocol::{Dice, Game, Seed};

use crate::{Bot, BotError, Decision, Turn};

/// Plays any legal command, each as likely as another.
#[derive(Clone, Debug)]
pub struct Random(Dice);

impl Random {
    /// A bot that draws from `seed`.
    pub fn new(seed: &Seed) -> Self {
        Self(seed.dice(1))
    }
}

impl<G: Game> Bot<G> for Random {
    fn decide(&mut self, turn: &Turn<'_, G>) -> Result<Decision<G::Command>, BotError> {
        let command =
            self.0.pick(turn.legal).ok_or_else(|| BotError::new("there is no legal move"))?;
        Ok(Decision::new(command.clone()))
    }
}
