//! What sets one persona apart from another of its type.

use bastide_protocol::Dice;

use super::Style;

/// What a persona spends a while on. The first four are what Bartle's types like best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pastime {
    Hunt,
    Gather,
    Explore,
    Mingle,
    Idle,
}

const PASTIMES: [Pastime; 5] =
    [Pastime::Hunt, Pastime::Gather, Pastime::Explore, Pastime::Mingle, Pastime::Idle];
/// The share of its pastimes that are of its own type.
const IN_TYPE: [f32; 2] = [0.62, 0.8];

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
