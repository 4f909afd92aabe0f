//! The parameters of a persona: the odds of its pastimes, and its habits.

use bastide_protocol::Dice;
use serde::{Deserialize, Serialize};

use super::Style;
use crate::learning::model_file::{ModelError, within};

/// What a persona spends a while on. The first four are what Bartle's types like best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pastime {
    Hunt,
    Gather,
    Explore,
    Mingle,
    Idle,
}

impl Pastime {
    /// How long it lasts, as shares of a persona's persistence.
    pub fn span(self) -> [f32; 2] {
        if self == Self::Idle { [0.1, 0.4] } else { [0.5, 1.5] }
    }
}

pub(super) const PASTIMES: [Pastime; 5] =
    [Pastime::Hunt, Pastime::Gather, Pastime::Explore, Pastime::Mingle, Pastime::Idle];
/// The share of its pastimes that are of its own type.
const IN_TYPE: [f32; 2] = [0.62, 0.8];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Temperament {
    /// The odds of each pastime.
    odds: [f32; 5],
    /// How long a pastime lasts, on average.
    pub persistence_s: f32,
    /// The odds of running for a pastime.
    pub haste: f32,
    /// It drinks a potion below this health.
    pub thirst: u8,
    /// The odds of hitting back.
    pub temper: f32,
    /// How far it goes out of its way for something that lies about.
    pub greed_m: f32,
    /// The time between two of its greetings, on average.
    pub reserve_s: f32,
}

impl Temperament {
    pub fn new(style: Style, dice: &mut Dice) -> Self {
        let types = [Style::Killer, Style::Achiever, Style::Explorer, Style::Socialiser];
        let own =
            types.iter().position(|&it| it == style).unwrap_or_else(|| dice.below(4) as usize);
        let (mut odds, in_type) =
            ([(); 5].map(|()| dice.between([0.3, 1.0])), dice.between(IN_TYPE));
        odds[own] = 0.0;
        let rest: f32 = odds.iter().sum();
        odds = odds.map(|it| it / rest * (1.0 - in_type));
        odds[own] = in_type;
        Self {
            odds,
            persistence_s: dice.between([14.0, 26.0]),
            haste: dice.between([0.2, 0.9]),
            thirst: dice.between([35.0, 70.0]) as u8,
            temper: dice.between([0.05, 0.25]) + odds[0],
            greed_m: dice.between([2.0, 6.0]) + 12.0 * odds[1],
            reserve_s: dice.between([3.0, 7.0]),
        }
    }

    /// With these odds of each pastime and of running, and no quirks.
    pub fn plain(odds: [f32; 5], haste: f32) -> Self {
        let (temper, greed_m) = (0.15 + odds[0], 4.0 + 12.0 * odds[1]);
        Self { odds, persistence_s: 20.0, haste, thirst: 50, temper, greed_m, reserve_s: 5.0 }
    }

    pub fn check(&self) -> Result<(), ModelError> {
        self.odds.iter().try_for_each(|&odds| within("each of the odds", odds, [0.0, 1.0]))?;
        within("the sum of the odds", self.odds.iter().sum(), [0.99, 1.01])?;
        within("persistence_s", self.persistence_s, [1.0, 600.0])?;
        within("haste", self.haste, [0.0, 1.0])?;
        within("temper", self.temper, [0.0, 2.0])?;
        within("greed_m", self.greed_m, [0.0, 100.0])?;
        within("reserve_s", self.reserve_s, [2.0, 600.0])
    }

    pub fn sociability(&self) -> f32 {
        self.odds[Pastime::Mingle as usize]
    }

    pub fn pastime(&self, dice: &mut Dice) -> Pastime {
        let mut draw = dice.unit() as f32;
        let drawn = PASTIMES.into_iter().find(|&pastime| {
            draw -= self.odds[pastime as usize];
            draw < 0.0
        });
        drawn.unwrap_or(Pastime::Idle)
    }
}
