//! The bot that adds up weighted reasons, after Molenaar, Maat and Rothkrantz, "Carcassonne Java
//! Jess Expert Game".

use bastide_carcassonne::{Carcassonne, Move};
use bastide_protocol::{Dice, Seed};

use super::{Weights, evaluation::Evaluator, reason::Reasons};
use crate::{Bot, BotError, Decision, Turn};

/// Enough chance to choose fairly among moves of equal utility, and too little to do more.
const TIE_BREAK: f64 = 1e-6;

/// Tries every legal move, measures in points what each does for each of its reasons, and plays
/// the one with the highest sum under its [`Weights`]. It looks one move ahead, and says why.
#[derive(Clone, Debug)]
pub struct Utility {
    weights: Weights,
    dice: Dice,
}

impl Utility {
    /// A bot that takes its noise, and breaks ties, by `seed`.
    pub fn new(weights: Weights, seed: &Seed) -> Self {
        Self { weights, dice: seed.dice(super::DICE) }
    }
}

impl Bot<Carcassonne> for Utility {
    fn decide(&mut self, turn: &Turn<'_, Carcassonne>) -> Result<Decision<Move>, BotError> {
        let (position, seat) = (turn.view, turn.view.turn().index());
        let evaluator = Evaluator::new(position);
        let before = evaluator.evaluate(position);
        let mut best: Option<(f64, &Move, Reasons)> = None;
        for step in turn.legal {
            let mut after = position.clone();
            after.play(step).map_err(BotError::new)?;
            let scored = after.scores()[seat] > position.scores()[seat];
            let reasons = Reasons::new(
                step,
                scored,
                after.is_extra_turn(),
                &before,
                &evaluator.evaluate(&after),
            );
            let noise = (self.weights.noise + TIE_BREAK) * self.dice.unit();
            let utility = reasons.utility(&self.weights) + noise;
            if best.as_ref().is_none_or(|(most, ..)| utility > *most) {
                best = Some((utility, step, reasons));
            }
        }
        let (_, step, reasons) = best.ok_or_else(|| BotError::new("there is no legal move"))?;
        let scored = position.preview(step).map_err(BotError::new)?;
        Ok(Decision::new(*step).because(reasons.explain(&self.weights, position, step, &scored)))
    }
}
