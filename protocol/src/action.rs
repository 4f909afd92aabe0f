//! Actions: what a player did, as one word that analysts can count.

use crate::{Seat, Tick};

/// Something that a seat did, as a word of its game's [alphabet](crate::Game::ACTIONS).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// Who did it.
    pub seat: Seat,
    /// The word.
    pub name: &'static str,
    /// Where, to the east and to the north, in the game's own unit.
    pub place: Option<[f32; 2]>,
}

impl Action {
    /// An action with no place.
    pub fn new(seat: Seat, name: &'static str) -> Self {
        Self { seat, name, place: None }
    }

    /// The same action at a place.
    pub fn at(self, place: impl Into<[f32; 2]>) -> Self {
        Self { place: Some(place.into()), ..self }
    }
}

/// An action as the store keeps it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoggedAction {
    /// Its place among the actions of its log, from 1.
    pub number: u64,
    /// When, in a game that ticks.
    pub tick: Option<Tick>,
    /// What was done.
    pub action: Action,
}

impl LoggedAction {
    /// An action with its number and its tick.
    pub fn new(number: u64, tick: Option<Tick>, action: Action) -> Self {
        Self { number, tick, action }
    }
}

/// What became of one service of a map.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Usage {
    /// Its place among the map's services.
    pub service: u32,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// What it offers.
    pub trade: String,
    /// Where it is.
    pub at: [f32; 2],
    /// How often someone has stayed there.
    pub visits: u64,
    /// How strongly it draws people: 1 at first, and less while it is overfull.
    pub appeal: f32,
}
