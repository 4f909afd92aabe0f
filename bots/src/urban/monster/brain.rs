//! The paper's network: four inputs, three hidden units, and the worth of each of three tactics.

use bastide_protocol::Dice;

const INPUTS: usize = 4;
const HIDDEN: usize = 3;
/// How fast it learns its instinct, and then from fights, whose ends are mostly luck.
const INSTINCT_RATE: f32 = 0.5;
const RATE: f32 = 0.05;
/// What it is born to think its instinct's tactic worth, and the others. They are close, so that a
/// few fights can change its mind.
const INSTINCT_WORTHS: [f32; 2] = [0.58, 0.42];
const MOMENTUM: f32 = 0.7;
const INSTINCT_LESSONS: usize = 6000;
/// What a tactic is worth if it ends in a win, in parting, and in a loss.
pub const WORTHS: [f32; 3] = [0.9, 0.5, 0.1];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub kin: f32,
}

impl Situation {
    fn inputs(self) -> [f32; INPUTS] {
        [self.distance, self.health, self.foes_health, self.kin].map(|it| 4.0 * it - 2.0)
    }

    /// The paper's rules: it evades when badly hurt, and goes for a foe that no other has.
    fn instinct(self) -> Tactic {
        match self {
            Self { health: ..0.3, .. } => Tactic::Flee,
            Self { kin: ..0.25, .. } => Tactic::Attack,
            _ => Tactic::Wander,
        }
    }
}

/// A sigmoid unit, and the last change of each of its weights.
#[derive(Clone, Copy)]
struct Unit<const N: usize> {
    weights: [(f32, f32); N],
    bias: (f32, f32),
}

impl<const N: usize> Unit<N> {
    fn new(dice: &mut Dice) -> Self {
        Self { weights: [(); N].map(|()| (dice.between([-0.5, 0.5]), 0.0)), bias: (0.0, 0.0) }
    }

    fn fire(&self, inputs: [f32; N]) -> f32 {
        let sum: f32 = self.weights.iter().zip(inputs).map(|((weight, _), it)| weight * it).sum();
        1.0 / (1.0 + (-sum - self.bias.0).exp())
    }

    /// Δw(n) = α Δw(n − 1) + η δ y, where `step` is η δ.
    fn correct(&mut self, inputs: [f32; N], step: f32) {
        for ((weight, last), input) in
            self.weights.iter_mut().zip(inputs).chain([(&mut self.bias, 1.0)])
        {
            *last = MOMENTUM * *last + step * input;
            *weight += *last;
        }
    }
}

#[derive(Clone)]
pub struct Brain {
    hidden: [Unit<INPUTS>; HIDDEN],
    outputs: [Unit<HIDDEN>; TACTICS.len()],
}

impl Brain {
    /// One that has been taught its instinct, and nothing else.
    pub fn newborn(dice: &mut Dice) -> Self {
        let (hidden, outputs) =
            ([(); _].map(|()| Unit::new(dice)), [(); _].map(|()| Unit::new(dice)));
        let mut brain = Self { hidden, outputs };
        for _ in 0..INSTINCT_LESSONS {
            let [distance, health, foes_health] = [(); 3].map(|()| dice.unit() as f32);
            let seen = Situation { distance, health, foes_health, kin: dice.below(3) as f32 / 2.0 };
            for tactic in TACTICS {
                let worth = INSTINCT_WORTHS[usize::from(tactic != seen.instinct())];
                brain.correct(seen, tactic, worth, INSTINCT_RATE);
            }
        }
        brain
    }

    pub fn choose(&self, seen: Situation) -> Tactic {
        let hidden = self.hidden.map(|unit| unit.fire(seen.inputs()));
        let worth = |tactic: &Tactic| self.outputs[*tactic as usize].fire(hidden).to_bits();
        TACTICS.into_iter().max_by_key(worth).unwrap_or(Tactic::Wander)
    }

    pub fn learn(&mut self, seen: Situation, tactic: Tactic, worth: f32) {
        self.correct(seen, tactic, worth, RATE);
    }

    /// One step of back-propagation, for the output of `tactic` alone.
    fn correct(&mut self, seen: Situation, tactic: Tactic, worth: f32, rate: f32) {
        let hidden = self.hidden.map(|unit| unit.fire(seen.inputs()));
        let output = &mut self.outputs[tactic as usize];
        let guess = output.fire(hidden);
        let step = rate * (worth - guess) * guess * (1.0 - guess);
        for ((unit, fired), (weight, _)) in self.hidden.iter_mut().zip(hidden).zip(output.weights) {
            unit.correct(seen.inputs(), step * weight * fired * (1.0 - fired));
        }
        output.correct(hidden, step);
    }
}

#[cfg(test)]
mod tests {
    use bastide_protocol::Seed;

    use super::*;

    #[test]
    fn a_newborn_follows_its_instinct_until_that_keeps_ending_badly() {
        for seed in 0..10 {
            let mut brain = Brain::newborn(&mut Seed::from_number(seed).dice(0));
            let facing = |health, kin| Situation { distance: 0.5, health, foes_health: 1.0, kin };
            let cases = [facing(0.9, 0.0), facing(0.1, 0.0), facing(0.9, 1.0)];
            assert_eq!(cases.map(|it| brain.choose(it)), TACTICS, "seed {seed}");
            for _ in 0..50 {
                brain.learn(cases[0], Tactic::Attack, WORTHS[2]);
                brain.learn(cases[0], Tactic::Flee, WORTHS[1]);
            }
            assert_ne!(brain.choose(cases[0]), Tactic::Attack, "seed {seed}");
        }
    }
}
