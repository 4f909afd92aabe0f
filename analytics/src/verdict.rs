//! The result of classifying a player.

use crate::{LEAST_FIT, PlayerType};

/// The name of the type of a player about whom there is a [`Doubt`].
pub const UNKNOWN: &str = "unknown";

/// A type is named when it is twice as likely as a blind guess would be, or else this likely.
const SURE_ENOUGH: f64 = 0.6;

/// Why a player's type is unknown. Of several reasons, the first is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// Too few of the actions are in the model's alphabet.
    TooFewActions,
    /// The play is unlike even the likeliest type.
    FitsNoType,
    /// No type is enough likelier than the others.
    Ambiguous,
}

impl Doubt {
    /// Its name in JSON and in the database.
    pub fn word(self) -> &'static str {
        match self {
            Self::TooFewActions => "too_few_actions",
            Self::FitsNoType => "fits_no_type",
            Self::Ambiguous => "ambiguous",
        }
    }

    pub(crate) fn of(has_enough: bool, fit: f64, confidence: f64, types: usize) -> Option<Self> {
        if !has_enough {
            Some(Self::TooFewActions)
        } else if fit < LEAST_FIT {
            Some(Self::FitsNoType)
        } else {
            (confidence < SURE_ENOUGH.min(2.0 / types as f64)).then_some(Self::Ambiguous)
        }
    }
}

/// What a model makes of a player.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict<'a> {
    /// The type that fits best.
    pub likeliest: &'a PlayerType,
    /// The odds that it is the right one, if any type is.
    pub confidence: f64,
    /// How usual the play is for that type, from 0 to 1. It is 0.5 for the median player of those
    /// who were held out of the training, and below [`LEAST_FIT`] for one who fits no type. It is a
    /// scale between those two, not a probability. With no actions it is 0.
    pub fit: f64,
    /// Whether the type is named, which is exactly when there is no doubt.
    pub is_known: bool,
    /// Why it is not.
    pub doubt: Option<Doubt>,
    /// How many of the actions are in the model's alphabet.
    pub actions: usize,
    /// The odds of every type, in the model's order. They add up to 1, even if none fits.
    pub odds: Vec<f64>,
}

impl<'a> Verdict<'a> {
    /// The type's name, or [`UNKNOWN`].
    pub fn name(&self) -> &'a str {
        if self.is_known { &self.likeliest.name } else { UNKNOWN }
    }
}
