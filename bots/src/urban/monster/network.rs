//! The network that chooses a monster's tactic: four inputs, three hidden units, and an output for
//! each of three tactics.

use bastide_protocol::Dice;
use serde::{Deserialize, Serialize};

use crate::learning::{
    model_file::{ModelError, within},
    network::Layer,
};

const INPUTS: usize = 4;
const UNITS: usize = 3;
/// Each layer has one more input, always 1, whose weights are its biases.
const HIDDEN: Layer<{ INPUTS + 1 }, UNITS> = Layer::new(0);
const WEIGHTS: usize = HIDDEN.range().end + TACTICS.len() * (UNITS + 1);
/// How fast it learns its instinct, and then from fights, whose ends are mostly luck.
const INSTINCT_RATE: f32 = 0.5;
const RATE: f32 = 0.05;
/// What it is born to think its instinct's tactic worth, and the others. They are close, so that a
/// few fights can change its mind.
const INSTINCT_WORTHS: [f32; 2] = [0.58, 0.42];
const MOMENTUM: f32 = 0.7;
const INSTINCT_LESSONS: usize = 6000;
/// Far beyond any weight that learning gives, and too small for a sum to overflow.
const LARGEST_WEIGHT: f32 = 1e6;
/// What a tactic is worth if it ends in a win, in parting, and in a loss.
pub const WORTHS: [f32; 3] = [0.9, 0.5, 0.1];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tactic {
    Attack,
    Flee,
    Wander,
}

pub const TACTICS: [Tactic; 3] = [Tactic::Attack, Tactic::Flee, Tactic::Wander];

/// What a monster goes by, each from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub distance: f32,
    pub health: f32,
    pub foes_health: f32,
    /// Other monsters at the foe: 1 for two or more.
    pub allies: f32,
}

impl Situation {
    fn inputs(self) -> [f32; INPUTS + 1] {
        let inputs = [self.distance, self.health, self.foes_health, self.allies];
        std::array::from_fn(|at| inputs.get(at).map_or(1.0, |it| 4.0 * it - 2.0))
    }

    /// The paper's rules: it evades when badly hurt, and goes for a foe that no other has.
    fn instinct(self) -> Tactic {
        match self {
            Self { health: ..0.3, .. } => Tactic::Flee,
            Self { allies: ..0.25, .. } => Tactic::Attack,
            _ => Tactic::Wander,
        }
    }
}

fn sigmoid(sum: f32) -> f32 {
    1.0 / (1.0 + (-sum).exp())
}

/// Each tactic's output is a layer of its own, as it learns only when that tactic is tried.
fn output(tactic: Tactic) -> Layer<{ UNITS + 1 }, 1> {
    Layer::new(HIDDEN.range().end + tactic as usize * (UNITS + 1))
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TacticNet {
    weights: [f32; WEIGHTS],
    /// The last change of each weight.
    changes: [f32; WEIGHTS],
}

impl TacticNet {
    /// One that has been taught its instinct, and nothing else.
    pub fn pretrained(dice: &mut Dice) -> Self {
        let mut net = Self::default();
        let hidden = (0..UNITS).flat_map(|unit| (unit..INPUTS * UNITS).step_by(UNITS));
        for at in hidden.chain(TACTICS.into_iter().flat_map(|it| output(it).range().take(UNITS))) {
            net.weights[at] = dice.between([-0.5, 0.5]);
        }
        for _ in 0..INSTINCT_LESSONS {
            let [distance, health, foes_health] = [(); 3].map(|()| dice.unit() as f32);
            let seen =
                Situation { distance, health, foes_health, allies: dice.below(3) as f32 / 2.0 };
            for tactic in TACTICS {
                let worth = INSTINCT_WORTHS[usize::from(tactic != seen.instinct())];
                net.correct(seen, tactic, worth, INSTINCT_RATE);
            }
        }
        net
    }

    /// Fails if it has a number that learning cannot have given it.
    pub fn check(&self) -> Result<(), ModelError> {
        let mut numbers = self.weights.iter().chain(&self.changes);
        numbers.try_for_each(|&it| within("a weight", it, [-LARGEST_WEIGHT, LARGEST_WEIGHT]))
    }

    /// The hidden layer's outputs, and the worth that follows from them for `tactic`.
    fn forward(&self, seen: Situation, tactic: Tactic) -> ([f32; UNITS + 1], f32) {
        let [a, b, c] = HIDDEN.forward(&self.weights, &seen.inputs()).map(sigmoid);
        let hidden = [a, b, c, 1.0];
        (hidden, sigmoid(output(tactic).forward(&self.weights, &hidden)[0]))
    }

    pub fn choose(&self, seen: Situation) -> Tactic {
        let worth = |tactic: &Tactic| self.forward(seen, *tactic).1.to_bits();
        TACTICS.into_iter().max_by_key(worth).unwrap_or(Tactic::Wander)
    }

    pub fn learn(&mut self, seen: Situation, tactic: Tactic, worth: f32) {
        self.correct(seen, tactic, worth, RATE);
    }

    /// One step of back-propagation with momentum, for the output of `tactic` alone.
    fn correct(&mut self, seen: Situation, tactic: Tactic, worth: f32, rate: f32) {
        let ((hidden, guess), output) = (self.forward(seen, tactic), output(tactic));
        let step = [rate * (worth - guess) * guess * (1.0 - guess)];
        let (back, mut steps) = (output.backward(&self.weights, &step), [0.0; WEIGHTS]);
        let back = std::array::from_fn(|unit| back[unit] * hidden[unit] * (1.0 - hidden[unit]));
        output.add_gradient(&mut steps, &hidden, &step);
        HIDDEN.add_gradient(&mut steps, &seen.inputs(), &back);
        for at in HIDDEN.range().chain(output.range()) {
            self.changes[at] = MOMENTUM * self.changes[at] + steps[at];
            self.weights[at] += self.changes[at];
        }
    }
}

#[cfg(test)]
mod tests {
    use bastide_protocol::Seed;

    use super::*;

    #[test]
    fn a_newborn_follows_its_instinct_until_that_keeps_ending_badly() {
        for seed in 0..10 {
            let mut net = TacticNet::pretrained(&mut Seed::from_number(seed).dice(0));
            let facing =
                |health, allies| Situation { distance: 0.5, health, foes_health: 1.0, allies };
            let cases = [facing(0.9, 0.0), facing(0.1, 0.0), facing(0.9, 1.0)];
            assert_eq!(cases.map(|it| net.choose(it)), TACTICS, "seed {seed}");
            for _ in 0..50 {
                net.learn(cases[0], Tactic::Attack, WORTHS[2]);
                net.learn(cases[0], Tactic::Flee, WORTHS[1]);
            }
            assert_ne!(net.choose(cases[0]), Tactic::Attack, "seed {seed}");
        }
    }
}
