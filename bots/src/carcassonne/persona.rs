//! Styles of play, on which the default model of player types is trained.

use bastide_protocol::Seed;

use super::{Utility, Weights};

/// A persona's weights are its own, within this factor of its style's.
const QUIRK: [f32; 2] = [0.8, 1.25];
const NOISE: [f32; 2] = [0.2, 1.5];
/// Apart from the dice of its moves.
const DICE: u64 = 2;

/// A [`Utility`] bot that cares too much for one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Persona {
    /// Adds to its own cities and roads, and leaves rivals and fields alone.
    Builder,
    /// Claims fields early, and tends them.
    Farmer,
    /// Works its way into its rivals' features.
    Invader,
    /// Makes its rivals' features hard to finish.
    Blocker,
}

impl Persona {
    /// All of them, with their names on the command line.
    pub const NAMED: &[(&str, Self)] = &[
        ("builder", Self::Builder),
        ("farmer", Self::Farmer),
        ("invader", Self::Invader),
        ("blocker", Self::Blocker),
    ];

    /// A player of this style, whose quirks and choices come from `seed`.
    pub fn player(self, seed: &Seed) -> Utility {
        let mild = Weights { sneak: 0.0, block: 0.0, fields: 0.3, ..Weights::hard() };
        let mut weights = match self {
            Self::Builder => Weights { extend: 1.6, finish: 1.3, fields: 0.0, ..mild },
            Self::Farmer => Weights { fields: 3.0, start: 0.5, ..mild },
            Self::Invader => Weights { sneak: 5.0, start: 0.6, ..mild },
            Self::Blocker => Weights { block: 6.0, ..mild },
        };
        let (mut dice, Weights { extend, start, finish, sneak, block, fields, noise, .. }) =
            (seed.dice(DICE), &mut weights);
        for weight in [extend, start, finish, sneak, block, fields] {
            *weight *= f64::from(dice.between(QUIRK));
        }
        *noise = dice.between(NOISE).into();
        Utility::new(weights, seed)
    }
}
