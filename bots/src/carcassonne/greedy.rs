//! A baseline bot that maximises its own score after one move.

use bastide_carcassonne::{Carcassonne, Move};
use bastide_protocol::{Dice, Seed};

use crate::{Bot, BotError, Decision, Turn};

/// Takes the move that would give it the highest score if the game ended right after it, and
/// chooses at random among equals.
#[derive(Clone, Debug)]
pub struct Greedy {
    dice: Dice,
}

impl Greedy {
    /// A bot that breaks ties by `seed`.
    pub fn new(seed: &Seed) -> Self {
        Self { dice: seed.dice(super::DICE) }
    }
}

impl Bot<Carcassonne> for Greedy {
    fn decide(&mut self, turn: &Turn<'_, Carcassonne>) -> Result<Decision<Move>, BotError> {
        let (mut most, mut best) = (0, Vec::new());
        for step in turn.legal {
            let mut after = turn.view.clone();
            after.play(step).map_err(BotError::new)?;
            let score = after.projected()[turn.view.turn().index()];
            if score > most {
                most = score;
                best.clear();
            }
            if score == most {
                best.push(*step);
            }
        }
        let step = self.dice.pick(&best).ok_or_else(|| BotError::new("there is no legal move"))?;
        Ok(Decision::new(*step).because(format!("would have {most} if the game ended now")))
    }
}
