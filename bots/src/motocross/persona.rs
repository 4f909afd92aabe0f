//! Styles of riding, on which the default model of player types is trained.

use bastide_protocol::Seed;

use super::{
    LineRider,
    style::{STYLE, Style},
};

/// A [`LineRider`] rider with a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Persona {
    /// Takes it gently, and keeps out of trouble.
    Cruiser,
    /// Rides near the limit, and cleanly.
    Racer,
    /// Rides past the limit, and takes every jump flat out.
    Daredevil,
    /// Stays with other riders, and leans on them.
    Bruiser,
}

impl Persona {
    /// All of them, with their names on the command line.
    pub const NAMED: &[(&str, Self)] = &[
        ("cruiser", Self::Cruiser),
        ("racer", Self::Racer),
        ("daredevil", Self::Daredevil),
        ("bruiser", Self::Bruiser),
    ];

    /// A rider of this style, whose quirks come from `seed`.
    pub fn rider(self, seed: &Seed) -> LineRider {
        let mut dice = seed.dice(0);
        let mut style = |top_mps, cornering, braking_mps2, landing_mps| Style {
            top_mps: dice.between(top_mps),
            cornering: dice.between(cornering),
            braking_mps2: dice.between(braking_mps2),
            landing_mps: dice.between(landing_mps),
            ..STYLE
        };
        LineRider::with(match self {
            Self::Cruiser => style([14.0, 18.0], [0.45, 0.65], [3.0, 5.0], [4.0, 6.0]),
            Self::Racer => Style {
                elbow_m: 1.8,
                gap_m: 3.5,
                ..style([24.0, 30.0], [0.8, 0.93], [9.0, 11.0], [6.0, 8.5])
            },
            Self::Daredevil => Style {
                stray_m: 6.0,
                margin_m: 0.2,
                ..style([30.0, 30.0], [1.15, 1.4], [12.0, 15.0], [14.0, 20.0])
            },
            Self::Bruiser => {
                Style { rams: true, ..style([24.0, 30.0], [0.85, 0.95], [10.0, 11.0], [7.0, 9.5]) }
            }
        })
    }
}
